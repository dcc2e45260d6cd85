//! The formats: a scene as PNG, SVG or PDF, a chart as text, and groups as CSV.

mod canvas;
pub mod csv;
pub mod pdf;
pub mod png;
pub mod svg;
pub mod terminal;
