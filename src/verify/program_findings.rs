//! What a check found that only a program has.

use std::collections::BTreeSet;

use super::reproducer::{Reproducer, RunFailure};
use crate::contest::{Answer, Extent};
use crate::error::Error;

#[derive(Default)]
pub struct ProgramFindings {
    /// The input that shows its smallest wrong answer, and one that gets no valid answer.
    pub wrong_run: Option<Reproducer>,
    pub failed_run: Option<Reproducer>,
    pub compares_numbers: bool,
    /// The digest of the first case that was sent.
    pub(super) first_case: Option<u64>,
    /// The first right answer, and whether any other is printed otherwise.
    pub(super) first_answer: Option<Answer>,
    pub(super) answers_differ: bool,
    /// Positions of a table that were not sent, since the statement rules them out.
    pub(super) outside_limits: u64,
    /// If the small cases came from the limits: how large they were, and whether there are no others.
    pub(super) small_extent: Option<Extent>,
    pub(super) is_exhaustive: bool,
    /// The large cases that were sent, and how many of them had their answers from the rule.
    pub large: u64,
    pub(super) by_rule: u64,
    pub(super) large_extent: Extent,
    /// The values of the parameters in those.
    pub settings_by_rule: BTreeSet<Vec<i64>>,
    /// For whoever can ask the prover: whether the rule is proved for all of those.
    pub is_rule_proved: bool,
    /// Why some large case had no answer.
    pub(super) rule_fault: Option<Error>,
}

impl ProgramFindings {
    pub fn failure(&self) -> Option<&RunFailure> {
        self.failed_run.as_ref()?.failure()
    }

    /// Of the two, the one with the smaller case comes first.
    pub(super) fn reproducers(&self) -> Vec<&Reproducer> {
        let mut all = Vec::from_iter(self.wrong_run.iter().chain(&self.failed_run));
        all.sort_by(|one, other| one.culprit.case.key().cmp(&other.culprit.case.key()));
        all
    }
}
