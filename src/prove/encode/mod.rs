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
mod state;

pub use claims::{ClaimedNumber, EncodedClaims};
#[cfg(test)]
pub use operators::FormulaEncoder;
pub use position::GameEncoding;
pub use space::{SIZE, StateSpace, TURN};
pub use state::State;
