//! A game in one setting: an arena, as the graph of a game's positions is called.

use std::sync::Arc;

use super::code::Compiled;
use super::{Chip, Game, Meeting, Ray, Setting};
use crate::error::Result;
use crate::formula::{Formula, Lists, Var};
use crate::position::{Bits, Cell, Columns, Grid, Position, REMOVED, Side, Size};

/// A game in a setting of any size. Making one is cheap; [`Arena::surveyed`] looks at every cell.
#[derive(Debug, Clone)]
pub struct Arena {
    pub game: Arc<Game>,
    pub setting: Setting,
    pub grid: Grid,
    pub lists: Lists,
    pub columns: Columns,
    /// For each chip on the board, its place among the game's chips. Like chips share one.
    pub(super) kinds: Vec<usize>,
    pub(super) rays: [Vec<Ray>; 2],
    /// The cells that are not walls, once surveyed.
    pub(super) floor: Option<Arc<Bits>>,
    pub(super) compiled: Arc<Compiled>,
}

/// Orders counterexamples: by area and setting, then by the sum of the state's absolute values,
/// then as in a table.
pub type Smallness<'a> = ((u128, Size, &'a [i64]), u128, &'a Position);

impl Arena {
    /// `8x6`, or `1x30 with k=3`.
    pub fn describe(&self) -> String {
        self.setting.describe(&self.game)
    }

    /// `GAME`, `GAME with m=3` or `GAME on 8x6`.
    pub fn title(&self) -> String {
        match (self.game.has_board(), self.game.params.is_empty()) {
            (true, _) => format!("{} on {}", self.game.name, self.describe()),
            (false, false) => format!("{} with {}", self.game.name, self.describe()),
            (false, true) => self.game.name.clone(),
        }
    }

    /// Whether the game is plain chips, which have un-moves and fill a dense table.
    pub fn is_plain(&self) -> bool {
        self.game.general_key.is_none()
    }

    /// The chips on the board, counting each of those that are alike.
    #[inline]
    pub fn chips(&self) -> usize {
        self.kinds.len()
    }

    /// The definition of one of those.
    #[inline]
    pub fn chip(&self, chip: usize) -> &Chip {
        &self.game.chips[self.kinds[chip]]
    }

    #[inline]
    pub fn meeting(&self, chip: usize, other: usize) -> Meeting {
        self.game.meeting(self.kinds[chip], self.kinds[other])
    }

    pub fn are_enemies(&self, chip: usize, other: usize) -> bool {
        self.game.are_enemies(self.kinds[chip], self.kinds[other])
    }

    #[inline]
    pub fn are_alike(&self, chip: usize, other: usize) -> bool {
        self.kinds[chip] == self.kinds[other]
    }

    /// Whether there are positions in which the chip is removed.
    pub fn is_removable(&self, chip: usize) -> bool {
        self.game.removes && !self.chip(chip).is_royal
    }

    #[inline]
    pub fn is_removed(&self, cell: Cell) -> bool {
        self.game.removes && cell == REMOVED
    }

    /// The value of a formula of [`Game::board_scope`].
    pub fn constant(&self, formula: &Formula) -> Result<i64> {
        let value = formula.eval_with(&self.lists, |var| self.setting.value_of(var));
        let noun = if self.game.has_board() { "board " } else { "" };
        value.map_err(|fault| fault.explain(formula, format_args!("{noun}{}", self.describe())))
    }

    /// The formula with all that the setting fixes filled in, and the side to move if it is given.
    pub fn specialised(&self, formula: &Formula, turn: Option<Side>) -> Formula {
        formula.specialised(&self.lists, &|var| self.fixed_value(var, turn))
    }

    /// The formula, specialised if that may make it flat.
    pub fn flattened(&self, formula: Formula) -> Formula {
        if formula.is_flat() { formula } else { self.specialised(&formula, None) }
    }

    pub(super) fn fixed_value(&self, var: Var, turn: Option<Side>) -> Option<i64> {
        match var {
            Var::H | Var::W | Var::Param(_) => Some(self.setting.value_of(var)),
            Var::Turn => turn.map(|turn| turn as i64),
            _ => None,
        }
    }

    /// The value of a variable of [`Game::position_scope`] other than `start`.
    #[inline]
    pub(super) fn stored_value(&self, position: &Position, var: Var) -> i64 {
        match var {
            Var::Slot(slot) => position.values()[self.columns.of(slot, 0)],
            Var::Item(slot, item) => position.values()[self.columns.of(slot, item)],
            Var::Turn => position.turn as i64,
            _ => self.setting.value_of(var),
        }
    }

    pub fn smallness<'a>(&'a self, position: &'a Position) -> Smallness<'a> {
        let state = position.state(self.chips()).iter();
        (self.setting.smallness(), state.map(|it| u128::from(it.unsigned_abs())).sum(), position)
    }
}
