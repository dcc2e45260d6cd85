//! The value of a formula at one position.

use std::cell::RefCell;
use std::fmt::Display;

use super::{Binary, Formula, Node, Var};
use crate::error::{Error, excerpt};

/// Why a formula has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    NegativeRoot,
    BadShift,
}

impl Fault {
    /// The error for this fault in `formula`; `place` says where it was evaluated.
    pub fn explain(self, formula: &Formula, place: impl Display) -> Error {
        let cause = match self {
            Fault::Overflow => "overflow of 64-bit integers",
            Fault::DivisionByZero => "division by zero",
            Fault::NegativeRoot => "the square root of a negative number",
            Fault::BadShift => "a shift outside 0..63",
        };
        Error::new(format!(
            "{cause} in `{}` at {place}; guard that case with `and`, `or` or `?:`",
            excerpt(formula.text())
        ))
    }
}

pub(super) type Evaluated = Result<i64, Fault>;

impl Formula {
    /// Every node is computed once, in order, and a fault is passed up only by a node that needs
    /// the faulty value. That is laziness without recursion.
    pub fn eval(&self, value_of: impl Fn(Var) -> i64) -> Evaluated {
        thread_local!(static VALUES: RefCell<Vec<Evaluated>> = const { RefCell::new(Vec::new()) });
        VALUES.with_borrow_mut(|values| {
            values.clear();
            for &node in self.nodes() {
                values.push(eval_node(node, values, &value_of));
            }
            values[values.len() - 1]
        })
    }
}

#[inline]
pub(super) fn eval_node(
    node: Node,
    earlier: &[Evaluated],
    value_of: impl Fn(Var) -> i64,
) -> Evaluated {
    match node {
        Node::Const(value) => Ok(value),
        Node::Var(var) => Ok(value_of(var)),
        Node::Unary(op, a) => op.apply(earlier[a.index()]?),
        Node::Binary(op, a, b) => match (op, earlier[a.index()]?) {
            (Binary::And, 0) => Ok(0),
            (Binary::Or, a) if a != 0 => Ok(1),
            (_, a) => op.apply(a, earlier[b.index()]?),
        },
        Node::Select(condition, then, otherwise) => {
            earlier[if earlier[condition.index()]? != 0 { then } else { otherwise }.index()]
        }
    }
}
