//! Solve, plot, verify, discover and prove two-player games of chips on a board.
#![allow(dead_code, unused_imports)]

mod error;
mod formula;
mod game;
mod parallel;
mod position;
mod rule;
mod simd;
mod solve;
#[cfg(test)]
mod testing;
mod text;

pub use error::{Error, Result};
pub use position::{Outcome, Side, Value};
