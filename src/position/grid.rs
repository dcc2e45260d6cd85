//! The geometry of a board: its cells, their indices, and steps between them.

use std::ops::Range;

use num_integer::Integer;

use super::{Bits, Size};

/// A row `x`, growing downwards, and a column `y`, numbered as the game's file says.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub x: i64,
    pub y: i64,
}

/// Where a chip stands once it has been taken.
pub const REMOVED: Cell = Cell { x: -1, y: -1 };

/// A displacement in rows and columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Vector {
    pub dx: i64,
    pub dy: i64,
}

impl Vector {
    pub const ZERO: Vector = Vector { dx: 0, dy: 0 };

    pub fn times(self, n: i64) -> Vector {
        Vector { dx: self.dx.saturating_mul(n), dy: self.dy.saturating_mul(n) }
    }
}

/// Which coordinates wrap round: `rows` for `x`, `columns` for `y`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wrap {
    pub rows: bool,
    pub columns: bool,
}

/// A board without its walls. Cells are indexed row by row, from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Grid {
    pub size: Size,
    pub origin: i64,
    pub wrap: Wrap,
}

/// A step as a constant change of the cell index, and the rectangle from which it is that.
#[derive(Debug, Clone, Copy)]
pub struct Leap {
    pub offset: isize,
    corner: Cell,
    extent: Size,
}

impl Leap {
    /// The index that it leads to from `cell`, whose own is `index`.
    #[inline(always)]
    pub fn from(&self, cell: Cell, index: usize) -> Option<usize> {
        let within = |at: i64, first: i64, length: i64| ((at - first) as u64) < length as u64;
        (within(cell.x, self.corner.x, self.extent.h)
            && within(cell.y, self.corner.y, self.extent.w))
        .then_some(index.wrapping_add_signed(self.offset))
    }
}

impl Grid {
    pub fn contains(&self, cell: Cell) -> bool {
        let within = |at: i64, length| at >= self.origin && at - self.origin < length;
        within(cell.x, self.size.h) && within(cell.y, self.size.w)
    }

    /// The bottom right cell.
    pub fn last(&self) -> Cell {
        Cell { x: self.size.h - 1 + self.origin, y: self.size.w - 1 + self.origin }
    }

    /// Where `by` leads from `cell`, unless that is off the board.
    #[inline]
    pub fn step(&self, cell: Cell, by: Vector) -> Option<Cell> {
        let along = |at: i64, by: i64, length: i64, wraps: bool| {
            let from = at - self.origin;
            let to = match from.checked_add(by) {
                Some(to) if (0..length).contains(&to) => to,
                _ if wraps => (i128::from(from) + i128::from(by)).rem_euclid(length.into()) as i64,
                _ => return None,
            };
            Some(to + self.origin)
        };
        Some(Cell {
            x: along(cell.x, by.dx, self.size.h, self.wrap.rows)?,
            y: along(cell.y, by.dy, self.size.w, self.wrap.columns)?,
        })
    }

    /// False only if up to `reach` steps `by` cannot lead from one cell to the other.
    #[inline]
    pub fn may_lead_to(&self, from: Cell, by: Vector, reach: i64, to: Cell) -> bool {
        let [dx, dy, step_x, step_y] = [to.x - from.x, to.y - from.y, by.dx, by.dy].map(i128::from);
        let is_ahead = |gap: i128, step: i128| {
            gap.signum() == step.signum() && gap.abs() <= step.abs() * i128::from(reach)
        };
        self.wrap != Wrap::default()
            || is_ahead(dx, step_x) && is_ahead(dy, step_y) && dx * step_y == dy * step_x
    }

    /// The most times that any slide can repeat `by` before it leaves the board or comes back.
    pub fn longest_slide(&self, by: Vector) -> i64 {
        let axes = [(by.dx, self.size.h, self.wrap.rows), (by.dy, self.size.w, self.wrap.columns)];
        let to_edge = axes
            .iter()
            .filter(|&&(by, _, wraps)| by != 0 && !wraps)
            .map(|&(by, length, _)| ((length - 1) as u64 / by.unsigned_abs()) as i64)
            .min();
        to_edge.unwrap_or_else(|| {
            let [rows, columns] =
                axes.map(|(by, length, _)| i128::from(length / length.gcd(&(by % length))));
            i64::try_from(rows.lcm(&columns) - 1).unwrap_or(i64::MAX)
        })
    }

    /// The same step with each wrapping component as short as it can be.
    pub fn shortest(&self, by: Vector) -> Vector {
        let along = |by: i64, length: i64, wraps: bool| match by.rem_euclid(length) {
            _ if !wraps => by,
            ahead if ahead <= length / 2 => ahead,
            ahead => ahead - length,
        };
        Vector {
            dx: along(by.dx, self.size.h, self.wrap.rows),
            dy: along(by.dy, self.size.w, self.wrap.columns),
        }
    }

    /// What a row and a column add to a cell's index.
    pub fn strides(&self) -> [i64; 2] {
        [self.size.w, 1]
    }

    /// The number of cells. This and what follows are for boards small enough to index.
    #[inline]
    pub fn area(&self) -> usize {
        (self.size.h * self.size.w) as usize
    }

    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        ((cell.x - self.origin) * self.size.w + (cell.y - self.origin)) as usize
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        let index = index as i64;
        Cell { x: index / self.size.w + self.origin, y: index % self.size.w + self.origin }
    }

    /// The cells by index, from `first` on.
    pub fn cells_from(&self, first: usize) -> impl Iterator<Item = Cell> + use<> {
        let origin = self.origin;
        let start = self.cell(first);
        let last = self.last();
        let row = move |x| {
            (if x == start.x { start.y } else { origin }..last.y + 1).map(move |y| Cell { x, y })
        };
        (start.x..last.x + 1).flat_map(row)
    }

    /// The change of index that `by` makes where it does not wrap.
    pub fn offset(&self, by: Vector) -> isize {
        (by.dx * self.size.w + by.dy) as isize
    }

    /// How many slots [`Grid::line_slot`] uses.
    pub fn line_slots(&self, by: Vector) -> usize {
        let rows = by.dx.unsigned_abs() as usize;
        let columns = by.dy.unsigned_abs() as usize;
        if rows == 0 { columns } else { rows * (self.size.w as usize + 2 * columns) }
    }

    /// A number that is the same all along a line of steps `by` that does not wrap. Two lines
    /// share one only if, going row by row, one is over before the other begins.
    #[inline]
    pub fn line_slot(&self, cell: Cell, by: Vector) -> usize {
        if by.dx == 0 {
            return cell.y.rem_euclid(by.dy) as usize;
        }
        let per_row = self.size.w + 2 * by.dy.abs();
        let column = (cell.y - cell.x.div_euclid(by.dx) * by.dy).rem_euclid(per_row);
        (cell.x.rem_euclid(by.dx) * per_row + column) as usize
    }

    /// Writes the coordinates of the cells whose indices start at `first`.
    #[inline(always)]
    pub fn fill_coordinates(&self, first: usize, mut xs: &mut [i32], mut ys: &mut [i32]) {
        let mut cell = self.cell(first);
        while !xs.is_empty() {
            let count = xs.len().min((self.last().y - cell.y + 1) as usize);
            let (row_xs, row_ys);
            (row_xs, xs) = xs.split_at_mut(count);
            (row_ys, ys) = ys.split_at_mut(count);
            row_xs.fill(cell.x as i32);
            for (ahead, y) in row_ys.iter_mut().enumerate() {
                *y = (cell.y as i32).wrapping_add(ahead as i32);
            }
            cell = Cell { x: cell.x + 1, y: self.origin };
        }
    }

    /// The step `by` as leaps: none if it never fits, and up to four where it wraps.
    pub fn leaps(&self, by: Vector) -> Vec<Leap> {
        let mut leaps = Vec::new();
        for (rows, dx) in pieces(by.dx, self.size.h, self.wrap.rows) {
            for (columns, dy) in pieces(by.dy, self.size.w, self.wrap.columns) {
                leaps.push(Leap {
                    offset: self.offset(Vector { dx, dy }),
                    corner: Cell { x: rows.start + self.origin, y: columns.start + self.origin },
                    extent: Size { h: rows.end - rows.start, w: columns.end - columns.start },
                });
            }
        }
        leaps
    }

    /// The cells from which a leap can be made.
    pub fn starts_of(&self, leap: &Leap) -> Bits {
        let mut starts = Bits::empty(self.area());
        for row in 0..leap.extent.h {
            let first = self.index(Cell { x: leap.corner.x + row, ..leap.corner });
            starts.insert_range(first..first + leap.extent.w as usize);
        }
        starts
    }
}

/// Splits an axis into the ranges in which moving `by` is one constant change.
fn pieces(by: i64, length: i64, wraps: bool) -> impl Iterator<Item = (Range<i64>, i64)> {
    let ahead = by.rem_euclid(length);
    let changes = if wraps { [Some(ahead), Some(ahead - length)] } else { [Some(by), None] };
    let fits = move |change: &i64| change.unsigned_abs() < length as u64;
    let range = move |change: i64| (-change).max(0)..length - change.max(0);
    changes.into_iter().flatten().filter(fits).map(move |change| (range(change), change))
}
