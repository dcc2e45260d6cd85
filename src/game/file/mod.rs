//! The game file: its keys, and the checks on them.

mod actions;
mod chips;
mod contest;
mod keys;
mod section;
mod state;

use toml::de::DeTable;

#[cfg(test)]
pub use keys::FIGURE_KEYS;

use super::{Common, Contest, End, Figure, Game, Meeting, Param, Winner};
use crate::error::{Mistake, Result};
use crate::position::{Outcome, Side, Size, Wrap};
use crate::text::{MAX_SOURCE_BYTES, check_length};
use keys::{END_KEYS, PLAIN_KEYS, SECTIONS, is_name, misplaced};
use section::{KeyValue, Read, Section};

/// The newest version of the file format.
const FORMAT: i64 = 1;
const MAX_ENDS: usize = 1000;
const DEFAULT_SIZE: Size = Size { h: 8, w: 8 };
const DEFAULT_UPTO: i64 = 20;

impl Game {
    /// Reads a game file. `name` is the game's, and errors call the file `path`.
    pub fn parse(name: &str, path: &str, text: &str) -> Result<Game> {
        check_length(path, "game file", text.len(), MAX_SOURCE_BYTES)?;
        let text = text.trim_start_matches('\u{feff}');
        read_game(name, path, text).map_err(|mistake| mistake.shown_in(path, text))
    }
}

fn read_game(name: &str, path: &str, text: &str) -> Read<Game> {
    let document = DeTable::parse(text).map_err(|error| not_toml(text, &error))?;
    let top = Section::new(document.get_ref(), text, 0..0);
    // A later format may have keys that are unknown here, so its number is checked first.
    top.read("format", check_format)?;
    let top = top.allow(&[PLAIN_KEYS, SECTIONS].concat(), misplaced)?;
    let mut game = read_plain_keys(name, path, text, &top)?;

    // Every name is declared before any formula is read.
    let chips = chips::declare_chips(&mut game, &top)?;
    top.read("params", |params| state::read_params(&mut game, params))?;
    let declared = top.read("state", |state| state::declare_variables(&mut game, state))?;
    let declared = declared.unwrap_or_default();
    if chips.is_empty() && declared.is_empty() {
        return Err(top.mistake(
            "this game has no chip and no variable; add a [[chip]] with `name`, `owner` and `moves`, or a [state]",
        ));
    }
    if game.has_board() {
        game.size = DEFAULT_SIZE;
    }
    // The meaning of the name `start` depends on whether there is one.
    game.start = top.get("start").map(|_| Vec::new());
    let upto = top.read("upto", state::read_upto)?.unwrap_or(DEFAULT_UPTO);
    game.common = own_common(&game, declared.iter().map(|it| it.upto.unwrap_or(upto))).into();

    top.read("let", |lets| state::read_lets(&mut game, lets))?;
    for variable in &declared {
        game.variables.push(state::read_variable(&game, variable)?);
    }
    top.read("board", |board| chips::read_board(&mut game, board))?;
    for entry in top.list("together", "together = [\"alice\"]")? {
        chips::read_together(&mut game, entry)?;
    }
    for (chip, section) in chips.iter().enumerate() {
        chips::read_chip(&mut game, chip, section)?;
    }
    for entry in top.list("move", "[[move]], with two pairs of brackets")? {
        game.actions.push(actions::read_action(&game, entry)?);
    }
    game.illegal = top.read("illegal", |entry| entry.formula(&game.position_scope()))?;
    game.start = top.read("start", |start| state::read_start(&game, start))?;
    game.listing_order = state::listing_order(&game)?;
    for entry in top.list("end", "[[end]], with two pairs of brackets")? {
        game.ends.push(read_end(&game, entry)?);
    }
    for entry in top.list("figure", "[[figure]], with two pairs of brackets")? {
        game.figures.push(read_figure(&game, entry)?);
    }
    game.contest =
        top.read("contest", |entry| contest::read_contest(&game, entry))?.unwrap_or_default();
    game.general_key = game.find_general_key();
    check_scores_and_sums(&game, &top)?;
    Ok(game)
}

fn not_toml(text: &str, error: &toml::de::Error) -> Mistake {
    let span = error.span().unwrap_or(0..0);
    let remedy = match text.get(span.clone()) {
        Some(key @ ("chip" | "move" | "end" | "figure")) => {
            format!("; write each as [[{key}]]")
        }
        _ => String::new(),
    };
    Mistake::new(span, format!("this is not TOML: {}{remedy}", error.message()))
}

/// With the file's own lists, and an `upto` for each variable.
fn own_common(game: &Game, upto: impl Iterator<Item = i64>) -> Common {
    let values = |param: &Param| Vec::from_iter(param.is_list().then(|| param.default.clone()));
    Common {
        has_board: game.has_board(),
        list_values: game.params.iter().map(values).collect(),
        upto: upto.collect(),
        horizon: None,
    }
}

/// A game with no more than the keys that stand above every section and need no formula.
fn read_plain_keys(name: &str, path: &str, text: &str, top: &Section) -> Read<Game> {
    let stuck =
        [("lose", Winner::Previous), ("draw", Winner::Fixed(Outcome::Draw)), ("win", Winner::Next)];
    let endless = [("draw", Outcome::Draw), ("alice", Outcome::Alice), ("bob", Outcome::Bob)];
    let friends = [("block", Meeting::Block), ("stack", Meeting::Stack)];
    let enemies =
        [("capture", Meeting::Capture), ("remove", Meeting::Capture), friends[0], friends[1]];
    Ok(Game {
        name: name.to_owned(),
        path: path.to_owned(),
        text: text.to_owned(),
        title: top.read("title", |entry| entry.text())?.unwrap_or(name).to_owned(),
        source: top.read("source", |entry| entry.text())?.map(String::from),
        stuck: top.read("stuck", |entry| entry.choice(&stuck))?.unwrap_or(Winner::Previous),
        endless: top.read("endless", |entry| entry.choice(&endless))?.unwrap_or(Outcome::Draw),
        enemies: top.read("enemies", |entry| entry.choice(&enemies))?.unwrap_or(Meeting::Capture),
        removes: top.get("enemies").and_then(|entry| entry.as_text()) == Some("remove"),
        friends: top.read("friends", |entry| entry.choice(&friends))?.unwrap_or(Meeting::Block),
        together: [false; 2],
        params: Vec::new(),
        size: Size { h: 1, w: 1 },
        size_formulas: None,
        origin: 1,
        wrap: Wrap::default(),
        walls: None,
        marks: Vec::new(),
        chips: Vec::new(),
        variables: Vec::new(),
        schema: Default::default(),
        lets: Vec::new(),
        actions: Vec::new(),
        illegal: None,
        start: None,
        listing_order: Vec::new(),
        ends: Vec::new(),
        figures: Vec::new(),
        contest: Contest::default(),
        common: Default::default(),
        general_key: None,
        is_table_only: false,
    })
}

fn check_scores_and_sums(game: &Game, top: &Section) -> Read<()> {
    if let Some(action) = game.actions.iter().find(|action| action.splits)
        && let Some(why) = game.why_not_impartial()
    {
        let message = format!("`split` needs Grundy values, and this game has none: {why}");
        return Err(Mistake::new(action.spans.parts.clone(), message));
    }
    if !game.is_scoring() {
        return Ok(());
    }
    if let Some(entry) = top.get("stuck").or(top.get("endless")) {
        let key = entry.key;
        return Err(entry.mistake(format!("the score decides a scoring game; remove `{key}`")));
    }
    for end in top.list("end", "")? {
        if let Some(winner) = end.section("")?.get("winner") {
            return Err(winner.mistake("the score decides a scoring game; give this end a `score`"));
        }
    }
    let has_side = |side| game.chips.iter().any(|chip| chip.owner == Some(side));
    if game.enemies == Meeting::Capture && !game.removes && Side::BOTH.into_iter().all(has_side) {
        return Err(top.mistake(
            "a capture cannot win a scoring game; set `enemies` to \"remove\", \"block\" or \"stack\"",
        ));
    }
    Ok(())
}

fn check_format(entry: KeyValue) -> Read<()> {
    match entry.integer()? {
        1..=FORMAT => Ok(()),
        ..1 => Err(entry.must_be("1")),
        later => Err(entry.mistake(format!(
            "this file has format {later}, and this chiplab reads up to format {FORMAT}; upgrade chiplab"
        ))),
    }
}

fn read_end(game: &Game, entry: KeyValue) -> Read<End> {
    let section = entry.section("[[end]]")?.allow(&END_KEYS, misplaced)?;
    if game.ends.len() == MAX_ENDS {
        return Err(
            section.mistake(format!("a game has at most {MAX_ENDS} ends; join some with `or`"))
        );
    }
    let winners = [
        ("alice", Winner::Fixed(Outcome::Alice)),
        ("bob", Winner::Fixed(Outcome::Bob)),
        ("draw", Winner::Fixed(Outcome::Draw)),
        ("previous", Winner::Previous),
        ("next", Winner::Next),
    ];
    let scope = game.position_scope();
    let when = section.require("when", "\"xa == h\"")?.formula(&scope)?;
    let score = section.read("score", |entry| entry.formula(&scope))?;
    let winner = match score {
        Some(_) => Winner::Fixed(Outcome::Draw),
        None => section.require("winner", "\"previous\"")?.choice(&winners)?,
    };
    Ok(End { when, winner, score })
}

fn read_figure(game: &Game, entry: KeyValue) -> Read<Figure> {
    let section = entry.section("[[figure]]")?.allow(keys::FIGURE_KEYS, misplaced)?;
    let name_entry = section.require("name", "\"by-offset\"")?;
    let name = name_entry.text()?;
    if !is_name(&name.replace(['-', '.'], "_"), 64) || name.starts_with(['-', '.']) {
        return Err(
            name_entry.must_be("fit for a file name: up to 64 letters, digits, `-`, `_` or `.`")
        );
    }
    if game.figures.iter().any(|figure| figure.name.eq_ignore_ascii_case(name)) {
        return Err(name_entry.mistake(format!("two figures are named `{name}`; rename one")));
    }
    let mut options = Vec::new();
    for entry in section.entries().filter(|entry| !["name", "caption"].contains(&entry.key)) {
        for item in entry.list("").unwrap_or_else(|_| vec![entry]) {
            options.push((entry.key.replace('_', "-"), item.text_or_integer()?));
        }
    }
    let caption = section.read("caption", |entry| entry.text())?.map(String::from);
    Ok(Figure { name: name.to_owned(), caption, options })
}
