//! Linear integer arithmetic: its terms, their SMT-LIB text, and the solver that decides them.

mod basis;
mod flatten;
mod residues;
mod script;
mod smt;
mod term;

pub use script::Script;
pub use smt::{Reply, SmtSolver};
pub use term::{Bool, Int, Terms};
