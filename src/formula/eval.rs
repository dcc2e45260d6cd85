//! The value of a formula at one position.

use std::cell::Cell;
use std::fmt::Display;

use super::fault::Evaluated;
use super::{Datum, Environment, Fault, Formula, Interpreter, Lists, Node, Var};
use crate::error::{Error, excerpt};

impl Fault {
    /// The error for this fault in `formula`; `place` says where it was evaluated.
    pub fn explain(self, formula: &Formula, place: impl Display) -> Error {
        Error::new(format!("{self} in `{}` at {place}; {}", excerpt(formula.text()), self.remedy()))
    }
}

impl Formula {
    /// The value of a formula that names no list.
    pub fn eval(&self, value_of: impl Fn(Var) -> i64) -> Evaluated {
        self.eval_with(&Lists::default(), value_of)
    }

    pub fn eval_with(&self, lists: &Lists, value_of: impl Fn(Var) -> i64) -> Evaluated {
        Evaluator::new(self).eval(lists, value_of)
    }

    /// The value of a formula of numbers alone, such as `-1` or `10**9`.
    pub fn as_constant(&self) -> Option<i64> {
        (self.is_flat() && self.vars().next().is_none()).then(|| self.eval_flat(|_| 0).ok())?
    }

    /// The value of a formula that may give a list.
    pub fn datum(&self, lists: &Lists, value_of: impl Fn(Var) -> i64) -> Result<Datum, Fault> {
        if self.is_flat() {
            return self.eval_flat(value_of).map(Datum::Number);
        }
        Interpreter::new(self.nodes())
            .datum(self.root(), &Environment { lists, value_of: &value_of })
    }

    /// Every node is computed once, in order, and a fault is passed up only by a node that needs
    /// the faulty value. That is laziness without recursion.
    fn eval_flat(&self, value_of: impl Fn(Var) -> i64) -> Evaluated {
        thread_local!(static VALUES: Cell<Vec<Evaluated>> = const { Cell::new(Vec::new()) });
        // Taken and not borrowed, since `value_of` may evaluate another formula.
        let mut values = VALUES.take();
        values.clear();
        for &node in self.nodes() {
            values.push(eval_node(node, &values, &value_of));
        }
        let value = values[values.len() - 1];
        VALUES.set(values);
        value
    }
}

/// Evaluates one formula at position after position of one setting.
pub struct Evaluator<'f> {
    formula: &'f Formula,
    interpreter: Option<Interpreter<'f>>,
}

impl<'f> Evaluator<'f> {
    pub fn new(formula: &'f Formula) -> Self {
        let interpreter = (!formula.is_flat()).then(|| Interpreter::new(formula.nodes()));
        Self { formula, interpreter }
    }

    pub fn formula(&self) -> &'f Formula {
        self.formula
    }

    #[inline]
    pub fn eval(&mut self, lists: &Lists, value_of: impl Fn(Var) -> i64) -> Evaluated {
        let Some(interpreter) = &mut self.interpreter else {
            return self.formula.eval_flat(value_of);
        };
        interpreter.next_position();
        interpreter.number(self.formula.root(), &Environment { lists, value_of: &value_of })
    }
}

/// For a flat formula.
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
        Node::Binary(op, a, b) => op.apply_lazily(earlier[a.index()]?, || earlier[b.index()]),
        Node::Select(condition, then, otherwise) => {
            earlier[if earlier[condition.index()]? != 0 { then } else { otherwise }.index()]
        }
        Node::List(_) => Err(Fault::NotANumber),
    }
}
