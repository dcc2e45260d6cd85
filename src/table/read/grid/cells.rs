//! What the parts of the grid reader share.

use crate::table::read::fields::{integer, is_missing};
use crate::table::read::words::Words;

/// What can stand in a cell.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub words: &'a Words,
    /// Whether a number can, as a value or as a word.
    pub has_numbers: bool,
}

impl Cells<'_> {
    /// No position, as at a wall.
    pub fn is_gap(&self, cell: &str) -> bool {
        (cell == "#" || is_missing(cell.as_bytes())) && !self.words.knows(cell.as_bytes())
    }

    pub fn is_value(&self, cell: &str) -> bool {
        self.words.knows(cell.as_bytes()) || integer(cell.as_bytes()).is_some()
    }

    pub fn is_cell(&self, cell: &str) -> bool {
        self.is_gap(cell) || self.is_value(cell)
    }
}

/// What is wrong, and on which line.
pub struct GridFlaw(pub u64, pub String);
