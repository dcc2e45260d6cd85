//! Integer formulas: text to tree, and evaluation for one position or a batch of them.

mod batch;
mod eval;
mod lexer;
mod ops;
mod parser;
mod range;
mod register;
mod scope;
#[cfg(test)]
mod tests;
mod tree;

pub use batch::{BatchEvaluator, Input};
pub use eval::Fault;
pub use lexer::{Token, TokenKind};
pub use ops::{Binary, Unary};
pub use parser::Parser;
pub use range::Interval;
pub use register::Int;
pub use scope::{Scope, is_reserved};
pub use tree::{Builder, Formula, Node, NodeId, Var};
