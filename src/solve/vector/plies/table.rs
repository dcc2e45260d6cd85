//! Sorted keys with their offers, as a table.

use std::ops::Range;

use crate::error::Result;
use crate::game::{Arena, MAX_LANES, VisitBatch};
use crate::position::{Evaluation, Packing, Position, Side};
use crate::simd::vectorised;
use crate::solve::solution::RowTable;
use crate::solve::vector::decode::{Decoder, evaluation, inputs};
use crate::solve::vector::offer::{Offer, OfferKind};

#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct KeyedOffer<C> {
    pub key: u64,
    pub offer: C,
}

pub struct PlyTable<C> {
    pub(super) packing: Packing,
    pub(super) bounds: Vec<(i64, i64)>,
    pub(super) kind: OfferKind,
    pub(super) entries: Vec<KeyedOffer<C>>,
}

impl<C: Offer> PlyTable<C> {
    fn rows(&self, turn: Side) -> &[KeyedOffer<C>] {
        let alices =
            self.entries.partition_point(|entry| self.packing.turn(&[entry.key]) == Side::Alice);
        if turn == Side::Alice { &self.entries[..alices] } else { &self.entries[alices..] }
    }
}

impl<C: Offer> RowTable for PlyTable<C> {
    fn evaluate(&self, arena: &Arena, position: &Position) -> Result<Option<Evaluation>> {
        let key = self.packing.pack(position);
        let place =
            key.and_then(|key| self.entries.binary_search_by_key(&key[0], |entry| entry.key).ok());
        Ok(place.and_then(|place| {
            evaluation(arena, self.kind, position.turn, self.entries[place].offer)
        }))
    }

    fn places(&self, turn: Side) -> usize {
        self.rows(turn).len()
    }

    fn visit(
        &self,
        arena: &Arena,
        turn: Side,
        places: Range<usize>,
        show: VisitBatch,
    ) -> Result<()> {
        let mut decoder = Decoder::new(self.kind);
        let mut columns = Vec::new();
        for entries in self.rows(turn)[places].chunks(MAX_LANES) {
            let keys = Vec::from_iter(entries.iter().map(|entry| entry.key));
            let offers = Vec::from_iter(entries.iter().map(|entry| entry.offer));
            spread(&self.packing, &keys, &mut columns);
            show(&decoder.batch(arena, turn, &inputs(&columns, &self.bounds), &offers))?;
        }
        Ok(())
    }
}

vectorised! {
    pub fn spread(packing: &Packing, keys: &[u64], columns: &mut Vec<Vec<i64>>) {
        packing.spread(keys, columns);
    }
}
