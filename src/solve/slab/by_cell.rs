//! The inner chip's moves cell by cell, for a slab that depends on itself.

use std::collections::VecDeque;

use super::cell_order::CellOrder;
use super::negamax::Negamax;
use super::order::runs_to_the_edge;
use super::site::{Site, SlabContext};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::game::{Arena, Ray};
use crate::position::{Bits, Cell, Leap, Side, Vector};

/// Slides up to this long are cheaper to walk than to keep a sliding maximum for.
const LONGEST_WALKED: i64 = 6;

/// The greatest of the last few offers along a line.
#[derive(Clone)]
struct SlidingMaximum<S> {
    /// Each offer that is greater than all later ones, after its number.
    candidates: VecDeque<(u32, S)>,
    count: u32,
}

impl<S: Negamax> SlidingMaximum<S> {
    /// Adds an offer, and gives the greatest of the last `reach`.
    #[inline(always)]
    fn push(&mut self, offer: S, reach: i64) -> S {
        while self.candidates.back().is_some_and(|&(_, last)| last <= offer) {
            self.candidates.pop_back();
        }
        self.count += 1;
        self.candidates.push_back((self.count, offer));
        if i64::from(self.count - self.candidates[0].0) == reach {
            self.candidates.pop_front();
        }
        self.candidates[0].1
    }
}

/// One side's moves of the inner chip.
struct CellMoves<'a, S> {
    steps: Vec<Leap>,
    /// Slides that are walked cell by cell.
    walked: Vec<&'a Ray>,
    /// Slides to the edge, each with the best that it offers from the cells most recently done.
    running: Vec<(&'a Ray, Vec<Leap>, Vec<S>)>,
    /// Other long slides, each with what it offers along the lines in progress.
    bounded: Vec<(&'a Ray, Vec<SlidingMaximum<S>>)>,
    passes: bool,
    stuck: S,
}

pub struct ByCell<'a, S> {
    context: SlabContext<'a>,
    order: CellOrder,
    first: Side,
    deadline: Deadline,
    moves: [CellMoves<'a, S>; 2],
    /// By turn, the lanes whose offers are already final.
    pub settled: [Bits; 2],
}

/// How many cells' running bests a slide keeps: a power of two, so that a mask finds the slot.
fn ring_length(arena: &Arena, order: &CellOrder, ray: &Ray) -> usize {
    let rows = if order.is_by_rows() { ray.by.dx.abs() + 2 } else { arena.grid.size.h };
    ((rows.min(arena.grid.size.h) * arena.grid.size.w) as usize).next_power_of_two()
}

fn is_bounded(arena: &Arena, order: &CellOrder, ray: &Ray) -> bool {
    ray.is_unbroken() && ray.reach > LONGEST_WALKED && order.keeps_lines(&arena.grid)
}

/// The bytes that one thread keeps for its long slides, at most.
pub fn bytes_held(arena: &Arena, order: &CellOrder, inner: usize, offer_bytes: u128) -> u128 {
    let of_ray = |ray: &Ray| {
        if runs_to_the_edge(arena, ray) {
            ring_length(arena, order, ray) as u128 * offer_bytes
        } else if is_bounded(arena, order, ray) {
            let candidates = (ray.reach as u128 + 1).next_power_of_two();
            let line = size_of::<SlidingMaximum<u32>>() as u128
                + candidates * size_of::<(u32, u32)>() as u128;
            arena.grid.line_slots(ray.by) as u128 * line
        } else {
            0
        }
    };
    let rays = Side::BOTH.into_iter().flat_map(|side| arena.rays(side));
    rays.filter(|ray| ray.chip == inner).map(of_ray).sum()
}

impl<'a, S: Negamax> ByCell<'a, S> {
    pub fn new(
        context: SlabContext<'a>,
        order: CellOrder,
        first: Side,
        deadline: Deadline,
    ) -> Self {
        let SlabContext { arena, layout, .. } = context;
        let moves = Side::BOTH.map(|side| {
            let stuck = S::finished(arena.game.stuck.outcome(side), side);
            let mut moves = CellMoves {
                steps: Vec::new(),
                walked: Vec::new(),
                running: Vec::new(),
                bounded: Vec::new(),
                passes: false,
                stuck,
            };
            for ray in arena.rays(side) {
                if ray.by == Vector::ZERO {
                    moves.passes = true;
                } else if ray.chip != layout.inner {
                    continue;
                } else if runs_to_the_edge(arena, ray) {
                    let ring = vec![S::zero(); ring_length(arena, &order, ray)];
                    moves.running.push((ray, arena.grid.leaps(ray.by), ring));
                } else if is_bounded(arena, &order, ray) {
                    let line = SlidingMaximum { candidates: VecDeque::new(), count: 0 };
                    moves.bounded.push((ray, vec![line; arena.grid.line_slots(ray.by)]));
                } else if ray.reach == 1 && ray.is_unbroken() {
                    moves.steps.extend(arena.grid.leaps(ray.by));
                } else {
                    moves.walked.push(ray);
                }
            }
            moves
        });
        Self {
            context,
            order,
            first,
            deadline,
            moves,
            settled: Side::BOTH.map(|_| Bits::empty(layout.lanes())),
        }
    }

    /// Each unsettled lane of `slabs`, by turn, comes with the best offer of the outer chips'
    /// moves, and leaves with its own offer.
    pub fn solve(&mut self, site: &Site, slabs: [&mut [S]; 2]) -> Result<()> {
        let context @ SlabContext { arena, layout, .. } = self.context;
        let [alice, bob] = slabs;
        let [alices_moves, bobs_moves] = &mut self.moves;
        let [alices, bobs] = &self.settled;
        // With the same moves and the same start, both turns come out the same.
        if arena.rays(Side::Alice) == arena.rays(Side::Bob) && alices == bobs && alice == bob {
            self.order.for_each(
                &layout.grid,
                self.deadline,
                #[inline(always)]
                |cell| {
                    let lane = layout.grid.index(cell);
                    let at = (cell, lane);
                    alice[lane] =
                        alices_moves.offer(&context, site, at, alices, alice[lane], alice);
                },
            )?;
            bob.copy_from_slice(alice);
            return Ok(());
        }
        let mut turns = [(alices_moves, alices, alice), (bobs_moves, bobs, bob)];
        turns.rotate_left(self.first as usize);
        let [(first_moves, first_settled, first), (second_moves, second_settled, second)] = turns;
        self.order.for_each(
            &layout.grid,
            self.deadline,
            #[inline(always)]
            |cell| {
                let at @ (_, lane) = (cell, layout.grid.index(cell));
                first[lane] =
                    first_moves.offer(&context, site, at, first_settled, first[lane], second);
                second[lane] =
                    second_moves.offer(&context, site, at, second_settled, second[lane], first);
            },
        )
    }
}

impl<S: Negamax> CellMoves<'_, S> {
    /// The offer of one cell, whose lane holds `so_far`. This also carries the running slides on.
    #[inline(always)]
    fn offer(
        &mut self,
        context: &SlabContext,
        site: &Site,
        (cell, lane): (Cell, usize),
        settled: &Bits,
        so_far: S,
        offers: &[S],
    ) -> S {
        if !context.floor.contains(lane) {
            return S::zero();
        }
        let mut best = if self.passes { offers[lane] } else { S::zero() };
        for leap in &self.steps {
            best = best.max(leap.from(cell, lane).map_or(S::zero(), |next| offers[next]));
        }
        for (ray, leaps, ring) in &mut self.running {
            let slots = ring.len() - 1;
            let slide = match leaps.iter().find_map(|leap| leap.from(cell, lane)) {
                Some(next) if goes_past(context, site, ray, next) => {
                    offers[next].max(ring[next & slots])
                }
                Some(next) => offers[next],
                None => S::zero(),
            };
            ring[lane & slots] = slide;
            best = best.max(slide);
        }
        for (ray, lines) in &mut self.bounded {
            best = best.max(slide_on(context, site, ray, cell, offers, lines));
        }
        for ray in &self.walked {
            best = best.max(walk(context, site, ray, cell, offers));
        }
        if settled.contains(lane) { so_far } else { best.max(so_far).offer(self.stuck) }
    }
}

#[inline(always)]
fn goes_past(context: &SlabContext, site: &Site, ray: &Ray, lane: usize) -> bool {
    context.floor.contains(lane) && site.lets_past(ray, lane)
}

/// The best offer along a bounded slide, whose `lines` have been kept up to the next cell.
#[inline(never)]
fn slide_on<S: Negamax>(
    context: &SlabContext,
    site: &Site,
    ray: &Ray,
    cell: Cell,
    offers: &[S],
    lines: &mut [SlidingMaximum<S>],
) -> S {
    let grid = &context.layout.grid;
    let line = &mut lines[grid.line_slot(cell, ray.by)];
    let next = grid.step(cell, ray.by).map(|next| grid.index(next));
    if !next.is_some_and(|next| goes_past(context, site, ray, next)) {
        line.candidates.clear();
        line.count = 0;
    }
    next.map_or(S::zero(), |next| line.push(offers[next], ray.reach))
}

/// The best offer along one slide.
#[inline(never)]
fn walk<S: Negamax>(context: &SlabContext, site: &Site, ray: &Ray, cell: Cell, offers: &[S]) -> S {
    let grid = &context.layout.grid;
    let mut best = S::zero();
    if let Some(landings) = context.arena.landings(ray, cell) {
        return landings.map(|next| offers[grid.index(next)]).fold(best, S::max);
    }
    for (n, (_, next)) in (1..).zip(context.path(cell, ray)) {
        if context.is_playable(ray, n) {
            best = best.max(offers[next]);
        }
        if !site.lets_past(ray, next) {
            break;
        }
    }
    best
}
