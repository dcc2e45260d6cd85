//! Where chips may stand.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::formula::{BatchEvaluator, Input, Interval, Var};
use crate::game::{Arena, Meeting};
use crate::position::{Bits, Cell, Layout, Position};

/// Why chips may not stand as they do.
#[derive(Clone, Copy)]
pub enum Misplaced {
    OffBoard(usize),
    OnWall(usize),
    Clash(usize, usize),
}

impl Arena {
    /// The ways to place the chips with one side to move, legal or not; saturating.
    pub fn places(&self) -> u128 {
        Layout::places(&self.grid, self.chips())
    }

    /// The dense table's, for a board that is small enough to index.
    pub fn layout(&self) -> Layout {
        Layout::in_table_order(self.grid, self.chips())
    }

    /// The cells that are not walls, if the arena has been surveyed.
    pub fn floor(&self) -> Option<&Arc<Bits>> {
        self.floor.as_ref()
    }

    pub fn may_have_walls(&self) -> bool {
        self.game.walls.is_some() || self.setting.map.is_some()
    }

    pub(super) fn survey_floor(&self) -> Result<Bits> {
        const CHUNK: usize = 1024;
        let area = self.grid.area();
        let mut floor = Bits::full(area);
        if let Some(map) = &self.setting.map {
            floor.subtract(&map.walls);
        }
        let Some(walls) = &self.game.walls else { return Ok(floor) };
        let mut evaluator = BatchEvaluator::new(walls);
        let mut xs = [0; CHUNK];
        let mut ys = [0; CHUNK];
        let mut values = [0i64; CHUNK];
        for first in (0..area).step_by(CHUNK) {
            let count = CHUNK.min(area - first);
            self.grid.fill_coordinates(first, &mut xs[..count], &mut ys[..count]);
            let input = |var| match var {
                Var::Argument(0) => Input::Each(&xs, Interval::new(0, self.grid.size.h)),
                Var::Argument(_) => Input::Each(&ys, Interval::new(0, self.grid.size.w)),
                _ => Input::Same(self.setting.value_of(var)),
            };
            let matters = |lane| floor.contains(first + lane);
            evaluator.eval(&self.lists, &input, &matters, &mut values[..count]).map_err(
                |(lane, fault)| fault.explain(walls, self.place_of(self.grid.cell(first + lane))),
            )?;
            for (lane, _) in values[..count].iter().enumerate().filter(|(_, wall)| **wall != 0) {
                floor.set(first + lane, false);
            }
        }
        Ok(floor)
    }

    fn place_of(&self, cell: Cell) -> String {
        format!("cell ({}, {}) of board {}", cell.x, cell.y, self.describe())
    }

    #[inline]
    pub fn is_wall(&self, cell: Cell) -> Result<bool> {
        if let Some(floor) = &self.floor {
            return Ok(!floor.contains(self.grid.index(cell)));
        }
        if self.setting.map.as_ref().is_some_and(|map| map.walls.contains(self.grid.index(cell))) {
            return Ok(true);
        }
        let Some(walls) = &self.game.walls else { return Ok(false) };
        let value = walls.eval_with(&self.lists, |var| match var {
            Var::Argument(axis) => [cell.x, cell.y][axis],
            _ => self.setting.value_of(var),
        });
        Ok(value.map_err(|fault| fault.explain(walls, self.place_of(cell)))? != 0)
    }

    pub(in crate::game) fn misplaced_chip(&self, position: &Position) -> Result<Option<Misplaced>> {
        let on_board = || (0..self.chips()).filter(|&chip| !self.is_removed(position.cell(chip)));
        for chip in on_board() {
            if !self.grid.contains(position.cell(chip)) {
                return Ok(Some(Misplaced::OffBoard(chip)));
            }
            if self.is_wall(position.cell(chip))? {
                return Ok(Some(Misplaced::OnWall(chip)));
            }
        }
        let mut pairs = on_board().flat_map(|chip| (0..chip).map(move |other| (other, chip)));
        let clash = pairs.find(|&(a, b)| {
            position.cell(a) == position.cell(b) && self.meeting(a, b) != Meeting::Stack
        });
        Ok(clash.map(|(a, b)| Misplaced::Clash(a, b)))
    }
}

impl Misplaced {
    pub fn explain(self, arena: &Arena, position: &Position) -> Error {
        let (Misplaced::OffBoard(chip) | Misplaced::OnWall(chip) | Misplaced::Clash(chip, _)) =
            self;
        let name = &arena.chip(chip).name;
        let Cell { x, y } = position.cell(chip);
        Error::new(match self {
            Misplaced::OffBoard(_) => {
                let first = arena.grid.origin;
                let last = arena.grid.last();
                format!(
                    "chip {name} at ({x}, {y}) is off the {} board; rows go from {first} to {} and columns from {first} to {}",
                    arena.grid.size, last.x, last.y
                )
            }
            Misplaced::OnWall(_) => {
                format!("chip {name} at ({x}, {y}) stands on a wall; put it on the floor")
            }
            Misplaced::Clash(_, other) => format!(
                "chips {name} and {} are both on ({x}, {y}) and may not share a cell; move one",
                arena.chip(other).name
            ),
        })
    }
}
