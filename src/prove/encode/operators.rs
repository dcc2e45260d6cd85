//! The operators of formulas, on terms.

use crate::formula::{Binary, Fault, Unary};
use crate::prove::smt::{BitOp, Bool, Int, TermStore};

/// An operand with at most this many possible values may be taken case by case.
const MOST_CASES: i128 = 32;
/// The shifts that have a value.
const SHIFTS: std::ops::Range<i64> = 0..i64::BITS as i64;

#[derive(Clone, Copy)]
pub enum Encoded {
    Int(Int),
    Bool(Bool),
}

/// The error names what linear arithmetic lacks. Like a fault, it counts only if it is needed.
pub type Linear<T = Encoded> = Result<T, &'static str>;

/// Builds the terms of formulas in a store.
#[derive(Clone, Copy)]
pub struct FormulaEncoder<'t>(pub &'t TermStore);

impl FormulaEncoder<'_> {
    pub(super) fn int(&self, value: Encoded) -> Int {
        match value {
            Encoded::Int(int) => int,
            Encoded::Bool(truth) => self.0.choose(truth, self.0.constant(1), self.0.constant(0)),
        }
    }

    pub(super) fn bool(&self, value: Encoded) -> Bool {
        match value {
            Encoded::Int(int) => self.0.not(self.0.equal(int, self.0.constant(0))),
            Encoded::Bool(truth) => truth,
        }
    }

    pub(super) fn choose(&self, condition: Bool, then: Encoded, otherwise: Encoded) -> Encoded {
        match (then, otherwise) {
            (Encoded::Bool(a), Encoded::Bool(b)) => Encoded::Bool(self.0.either(condition, a, b)),
            (a, b) => Encoded::Int(self.0.choose(condition, self.int(a), self.int(b))),
        }
    }

    pub(super) fn unary(&self, op: Unary, operand: Encoded) -> Linear {
        let t = self.0;
        let a = self.int(operand);
        let negated = t.times(a, -1);
        Ok(match op {
            Unary::Not => Encoded::Bool(t.not(self.bool(operand))),
            Unary::Negate => Encoded::Int(negated),
            Unary::Abs => Encoded::Int(t.choose(t.at_most(t.constant(0), a), a, negated)),
            Unary::Isqrt => self.tabulated(op, a, "`isqrt`")?,
            Unary::Popcount => self.tabulated(op, a, "`popcount`")?,
            Unary::Ilog2 => self.tabulated(op, a, "`ilog2`")?,
            Unary::Golden => self.tabulated(op, a, "`golden`").unwrap_or(Encoded::Int(t.golden(a))),
        })
    }

    /// A function that is linear only where its operand has few values.
    fn tabulated(&self, op: Unary, a: Int, name: &'static str) -> Linear {
        let cases = self.by_cases(a, |value| self.evaluated(op.apply(value)));
        cases.unwrap_or(Err(name)).map(Encoded::Int)
    }

    pub(super) fn binary(&self, op: Binary, left: Encoded, right: Encoded) -> Linear {
        let t = self.0;
        let a = self.int(left);
        let b = self.int(right);
        let equal = || match (left, right) {
            (Encoded::Bool(a), Encoded::Bool(b)) => t.either(a, b, t.not(b)),
            _ => t.equal(a, b),
        };
        Ok(match op {
            Binary::Add => Encoded::Int(t.add(a, b)),
            Binary::Subtract => Encoded::Int(t.subtract(a, b)),
            Binary::Less => Encoded::Bool(t.less(a, b)),
            Binary::LessOrEqual => Encoded::Bool(t.at_most(a, b)),
            Binary::Equal => Encoded::Bool(equal()),
            Binary::NotEqual => Encoded::Bool(t.not(equal())),
            Binary::Min => Encoded::Int(t.choose(t.at_most(a, b), a, b)),
            Binary::Max => Encoded::Int(t.choose(t.at_most(a, b), b, a)),
            _ => Encoded::Int(self.nonlinear(op, a, b)?),
        })
    }

    /// An operator that is linear only once an operand is known.
    fn nonlinear(&self, op: Binary, a: Int, b: Int) -> Linear<Int> {
        let (lacking, commutes) = match op {
            Binary::Multiply => ("a product of two variables", true),
            Binary::BitAnd => ("`&` of two variables", true),
            Binary::BitOr => ("`|` of two variables", true),
            Binary::BitXor => ("`^` of two variables", true),
            Binary::Gcd => ("`gcd`", true),
            Binary::Power => ("`**`", false),
            Binary::Divide | Binary::Modulo => ("a variable divisor", false),
            _ => ("a shift by a variable", false),
        };
        let cases_of = |b, a| self.by_cases(b, |b| self.with_constant(op, a, b));
        let (a, b) = if commutes && self.0.as_constant(a).is_some() { (b, a) } else { (a, b) };
        let cases = cases_of(b, a).or_else(|| cases_of(a, b).filter(|_| commutes));
        let divides = matches!(op, Binary::Divide | Binary::Modulo);
        match cases {
            Some(Err(_)) if divides && self.0.as_constant(b).is_none() => {
                Err("a divisor that may be zero")
            }
            Some(cases) => cases,
            None => match op {
                Binary::BitAnd => Ok(self.0.bitwise(BitOp::And, a, b)),
                Binary::BitOr => Ok(self.0.bitwise(BitOp::Or, a, b)),
                Binary::BitXor => Ok(self.0.bitwise(BitOp::Xor, a, b)),
                _ => Err(lacking),
            },
        }
    }

    /// `case` of whichever value `operand` has; `None` unless it has only a few.
    fn by_cases(&self, operand: Int, case: impl Fn(i64) -> Linear<Int>) -> Option<Linear<Int>> {
        let t = self.0;
        let (least, most) = t.bounds(operand)?;
        most.checked_sub(least).filter(|&spread| spread < MOST_CASES)?;
        let least = i64::try_from(least).ok()?;
        let most = i64::try_from(most).ok()?;
        Some(case(most).and_then(|last| {
            (least..most).try_fold(last, |others, value| {
                Ok(t.choose(t.equal(operand, t.constant(value)), case(value)?, others))
            })
        }))
    }

    fn with_constant(&self, op: Binary, a: Int, b: i64) -> Linear<Int> {
        let t = self.0;
        Ok(match op {
            Binary::Multiply => t.times(a, b.into()),
            Binary::Divide if b != 0 => t.divide(a, b.into()).0,
            Binary::Modulo if b != 0 => t.divide(a, b.into()).1,
            Binary::ShiftLeft if SHIFTS.contains(&b) => t.times(a, 1 << b),
            Binary::ShiftRight if SHIFTS.contains(&b) => t.divide(a, 1 << b).0,
            Binary::BitAnd => self.masked(a, b),
            Binary::BitOr => t.sum([(a, 1), (self.masked(a, b), -1)], b),
            Binary::BitXor => t.sum([(a, 1), (self.masked(a, b), -2)], b),
            Binary::Gcd => {
                self.by_cases(a, |a| self.evaluated(op.apply(a, b))).unwrap_or(Err("`gcd`"))?
            }
            Binary::Power => {
                self.by_cases(a, |a| self.evaluated(op.apply(a, b))).unwrap_or(Err("`**`"))?
            }
            // What is left faults whatever `a` is.
            _ => self.evaluated(op.apply(0, b))?,
        })
    }

    /// `a & mask`. The bits from `i` up to `j` are worth `a % 2^j - a % 2^i`.
    fn masked(&self, a: Int, mask: i64) -> Int {
        let is_set = |bit: u32| i128::from(mask >> bit & 1);
        let edges = (1..i64::BITS).map(|bit| (bit, is_set(bit - 1) - is_set(bit)));
        let edges = edges.filter(|&(_, sign)| sign != 0);
        let below = edges.map(|(bit, sign)| (self.0.divide(a, 1 << bit).1, sign));
        self.0.sum(below.chain([(a, is_set(i64::BITS - 1))]), 0)
    }

    /// SMT-LIB gives a division by zero some value, where a formula has none.
    fn evaluated(&self, value: Result<i64, Fault>) -> Linear<Int> {
        value.map(|value| self.0.constant(value)).map_err(|fault| match fault {
            Fault::Overflow => "an overflow",
            Fault::DivisionByZero => "a division by zero",
            Fault::NegativeRoot => "`isqrt` of a negative number",
            Fault::BadShift => "a shift outside 0..63",
            _ => "a function outside its domain",
        })
    }
}
