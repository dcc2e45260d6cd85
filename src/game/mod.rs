//! From a game file to a checked game, and from a game on a board to its legal moves.

mod arena;
mod board;
pub mod catalogue;
mod census;
mod definition;
mod diagram;
mod file;
mod map;
mod moves;
mod section;
mod sweep;

pub use arena::{Arena, Ray};
pub use board::Board;
pub use definition::{Chip, End, Figure, Game, Meeting, Move, Param, Verdict};
pub use map::Map;
pub use sweep::{Sweep, describe_boards};
