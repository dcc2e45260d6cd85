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
/// Lengths of a line of words, in ems. A picture that shrinks keeps room for the short one.
const SHORT_LINE: f64 = 24.0;
const LONGEST_LINE: f64 = 40.0;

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
        let Some(page) = self.page()? else { return Ok(None) };
        let margins = 2 * page.margin;
        let size =
            if self.shrinks { (page.width + margins, page.height() + margins) } else { self.size };
        if !self.shrinks && (page.height() + margins > size.1 || page.body_width() > page.width) {
            return Ok(None);
        }
        let mut scene = Scene {
            size,
            description: self.chart.description(),
            merges: page.panels.merges(),
            ..Scene::default()
        };
        page.draw(&mut scene)?;
        Ok(Some(scene))
    }

    /// `None` if the words leave no room for the panels.
    fn page(&self) -> Result<Option<SizedPage<'c>>> {
        let em = self.em;
        let margin = em.times(0.9);
        let gap = em.times(0.5);
        let width = self.size.0 - 2 * margin;
        let height = self.size.1 - 2 * margin;
        let [row_name, col_name] = self.chart.axis_names();
        let col_name =
            Paragraph::new(&col_name, width.min(em.times(LONGEST_LINE)), em, Colour::TEXT);
        let titles = self.titles(width);
        let room = height - titles[0].depth() - titles[1].depth() - col_name.depth() - 2 * gap;
        let row_name =
            Paragraph::new(&row_name, (room * 3 / 4).min(em.times(SHORT_LINE)), em, Colour::TEXT);
        let room = (width - row_name.depth() - gap, room);
        let Some((panels, legend)) = self.panels_and_legend(room, width)? else { return Ok(None) };
        let mut page = SizedPage { titles, row_name, col_name, panels, legend, width, margin, gap };
        if self.shrinks {
            let words =
                page.titles.iter().map(Paragraph::length).fold(em.times(SHORT_LINE), i32::max);
            let needs = [
                page.body_width(),
                words.min(em.times(LONGEST_LINE)),
                page.col_name.length(),
                page.legend.widest_entry(),
            ];
            page.width = needs.into_iter().fold(0, i32::max);
            page.titles = self.titles(page.width);
        }
        Ok(Some(page))
    }
}

/// The parts of a picture, each with its size. The body is the panels with the rows' name.
struct SizedPage<'c> {
    titles: [Paragraph; 2],
    row_name: Paragraph,
    col_name: Paragraph,
    panels: Panels<'c>,
    legend: Legend,
    /// Within the margins.
    width: i32,
    margin: i32,
    /// After the titles, and after each axis name.
    gap: i32,
}

impl SizedPage<'_> {
    fn left_of_panels(&self) -> i32 {
        self.row_name.depth() + self.gap
    }

    fn body_width(&self) -> i32 {
        self.left_of_panels() + self.panels.size().0
    }

    fn body_height(&self) -> i32 {
        self.panels.size().1.max(self.row_name.length())
    }

    /// Within the margins.
    fn height(&self) -> i32 {
        let words = self.titles[0].depth() + self.titles[1].depth() + self.col_name.depth();
        words + self.body_height() + 2 * self.gap + self.legend.height(self.width)
    }

    fn draw(&self, scene: &mut Scene) -> Result<()> {
        let SizedPage { titles, row_name, col_name, panels, legend, .. } = self;
        let grid = panels.size();
        let body = self.body_height();
        let beside = self.left_of_panels();
        // The panels themselves are centred, as far as what is to their left allows.
        let sides = [self.margin, self.margin + self.width];
        let left =
            (scene.size.0 / 2 - panels.middle().0).min(sides[1] - grid.0).max(sides[0] + beside);
        let middle = left + panels.middle().0;
        let mut y = (scene.size.1 - self.height()) / 2;
        for title in titles {
            title.draw(scene, Anchor::Middle, y, middle, sides);
            y += title.depth();
        }
        y += self.gap;
        let top = y + (body - grid.1) / 2;
        panels.draw(scene, (left, top))?;
        let level = top + panels.middle().1;
        row_name.draw(scene, Anchor::Upwards, left - beside, level, [y, y + body]);
        // The columns' name follows the ticks, unless it is so long that it would meet the rows'.
        let under = if middle - col_name.length() / 2 > left { top + grid.1 } else { y + body };
        col_name.draw(scene, Anchor::Middle, under, middle, sides);
        y += body + col_name.depth() + self.gap;
        legend.draw(scene, Rect::new((self.margin, y), (self.width, legend.height(self.width))));
        Ok(())
    }
}
