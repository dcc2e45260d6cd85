//! Heatmaps. Positions are counted into groups as they come, a chart arranges the groups in
//! panels, and a page lays the chart out as a scene of shapes for PNG, SVG or PDF.
//!
//! ```text
//!   spec -> groups -> chart -> layout -> scene -> write
//! ```
//!
//! `counted` goes through those once, and `atlas` keeps the groups to draw them again and again.

mod atlas;
mod chart;
mod colour;
mod counted;
mod font;
mod groups;
mod layout;
mod scene;
mod span;
mod spec;
#[cfg(test)]
mod tests;
mod write;

pub use atlas::{Atlas, Contents, Pointer, Screen, Sheet, Viewport};
pub use colour::Colour;
pub use counted::{Drawn, Encoding, Format};
pub use layout::page::Pixels;
pub use spec::curve::Curve;
pub use spec::grouping::Grouping;
pub use spec::style::{LegendWords, Mixed, Origin, Paint, Style};
pub use spec::{Plot, Show};
pub use write::terminal::Terminal;
