//! A title or an axis name, broken into lines.

use crate::plot::colour::Colour;
use crate::plot::font::Em;
use crate::plot::scene::{Anchor, Scene};

const MAX_LINES: usize = 8;

pub struct Paragraph {
    lines: Vec<String>,
    em: Em,
    colour: Colour,
}

impl Paragraph {
    pub fn new(text: &str, width: i32, em: Em, colour: Colour) -> Self {
        let lines = em.wrap(text, width, MAX_LINES);
        // Lines of about one length look better than full ones and a stub.
        let even = (2..MAX_LINES).contains(&lines.len()).then(|| {
            let narrower = (em.width(text) / lines.len() as i32..width).step_by(em.0 as usize);
            narrower.map(|width| em.wrap(text, width, MAX_LINES)).find(|it| it.len() == lines.len())
        });
        Self { lines: even.flatten().unwrap_or(lines), em, colour }
    }

    pub fn length(&self) -> i32 {
        self.lines.iter().map(|line| self.em.width(line)).max().unwrap_or(0)
    }

    pub fn depth(&self) -> i32 {
        self.lines.len() as i32 * self.em.line()
    }

    /// Its lines follow each other from `start`, and are centred on `middle`, or as near to that
    /// as keeps them `within` those bounds.
    pub fn draw(
        &self,
        scene: &mut Scene,
        anchor: Anchor,
        start: i32,
        middle: i32,
        within: [i32; 2],
    ) {
        let half = (self.length() + 1) / 2;
        let middle = middle.min(within[1] - half).max(within[0] + half);
        for (line, index) in self.lines.iter().zip(0..) {
            let place = start + index * self.em.line() + self.em.line() / 2;
            let at = if anchor == Anchor::Upwards { (place, middle) } else { (middle, place) };
            // A letter or two are easier to read upright.
            let is_short = self.lines.len() == 1 && self.length() <= self.em.line();
            let anchor = if is_short { Anchor::Middle } else { anchor };
            scene.write(line, at, anchor, self.em, self.colour);
        }
    }
}
