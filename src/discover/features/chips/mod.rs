//! All that the search knows of chips: the terms that they suggest, the boards that are worth
//! solving, and a quicker check.

mod boards;
mod dimension;
mod geometry;
mod horizon;
mod sample;
mod settings;
mod sieve;
mod survey;
mod teacher;
mod tempo;
mod widths;

pub use boards::{Boards, kept_to_strips};
pub use geometry::{ChipsInView, add_terms as add_geometry, heaps};
pub use sieve::suits as suits_sieve;
pub use survey::Survey;
pub use tempo::add_terms as add_tempo;
pub use widths::{Cases, cases};
