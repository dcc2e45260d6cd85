//! The operators, and what each means.

use num_integer::Integer;

use super::Fault;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Not,
    Abs,
    Isqrt,
    Popcount,
    Ilog2,
    /// Times the golden ratio, rounded down.
    Golden,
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
    Power,
}

/// From a list to a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reduction {
    Len,
    Sum,
    Min,
    Max,
    Xor,
    Any,
    All,
    /// Of the items that are not 0.
    Count,
}

impl Reduction {
    /// What joins the total so far with the next item; `None` if the items do not matter.
    pub(super) fn step(self) -> Option<Binary> {
        Some(match self {
            Reduction::Len => return None,
            Reduction::Sum | Reduction::Count => Binary::Add,
            Reduction::Min => Binary::Min,
            Reduction::Max => Binary::Max,
            Reduction::Xor => Binary::BitXor,
            Reduction::Any => Binary::Or,
            Reduction::All => Binary::And,
        })
    }

    pub(super) fn of_nothing(self) -> Option<i64> {
        match self {
            Reduction::Min | Reduction::Max => None,
            Reduction::All => Some(1),
            _ => Some(0),
        }
    }

    /// Whether it also takes its items as several arguments.
    pub(super) fn is_plain_fold(self) -> bool {
        !matches!(self, Reduction::Len | Reduction::Count)
    }
}

impl Unary {
    #[inline]
    pub fn apply(self, a: i64) -> Result<i64, Fault> {
        match self {
            Unary::Negate => a.checked_neg().ok_or(Fault::Overflow),
            Unary::Not => Ok((a == 0).into()),
            Unary::Abs => a.checked_abs().ok_or(Fault::Overflow),
            Unary::Isqrt => a.checked_isqrt().ok_or(Fault::NegativeRoot),
            _ if a < 0 => Err(Fault::NegativeArgument),
            Unary::Popcount => Ok(a.count_ones().into()),
            Unary::Ilog2 => a.checked_ilog2().map(i64::from).ok_or(Fault::LogarithmOfZero),
            Unary::Golden => {
                // The ratio is (1 + sqrt 5) / 2, and rounding the root down first changes nothing.
                let n = a as u128;
                let root = (n * n).checked_mul(5).ok_or(Fault::Overflow)?.isqrt();
                n.midpoint(root).try_into().map_err(|_| Fault::Overflow)
            }
        }
    }
}

impl Binary {
    /// Asks for the right side only if the left does not decide.
    #[inline(always)]
    pub(super) fn apply_lazily(
        self,
        a: i64,
        b: impl FnOnce() -> Result<i64, Fault>,
    ) -> Result<i64, Fault> {
        match self {
            Binary::And if a == 0 => Ok(0),
            Binary::Or if a != 0 => Ok(1),
            _ => self.apply(a, b()?),
        }
    }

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
            Binary::Power if b < 0 => return Err(Fault::NegativeExponent),
            // Past 63, only the exponent's parity matters to a power that fits.
            Binary::Power => a.checked_pow(b.min(64 + b % 2) as u32),
        };
        fitting.ok_or(Fault::Overflow)
    }
}
