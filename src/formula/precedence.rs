//! How tightly the operators bind, which is as in Python.

use super::Binary;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Select,
    Or,
    And,
    Not,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Range,
    Sum,
    Product,
    Prefix,
    Power,
    Atom,
}

/// Each infix operator's first spelling, its level, and the level of its right side.
pub(super) const INFIXES: [(&str, Binary, Level, Level); 17] = [
    ("or", Binary::Or, Level::Or, Level::And),
    ("and", Binary::And, Level::And, Level::Not),
    ("<", Binary::Less, Level::Compare, Level::BitOr),
    ("<=", Binary::LessOrEqual, Level::Compare, Level::BitOr),
    ("==", Binary::Equal, Level::Compare, Level::BitOr),
    ("!=", Binary::NotEqual, Level::Compare, Level::BitOr),
    ("|", Binary::BitOr, Level::BitOr, Level::BitXor),
    ("^", Binary::BitXor, Level::BitXor, Level::BitAnd),
    ("&", Binary::BitAnd, Level::BitAnd, Level::Shift),
    ("<<", Binary::ShiftLeft, Level::Shift, Level::Range),
    (">>", Binary::ShiftRight, Level::Shift, Level::Range),
    ("+", Binary::Add, Level::Sum, Level::Product),
    ("-", Binary::Subtract, Level::Sum, Level::Product),
    ("*", Binary::Multiply, Level::Product, Level::Prefix),
    ("/", Binary::Divide, Level::Product, Level::Prefix),
    ("%", Binary::Modulo, Level::Product, Level::Prefix),
    ("**", Binary::Power, Level::Power, Level::Prefix),
];
