//! What the page must know of the games to list them, and of one to lay out its controls.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::job::{Answered, PageJob};
use super::library::{GameListing, Library};
use super::view::{self, View, ViewRequest};
use crate::game::{Figure, Game};
use crate::rule::Rule;
use crate::text::printable;

/// The keys of a `[[figure]]` that the page has a control for.
const FIGURE_CONTROLS: [&str; 15] = [
    "board", "set", "upto", "horizon", "rows", "cols", "period", "facet", "show", "turn", "where",
    "origin", "mixed", "curve", "rule",
];

#[derive(Deserialize)]
pub struct Nothing {}

#[derive(Serialize)]
pub struct Start {
    games: Vec<Listed>,
    view: View,
}

#[derive(Serialize)]
struct Listed {
    key: String,
    name: String,
    title: String,
    group: &'static str,
    text: String,
    rule: Option<String>,
}

pub fn start(job: &PageJob, _: &Nothing) -> Answered<Start> {
    let Library { entries, first_view } = &job.workbench.library;
    let listed = |GameListing { key, game, rule }: &GameListing| Listed {
        key: key.clone(),
        name: game.name.clone(),
        title: game.title.clone(),
        group: if *key != game.name {
            "Your file"
        } else if game.has_board() {
            "Chips on a board"
        } else {
            "Heaps, lists and graphs"
        },
        text: game.text.clone(),
        rule: rule.clone(),
    };
    Ok(Start { games: entries.iter().map(listed).collect(), view: first_view.clone() })
}

/// The defaults of a game's controls are `None` where it has no such control.
#[derive(Serialize)]
pub struct GameControls {
    title: String,
    about: String,
    board: Option<String>,
    upto: Option<String>,
    params: Vec<(String, String)>,
    turn: &'static str,
    shows: Vec<&'static str>,
    /// What a formula may speak of.
    names: Vec<String>,
    /// The form of a first guess.
    hint: String,
    presets: Vec<Preset>,
}

/// A view that is worth a look.
#[derive(Serialize)]
struct Preset {
    name: String,
    caption: Option<String>,
    options: BTreeMap<String, String>,
}

pub fn describe(job: &PageJob, ViewRequest { view }: &ViewRequest) -> Answered<GameControls> {
    let game = job.game(&view.subject)?;
    let is_open = game.variables.iter().map(|variable| variable.is_open());
    let window = is_open.zip(&game.common.upto).find_map(|(is_open, upto)| is_open.then_some(upto));
    let params = game.params.iter().map(|it| (it.name.clone(), it.default.to_string()));
    let sides = ["h", "w"].into_iter().filter(|_| game.has_board());
    let others = game.params.iter().map(|it| &it.name).chain(game.lets.iter().map(|it| &it.0));
    let names = game.schema.names().chain(sides).chain(others.map(String::as_str));
    let figures = game.figures.iter().filter_map(|figure| Preset::of_figure(&game, figure));
    Ok(GameControls {
        title: game.title.clone(),
        about: about(&game),
        board: game.has_board().then(|| game.size.to_string()),
        upto: window.map(ToString::to_string),
        params: params.collect(),
        turn: view::default_turn(&game),
        shows: view::shows(&game),
        names: names.map(String::from).collect(),
        hint: hint(&game),
        presets: Preset::of_chips(&game).chain(figures).collect(),
    })
}

/// The comment at the top of the file, and the source.
fn about(game: &Game) -> String {
    let source = game.source.as_ref().map(|source| format!("({source})"));
    printable(&Vec::from_iter(game.top_comment().chain(source.as_deref())).join(" "))
}

fn hint(game: &Game) -> String {
    let slot = game.schema.slots().last().expect("a game has a chip or a variable");
    let number = if slot.is_list { format!("sum({})", slot.name) } else { slot.name.clone() };
    if game.is_scoring() {
        format!("score 0 if {number} == 0")
    } else if game.has_sums() {
        format!("grundy {number} % 3")
    } else if game.treats_players_alike() {
        format!("Previous if {number} % 2 == 0\nNext otherwise")
    } else {
        format!("Alice if {number} % 2 == 0\nBob otherwise")
    }
}

impl Preset {
    /// The board as each chip sees it, while all else stands still.
    fn of_chips(game: &Game) -> impl Iterator<Item = Preset> {
        let has_more = game.schema.slots().len() > 2;
        game.chips.iter().filter(move |chip| has_more && chip.count.is_none()).map(|chip| {
            let name = &chip.name;
            let options =
                [("rows", format!("x{name}")), ("cols", format!("y{name}")), ("hold", "on".into())];
            Preset {
                name: format!("Wherever {name} stands"),
                caption: Some("Drag another chip on the board, and the map follows.".to_owned()),
                options: options.into_iter().map(|(key, value)| (key.to_owned(), value)).collect(),
            }
        })
    }

    /// `None` for one that names a file.
    fn of_figure(game: &Game, figure: &Figure) -> Option<Preset> {
        let names_file = |(key, value): &(String, String)| match key.as_str() {
            "map" => true,
            "set" => view::names_file(value),
            "rule" => Rule::of_argument(game, value).is_err(),
            _ => false,
        };
        if figure.options.iter().any(names_file) {
            return None;
        }
        let values = |wanted: &str| {
            view::joined(figure.options.iter().filter(|it| it.0 == wanted).map(|it| &it.1))
        };
        let mut options = BTreeMap::from(FIGURE_CONTROLS.map(|key| (key.to_owned(), values(key))));
        options.retain(|_, value| !value.is_empty());
        for (key, default_of_plot) in [("show", "outcome"), ("turn", "alice")] {
            options.entry(key.to_owned()).or_insert(default_of_plot.to_owned());
        }
        let name = format!("Figure: {}", figure.name.replace(['-', '_'], " "));
        Some(Preset { name, caption: figure.caption.clone(), options })
    }
}
