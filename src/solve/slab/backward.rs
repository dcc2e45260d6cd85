//! Backward induction: a game whose moves go one way is solved in a single pass, in topological
//! order, wave after wave. Only the waves that later ones read need be kept.

use std::mem::take;

use super::by_cell::{self, ByCell};
use super::cell_order::CellOrder;
use super::kernel;
use super::lanes::{Lanes, NumberLanes};
use super::negamax::Negamax;
use super::order::Order;
use super::run::{Run, VisitRun, run_lanes};
use super::site::{Site, SlabContext};
use super::stage::{Stage, Worker};
use super::valued::{OutcomePlanes, Valued};
use super::values::{MAX_RUN, SlabStore, SlabValues};
use super::waves::{self, Schedule, Window};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::game::Arena;
use crate::parallel::{PerThread, each};
use crate::position::Side;
use crate::solve::{Progress, Solver};

/// The fewest bytes of a wave that are worth a task of their own.
const LEAST_TASK: usize = 8 << 10;
/// Every thread waits for the last task of a wave, so tasks are short.
const TASKS_PER_THREAD: usize = 16;

struct Induction<'a> {
    context: SlabContext<'a>,
    order: &'a Order,
    parallel: bool,
    deadline: Deadline,
    progress: Progress<'a>,
    visit: Option<VisitRun<'a>>,
}

/// With `visit`, slabs are shown to it and then forgotten, so the store is of no use.
pub fn solve(
    context: SlabContext,
    order: &Order,
    solver: &Solver,
    progress: Progress,
    visit: Option<VisitRun>,
) -> Result<Box<dyn SlabStore>> {
    let induction = Induction {
        context,
        order,
        parallel: solver.parallel,
        deadline: solver.deadline,
        progress,
        visit,
    };
    match (order.cells, offer_bytes(order)) {
        (Some(cells), 1) => induction.by_cells::<u8>(cells),
        (Some(cells), 2) => induction.by_cells::<u16>(cells),
        (Some(cells), _) => induction.by_cells::<u32>(cells),
        (None, _) if solver.depth => induction.with_widening_offers(),
        (None, _) => {
            let mut window = induction.window::<OutcomePlanes>();
            induction.by_slabs::<OutcomePlanes>(&mut window).map(|_| kept::<OutcomePlanes>(window))
        }
    }
}

/// The size of an offer that can count the longest game.
fn offer_bytes(order: &Order) -> u128 {
    match order.most_turns + 2 {
        turns if turns <= NumberLanes::<u8>::CAPACITY => 1,
        turns if turns <= NumberLanes::<u16>::CAPACITY => 2,
        _ => 4,
    }
}

pub fn memory(arena: &Arena, order: &Order, solver: &Solver, streams: bool, threads: u128) -> u128 {
    let lanes = arena.grid.area();
    let slab_bytes = if solver.depth || order.cells.is_some() {
        NumberLanes::<u8>::length(lanes) as u128 * offer_bytes(order)
    } else {
        (OutcomePlanes::length(lanes) * size_of::<u64>()) as u128
    };
    let slabs = arena.places() / lanes as u128;
    let widest = order.widest_wave(arena);
    let held =
        if streams { slabs.min((order.window(arena) + 1).saturating_mul(widest)) } else { slabs };
    let widened = if solver.depth && order.cells.is_none() { widest / 2 } else { 0 };
    let channels: usize = Side::BOTH.into_iter().map(|side| order.channels(arena, side)).sum();
    let threads = threads.min(slabs);
    let working = match &order.cells {
        None => kernel::memory(arena, order.inner, threads, slab_bytes),
        Some(cells) => {
            let rings = by_cell::bytes_held(arena, cells, order.inner, offer_bytes(order));
            let masks = if arena.chips() > 1 {
                kernel::memory_of_outer(arena, order.inner, threads, slab_bytes)
            } else {
                0
            };
            masks + threads * (rings + lanes as u128 / 4)
        }
    };
    let schedule =
        slabs * waves::BYTES_PER_SLAB + order.most_waves(arena).min(slabs) * waves::BYTES_PER_WAVE;
    let rays = Side::BOTH.into_iter().flat_map(|side| arena.rays(side));
    let longest = rays.filter(|ray| ray.chip != order.inner).map(|ray| ray.reach as u128).max();
    let paths = longest.map_or(0, |reach| threads * (slab_bytes + 16 * reach));
    (held + widened) * channels as u128 * slab_bytes + working + paths + schedule
}

impl Induction<'_> {
    fn window<L: Valued>(&self) -> Window<L::Word> {
        let SlabContext { arena, layout, .. } = self.context;
        Window {
            schedule: Schedule::new(layout, self.order),
            channels: Side::BOTH.map(|side| self.order.channels(arena, side)),
            length: L::length(layout.lanes()),
            waves: Vec::new(),
            oldest: 0,
        }
    }

    /// Games are mostly far shorter than they could be, so offers start as bytes.
    fn with_widening_offers(&self) -> Result<Box<dyn SlabStore>> {
        let mut window = self.window::<NumberLanes<u8>>();
        if self.by_slabs::<NumberLanes<u8>>(&mut window)? {
            return Ok(kept::<NumberLanes<u8>>(window));
        }
        let mut window = window.converted(self.parallel, Negamax::widen)?;
        if self.by_slabs::<NumberLanes<u16>>(&mut window)? {
            return Ok(kept::<NumberLanes<u16>>(window));
        }
        let mut window = window.converted(self.parallel, Negamax::widen)?;
        self.by_slabs::<NumberLanes<u32>>(&mut window)?;
        Ok(kept::<NumberLanes<u32>>(window))
    }

    /// Adds memory for the next wave, and gives its number and the slabs in each of its tasks.
    fn begin_wave<W: bytemuck::Pod>(
        &self,
        window: &mut Window<W>,
    ) -> Result<Option<(usize, usize)>> {
        let wave = window.waves.len();
        if wave == window.schedule.count() {
            return Ok(None);
        }
        let memory = window.next_wave(self.visit.map(|_| self.order.window(self.context.arena)))?;
        window.waves.push(memory);
        let slabs = window.schedule.slabs(wave).len();
        (self.progress)(slabs as f64 / self.context.layout.slabs() as f64);
        let least = LEAST_TASK.div_ceil(window.length * size_of::<W>());
        Ok(Some((wave, slabs.div_ceil(TASKS_PER_THREAD * rayon::current_num_threads()).max(least))))
    }

    /// Goes on until every wave is solved, which gives true, or until depths might not fit.
    fn by_slabs<L: Valued>(&self, window: &mut Window<L::Word>) -> Result<bool> {
        let stage = Stage::<L>::new(self.context, self.order);
        let workers = PerThread::default();
        while let Some((wave, per_task)) = self.begin_wave(window)? {
            let mut most_turns = 0;
            for turn in [self.order.first, self.order.first.other()] {
                let mut records = take(&mut window.waves[wave][turn as usize]);
                let slabs = window.schedule.slabs(wave);
                let length = window.record_length(turn);
                let tasks = slabs.chunks(per_task).zip(records.chunks_mut(per_task * length));
                let solve = |(slabs, records)| {
                    self.deadline.check()?;
                    let work = |worker: &mut _| {
                        self.solve_slabs(&stage, window, worker, turn, slabs, records)
                    };
                    workers.with(|| stage.worker(), work)
                };
                let turns = each(self.parallel && slabs.len() > per_task, tasks, solve)?;
                most_turns = turns.into_iter().fold(most_turns, u32::max);
                window.waves[wave][turn as usize] = records;
            }
            if u128::from(most_turns) + 2 > L::CAPACITY && wave + 1 < window.schedule.count() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fills and shows one turn's records of some slabs, and gives the most turns in any offer.
    #[inline]
    fn solve_slabs<L: Valued>(
        &self,
        stage: &Stage<L>,
        window: &Window<L::Word>,
        worker: &mut Worker<L>,
        turn: Side,
        slabs: &[u32],
        records: &mut [L::Word],
    ) -> Result<u32> {
        let mut most_turns = 0;
        for (&slab, record) in slabs.iter().zip(records.chunks_mut(window.record_length(turn))) {
            let site = self.context.site(slab as usize);
            most_turns = most_turns.max(stage.solve((&site, turn), window, worker, record)?);
            self.show(&site, turn, L::values(&record[..window.length]))?;
        }
        Ok(most_turns)
    }

    fn by_cells<S: Negamax>(&self, cells: CellOrder) -> Result<Box<dyn SlabStore>>
    where
        NumberLanes<S>: Valued<Word = S>,
    {
        let mut window = self.window::<NumberLanes<S>>();
        let stage = Stage::new(self.context, self.order);
        let workers = PerThread::default();
        let worker =
            || (stage.worker(), ByCell::new(self.context, cells, self.order.first, self.deadline));
        while let Some((wave, per_task)) = self.begin_wave(&mut window)? {
            let [mut alice, mut bob] = take(&mut window.waves[wave]);
            let slabs = window.schedule.slabs(wave);
            let lengths = Side::BOTH.map(|turn| window.record_length(turn));
            let records =
                alice.chunks_mut(per_task * lengths[0]).zip(bob.chunks_mut(per_task * lengths[1]));
            let tasks = slabs.chunks(per_task).zip(records);
            each(self.parallel && slabs.len() > per_task, tasks, |(slabs, (alice, bob))| {
                let records = alice.chunks_mut(lengths[0]).zip(bob.chunks_mut(lengths[1]));
                workers.with(worker, |worker| {
                    for (&slab, (alice, bob)) in slabs.iter().zip(records) {
                        let site = self.context.site(slab as usize);
                        stage.solve_by_cells(&site, &window, worker, [alice, bob])?;
                        self.show(&site, Side::Alice, NumberLanes::values(alice))?;
                        self.show(&site, Side::Bob, NumberLanes::values(bob))?;
                    }
                    Ok(())
                })
            })?;
            window.waves[wave] = [alice, bob];
        }
        Ok(kept::<NumberLanes<S>>(window))
    }

    fn show(&self, site: &Site, turn: Side, values: SlabValues) -> Result<()> {
        let Some(visit) = self.visit.filter(|_| site.is_legal()) else { return Ok(()) };
        run_lanes(self.context.layout.lanes(), MAX_RUN).try_for_each(|lanes| {
            visit(&Run { turn, lanes, grundy: None, context: self.context, site, values })
        })
    }
}

struct KeptWaves<L: Valued>(Window<L::Word>);

fn kept<L: Valued>(window: Window<L::Word>) -> Box<dyn SlabStore> {
    Box::new(KeptWaves::<L>(window))
}

impl<L: Valued> SlabStore for KeptWaves<L> {
    fn values(&self, turn: Side, slab: usize) -> SlabValues<'_> {
        L::values(self.0.read(turn, slab, 0))
    }
}
