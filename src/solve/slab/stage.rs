//! Solves single slabs, given the waves below them.

use num_traits::Zero;

use super::by_cell::ByCell;
use super::ends::Ends;
use super::kernel::{Kernel, KernelScratch};
use super::lanes::{NumberLanes, Offers, join_into};
use super::long_slide::{LongSlide, SlideScratch};
use super::negamax::Negamax;
use super::order::{Order, kept_lengths};
use super::site::{Site, SlabContext};
use super::valued::Valued;
use super::waves::Window;
use crate::error::Result;
use crate::game::{Meeting, Ray};
use crate::position::{Side, Vector};
use crate::simd::vectorised;

/// What all threads share while backward induction runs in one kind of lanes.
pub struct Stage<'a, L: Valued> {
    kernel: Kernel<'a, L>,
    /// Empty for a lone chip that is solved cell by cell, where it would be large and unused.
    floor: Vec<L::Word>,
    /// By turn, in the order of their channels.
    running: [Vec<&'a Ray>; 2],
    stretched: [Vec<LongSlide<'a>>; 2],
}

/// What each thread has to itself.
pub struct Worker<L: Valued> {
    scratch: KernelScratch<L>,
    slides: SlideScratch<L>,
    ends: Ends,
}

struct OffersTo<'w, W>(&'w Window<W>, Side);

impl<L: Valued> Offers<L> for OffersTo<'_, L::Word> {
    #[inline(always)]
    fn of(&self, slab: usize) -> &[L::Word] {
        self.0.read(self.1.other(), slab, 0)
    }
}

impl<'a, L: Valued> Stage<'a, L> {
    pub fn new(context: SlabContext<'a>, order: &Order) -> Self {
        let arena = context.arena;
        let is_by_cell = |ray: &Ray| {
            order.cells.is_some() && (ray.chip == order.inner || ray.by == Vector::ZERO)
        };
        let kernel = Kernel::new(context, |side, ray| {
            !is_by_cell(ray)
                && !order.is_running(arena, side, ray)
                && !order.is_stretched(arena, side, ray)
        });
        let floor = if order.cells.is_some() && arena.chips() == 1 {
            Vec::new()
        } else {
            L::mask(context.floor)
        };
        let running: [Vec<_>; 2] = Side::BOTH.map(|side| {
            arena.rays(side).iter().filter(|ray| order.is_running(arena, side, ray)).collect()
        });
        let stretched = Side::BOTH.map(|side| {
            let rays = arena.rays(side).iter().filter(|ray| order.is_stretched(arena, side, ray));
            let mut next_channel = 1 + running[side as usize].len();
            let slide = |ray| {
                let first_channel = next_channel;
                next_channel += kept_lengths(ray).count();
                LongSlide { ray, first_channel }
            };
            rays.map(slide).collect()
        });
        Self { kernel, floor, running, stretched }
    }

    pub fn worker(&self) -> Worker<L> {
        Worker {
            scratch: self.kernel.scratch(),
            slides: SlideScratch::default(),
            ends: Ends::new(self.kernel.context.arena),
        }
    }

    /// Fills one turn's record of a slab, and gives the most turns in any offer.
    pub fn solve(
        &self,
        at: (&Site, Side),
        window: &Window<L::Word>,
        worker: &mut Worker<L>,
        record: &mut [L::Word],
    ) -> Result<u32> {
        let most_turns = gather(self, at, window, worker, record, true);
        self.settle(at, worker, &mut record[..window.length], |_| ())?;
        Ok(most_turns)
    }

    /// Sets the lanes whose offers do not come from moves, and tells `settled` of each.
    fn settle(
        &self,
        (site, turn): (&Site, Side),
        worker: &mut Worker<L>,
        slab: &mut [L::Word],
        mut settled: impl FnMut(usize),
    ) -> Result<()> {
        let context = &self.kernel.context;
        let captured = turn.other().wins();
        if !site.is_legal() {
            slab.fill(L::Word::zero());
            if site.meeting == Meeting::Capture {
                L::make_offers(slab, &self.floor, captured, turn);
            }
            return Ok(());
        }
        for (lane, meeting) in context.holes(site) {
            match meeting {
                Meeting::Capture => L::set_finished(slab, lane, captured, turn),
                _ => L::clear(slab, lane),
            }
            settled(lane);
        }
        let is_legal = |lane| context.is_legal(site, lane);
        worker.ends.for_each(context, (site, turn), is_legal, |lane, outcome| {
            L::set_finished(slab, lane, outcome, turn);
            settled(lane);
        })
    }
}

impl<S: Negamax> Stage<'_, NumberLanes<S>>
where
    NumberLanes<S>: Valued<Word = S>,
{
    /// Fills both records of a slab that depends on itself.
    pub fn solve_by_cells(
        &self,
        site: &Site,
        window: &Window<S>,
        (worker, by_cell): &mut (Worker<NumberLanes<S>>, ByCell<S>),
        mut records: [&mut [S]; 2],
    ) -> Result<()> {
        for (turn, record) in Side::BOTH.into_iter().zip(&mut records) {
            gather(self, (site, turn), window, worker, record, false);
            let settled = &mut by_cell.settled[turn as usize];
            settled.clear();
            self.settle((site, turn), worker, &mut record[..window.length], |lane| {
                settled.set(lane, true)
            })?;
        }
        if site.is_legal() {
            by_cell.solve(site, records)?;
        }
        Ok(())
    }
}

vectorised! {
    /// Carries the running slides on, and puts the best move of each lane first in the record;
    /// with `finish`, as the lane's own offer.
    fn gather<L: Valued>(
        stage: &Stage<'_, L>,
        at: (&Site, Side),
        window: &Window<L::Word>,
        worker: &mut Worker<L>,
        record: &mut [L::Word],
        finish: bool,
    ) -> u32 {
        let (site, turn) = at;
        let kernel = &stage.kernel;
        let (best, channels) = record.split_at_mut(window.length);
        if site.is_legal() {
            kernel.gather(at, 0..best.len(), &OffersTo(window, turn), &mut worker.scratch, best);
        }
        // An illegal slab has no moves of its own, but a slide that jumps may go through it.
        for ((channel, ray), slide) in (1..).zip(&stage.running[turn as usize]).zip(channels.chunks_mut(window.length)) {
            slide.fill(L::Word::zero());
            let from = kernel.context.layout.cell(site.lanes[ray.chip]);
            let Some((_, lane)) = kernel.context.path(from, ray).next() else { continue };
            let next = kernel.context.layout.moved(site.index, ray.chip, site.lanes[ray.chip], lane);
            if site.lets_past(ray, lane) {
                slide.copy_from_slice(window.read(turn, next, channel));
                if !ray.jump {
                    L::clear(slide, lane);
                }
            }
            join_into::<L>(slide, window.read(turn.other(), next, 0));
            join_into::<L>(best, slide);
        }
        for slide in &stage.stretched[turn as usize] {
            slide.gather(&kernel.context, at, window, &mut worker.slides, record);
        }
        let best = &mut record[..window.length];
        let stuck = kernel.context.arena.game.stuck.outcome(turn);
        if finish && site.is_legal() { L::make_offers(best, &stage.floor, stuck, turn) } else { 0 }
    }
}
