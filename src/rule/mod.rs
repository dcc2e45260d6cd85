//! Rules: conjectures about a game, read from the top until a line's condition holds.

mod parse;

use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Arena, Verdict};
use crate::position::{Outcome, Position, Side};

#[derive(Debug, Clone)]
pub struct Rule {
    /// A file's name, or `--rule` for a text given there.
    pub name: String,
    pub text: String,
    /// Whether it speaks of positions with Bob to move, too.
    pub both_turns: bool,
    pub lines: Vec<Line>,
    pub ranks: Vec<Rank>,
}

/// A line that makes a claim.
#[derive(Debug, Clone)]
pub struct Line {
    /// The line of the text on which it starts, from 1.
    pub number: usize,
    /// As written, on one line and without comments.
    pub text: String,
    pub condition: Option<Formula>,
    pub says: Statement,
}

#[derive(Debug, Clone)]
pub enum Statement {
    Outcome { winner: Verdict, depth: Option<Formula> },
    Grundy(Formula),
}

/// A hint for the prover: terms, compared in order, that the winner can make fall.
#[derive(Debug, Clone)]
pub struct Rank {
    pub terms: Vec<Formula>,
    pub condition: Option<Formula>,
}

/// What a rule says of one position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Claim {
    /// An index into [`Rule::lines`].
    pub line: usize,
    pub outcome: Outcome,
    pub depth: Option<i64>,
    pub grundy: Option<i64>,
}

impl Rule {
    pub fn speaks_of(&self, turn: Side) -> bool {
        self.both_turns || turn == Side::Alice
    }

    pub fn claims_depth(&self) -> bool {
        self.lines.iter().any(|line| matches!(line.says, Statement::Outcome { depth: Some(_), .. }))
    }

    pub fn claims_grundy(&self) -> bool {
        self.lines.iter().any(|line| matches!(line.says, Statement::Grundy(_)))
    }

    /// The claim of the first line that holds. Without `with_depth`, no `in` is evaluated.
    pub fn claim(
        &self,
        arena: &Arena,
        position: &Position,
        with_depth: bool,
    ) -> Result<Option<Claim>> {
        if !self.speaks_of(position.turn) {
            return Ok(None);
        }
        let eval = |formula: &Formula| arena.eval(formula, position);
        for (index, line) in self.lines.iter().enumerate() {
            if line.condition.as_ref().map(eval).transpose()? == Some(0) {
                continue;
            }
            let (winner, depth, grundy) = match &line.says {
                Statement::Outcome { winner, depth } => {
                    (*winner, depth.as_ref().filter(|_| with_depth).map(eval).transpose()?, None)
                }
                Statement::Grundy(formula) => {
                    let grundy = eval(formula)?;
                    (
                        if grundy == 0 { Verdict::Previous } else { Verdict::Next },
                        None,
                        Some(grundy),
                    )
                }
            };
            return Ok(Some(Claim {
                line: index,
                outcome: winner.outcome(position.turn),
                depth,
                grundy,
            }));
        }
        Ok(None)
    }
}

impl std::fmt::Display for Claim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.depth, self.grundy) {
            (Some(depth), _) => write!(f, "{} in {depth}", self.outcome),
            (_, Some(grundy)) => write!(f, "{} with Grundy value {grundy}", self.outcome),
            _ => write!(f, "{}", self.outcome),
        }
    }
}
