//! What a picture shows and how it looks: the options of `plot` that are also keys of a `[[figure]]`.

use clap::Args;

use crate::cli::options::{self, Turn};
use crate::error::{Result, bail};
use crate::formula::Formula;
use crate::game::catalogue::Loaded;
use crate::plot::{Curve, Grouping, LegendWords, Mixed, Origin, Paint, Pixels, Plot, Show, Style};
use crate::table::Source;

const LOOK: &str = "Words and look";

#[derive(Args)]
pub struct FigureOptions {
    /// What goes down the picture [default: the first variable; with chips, the last one's row less the first's, or one chip's row]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    rows: Option<String>,
    /// What goes across it [default: the second variable, or the same for columns]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    cols: Option<String>,
    /// Lay out a lone variable, or --cols, in rows of this length [default: 10 for a lone variable]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    period: Option<i64>,
    /// Draw a panel for each value of this
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    facet: Option<String>,
    /// What the colours tell: outcome, depth, grundy, score, errors, or any formula
    #[arg(long, value_name = "WHAT", default_value = "outcome", allow_hyphen_values = true)]
    show: String,
    /// The rule for --show errors: a file or its text [default: the game's own]
    #[arg(long, value_name = "FILE|TEXT")]
    pub rule: Option<String>,
    /// Whose turn it is
    #[arg(long, value_enum, default_value = "alice", ignore_case = true)]
    turn: Turn,
    /// Only the positions where this holds
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Which of a mixed group's numbers to show
    #[arg(long, value_enum, default_value = "both", help_heading = LOOK)]
    mixed: Mixed,
    /// Where the least row lies; `bottom` makes the rows grow upwards
    #[arg(long, value_enum, default_value = "top", help_heading = LOOK)]
    origin: Origin,
    /// Draw a line that gives one axis from the other, in real numbers: 'a = phi * b'; repeatable
    #[arg(long, value_name = "AXIS=FORMULA", allow_hyphen_values = true, help_heading = LOOK)]
    curve: Vec<String>,
    /// Replace the title; '' leaves it out
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = LOOK)]
    title: Option<String>,
    /// Replace the name of the rows; '' leaves it out
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = LOOK)]
    row_label: Option<String>,
    /// The same for the columns
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = LOOK)]
    col_label: Option<String>,
    /// Reword an entry of the legend, as in 'alice=White wins', or drop it with 'draw='; repeatable. The keys are alice, bob, p, n, draw, unknown, endless, zero, wrong, right, unclaimed, wall, blank, curve, scale and mixed
    #[arg(long, value_name = "KEY=TEXT", help_heading = LOOK)]
    legend: Vec<LegendWords>,
    /// Colour one of those, as in p=black, bob=#e69f00, scale=viridis or scale=white..navy; repeatable
    #[arg(long, alias = "color", value_name = "KEY=COLOUR", help_heading = LOOK)]
    colour: Vec<Paint>,
    /// The height of the type in pixels [default: 22, or what suits --size]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(7..=200), help_heading = LOOK)]
    font_size: Option<i32>,
    /// The picture's width and height in pixels [default: what its content needs]
    #[arg(long, value_name = "WxH", help_heading = LOOK)]
    pub size: Option<Pixels>,
}

impl FigureOptions {
    pub fn plot(&self, loaded: &Loaded, source: &Source) -> Result<Plot> {
        let game = &loaded.game;
        let facet = |text: &String| Formula::parse("--facet", text, &game.solved_scope());
        let grouping =
            Grouping::new(source, self.rows.as_deref(), self.cols.as_deref(), self.period)?;
        let curves = self.curve.iter().map(|text| Curve::parse(text, game, &grouping));
        let style = Style {
            title: self.title.clone(),
            labels: [self.row_label.clone(), self.col_label.clone()],
            words: self.legend.clone(),
            paints: self.colour.clone(),
            font_size: self.font_size,
            origin: self.origin,
            mixed: self.mixed,
            curves: curves.collect::<Result<_>>()?,
        };
        Ok(Plot {
            grouping,
            facet: self.facet.as_ref().map(facet).transpose()?,
            show: self.show(loaded)?,
            selection: options::selection(game, self.turn, self.filter.as_deref())?,
            style,
        })
    }

    fn show(&self, loaded: &Loaded) -> Result<Show> {
        if self.rule.is_some() && self.show.trim() != "errors" {
            bail!("--rule is only for --show errors; add that");
        }
        Show::parse(&loaded.game, &self.show, || options::rule(loaded, self.rule.as_deref()))
    }
}
