//! How a run ends.

/// How a run that did not fail ends. Its number is the exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Refuted = 1,
    Undecided = 3,
}

/// The exit code after bad input, or a run that failed.
pub const FAILED: u8 = 2;
