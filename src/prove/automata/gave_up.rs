//! Why automata may leave a query undecided.

use std::fmt;

use crate::prove::meter::Exhausted;

/// The alphabet doubles with each track.
pub const MAX_TRACKS: usize = 14;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GaveUp {
    TwoNumerations,
    TooManyTracks,
    TooManyStates,
    TooDeep,
    Exhausted(Exhausted),
}

impl From<Exhausted> for GaveUp {
    fn from(exhausted: Exhausted) -> Self {
        GaveUp::Exhausted(exhausted)
    }
}

impl fmt::Display for GaveUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            GaveUp::TwoNumerations => {
                f.write_str("no automaton reads both bits and the golden ratio")
            }
            GaveUp::TooManyTracks => {
                write!(f, "an automaton would read more than {MAX_TRACKS} numbers at once")
            }
            GaveUp::TooManyStates => f.write_str("an automaton would have too many states"),
            GaveUp::TooDeep => f.write_str("the rule is too long for automata"),
            GaveUp::Exhausted(Exhausted::Time) => f.write_str("the time ran out"),
            GaveUp::Exhausted(Exhausted::Memory) => f.write_str("memory ran out"),
        }
    }
}
