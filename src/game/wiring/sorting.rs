//! Sorting networks for the sorted lists and the like chips.

use super::Wiring;
use crate::formula::Binary;
use crate::formula::circuit::Wire;
use crate::position::{column_slot, row_slot};

impl Wiring<'_> {
    /// The one form in which a position is stored.
    pub fn canonical(&self, columns: &[Wire]) -> Vec<Wire> {
        let mut sorted = columns.to_vec();
        for list in self.arena.sorted_lists() {
            self.sort(&mut sorted[list]);
        }
        let chips = Vec::from_iter(0..self.arena.chips());
        for like in chips.chunk_by(|&a, &b| self.arena.are_alike(a, b)) {
            let span = row_slot(like[0])..=column_slot(like[like.len() - 1]);
            if like.len() > 1 && columns[span.clone()] != self.columns[span.clone()] {
                self.sort_cells(&mut sorted[span]);
            }
        }
        sorted
    }

    /// Sorts one number for each cell, with the row in its high bits.
    fn sort_cells(&self, coordinates: &mut [Wire]) {
        let circuit = &self.circuit;
        let (least, greatest) = self.bounds[column_slot(0)];
        let width = (greatest.abs_diff(least) + 1).next_power_of_two() as i64;
        let cells = coordinates.as_chunks_mut::<2>().0;
        let code = |&[x, y]: &[Wire; 2]| circuit.sum([(x, width), (y, 1), (Wire::ONE, -least)]);
        let mut codes = Vec::from_iter(cells.iter().map(code));
        self.sort(&mut codes);
        for (cell, code) in cells.iter_mut().zip(codes) {
            let [x, y] = [Binary::Divide, Binary::Modulo]
                .map(|op| circuit.binary(op, code, circuit.constant(width)));
            *cell = [x, circuit.offset(y, least)];
        }
    }

    /// By insertion.
    fn sort(&self, items: &mut [Wire]) {
        for last in (1..items.len()).take_while(|_| !self.circuit.is_spoilt()) {
            for at in (0..last).rev() {
                [items[at], items[at + 1]] = [Binary::Min, Binary::Max]
                    .map(|op| self.circuit.binary(op, items[at], items[at + 1]));
            }
        }
    }
}
