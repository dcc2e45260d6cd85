//! A picture's words and look, as far as a user has chosen them.

use std::str::FromStr;

use super::curve::Curve;
use crate::error::{excerpt, suggest};
use crate::plot::colour::{Colour, Gradient};
use crate::text::printable;

#[derive(Default)]
pub struct Style {
    /// Replaces the title that names game, setting, turn and filter.
    pub title: Option<String>,
    /// Of the rows and of the columns.
    pub labels: [Option<String>; 2],
    pub words: Vec<LegendWords>,
    pub paints: Vec<Paint>,
    /// In pixels.
    pub font_size: Option<i32>,
    pub origin: Origin,
    pub mixed: Mixed,
    pub curves: Vec<Curve>,
}

/// Where the least row lies.
#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    #[value(alias = "top-left")]
    Top,
    #[value(alias = "bottom-left")]
    Bottom,
}

/// Which of a group's numbers are shown.
#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mixed {
    #[value(alias = "min")]
    Least,
    #[value(alias = "max")]
    Greatest,
    #[default]
    Both,
}

/// What an entry of the legend explains.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LegendKey {
    Alice,
    Bob,
    /// The winner is the player who has just moved.
    Previous,
    Next,
    Draw,
    Unknown,
    /// A win without an end.
    Endless,
    /// Grundy value 0.
    Zero,
    Wrong,
    Right,
    Unclaimed,
    Wall,
    Blank,
    Curve,
    Scale,
    Mixed,
}

const KEYS: [(&str, LegendKey); 16] = [
    ("alice", LegendKey::Alice),
    ("bob", LegendKey::Bob),
    ("p", LegendKey::Previous),
    ("n", LegendKey::Next),
    ("draw", LegendKey::Draw),
    ("unknown", LegendKey::Unknown),
    ("endless", LegendKey::Endless),
    ("zero", LegendKey::Zero),
    ("wrong", LegendKey::Wrong),
    ("right", LegendKey::Right),
    ("unclaimed", LegendKey::Unclaimed),
    ("wall", LegendKey::Wall),
    ("blank", LegendKey::Blank),
    ("curve", LegendKey::Curve),
    ("scale", LegendKey::Scale),
    ("mixed", LegendKey::Mixed),
];

/// Reads `KEY=VALUE`, of which this is an `example`.
fn keyed<'t>(text: &'t str, example: &str) -> Result<(LegendKey, &'t str), String> {
    let (name, value) = text.split_once('=').ok_or_else(|| format!("write it as in {example}"))?;
    let name = name.trim().to_lowercase();
    match KEYS.iter().find(|(known, _)| *known == name) {
        Some(&(_, key)) => Ok((key, value)),
        None => {
            let remedy = suggest(&name, KEYS.map(|(known, _)| known));
            Err(format!("a legend has no key `{}`; {remedy}", excerpt(&name)))
        }
    }
}

/// What the legend calls something. No words leave its entry out.
#[derive(Clone)]
pub struct LegendWords(LegendKey, String);

impl FromStr for LegendWords {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, words) = keyed(text, "'alice=White wins'")?;
        Ok(LegendWords(key, printable(words)))
    }
}

#[derive(Clone)]
pub enum Paint {
    Colour(LegendKey, Colour),
    Scale(Gradient),
}

impl FromStr for Paint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match keyed(text, "alice=navy or scale=viridis")? {
            (LegendKey::Scale, scale) => scale.parse().map(Paint::Scale),
            (LegendKey::Mixed, _) => {
                Err("a mixed tile has the colours of its parts; set those".into())
            }
            (key, colour) => colour.parse().map(|colour| Paint::Colour(key, colour)),
        }
    }
}

/// Of two choices for one thing, the later holds.
impl Style {
    pub(in crate::plot) fn words(&self, keys: &[LegendKey]) -> Option<&str> {
        let LegendWords(_, words) =
            self.words.iter().rfind(|LegendWords(key, _)| keys.contains(key))?;
        Some(words)
    }

    pub(in crate::plot) fn colour(&self, keys: &[LegendKey]) -> Option<Colour> {
        self.paints.iter().rev().find_map(|paint| match paint {
            Paint::Colour(key, colour) if keys.contains(key) => Some(*colour),
            _ => None,
        })
    }

    pub(in crate::plot) fn scale(&self) -> Option<&Gradient> {
        let mut latest_first = self.paints.iter().rev();
        latest_first.find_map(|it| if let Paint::Scale(scale) = it { Some(scale) } else { None })
    }
}
