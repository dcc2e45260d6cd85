//! The players, and what a position is worth to them.

use std::cmp::Reverse;
use std::fmt;

/// A player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The player whom contest statements let start.
    Alice,
    /// The other player.
    Bob,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::Alice, Side::Bob];

    /// The opponent.
    pub fn other(self) -> Side {
        match self {
            Side::Alice => Side::Bob,
            Side::Bob => Side::Alice,
        }
    }

    pub(crate) fn wins(self) -> Outcome {
        match self {
            Side::Alice => Outcome::Alice,
            Side::Bob => Outcome::Bob,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.wins().name()
    }
}

/// Who wins under best play. Formulas see these as 0, 1 and 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// Alice wins.
    Alice,
    /// Bob wins.
    Bob,
    /// Neither wins.
    Draw,
}

impl Outcome {
    pub(crate) const ALL: [Outcome; 3] = [Outcome::Alice, Outcome::Bob, Outcome::Draw];

    pub(crate) fn name(self) -> &'static str {
        ["Alice", "Bob", "Draw"][self as usize]
    }

    pub(crate) fn winner(self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| side.wins() == self)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The result of a position under best play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Value {
    /// Who wins.
    pub outcome: Outcome,
    /// Single turns to the end, the winner hurrying and the loser delaying. `None` for a draw,
    /// and where the winner cannot force an end.
    pub depth: Option<u64>,
}

impl Value {
    pub(crate) fn without_depth(outcome: Outcome) -> Self {
        Self { outcome, depth: None }
    }

    pub(crate) fn won(winner: Side, depth: u64) -> Self {
        Self { outcome: winner.wins(), depth: Some(depth) }
    }

    /// The value of a position in which the game is over.
    pub(crate) fn finished(outcome: Outcome) -> Self {
        Self { outcome, depth: outcome.winner().map(|_| 0) }
    }

    /// The value of the move that leads to a position with this value.
    pub(crate) fn one_turn_earlier(self) -> Self {
        Self { depth: self.depth.map(|depth| depth + 1), ..self }
    }

    /// A key that is greater for the values that `mover` prefers.
    pub(crate) fn appeal(self, mover: Side) -> impl Ord {
        let turns = self.depth.unwrap_or(u64::MAX);
        match self.outcome.winner() {
            Some(winner) if winner == mover => (2, Reverse(turns), 0),
            None => (1, Reverse(0), 0),
            Some(_) => (0, Reverse(0), turns),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.depth {
            Some(depth) => write!(f, "{} in {depth}", self.outcome),
            None => write!(f, "{}", self.outcome),
        }
    }
}
