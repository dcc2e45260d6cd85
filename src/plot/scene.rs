//! A picture as shapes at whole pixels, which PNG and SVG both draw.

use plotters::prelude::{Color, DrawingBackend, RGBColor};

use super::font::Em;
use super::palette::Ink;
use crate::error::{Error, Result};

/// Across, then down.
pub type Point = (i32, i32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn new((x, y): Point, (width, height): Point) -> Rect {
        Rect { x, y, width, height }
    }

    pub fn inset(self, across: i32, down: i32) -> Rect {
        let size = (self.width - 2 * across, self.height - 2 * down);
        Rect::new((self.x + across, self.y + down), size)
    }

    pub fn centre(self) -> Point {
        (self.x + self.width / 2, self.y + self.height / 2)
    }
}

/// Pixels, row by row.
pub struct Raster {
    pub area: Rect,
    pub inks: Vec<u8>,
}

impl Raster {
    pub fn blank(area: Rect) -> Raster {
        Raster { area, inks: vec![Ink::PAPER.0; area.width as usize * area.height as usize] }
    }

    /// `rect` is in the scene's coordinates.
    pub fn fill(&mut self, rect: Rect, ink: Ink) {
        for y in rect.y..rect.y + rect.height {
            let first = ((y - self.area.y) * self.area.width + rect.x - self.area.x) as usize;
            self.inks[first..first + rect.width as usize].fill(ink.0);
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = (i32, &[u8])> {
        (self.area.y..).zip(self.inks.chunks(self.area.width as usize))
    }
}

/// Which part of a text lies at its point. Across its line, a text is always centred.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The middle of a text that reads upwards.
    Upwards,
}

#[derive(Debug)]
pub struct Text {
    pub text: String,
    pub at: Point,
    pub anchor: Anchor,
    pub em: Em,
    pub ink: Ink,
}

impl Text {
    /// From its point to its baseline, so that digits are centred.
    pub fn drop(&self) -> i32 {
        self.em.times(0.365)
    }

    /// From its start to its point.
    pub fn lead(&self) -> i32 {
        match self.anchor {
            Anchor::Start => 0,
            Anchor::Middle | Anchor::Upwards => self.em.width(&self.text) / 2,
            Anchor::End => self.em.width(&self.text),
        }
    }
}

/// A disc, or with a `hole` a ring.
pub struct Disc {
    pub centre: Point,
    pub radius: i32,
    pub hole: i32,
    pub ink: Ink,
}

/// Its lists are drawn in this order.
#[derive(Default)]
pub struct Scene {
    pub size: Point,
    /// For those who cannot see it.
    pub description: String,
    /// Whether a tile stands for several groups.
    pub merges: bool,
    pub rasters: Vec<Raster>,
    pub rects: Vec<(Rect, Ink)>,
    pub discs: Vec<Disc>,
    pub texts: Vec<Text>,
}

impl Scene {
    pub fn write(&mut self, text: impl Into<String>, at: Point, anchor: Anchor, em: Em, ink: Ink) {
        self.texts.push(Text { text: text.into(), at, anchor, em, ink });
    }

    /// A line just outside `rect`.
    pub fn frame(&mut self, rect: Rect, thickness: i32) {
        let Rect { x, y, width, height } = rect.inset(-thickness, -thickness);
        let sides = [
            Rect::new((x, y), (width, thickness)),
            Rect::new((x, y + height - thickness), (width, thickness)),
            Rect::new((x, y), (thickness, height)),
            Rect::new((x + width - thickness, y), (thickness, height)),
        ];
        self.rects.extend(sides.map(|side| (side, Ink::FAINT)));
    }
}

pub fn colour(ink: Ink) -> RGBColor {
    let [red, green, blue] = ink.rgb();
    RGBColor(red, green, blue)
}

pub fn fill(backend: &mut impl DrawingBackend, rect: Rect, ink: Ink) -> Result<()> {
    let corner = (rect.x + rect.width, rect.y + rect.height);
    backend.draw_rect((rect.x, rect.y), corner, &colour(ink).filled(), true).map_err(failure)
}

pub fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot draw the picture: {cause}"))
}
