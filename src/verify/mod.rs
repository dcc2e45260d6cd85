//! Checks a claim against the truth, position by position.

mod audit;
mod counterexample;
mod findings;
mod json;
mod judge;
mod mismatches;
mod program;
mod rule;
mod words;

pub use counterexample::{Answer, Counterexample, position_json};
pub use findings::{Findings, LineCount, Verdict};
pub use judge::{Judge, Mark};
pub use mismatches::Mismatches;
pub use program::Program;

use crate::error::Result;
use crate::rule::Rule;
use crate::solve::{Progress, Solver};
use crate::table::{Selection, Source};

/// Whose word is checked.
pub enum Claimant {
    Rule(Rule),
    Program(Program),
    /// A fresh solve, to audit a table.
    Solver(Solver),
}

/// The positions to check, and the truth about them.
#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub source: &'a Source,
    pub selection: &'a Selection,
    pub progress: Progress<'a>,
}

/// A finished check, to be put in words or as JSON.
pub struct Report<'a> {
    pub findings: Findings,
    source: &'a Source,
    selection: &'a Selection,
    claimant: &'a Claimant,
}

impl<'a> Check<'a> {
    /// Checks every claim, and lists the wrong ones in `mismatches`.
    pub fn run(
        self,
        claimant: &'a Claimant,
        mismatches: Option<&mut Mismatches>,
    ) -> Result<Report<'a>> {
        let findings = match claimant {
            Claimant::Rule(rule) => self.rule(rule, mismatches)?,
            Claimant::Program(program) => self.program(program, mismatches)?,
            Claimant::Solver(solver) => self.solver(*solver, mismatches)?,
        };
        Ok(Report { findings, source: self.source, selection: self.selection, claimant })
    }
}
