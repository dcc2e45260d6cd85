//! Reads the offers that a batch's moves lead to.

use super::plan::Displacement;
use crate::formula::circuit::Machine;
use crate::game::MAX_LANES;
use crate::position::{Lattice, Segment};
use crate::simd::vectorised;
use crate::solve::vector::offer::{Offer, status};

/// The points from which hops start.
pub struct Departure<'a> {
    pub lattice: &'a Lattice,
    pub sheet: i64,
    pub segments: &'a [Segment],
}

pub struct Gatherer {
    backs: Vec<i64>,
    offsets: Vec<i64>,
}

impl Default for Gatherer {
    fn default() -> Self {
        Self { backs: vec![0; MAX_LANES], offsets: vec![0; MAX_LANES] }
    }
}

impl Departure<'_> {
    pub fn fetch<C: Offer>(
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
