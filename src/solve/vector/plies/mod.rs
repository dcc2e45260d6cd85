//! The positions that play reaches from the starts, a ply at a time: forwards to list them as
//! sorted keys, and then backwards to value them. It keeps one key and one offer for each.
//!
//! A position that several plies reach is listed in each. Where that is common, as it must become
//! in a game with cycles, the game is left to the graph engines.

mod forward;
mod repeats;
mod table;

use super::context::{Context, Setback, Tried};
use super::kernel::{Address, KernelBuilder, MoveKernel, Runner};
use super::negamax::BatchNegamax;
use super::offer::{Offer, has_trouble, status};
use crate::formula::circuit::{Machine, Wire};
use crate::game::wiring::Wiring;
use crate::game::{Arena, MAX_LANES};
use crate::parallel::{PerThread, each};
use crate::position::{KeyPiece, Packing, Side};
use crate::simd::vectorised;
pub use table::PlyTable;

/// Pieces of a key that fit the narrowest lanes.
const PIECE_BITS: u32 = 15;
/// Smaller games take the graph engines less time than it takes to wire the moves.
const LEAST_POSITIONS: f64 = if cfg!(test) { 1.0 } else { 20_000.0 };

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct KeyedOffer<C> {
    key: u64,
    offer: C,
}

/// The pieces of a key, each with its shift.
#[derive(PartialEq)]
pub struct KeyWires(Vec<(Wire, u32)>);

impl Address for KeyWires {
    fn wires(&self) -> Vec<Wire> {
        self.0.iter().map(|piece| piece.0).collect()
    }
}

pub struct PlyPlan {
    packing: Packing,
    bounds: Vec<(i64, i64)>,
    horizon: i64,
    kernels: Vec<MoveKernel<KeyWires>>,
}

impl PlyPlan {
    pub fn new(arena: &Arena, horizon: i64) -> Tried<Self> {
        let bounds = arena.column_bounds(|_| horizon);
        let packing = Packing::new(bounds.iter().copied());
        if packing.words > 1 || bounds.is_empty() || arena.size_bound() < LEAST_POSITIONS {
            return Err(Setback::Unfit);
        }
        let wiring = &Wiring::new(arena, &bounds, horizon);
        let pieces = packing.pieces(PIECE_BITS);
        let kernels = MoveKernel::for_each_side(|turn| {
            let mut builder = KernelBuilder::of_positions(wiring, turn)?;
            for wired in wiring.moves(turn)? {
                builder
                    .add(&wired, |parts| (KeyWires::new(wiring, &pieces, &parts[0]), Wire::ZERO))?;
            }
            builder.build()
        })?;
        Ok(Self { packing, bounds, horizon, kernels })
    }
}

impl KeyWires {
    fn new(wiring: &Wiring, pieces: &[KeyPiece], columns: &[Wire]) -> Self {
        let circuit = &wiring.circuit;
        let of_piece = |piece: &KeyPiece| {
            let field = |&(column, least, place): &(usize, i64, i64)| {
                (circuit.subtract(columns[column], circuit.constant(least)), place)
            };
            (circuit.sum(piece.fields.iter().map(field)), piece.shift)
        };
        Self(pieces.iter().map(of_piece).collect())
    }
}

/// The side to move after so many plies.
fn turn_at(ply: usize) -> Side {
    Side::BOTH[ply % 2]
}

/// One thread's room for the moves of a batch of entries.
struct Expander<'a> {
    packing: &'a Packing,
    runners: Vec<Runner<'a, KeyWires>>,
    columns: Vec<Vec<i64>>,
    keys: KeyReader,
}

struct KeyReader {
    piece: Vec<i64>,
    keys: Vec<u64>,
}

impl<'a> Expander<'a> {
    fn new(plan: &'a PlyPlan) -> Self {
        Self {
            packing: &plan.packing,
            runners: plan.kernels.iter().map(Runner::new).collect(),
            columns: Vec::new(),
            keys: KeyReader { piece: vec![0; MAX_LANES], keys: Vec::new() },
        }
    }

    /// Gives the place of the runner that it used.
    fn run<C: Offer>(&mut self, turn: Side, entries: &[KeyedOffer<C>]) -> usize {
        self.keys.keys.clear();
        self.keys.keys.extend(entries.iter().map(|entry| entry.key));
        spread(self.packing, &self.keys.keys, &mut self.columns);
        let side = turn as usize % self.runners.len();
        self.runners[side].run(&self.columns);
        side
    }
}

vectorised! {
    fn spread(packing: &Packing, keys: &[u64], columns: &mut Vec<Vec<i64>>) {
        packing.spread(keys, columns);
    }
}

impl KeyReader {
    /// The keys that a move leads to, in the lanes where it is made.
    fn read<C: Offer>(
        &mut self,
        machine: &Machine,
        wires: &KeyWires,
        turn_bit: u64,
        statuses: &[C],
    ) -> &[u64] {
        self.keys.clear();
        self.keys.resize(statuses.len(), turn_bit);
        for &(wire, shift) in &wires.0 {
            machine.read(wire, &mut self.piece[..statuses.len()]);
            add_piece(&mut self.keys, &self.piece, shift);
        }
        let mut made = 0;
        for (lane, &status) in statuses.iter().enumerate() {
            self.keys[made] = self.keys[lane];
            made += usize::from(status == C::cut(status::MADE));
        }
        &self.keys[..made]
    }
}

vectorised! {
    fn add_piece(keys: &mut [u64], piece: &[i64], shift: u32) {
        keys.iter_mut().zip(piece).for_each(|(key, &piece)| *key |= (piece as u64) << shift);
    }
}

pub fn solve<C: Offer>(context: &Context, plan: &PlyPlan) -> Tried<PlyTable<C>> {
    let room = context.admit::<C>(MoveKernel::demands(&plan.kernels), 0)?;
    let (mut entries, ends) = context.within_pool(|| forward::list::<C>(context, plan, room))?;
    context.within_pool(|| backward(context, plan, &mut entries, &ends))?;
    sort(&mut entries, context.solver.threads());
    entries.dedup_by_key(|entry| entry.key);
    Ok(PlyTable {
        packing: plan.packing.clone(),
        bounds: plan.bounds.clone(),
        kind: context.kind,
        entries,
    })
}

/// In place. The standard sort is twice as fast as rayon's, so each thread gets a share for that.
fn sort<C: Offer>(entries: &mut [KeyedOffer<C>], threads: u128) {
    if threads == 1 || entries.len() <= MAX_LANES {
        return entries.sort_unstable_by_key(|entry| entry.key);
    }
    let (low, _, high) = entries.select_nth_unstable_by_key(entries.len() / 2, |entry| entry.key);
    rayon::join(|| sort(low, threads.div_ceil(2)), || sort(high, threads.div_ceil(2)));
}

/// `ends` says where each ply ends among the entries, after a first 0.
fn backward<C: Offer>(
    context: &Context,
    plan: &PlyPlan,
    entries: &mut [KeyedOffer<C>],
    ends: &[usize],
) -> Tried<()> {
    let solver = context.solver;
    let workers = PerThread::default();
    let new_worker =
        || (Expander::new(plan), BatchNegamax::new(context.kind, solver.deadline), Vec::new());
    let total = entries.len() as f64;
    for ply in (0..ends.len() - 1).rev() {
        let next_end = ends[(ply + 2).min(ends.len() - 1)];
        let (own, next) = entries[ends[ply]..next_end].split_at_mut(ends[ply + 1] - ends[ply]);
        let share = own.len() as f64 / total;
        let turn_bit = plan.packing.turn_bit(turn_at(ply + 1));
        let value = |(expander, negamax, places): &mut (Expander, BatchNegamax<C>, Vec<usize>),
                     batch: &mut [KeyedOffer<C>]| {
            let side = expander.run(turn_at(ply), batch);
            let Expander { runners, columns, keys, .. } = expander;
            let runner = &mut runners[side];
            let fetch =
                &mut |machine: &Machine, wires: &KeyWires, statuses: &[C], out: &mut [C]| {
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
            debug_assert!(!has_trouble(&best), "the listing has met any trouble");
            batch.iter_mut().zip(best).for_each(|(entry, offer)| entry.offer = offer);
            Tried::Ok(solver.deadline.check()?)
        };
        let parallel = solver.parallel && own.len() > MAX_LANES;
        let done = each(parallel, own.chunks_mut(MAX_LANES), |batch| {
            Ok(workers.with(new_worker, |it| value(it, batch)))
        })?;
        done.into_iter().collect::<Tried<()>>()?;
        (context.progress)(share);
    }
    Ok(())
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
