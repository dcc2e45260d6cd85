//! Whose word is checked.

use super::program::Exam;
use crate::position::Side;
use crate::rule::Rule;
use crate::solve::Solver;

pub enum Claimant {
    Rule(Rule),
    Program(Box<Exam>),
    /// A fresh solve, to audit a table.
    Solver(Solver),
}

impl Claimant {
    pub(super) fn speaks_of(&self, turn: Side) -> bool {
        match self {
            Claimant::Rule(rule) => rule.speaks_of(turn),
            Claimant::Program(exam) => exam.program.problem.asks_about(turn),
            Claimant::Solver(_) => true,
        }
    }
}
