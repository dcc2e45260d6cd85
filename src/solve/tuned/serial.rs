//! The inner chip's moves cell by cell, for a slab that depends on itself.

use super::cell_order::CellOrder;
use super::order::runs_to_the_edge;
use crate::game::{Arena, Ray};
use crate::position::{Bits, Cell, Side, Vector};
use crate::solve::score::Score;
use crate::solve::site::{Site, Terrain};

/// One side's moves of the inner chip.
struct Moves<'a, S> {
    steps: Vec<Vector>,
    /// Slides that are walked cell by cell.
    walked: Vec<&'a Ray>,
    /// Slides to the edge, each with the best that it offers from the cells most recently done.
    running: Vec<(&'a Ray, Vec<S>)>,
    passes: bool,
    stuck: S,
}

pub struct Serial<'a, S> {
    terrain: Terrain<'a>,
    order: CellOrder,
    first: Side,
    moves: [Moves<'a, S>; 2],
    /// By turn, the lanes whose offers are already final.
    pub settled: [Bits; 2],
}

/// How many cells' running bests a slide keeps: a power of two, so that a mask finds the slot.
fn ring_length(arena: &Arena, order: &CellOrder, ray: &Ray) -> usize {
    let rows = if order.is_by_rows() { ray.by.dx.abs() + 2 } else { arena.grid.size.h };
    ((rows.min(arena.grid.size.h) * arena.grid.size.w) as usize).next_power_of_two()
}

/// The scores that one thread keeps for its running slides.
pub fn scores_held(arena: &Arena, order: &CellOrder, inner: usize) -> u128 {
    let rays = Side::BOTH.into_iter().flat_map(|side| arena.rays(side));
    let running = rays.filter(|ray| ray.chip == inner && runs_to_the_edge(arena, ray));
    running.map(|ray| ring_length(arena, order, ray) as u128).sum()
}

impl<'a, S: Score> Serial<'a, S> {
    pub fn new(terrain: Terrain<'a>, order: CellOrder, first: Side) -> Self {
        let Terrain { arena, layout, .. } = terrain;
        let moves = Side::BOTH.map(|side| {
            let stuck = S::finished(arena.game.stuck.outcome(side), side);
            let mut moves = Moves {
                steps: Vec::new(),
                walked: Vec::new(),
                running: Vec::new(),
                passes: false,
                stuck,
            };
            for ray in arena.rays(side) {
                if ray.by == Vector::ZERO {
                    moves.passes = true;
                } else if ray.chip != layout.inner {
                    continue;
                } else if runs_to_the_edge(arena, ray) {
                    moves.running.push((ray, vec![S::zero(); ring_length(arena, &order, ray)]));
                } else if ray.reach == 1 && ray.is_unbroken() {
                    moves.steps.push(ray.by);
                } else {
                    moves.walked.push(ray);
                }
            }
            moves
        });
        Self {
            terrain,
            order,
            first,
            moves,
            settled: Side::BOTH.map(|_| Bits::empty(layout.lanes())),
        }
    }

    /// Each unsettled lane of `slabs`, by turn, comes with the best offer of the outer chips'
    /// moves, and leaves with its own offer.
    pub fn solve(&mut self, site: &Site, slabs: [&mut [S]; 2]) {
        let Terrain { layout, floor, .. } = self.terrain;
        let [alice, bob] = slabs;
        let (first, second) = if self.first == Side::Alice { (alice, bob) } else { (bob, alice) };
        let (terrain, first_turn) = (self.terrain, self.first as usize);
        self.order.for_each(&layout.grid, |cell| {
            let lane = layout.grid.index(cell);
            if !floor.contains(lane) {
                (first[lane], second[lane]) = (S::zero(), S::zero());
                return;
            }
            let mut solve_turn = |turn: usize, own: &mut [S], other: &[S]| {
                let moves = &mut self.moves[turn];
                let best = moves.best(&terrain, site, (cell, lane), other);
                if !self.settled[turn].contains(lane) {
                    own[lane] = best.max(own[lane]).offer(moves.stuck);
                }
            };
            solve_turn(first_turn, first, second);
            solve_turn(1 - first_turn, second, first);
        });
    }
}

impl<S: Score> Moves<'_, S> {
    /// The best offer among the moves from one cell. It also carries the running slides on.
    #[inline(always)]
    fn best(
        &mut self,
        terrain: &Terrain,
        site: &Site,
        (cell, lane): (Cell, usize),
        offers: &[S],
    ) -> S {
        let (grid, layout) = (&terrain.layout.grid, terrain.layout);
        let goes_past = |ray: &Ray, lane: usize| {
            terrain.floor.contains(lane)
                && (ray.jump || layout.outer_chips().all(|chip| site.lanes[chip] != lane))
        };
        let mut best = if self.passes { offers[lane] } else { S::zero() };
        for &by in &self.steps {
            best = best.max(grid.step(cell, by).map_or(S::zero(), |next| offers[grid.index(next)]));
        }
        for (ray, ring) in &mut self.running {
            let slots = ring.len() - 1;
            let slide =
                grid.step(cell, ray.by).map(|next| grid.index(next)).map_or(S::zero(), |next| {
                    offers[next].max(if goes_past(ray, next) {
                        ring[next & slots]
                    } else {
                        S::zero()
                    })
                });
            ring[lane & slots] = slide;
            best = best.max(slide);
        }
        for ray in &self.walked {
            let path =
                std::iter::successors(grid.step(cell, ray.by), |&cell| grid.step(cell, ray.by));
            for (n, next) in (1..=ray.reach).zip(path.map(|cell| grid.index(cell))) {
                if terrain.arena.is_playable(ray, n).is_ok_and(|playable| playable) {
                    best = best.max(offers[next]);
                }
                if !goes_past(ray, next) {
                    break;
                }
            }
        }
        best
    }
}
