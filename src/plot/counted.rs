//! A plot from start to end: counted first, and then written in one format.

use super::chart::arrangement::Chart;
use super::font;
use super::groups::Counts;
use super::groups::limits::Purpose;
use super::layout::page::{self, Pixels};
use super::scene::Scene;
use super::spec::Plot;
use super::write::terminal::Terminal;
use super::write::{csv, pdf, png, svg};
use crate::error::Result;
use crate::output::Output;
use crate::solve::{Progress, Solver};
use crate::table::{Coverage, Source};

/// What is written. A picture without a size is as large as its content.
#[derive(Clone, Copy)]
pub enum Format {
    Picture(Encoding, Option<Pixels>),
    Csv,
    Text(Terminal),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Png,
    Svg,
    Pdf,
}

/// What a finished plot went through.
pub struct Drawn {
    pub coverage: Coverage,
    pub positions: u64,
    /// The positions that are left out, since their group depends on who wins past the horizon.
    pub unplaced: u64,
    /// The picture in a sentence, whatever its title.
    pub description: String,
    /// A character of the picture that the built-in font lacks.
    pub missing_glyph: Option<char>,
}

/// A plot whose positions have been counted.
pub struct Counted<'p> {
    plot: &'p Plot,
    source: &'p Source,
    format: Format,
    counts: Counts,
}

impl Plot {
    /// Counts the source's positions into groups, within the memory that `solver` allows.
    pub fn count<'p>(
        &'p self,
        source: &'p Source,
        format: Format,
        solver: Solver,
        progress: Progress,
    ) -> Result<Counted<'p>> {
        let purpose =
            if matches!(format, Format::Csv) { Purpose::Numbers } else { Purpose::Drawing };
        let counts = Counts::new(self, source, purpose, solver, progress)?;
        Ok(Counted { plot: self, source, format, counts })
    }
}

impl Counted<'_> {
    /// Writes the whole output.
    pub fn write(self, mut output: Output) -> Result<Drawn> {
        let Counted { plot, source, counts, .. } = &self;
        let store = &counts.store;
        let mut chart = Chart::new(plot, source, counts)?;
        let mut missing_glyph = None;
        match self.format {
            Format::Picture(encoding, size) => {
                chart.crop_draws();
                let scene = page::lay_out(&chart, size)?;
                counts.limits.check_picture(scene.size, store.bytes())?;
                output.write(&encoding.encode(&scene)?)?;
                missing_glyph = encoding.missing_glyph(&scene);
            }
            Format::Csv => csv::write(plot, chart.game, store, chart.settings, &mut output)?,
            Format::Text(terminal) => output.write(terminal.draw(&chart)?.as_bytes())?,
        }
        output.finish()?;
        let description = chart.description();
        drop(chart);
        Ok(Drawn {
            positions: store.total.positions(),
            unplaced: store.unplaced,
            description,
            missing_glyph,
            coverage: self.counts.coverage,
        })
    }
}

impl Encoding {
    fn encode(self, scene: &Scene) -> Result<Vec<u8>> {
        match self {
            Encoding::Png => png::encode(scene),
            Encoding::Svg => svg::encode(scene),
            Encoding::Pdf => pdf::encode(scene),
        }
    }

    /// An SVG is drawn in its viewer's fonts.
    fn missing_glyph(self, scene: &Scene) -> Option<char> {
        let mut characters = scene.texts.iter().flat_map(|text| text.text.chars());
        characters.find(|&it| self != Encoding::Svg && font::glyph_id(it) == 0)
    }
}
