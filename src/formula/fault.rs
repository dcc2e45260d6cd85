//! Why a formula may have no value.

use std::fmt::{self, Display};

use crate::text::grouped;

/// The most turns of all loops together, at one position.
pub(super) const MAX_STEPS: u64 = 50_000_000;
/// The most items in a list that is written out, counting those of the lists within it.
pub(super) const MAX_ITEMS: u64 = 4_000_000;

pub(super) type Evaluated = Result<i64, Fault>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    NegativeRoot,
    BadShift,
    NegativeExponent,
    NegativeArgument,
    LogarithmOfZero,
    BadIndex { index: i64, length: u32 },
    ExtremeOfNothing,
    NotANumber,
    NotAList,
    TooManySteps,
    TooManyItems,
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Fault::Overflow => "overflow of 64-bit integers",
            Fault::DivisionByZero => "division by zero",
            Fault::NegativeRoot => "the square root of a negative number",
            Fault::BadShift => "a shift outside 0..63",
            Fault::NegativeExponent => "a negative exponent",
            Fault::NegativeArgument => "`popcount`, `ilog2` or `golden` of a negative number",
            Fault::LogarithmOfZero => "`ilog2` of 0",
            Fault::BadIndex { index, length } => {
                return write!(f, "index {index} outside a list of {length}");
            }
            Fault::ExtremeOfNothing => "`min` or `max` of an empty list",
            Fault::NotANumber => "a list in place of a number",
            Fault::NotAList => "a number in place of a list",
            Fault::TooManySteps => {
                return write!(f, "loops past the limit of {} steps", grouped(MAX_STEPS));
            }
            Fault::TooManyItems => {
                return write!(f, "a list past the limit of {} items", grouped(MAX_ITEMS));
            }
        })
    }
}

impl Fault {
    pub(super) fn remedy(self) -> &'static str {
        match self {
            Fault::NotANumber => "take an item of it, as in `L[0]`, or its `sum`",
            Fault::NotAList => "write a list, as in `[1, 2]` or `1..n`",
            Fault::TooManySteps | Fault::TooManyItems => "narrow the ranges",
            _ => "guard that case with `and`, `or` or `?:`",
        }
    }

    /// The end of a sentence about a key or a move, as in `meets division by zero; guard ...`.
    pub fn met(self) -> String {
        format!("meets {self}; {}", self.remedy())
    }
}
