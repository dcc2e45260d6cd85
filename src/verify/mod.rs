//! Checks a claim against the truth, position by position.

mod audit;
mod best_play;
mod check;
mod claimant;
mod confusion;
mod counterexample;
mod findings;
mod headline;
mod json;
mod mismatches;
mod program;
mod program_findings;
mod report;
mod reproducer;
mod rule;
mod screening;
mod words;

pub use check::Check;
pub use claimant::Claimant;
pub use counterexample::{Assessment, Counterexample, position_json};
pub use findings::{Findings, LineCount, Verdict};
pub use mismatches::Mismatches;
pub use program::{Exam, LargeCases, Program, SmallSource, screen_rule};
pub use report::Report;
pub use screening::Screening;

use crate::error::Result;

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
        Ok(Report::new(self, claimant, findings))
    }
}
