//! Reads the offers that a batch's moves lead to.

use super::plan::{Displacement, Route};
use crate::formula::circuit::Machine;
use crate::game::MAX_LANES;
use crate::position::{Lattice, Segment};
use crate::simd::vectorised;
use crate::solve::vector::offer::{Offer, keep_greater, status};

/// The points from which hops start.
pub struct Departure<'a> {
    pub lattice: &'a Lattice,
    pub sheet: i64,
    pub segments: &'a [Segment],
}

/// One thread's room for fetching.
pub struct FetchScratch<C> {
    gatherer: Gatherer,
    pub spare: Vec<C>,
}

struct Gatherer {
    backs: Vec<i64>,
    offsets: Vec<i64>,
}

impl<C: Offer> Default for FetchScratch<C> {
    fn default() -> Self {
        let gatherer = Gatherer { backs: vec![0; MAX_LANES], offsets: vec![0; MAX_LANES] };
        Self { gatherer, spare: vec![C::zero(); MAX_LANES] }
    }
}

impl Departure<'_> {
    /// A [`Fetch`](crate::solve::vector::negamax::Fetch) from the other side's offers and, for a
    /// slide, from its own plane.
    pub fn fetcher<C: Offer>(
        &self,
        FetchScratch { gatherer, spare }: &mut FetchScratch<C>,
        replies: &[C],
        of_slide: &[C],
    ) -> impl FnMut(&Machine, &Route, &[C], &mut [C]) {
        move |machine, route, statuses, out| match *route {
            Route::Step(next) => self.fetch(gatherer, machine, next, replies, statuses, out),
            Route::Slide { rest, next } => {
                self.fetch(gatherer, machine, rest, of_slide, statuses, out);
                if let Some(next) = next {
                    self.fetch(gatherer, machine, next, replies, statuses, &mut spare[..out.len()]);
                    keep_greater(out, spare);
                }
            }
        }
    }

    fn fetch<C: Offer>(
        &self,
        gatherer: &mut Gatherer,
        machine: &Machine,
        hop: Displacement,
        plane: &[C],
        statuses: &[C],
        out: &mut [C],
    ) {
        match hop {
            Displacement::Fixed { back, shift } => self.copy(back, shift, plane, out),
            Displacement::Varying { back, offset } => {
                machine.read(back, &mut gatherer.backs[..out.len()]);
                machine.read(offset, &mut gatherer.offsets[..out.len()]);
                gather(self, gatherer, plane, statuses, out);
            }
        }
    }

    pub fn copy<C: Offer>(&self, back: i64, shift: i64, plane: &[C], mut out: &mut [C]) {
        for segment in self.segments {
            let first = self.lattice.address(self.sheet, back, segment.offset as i64 + shift);
            let own = out.split_off_mut(..segment.length).expect("a lane for each point");
            own.copy_from_slice(&plane[first..][..segment.length]);
        }
    }
}

vectorised! {
    fn gather<C: Offer>(source: &Departure<'_>, gatherer: &mut Gatherer, plane: &[C], statuses: &[C], out: &mut [C]) {
        let Gatherer { backs, offsets } = gatherer;
        for ((offset, &back), &status) in offsets.iter_mut().zip(&*backs).zip(statuses) {
            let address = source.lattice.address(source.sheet, back, *offset) as i64;
            *offset = std::hint::select_unpredictable(status == C::cut(status::MADE), address, 0);
        }
        out.iter_mut().zip(offsets).for_each(|(out, address)| *out = plane[*address as usize]);
    }
}
