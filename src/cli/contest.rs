//! The options for a contest problem, which `verify`, `solve` and `gen` share.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::options;
use crate::contest::Problem;
use crate::error::Result;
use crate::game::catalogue::Loaded;
use crate::game::{Cases, Contest, Game, Sweep};
use crate::prove::{Conjecture, Procedures, ProofResult, Prover};
use crate::rule::Rule;
use crate::solve::Solver;

/// The prover is asked about no more values of the parameters than this, and for no longer.
const MOST_PROVED_SETTINGS: usize = 32;
const PROOF_TIME: Duration = Duration::from_secs(20);

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Contest format (each overrides that key of the game's [contest])")]
pub struct ContestOptions {
    /// One case, as formulas with `;` for a line break: 'h, xa - 1' or 'm; heap' [default: h, w, parameters, variables]
    #[arg(long, value_name = "FORMULAS", allow_hyphen_values = true)]
    line: Option<String>,
    /// How the number of cases is known [default: count]
    #[arg(long, value_enum, ignore_case = true)]
    cases: Option<Cases>,
    /// The same as --cases single
    #[arg(long, conflicts_with = "cases")]
    no_count: bool,
    /// Parameters that are given once, after any count
    #[arg(long, value_name = "FORMULAS", allow_hyphen_values = true)]
    header: Option<String>,
    /// A closing line that gets no answer, as in '0 0'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    last: Option<String>,
    /// A list that is one word, with these letters for 0, 1 and so on: 's=-+'; repeatable
    #[arg(long, value_name = "NAME=LETTERS")]
    letters: Vec<String>,
    /// Numbers to print in place of a word, as in 'depth / 2'
    #[arg(long, value_name = "FORMULAS", allow_hyphen_values = true, conflicts_with = "words")]
    answer: Option<String>,
    /// The range of an input, or of each item of a list: 'h=1..10**6'; repeatable
    #[arg(long, value_name = "NAME=RANGE")]
    pub limit: Vec<String>,
    /// Any other promise of the statement
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    valid: Option<String>,
    /// The most cases in one run [default: 10000]
    #[arg(long, value_name = "N")]
    max_cases: Option<String>,
    /// The most that a formula may sum to over a run: 'h=10**6'; repeatable
    #[arg(long, value_name = "FORMULA=N")]
    total: Vec<String>,
    /// Set the game's whole [contest] aside
    #[arg(long)]
    no_contest: bool,
}

impl ContestOptions {
    pub fn is_used(&self) -> bool {
        *self != Self::default()
    }

    /// The game's own, with these options and `--words` over it.
    pub fn contest(&self, game: &Game, words: Option<&str>) -> Result<Contest> {
        let mut contest = if self.no_contest { Contest::default() } else { game.contest.clone() };
        if let Some(cases) = self.cases.or(self.no_count.then_some(Cases::Single)) {
            contest.cases = cases;
            contest.last.take_if(|_| cases != Cases::Eof);
        }
        contest.last = self.last.clone().or(contest.last).filter(|last| !last.trim().is_empty());
        self.line.iter().try_for_each(|it| contest.set_line(game, it))?;
        self.header.iter().try_for_each(|it| contest.set_header(game, it))?;
        self.letters.iter().try_for_each(|it| contest.set_letters(game, it))?;
        words.iter().try_for_each(|it| contest.set_words(it))?;
        self.answer.iter().try_for_each(|it| contest.set_answer(game, it))?;
        self.limit.iter().try_for_each(|it| contest.set_limit(game, it))?;
        self.valid.iter().try_for_each(|it| contest.set_valid(game, it))?;
        self.max_cases.iter().try_for_each(|it| contest.set_max_cases(it))?;
        self.total.iter().try_for_each(|it| contest.set_total(game, it))?;
        Ok(contest)
    }

    pub fn problem(&self, game: &Arc<Game>, words: Option<&str>) -> Result<Arc<Problem>> {
        Problem::new(game, self.contest(game, words)?).map(Arc::new)
    }
}

/// The rule that gives a problem's answers: the one that is `given`, or else the game's own, which
/// knows of no map.
pub fn answering_rule(loaded: &Loaded, given: Option<&str>, sweep: &Sweep) -> Result<Option<Rule>> {
    match given {
        Some(given) => options::given_rule(loaded, given).map(Some),
        None if sweep.map().is_some() => Ok(None),
        None => Rule::of_game(loaded),
    }
}

/// Whether the prover soon proves the rule for all of the `assignments`.
pub fn is_proved(
    rule: &Rule,
    sweep: &Sweep,
    assignments: &BTreeSet<Vec<i64>>,
    solver: Solver,
) -> bool {
    let game = sweep.game();
    // A setting does not tell which lists were sent, and a proof knows of no map.
    let has_lists = game.params.iter().any(|param| param.is_list());
    if has_lists
        || sweep.map().is_some()
        || !(1..=MOST_PROVED_SETTINGS).contains(&assignments.len())
    {
        return false;
    }
    let prover = Prover::new(Procedures::find(), solver, Instant::now() + PROOF_TIME);
    // One at a time and the greatest first, since the first that fails settles it.
    assignments.iter().rev().all(|assignment| {
        let conjecture = Conjecture {
            game,
            assignments: std::slice::from_ref(assignment),
            common: sweep.common(),
            open: &[],
            rule,
            filter: None,
            own_rule: None,
        };
        matches!(prover.prove(&conjecture), Ok(ProofResult::Proved(_)))
    })
}
