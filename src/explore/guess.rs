//! A rule: checked on the table that is shown, proved for every size, or discovered.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::command::{CommandLine, ShellLine};
use super::job::{Answered, Culprit, PageJob};
use super::spot::Spot;
use super::view::{View, ViewRequest, given, joined};
use crate::discover::{Discovery, Inquiry, SearchContext, Sought, Standing};
use crate::error::{Result, bail};
use crate::formula::{Formula, Var};
use crate::game::Game;
use crate::prove::{Conjecture, Procedures, ProofResult, Prover};
use crate::rule::Rule;
use crate::solve::Solver;
use crate::table::Selection;
use crate::verify::{Check, Claimant, Counterexample, Verdict};

#[derive(Deserialize)]
pub struct SearchRequest {
    view: View,
    seconds: u32,
}

#[derive(Serialize)]
pub struct GuessResult {
    verdict: GuessVerdict,
    /// As the command prints it.
    words: String,
    counterexample: Option<ShownCounterexample>,
    /// One that was found.
    rule: Option<String>,
    command: CommandLine,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum GuessVerdict {
    Holds,
    Proved,
    Refuted,
    Undecided,
}

#[derive(Serialize)]
struct ShownCounterexample {
    words: String,
    spot: Spot,
    /// The controls that show its setting, if the view does not.
    board: Option<String>,
    set: Option<String>,
}

impl ShownCounterexample {
    fn new(setting: usize, example: &Counterexample) -> ShownCounterexample {
        let Counterexample { arena, position, claimed, actual, .. } = example;
        let mut words = format!("{}, {} to move", arena.state_line(position), position.turn);
        words.extend(claimed.map(|claimed| format!(". Claimed: {claimed}")));
        words.extend(actual.map(|actual| format!(". True: {actual}")));
        let spot = Spot::new(setting, arena, std::slice::from_ref(position));
        ShownCounterexample { words: words + ".", spot, board: None, set: None }
    }

    fn with_own_setting(example: &Counterexample) -> ShownCounterexample {
        let arena = &example.arena;
        let params = arena.game.params.iter().zip(&arena.lists.params);
        let changed = params.filter(|(param, value)| param.default != **value);
        ShownCounterexample {
            board: Some(arena.grid.size.to_string()).filter(|_| arena.game.has_board()),
            set: Some(joined(changed.map(|(it, value)| format!("{}={value}", it.name)))),
            ..ShownCounterexample::new(0, example)
        }
    }
}

fn rule(view: &View, game: &Game) -> Answered<Rule> {
    view.rule(game).map_err(|error| Culprit::Rule.blame(error))
}

pub fn check(job: &PageJob, ViewRequest { view }: &ViewRequest) -> Answered<GuessResult> {
    let settings = job.settings(&view.subject)?;
    let game = settings.game.clone();
    let rule = rule(view, &game)?;
    let selection = Selection { turn: None, ..view.selection(&game)? };
    let grundy = rule.claims_grundy() || selection.uses(Var::Grundy);
    let source = job.source(&view.subject, settings.clone(), grundy)?;
    let claimant = Claimant::Rule(rule);
    let progress = job.progress("Checking");
    let report = Check { source: &source, selection: &selection, progress: &progress }
        .run(&claimant, None)?;
    let objection = |example: &Counterexample| {
        let setting = settings.settings.iter().position(|it| *it == example.arena.setting)?;
        Some(ShownCounterexample::new(setting, example))
    };
    let mut command = ShellLine::new(&job.workbench.library, "verify", view)?.with_settings();
    // Left to itself, `verify` takes the smaller boards too.
    let has_size = given(&view.subject.board).or(given(&view.subject.map)).is_some();
    if let [only] = &settings.settings[..]
        && game.has_board()
        && !has_size
    {
        command = command.option("board", &only.size.to_string());
    }
    Ok(GuessResult {
        verdict: match report.findings.verdict() {
            Verdict::Holds => GuessVerdict::Holds,
            Verdict::Refuted => GuessVerdict::Refuted,
            Verdict::Undecided => GuessVerdict::Undecided,
        },
        words: report.headline(),
        counterexample: report.findings.counterexample.as_ref().and_then(objection),
        rule: None,
        command: command.with_rule().option("where", &view.filter).line(),
    })
}

impl SearchRequest {
    fn time(&self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }

    /// The map's filter, for work that has no table.
    fn filter(&self, game: &Game) -> Result<Option<Formula>> {
        if given(&self.view.subject.map).is_some() {
            bail!(
                "this speaks of every size, and drawn walls have one; clear them, or give the game `walls`"
            );
        }
        let why = "a rule for every size has no table to take this from; clear the map's filter";
        let parse = |text| Formula::parse("--where", text, &game.unsolved_scope(why));
        given(&self.view.filter).map(parse).transpose()
    }

    fn command(&self, job: &PageJob, subcommand: &str) -> Result<ShellLine<'_>> {
        let command = ShellLine::new(&job.workbench.library, subcommand, &self.view)?;
        Ok(command.option("where", &self.view.filter).option("timeout", &self.seconds.to_string()))
    }
}

pub fn prove(job: &PageJob, search: &SearchRequest) -> Answered<GuessResult> {
    let view = &search.view;
    let game = job.game(&view.subject)?;
    let rule = rule(view, &game)?;
    let filter = search.filter(&game)?;
    let sweep = view.subject.sweep(&game)?;
    let own_text = job.workbench.library.entry(&view.subject)?.rule.as_ref();
    let own_rule = own_text.and_then(|text| Rule::parse(&game, "the game's own rule", text).ok());
    let conjecture = Conjecture {
        game: &game,
        assignments: &sweep.assignments(),
        common: sweep.common(),
        open: &[],
        rule: &rule,
        filter: filter.as_ref(),
        own_rule: own_rule.as_ref(),
    };
    job.say("Looking for a proof or a counterexample");
    let prover = Prover::new(Procedures::find(), job.solver, Instant::now() + search.time());
    let result = prover.prove(&conjecture)?;
    let (verdict, counterexample) = match &result {
        ProofResult::Proved(_) => (GuessVerdict::Proved, None),
        ProofResult::Refuted(it) => {
            (GuessVerdict::Refuted, Some(ShownCounterexample::with_own_setting(&it.counterexample)))
        }
        ProofResult::Undecided(..) => (GuessVerdict::Undecided, None),
    };
    let command = search.command(job, "prove")?.with_rule().line();
    Ok(GuessResult {
        verdict,
        words: conjecture.words(&result),
        counterexample,
        rule: None,
        command,
    })
}

pub fn discover(job: &PageJob, search: &SearchRequest) -> Answered<GuessResult> {
    let view = &search.view;
    let game = job.game(&view.subject)?;
    let selection = Selection { turn: view.side(&game)?, filter: search.filter(&game)? };
    let mut question = Inquiry { selection, ..Inquiry::of(view.subject.sweep(&game)?) };
    let plotted = view.for_plot(&game);
    let mut command = search.command(job, "discover")?.with_window().option("turn", &plotted.turn);
    for (shown, goal) in [("depth", Sought::Depth), ("grundy", Sought::Grundy)] {
        if plotted.show == shown {
            question.goal = goal;
            command = command.flag(shown);
        }
    }
    let solver = Solver { deadline: job.solver.deadline.within(search.time()), ..job.solver };
    let procedures = Procedures::find();
    let progress = |doing: &str| job.say(doing);
    let context = SearchContext::new(solver, 0, &procedures, &progress);
    let Discovery { rule, standing, reason } = crate::discover::discover(&question, &context)?;
    let reason = reason.unwrap_or_default();
    let (verdict, words) = match standing {
        Standing::Proved => {
            (GuessVerdict::Proved, "Proved: this rule is right at every size.".to_owned())
        }
        Standing::Checked => (
            GuessVerdict::Holds,
            format!("Holds: this rule fits the tables, and has no proof: {reason}."),
        ),
        Standing::Lemmas | Standing::None => {
            (GuessVerdict::Undecided, format!("Undecided: {reason}."))
        }
    };
    Ok(GuessResult { verdict, words, counterexample: None, rule, command: command.line() })
}
