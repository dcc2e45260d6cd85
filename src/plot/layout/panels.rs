//! The grid of panels, with their captions and ticks.

use super::frame::Frame;
use super::heatmap;
use super::nest::least_tile;
use crate::error::Result;
use crate::plot::chart::arrangement::{Chart, Panel};
use crate::plot::chart::axis::{Axis, Scale};
use crate::plot::chart::wording::typeset;
use crate::plot::colour::Colour;
use crate::plot::font::Em;
use crate::plot::scene::{Anchor, Point, Rect, Scene};

/// With its margins.
const NO_POSITIONS: &str = "  no positions  ";

pub struct Panels<'c> {
    chart: &'c Chart<'c>,
    /// Of ticks and captions.
    em: Em,
    /// Each panel's lines.
    captions: Vec<Vec<String>>,
    /// The widest tick label of the rows, and of the columns.
    labels: [i32; 2],
    /// Whether all panels have the same axes, so that only the outer ones need tick labels.
    share_axes: bool,
    across: usize,
    pub scales: [Scale; 2],
}

/// The room round the panels' own.
struct Spacing {
    left: i32,
    right: i32,
    above: i32,
    below: i32,
    between: Point,
}

/// The side of the largest square that lets so many rows and columns fit.
fn per_value(values: [u128; 2], room: [i32; 2]) -> f64 {
    f64::min(f64::from(room[0]) / values[0] as f64, f64::from(room[1]) / values[1] as f64)
}

/// For so many rows and columns in a height and a width. The rest is as for [`Panels::fit`].
pub fn scales(
    chart: &Chart,
    values: [u128; 2],
    room: [i32; 2],
    largest: i32,
    layers: usize,
    em: Em,
) -> Option<[Scale; 2]> {
    // Tiles are square, unless that would make the panel a sliver.
    let square = per_value(values, room).min(largest.into());
    let lengths = [0, 1].map(|axis| {
        let values = values[axis] as f64;
        let stretched = (values * f64::from(em.times(2.2))).min(em.times(9.0).into());
        ((square * values).max(stretched).round() as i32).min(room[axis])
    });
    let scales = |least| {
        let [rows, cols] = [0, 1].map(|axis| Scale::fitting(values[axis], lengths[axis], least));
        Some([rows?, cols?])
    };
    let shows_all = |[rows, cols]: &[Scale; 2]| {
        rows.merged.max(cols.merged) == 1 && rows.tile.max(cols.tile) >= least_tile(layers)
    };
    // A merged tile may hold any of the colours, and a rare one gets a pixel more.
    let all_layers = chart.palette.layers(&chart.store.total).len().max(layers);
    scales(1).filter(shows_all).or_else(|| scales(least_tile(all_layers) + 1))
}

impl<'c> Panels<'c> {
    /// The arrangement with the largest tiles that fits `room`, if any does. No tile is larger than
    /// `largest`, and `layers` is [`Chart::most_layers`].
    pub fn fit(chart: &'c Chart, room: Point, largest: i32, layers: usize, em: Em) -> Option<Self> {
        let caption = |panel| em.wrap(&chart.caption(panel), em.times(14.0), 4);
        let mut panels = Panels {
            chart,
            em,
            captions: chart.panels.iter().map(caption).collect(),
            labels: chart.longest_ticks(|tick| em.width(&typeset(tick))),
            share_axes: chart.panels.windows(2).all(|pair| pair[0].spans == pair[1].spans),
            across: 1,
            scales: [Scale { merged: 1, tile: 1 }; 2],
        };
        let count = chart.panels.len().max(1);
        let values = chart.most_values();
        let natural = panels.natural_across();
        let merit = |&(across, room): &(usize, [i32; 2])| {
            let filled = count as f64 / count.next_multiple_of(across) as f64;
            let bonus = if Some(across) == natural { 2.0 } else { 1.0 };
            per_value(values, room).min(largest.into()) * filled * bonus
        };
        let choices =
            (1..=count).filter_map(|across| Some((across, panels.room_of_each(room, across)?)));
        let (across, room) = choices.max_by(|a, b| merit(a).total_cmp(&merit(b)))?;

        panels.scales = scales(chart, values, room, largest, layers, em)?;
        panels.across = across;
        Some(panels)
    }

    /// A line of panels for each setting, or else for each height, if all lines are of one length.
    fn natural_across(&self) -> Option<usize> {
        let same_setting = |a: &Panel, b: &Panel| a.key.setting == b.key.setting;
        let same_height = |a: &Panel, b: &Panel| a.setting.size.h == b.setting.size.h;
        [same_setting, same_height].into_iter().find_map(|together| {
            let mut lengths = self.chart.panels.chunk_by(together).map(<[Panel]>::len);
            let first =
                lengths.next().filter(|&first| first > 1 && first < self.chart.panels.len())?;
            lengths.all(|length| length == first).then_some(first)
        })
    }

    fn tick_length(&self) -> i32 {
        self.em.times(0.35)
    }

    fn spacing(&self) -> Spacing {
        let em = self.em;
        let overhang = self.labels[1] / 2;
        let caption_lines = self.captions.iter().map(Vec::len).max().unwrap_or(0) as i32;
        let left = (self.labels[0] + em.times(0.7)).max(overhang);
        let below = em.times(1.7);
        let between = if self.share_axes {
            (em.times(1.2).max(self.labels[1] + em.times(0.3)), em.times(0.8))
        } else {
            (left + overhang + em.times(0.5), below + em.times(0.3))
        };
        Spacing {
            left,
            right: overhang,
            above: caption_lines * em.line() + em.times(0.5),
            below,
            between,
        }
    }

    /// The width that a panel's words need, whatever its tiles do.
    fn least_width(&self) -> i32 {
        let is_blank = self.chart.panels.iter().any(|panel| panel.spans.is_none());
        let words = self.captions.iter().flatten().map(String::as_str);
        let words = words.chain(is_blank.then_some(NO_POSITIONS));
        words.map(|line| self.em.width(line)).fold(self.em.0, i32::max)
    }

    fn counts(&self, across: usize) -> Point {
        (across as i32, self.chart.panels.len().max(1).div_ceil(across) as i32)
    }

    /// The size of the grid with this many panels `across`, without the panels themselves.
    fn overhead(&self, across: usize) -> Point {
        let (across, down) = self.counts(across);
        let space = self.spacing();
        (
            space.left + (across - 1) * space.between.0 + space.right,
            down * space.above + (down - 1) * space.between.1 + space.below,
        )
    }

    /// The height and the width that are left for each panel, unless they are too small.
    fn room_of_each(&self, room: Point, across: usize) -> Option<[i32; 2]> {
        let taken = self.overhead(across);
        let counts = self.counts(across);
        let width = (room.0 - taken.0) / counts.0;
        let height = (room.1 - taken.1) / counts.1;
        (width >= self.least_width() && height >= self.em.line()).then_some([height, width])
    }

    /// The width of each column of panels, and the height of each line.
    fn slots(&self) -> [Vec<i32>; 2] {
        let (across, down) = self.counts(self.across);
        let mut widths = vec![self.least_width(); across as usize];
        let mut heights = vec![self.em.line(); down as usize];
        // A lone panel with nothing in it still holds its axis names apart.
        let blank = if self.chart.panels.len() == 1 {
            [9.0, 13.0].map(|ems| self.em.times(ems))
        } else {
            [0; 2]
        };
        for (index, panel) in self.chart.panels.iter().enumerate() {
            let [height, width] =
                panel.axes(self.scales).map_or(blank, |axes| axes.map(Axis::length));
            let column = index % self.across;
            let line = index / self.across;
            widths[column] = widths[column].max(width);
            heights[line] = heights[line].max(height);
        }
        [widths, heights]
    }

    pub fn size(&self) -> Point {
        let [width, height] = self.slots().map(|slots| slots.iter().sum::<i32>());
        let overhead = self.overhead(self.across);
        (overhead.0 + width, overhead.1 + height)
    }

    pub fn merges(&self) -> bool {
        self.scales.iter().any(|scale| scale.merged > 1)
    }

    /// The middle of the panels themselves, from the grid's corner.
    pub fn middle(&self) -> Point {
        let (width, height) = self.size();
        let space = self.spacing();
        ((width + space.left - space.right) / 2, (height + space.above - space.below) / 2)
    }

    pub fn draw(&self, scene: &mut Scene, corner: Point) -> Result<()> {
        let em = self.em;
        let space = self.spacing();
        let [widths, heights] = self.slots();
        let before = |slots: &[i32], gap: i32| slots.iter().map(|slot| slot + gap).sum::<i32>();
        for (index, (panel, caption)) in self.chart.panels.iter().zip(&self.captions).enumerate() {
            let column = index % self.across;
            let line = index / self.across;
            let left = corner.0 + space.left + before(&widths[..column], space.between.0);
            let top =
                corner.1 + space.above + before(&heights[..line], space.above + space.between.1);
            let middle = left + widths[column] / 2;
            for (text, above) in caption.iter().rev().zip(0..) {
                let at = (middle, top - em.times(1.1) - above * em.line());
                scene.write(text, at, Anchor::Middle, em, Colour::TEXT);
            }
            let Some(axes @ [rows, cols]) = panel.axes(self.scales) else {
                let slot = Rect::new((left, top), (widths[column], heights[line]));
                scene.frame(slot, 1);
                scene.write(NO_POSITIONS.trim(), slot.centre(), Anchor::Middle, em, Colour::FAINT);
                continue;
            };
            let area = Rect::new((middle - cols.length() / 2, top), (cols.length(), rows.length()));
            let frame = Frame { area, axes, origin: self.chart.plot.style.origin };
            heatmap::draw(scene, self.chart, panel, frame, em)?;
            let is_outer = [column == 0, index + self.across >= self.chart.panels.len()];
            self.draw_axes(scene, frame, is_outer.map(|outer| outer || !self.share_axes));
        }
        Ok(())
    }

    fn draw_axes(&self, scene: &mut Scene, frame: Frame, labelled: [bool; 2]) {
        let Frame { area, axes: [rows, cols], .. } = frame;
        let em = self.em;
        let length = self.tick_length();
        let thickness = (self.em.0 / 20).max(1);
        scene.frame(area, thickness);
        // The steps of a long axis are wider, and alike on a square panel.
        let is_long = [rows, cols].map(Axis::is_long);
        let across = self.labels[1] + em.times(if is_long[1] { 2.1 } else { 0.6 });
        let down = match is_long {
            [true, true] if rows.scale == cols.scale => across,
            [true, _] => em.times(2.8),
            [false, _] => em.times(1.3),
        };
        for value in rows.ticks(down) {
            let x = area.x - length;
            let y = frame.y(rows.centre(value));
            scene
                .rects
                .push((Rect::new((x, y - thickness / 2), (length, thickness)), Colour::FAINT));
            if labelled[0] {
                let label = typeset(self.chart.tick(0, value));
                scene.write(label, (x - em.times(0.3), y), Anchor::End, em, Colour::TEXT);
            }
        }
        for value in cols.ticks(across) {
            let x = area.x + cols.centre(value);
            let y = area.y + area.height;
            scene
                .rects
                .push((Rect::new((x - thickness / 2, y), (thickness, length)), Colour::FAINT));
            if labelled[1] {
                scene.write(
                    typeset(value),
                    (x, y + em.times(1.1)),
                    Anchor::Middle,
                    em,
                    Colour::TEXT,
                );
            }
        }
    }
}
