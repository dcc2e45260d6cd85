//! The operators, and what each means.

use num_integer::Integer;

use super::Fault;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Not,
    Abs,
    Isqrt,
}

/// `a > b` and `a >= b` are stored as `b < a` and `b <= a`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor.
    Modulo,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    /// Needs its right side only if the left is true.
    And,
    /// Needs its right side only if the left is false.
    Or,
    Min,
    Max,
    Gcd,
}

impl Unary {
    #[inline]
    pub fn apply(self, a: i64) -> Result<i64, Fault> {
        match self {
            Unary::Negate => a.checked_neg().ok_or(Fault::Overflow),
            Unary::Not => Ok((a == 0).into()),
            Unary::Abs => a.checked_abs().ok_or(Fault::Overflow),
            Unary::Isqrt => a.checked_isqrt().ok_or(Fault::NegativeRoot),
        }
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Result<i64, Fault> {
        let fitting = match self {
            Binary::Divide | Binary::Modulo if b == 0 => return Err(Fault::DivisionByZero),
            Binary::ShiftLeft | Binary::ShiftRight if !(0..64).contains(&b) => {
                return Err(Fault::BadShift);
            }
            Binary::Add => a.checked_add(b),
            Binary::Subtract => a.checked_sub(b),
            Binary::Multiply => a.checked_mul(b),
            Binary::Divide if b == -1 => a.checked_neg(),
            Binary::Divide => Some(Integer::div_floor(&a, &b)),
            Binary::Modulo if b == -1 => Some(0),
            Binary::Modulo => Some(a.mod_floor(&b)),
            Binary::BitAnd => Some(a & b),
            Binary::BitOr => Some(a | b),
            Binary::BitXor => Some(a ^ b),
            Binary::ShiftLeft => i64::try_from(i128::from(a) << b).ok(),
            Binary::ShiftRight => Some(a >> b),
            Binary::Less => Some((a < b).into()),
            Binary::LessOrEqual => Some((a <= b).into()),
            Binary::Equal => Some((a == b).into()),
            Binary::NotEqual => Some((a != b).into()),
            Binary::And => Some((a != 0 && b != 0).into()),
            Binary::Or => Some((a != 0 || b != 0).into()),
            Binary::Min => Some(a.min(b)),
            Binary::Max => Some(a.max(b)),
            Binary::Gcd => i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs())).ok(),
        };
        fitting.ok_or(Fault::Overflow)
    }
}
