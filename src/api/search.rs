//! What single positions and their moves are worth.

use std::fmt;

use super::position::Position;
use crate::error::Result;
use crate::game::Game;
use crate::position::Evaluation;
use crate::query::Oracle;
use crate::solve::Solver;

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

/// Solves positions as they are asked about, and keeps what it learns. From [`Board::search`](crate::Board::search).
pub struct Search {
    oracle: Oracle,
}

impl Search {
    pub(super) fn new(game: &Game) -> Self {
        let grundy = game.has_sums();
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
