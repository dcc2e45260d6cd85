//! A potential function on a chip's cells.

use crate::game::Ray;
use crate::position::{Cell, Grid, Vector};

/// Every slope is tried whose two weights have sizes that add up to at most this.
const LARGEST_TRIED: i64 = 12;

/// A linear height of a chip's cell, which its moves do not raise.
#[derive(Debug, Clone, Copy, Default)]
pub struct Slope {
    pub rows: i64,
    pub columns: i64,
}

impl Slope {
    /// The gentlest slope down which all of `falling` go, and up which none of `level` do.
    pub fn find(grid: &Grid, falling: &[Vector], level: &[Vector]) -> Option<Slope> {
        let ring = |size: i64| {
            (-size..=size).flat_map(move |rows| {
                [1, -1].map(|sign| Slope { rows, columns: sign * (size - rows.abs()) })
            })
        };
        // One axis, with the other to break ties, however long the steps.
        let steep = 1 + falling
            .iter()
            .chain(level)
            .map(|by| by.dx.abs().max(by.dy.abs()))
            .max()
            .unwrap_or(0);
        let tilted =
            [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().flat_map(|(rows, columns)| {
                [Slope { rows: rows * steep, columns }, Slope { rows, columns: columns * steep }]
            });
        (0..=LARGEST_TRIED).flat_map(ring).chain(tilted).find(|slope| {
            !(grid.wrap.rows && slope.rows != 0 || grid.wrap.columns && slope.columns != 0)
                && falling.iter().all(|&by| slope.fall(by) > 0)
                && level.iter().all(|&by| slope.fall(by) >= 0)
        })
    }

    pub fn fall(self, by: Vector) -> i128 {
        -(i128::from(self.rows) * i128::from(by.dx) + i128::from(self.columns) * i128::from(by.dy))
    }

    pub fn height(self, cell: Cell) -> i64 {
        self.rows * cell.x + self.columns * cell.y
    }

    /// The difference between the highest cell and the lowest.
    pub fn span(self, grid: &Grid) -> u128 {
        let along =
            |slope: i64, length: i64| u128::from(slope.unsigned_abs()) * (length - 1) as u128;
        along(self.rows, grid.size.h) + along(self.columns, grid.size.w)
    }

    /// The most cells that have one height.
    pub fn widest(self, grid: &Grid) -> u128 {
        match (self.rows, self.columns) {
            (0, 0) => grid.size.area(),
            (0, _) => grid.size.h as u128,
            (_, 0) => grid.size.w as u128,
            _ => grid.size.h.min(grid.size.w) as u128,
        }
    }

    /// The most falling moves that a chip can make.
    pub fn most_moves<'r>(self, grid: &Grid, rays: impl Iterator<Item = &'r Ray>) -> u128 {
        let least = rays.map(|ray| self.fall(ray.by)).filter(|&fall| fall > 0).min();
        least.map_or(0, |least| self.span(grid) / least as u128)
    }
}
