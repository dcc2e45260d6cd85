//! A result in words, as JSON and as SMT-LIB files. None of them tells which SMT solver was asked
//! or how long it took.

mod json;
mod smt_files;
mod words;

pub use smt_files::SMT_FILE_MARK;

use super::obligation::Obligation;
use super::{Conjecture, Proof, ProofResult};

const MAIN_RULE: &str = "the rule";

/// An obligation, with what it is about.
struct ListedObligation<'a> {
    assignment: &'a Vec<i64>,
    /// What its rule is called.
    of: &'a str,
    obligation: &'a Obligation,
}

impl Conjecture<'_> {
    /// The obligations of a proof, or else the open one.
    fn obligations<'s>(&'s self, result: &'s ProofResult) -> Vec<ListedObligation<'s>> {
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
