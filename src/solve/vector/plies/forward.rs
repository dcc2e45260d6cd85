//! Lists the plies, breadth first.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use super::expander::Expander;
use super::plan::{KeyWires, PlyPlan, turn_at};
use super::repeats::Repeats;
use super::table::KeyedOffer;
use crate::formula::circuit::Machine;
use crate::game::MAX_LANES;
use crate::parallel::PerThread;
use crate::position::Side;
use crate::solve::vector::context::{Context, Setback, Tried};
use crate::solve::vector::kernel::Branch;
use crate::solve::vector::offer::{Offer, state, status};

/// The successors of so many positions are sorted in cache, and such lists are then merged.
const SORTED_AT_ONCE: usize = 8 * MAX_LANES;
/// While a list of keys is made, at most this many bytes are held for each.
const BYTES_PER_KEY: usize = 32;
/// The most plies that a position may be in, on average.
const MOST_REPEATS: f64 = 3.0;
/// A ply costs about as much as this many positions do in the graph engines.
const PLY_COST: usize = if cfg!(test) { 0 } else { 16 };
const FREE_PLIES: usize = 256;

struct Lister<'a> {
    context: &'a Context<'a>,
    plan: &'a PlyPlan,
    expanders: PerThread<Expander<'a>>,
    /// The longest list of keys that there is memory for.
    most_keys: usize,
}

/// The entries of one ply after another, and where each ends, after a first 0. `room` is in bytes.
pub fn list<C: Offer>(
    context: &Context,
    plan: &PlyPlan,
    room: usize,
) -> Tried<(Vec<KeyedOffer<C>>, Vec<usize>)> {
    let mut lister =
        Lister { context, plan, expanders: PerThread::default(), most_keys: room / BYTES_PER_KEY };
    let mut entries: Vec<KeyedOffer<C>> = Vec::new();
    let mut ends = vec![0];
    let mut repeats = Repeats::default();
    let mut keys = lister.starts()?;
    while !keys.is_empty() {
        repeats.add(&keys);
        if repeats.mean() > MOST_REPEATS
            || entries.len() < PLY_COST * ends.len().saturating_sub(FREE_PLIES)
        {
            return Err(Setback::Unfit);
        }
        if let Some(reached) = context.solver.reached {
            reached.fetch_add(keys.len() as u64, Relaxed);
        }
        let first = entries.len();
        entries.try_reserve_exact(keys.len()).map_err(|_| Setback::Unfit)?;
        entries.extend(keys.into_iter().map(|key| KeyedOffer { key, offer: C::zero() }));
        lister.most_keys = room.saturating_sub(size_of_val(&entries[..])) / BYTES_PER_KEY;
        keys = lister.successors(turn_at(ends.len() - 1), &entries[first..])?;
        ends.push(entries.len());
    }
    Ok((entries, ends))
}

impl Lister<'_> {
    fn starts(&self) -> Tried<Vec<u64>> {
        let arena = self.context.arena;
        let mut keys = Vec::new();
        let mut is_whole = true;
        arena.for_each_root(self.context.solver.deadline, &mut |root| {
            let key =
                self.plan.packing.pack(root).filter(|_| !arena.is_beyond(root, self.plan.horizon));
            is_whole = key.is_some() && keys.len() < self.most_keys;
            keys.extend(key.map(|key| key[0]));
            Ok(if is_whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        self.tidy(&mut keys)?;
        if is_whole { Ok(keys) } else { Err(Setback::Unfit) }
    }

    fn tidy(&self, keys: &mut Vec<u64>) -> Tried<()> {
        // One move keeps most keys in order, and this sort makes use of that.
        keys.sort();
        keys.dedup();
        self.check(keys)
    }

    fn check(&self, keys: &[u64]) -> Tried<()> {
        self.context.solver.deadline.check()?;
        if keys.len() > self.most_keys { Err(Setback::Unfit) } else { Ok(()) }
    }

    /// Sorted, and each once.
    fn successors<C: Offer>(&self, turn: Side, entries: &[KeyedOffer<C>]) -> Tried<Vec<u64>> {
        if entries.len() <= SORTED_AT_ONCE {
            return self
                .expanders
                .with(|| Expander::new(self.plan), |it| self.expand(it, turn, entries));
        }
        let (front, back) = entries.split_at(entries.len() / 2);
        let of_front = || self.successors(turn, front);
        let of_back = || self.successors(turn, back);
        let keys = if self.context.solver.parallel {
            let (front, back) = rayon::join(of_front, of_back);
            union(&front?, &back?)
        } else {
            union(&of_front()?, &of_back()?)
        };
        self.check(&keys).map(|()| keys)
    }

    fn expand<C: Offer>(
        &self,
        expander: &mut Expander,
        turn: Side,
        entries: &[KeyedOffer<C>],
    ) -> Tried<Vec<u64>> {
        const FIRST_TIDYING: usize = 1 << 18;
        let turn_bit = self.plan.packing.turn_bit(turn.other());
        let mut successors = Vec::new();
        let mut next_tidying = FIRST_TIDYING;
        let mut statuses = [0i8; MAX_LANES];
        for batch in entries.chunks(MAX_LANES) {
            let side = expander.run(turn, batch);
            let Expander { runners, columns, keys, .. } = expander;
            let runner = &mut runners[side];
            runner.machine.read(runner.kernel.state, &mut statuses[..batch.len()]);
            if statuses[..batch.len()].contains(&(state::TROUBLED as i8)) {
                return Err(Setback::Unfit);
            }
            let mut add = |machine: &Machine, branch: &Branch<KeyWires>, lanes: usize| {
                let statuses = &mut statuses[..lanes];
                machine.read(branch.status, statuses);
                if statuses.contains(&(status::TROUBLED as i8)) {
                    return Err(Setback::Unfit);
                }
                successors.extend_from_slice(keys.read(
                    machine,
                    &branch.address,
                    turn_bit,
                    statuses,
                ));
                if successors.len() >= next_tidying {
                    self.tidy(&mut successors)?;
                    next_tidying = next_tidying.max(2 * successors.len());
                }
                Ok(())
            };
            runner
                .kernel
                .branches
                .iter()
                .try_for_each(|it| add(&runner.machine, it, batch.len()))?;
            runner.for_each_loop(columns, 0..batch.len(), &mut |machine, it, owners| {
                add(machine, it, owners.len())
            })?;
        }
        self.tidy(&mut successors).map(|()| successors)
    }
}

/// Of two sorted sets.
fn union(one: &[u64], other: &[u64]) -> Vec<u64> {
    let mut both = Vec::with_capacity(one.len() + other.len());
    let mut in_one = 0;
    let mut in_other = 0;
    while let (Some(&a), Some(&b)) = (one.get(in_one), other.get(in_other)) {
        both.push(a.min(b));
        in_one += usize::from(a <= b);
        in_other += usize::from(b <= a);
    }
    both.extend_from_slice(&one[in_one..]);
    both.extend_from_slice(&other[in_other..]);
    both
}
