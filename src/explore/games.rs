//! The games that the page can choose from, and what it must know of one to lay out its controls.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::job::{Answered, Errand};
use super::view::{self, ToSolve, View};
use crate::error::{Result, bail, excerpt};
use crate::game::catalogue::{self, Loaded};
use crate::game::{Figure, Game};
use crate::rule::Rule;
use crate::text::printable;

/// The keys of a `[[figure]]` that the page has a control for.
const FIGURE_CONTROLS: [&str; 15] = [
    "board", "set", "upto", "horizon", "rows", "cols", "period", "facet", "show", "turn", "where",
    "origin", "mixed", "curve", "rule",
];

/// The bundled games, and the file that the command named. All are read before the server starts.
pub struct Library {
    entries: Vec<GameListing>,
    /// What the page shows when its address says nothing.
    first_view: View,
}

pub struct GameListing {
    /// What a command calls it.
    pub key: String,
    pub game: Arc<Game>,
    pub rule: Option<String>,
}

impl GameListing {
    fn new(loaded: &Loaded) -> Result<GameListing> {
        let key =
            loaded.path.as_ref().map_or(loaded.game.name.clone(), |it| it.display().to_string());
        let rule = loaded.rule_source()?.map(|(_, text)| text);
        Ok(GameListing { key, game: loaded.game.clone(), rule })
    }
}

impl Library {
    pub fn new(first: &Loaded, mut first_view: View) -> Result<Library> {
        let own = GameListing::new(first)?;
        first_view.subject.game = own.key.clone();
        let mut entries = Vec::from_iter(first.path.is_some().then_some(own));
        for name in catalogue::names() {
            entries
                .extend(catalogue::load_bundled(name)?.as_ref().map(GameListing::new).transpose()?);
        }
        Ok(Library { entries, first_view })
    }

    pub(super) fn entry(&self, subject: &ToSolve) -> Result<&GameListing> {
        let Some(entry) = self.entries.iter().find(|entry| entry.key == subject.game) else {
            bail!(
                "`{}` is neither a bundled game nor the file that `chiplab explore` was started with; choose a game from the list",
                excerpt(&subject.game)
            );
        };
        Ok(entry)
    }

    pub(super) fn parse(&self, subject: &ToSolve) -> Result<Arc<Game>> {
        let game = &self.entry(subject)?.game;
        match &subject.text {
            Some(text) => Game::parse(&game.name, &game.path, text).map(Arc::new),
            None => Ok(game.clone()),
        }
    }
}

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

pub fn start(job: &Errand, _: &Nothing) -> Answered<Start> {
    let Library { entries, first_view } = &job.workbench.library;
    let listed = |GameListing { key, game, rule }: &GameListing| Listed {
        key: key.clone(),
        name: game.name.clone(),
        title: game.title.clone(),
        group: match () {
            () if *key != game.name => "Your file",
            () if game.has_board() => "Chips on a board",
            () => "Heaps, lists and graphs",
        },
        text: game.text.clone(),
        rule: rule.clone(),
    };
    Ok(Start { games: entries.iter().map(listed).collect(), view: first_view.clone() })
}

#[derive(Deserialize)]
pub struct Request {
    pub view: View,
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

pub fn describe(job: &Errand, Request { view }: &Request) -> Answered<GameControls> {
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

/// The comment at the top of the file, which by custom tells the rules, and the source.
fn about(game: &Game) -> String {
    let comment = game.text.lines().map_while(|line| line.strip_prefix('#'));
    let source = game.source.as_ref().map(|source| format!("({source})"));
    printable(&Vec::from_iter(comment.chain(source.as_deref())).join(" "))
}

fn hint(game: &Game) -> String {
    let slot = game.schema.slots().last().expect("a game has a chip or a variable");
    let number = if slot.is_list { format!("sum({})", slot.name) } else { slot.name.clone() };
    match () {
        () if game.is_scoring() => format!("score 0 if {number} == 0"),
        () if game.has_sums() => format!("grundy {number} % 3"),
        () if game.treats_players_alike() => {
            format!("Previous if {number} % 2 == 0\nNext otherwise")
        }
        () => format!("Alice if {number} % 2 == 0\nBob otherwise"),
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
