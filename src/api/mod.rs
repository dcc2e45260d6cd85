//! The public face of the library: thin handles on what the other modules do.

mod board;
mod game;
mod position;
mod search;
mod table;
mod verdict;

pub use board::Board;
pub use game::Game;
pub use position::{Integers, Position};
pub use search::{Move, Search};
pub use table::Table;
pub use verdict::{Counterexample, Rule, Verdict};
