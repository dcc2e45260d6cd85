//! Integer formulas with lists: text to tree and back, and evaluation for one position or a batch.
//!
//! A formula with no list is *flat*. Only flat ones are vectorised, bounded or given to the prover,
//! and the [`Specialiser`] flattens a formula wherever its lists have known lengths.
//!
//! `ops` says once what each operator means. Around it:
//!
//! | for | use |
//! |---|---|
//! | one formula at one position | [`Formula::eval`], or an [`Evaluator`] for position after position |
//! | lists, loops, and formulas that share their parts, as moves do | the [`Interpreter`], to which those two turn if they must |
//! | one formula over the rows of a table, with exact faults | a [`BatchEvaluator`] |
//! | all of a game's rules over many positions, within known bounds | a [`circuit`], which runs in the same registers as a batch |
//! | a simpler formula for one setting, to give to any of those | the [`Specialiser`] |

mod batch;
pub mod circuit;
mod datum;
mod eval;
mod fault;
mod interpreter;
mod lexer;
mod ops;
mod parser;
mod precedence;
mod printer;
mod range;
mod register;
mod register_file;
mod scope;
mod specialiser;
#[cfg(test)]
mod tests;
mod tree;

pub use batch::{BatchEvaluator, Input};
pub use datum::{Datum, Lists};
pub use eval::Evaluator;
pub use fault::Fault;
pub use interpreter::{Environment, Interpreter};
pub use lexer::{Token, TokenKind};
pub use ops::{Binary, Reduction, Unary};
pub use parser::{Clause, Parser};
pub use range::Interval;
pub use register::LaneInt;
pub use scope::{Scope, is_reserved};
pub use specialiser::Specialiser;
pub use tree::{Builder, Formula, ListNode, Local, Node, NodeId, ValueKind, Var};
