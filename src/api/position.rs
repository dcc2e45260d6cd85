//! Positions of any game, by their named values.

use std::fmt;
use std::sync::Arc;

use crate::formula::Datum;
use crate::game::Arena;
use crate::position::{self, Side};

/// A number or a list, for a parameter or a variable. Make one with `into()`, from an integer or
/// from an array or a vector of anything that can itself be made one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Integers(pub(super) Datum);

impl From<i64> for Integers {
    fn from(number: i64) -> Self {
        Self(Datum::Number(number))
    }
}

impl<T: Into<Integers>> From<Vec<T>> for Integers {
    fn from(items: Vec<T>) -> Self {
        Self(Datum::Items(items.into_iter().map(|item| item.into().0).collect()))
    }
}

impl<T: Into<Integers>, const N: usize> From<[T; N]> for Integers {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

/// A legal position, from [`Board::position`](crate::Board::position). It prints as `solve --position` takes it.
#[derive(Debug, Clone)]
pub struct Position {
    pub(super) arena: Arc<Arena>,
    pub(super) inner: position::Position,
}

impl Position {
    /// The side to move.
    pub fn turn(&self) -> Side {
        self.inner.turn
    }

    /// The value of a variable or a coordinate: one number, or the items of a list.
    pub fn get(&self, name: &str) -> Option<Vec<i64>> {
        let columns = self.arena.columns.all_of(self.arena.game.schema.find(name)?);
        Some(columns.map(|column| self.inner.values()[column]).collect())
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner && self.arena.setting == other.arena.setting
    }
}

impl Eq for Position {}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.arena.line(&self.inner))
    }
}
