//! The terms that chips suggest, and the sizes of board that need cases of their own.

mod analysis;
mod geometry;
mod tempo;
mod widths;

pub use analysis::BoardAnalysis;
pub use geometry::{ChipsInView, add_terms as add_geometry, heaps};
pub use tempo::add_terms as add_tempo;
pub use widths::{SizeCases, cases};
