//! Counts of a board's outcomes.

use super::{Batch, Batcher, Selection};
use crate::error::Result;
use crate::parallel::PerThread;
use crate::simd::vectorised;
use crate::solve::{ABSENT, Job, Tally};

/// Solves a board and counts the selected positions, by turn.
pub fn tallies(job: &Job, selection: &Selection) -> Result<[Tally; 2]> {
    let counters: PerThread<([Tally; 2], Option<Batcher>)> = PerThread::default();
    let start = || (Default::default(), selection.filter.as_ref().map(|_| Batcher::new(selection)));
    job.solver.stream(&job.arena, job.progress, &|run| {
        if !selection.has_turn(run.turn) {
            return Ok(());
        }
        counters.with(start, |(tallies, batcher)| {
            let mut add = |more: Tally| {
                tallies[run.turn as usize].merge(&more);
                Ok(())
            };
            match batcher {
                Some(batcher) => batcher.split(job.index, run, |batch| add(tally_of(batch))),
                None => add(run.tally()),
            }
        })
    })?;
    let mut whole = [Tally::default(); 2];
    for (tallies, _) in counters.into_values() {
        whole.iter_mut().zip(&tallies).for_each(|(whole, part)| whole.merge(part));
    }
    Ok(whole)
}

vectorised! {
    fn tally_of(batch: &Batch<'_>) -> Tally {
        let mut tally = Tally::default();
        for (outcome, count) in (0..).zip(&mut tally.counts) {
            *count = batch.outcomes.iter().map(|&it| u32::from(it == outcome)).sum::<u32>().into();
        }
        let lanes = batch.outcomes.iter().zip(batch.depths.unwrap_or_default());
        let depths = lanes.map(|(&outcome, &depth)| if outcome == ABSENT { -1 } else { depth });
        tally.longest = depths.fold(-1, i32::max).try_into().ok();
        tally
    }
}
