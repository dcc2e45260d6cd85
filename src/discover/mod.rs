//! Finds a rule from a game's moves and tables alone. `docs/discover.md` has the method.

mod cegis;
mod context;
mod features;
mod language;
mod learn;
mod print;
mod problem;
mod tables;
mod verifier;

use std::sync::Arc;
use std::time::Duration;

use crate::error::Result;
use crate::game::Game;
use crate::table::Selection;
pub use cegis::Lemmas;
use cegis::{CaseSplit, Cegis, SearchScope, Synthesis, best_lemmas};
pub use context::{SearchContext, StopReason};
use problem::Problem;
use tables::Domain;
pub use verifier::{Checked, FoundRule, ProofStatus};
use verifier::{ProofAttempt, try_to_prove};

/// The lemmas that stand in for a rule get a sixth of the time, and at most this much.
const TIME_FOR_LEMMAS: Duration = Duration::from_millis(1500);

#[derive(Debug, Clone)]
pub enum Discovery {
    Found(FoundRule),
    /// The depth was sought too, in vain.
    OutcomeOnly(FoundRule, StopReason),
    NoRule(Option<Lemmas>, StopReason),
    /// No board that is small enough to solve has a position of the domain.
    NoPositions,
}

/// Seeks a rule for the `selection` under each of the `settings` of the parameters. The error is
/// for bad input, such as a formula of the game that has no value on some board.
pub fn discover(
    game: &Arc<Game>,
    selection: Selection,
    assignments: Vec<Vec<i64>>,
    context: &SearchContext,
) -> Result<Discovery> {
    let for_lemmas = context.with_depth(false);
    let for_outcome = for_lemmas.sparing((context.time_left() / 6).min(TIME_FOR_LEMMAS));
    let problem = Domain::new(game, selection, assignments, &for_outcome)
        .and_then(|domain| Problem::new(&domain, &for_outcome));
    let Some(problem) = for_outcome.within_limits(problem)? else {
        return Ok(Discovery::NoRule(None, for_outcome.stop_reason()));
    };
    let Some((mut search, synthesis)) =
        attempt(&problem, &for_outcome, &for_lemmas, context.solver.depth)?
    else {
        return Ok(match for_outcome.stop_reason() {
            StopReason::Exhausted => Discovery::NoPositions,
            reason => Discovery::NoRule(None, reason),
        });
    };
    let mut give_up = |part, reason| {
        let lemmas = context.within_limits(best_lemmas(&mut search, part, &for_lemmas))?;
        Ok(Discovery::NoRule(lemmas.flatten(), reason))
    };
    let found = match synthesis {
        Synthesis::Whole(found) => found,
        Synthesis::Part(rule, reason) => return give_up(Some(rule), reason),
        Synthesis::Nothing(reason) => return give_up(None, reason),
    };
    drop(search);
    if !context.solver.depth {
        return with_support(found, &problem, &for_outcome);
    }
    Ok(match synthesise(&problem, context)? {
        Synthesis::Whole(deeper) => with_support(deeper, &problem, context)?,
        Synthesis::Part(_, reason) | Synthesis::Nothing(reason) => {
            Discovery::OutcomeOnly(found, reason)
        }
    })
}

/// Tries the whole domain at once, and then case by case. `None` if the search cannot start.
fn attempt<'p>(
    problem: &'p Problem,
    context: &SearchContext,
    spare: &SearchContext,
    more_to_do: bool,
) -> Result<Option<(Cegis<'p>, Synthesis)>> {
    let Some(split) = context.within_limits(CaseSplit::of(problem, context))? else {
        return Ok(None);
    };
    let scope = if split.is_some() { SearchScope::FirstTry } else { SearchScope::Whole };
    let Some(mut search) = context.within_limits(Cegis::new(problem, scope, context))?.flatten()
    else {
        return Ok(None);
    };
    let synthesis = match (search.run(context, more_to_do)?, split) {
        (Some(synthesised), _) => Synthesis::Whole(synthesised.found),
        (None, Some(split)) => split.run(problem, context, spare)?,
        (None, None) => Synthesis::Nothing(context.stop_reason()),
    };
    Ok(Some((search, synthesis)))
}

fn synthesise(problem: &Problem, context: &SearchContext) -> Result<Synthesis> {
    let attempt = attempt(problem, context, context, false)?;
    Ok(attempt.map_or(Synthesis::Nothing(context.stop_reason()), |(_, synthesis)| synthesis))
}

/// Strengthening. An induction cannot close if play leaves the domain, or if it lacks a rank. A
/// proved rule for every position, or one with the depth, may then carry the proof.
fn with_support(found: FoundRule, own: &Problem, context: &SearchContext) -> Result<Discovery> {
    if !matches!(found.status, ProofStatus::Unproved { is_open: true, .. }) {
        return Ok(Discovery::Found(found));
    }
    // The rule is in hand, so only a part of the time goes on a second way to prove it.
    let context = &context.sparing(context.time_left() * 2 / 3);
    let wider = context.within_limits(own.domain.closed_under_play(context))?.flatten();
    let whole = wider.as_ref().unwrap_or(&own.domain);
    let Some(problem) = context.within_limits(Problem::new(whole, context))? else {
        return Ok(Discovery::Found(found));
    };
    let has_depth = context.solver.depth;
    let depths = [wider.is_some().then_some(has_depth), (!has_depth).then_some(true)];
    for depth in depths.into_iter().flatten() {
        let Synthesis::Whole(FoundRule { rule, status: ProofStatus::Proved, .. }) =
            synthesise(&problem, &context.with_depth(depth))?
        else {
            continue;
        };
        match try_to_prove(&found.rule, Some(&rule), own, context)? {
            ProofAttempt::Stands(status @ ProofStatus::Proved) => {
                return Ok(Discovery::Found(FoundRule { status, ..found }));
            }
            ProofAttempt::Stands(ProofStatus::Unproved { .. }) => (),
            ProofAttempt::Falls(_) => return Ok(Discovery::NoRule(None, StopReason::Exhausted)),
        }
    }
    Ok(Discovery::Found(found))
}
