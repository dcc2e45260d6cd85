//! Integer formulas with lists: text to tree and back, and evaluation for one position or a batch.
//!
//! A formula with no list is *flat*. Only flat ones are vectorised, bounded or given to the prover,
//! and the [`Specialiser`] flattens a formula wherever its lists have known lengths.

mod batch;
pub mod circuit;
mod datum;
mod eval;
mod interpreter;
mod lexer;
mod ops;
mod parser;
mod printer;
mod range;
mod register;
mod scope;
mod specialiser;
#[cfg(test)]
mod tests;
mod tree;

pub use batch::{BatchEvaluator, Input};
pub use datum::{Datum, Lists};
pub use eval::{Evaluator, Fault};
pub use interpreter::{Inputs, Interpreter};
pub use lexer::{Token, TokenKind};
pub use ops::{Binary, Reduction, Unary};
pub use parser::{Clause, Parser};
pub use range::Interval;
pub use register::LaneInt;
pub use scope::{Scope, is_reserved};
pub use specialiser::Specialiser;
pub use tree::{Builder, Formula, ListNode, Local, Node, NodeId, ValueKind, Var};
