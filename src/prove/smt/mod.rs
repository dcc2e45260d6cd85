//! Linear integer arithmetic: its terms, their SMT-LIB text, and the solver that decides them.

mod arithmetic;
mod boolean;
mod division;
mod flatten;
mod model;
mod moduli;
mod portfolio;
mod relax;
mod residues;
mod script;
mod solver;
mod store;
mod term;

pub use model::Model;
pub use script::Script;
pub use solver::{SatResult, SmtSolver};
pub use store::{Poison, Snapshot, TermStore};
pub use term::{BitOp, Bool, Int, LinearSum, SmtTerm, TermId};
