//! Formulas that remember which `let`s they are spoken of in.

use std::collections::BTreeSet;

use crate::formula::{Binary, Formula, Node, Unary};

#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    /// With the `let`s filled in.
    pub formula: Formula,
    /// Indices among a [`Vocabulary`](super::Vocabulary)'s definitions.
    pub uses: BTreeSet<usize>,
}

impl From<Formula> for Quantity {
    fn from(formula: Formula) -> Quantity {
        Quantity { formula, uses: BTreeSet::new() }
    }
}

impl Quantity {
    pub fn number(value: impl Into<i64>) -> Quantity {
        Formula::constant(value.into()).into()
    }

    /// Empty for the result of an operation, until that is [worded](super::Vocabulary::worded).
    pub fn text(&self) -> &str {
        self.formula.text()
    }

    pub fn with_text(self, text: impl Into<String>) -> Quantity {
        Quantity { formula: self.formula.with_text(text), ..self }
    }

    /// Whatever they are called.
    pub fn is_same(&self, other: &Quantity) -> bool {
        self.formula.nodes() == other.formula.nodes()
    }

    pub fn unary(&self, op: Unary) -> Quantity {
        Quantity { formula: self.formula.unary(op), uses: self.uses.clone() }
    }

    pub fn binary(&self, op: Binary, right: &Quantity) -> Quantity {
        Quantity {
            formula: self.formula.binary(op, &right.formula),
            uses: &self.uses | &right.uses,
        }
    }

    pub fn plus(&self, right: &Quantity) -> Quantity {
        self.binary(Binary::Add, right)
    }

    pub fn minus(&self, right: &Quantity) -> Quantity {
        self.binary(Binary::Subtract, right)
    }

    /// Without a `+ 0` or a `+ -1`.
    pub fn shifted(&self, by: i32) -> Quantity {
        match by {
            0 => self.clone(),
            1.. => self.plus(&Quantity::number(by)),
            _ => self.minus(&Quantity::number(-by)),
        }
    }

    /// Without a `1 *`.
    pub fn scaled(&self, by: i32) -> Quantity {
        if by == 1 { self.clone() } else { Quantity::number(by).binary(Binary::Multiply, self) }
    }

    /// `self ? then : otherwise`
    pub fn select(&self, then: &Quantity, otherwise: &Quantity) -> Quantity {
        let parts = [self, then, otherwise];
        let formula = Formula::built(|builder| {
            let [condition, then, otherwise] = parts.map(|part| builder.import(&part.formula));
            builder.select(condition, then, otherwise)
        });
        Quantity { formula, uses: parts.iter().flat_map(|part| &part.uses).copied().collect() }
    }

    /// As in `min(a, b)`, for parts that have texts.
    pub fn call(function: &str, op: Binary, parts: &[Quantity]) -> Quantity {
        let arguments = Vec::from_iter(parts.iter().map(Quantity::text)).join(", ");
        Quantity::fold(op, parts.iter().cloned(), 0).with_text(format!("{function}({arguments})"))
    }

    /// The `parts` joined from the left, or `empty` if there are none.
    pub fn fold(op: Binary, parts: impl IntoIterator<Item = Quantity>, empty: i64) -> Quantity {
        let joined = parts.into_iter().reduce(|left, right| left.binary(op, &right));
        joined.unwrap_or_else(|| Quantity::number(empty))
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
