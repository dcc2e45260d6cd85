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
use crate::query::{AnswerJson, InputSource, Oracle, Presets, Queries, Question};
use crate::rule::Rule;
use crate::solve::Solver;
use crate::text::counted;
use crate::verify::Screening;

const MOST_TURNS_EXPLAINED: usize = 100_000;
const MOST_BYTES_HELD: usize = 32 << 20;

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
    let mut answerer =
        Answerer { options, machine, oracle, screening, unused_rule, output, errors: 0 };
    if let Answers::Refuted(report) = answerer.answer_input(&mut presets)? {
        console::say(report.trim_end());
        return Ok(Status::Refuted);
    }
    answerer.output.finish()?;
    if answerer.errors > 0 {
        bail!(
            "{} could not be answered; see each \"error\" in the output",
            counted(answerer.errors, "line")
        );
    }
    Ok(Status::Done)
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
    /// The lines that got an error in place of an answer.
    errors: u64,
}

enum Answers {
    /// For this many queries.
    Given(usize),
    /// The rule is false, as this report shows, and gives no further answer.
    Refuted(String),
}

enum Reply {
    Answer(String),
    Refuted(String),
}

impl Answerer<'_> {
    fn answer_input(&mut self, presets: &mut Presets) -> Result<Answers> {
        if self.options.position.is_empty() {
            let input = std::io::stdin();
            let source = if self.options.json {
                InputSource::Program
            } else if input.is_terminal() {
                InputSource::Terminal
            } else {
                InputSource::Stream
            };
            return self.answer_all(Queries::new("standard input", source, input, presets)?);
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

    /// A group is written only once all of it has been answered, unless its answers are vast.
    fn answer_all(&mut self, mut queries: Queries) -> Result<Answers> {
        let mut answered = 0;
        loop {
            let group = queries.next_group()?;
            let Some(first) = group.first() else { return Ok(Answers::Given(answered)) };
            answered += group.len();
            let bar = self.machine.bar("solving");
            let hint = first.question.as_ref().ok().and_then(|it| self.hint(it));
            let reminder = hint.map(|hint| bar.remind(hint));
            let mut text = String::new();
            for query in group {
                match query.question.and_then(|question| self.reply(&question)) {
                    Ok(Reply::Answer(answer)) => text += &answer,
                    Ok(Reply::Refuted(report)) => return Ok(Answers::Refuted(report)),
                    Err(cause) if queries.survives_errors() => {
                        self.errors += 1;
                        let error = queries.at_line(query.line, cause).to_string();
                        let _ = writeln!(text, "{}", serde_json::json!({ "error": error }));
                    }
                    Err(cause) => return Err(queries.at_line(query.line, cause)),
                }
                if text.len() > MOST_BYTES_HELD {
                    self.output.write(std::mem::take(&mut text).as_bytes())?;
                }
            }
            drop((reminder, bar));
            self.output.write(text.as_bytes())?;
        }
    }

    /// How a question that needs a search could do without one.
    fn hint(&self, question: &Question) -> Option<String> {
        if self.machine.quiet {
            return None;
        }
        let own = self.options.turn.sides(question.turn).next()?;
        let part = question.parts(own).ok()?.remove(0);
        let lack = self.oracle.lack(&question.arena, &part, self.options.moves);
        let because = lack.map(|lack| format!("This needs a search, as the rule {lack}."));
        because.or_else(|| Some(format!("This needs a search. {}.", self.offer_of_rule()?)))
    }

    fn offer_of_rule(&self) -> Option<String> {
        let path = self.unused_rule.as_ref()?.display();
        Some(format!("If you trust its rule, `--rule {path}` answers at any size"))
    }

    fn reply(&mut self, question: &Question) -> Result<Reply> {
        let arena = &question.arena;
        let mut text = String::new();
        for turn in self.options.turn.sides(question.turn) {
            let parts = question.parts(turn)?;
            if let Some(report) = self.screened(arena, &parts)? {
                return Ok(Reply::Refuted(report));
            }
            let evaluation = self.evaluate(arena, &parts)?;
            if let Some(report) = self.fault_in_play(arena, &parts)? {
                return Ok(Reply::Refuted(report));
            }
            text += &if self.options.json {
                self.json(arena, &parts, &evaluation)?
            } else {
                self.words(arena, &parts, &evaluation)?
            };
        }
        Ok(Reply::Answer(text))
    }

    fn evaluate(&self, arena: &Arena, parts: &[Position]) -> Result<Evaluation> {
        self.oracle.evaluate(arena, parts).map_err(|refusal| match self.offer_of_rule() {
            Some(offer) if refusal.is_out_of_memory() => refusal.followed_by(offer),
            _ => refusal,
        })
    }

    /// The report on a rule from `--rule` that shows itself false at a position.
    fn screened(&mut self, arena: &Arena, parts: &[Position]) -> Result<Option<String>> {
        let Some(screening) = &mut self.screening else { return Ok(None) };
        parts.iter().find_map(|part| screening.refutation(arena, part).transpose()).transpose()
    }

    /// The report on a rule that fails along the line that `--explain` would show.
    fn fault_in_play(&self, arena: &Arena, parts: &[Position]) -> Result<Option<String>> {
        if !self.options.explain
            || !self.oracle.contradicts_itself(arena, parts, MOST_TURNS_EXPLAINED)?
        {
            return Ok(None);
        }
        let line = self.oracle.play(arena).line_in_words(parts, MOST_TURNS_EXPLAINED)?;
        let start = arena.line(&parts[0]);
        Ok(Some(format!("Refuted: the rule fails in play from {start}.\n\n{line}")))
    }

    fn json(&self, arena: &Arena, parts: &[Position], evaluation: &Evaluation) -> Result<String> {
        let Options { explain, moves, grundy, .. } = *self.options;
        let choices =
            (explain || moves).then(|| self.oracle.play(arena).choices(parts)).transpose()?;
        let answer = AnswerJson::new(arena, parts, evaluation, grundy, choices.as_deref());
        Ok(serde_json::to_string(&answer).expect("its keys are all text") + "\n")
    }

    fn words(&self, arena: &Arena, parts: &[Position], evaluation: &Evaluation) -> Result<String> {
        let Options { explain, moves, depth, grundy, .. } = *self.options;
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
        }
        if explain || moves {
            let moves = self.oracle.play(arena).moves_in_words(parts)?;
            if !moves.is_empty() {
                let _ = writeln!(text, "Moves, with * for the best:\n{moves}");
            }
        }
        if explain {
            let line = self.oracle.play(arena).line_in_words(parts, MOST_TURNS_EXPLAINED)?;
            let _ = writeln!(text, "{line}");
        }
        Ok(text)
    }
}
