//! Checks a claim against the truth, position by position.

mod audit;
mod best_play;
mod counterexample;
mod findings;
mod json;
mod mismatches;
mod program;
mod program_findings;
mod reproducer;
mod rule;
mod screening;
mod words;

pub use counterexample::{Assessment, Counterexample, position_json};
pub use findings::{Findings, LineCount, Verdict};
pub use mismatches::Mismatches;
pub use program::{Exam, LargeCases, Program, SmallSource, screen_rule};
pub use screening::Screening;

use crate::error::Result;
use crate::position::Side;
use crate::rule::Rule;
use crate::solve::{Progress, Solver};
use crate::table::{Selection, Source};

/// Whose word is checked.
pub enum Claimant {
    Rule(Rule),
    Program(Box<Exam>),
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
        mut mismatches: Option<&mut Mismatches>,
    ) -> Result<Report<'a>> {
        let list = mismatches.as_deref_mut();
        let findings = match claimant {
            Claimant::Rule(rule) => self.rule(rule, list)?,
            Claimant::Program(exam) => self.program(exam, list)?,
            Claimant::Solver(solver) => self.solver(*solver, list)?,
        };
        if let Some(mismatches) = mismatches {
            mismatches.note_settings(&findings.coverage.settings);
        }
        let mut report =
            Report { findings, source: self.source, selection: self.selection, claimant };
        report.note_shortfall();
        Ok(report)
    }
}

impl Claimant {
    fn speaks_of(&self, turn: Side) -> bool {
        match self {
            Claimant::Rule(rule) => rule.speaks_of(turn),
            Claimant::Program(exam) => exam.program.problem.asks_about(turn),
            Claimant::Solver(_) => true,
        }
    }
}

impl Report<'_> {
    /// For turns that were asked for by name: a table that lacks one decides nothing.
    pub fn require_turns(&mut self) {
        self.findings.coverage.require_turns();
        self.note_shortfall();
    }

    fn note_shortfall(&mut self) {
        let matters = |turn| self.claimant.speaks_of(turn);
        self.findings.shortfall = self.findings.coverage.shortfall(self.source.game(), matters);
    }
}
