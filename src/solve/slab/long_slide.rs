//! An outer chip's long slide that may stop short of the edge. Each slab keeps the best offers over
//! the next 16 cells, the next 256 and so on, and each of those is a few of the one before.

use num_traits::Zero;

use super::lanes::{Lanes, join_into};
use super::order::kept_lengths;
use super::site::{Site, SlabContext};
use super::waves::Window;
use crate::game::Ray;
use crate::position::Side;

pub struct LongSlide<'a> {
    pub ray: &'a Ray,
    pub first_channel: usize,
}

/// A thread's room for such slides.
pub struct SlideScratch<L: Lanes> {
    /// The lanes that the slide can come to, in order.
    path: Vec<usize>,
    passable: Vec<L::Word>,
}

impl<L: Lanes> Default for SlideScratch<L> {
    fn default() -> Self {
        Self { path: Vec::new(), passable: Vec::new() }
    }
}

impl LongSlide<'_> {
    /// Fills the slide's channels of a slab's record, and joins its best offers into the first.
    #[inline(always)]
    pub fn gather<L: Lanes>(
        &self,
        context: &SlabContext,
        (site, turn): (&Site, Side),
        window: &Window<L::Word>,
        SlideScratch { path, passable }: &mut SlideScratch<L>,
        record: &mut [L::Word],
    ) {
        let ray = self.ray;
        let from = site.lanes[ray.chip];
        let slab_at = |lane| context.layout.moved(site.index, ray.chip, from, lane);
        path.clear();
        for (_, lane) in context.path(context.layout.cell(from), ray) {
            path.push(lane);
            if !site.lets_past(ray, lane) {
                break;
            }
        }

        let words = |channel: usize| channel * window.length..(channel + 1) * window.length;
        let kept = kept_lengths(ray).zip(self.first_channel..);
        // The length of the stretches that are joined, and their channel if they are not offers.
        let mut shorter = (1, None);
        for (length, channel) in kept.chain([(ray.reach, 0)]) {
            let (piece, source) = shorter;
            if channel != 0 {
                record[words(channel)].fill(L::Word::zero());
            }
            if let Some(source) = source {
                let [out, own] =
                    record.get_disjoint_mut([words(channel), words(source)]).expect("two channels");
                join_into::<L>(out, own);
            }
            passable.clear();
            passable.resize(window.length, !L::Word::zero());
            let mut crossed = 0;
            // The last stretch may overlap the one before it.
            let starts = (0..length).step_by(piece as usize).map(|it| it.min(length - piece));
            let starts = starts.map(|start| start as usize).skip(source.is_some().into());
            for start in starts.take_while(|&start| start < path.len()) {
                for &lane in path[crossed..start].iter().filter(|_| !ray.jump) {
                    L::clear(passable, lane);
                }
                crossed = start;
                let offers = match source {
                    None => window.read(turn.other(), slab_at(path[start]), 0),
                    Some(source) => window.read(turn, slab_at(path[start - 1]), source),
                };
                let offers = offers.iter().zip(&*passable);
                for (out, (&offer, &passable)) in record[words(channel)].iter_mut().zip(offers) {
                    *out = L::join(*out, offer & passable);
                }
            }
            shorter = (length, Some(channel));
        }
    }
}
