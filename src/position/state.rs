//! A position: the side to move and some integers.

use smallvec::SmallVec;

use super::{Cell, Side};

/// This many integers need no allocation.
const INLINE: usize = 8;

/// The integers are in the order of a [`Schema`](super::Schema), so positions compare in table
/// order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub turn: Side,
    values: SmallVec<[i64; INLINE]>,
}

impl Position {
    pub fn new(turn: Side, values: impl IntoIterator<Item = i64>) -> Self {
        Self { turn, values: values.into_iter().collect() }
    }

    /// For a game of chips alone.
    pub fn of_cells(turn: Side, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self::new(turn, cells.into_iter().flat_map(|cell| [cell.x, cell.y]))
    }

    #[inline]
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [i64] {
        &mut self.values
    }

    /// Chips come first, each as its row and its column.
    #[inline]
    pub fn cell(&self, chip: usize) -> Cell {
        Cell { x: self.values[2 * chip], y: self.values[2 * chip + 1] }
    }

    /// Where a chip's row and column lie among the values.
    pub fn columns_of(chip: usize) -> [usize; 2] {
        [2 * chip, 2 * chip + 1]
    }

    /// The cells of the first `chips` chips.
    #[inline]
    pub fn cells(&self, chips: usize) -> impl Iterator<Item = Cell> + Clone + '_ {
        (0..chips).map(|chip| self.cell(chip))
    }

    /// What follows those.
    pub fn state(&self, chips: usize) -> &[i64] {
        &self.values[2 * chips..]
    }

    #[inline]
    pub fn place(&mut self, chip: usize, cell: Cell) {
        self.values[2 * chip..][..2].copy_from_slice(&[cell.x, cell.y]);
    }
}

/// A derived one would copy the integers one at a time.
impl Clone for Position {
    #[inline]
    fn clone(&self) -> Self {
        Self { turn: self.turn, values: SmallVec::from_slice(&self.values) }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.turn = other.turn;
        self.values.resize(other.values.len(), 0);
        self.values.copy_from_slice(&other.values);
    }
}
