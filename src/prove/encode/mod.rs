//! The symbolic encoding: positions, moves, formulas and a rule's claims as SMT terms.

mod actions;
mod claims;
mod formula;
mod lists;
mod moves;
mod operators;
mod position;
mod sorting;
mod space;

pub use claims::{ClaimedNumber, EncodedClaims};
#[cfg(test)]
pub use formula::FormulaEncoder;
pub use position::{GameEncoding, State};
pub use space::{SIZE, StateSpace, TURN};
