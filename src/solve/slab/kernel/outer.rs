//! One side's moves of the outer chips, each of which leads to another slab.

use std::ops::Range;

use num_traits::Zero;

use super::meetings::{Prey, is_blockable, minds_enemies};
use crate::game::{Arena, Capturing, Ray};
use crate::position::{Layout, Side};
use crate::solve::slab::lanes::{Lanes, Offers};
use crate::solve::slab::site::{Site, SlabContext};

/// Longer slides would make a list of their landings too large.
const LONGEST_LISTED: i64 = 4;
const NOWHERE: u32 = u32::MAX;

/// One chip's moves that are the same in every lane, whatever the other chips do.
struct ListedMoves {
    chip: usize,
    /// By lane, where its changes start.
    starts: Vec<usize>,
    /// What each move adds to the slab's index, wrapping round.
    changes: Vec<usize>,
}

/// A ray that is followed cell by cell.
struct WalkedRay {
    ray: Ray,
    /// By lane: where one step leads, unless an edge or a wall is in the way.
    next: Vec<u32>,
    minds_enemies: bool,
    /// A shared chip has no enemies.
    has_prey: bool,
}

pub struct OuterMoves<'a> {
    context: SlabContext<'a>,
    listed: Vec<ListedMoves>,
    walked: Vec<WalkedRay>,
    prey: Prey,
    /// Whether all of the listed chips move in one turn.
    is_together: bool,
}

fn is_listed(arena: &Arena, side: Side, ray: &Ray) -> bool {
    arena.game.together[side as usize]
        || ray.reach <= LONGEST_LISTED && !is_blockable(arena, ray) && !minds_enemies(arena, ray)
}

/// What a ray keeps for each lane, at most.
pub fn bytes_per_lane(arena: &Arena, side: Side, ray: &Ray) -> u128 {
    let listed = (1 + 2 * ray.reach as u128) * size_of::<usize>() as u128;
    if is_listed(arena, side, ray) { listed } else { size_of::<u32>() as u128 }
}

impl ListedMoves {
    fn new(context: SlabContext, chip: usize, rays: &[&Ray]) -> Self {
        let layout = context.layout;
        let rays = Vec::from_iter(rays.iter().filter(|ray| ray.chip == chip));
        let mut moves = Self { chip, starts: vec![0], changes: Vec::new() };
        moves.starts.reserve_exact(layout.lanes());
        moves.changes.reserve(layout.lanes() * rays.len());
        for (from, cell) in layout.cells_from(0).enumerate() {
            for ray in &rays {
                for (n, (_, lane)) in (1..).zip(context.path(cell, ray)) {
                    if context.is_playable(ray, n) {
                        moves.changes.push(layout.moved(0, chip, from, lane));
                    }
                }
            }
            moves.starts.push(moves.changes.len());
        }
        moves
    }

    #[inline(always)]
    fn changes(&self, site: &Site) -> &[usize] {
        match site.lanes[self.chip] {
            Layout::NO_LANE => &[],
            lane => &self.changes[self.starts[lane]..self.starts[lane + 1]],
        }
    }
}

impl<'a> OuterMoves<'a> {
    pub fn new(context: SlabContext<'a>, side: Side, rays: Vec<&Ray>) -> Self {
        let SlabContext { arena, layout, .. } = context;
        let (listed, walked): (Vec<_>, Vec<_>) =
            rays.into_iter().partition(|ray| is_listed(arena, side, ray));
        let is_together = arena.game.together[side as usize] && !arena.rays(side).is_empty();
        let movers = layout.outer_chips().filter(|&chip| {
            is_together && arena.chip(chip).owner == Some(side)
                || listed.iter().any(|ray| ray.chip == chip)
        });
        let walked = walked.into_iter().map(|ray| {
            let next = |cell| context.path(cell, ray).next().map_or(NOWHERE, |(_, it)| it as u32);
            let minds_enemies = minds_enemies(arena, ray);
            WalkedRay {
                ray: ray.clone(),
                next: layout.cells_from(0).map(next).collect(),
                minds_enemies,
                has_prey: minds_enemies && arena.chip(ray.chip).owner.is_some(),
            }
        });
        Self {
            context,
            listed: movers.map(|chip| ListedMoves::new(context, chip, &listed)).collect(),
            walked: walked.collect(),
            prey: Prey::of(context, side),
            is_together,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.walked.is_empty()
    }

    pub fn needs_passable(&self) -> bool {
        !self.walked.is_empty()
    }

    /// Visits the slabs that the listed moves lead to. `room` is for a turn of several moves.
    #[inline(always)]
    pub fn for_each_listed(
        &self,
        site: &Site,
        room: &mut Vec<usize>,
        mut visit: impl FnMut(usize),
    ) {
        if self.is_together {
            self.list_together(site, room);
            return room.iter().for_each(|&slab| visit(slab));
        }
        for moves in &self.listed {
            for &change in moves.changes(site) {
                visit(site.index.wrapping_add(change));
            }
        }
    }

    fn list_together(&self, site: &Site, slabs: &mut Vec<usize>) {
        slabs.clear();
        slabs.push(site.index);
        for moves in &self.listed {
            let before = slabs.len();
            for &change in moves.changes(site) {
                for earlier in 0..before {
                    slabs.push(slabs[earlier].wrapping_add(change));
                }
            }
            slabs.drain(..before);
        }
    }

    /// Sets a span of `out` to the best that the listed moves offer. Slabs are taken three to a
    /// pass, to save on writes.
    #[inline(always)]
    pub fn gather_listed<L: Lanes>(
        &self,
        site: &Site,
        span: Range<usize>,
        offers: &impl Offers<L>,
        room: &mut Vec<usize>,
        out: &mut [L::Word],
    ) {
        let out = &mut out[span.clone()];
        let of = |slab| &offers.of(slab)[span.clone()];
        if let [best] = out {
            let mut so_far = L::Word::zero();
            self.for_each_listed(site, room, |slab| so_far = L::join(so_far, of(slab)[0]));
            return *best = so_far;
        }
        if self.is_together {
            self.list_together(site, room);
        } else {
            room.clear();
            self.for_each_listed(site, &mut Vec::new(), |slab| room.push(slab));
        }
        if room.is_empty() {
            out.fill(L::Word::zero());
        }
        for (pass, three) in room.chunks(3).enumerate() {
            let lanes = out.iter_mut().zip(of(three[0]));
            let lanes = lanes.zip(of(three[three.len() / 2])).zip(of(three[three.len() - 1]));
            if pass == 0 {
                for (((out, &a), &b), &c) in lanes {
                    *out = L::join(L::join(a, b), c);
                }
            } else {
                for (((out, &a), &b), &c) in lanes {
                    *out = L::join(L::join(a, b), L::join(c, *out));
                }
            }
        }
    }

    /// Visits the lane of each cell that a ray crosses, and the slab that it leads to if it may
    /// stop there.
    #[inline(always)]
    fn walk(&self, site: &Site, walked: &WalkedRay, mut visit: impl FnMut(usize, Option<usize>)) {
        let WalkedRay { ray, next, has_prey, .. } = walked;
        let from = site.lanes[ray.chip];
        let mut lane = from;
        for n in 1..ray.reach + 1 {
            // A removed chip has no lane, and so no step.
            match next.get(lane) {
                None | Some(&NOWHERE) => return,
                Some(&next) => lane = next as usize,
            }
            let mut slab = self.context.layout.moved(site.index, ray.chip, from, lane);
            let is_met = site.is_occupied(lane);
            if is_met && *has_prey {
                slab = self.prey.taken(&self.context, site, slab, lane);
            }
            visit(lane, self.context.is_playable(ray, n).then_some(slab));
            if is_met && !ray.jump {
                return;
            }
        }
    }

    /// As [`Kernel::for_each_read`](super::Kernel::for_each_read), for the walked rays.
    #[inline(always)]
    pub fn for_each_walked(
        &self,
        site: &Site,
        length: usize,
        visit: &mut impl FnMut(usize, usize),
    ) {
        for walked in &self.walked {
            let spread = if walked.minds_enemies { length } else { 0 };
            self.walk(site, walked, |_, slab| slab.into_iter().for_each(|it| visit(it, spread)));
        }
    }

    /// Joins into a span of `out` what those rays offer. The inner chip stops a slide in the lanes
    /// that the slide has crossed.
    #[inline(always)]
    pub fn join_walked<L: Lanes>(
        &self,
        site: &Site,
        span: Range<usize>,
        offers: &impl Offers<L>,
        passable: &mut [L::Word],
        out: &mut [L::Word],
    ) {
        for walked in &self.walked {
            let in_register = &mut [L::Word::zero()];
            let passable = if out.len() == 1 { in_register } else { &mut *passable };
            passable[span.clone()].fill(!L::Word::zero());
            self.walk(
                site,
                walked,
                #[inline(always)]
                |lane, slab| {
                    if let Some(offers) = slab.map(|slab| offers.of(slab))
                        && (!walked.minds_enemies
                            || self.meet::<L>(site, walked, lane, offers, passable, out))
                    {
                        let offers = offers[span.clone()].iter().zip(&passable[span.clone()]);
                        for (out, (&offer, &passable)) in out[span.clone()].iter_mut().zip(offers) {
                            *out = L::join(*out, offer & passable);
                        }
                    }
                    if !walked.ray.jump {
                        L::clear(passable, lane);
                    } else if walked.minds_enemies {
                        passable[span.clone()].fill(!L::Word::zero());
                    }
                },
            );
        }
    }

    /// Deals with the one lane in which a landing is on the inner chip, if that is an enemy, and
    /// tells whether the move may be made in the others.
    #[inline(always)]
    fn meet<L: Lanes>(
        &self,
        site: &Site,
        walked: &WalkedRay,
        lane: usize,
        offers: &[L::Word],
        passable: &mut [L::Word],
        out: &mut [L::Word],
    ) -> bool {
        let layout = self.context.layout;
        let capturing = walked.ray.capturing;
        let has_prey = walked.has_prey;
        if has_prey && self.prey.has_inner {
            L::clear(passable, lane);
            let after = if layout.is_removable(layout.inner) { Layout::REMOVED_LANE } else { lane };
            if capturing != Capturing::Never {
                L::join_lane(out, lane, offers, after);
            }
        }
        let is_on_prey = || has_prey && self.prey.outer.iter().any(|&it| site.lanes[it] == lane);
        match capturing {
            Capturing::May => true,
            Capturing::Only => is_on_prey(),
            Capturing::Never => !is_on_prey(),
        }
    }
}
