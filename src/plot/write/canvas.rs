//! A scene as pixels.

use std::collections::HashMap;

use crate::plot::colour::Colour;
use crate::plot::scene::{Anchor, Disc, Mosaic, Point, Rect, Scene, Stroke, Text};

/// Unlike `hypot`, this gives the same pixels on every platform.
fn norm(across: f64, down: f64) -> f64 {
    (across * across + down * down).sqrt()
}

/// A part of a scene in pixels. What is drawn outside it is lost.
pub struct Canvas {
    pub area: Rect,
    /// Row by row.
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    fn blank(area: Rect) -> Canvas {
        Canvas { area, pixels: vec![Colour::PAPER.0; area.width as usize * area.height as usize] }
    }

    pub fn of_scene(scene: &Scene) -> Canvas {
        let mut canvas = Canvas::blank(Rect::new((0, 0), scene.size));
        let rects = scene.mosaics.iter().flat_map(Mosaic::rects).chain(scene.rects.iter().copied());
        rects.for_each(|(rect, colour)| canvas.fill(rect, colour));
        scene.strokes.iter().for_each(|stroke| canvas.draw_stroke(stroke));
        scene.discs.iter().for_each(|disc| canvas.draw_disc(disc));
        scene.texts.iter().for_each(|text| canvas.draw_text(text));
        canvas
    }

    pub fn of_mosaic(mosaic: &Mosaic) -> Canvas {
        let mut canvas = Canvas::blank(mosaic.area);
        mosaic.rects().for_each(|(rect, colour)| canvas.fill(rect, colour));
        canvas
    }

    pub fn rgb(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Up to `length` pixels from a point rightwards.
    fn run(&mut self, (x, y): Point, length: i32) -> &mut [[u8; 3]] {
        let Rect { width, height, .. } = self.area;
        let row = y - self.area.y;
        if !(0..height).contains(&row) {
            return &mut [];
        }
        let [first, end] =
            [x, x + length].map(|x| (row * width + (x - self.area.x).clamp(0, width)) as usize);
        &mut self.pixels[first..end]
    }

    fn fill(&mut self, rect: Rect, colour: Colour) {
        (rect.y..rect.y + rect.height)
            .for_each(|y| self.run((rect.x, y), rect.width).fill(colour.0));
    }

    fn blend(&mut self, at: Point, colour: Colour, coverage: f64) {
        for pixel in self.run(at, 1) {
            *pixel = Colour(*pixel).mixed(colour, coverage.clamp(0.0, 1.0)).0;
        }
    }

    /// Each pixel is covered as far as the nearest segment reaches into it.
    fn draw_stroke(&mut self, Stroke { points, width, colour }: &Stroke) {
        let reach = width / 2.0 + 0.5;
        let mut coverages: HashMap<Point, f64> = HashMap::new();
        for segment in points.windows(2) {
            let [x0, y0] = segment[0];
            let [x1, y1] = segment[1];
            let length = norm(x1 - x0, y1 - y0).max(f64::EPSILON);
            let along = [(x1 - x0) / length, (y1 - y0) / length];
            let around =
                |middle: f64| (middle - reach - 1.0) as i32..=(middle + reach + 1.0) as i32;
            for step in (0..=length as i32).map(f64::from) {
                for x in around(x0 + step * along[0]) {
                    for y in around(y0 + step * along[1]) {
                        let dx = f64::from(x) + 0.5 - x0;
                        let dy = f64::from(y) + 0.5 - y0;
                        let foot = (dx * along[0] + dy * along[1]).clamp(0.0, length);
                        let distance = norm(dx - foot * along[0], dy - foot * along[1]);
                        let coverage = coverages.entry((x, y)).or_default();
                        *coverage = coverage.max(reach - distance);
                    }
                }
            }
        }
        coverages.into_iter().for_each(|(at, coverage)| self.blend(at, *colour, coverage));
    }

    fn draw_disc(&mut self, &Disc { centre: (x, y), radius, hole, colour }: &Disc) {
        for (dx, dy) in (-radius..radius).flat_map(|dx| (-radius..radius).map(move |dy| (dx, dy))) {
            let distance = norm(f64::from(dx) + 0.5, f64::from(dy) + 0.5);
            let inside = |radius: i32| (f64::from(radius) - distance + 0.5).clamp(0.0, 1.0);
            self.blend((x + dx, y + dy), colour, inside(radius) - inside(hole));
        }
    }

    fn draw_text(&mut self, text: &Text) {
        let (x, y) = text.at;
        let lead = text.lead();
        let drop = text.drop();
        for glyph in text.em.outlines(&text.text) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|along, down, coverage| {
                let along = corner.x as i32 + along as i32 - lead;
                let down = corner.y as i32 + down as i32 + drop;
                let at = match text.anchor {
                    Anchor::Upwards => (x + down, y - along - 1),
                    _ => (x + along, y + down),
                };
                self.blend(at, text.colour, coverage.into());
            });
        }
    }
}
