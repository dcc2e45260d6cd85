//! Rows or columns.

use crate::formula::Var;
use crate::game::{Chip, Game};
use crate::position::{Cell, Size};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Rows,
    Columns,
}

impl Dimension {
    pub const BOTH: [Dimension; 2] = [Dimension::Rows, Dimension::Columns];

    /// The member of a pair, rows first, that goes with this axis.
    pub fn pick<T>(self, rows: T, columns: T) -> T {
        if self == Dimension::Rows { rows } else { columns }
    }

    pub fn size(self) -> Var {
        self.pick(Var::H, Var::W)
    }

    pub fn coordinate(self, chip: usize) -> Var {
        self.pick(Chip::row(chip), Chip::column(chip))
    }

    pub fn length(self, size: Size) -> i64 {
        self.pick(size.h, size.w)
    }

    pub fn wraps(self, game: &Game) -> bool {
        self.pick(game.wrap.rows, game.wrap.columns)
    }

    pub fn of(self, cell: Cell) -> i64 {
        self.pick(cell.x, cell.y)
    }

    /// `cell`, moved along this axis to `at`.
    pub fn moved(self, cell: Cell, at: i64) -> Cell {
        self.pick(Cell { x: at, ..cell }, Cell { y: at, ..cell })
    }
}
