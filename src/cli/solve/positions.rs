//! Answers positions a line at a time.

use std::fmt::Write;
use std::io::IsTerminal;
use std::path::PathBuf;

use super::options::Options;
use crate::cli::console;
use crate::cli::machine::Machine;
use crate::cli::options::given_rule;
use crate::cli::status::Status;
use crate::error::{Result, bail};
use crate::game::Arena;
use crate::game::catalogue::Loaded;
use crate::output::Output;
use crate::position::{Amount, Evaluation, Position};
use crate::query::{AnswerJson, InputSource, Oracle, Presets, Queries};
use crate::rule::Rule;
use crate::solve::Solver;
use crate::verify::Screening;

const MOST_TURNS_EXPLAINED: usize = 100_000;

pub fn answer(
    options: &Options,
    machine: &Machine,
    loaded: &Loaded,
    output: Output,
) -> Result<Status> {
    let depth = options.depth || options.explain;
    let solver = Solver { depth, grundy: options.grundy, ..machine.solver() };
    let mut presets = Presets::new(&options.settings.sweep(&options.game, &loaded.game)?)?;
    let rule = rule(options, loaded)?;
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

/// A rule beside a user's file may be a mere guess, and a bundled one knows of no map.
fn rule(options: &Options, loaded: &Loaded) -> Result<Option<Rule>> {
    match &options.rule {
        Some(given) => given_rule(loaded, given).map(Some),
        None if options.no_rule || loaded.path.is_some() || options.settings.map.is_some() => {
            Ok(None)
        }
        None => Rule::of_game(loaded),
    }
}

struct Answerer<'o> {
    options: &'o Options,
    machine: &'o Machine,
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
                for turn in self.options.turn.sides(query.question.turn) {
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
