//! An order of the cells in which one chip's moves all lead to earlier cells.

use super::slope::Slope;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::game::Ray;
use crate::position::{Cell, Grid, Size, Vector};

#[derive(Debug, Clone, Copy)]
pub struct CellOrder {
    /// Whether rows, and columns, are taken from the last to the first.
    reversed: [bool; 2],
    course: Course,
}

#[derive(Debug, Clone, Copy)]
enum Course {
    Rows,
    Columns,
    /// By the sum of row and column, each with this positive weight.
    Diagonals(i64, i64),
}

impl CellOrder {
    /// Row by row if that will do, since it is the order of memory.
    pub fn find<'r>(grid: &Grid, rays: impl Iterator<Item = &'r Ray>) -> Option<CellOrder> {
        let vectors: Vec<Vector> = rays.map(|ray| ray.by).collect();
        let leads_back = |order: &CellOrder, by: &Vector| {
            let mut axes = [
                (by.dx, order.reversed[0], grid.wrap.rows),
                (by.dy, order.reversed[1], grid.wrap.columns),
            ];
            if let Course::Columns = order.course {
                axes.reverse();
            }
            axes.iter()
                .find(|axis| axis.0 != 0)
                .is_some_and(|&(by, reversed, wraps)| !wraps && (by > 0) == reversed)
        };
        let corners = [[false, false], [false, true], [true, false], [true, true]];
        let mut straight = [Course::Rows, Course::Columns]
            .into_iter()
            .flat_map(|course| corners.map(|reversed| CellOrder { reversed, course }));
        straight.find(|order| vectors.iter().all(|by| leads_back(order, by))).or_else(|| {
            let Slope { rows, columns } = Slope::find(grid, &vectors, &[])?;
            let course = Course::Diagonals(rows.abs(), columns.abs());
            (rows != 0 && columns != 0)
                .then_some(CellOrder { reversed: [rows < 0, columns < 0], course })
        })
    }

    pub fn is_by_rows(&self) -> bool {
        matches!(self.course, Course::Rows)
    }

    /// Whether something can be kept for each line of a slide, in its [`Grid::line_slot`].
    pub fn keeps_lines(&self, grid: &Grid) -> bool {
        self.is_by_rows() && grid.wrap == Default::default()
    }

    #[inline(always)]
    pub fn for_each(
        self,
        grid: &Grid,
        deadline: Deadline,
        mut visit: impl FnMut(Cell),
    ) -> Result<()> {
        /// The clock is read after this many cells.
        const BETWEEN_CHECKS: i64 = 1 << 10;
        let Size { h, w } = grid.size;
        let last = grid.last();
        let mut unchecked = 0;
        // Each line is its first row and column, the step between its cells, and their number.
        let lines = match self.course {
            Course::Rows => h,
            Course::Columns => w,
            Course::Diagonals(a, b) => a * (h - 1) + b * (w - 1) + 1,
        };
        for line in 0..lines {
            let (row, column, step, count) = match self.course {
                Course::Rows => (line, 0, (0, 1), w),
                Course::Columns => (0, line, (1, 0), h),
                Course::Diagonals(a, b) => {
                    let rows = ((line - b * (w - 1)).max(0) + a - 1) / a..=(line / a).min(h - 1);
                    let Some(row) = rows.clone().find(|row| (line - a * row) % b == 0) else {
                        continue;
                    };
                    (row, (line - a * row) / b, (b, -a), (rows.end() - row) / b + 1)
                }
            };
            for first in (0..count).step_by(BETWEEN_CHECKS as usize) {
                let end = count.min(first + BETWEEN_CHECKS);
                for along in first..end {
                    let row = row + along * step.0;
                    let column = column + along * step.1;
                    visit(Cell {
                        x: if self.reversed[0] { last.x - row } else { grid.origin + row },
                        y: if self.reversed[1] { last.y - column } else { grid.origin + column },
                    });
                }
                unchecked += end - first;
                if unchecked >= BETWEEN_CHECKS {
                    unchecked = 0;
                    deadline.check()?;
                }
            }
        }
        deadline.check()
    }
}
