//! A position whose integers are terms.

use crate::position::{Side, column_slot, row_slot};
use crate::prove::smt::Int;

/// A row and a column, or a step along each.
pub type CellTerms = [Int; 2];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub turn: Side,
    /// In the order of the [`StateSpace`](super::StateSpace).
    pub vars: Vec<Int>,
    /// What the move that led here gave its mover, if it has a `score`.
    pub points: Option<Int>,
}

impl State {
    pub fn new(turn: Side, vars: Vec<Int>) -> State {
        State { turn, vars, points: None }
    }

    pub fn with_turn(&self, turn: Side) -> State {
        State::new(turn, self.vars.clone())
    }

    pub(super) fn cell(&self, chip: usize) -> CellTerms {
        slots_of(chip).map(|slot| self.vars[slot])
    }

    pub(super) fn with_cell(&self, chip: usize, cell: CellTerms) -> State {
        let mut moved = self.clone();
        for (slot, coordinate) in slots_of(chip).into_iter().zip(cell) {
            moved.vars[slot] = coordinate;
        }
        moved
    }
}

/// A chip is a view of two variables: its row and its column.
pub(super) fn slots_of(chip: usize) -> [usize; 2] {
    [row_slot(chip), column_slot(chip)]
}
