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
