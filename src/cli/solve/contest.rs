//! `solve --contest`: a problem's input to its output.

use super::options::Options;
use crate::cli::console;
use crate::cli::contest::answering_rule;
use crate::cli::machine::Machine;
use crate::cli::status::Status;
use crate::contest::{Truth, read_cases};
use crate::error::Result;
use crate::game::catalogue::Loaded;
use crate::output::Output;
use crate::position::{Evaluation, Side};
use crate::table::Selection;
use crate::verify::Screening;

/// The cases at which a rule is screened.
const MOST_SCREENED: usize = 8;

/// Nothing is written unless every case has its answer.
pub fn answer(
    options: &Options,
    machine: &Machine,
    loaded: &Loaded,
    output: Output,
) -> Result<Status> {
    let solver = machine.solver();
    let problem = options.format.problem(&loaded.game, options.words.as_deref())?;
    let sweep = options.settings.sweep(&options.game, &loaded.game)?;
    let rule = if options.no_rule {
        None
    } else {
        answering_rule(loaded, options.rule.as_deref(), &sweep)?
    };
    // A bundled game's rule has been checked before.
    let is_new = options.rule.is_some() || loaded.path.is_some();
    let mut screening = rule.clone().filter(|_| is_new).map(|rule| Screening::new(rule, solver));
    let cases = read_cases(&problem, &sweep, "standard input", std::io::stdin())?;

    let bar = machine.bar("solving");
    let everything = Selection::default();
    let mut truth = Truth::new(&problem, rule.as_ref(), &everything, solver);
    let mut text = String::new();
    for (index, case) in cases.iter().enumerate() {
        let own_turn = problem.asks_about(Side::Bob).then_some(case.position.turn);
        for turn in options.turn.sides(own_turn) {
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
