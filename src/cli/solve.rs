//! `chiplab solve`

use std::fmt::Write;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::contest::{self, ContestOptions};
use super::options::{self, GameOptions, Resources, SettingOptions, Turn};
use super::{Status, console};
use crate::contest::{Truth, read_cases};
use crate::error::{Result, bail};
use crate::game::Arena;
use crate::game::catalogue::Loaded;
use crate::output::Output;
use crate::position::{Amount, Evaluation, Position, Side};
use crate::query::{AnswerJson, InputSource, Oracle, Presets, Queries};
use crate::rule::Rule;
use crate::solve::Solver;
use crate::table::Selection;
use crate::verify::Screening;

const MOST_TURNS_EXPLAINED: usize = 100_000;
/// The cases of a contest's input at which a rule is screened.
const MOST_SCREENED: usize = 8;

/// Answer positions from standard input, a line each: `h w [parameters] coordinates`, or `a=5 heap=[1,2]`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chiplab solve --position '1000000 1000000000 1 5 1000000 7' --depth
  chiplab solve long-step-chase --position '3 3 1 1 3 3' --explain")]
pub struct Options {
    #[command(flatten)]
    game: GameOptions,
    /// Answer this position and leave standard input alone; repeatable
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    position: Vec<String>,
    #[command(flatten)]
    settings: SettingOptions,
    /// Whose turn; `both` gives two answers, Alice's turn first
    #[arg(long, value_enum, ignore_case = true, default_value = "alice")]
    turn: Turn,
    /// Add the depth, where there is one
    #[arg(long)]
    depth: bool,
    /// Add the Grundy value
    #[arg(long)]
    grundy: bool,
    /// Write an object of JSON for each answer, a line each
    #[arg(long)]
    json: bool,
    /// Draw the board, value every move and play out a best line
    #[arg(long)]
    explain: bool,
    /// Check this rule on small boards, then answer from it wherever it claims all that is asked [default: a bundled game's own]
    #[arg(long, value_name = "FILE|TEXT")]
    rule: Option<String>,
    /// Answer by solving alone
    #[arg(long, conflicts_with = "rule")]
    no_rule: bool,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Read the input of the game's contest problem, and print that problem's output
    #[arg(long, conflicts_with_all = ["position", "depth", "grundy", "json", "explain"])]
    contest: bool,
    /// With --contest: the answers for Alice, Bob and a draw
    #[arg(long, value_name = "A,B,D", requires = "contest", allow_hyphen_values = true)]
    words: Option<String>,
    #[command(flatten)]
    format: ContestOptions,
}

pub fn run(options: &Options, machine: &Resources) -> Result<Status> {
    let loaded = options.game.load()?;
    let depth = options.depth || options.explain;
    let solver = Solver { depth, grundy: options.grundy, ..machine.solver() };
    let mut presets = Presets::new(&options.settings.sweep(&options.game, &loaded.game)?)?;
    let inputs = [
        options.settings.map.as_deref(),
        options.rule.as_deref().map(Path::new),
        Some(Path::new("-")),
    ];
    let output = options::output(options.out.as_deref(), &loaded, &inputs)?;
    if options.contest {
        return answer_contest(options, machine, &loaded, output);
    }
    if options.format.is_used() {
        bail!("a contest's format and limits are for its input; add --contest");
    }
    let rule = options.rule(&loaded)?;
    let unused_rule =
        loaded.rule_path().filter(|path| path.is_file() && rule.is_none() && !options.no_rule);
    let screening =
        rule.clone().filter(|_| options.rule.is_some()).map(|rule| Screening::new(rule, solver));
    let mut oracle = Oracle::new(rule, solver);
    if options.json {
        oracle = oracle.with_depth_where_known();
    }
    if options.position.is_empty() && std::io::stdin().is_terminal() && !machine.quiet {
        console::say(format!("Type a position on each line: {}", presets.names().join(" ")));
    }
    let mut answerer = Answerer { options, machine, oracle, screening, unused_rule, output };
    match answerer.answer_input(&mut presets)? {
        Answers::Given(_) => answerer.output.finish().map(|()| Status::Done),
        Answers::Refuted(report) => {
            console::say(report.trim_end());
            Ok(Status::Refuted)
        }
    }
}

/// Nothing is written unless every case has its answer.
fn answer_contest(
    options: &Options,
    machine: &Resources,
    loaded: &Loaded,
    output: Output,
) -> Result<Status> {
    let solver = machine.solver();
    let problem = options.format.problem(&loaded.game, options.words.as_deref())?;
    let sweep = options.settings.sweep(&options.game, &loaded.game)?;
    let rule = (!options.no_rule)
        .then(|| contest::answering_rule(loaded, options.rule.as_deref(), &sweep));
    let rule = rule.transpose()?.flatten();
    // A bundled game's rule has been checked before.
    let is_new = options.rule.is_some() || loaded.path.is_some();
    let mut screening = rule.clone().filter(|_| is_new).map(|rule| Screening::new(rule, solver));
    let cases = read_cases(&problem, &sweep, "standard input", std::io::stdin())?;

    let bar = machine.bar("solving");
    let everything = Selection::default();
    let mut truth = Truth::new(&problem, rule.as_ref(), &everything, solver);
    let mut text = String::new();
    for (index, case) in cases.iter().enumerate() {
        let side =
            problem.asks_about(Side::Bob).then_some(case.position.turn).or(options.turn.side());
        for turn in Side::BOTH.into_iter().filter(|&it| side.is_none_or(|side| side == it)) {
            let case = case.with_turn(turn)?;
            if let Some(screening) = screening.as_mut().filter(|_| index < MOST_SCREENED)
                && let Some(report) = screening.refutation(&case.arena, &case.position)?
            {
                drop(bar);
                console::say(report.trim_end());
                return Ok(Status::Refuted);
            }
            let answer = truth
                .answer(&case)
                .map_err(|it| it.followed_by(format_args!("That is case {}", index + 1)))?;
            text += &answer.map_or(Evaluation::UNKNOWN_NAME.to_owned(), |it| problem.printed(&it));
            text.push('\n');
        }
    }
    drop(bar);
    output.finish_with(text.as_bytes()).map(|()| Status::Done)
}

impl Options {
    /// A rule beside a user's file may be a mere guess, and a bundled one knows of no map.
    fn rule(&self, loaded: &Loaded) -> Result<Option<Rule>> {
        match &self.rule {
            Some(given) => options::rule(loaded, Some(given)).map(Some),
            None if self.no_rule || loaded.path.is_some() || self.settings.map.is_some() => {
                Ok(None)
            }
            None => Rule::of_game(loaded),
        }
    }
}

struct Answerer<'o> {
    options: &'o Options,
    machine: &'o Resources,
    oracle: Oracle,
    /// For a rule from `--rule`.
    screening: Option<Screening>,
    /// A rule beside the game's file, which was not asked for.
    unused_rule: Option<PathBuf>,
    output: Output,
}

enum Answers {
    /// For this many queries.
    Given(usize),
    /// The rule is false, as this report shows, and gives no further answer.
    Refuted(String),
}

impl Answerer<'_> {
    fn answer_input(&mut self, presets: &mut Presets) -> Result<Answers> {
        if self.options.position.is_empty() {
            let input = std::io::stdin();
            let origin =
                if input.is_terminal() { InputSource::Terminal } else { InputSource::Stream };
            return self.answer_all(Queries::new("standard input", origin, input, presets)?);
        }
        for position in &self.options.position {
            let queries =
                Queries::new("--position", InputSource::Argument, position.as_bytes(), presets)?;
            match self.answer_all(queries)? {
                Answers::Given(0) => bail!("--position is empty; {}", presets.form()),
                Answers::Given(_) => {}
                refuted => return Ok(refuted),
            }
        }
        Ok(Answers::Given(self.options.position.len()))
    }

    /// A group is written only once all of it has been answered.
    fn answer_all(&mut self, mut queries: Queries) -> Result<Answers> {
        let mut answered = 0;
        loop {
            let group = queries.next_group()?;
            if group.is_empty() {
                return Ok(Answers::Given(answered));
            }
            let bar = self.machine.bar("solving");
            let mut valued = Vec::new();
            for query in &group {
                let arena = &query.question.arena;
                let blame = |cause| queries.blame(query, cause);
                let side = query.question.turn.or(self.options.turn.side());
                for turn in Side::BOTH.into_iter().filter(|&it| side.is_none_or(|side| side == it))
                {
                    let parts = query.question.parts(turn).map_err(blame)?;
                    if let Some(report) = self.refutation(arena, &parts).map_err(blame)? {
                        return Ok(Answers::Refuted(report));
                    }
                    valued.push((query, self.evaluate(arena, &parts).map_err(blame)?, parts));
                }
            }
            drop(bar);
            let mut text = String::new();
            for (query, evaluation, parts) in &valued {
                let answer = self.answer(&query.question.arena, parts, evaluation);
                text += &answer.map_err(|cause| queries.blame(query, cause))?;
                if self.options.explain {
                    self.output.write(std::mem::take(&mut text).as_bytes())?;
                }
            }
            self.output.write(text.as_bytes())?;
            answered += group.len();
        }
    }

    fn evaluate(&self, arena: &Arena, parts: &[Position]) -> Result<Evaluation> {
        self.oracle.evaluate(arena, parts).map_err(|refusal| match &self.unused_rule {
            Some(path) if refusal.is_out_of_memory() => refusal.followed_by(format_args!(
                "If you trust its rule, `--rule {}` answers at any size",
                path.display()
            )),
            _ => refusal,
        })
    }

    /// The report on a rule that shows itself false at a position.
    fn refutation(&mut self, arena: &Arena, parts: &[Position]) -> Result<Option<String>> {
        for part in parts {
            if let Some(screening) = &mut self.screening
                && let Some(report) = screening.refutation(arena, part)?
            {
                return Ok(Some(report));
            }
        }
        if !self.options.explain {
            return Ok(None);
        }
        self.evaluate(arena, parts)?;
        if !self.oracle.contradicts_itself(arena, parts, MOST_TURNS_EXPLAINED)? {
            return Ok(None);
        }
        let line = self.oracle.play(arena).line_in_words(parts, MOST_TURNS_EXPLAINED)?;
        let start = arena.line(&parts[0]);
        Ok(Some(format!("Refuted: the rule fails in play from {start}.\n\n{line}")))
    }

    fn answer(&self, arena: &Arena, parts: &[Position], evaluation: &Evaluation) -> Result<String> {
        let Options { explain, depth, grundy, json, .. } = *self.options;
        let play = self.oracle.play(arena);
        if explain {
            self.evaluate(arena, parts)?;
        }
        if json {
            let choices = explain.then(|| play.choices(parts)).transpose()?;
            let answer = AnswerJson::new(arena, parts, evaluation, grundy, choices.as_deref());
            return Ok(serde_json::to_string(&answer).expect("its keys are all text") + "\n");
        }
        let mut text = match evaluation.score {
            Amount::None => evaluation.outcome_name().to_owned(),
            score => score.to_string(),
        };
        for (is_asked, amount) in [(depth, evaluation.depth), (grundy, evaluation.grundy)] {
            if is_asked && amount != Amount::None {
                let _ = write!(text, " {amount}");
            }
        }
        text.push('\n');
        if explain {
            parts.iter().for_each(|part| _ = write!(text, "\n{}", arena.drawn(part)));
            text.push('\n');
            let moves = play.moves_in_words(parts)?;
            if !moves.is_empty() {
                let _ = writeln!(text, "Moves, with * for the best:\n{moves}");
            }
            let _ = writeln!(text, "{}", play.line_in_words(parts, MOST_TURNS_EXPLAINED)?);
        }
        Ok(text)
    }
}
