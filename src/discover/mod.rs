//! Finds a rule from a game's moves and tables alone. `docs/search.md` has the method.

mod cegis;
mod context;
mod features;
mod finding;
mod language;
mod learn;
mod open_params;
mod print;
mod problem;
mod search;
mod standing;
mod tables;
mod verifier;

use std::time::Duration;

use crate::error::{Result, bail};
use crate::game::Sweep;
use crate::position::Side;
use crate::table::{Selection, TableFile};
use cegis::ProofTime;
pub use context::{SearchContext, Sought};
use search::{Attempt, GoalSearch};
use standing::Announcer;
pub use standing::{Discovery, Standing};
use tables::{Domain, GivenRows};

/// The lemmas that stand in for a rule get a sixth of the time, and at most this much.
const TIME_FOR_LEMMAS: Duration = Duration::from_millis(1500);

/// What a rule is wanted for.
pub struct Inquiry {
    /// Has the game and the values of its parameters. A window that is not the file's own is one
    /// that a rule with no proof must be checked on.
    pub sweep: Sweep,
    /// The parameters that may also have any value above the sweep's one, by their places. A
    /// `table` leaves none open.
    pub open: Vec<usize>,
    pub selection: Selection,
    pub goal: Sought,
    /// Where the values come from, if not from solving the game.
    pub table: Option<TableFile>,
}

impl Inquiry {
    /// The outcome with Alice to move, or in a scoring game the score.
    pub fn of(sweep: Sweep) -> Inquiry {
        let goal = if sweep.game().is_scoring() { Sought::Score } else { Sought::Outcome };
        let selection = Selection { turn: Some(Side::Alice), filter: None };
        Inquiry { sweep, open: Vec::new(), selection, goal, table: None }
    }
}

/// The error is for bad input, such as a formula of the game that has no value at some position.
pub fn discover(inquiry: &Inquiry, context: &SearchContext) -> Result<Discovery> {
    let Inquiry { sweep, open, selection, goal, table } = inquiry;
    let game = sweep.game();
    match game.why_not_impartial() {
        Some(why) if *goal == Sought::Grundy => bail!("{} has no Grundy values: {why}", game.name),
        _ if *goal == Sought::Depth && !game.has_depth() => {
            bail!("a game with scores or sums has no depth; leave --depth out")
        }
        _ => (),
    }
    let announcer = Announcer { game, selection, time: context.time_left() };
    let read = |file| GivenRows::read(file, selection, *goal, context);
    let Some(given) = context.within_limits(table.as_ref().map(read).transpose())? else {
        return Ok(announcer.whole(&Attempt::Failed(None, context.stop_reason())));
    };
    let assignments = given.as_ref().map_or_else(|| sweep.assignments(), GivenRows::assignments);
    if assignments.is_empty() {
        return Ok(announcer.whole(&Attempt::NoPositions));
    }
    let domain = Domain::new(game, selection.clone(), assignments, sweep.common())?.opened(open)?;
    let on = |domain: &Domain| {
        answer(&GoalSearch { domain, given: given.as_ref() }, *goal, &announcer, context)
    };
    match (on(&domain), &domain.on_own_board()) {
        (Err(_), Some(own_board)) if given.is_none() => on(own_board),
        (discovery, _) => discovery,
    }
}

fn answer(
    search: &GoalSearch,
    goal: Sought,
    announcer: &Announcer,
    context: &SearchContext,
) -> Result<Discovery> {
    let for_lemmas = (context.time_left() / 6).min(TIME_FOR_LEMMAS);
    let with_goal = context.with_goal(goal);
    Ok(match goal {
        Sought::Outcome => {
            announcer.whole(&search.or_lemmas(for_lemmas, ProofTime::All, context)?)
        }
        // A depth is harder than the outcome, which is therefore secured first.
        Sought::Depth => match search.or_lemmas(for_lemmas, ProofTime::Half, context)? {
            outcome @ Attempt::Found(_) => match search.whole(&with_goal)? {
                Attempt::Failed(_, reason) => announcer.outcome_only(&outcome, goal, reason),
                deeper => announcer.whole(&deeper),
            },
            failure => announcer.whole(&failure),
        },
        // These may be easier than the outcome.
        Sought::Grundy | Sought::Score => {
            let reason = match search.whole(&with_goal.sparing(context.time_left() / 4))? {
                found @ Attempt::Found(_) => return Ok(announcer.whole(&found)),
                Attempt::Failed(_, reason) => reason,
                Attempt::NoPositions => context.stop_reason(),
            };
            let for_lemmas = for_lemmas.min(context.time_left() / 3);
            match search.or_lemmas(for_lemmas, ProofTime::All, context)? {
                outcome @ Attempt::Found(_) => announcer.outcome_only(&outcome, goal, reason),
                failure => announcer.whole(&failure),
            }
        }
    })
}
