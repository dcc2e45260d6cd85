//! A solved setting.

use super::position::Position;
use crate::error::{Error, Result, bail};
use crate::position::{self, Cell, Evaluation, Side, Value};
use crate::solve::Solution;

/// The value of every position on a board.
pub struct Table(pub(super) Solution);

impl Table {
    /// The value of a position: the side to move, and each chip's row and column in the order of
    /// the game's file. A position that is not legal is an error.
    pub fn value(&self, turn: Side, chips: &[(i64, i64)]) -> Result<Value> {
        let arena = &self.0.arena;
        if !arena.game.variables.is_empty() {
            bail!("{} has a [state]; make a position by name, and use `evaluate`", arena.game.name);
        }
        if chips.len() != arena.chips() {
            let names = arena.game.coordinate_names().join(" ");
            bail!("the position has {} chips; give a cell for each of `{names}`", chips.len());
        }
        let mut at = position::Position::of_cells(turn, chips.iter().map(|&(x, y)| Cell { x, y }));
        arena.columns.canonicalise(&mut at);
        arena.require_legal(&at)?;
        Ok(self.row(&at)?.value().expect("without a [state] there is no horizon"))
    }

    /// The values of a position of this table's own setting.
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        let arena = &self.0.arena;
        if position.arena.setting != arena.setting || position.arena.game.text != arena.game.text {
            bail!(
                "the position is of {}, and the table of {}",
                position.arena.title(),
                arena.title()
            );
        }
        self.row(&position.inner)
    }

    fn row(&self, position: &position::Position) -> Result<Evaluation> {
        self.0.evaluate(position)?.ok_or_else(|| {
            let at = self.0.arena.at(position);
            Error::new(format!("the table does not reach {at}; use `Board::search`"))
        })
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Table({})", self.0.arena.title())
    }
}
