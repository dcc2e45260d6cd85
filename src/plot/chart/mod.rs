//! The groups with their panels, colours and words, for any picture or text to draw.

pub mod arrangement;
pub mod axis;
pub mod extras;
pub mod meanings;
pub mod palette;
pub mod wording;
