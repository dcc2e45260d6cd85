//! The search for a proof or a counterexample. It guesses ranks and lemmas, and has them checked.

mod conclusion;
mod discharge;
mod induction;
mod measure_guess;
mod periodic;
mod rank_synthesis;
mod rank_terms;
mod strategy;

pub use conclusion::{Conclusion, Proof};
#[cfg(test)]
pub use induction::{Induced, KInduction};
#[cfg(test)]
pub use measure_guess::measure_of_chips;
pub use strategy::{Lemma, Strategy};
