//! The moves, for a whole slab at once: each lane gets the best offer among its successors.
//!
//! A move of an [`outer`] chip reads another slab lane for lane. A move of the [`inner`] chip reads
//! the same slab shifted. Blocked cells, walls and captures that end the game need no care, as their
//! offers say it all. A slide must know what it may cross, and a capture that removes a chip reads
//! the place in which that chip is gone.

mod inner;
mod meetings;
mod outer;

use std::ops::Range;

use num_traits::Zero;

use super::lanes::{Lanes, Offers};
use super::site::{Site, SlabContext};
use crate::game::{Arena, Ray};
use crate::position::Side;
use inner::{InnerMoves, InnerScratch};
use outer::OuterMoves;

pub struct Kernel<'a, L: Lanes> {
    pub context: SlabContext<'a>,
    /// The words in a slab.
    pub length: usize,
    /// By turn.
    moves: [Moves<'a, L>; 2],
}

struct Moves<'a, L: Lanes> {
    outer: OuterMoves<'a>,
    inner: InnerMoves<L>,
    /// Whether the inner chip moves along with the outer ones.
    is_together: bool,
}

/// A thread's working slabs.
pub struct KernelScratch<L: Lanes> {
    read: Vec<usize>,
    passable: Vec<L::Word>,
    /// By turn.
    inner: [InnerScratch<L>; 2],
}

/// The bytes that a kernel and its threads hold, at most.
pub fn memory(arena: &Arena, inner: usize, threads: u128, slab_bytes: u128) -> u128 {
    let of_side = |side| {
        let rays = Vec::from_iter(arena.rays(side).iter().filter(|ray| ray.chip == inner));
        inner::slabs_held(arena, &rays, threads) * slab_bytes
    };
    of_side(Side::Alice) + of_side(Side::Bob) + memory_of_outer(arena, inner, threads, slab_bytes)
}

/// The same for a kernel that has only the outer chips' moves.
pub fn memory_of_outer(arena: &Arena, inner: usize, threads: u128, slab_bytes: u128) -> u128 {
    let of_side = |side| -> u128 {
        let rays = arena.rays(side).iter().filter(|ray| ray.chip != inner);
        rays.map(|ray| outer::bytes_per_lane(arena, side, ray)).sum()
    };
    let per_lane = of_side(Side::Alice) + of_side(Side::Bob);
    (1 + 2 * threads) * slab_bytes + per_lane * (arena.grid.size.area() + 2)
}

impl<'a, L: Lanes> Kernel<'a, L> {
    /// A kernel for the rays that are `chosen`.
    pub fn new(context: SlabContext<'a>, chosen: impl Fn(Side, &Ray) -> bool) -> Self {
        let SlabContext { arena, layout, .. } = context;
        let moves = Side::BOTH.map(|side| {
            let rays = arena.rays(side).iter().filter(|ray| chosen(side, ray));
            let (inner, outer) = rays.partition(|ray| ray.chip == layout.inner);
            Moves {
                outer: OuterMoves::new(context, side, outer),
                inner: InnerMoves::new(context, side, inner),
                is_together: arena.game.together[side as usize]
                    && arena.chip(layout.inner).owner == Some(side),
            }
        });
        Kernel { context, length: L::length(layout.lanes()), moves }
    }

    pub fn scratch(&self) -> KernelScratch<L> {
        let is_needed = self.moves.iter().any(|moves| moves.outer.needs_passable());
        KernelScratch {
            read: Vec::new(),
            passable: vec![L::Word::zero(); if is_needed { self.length } else { 0 }],
            inner: self.moves.each_ref().map(|moves| moves.inner.scratch()),
        }
    }

    #[inline(always)]
    pub fn moves_outer_chips(&self, turn: Side) -> bool {
        !self.moves[turn as usize].outer.is_empty()
    }

    /// Visits the slabs whose offers `turn` reads from this site, each with how many words away
    /// from a lane's own the offers that it reads there can be.
    #[inline(always)]
    pub fn for_each_read(
        &self,
        (site, turn): (&Site, Side),
        scratch: &mut KernelScratch<L>,
        mut visit: impl FnMut(usize, usize),
    ) {
        let Moves { outer, inner, is_together } = &self.moves[turn as usize];
        let spread = if *is_together { inner.spread } else { 0 };
        outer.for_each_listed(site, &mut scratch.read, |slab| visit(slab, spread));
        outer.for_each_walked(site, self.length, &mut visit);
        if !is_together {
            inner.for_each_slab_read(&self.context, site, &mut visit);
        }
    }

    /// Sets each lane in the `span` of words of `out` to the best offer among its moves, and may
    /// spoil the rest. Only a slab of one plane can be taken in parts.
    #[inline(always)]
    pub fn gather(
        &self,
        (site, turn): (&Site, Side),
        span: Range<usize>,
        offers: &impl Offers<L>,
        scratch: &mut KernelScratch<L>,
        out: &mut [L::Word],
    ) {
        let Moves { outer, inner, is_together } = &self.moves[turn as usize];
        let KernelScratch { read, passable, inner: inner_scratch } = scratch;
        let inner_scratch = &mut inner_scratch[turn as usize];
        let wide = span.start.saturating_sub(inner.spread)
            ..span.end + inner.spread.min(out.len() - span.end);
        if *is_together {
            out[span.clone()].fill(L::Word::zero());
            if !inner.is_empty() {
                outer.gather_listed(site, wide.clone(), offers, read, inner.source(inner_scratch));
            }
        } else {
            outer.gather_listed(site, span.clone(), offers, read, out);
            outer.join_walked(site, span.clone(), offers, passable, out);
        }
        let offers = Some(offers).filter(|_| !is_together);
        inner.join(&self.context, site, [span, wide], offers, inner_scratch, out);
    }
}
