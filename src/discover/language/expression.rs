//! Formulas that remember which `let`s they are spoken of in.

use std::collections::BTreeSet;

use crate::formula::{Binary, Formula, Node, Unary};

#[derive(Debug, Clone, PartialEq)]
pub struct Expression {
    /// With the `let`s filled in.
    pub formula: Formula,
    /// Indices among a [`Vocabulary`](super::Vocabulary)'s definitions.
    pub uses: BTreeSet<usize>,
}

impl From<Formula> for Expression {
    fn from(formula: Formula) -> Expression {
        Expression { formula, uses: BTreeSet::new() }
    }
}

impl Expression {
    pub fn number(value: impl Into<i64>) -> Expression {
        Formula::constant(value.into()).into()
    }

    /// Empty for the result of an operation, until that is [worded](super::Vocabulary::worded).
    pub fn text(&self) -> &str {
        self.formula.text()
    }

    pub fn with_text(self, text: impl Into<String>) -> Expression {
        Expression { formula: self.formula.with_text(text), ..self }
    }

    /// Whatever they are called.
    pub fn is_same(&self, other: &Expression) -> bool {
        self.formula.nodes() == other.formula.nodes()
    }

    pub fn unary(&self, op: Unary) -> Expression {
        Expression { formula: self.formula.unary(op), uses: self.uses.clone() }
    }

    pub fn binary(&self, op: Binary, right: &Expression) -> Expression {
        Expression {
            formula: self.formula.binary(op, &right.formula),
            uses: &self.uses | &right.uses,
        }
    }

    pub fn plus(&self, right: &Expression) -> Expression {
        self.binary(Binary::Add, right)
    }

    pub fn minus(&self, right: &Expression) -> Expression {
        self.binary(Binary::Subtract, right)
    }

    /// Without a `+ 0` or a `+ -1`.
    pub fn shifted(&self, by: i32) -> Expression {
        match by {
            0 => self.clone(),
            1.. => self.plus(&Expression::number(by)),
            _ => self.minus(&Expression::number(-by)),
        }
    }

    /// Without a `1 *`.
    pub fn scaled(&self, by: i32) -> Expression {
        if by == 1 { self.clone() } else { Expression::number(by).binary(Binary::Multiply, self) }
    }

    /// `self ? then : otherwise`
    pub fn select(&self, then: &Expression, otherwise: &Expression) -> Expression {
        let parts = [self, then, otherwise];
        let formula = Formula::built(|builder| {
            let [condition, then, otherwise] = parts.map(|part| builder.import(&part.formula));
            builder.select(condition, then, otherwise)
        });
        Expression { formula, uses: parts.iter().flat_map(|part| &part.uses).copied().collect() }
    }

    /// As in `min(a, b)`, for parts that have texts.
    pub fn call(function: &str, op: Binary, parts: &[Expression]) -> Expression {
        let arguments = Vec::from_iter(parts.iter().map(Expression::text)).join(", ");
        Expression::fold(op, parts.iter().cloned(), 0).with_text(format!("{function}({arguments})"))
    }

    /// The `parts` joined from the left, or `empty` if there are none.
    pub fn fold(op: Binary, parts: impl IntoIterator<Item = Expression>, empty: i64) -> Expression {
        let joined = parts.into_iter().reduce(|left, right| left.binary(op, &right));
        joined.unwrap_or_else(|| Expression::number(empty))
    }
}

/// Whether a condition needs brackets beside an `and`.
pub fn is_looser_than_and(condition: &Formula) -> bool {
    let root = condition.nodes()[condition.root().index()];
    matches!(root, Node::Binary(Binary::Or, ..) | Node::Select(..))
}

/// All of the conditions, each in its own words; `None` if there are none.
pub fn conjunction(conditions: impl IntoIterator<Item = Formula>) -> Option<Formula> {
    let word =
        |it: &Formula| if is_looser_than_and(it) { format!("({it})") } else { it.to_string() };
    conditions.into_iter().reduce(|left, right| {
        left.binary(Binary::And, &right).with_text(format!("{} and {}", word(&left), word(&right)))
    })
}
