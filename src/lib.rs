//! Solve, plot, verify, discover and prove two-player games of chips on a board.
#![allow(dead_code, unused_imports)]

mod cleanup;
#[doc(hidden)]
pub mod cli;
mod error;
mod formula;
mod game;
mod output;
mod parallel;
mod plot;
mod position;
mod process;
mod prove;
mod rule;
mod simd;
mod solve;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod verify;

pub use error::{Error, Result};
pub use position::{Outcome, Side, Value};
