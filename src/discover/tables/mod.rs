//! The oracle: which boards to solve, and the examples that their tables give.

mod dimension;
mod domain;
mod encode;
mod horizon;
pub mod sample;
mod scan;
pub mod settings;

pub use dimension::Dimension;
pub use domain::{Domain, chip_steps};
pub use encode::term_values;
pub use horizon::far_boards;
pub use sample::Counterexamples;
pub use scan::{scan, winners};
