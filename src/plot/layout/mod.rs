//! Gives each part of a chart its place in a picture, and draws it into a scene.

mod colour_bar;
pub mod frame;
pub mod heatmap;
pub mod legend;
pub mod nest;
pub mod page;
pub mod panels;
mod paragraph;
