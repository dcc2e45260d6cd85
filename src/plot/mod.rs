//! Heatmaps. Positions are counted into groups as they come, a chart arranges the groups in
//! panels, and a page lays the chart out as a scene of shapes for PNG, SVG or PDF.

mod atlas;
mod axis;
mod chart;
mod colour;
mod colour_bar;
mod count;
mod csv;
mod curve;
mod font;
mod frame;
mod group;
mod grouping;
mod heatmap;
mod joins;
mod legend;
mod limits;
mod meanings;
mod page;
mod palette;
mod panels;
mod pdf;
mod png;
mod scene;
mod store;
mod strips;
mod style;
mod svg;
mod terminal;
#[cfg(test)]
mod tests;
mod wording;

pub use atlas::{Atlas, Contents, Screen, Sheet, Viewport};
pub use colour::Colour;
pub use curve::Curve;
pub use grouping::Grouping;
pub use page::Pixels;
pub use style::{Mixed, Origin, Paint, Style, StyledText};
pub use terminal::Terminal;

use crate::error::{Error, Result, excerpt, suggest};
use crate::formula::{Formula, Var};
use crate::game::{Game, Setting};
use crate::output::Output;
use crate::rule::Rule;
use crate::solve::{Progress, Solver};
use crate::table::{Coverage, Needs, Selection, Source};
use chart::Chart;
use joins::{Joins, setting_vars};
use limits::Limits;
use store::GroupStore;

/// What a group's colour tells.
pub enum Show {
    Outcome,
    Depth,
    Grundy,
    Score,
    Formula(Formula),
    /// Where this rule is wrong.
    Errors(Rule),
}

impl Show {
    const WORDS: [&str; 5] = ["outcome", "depth", "grundy", "score", "errors"];

    /// From `--show`. The rule is asked for only if its errors are.
    pub fn parse(game: &Game, text: &str, rule: impl FnOnce() -> Result<Rule>) -> Result<Show> {
        Ok(match text.trim() {
            "errors" => Show::Errors(rule()?),
            "outcome" => Show::Outcome,
            "depth" => Show::Depth,
            "grundy" => Show::Grundy,
            "score" if game.is_scoring() => Show::Score,
            text => {
                let formula = Formula::parse("--show", text, &game.solved_scope());
                Show::Formula(formula.map_err(|error| Self::unknown_word(text).unwrap_or(error))?)
            }
        })
    }

    /// For a text that is no formula, if it was meant as one of the words.
    fn unknown_word(text: &str) -> Option<Error> {
        let remedy = match text {
            "score" => "this is no scoring game".to_owned(),
            _ if text.chars().all(char::is_alphabetic) => suggest(text, Self::WORDS),
            _ => return None,
        };
        Some(Error::new(format!("invalid value '{}' for --show; {remedy}", excerpt(text))))
    }
}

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

/// Which positions to draw, and how to group them. Formulas are of [`Game::solved_scope`].
pub struct Plot {
    pub grouping: Grouping,
    pub facet: Option<Formula>,
    pub show: Show,
    pub selection: Selection,
    pub style: Style,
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

/// The boards in the order of a sweep, each with its place among `boards`.
fn in_order(settings: &[Setting]) -> Vec<(usize, &Setting)> {
    let mut settings = Vec::from_iter(settings.iter().enumerate());
    settings.sort_by_key(|(_, setting)| (setting.size, &setting.params));
    settings
}

/// A plot whose positions have been counted.
pub struct Counted<'p> {
    plot: &'p Plot,
    source: &'p Source,
    format: Format,
    counts: Counts,
}

struct Counts {
    limits: Limits,
    store: GroupStore,
    joins: Joins,
    coverage: Coverage,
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
                output.write(&match encoding {
                    Encoding::Png => png::encode(&scene)?,
                    Encoding::Svg => svg::encode(&scene)?,
                    Encoding::Pdf => pdf::encode(&scene)?,
                })?;
                let mut characters = scene.texts.iter().flat_map(|text| text.text.chars());
                missing_glyph =
                    characters.find(|&it| encoding != Encoding::Svg && font::glyph_id(it) == 0);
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

impl Plot {
    /// Counts the source's positions into groups, within the memory that `solver` allows.
    pub fn count<'p>(
        &'p self,
        source: &'p Source,
        format: Format,
        solver: Solver,
        progress: Progress,
    ) -> Result<Counted<'p>> {
        let counts = self.counts(source, !matches!(format, Format::Csv), solver, progress)?;
        Ok(Counted { plot: self, source, format, counts })
    }

    fn counts(
        &self,
        source: &Source,
        is_drawn: bool,
        solver: Solver,
        progress: Progress,
    ) -> Result<Counts> {
        // Each setting is counted apart, and a table tells only at its end which ones it has.
        let may_join = setting_vars(source.game()).any(|var| self.grouping.uses(var));
        let while_counting = |memory| Limits::new(is_drawn && !may_join, memory);
        count::refuse_early(self, source, while_counting(solver.memory))?;
        let memory = source.spare_memory(&self.selection, self.needs(), solver)?;
        let (mut store, coverage) = count::groups(self, source, while_counting(memory), progress)?;
        let limits = Limits::new(is_drawn, memory);
        let joins = Joins::new(&self.grouping, source.game(), &coverage.settings);
        if is_drawn && joins.joins_any() {
            store.join(&joins.hosts, limits)?;
        }
        Ok(Counts { limits, store, joins, coverage })
    }

    /// Those that give a position its group.
    fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.grouping.formulas().into_iter().chain(&self.facet)
    }

    /// Whether it cannot be drawn without this. A rule is checked as far as the source tells.
    fn uses(&self, var: Var) -> bool {
        let is_shown = match &self.show {
            Show::Depth => var == Var::Depth,
            Show::Grundy => var == Var::Grundy,
            Show::Score => var == Var::Score,
            Show::Formula(formula) => formula.uses(var),
            Show::Outcome | Show::Errors(_) => false,
        };
        is_shown || self.formulas().any(|formula| formula.uses(var))
    }

    /// Whether it cannot be counted without Grundy values.
    pub fn needs_grundy(&self) -> bool {
        self.needs().grundy || self.selection.uses(Var::Grundy)
    }

    fn needs(&self) -> Needs {
        let rule = if let Show::Errors(rule) = &self.show { Some(rule) } else { None };
        Needs {
            depth: self.uses(Var::Depth) || rule.is_some_and(Rule::claims_depth),
            grundy: self.uses(Var::Grundy) || rule.is_some_and(Rule::claims_grundy),
        }
    }
}
