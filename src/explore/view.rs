//! What the page's controls hold, as text. Nothing here is ever read as the name of a file.

use std::sync::Arc;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, bail, excerpt};
use crate::formula::Formula;
use crate::game::{Game, Map, Sweep};
use crate::plot::{Curve, Grouping, Plot, Show, Style};
use crate::position::{Side, Size};
use crate::rule::Rule;
use crate::table::{Selection, Source};

/// Stands between the values of an option that may be repeated.
const SEPARATOR: char = ';';

/// Each text is as for the option of `plot` with that name, and empty for the default.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    #[serde(flatten)]
    pub subject: Subject,
    pub rows: String,
    pub cols: String,
    pub period: String,
    pub facet: String,
    pub show: String,
    pub turn: String,
    #[serde(rename = "where")]
    pub filter: String,
    pub origin: String,
    pub mixed: String,
    pub curve: String,
    pub rule: String,
}

/// The part of a view that says what to solve.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    /// A key of the library.
    pub game: String,
    /// The game's text, once it has been edited.
    pub text: Option<String>,
    pub board: String,
    pub set: String,
    pub upto: String,
    pub horizon: String,
    /// The drawing itself.
    pub map: String,
}

/// A request that needs nothing but the view.
#[derive(Deserialize)]
pub struct ViewRequest {
    pub view: View,
}

pub fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(SEPARATOR).filter_map(given)
}

pub fn joined(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.as_ref().to_owned()));
    items.join(&format!("{SEPARATOR} "))
}

pub fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

pub fn names_file(assignment: &str) -> bool {
    assignment.contains('@')
}

fn number(name: &str, text: &str, least: i64) -> Result<Option<i64>> {
    let Some(text) = given(text) else { return Ok(None) };
    match text.parse() {
        Ok(number) if number >= least => Ok(Some(number)),
        _ => bail!("{name} cannot be `{}`; write a whole number from {least} up", excerpt(text)),
    }
}

fn formula(name: &str, text: &str, game: &Game) -> Result<Option<Formula>> {
    given(text).map(|text| Formula::parse(name, text, &game.solved_scope())).transpose()
}

fn choice<T: ValueEnum + Default>(name: &str, text: &str) -> Result<T> {
    let unknown = |_| Error::new(format!("{name} cannot be `{}`; choose again", excerpt(text)));
    given(text).map_or(Ok(T::default()), |text| T::from_str(text, true).map_err(unknown))
}

impl Subject {
    /// From the values of the options of the same names.
    pub fn with_options(self, board: &[String], set: &[String], upto: &[String]) -> Subject {
        Subject { board: joined(board), set: joined(set), upto: joined(upto), ..self }
    }

    pub fn sweep(&self, game: &Arc<Game>) -> Result<Sweep> {
        let mut sweep = Sweep::new(game);
        for assignment in items(&self.set) {
            if names_file(assignment) {
                bail!(
                    "the page reads no file; write the value itself, as in [1, 4], or start `chiplab explore` with that --set"
                );
            }
            sweep.add_assignment(assignment)?;
        }
        items(&self.board).try_for_each(|sizes| sweep.add_sizes(Size::parse_sweep(sizes)?))?;
        if given(&self.map).is_some() {
            sweep.set_map(Map::parse("the walls", &self.map)?)?;
        }
        let windows = Vec::from_iter(items(&self.upto).map(String::from));
        sweep.set_window(&windows, number("--horizon", &self.horizon, 0)?)?;
        Ok(sweep)
    }
}

/// What can be shown of a game beside formulas and errors; the first is what its table is about.
pub fn shows(game: &Game) -> Vec<&'static str> {
    let words = [
        ("score", game.is_scoring()),
        ("grundy", game.has_sums()),
        ("outcome", true),
        ("depth", game.has_depth()),
        ("grundy", !game.has_sums() && game.why_not_impartial().is_none()),
    ];
    words.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect()
}

/// From a start, each player reaches only some of the positions.
pub fn default_turn(game: &Game) -> &'static str {
    if game.start.is_some() { "both" } else { "alice" }
}

impl View {
    /// With the page's defaults written out, since they are not all those of `plot`, and with no
    /// rule unless it is shown.
    pub fn for_plot(&self, game: &Game) -> View {
        let show = given(&self.show).unwrap_or(shows(game)[0]).to_owned();
        let turn = given(&self.turn).unwrap_or(default_turn(game)).to_ascii_lowercase();
        let rule = if show == "errors" { self.rule.clone() } else { String::new() };
        View { show, turn, rule, ..self.clone() }
    }

    /// With a further condition on the positions.
    pub fn narrowed(self, condition: Option<String>) -> View {
        let filter = match (given(&self.filter), condition) {
            (Some(filter), Some(condition)) => format!("({filter}) and {condition}"),
            (None, Some(condition)) => condition,
            (_, None) => return self,
        };
        View { filter, ..self }
    }

    /// `None` for both.
    pub fn side(&self, game: &Game) -> Result<Option<Side>> {
        match given(&self.turn).unwrap_or(default_turn(game)).to_ascii_lowercase().as_str() {
            "alice" => Ok(Some(Side::Alice)),
            "bob" => Ok(Some(Side::Bob)),
            "both" => Ok(None),
            other => bail!("--turn cannot be `{}`; choose alice, bob or both", excerpt(other)),
        }
    }

    pub fn selection(&self, game: &Game) -> Result<Selection> {
        Ok(Selection { turn: self.side(game)?, filter: formula("--where", &self.filter, game)? })
    }

    pub fn rule(&self, game: &Game) -> Result<Rule> {
        if given(&self.rule).is_none() {
            bail!("there is no rule yet; type one under Guess");
        }
        Rule::of_argument(game, &self.rule)
    }

    pub fn grouping(&self, source: &Source) -> Result<Grouping> {
        let period = number("--period", &self.period, 1)?;
        Grouping::new(source, given(&self.rows), given(&self.cols), period)
    }

    pub fn facet(&self, game: &Game) -> Result<Option<Formula>> {
        formula("--facet", &self.facet, game)
    }

    pub fn plot(&self, source: &Source) -> Result<Plot> {
        let game = source.game();
        let grouping = self.grouping(source)?;
        let curves = items(&self.curve).map(|text| Curve::parse(text, game, &grouping));
        let style = Style {
            origin: choice("--origin", &self.origin)?,
            mixed: choice("--mixed", &self.mixed)?,
            curves: curves.collect::<Result<_>>()?,
            ..Style::default()
        };
        Ok(Plot {
            grouping,
            facet: self.facet(game)?,
            show: Show::parse(game, &self.show, || self.rule(game))?,
            selection: self.selection(game)?,
            style,
        })
    }
}
