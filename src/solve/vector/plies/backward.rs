//! Values the plies, from the last to the first.

use super::expander::Expander;
use super::plan::{KeyWires, PlyPlan, turn_at};
use super::table::KeyedOffer;
use crate::formula::circuit::Machine;
use crate::game::MAX_LANES;
use crate::parallel::{PerThread, each};
use crate::solve::vector::context::{Context, Tried};
use crate::solve::vector::negamax::BatchNegamax;
use crate::solve::vector::offer::{Offer, has_trouble, status};

/// `ends` says where each ply ends among the entries, after a first 0.
pub fn value<C: Offer>(
    context: &Context,
    plan: &PlyPlan,
    entries: &mut [KeyedOffer<C>],
    ends: &[usize],
) -> Tried<()> {
    let solver = context.solver;
    let workers = PerThread::default();
    let new_worker = || PlyWorker {
        plan,
        expander: Expander::new(plan),
        negamax: BatchNegamax::new(context.kind, solver.deadline),
        places: Vec::new(),
    };
    let total = entries.len() as f64;
    for ply in (0..ends.len() - 1).rev() {
        let next_end = ends[(ply + 2).min(ends.len() - 1)];
        let (own, next) = entries[ends[ply]..next_end].split_at_mut(ends[ply + 1] - ends[ply]);
        let parallel = solver.parallel && own.len() > MAX_LANES;
        let attempts = each(parallel, own.chunks_mut(MAX_LANES), |batch| {
            solver.deadline.check()?;
            Ok(workers.with(new_worker, |worker| worker.value(ply, batch, next)))
        })?;
        attempts.into_iter().collect::<Tried<()>>()?;
        (context.progress)(own.len() as f64 / total);
    }
    Ok(())
}

struct PlyWorker<'a, C> {
    plan: &'a PlyPlan,
    expander: Expander<'a>,
    negamax: BatchNegamax<C>,
    /// Where in the next ply one move leads, from each lane that has it.
    places: Vec<usize>,
}

impl<C: Offer> PlyWorker<'_, C> {
    fn value(
        &mut self,
        ply: usize,
        batch: &mut [KeyedOffer<C>],
        next: &[KeyedOffer<C>],
    ) -> Tried<()> {
        let Self { plan, expander, negamax, places } = self;
        let turn_bit = plan.packing.turn_bit(turn_at(ply + 1));
        let side = expander.run(turn_at(ply), batch);
        let Expander { runners, columns, keys, .. } = expander;
        let runner = &mut runners[side];
        let fetch = &mut |machine: &Machine, wires: &KeyWires, statuses: &[C], out: &mut [C]| {
            find_all(next, keys.read(machine, wires, turn_bit, statuses), places);
            // One more place, for the lanes after the last that has a move.
            places.push(0);
            let mut made = 0;
            for (out, &status) in out.iter_mut().zip(statuses) {
                *out = next.get(places[made]).map_or(C::zero(), |entry| entry.offer);
                made += usize::from(status == C::cut(status::MADE));
            }
        };
        let mut best = vec![C::no_move(); batch.len()];
        for branch in &runner.kernel.branches {
            negamax.consider(&runner.machine, branch, &mut best, fetch);
        }
        negamax.finish(runner, columns, &mut best, fetch)?;
        assert!(!has_trouble(&best), "the listing has met any trouble");
        batch.iter_mut().zip(best).for_each(|(entry, offer)| entry.offer = offer);
        Ok(())
    }
}

/// Binary searches for keys that are all there. They go in step, so that none waits for another.
fn find_all<C: Offer>(entries: &[KeyedOffer<C>], keys: &[u64], places: &mut Vec<usize>) {
    /// Neighbours in a ply have neighbouring successors, so a few of them span few entries.
    const GROUP: usize = 64;
    places.clear();
    let least_and_greatest = |group: &[u64]| {
        group
            .iter()
            .fold([u64::MAX, 0], |[least, greatest], &key| [least.min(key), greatest.max(key)])
    };
    let ends = Vec::from_iter(keys.chunks(GROUP).flat_map(least_and_greatest));
    let mut spans = vec![0; ends.len()];
    bisect(entries, &ends, &mut spans);
    for (group, span) in keys.chunks(GROUP).zip(spans.chunks(2)) {
        let first = places.len();
        places.resize(first + group.len(), 0);
        bisect(&entries[span[0]..=span[1]], group, &mut places[first..]);
        places[first..].iter_mut().for_each(|place| *place += span[0]);
    }
}

/// The places start at 0.
#[inline]
fn bisect<C: Offer>(entries: &[KeyedOffer<C>], keys: &[u64], places: &mut [usize]) {
    let mut size = entries.len();
    while size > 1 {
        let half = size / 2;
        for (place, &key) in places.iter_mut().zip(keys) {
            let middle = *place + half;
            *place = std::hint::select_unpredictable(entries[middle].key <= key, middle, *place);
        }
        size -= half;
    }
}
