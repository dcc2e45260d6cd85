//! Backward induction over a box of integers in a lexicographic order, for Grundy values and for
//! games whose layers are too thin for a wavefront. Moves do not depend on values, so they are
//! still made in batches. Only the values are then filled in one position after another.

mod plan;

use super::context::{Context, Setback, Tried};
use super::kernel::{Branch, MoveKernel, Runner};
use super::offer::{Negation, Offer, OfferKind, state, status, worth};
use super::splits::{Splits, mex_with};
use super::window::WindowTable;
use crate::formula::circuit::Machine;
use crate::game::MAX_LANES;
use crate::position::Region;
use crate::solve::buffer::Buffer;
use crate::solve::mex::Mex;
use plan::Progression;
pub use plan::ScanPlan;

/// The points that are listed at once.
const BLOCK: usize = 1 << 16;

/// A branch's wires, as read from a machine.
#[derive(Default)]
struct BranchLanes {
    statuses: Vec<i64>,
    points: Vec<i64>,
    counts: Vec<i64>,
    parts: Vec<[Vec<i64>; 2]>,
}

impl BranchLanes {
    fn read(&mut self, machine: &Machine, branch: &Branch<Progression>, lanes: usize) {
        let read = |wire, values: &mut Vec<i64>| {
            values.resize(lanes, 0);
            machine.read(wire, values);
        };
        read(branch.status, &mut self.statuses);
        read(branch.points, &mut self.points);
        read(branch.address.count, &mut self.counts);
        self.parts.resize_with(branch.address.parts.len(), Default::default);
        let wires = branch.address.parts.iter().flatten();
        wires.zip(self.parts.iter_mut().flatten()).for_each(|(&wire, values)| read(wire, values));
    }
}

/// One side's moves from a batch of positions.
struct Mover<'k, C> {
    runner: Runner<'k, Progression>,
    negation: Negation<C>,
    states: Vec<C>,
    results: Vec<C>,
    branches: Vec<BranchLanes>,
    of_loop: BranchLanes,
}

/// What the moves of one position have shown so far.
struct MovesSeen<'v, C> {
    /// The offers that moves lead to, unless the Grundy values tell all that is wanted.
    replies: Option<&'v [C]>,
    nimbers: Option<&'v [C]>,
    best: C,
    excluded: &'v mut Mex,
    splits: Vec<Splits<'v, C>>,
}

pub fn solve<C: Offer>(
    context: &Context,
    plan: &ScanPlan,
    window: &Region,
) -> Tried<WindowTable<C>> {
    let ScanPlan { lattice, kernels, has_nimbers } = plan;
    context.admit::<C>(&plan.demands())?;
    let plane = || Buffer::zeroed(lattice.size());
    let mut table = WindowTable {
        window: window.clone(),
        solved: window.clone(),
        lattice: lattice.clone(),
        kind: context.kind,
        offers: kernels.iter().map(|_| plane()).collect::<Result<_, _>>()?,
        nimbers: has_nimbers.then(plane).transpose()?,
    };
    let movers = kernels.iter().map(|kernel| Mover::new(kernel, context.kind)).collect();
    let mut scan = Scan {
        context,
        movers,
        columns: Vec::new(),
        excluded: Mex::default(),
        greatest_nimber: 0,
        work: 0,
    };
    for first in (0..lattice.sheet).step_by(BLOCK) {
        let offsets = first..lattice.sheet.min(first + BLOCK);
        for segments in lattice.batches(0, offsets, window, MAX_LANES) {
            lattice.spread(&segments, &mut scan.columns);
            scan.movers.iter_mut().for_each(|mover| mover.run(&scan.columns));
            let addresses = segments.iter().flat_map(|it| it.offset..it.offset + it.length);
            for (lane, address) in addresses.enumerate() {
                (0..kernels.len())
                    .try_for_each(|side| scan.value(&mut table, side, lane, address))?;
            }
            (context.progress)(scan.columns[0].len() as f64 / lattice.sheet as f64);
        }
    }
    Ok(table)
}

struct Scan<'a, C> {
    context: &'a Context<'a>,
    movers: Vec<Mover<'a, C>>,
    columns: Vec<Vec<i64>>,
    excluded: Mex,
    greatest_nimber: usize,
    /// The moves since the deadline was looked at.
    work: i64,
}

impl<C: Offer> Scan<'_, C> {
    #[inline(always)]
    fn value(
        &mut self,
        table: &mut WindowTable<C>,
        side: usize,
        lane: usize,
        address: usize,
    ) -> Tried<()> {
        const BETWEEN_CHECKS: i64 = 1 << 20;
        let Mover { runner, negation, states, results, branches, of_loop } = &mut self.movers[side];
        let replies = &table.offers[(side + 1) % table.offers.len()];
        let nimbers = table.nimbers.as_deref();
        if nimbers.is_some() {
            self.excluded.clear();
            self.excluded.make_room(self.greatest_nimber);
        }
        let mut seen = MovesSeen {
            replies: (nimbers.is_none() || table.kind == OfferKind::Depth).then_some(replies),
            nimbers,
            best: C::no_move(),
            excluded: &mut self.excluded,
            splits: Vec::new(),
        };
        self.work += 1;
        if states[lane] == C::cut(state::OPEN) {
            for branch in branches.iter() {
                self.work += seen.add(branch, lane)?;
            }
            if runner.kernel.has_loops() {
                runner.for_each_loop(
                    &self.columns,
                    lane..lane + 1,
                    &mut |machine, branch, owners| {
                        of_loop.read(machine, branch, owners.len());
                        self.work += owners.len() as i64;
                        (0..owners.len()).try_for_each(|step| seen.add(of_loop, step).map(drop))
                    },
                )?;
            }
        }
        let nimber = nimbers.map(|_| mex_with(seen.excluded, &mut seen.splits));
        if let (Some(nimber), None) = (nimber, seen.replies) {
            seen.best = if nimber == 0 { -C::win_at_once() } else { C::win_at_once() };
        }
        let (offer, overflows) = negation.offer(states[lane], results[lane], seen.best);
        if offer == C::trouble() {
            return Err(Setback::Unfit);
        }
        if overflows || nimber.is_some_and(|it| it as i64 > C::max_value().into()) {
            return Err(Setback::TooNarrow);
        }
        table.offers[side][address] = offer;
        if let (Some(nimber), Some(nimbers)) = (nimber, &mut table.nimbers) {
            nimbers[address] = C::cut(nimber as i64);
            self.greatest_nimber = self.greatest_nimber.max(nimber);
        }
        if self.work >= BETWEEN_CHECKS {
            self.work = 0;
            self.context.solver.deadline.check()?;
        }
        Ok(())
    }
}

impl<'k, C: Offer> Mover<'k, C> {
    fn new(kernel: &'k MoveKernel<Progression>, kind: OfferKind) -> Self {
        Self {
            runner: Runner::new(kernel),
            negation: Negation::new(kind, kernel.stuck),
            states: vec![C::zero(); MAX_LANES],
            results: vec![C::zero(); MAX_LANES],
            branches: kernel.branches.iter().map(|_| BranchLanes::default()).collect(),
            of_loop: BranchLanes::default(),
        }
    }

    fn run(&mut self, columns: &[Vec<i64>]) {
        self.runner.run(columns);
        let Runner { kernel, machine, .. } = &self.runner;
        machine.read(kernel.state, &mut self.states);
        machine.read(kernel.result, &mut self.results);
        for (lanes, branch) in self.branches.iter_mut().zip(&kernel.branches) {
            lanes.read(machine, branch, columns[0].len());
        }
    }
}

impl<C: Offer> MovesSeen<'_, C> {
    /// Gives the number of moves.
    #[inline(always)]
    fn add(&mut self, branch: &BranchLanes, lane: usize) -> Tried<i64> {
        match branch.statuses[lane] {
            status::NONE => return Ok(0),
            status::MADE => {}
            _ => return Err(Setback::Unfit),
        }
        let count = branch.counts[lane];
        let address = |[first, stride]: &[Vec<i64>; 2], step: i64| {
            (first[lane] + stride[lane] * step) as usize
        };
        if let Some(replies) = self.replies {
            let offers = (0..count).map(|step| replies[address(&branch.parts[0], step)]);
            let offer = offers.fold(C::no_move(), C::max);
            self.best =
                self.best.max(worth(C::cut(status::MADE), offer, C::cut(branch.points[lane])));
        }
        let Some(nimbers) = self.nimbers else { return Ok(count) };
        let span = |part| {
            let ends = [address(part, 0), address(part, count - 1)];
            &nimbers[ends[0].min(ends[1])..=ends[0].max(ends[1])]
        };
        match &branch.parts[..] {
            [one, other] if one[1][lane].abs() == 1 && one[1][lane] == -other[1][lane] => {
                self.splits.push(Splits { rising: span(one), falling: span(other) });
            }
            parts => {
                let nimber = |step| {
                    parts.iter().fold(C::zero(), |sum, part| sum ^ nimbers[address(part, step)])
                };
                self.excluded.insert_all((0..count).map(|step| nimber(step).into() as usize));
            }
        }
        Ok(count)
    }
}
