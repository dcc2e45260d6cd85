//! Rules, and what a check of one finds.

use super::position::Position;
use crate::position::{Outcome, Side};
use crate::rule;
use crate::verify;

/// A conjecture, from [`Game::rule`](crate::Game::rule) or [`Game::own_rule`](crate::Game::own_rule). It can be checked on a board of any game
/// that has the names which it uses.
#[derive(Debug, Clone)]
pub struct Rule {
    pub(super) name: String,
    pub(super) text: String,
}

/// What [`Board::check`](crate::Board::check) found. It speaks of that board alone, and is no proof for others.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every claim is right.
    Holds {
        /// How many positions the rule claims; at least 1.
        positions: u64,
    },
    /// Some claim is wrong, and this is the first in table order.
    Refuted(Counterexample),
    /// The rule claims no position of the board.
    NothingChecked,
}

/// A position at which a rule is wrong: in its outcome, or else in its depth or Grundy value.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The side to move.
    pub turn: Side,
    /// Each chip's row and column.
    pub chips: Vec<(i64, i64)>,
    /// The whole position, variables included.
    pub position: Position,
    /// The outcome that the rule claims.
    pub claimed: Outcome,
    /// The outcome under best play.
    pub actual: Outcome,
    /// The line of the rule's text that made the claim, from 1.
    pub line: usize,
}

impl Counterexample {
    pub(super) fn of(example: &verify::Counterexample, rule: &rule::Rule) -> Self {
        let (Some(claimed), Some(actual), Some(line)) =
            (example.claimed, example.actual, example.line)
        else {
            unreachable!("a check of a rule against a table knows all three")
        };
        Self {
            turn: example.position.turn,
            chips: example
                .position
                .cells(example.arena.chips())
                .map(|cell| (cell.x, cell.y))
                .collect(),
            position: Position {
                arena: example.arena.clone().into(),
                inner: example.position.clone(),
            },
            claimed: claimed.outcome,
            actual: actual.outcome,
            line: rule.lines[line].number,
        }
    }
}
