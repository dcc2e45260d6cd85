//! A game in one setting: an arena, as the graph of a game's positions is called.

use std::sync::Arc;

use super::chips::MAX_PIECES;
use super::code::Compiled;
use super::{End, Game, Ray, Setting};
use crate::error::{Error, Result, bail};
use crate::formula::{Fault, Formula, Lists, Var};
use crate::position::{Bits, Columns, Grid, Outcome, Position, Side, Size};
use crate::text::grouped;

/// The most items in all the lists of a position.
const MAX_COLUMNS: usize = 2_000_000;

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
    pub fn new(game: &Arc<Game>, setting: Setting) -> Result<Arena> {
        let mut arena = Arena {
            game: game.clone(),
            grid: game.grid(setting.size),
            lists: setting.common.lists(&setting.params),
            setting,
            columns: Columns::default(),
            kinds: Vec::new(),
            rays: Default::default(),
            floor: None,
            compiled: Arc::default(),
        };
        for (kind, chip) in game.chips.iter().enumerate() {
            let count = arena.count(&chip.name, chip.count.as_ref())?;
            if arena.kinds.len() + count > MAX_PIECES {
                bail!(
                    "a game has at most {MAX_PIECES} chips, and on {} this one has more; lower the `count` of `{}`",
                    arena.describe(),
                    chip.name
                );
            }
            arena.kinds.extend(std::iter::repeat_n(kind, count));
            arena.lists.lengths.extend([count; 2]);
        }
        for variable in &game.variables {
            let count = arena.count(game.slot_name(variable.slot), variable.count.as_ref())?;
            arena.lists.lengths.push(count);
        }
        arena.columns = game.schema.columns(&arena.lists.lengths);
        arena.rays = [arena.find_rays(Side::Alice)?, arena.find_rays(Side::Bob)?];
        Ok(arena)
    }

    fn count(&self, name: &str, formula: Option<&Formula>) -> Result<usize> {
        let count = formula.map_or(Ok(1), |formula| self.constant(formula))?;
        let room = MAX_COLUMNS.saturating_sub(self.lists.lengths.iter().sum());
        match usize::try_from(count) {
            Ok(count) if count <= room => Ok(count),
            Ok(_) => bail!(
                "the `count` of `{name}` is {count} for {}, and a position has at most {} numbers; lower it",
                self.describe(),
                grouped(MAX_COLUMNS as u64)
            ),
            Err(_) => bail!(
                "the `count` of `{name}` is {count} for {}, and cannot be negative; mend it or the parameters",
                self.describe()
            ),
        }
    }

    /// `8x6`, or `1x30 with k=3`.
    pub fn describe(&self) -> String {
        self.setting.describe(&self.game)
    }

    /// `nim`, `nim with m=3` or `krug on 8x6`.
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

    /// The value of a variable of [`Game::position_scope`].
    #[inline]
    pub fn value_at(&self, position: &Position, var: Var) -> i64 {
        match var {
            Var::Slot(slot) => position.values()[self.columns.of(slot, 0)],
            Var::Item(slot, item) => position.values()[self.columns.of(slot, item)],
            Var::Turn => position.turn as i64,
            Var::Start => self.is_start(position).into(),
            _ => self.setting.value_of(var),
        }
    }

    /// The value of a formula of [`Game::position_scope`].
    pub fn eval(&self, formula: &Formula, position: &Position) -> Result<i64> {
        let value = formula.eval_with(&self.lists, |var| self.value_at(position, var));
        value.map_err(|fault| self.fault(fault, formula, position))
    }

    /// The error for a formula that has no value at a position.
    pub fn fault(&self, fault: Fault, formula: &Formula, position: &Position) -> Error {
        fault.explain(formula, self.at(position))
    }

    /// The result of the first `[[end]]` that holds, in a game without scores.
    pub fn ended(&self, position: &Position) -> Result<Option<Outcome>> {
        Ok(self.end_at(position)?.map(|end| end.winner.outcome(position.turn)))
    }

    pub fn end_at(&self, position: &Position) -> Result<Option<&End>> {
        for end in &self.game.ends {
            if self.eval(&end.when, position)? != 0 {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    pub fn smallness<'a>(&'a self, position: &'a Position) -> Smallness<'a> {
        let state = position.state(self.chips()).iter();
        (self.setting.smallness(), state.map(|it| u128::from(it.unsigned_abs())).sum(), position)
    }
}
