//! Checks a claim against the truth, position by position.

mod counterexample;
mod judge;

pub use counterexample::{Answer, Counterexample, position_json};
pub use judge::{Judge, Mark};
