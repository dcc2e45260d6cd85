//! A finished check, to be put in words or as JSON.

use super::{Check, Claimant, Findings};
use crate::table::{Selection, Source};

pub struct Report<'a> {
    pub findings: Findings,
    pub(super) source: &'a Source,
    pub(super) selection: &'a Selection,
    pub(super) claimant: &'a Claimant,
}

impl<'a> Report<'a> {
    pub(super) fn new(check: Check<'a>, claimant: &'a Claimant, findings: Findings) -> Self {
        let mut report =
            Report { findings, source: check.source, selection: check.selection, claimant };
        report.note_shortfall();
        report
    }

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
