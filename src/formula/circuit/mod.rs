//! Arithmetic circuits: many formulas in one graph with no branches, for a vector [`Machine`].
//!
//! Unlike a formula, a gate has a value in every lane: its operands are first bent into its domain,
//! and [`Fallible::fault`] is the wire that tells where that was needed. Gates are hash-consed, sums
//! are kept in a normal form, and whatever the bounds of the inputs decide is folded away.

mod gates;
mod lower;
mod machine;
mod rewrite;
#[cfg(test)]
mod tests;
mod wire;

pub use gates::Circuit;
pub use lower::{Fallible, Lowering};
pub use machine::{CompiledCircuit, Machine};
pub use wire::{Wire, WireSum};
