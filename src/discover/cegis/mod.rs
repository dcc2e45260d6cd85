//! Counterexample-guided inductive synthesis (CEGIS): the learner proposes a rule that fits its
//! examples, and the verifier accepts it or answers with more examples. See Abate et al.,
//! "Counterexample Guided Inductive Synthesis Modulo Theories", LNCS 10981, 2018.

mod cases;
mod lemmas;
mod refinement;
mod scope;

pub use cases::{CaseSplit, Synthesis};
pub use lemmas::{Lemmas, best_lemmas};
pub use refinement::Cegis;
pub use scope::{ProofTime, SearchScope};
