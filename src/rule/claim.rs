//! A rule's lines, and what they claim of one position.

use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Arena, Winner};
use crate::position::{Amount, Evaluation, Outcome, Position, Side};

#[derive(Debug, Clone)]
pub struct Rule {
    /// A file's name, or `--rule` for a text given there.
    pub name: String,
    pub origin: Provenance,
    pub text: String,
    /// Whether it speaks of positions with Bob to move, too.
    pub both_turns: bool,
    pub lines: Vec<Line>,
    pub ranks: Vec<Rank>,
    /// What follows the line `lemma`: a rule that claims nothing here, and that a proof may lean on
    /// once it is proved.
    pub lemma: Option<Box<Rule>>,
}

/// Where a rule's text came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    /// A file, or anything else that has a name of its own.
    Named,
    CommandLine,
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
    Outcome { winner: Winner, depth: Option<Formula> },
    Grundy(Formula),
    Score(Formula),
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
    pub score: Option<i64>,
}

impl Rule {
    /// What a sentence calls it.
    pub fn title(&self) -> &str {
        match self.origin {
            Provenance::Named => &self.name,
            Provenance::CommandLine => "the rule",
        }
    }

    pub fn speaks_of(&self, turn: Side) -> bool {
        self.both_turns || turn == Side::Alice
    }

    pub fn claims_depth(&self) -> bool {
        self.lines.iter().any(|line| matches!(line.says, Statement::Outcome { depth: Some(_), .. }))
    }

    pub fn claims_grundy(&self) -> bool {
        self.lines.iter().any(|line| matches!(line.says, Statement::Grundy(_)))
    }

    pub fn claims_score(&self) -> bool {
        self.lines.iter().any(|line| matches!(line.says, Statement::Score(_)))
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
            let turn = position.turn;
            let mut claim = Claim {
                line: index,
                outcome: Outcome::Draw,
                depth: None,
                grundy: None,
                score: None,
            };
            match &line.says {
                Statement::Outcome { winner, depth } => {
                    claim.outcome = winner.outcome(turn);
                    claim.depth = depth.as_ref().filter(|_| with_depth).map(eval).transpose()?;
                }
                Statement::Grundy(formula) => {
                    claim.outcome = Outcome::of_grundy(*claim.grundy.insert(eval(formula)?), turn);
                }
                Statement::Score(formula) => {
                    claim.outcome = Outcome::of_score(*claim.score.insert(eval(formula)?));
                }
            }
            return Ok(Some(claim));
        }
        Ok(None)
    }
}

impl Claim {
    pub fn evaluation(&self) -> Evaluation {
        let amount = |value: Option<i64>| value.map_or(Amount::None, Amount::Known);
        Evaluation {
            outcome: Some(self.outcome),
            depth: amount(self.depth),
            grundy: amount(self.grundy),
            score: amount(self.score),
        }
    }
}

impl std::fmt::Display for Claim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.evaluation().fmt(f)
    }
}
