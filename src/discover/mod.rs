//! Finds a rule from a game's moves and tables alone. `docs/discover.md` has the method.

mod boards;
mod cases;
mod check;
mod domain;
mod effort;
mod examiner;
mod examples;
mod forms;
mod groundwork;
mod labels;
mod layout;
mod learn;
mod lemmas;
mod narrow;
mod oddities;
mod periods;
mod report;
mod sample;
mod scope;
mod search;
mod set;
mod sieve;
mod sketch;
mod stairs;
mod standing;
mod survey;
mod tempo;
mod terms;
mod wording;

use std::time::Duration;

use crate::error::Result;
use cases::{Progress, Split};
pub use domain::Domain;
pub use effort::{Effort, Halt};
use groundwork::Groundwork;
pub use lemmas::Lemmas;
use scope::Scope;
use search::Search;
pub use standing::{Checked, Found, Standing};

#[derive(Debug, Clone)]
pub enum Discovery {
    Found(Found),
    /// The depth was sought too, in vain.
    OutcomeOnly(Found, Halt),
    NoRule(Option<Lemmas>, Halt),
    /// No board that is small enough to solve has a position of the domain.
    NoPositions,
}

/// The error is for bad input, such as a formula of the game that has no value on some board.
pub fn discover(domain: &Domain, effort: &Effort) -> Result<Discovery> {
    let for_lemmas = (effort.time_left() / 6).min(Duration::from_millis(1500));
    let plain = effort.with_depth(false).sparing(for_lemmas);
    let Some(ground) = plain.unless_late(Groundwork::new(domain, &plain))? else {
        return Ok(Discovery::NoRule(None, Halt::OutOfTime));
    };
    let Some((mut search, progress)) = attempt(&ground, &plain, effort.solver.depth)? else {
        return Ok(match plain.halt() {
            Halt::OutOfIdeas => Discovery::NoPositions,
            halt => Discovery::NoRule(None, halt),
        });
    };
    let mut give_up = |part, halt| {
        let lemmas = lemmas::best(&mut search, part, &effort.with_depth(false))?;
        Ok(Discovery::NoRule(lemmas, halt))
    };
    let found = match progress {
        Progress::Whole(found) => found,
        Progress::Part(rule, halt) => return give_up(Some(rule), halt),
        Progress::Nothing(halt) => return give_up(None, halt),
    };
    drop(search);
    if !effort.solver.depth {
        return with_support(found, &ground, &plain);
    }
    Ok(match find(&ground, effort)? {
        Ok(deeper) => with_support(deeper, &ground, effort)?,
        Err(halt) => Discovery::OutcomeOnly(found, halt),
    })
}

/// Tries the whole domain at once, and then case by case. `None` if the search cannot start.
fn attempt<'g>(
    ground: &'g Groundwork,
    effort: &Effort,
    more_to_do: bool,
) -> Result<Option<(Search<'g>, Progress)>> {
    let split = Split::of(ground)?;
    let scope = if split.is_some() { Scope::FirstTry } else { Scope::Whole };
    let Some(mut search) = effort.unless_late(Search::new(ground, scope, effort))?.flatten() else {
        return Ok(None);
    };
    let progress = match (search.settle(effort, more_to_do)?, split) {
        (Some(settled), _) => Progress::Whole(settled.found),
        (None, Some(split)) => split.settle(ground, effort)?,
        (None, None) => Progress::Nothing(effort.halt()),
    };
    Ok(Some((search, progress)))
}

fn find(ground: &Groundwork, effort: &Effort) -> Result<Result<Found, Halt>> {
    Ok(match attempt(ground, effort, false)?.map(|(_, progress)| progress) {
        Some(Progress::Whole(found)) => Ok(found),
        Some(Progress::Part(_, halt) | Progress::Nothing(halt)) => Err(halt),
        None => Err(effort.halt()),
    })
}

/// An induction cannot close if play leaves the domain, or if it lacks a rank. A proved rule for
/// every position, or one with the depth, may then carry the proof.
fn with_support(found: Found, own: &Groundwork, effort: &Effort) -> Result<Discovery> {
    if !matches!(found.standing, Standing::Unproved { is_open: true, .. }) {
        return Ok(Discovery::Found(found));
    }
    let wider = own.domain.closed_under_play()?;
    let (whole, has_depth) = (wider.as_ref().unwrap_or(&own.domain), effort.solver.depth);
    // The rule is in hand, so only a part of the time goes on a second way to prove it.
    let effort = effort.sparing(effort.time_left() * 2 / 3);
    let Some(ground) = effort.unless_late(Groundwork::new(whole, &effort))? else {
        return Ok(Discovery::Found(found));
    };
    let depths = [wider.is_some().then_some(has_depth), (!has_depth).then_some(true)];
    for depth in depths.into_iter().flatten() {
        let Ok(Found { rule, standing: Standing::Proved, .. }) =
            find(&ground, &effort.with_depth(depth))?
        else {
            continue;
        };
        match standing::of(&found.rule, Some(&rule), own, &effort)? {
            Ok(standing @ Standing::Proved) => {
                return Ok(Discovery::Found(Found { standing, ..found }));
            }
            Ok(Standing::Unproved { .. }) => (),
            Err(_) => return Ok(Discovery::NoRule(None, Halt::OutOfIdeas)),
        }
    }
    Ok(Discovery::Found(found))
}
