//! A ramp in the legend: a block for each number, over ticks at its ends and at round numbers.

use crate::plot::chart::palette::Ramp;
use crate::plot::chart::wording::typeset;
use crate::plot::colour::Colour;
use crate::plot::font::Em;
use crate::plot::scene::{Anchor, Mosaic, Point, Rect, Scene};
use crate::plot::span::Span;

pub struct ColourBar {
    pub ramp: Ramp,
    em: Em,
    /// The width of the longest tick label.
    label: i32,
}

impl ColourBar {
    pub fn new(ramp: Ramp, em: Em) -> ColourBar {
        let [low, high] = [ramp.span.low, ramp.span.high].map(|end| em.width(&typeset(end)));
        ColourBar { ramp, em, label: low.max(high) }
    }

    /// The least distance between two ticks.
    fn spacing(&self) -> i32 {
        self.label + self.em.times(0.5)
    }

    fn length(&self) -> i32 {
        (self.spacing() * 10)
            .min(self.em.times(20.0))
            .max(self.em.times(13.0))
            .max(2 * self.spacing())
    }

    /// On either side, for the labels of the ends.
    fn margin(&self) -> i32 {
        (self.label / 2).max(self.em.times(0.6))
    }

    pub fn width(&self) -> i32 {
        self.length() + 2 * self.margin()
    }

    /// How far along the bar the middle of a number's block lies.
    fn place_of(&self, number: i64) -> i32 {
        let span = self.ramp.span;
        ((2 * span.offset(number) + 1) * self.length() as u128 / (2 * span.len())) as i32
    }

    fn ticks(&self) -> Vec<i64> {
        let span @ Span { low, high } = self.ramp.span;
        let least_step = (span.len() * self.spacing() as u128).div_ceil(self.length() as u128);
        let is_apart = |a, b| (self.place_of(a) - self.place_of(b)).abs() >= self.spacing();
        let inner = span.round_values(least_step).into_iter();
        inner.filter(|&it| is_apart(it, low) && is_apart(it, high)).chain([low, high]).collect()
    }

    /// The colours of so many equal parts of it.
    pub fn blocks(&self, count: i32) -> impl Iterator<Item = Colour> {
        let span = self.ramp.span;
        (0..count).map(move |at| {
            let offset = (2 * at as u128 + 1) * span.len() / (2 * count as u128);
            self.ramp.colour(span.low.wrapping_add_unsigned(offset as u64))
        })
    }

    pub fn draw(&self, scene: &mut Scene, (left, top): Point, height: i32) {
        let em = self.em;
        let bar = Rect::new((left + self.margin(), top), (self.length(), height));
        let mut mosaic = Mosaic::new(bar, (1, height), Colour::PAPER);
        for (at, colour) in (0..).zip(self.blocks(bar.width)) {
            mosaic.paint([(Rect { x: bar.x + at, width: 1, ..bar }, colour)].into_iter());
        }
        scene.mosaics.push(mosaic);
        scene.frame(bar, 1);
        for number in self.ticks() {
            let x = bar.x + self.place_of(number);
            let y = top + height;
            scene.rects.push((Rect::new((x, y), (1, em.times(0.3))), Colour::FAINT));
            scene.write(typeset(number), (x, y + em.times(0.95)), Anchor::Middle, em, Colour::TEXT);
        }
    }
}
