//! The tables of plain chips: the boards that are worth solving, their examples, and a quicker check.

mod bit_parallel;
mod boards;
mod dimension;
mod far;
pub mod sample;
pub mod settings;
mod teacher;

pub use boards::{Boards, chip_steps, kept_to_strips};
pub use dimension::Dimension;
