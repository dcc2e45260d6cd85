//! Passes over whole tables.

use std::sync::Mutex;

use super::table::SolvedTable;
use super::tally::CheckTally;
use super::teacher::Teacher;
use crate::discover::context::SearchContext;
use crate::error::Result;
use crate::game::{Batch, Winner};
use crate::parallel::{PerThread, lock};
use crate::position::{Outcome, Side};

/// Lets each thread `judge` batches with a helper of its own, and puts their tallies together.
pub fn collect_tally<T: Send>(
    teacher: &dyn Teacher,
    tables: &[SolvedTable],
    context: &SearchContext,
    start: impl Fn() -> (T, CheckTally) + Sync,
    judge: impl Fn(&Batch, &mut T, &mut CheckTally) -> Result<()> + Sync,
) -> Result<CheckTally> {
    let states = PerThread::default();
    teacher.scan(tables, context, &|batch| {
        states.with(&start, |(helper, tally)| judge(batch, helper, tally))
    })?;
    let mut whole = start().1;
    states.into_values().for_each(|(_, part)| whole.merge(part));
    Ok(whole)
}

/// The ways to name a winner, the commonest first. `Next` and `Previous` come in only for both
/// turns, and stand alone where the two players are alike.
pub fn winners(
    teacher: &dyn Teacher,
    tables: &[SolvedTable],
    context: &SearchContext,
) -> Result<Vec<Winner>> {
    // By turn and outcome. Whole tables are counted, because the examples favour exceptions.
    let counts = Mutex::new([[0u64; 3]; 2]);
    let some: Vec<SolvedTable> = tables.iter().rev().step_by(4).cloned().collect();
    teacher.scan(&some, context, &|batch| {
        let count = |outcome| batch.outcomes.iter().filter(|&&own| own == outcome as i32).count();
        let more = Outcome::ALL.map(count);
        lock(&counts)[batch.turn as usize]
            .iter_mut()
            .zip(more)
            .for_each(|(count, more)| *count += more as u64);
        Ok(())
    })?;
    let counts = *lock(&counts);
    let mut winners = Outcome::ALL.map(Winner::Fixed).to_vec();
    if teacher.domain().selection.turn.is_none() {
        let [[alice_first, bob_second, _], [alice_second, bob_first, _]] = counts;
        if (alice_first, bob_second) == (bob_first, alice_second) {
            winners.drain(..2);
        }
        winners.extend([Winner::Next, Winner::Previous]);
    }
    let count = |winner: Winner| -> u64 {
        Side::BOTH
            .into_iter()
            .map(|turn| counts[turn as usize][winner.outcome(turn) as usize])
            .sum()
    };
    winners.sort_by_key(|&winner| std::cmp::Reverse(count(winner)));
    Ok(winners)
}
