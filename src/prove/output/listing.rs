//! The obligations that a result lists.

use crate::prove::conjecture::{Conjecture, ProofResult};
use crate::prove::obligation::Obligation;
use crate::prove::search::Proof;

const MAIN_RULE: &str = "the rule";

/// An obligation, with what it is about.
pub struct ListedObligation<'a> {
    pub assignment: &'a Vec<i64>,
    /// What its rule is called.
    pub of: &'a str,
    pub obligation: &'a Obligation,
}

impl Conjecture<'_> {
    /// The obligations of a proof, or else the open one.
    pub(super) fn obligations<'s>(&'s self, result: &'s ProofResult) -> Vec<ListedObligation<'s>> {
        let mut all = Vec::new();
        let mut list = |assignment, of, obligations: &'s [Obligation]| {
            let listed = |obligation| ListedObligation { assignment, of, obligation };
            all.extend(obligations.iter().map(listed));
        };
        match result {
            ProofResult::Proved(proofs) => {
                for (proof, assignment) in proofs.iter().zip(self.assignments) {
                    let Some(Proof { obligations, lemma }) = proof else { continue };
                    if let Some((called, first)) = lemma {
                        list(assignment, *called, first);
                    }
                    list(assignment, MAIN_RULE, obligations);
                }
            }
            ProofResult::Undecided(index, undecided) => {
                list(&self.assignments[*index], MAIN_RULE, undecided.open.as_slice());
            }
            ProofResult::Refuted(refutation) => {
                let assignment = &refutation.counterexample.arena.setting.params;
                list(assignment, MAIN_RULE, refutation.open.as_slice());
            }
        }
        all
    }
}
