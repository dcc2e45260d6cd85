//! A whole picture: titles, then the panels between their axis names, then the legend.

use std::str::FromStr;

use super::legend::Legend;
use super::panels::Panels;
use super::paragraph::Paragraph;
use crate::error::{Result, bail};
use crate::plot::chart::arrangement::Chart;
use crate::plot::chart::extras::LegendExtras;
use crate::plot::colour::Colour;
use crate::plot::font::Em;
use crate::plot::scene::{Anchor, Point, Rect, Scene};
use crate::text::grouped;

const MIN_SIDE: i32 = 100;
const MAX_SIDE: i32 = 16_000;
const MAX_PIXELS: i32 = 64_000_000;
/// In a picture that is as large as its content.
const FONT_SIZE: i32 = 22;

/// A picture's width and height.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pixels(Point);

impl FromStr for Pixels {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let [Ok(width), Ok(height)] = [width, height].map(|side| side.trim().parse::<u128>())
        else {
            return Err("write the width and the height in pixels, as in 1200x900".to_owned());
        };
        let is_allowed = |side| (MIN_SIDE as u128..=MAX_SIDE as u128).contains(&side);
        if !is_allowed(width) || !is_allowed(height) || width * height > MAX_PIXELS as u128 {
            return Err(format!(
                "the limits are {MIN_SIDE} to {} pixels a side, and {} pixels in all",
                grouped(MAX_SIDE as u32),
                grouped(MAX_PIXELS as u32)
            ));
        }
        Ok(Pixels((width as i32, height as i32)))
    }
}

/// Without a `size`, the picture is as large as its content.
pub fn lay_out(chart: &Chart, size: Option<Pixels>) -> Result<Scene> {
    let layers = chart.most_layers();
    let Some(Pixels(size @ (width, height))) = size else { return natural(chart, layers) };
    let chosen = chart.plot.style.font_size.map(Em);
    let mut em = chosen.unwrap_or(Em(((width * height).isqrt() / 55).max(11)));
    while em >= chosen.unwrap_or(Em::SMALLEST) {
        if let Some(scene) = (PageLayout { chart, layers, size, em, shrinks: false }).lay_out()? {
            return Ok(scene);
        }
        em = Em(em.0 * 9 / 10);
    }
    let other = if chosen.is_some() { "a smaller --font-size" } else { "leave it out" };
    bail!("this plot does not fit into {width}x{height} pixels; give a larger --size, or {other}")
}

fn natural(chart: &Chart, layers: usize) -> Result<Scene> {
    // The picture grows with its panels, and further while their labels leave them no room.
    let mut side = 1125 + (260.0 * (chart.panels.len() as f64).sqrt()) as i32;
    while side * side <= MAX_PIXELS {
        let page = |zoom: i32| {
            PageLayout {
                chart,
                layers,
                size: (zoom * side, zoom * side),
                em: Em(zoom * chart.plot.style.font_size.unwrap_or(FONT_SIZE)),
                shrinks: true,
            }
            .lay_out()
        };
        let may_double = 4 * side * side <= MAX_PIXELS
            && chart.most_values().iter().all(|&values| values <= 2 * side as u128);
        match page(1)? {
            // Twice the resolution is worth it if it shows every group.
            Some(scene) if scene.merges && may_double => {
                return Ok(page(2)?.filter(|finer| !finer.merges).unwrap_or(scene));
            }
            Some(scene) => return Ok(scene),
            None => side += side / 4,
        }
    }
    bail!("the labels of this plot fit no picture; use fewer panels, or write .csv")
}

/// One attempt at a layout.
struct PageLayout<'c> {
    chart: &'c Chart<'c>,
    /// [`Chart::most_layers`]
    layers: usize,
    size: Point,
    em: Em,
    /// Whether `size` is only a bound.
    shrinks: bool,
}

impl<'c> PageLayout<'c> {
    fn small(&self) -> Em {
        Em(self.em.times(0.9))
    }

    fn titles(&self, width: i32) -> [Paragraph; 2] {
        let [title, subtitle] = self.chart.titles();
        [
            Paragraph::new(&title, width, Em(self.em.times(1.25)), Colour::TEXT),
            Paragraph::new(&subtitle, width, self.small(), Colour::FAINT),
        ]
    }

    /// The panels and their legend in `room`. Each depends on the other: the legend takes room, and
    /// tells of tiles that were merged for lack of it.
    fn panels_and_legend(&self, room: Point, width: i32) -> Result<Option<(Panels<'c>, Legend)>> {
        let largest = if self.shrinks { self.em.times(3.0) } else { MAX_SIDE };
        let mut legend_height = self.em.times(1.6);
        loop {
            let room = (room.0, room.1 - legend_height);
            let Some(panels) = Panels::fit(self.chart, room, largest, self.layers, self.small())
            else {
                return Ok(None);
            };
            let seen = LegendExtras::in_chart(self.chart, panels.scales)?;
            let legend = Legend::new(self.chart, seen, panels.scales, self.small());
            if self.shrinks || legend.height(width) <= legend_height {
                return Ok((legend.widest_entry() <= width).then_some((panels, legend)));
            }
            legend_height = legend.height(width);
        }
    }

    /// `None` if it does not fit.
    fn lay_out(&self) -> Result<Option<Scene>> {
        let em = self.em;
        let margin = self.em.times(0.9);
        let gap = self.em.times(0.5);
        let mut width = self.size.0 - 2 * margin;
        let height = self.size.1 - 2 * margin;
        let [row_name, col_name] = self.chart.axis_names();
        let col_name = Paragraph::new(&col_name, width.min(em.times(40.0)), em, Colour::TEXT);
        let mut titles = self.titles(width);
        let depth = |titles: &[Paragraph; 2]| titles[0].depth() + titles[1].depth() + gap;
        let room = height - depth(&titles) - col_name.depth() - gap;
        let row_name =
            Paragraph::new(&row_name, (room * 3 / 4).min(em.times(24.0)), em, Colour::TEXT);
        let beside = row_name.depth() + gap;
        let Some((panels, legend)) = self.panels_and_legend((width - beside, room), width)? else {
            return Ok(None);
        };

        let grid = panels.size();
        if self.shrinks {
            let words = titles.iter().map(Paragraph::length).fold(em.times(24.0), i32::max);
            let needs = [
                beside + grid.0,
                words.min(em.times(40.0)),
                col_name.length(),
                legend.widest_entry(),
            ];
            width = needs.into_iter().fold(0, i32::max);
            titles = self.titles(width);
        }
        let body = grid.1.max(row_name.length());
        let content = depth(&titles) + body + col_name.depth() + gap + legend.height(width);
        if !self.shrinks && (content > height || beside + grid.0 > width) {
            return Ok(None);
        }
        let size =
            if self.shrinks { (width + 2 * margin, content + 2 * margin) } else { self.size };
        let mut scene = Scene {
            size,
            description: self.chart.description(),
            merges: panels.merges(),
            ..Scene::default()
        };

        // The panels themselves are centred, as far as what is to their left allows.
        let sides = [margin, margin + width];
        let left = (size.0 / 2 - panels.middle().0).min(sides[1] - grid.0).max(margin + beside);
        let middle = left + panels.middle().0;
        let mut y = (size.1 - content) / 2;
        for title in &titles {
            title.draw(&mut scene, Anchor::Middle, y, middle, sides);
            y += title.depth();
        }
        y += gap;
        let top = y + (body - grid.1) / 2;
        panels.draw(&mut scene, (left, top))?;
        let level = top + panels.middle().1;
        row_name.draw(&mut scene, Anchor::Upwards, left - beside, level, [y, y + body]);
        // The columns' name follows the ticks, unless it is so long that it would meet the rows'.
        let under = if middle - col_name.length() / 2 > left { top + grid.1 } else { y + body };
        col_name.draw(&mut scene, Anchor::Middle, under, middle, sides);
        y += body + col_name.depth() + gap;
        legend.draw(&mut scene, Rect::new((margin, y), (width, legend.height(width))));
        Ok(Some(scene))
    }
}
