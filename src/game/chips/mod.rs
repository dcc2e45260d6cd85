//! Chips on a board: where they may stand, and how they slide.

mod census;
mod diagram;
mod floor;
mod map;
mod moves;
mod ray;
mod rays;

pub use map::Map;
pub(super) use moves::Landing;
pub use ray::Ray;

pub use crate::position::REMOVED;

/// The most chips on a board, counting each of those that are alike.
pub const MAX_PIECES: usize = 32;
