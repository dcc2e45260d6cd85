//! What a program is to be asked.

use super::ask::Program;
use crate::game::Sweep;
use crate::rule::Rule;
use crate::solve::Solver;

/// A program, and the cases that it is to be asked.
pub struct Exam {
    pub program: Program,
    pub small: SmallSource,
    pub large: LargeCases,
    /// What the command line says of the setting.
    pub sweep: Sweep,
    pub solver: Solver,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SmallSource {
    /// The positions of the check's boards or file that the problem allows.
    Tables,
    /// The least that the limits allow.
    Limits,
}

pub struct LargeCases {
    pub count: u64,
    pub seed: u64,
    /// It gives their answers.
    pub rule: Option<Rule>,
}
