//! Terms of linear arithmetic over unbounded integers.

use std::collections::BTreeMap;

/// Staying far inside 128 bits lets other code negate a number or add two unchecked.
pub(super) const MAX_BITS: u32 = 120;

/// A term's place in its [`TermStore`](super::TermStore). Its parts come before it.
pub type TermId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Int(pub(super) TermId);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bool(pub(super) TermId);

impl Int {
    pub fn id(self) -> TermId {
        self.0
    }
}

impl Bool {
    pub const TRUE: Bool = Bool(0);
    pub const FALSE: Bool = Bool(1);

    pub fn id(self) -> TermId {
        self.0
    }
}

impl From<bool> for Bool {
    fn from(truth: bool) -> Bool {
        if truth { Bool::TRUE } else { Bool::FALSE }
    }
}

/// A constant plus non-zero multiples of terms that are not sums.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct LinearSum {
    pub constant: i128,
    pub parts: BTreeMap<Int, i128>,
}

impl LinearSum {
    /// With another sum in place of one of its parts; `None` if a number grows too large.
    pub fn replacing(&self, part: Int, by: &LinearSum) -> Option<LinearSum> {
        let mut sum = self.clone();
        let factor = sum.parts.remove(&part)?;
        let add = |total: &mut i128, more: i128| {
            *total = total.checked_add(more.checked_mul(factor)?)?;
            (total.unsigned_abs() < 1 << MAX_BITS).then_some(())
        };
        add(&mut sum.constant, by.constant)?;
        by.parts.iter().try_for_each(|(&it, &more)| add(sum.parts.entry(it).or_default(), more))?;
        sum.parts.retain(|_, factor| *factor != 0);
        Some(sum)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BitOp {
    And,
    Or,
    Xor,
}

impl BitOp {
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            BitOp::And => a & b,
            BitOp::Or => a | b,
            BitOp::Xor => a ^ b,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum SmtTerm {
    Variable(String),
    BoolVariable(String),
    /// The variable of the quantifier that is nested this deep.
    BoundVariable(u32),
    LinearSum(LinearSum),
    Ite(Bool, Int, Int),
    /// By a divisor above 1, for which SMT-LIB rounds down too.
    Quotient(Int, i128),
    Remainder(Int, i128),
    /// By a sum of parameters, of a number that a quantifier binds. It is in no finished query:
    /// see [`TermStore::relaxed`](super::TermStore::relaxed).
    BoundRemainder(Int, Int),
    /// This and the next are not linear, and only automata decide them.
    Bitwise(BitOp, Int, Int),
    /// Times the golden ratio, rounded down; 0 for a negative number.
    Golden(Int),
    Not(Bool),
    All(Vec<Bool>),
    NonNegative(Int),
    Zero(Int),
    Exists(u32, Bool),
}

impl SmtTerm {
    pub fn parts(&self) -> Vec<TermId> {
        match self {
            SmtTerm::Variable(_) | SmtTerm::BoolVariable(_) | SmtTerm::BoundVariable(_) => {
                Vec::new()
            }
            SmtTerm::LinearSum(sum) => sum.parts.keys().map(|part| part.0).collect(),
            SmtTerm::Ite(condition, a, b) => vec![condition.0, a.0, b.0],
            SmtTerm::Quotient(a, _) | SmtTerm::Remainder(a, _) => vec![a.0],
            SmtTerm::Bitwise(_, a, b) | SmtTerm::BoundRemainder(a, b) => vec![a.0, b.0],
            SmtTerm::Golden(a) | SmtTerm::NonNegative(a) | SmtTerm::Zero(a) => vec![a.0],
            SmtTerm::Not(a) | SmtTerm::Exists(_, a) => vec![a.0],
            SmtTerm::All(all) => all.iter().map(|one| one.0).collect(),
        }
    }
}
