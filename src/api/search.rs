//! Positions of any game by their named values, and what they and their moves are worth.

use std::fmt;
use std::sync::Arc;

use super::Board;
use crate::error::Result;
use crate::formula::Datum;
use crate::game::Arena;
use crate::position::{self, Evaluation, Side};
use crate::query::Oracle;
use crate::solve::Solver;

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

/// A legal position, from [`Board::position`]. It prints as `solve --position` takes it.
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

/// A move from a position, and what it is worth.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// Of the `[[move]]`, or of the chip.
    pub name: String,
    /// What it does, as in `take (k = 2): n 5 -> 3`.
    pub description: String,
    /// What it leaves: one position, the parts of a sum, or none after a capture that wins.
    pub parts: Vec<Position>,
    /// The mover's points, in a scoring game.
    pub points: i64,
    /// The values of what it leaves.
    pub evaluation: Evaluation,
    /// Whether it keeps the position's value.
    pub is_best: bool,
}

/// Solves positions as they are asked about, and keeps what it learns. From [`Board::search`].
pub struct Search {
    oracle: Oracle,
}

impl Search {
    pub(super) fn new(board: &Board) -> Self {
        let grundy = board.0.game.has_sums();
        Self { oracle: Oracle::new(None, Solver { grundy, ..Solver::new() }) }
    }

    /// The outcome, and the depth, the score or in a game with sums the Grundy value.
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.oracle.evaluate(&position.arena, std::slice::from_ref(&position.inner))
    }

    /// The Grundy value; `None` if it depends on what lies past the horizon. It is an error if the
    /// game has no Grundy values.
    pub fn grundy(&self, position: &Position) -> Result<Option<i64>> {
        Ok(self.oracle.grundy(&position.arena, &position.inner)?.known())
    }

    /// The distinct moves, the best first; none where the game is over.
    pub fn moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.evaluate(position)?;
        let arena = &position.arena;
        let choices = self.oracle.play(arena).choices(std::slice::from_ref(&position.inner))?;
        let moves = choices.into_iter().map(|choice| {
            let parts = choice.parts.into_iter().filter(|_| !choice.captures);
            Move {
                name: choice.label.name,
                description: choice.label.words,
                parts: parts.map(|inner| Position { arena: arena.clone(), inner }).collect(),
                points: choice.points,
                evaluation: choice.after,
                is_best: choice.is_best,
            }
        });
        Ok(moves.collect())
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").finish_non_exhaustive()
    }
}
