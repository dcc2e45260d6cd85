//! One side's moves of the inner chip, each of which shifts the slab.

use std::ops::Range;

use num_traits::{PrimInt, Zero};

use super::meetings::{Prey, is_blockable};
use crate::game::{Arena, Capturing, Ray};
use crate::position::{Layout, Side, Vector};
use crate::solve::slab::lanes::{Lanes, Offers};
use crate::solve::slab::site::{Site, SlabContext};

/// Slides up to this long go a step at a time, and longer ones by doubling.
const LONGEST_STEPPED: i64 = 4;
const CACHE_LINE: usize = 64;

/// A constant change of lane, and the mask of where it applies.
struct Shift<L: Lanes> {
    offset: isize,
    mask: Vec<L::Word>,
}

/// One way to lengthen a slide that has been worked out for `m` cells.
enum Lengthening<L: Lanes> {
    /// To `m + 1`, by putting in front a cell on which it may, or may not, stop.
    Step { playable: bool },
    /// To `2m`, by this hop of `m` cells.
    Double(Vec<Shift<L>>),
}

/// A slide that must know what it crosses.
struct InnerSlide<L: Lanes> {
    step: Vec<Shift<L>>,
    stages: Vec<Lengthening<L>>,
    doubles: bool,
    is_blockable: bool,
}

/// The moves that have one rule about landing on enemies, and so read the same offers.
struct MoveGroup<L: Lanes> {
    capturing: Capturing,
    /// The chips on whose lanes it does not read the offers as they are.
    minded: Vec<usize>,
    hops: Vec<Shift<L>>,
    slides: Vec<InnerSlide<L>>,
}

pub struct InnerMoves<L: Lanes> {
    groups: Vec<MoveGroup<L>>,
    prey: Prey,
    length: usize,
    /// The words of zeros on each side of a slab that is to be shifted.
    guard: usize,
    /// How many words away from a lane's own a move can end.
    pub spread: usize,
    /// Empty if no move needs it.
    floor: Vec<L::Word>,
}

/// All but `passable` have guards.
pub struct InnerScratch<L: Lanes> {
    offers: Vec<L::Word>,
    passable: Vec<L::Word>,
    /// A slide's best offers so far, and where its way is clear; then room for the next of each.
    best: [Vec<L::Word>; 2],
    clear: [Vec<L::Word>; 2],
}

/// How many slab-sized masks and scratch slabs these rays need, at most.
pub fn slabs_held(arena: &Arena, rays: &[&Ray], threads: u128) -> u128 {
    let pieces = 1 << (u32::from(arena.grid.wrap.rows) + u32::from(arena.grid.wrap.columns));
    let hops = |ray: &&Ray| ray.reach.min(2 + i64::from(ray.reach.ilog2())) as u128;
    let guarded = rays.iter().map(|ray| if ray.reach > 1 { 5 } else { 1 }).max().unwrap_or(0);
    1 + rays.iter().map(hops).sum::<u128>() * pieces + threads * 3 * guarded
}

impl<L: Lanes> MoveGroup<L> {
    #[inline(always)]
    fn minded_lanes(&self, site: &Site) -> impl Iterator<Item = usize> {
        self.minded.iter().map(|&chip| site.lanes[chip]).filter(|&lane| lane != Layout::NO_LANE)
    }
}

impl<L: Lanes> InnerMoves<L> {
    pub fn new(context: SlabContext, side: Side, mut rays: Vec<&Ray>) -> Self {
        let SlabContext { arena, layout, .. } = context;
        let is_owned = arena.chip(layout.inner).owner.is_some();
        let mut moves = InnerMoves {
            groups: Vec::new(),
            prey: Prey::of(context, side),
            length: L::length(layout.lanes()),
            guard: 0,
            spread: 0,
            floor: Vec::new(),
        };
        rays.sort_by_key(|ray| ray.capturing as u8);
        for rays in rays.chunk_by(|one, other| one.capturing == other.capturing) {
            let capturing = rays[0].capturing;
            let Prey { outer, removable, .. } = &moves.prey;
            let minded = if capturing == Capturing::May { removable } else { outer };
            let mut group = MoveGroup {
                capturing,
                minded: if is_owned { minded.clone() } else { Vec::new() },
                hops: Vec::new(),
                slides: Vec::new(),
            };
            rays.iter().for_each(|ray| moves.add(context, ray, &mut group));
            moves.groups.push(group);
        }
        if moves.slides().next().is_some() {
            moves.floor = L::mask(context.floor);
        }
        moves
    }

    fn add(&mut self, context: SlabContext, ray: &Ray, group: &mut MoveGroup<L>) {
        let SlabContext { arena, layout, .. } = context;
        let Some(reach) = (1..=ray.reach).rfind(|&n| context.is_playable(ray, n)) else { return };
        let step = self.hop(layout, ray.by);
        let farthest = step.iter().map(|shift| shift.offset.unsigned_abs()).max().unwrap_or(0);
        let spread = farthest.saturating_mul(reach as usize).div_ceil(L::LANES_PER_WORD);
        self.spread = self.spread.max(spread.min(self.length));
        let is_blockable = is_blockable(arena, ray);
        if reach == 1 || reach <= LONGEST_STEPPED && !is_blockable && !arena.may_have_walls() {
            for n in (1..=reach).filter(|&n| context.is_playable(ray, n)) {
                group.hops.extend(self.hop(layout, ray.by.times(n)));
            }
            return;
        }
        let doubles = ray.is_unbroken() && reach > LONGEST_STEPPED;
        let mut stages = Vec::new();
        if doubles {
            for digit in (0..reach.ilog2()).rev() {
                stages.push(Lengthening::Double(
                    self.hop(layout, ray.by.times(reach >> (digit + 1))),
                ));
                stages.extend(
                    (reach >> digit & 1 == 1).then_some(Lengthening::Step { playable: true }),
                );
            }
        } else {
            let step = |n| Lengthening::Step { playable: context.is_playable(ray, n) };
            stages.extend((1..reach).rev().map(step));
        }
        group.slides.push(InnerSlide { step, stages, doubles, is_blockable });
    }

    fn hop(&mut self, layout: &Layout, by: Vector) -> Vec<Shift<L>> {
        let leaps = layout.grid.leaps(by);
        let farthest = leaps.iter().map(|leap| leap.offset.unsigned_abs()).max().unwrap_or(0);
        let words = farthest / L::LANES_PER_WORD + 1;
        self.guard = self.guard.max(words.next_multiple_of(CACHE_LINE / size_of::<L::Word>()));
        let mask = |leap| L::mask(&layout.lanes_of(layout.grid.starts_of(leap)));
        leaps.iter().map(|leap| Shift { offset: leap.offset, mask: mask(leap) }).collect()
    }

    fn slides(&self) -> impl Iterator<Item = &InnerSlide<L>> {
        self.groups.iter().flat_map(|group| &group.slides)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn scratch(&self) -> InnerScratch<L> {
        let guarded = |needed: bool| {
            vec![L::Word::zero(); if needed { self.length + 2 * self.guard } else { 0 }]
        };
        InnerScratch {
            offers: guarded(!self.is_empty()),
            passable: self.floor.clone(),
            best: [(); 2].map(|()| guarded(self.slides().next().is_some())),
            clear: [(); 2].map(|()| guarded(self.slides().any(|slide| slide.doubles))),
        }
    }

    /// The slab of offers that the moves are to read.
    #[inline(always)]
    pub fn source<'s>(&self, scratch: &'s mut InnerScratch<L>) -> &'s mut [L::Word] {
        &mut scratch.offers[self.guard..][..self.length]
    }

    /// As [`Kernel::for_each_read`](super::Kernel::for_each_read).
    #[inline(always)]
    pub fn for_each_slab_read(
        &self,
        context: &SlabContext,
        site: &Site,
        visit: &mut impl FnMut(usize, usize),
    ) {
        for group in &self.groups {
            visit(site.index, self.spread);
            for lane in group.minded_lanes(site) {
                visit(self.prey.taken(context, site, site.index, lane), self.spread);
            }
        }
    }

    /// Joins the moves' offers into the first span of `out`, which the second widens by the spread.
    /// Without `offers`, the [`InnerMoves::source`] is ready.
    #[inline(always)]
    pub fn join(
        &self,
        context: &SlabContext,
        site: &Site,
        [span, wide]: [Range<usize>; 2],
        offers: Option<&impl Offers<L>>,
        scratch: &mut InnerScratch<L>,
        out: &mut [L::Word],
    ) {
        for group in &self.groups {
            if let Some(offers) = offers {
                let source = &mut self.source(scratch)[..out.len()];
                if group.capturing == Capturing::Only {
                    source[wide.clone()].fill(L::Word::zero());
                } else {
                    source[wide.clone()].copy_from_slice(&offers.of(site.index)[wide.clone()]);
                }
                for lane in group.minded_lanes(site) {
                    L::clear(source, lane);
                    if group.capturing != Capturing::Never {
                        let after = self.prey.taken(context, site, site.index, lane);
                        L::join_lane(source, lane, offers.of(after), lane);
                    }
                }
            }
            self.join_hop(out, span.clone(), &group.hops, &scratch.offers, None);
            for slide in &group.slides {
                self.slide(site, slide, wide.clone(), scratch);
                self.join_hop(out, span.clone(), &slide.step, &scratch.best[0], None);
            }
        }
    }

    /// Builds up, for each cell, the best that a slide can do once it has arrived there.
    #[inline(always)]
    fn slide(
        &self,
        site: &Site,
        slide: &InnerSlide<L>,
        span: Range<usize>,
        scratch: &mut InnerScratch<L>,
    ) {
        let InnerScratch { offers, passable, best: [best, next_best], clear: [clear, next_clear] } =
            scratch;
        let guarded = self.guard + span.start..self.guard + span.end;
        passable[span.clone()].copy_from_slice(&self.floor[span.clone()]);
        for &lane in site.lanes.iter().filter(|&&it| slide.is_blockable && it != Layout::NO_LANE) {
            L::clear(passable, lane);
        }
        if slide.doubles {
            clear[guarded.clone()].copy_from_slice(&passable[span.clone()]);
        }
        for (index, stage) in slide.stages.iter().enumerate() {
            let so_far = if index == 0 { &*offers } else { &*best };
            let (hop, near, gate) = match stage {
                Lengthening::Step { playable } => {
                    (&slide.step, playable.then_some(&*offers), &passable[..])
                }
                Lengthening::Double(hop) => (hop, Some(so_far), &clear[self.guard..]),
            };
            match near {
                Some(near) => next_best[guarded.clone()].copy_from_slice(&near[guarded.clone()]),
                None => next_best[guarded.clone()].fill(L::Word::zero()),
            }
            self.join_hop(&mut next_best[self.guard..], span.clone(), hop, so_far, Some(gate));
            std::mem::swap(best, next_best);
            if slide.doubles {
                next_clear[guarded.clone()].fill(L::Word::zero());
                self.join_hop(&mut next_clear[self.guard..], span.clone(), hop, clear, Some(gate));
                std::mem::swap(clear, next_clear);
            }
        }
    }

    /// Joins into each lane in a span of `out` what `guarded` holds one hop away, if `gate` allows.
    #[inline(always)]
    fn join_hop(
        &self,
        out: &mut [L::Word],
        span: Range<usize>,
        hop: &[Shift<L>],
        guarded: &[L::Word],
        gate: Option<&[L::Word]>,
    ) {
        if let ([out], None) = (&mut *out, gate) {
            // A slab of one word has no neighbours, and the masks keep lanes from going round.
            let offers = guarded[self.guard];
            let shifted = hop.iter().map(|it| offers.rotate_right(it.offset as u32) & it.mask[0]);
            return *out = shifted.fold(*out, L::join);
        }
        let out = &mut out[span.clone()];
        for Shift { offset, mask } in hop {
            let first =
                ((self.guard + span.start) * L::LANES_PER_WORD).wrapping_add_signed(*offset);
            let shifted = L::words_from(guarded, first, out.len());
            let lanes = out.iter_mut().zip(shifted).zip(&mask[span.clone()]);
            match gate {
                None => {
                    for ((out, offer), &mask) in lanes {
                        *out = L::join(*out, offer & mask);
                    }
                }
                Some(gate) => {
                    for (((out, offer), &mask), &gate) in lanes.zip(&gate[span.clone()]) {
                        *out = L::join(*out, offer & mask & gate);
                    }
                }
            }
        }
    }
}
