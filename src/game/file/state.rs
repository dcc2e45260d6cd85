//! The keys of a game of integers: `[params]`, `[state]`, `[let]` and `[start]`.

use super::keys::{VARIABLE_KEYS, is_name, misplaced};
use super::section::{KeyValue, Read};
use crate::error::{Mistake, excerpt, suggest};
use crate::formula::{Datum, Formula, Parser, Var, is_reserved};
use crate::game::param_values::{MAX_NESTING, too_deep};
use crate::game::{Game, Given, Param, Variable};
use crate::position::row_slot;

const MAX_PARAMS: usize = 64;
const MAX_VARIABLES: usize = 256;
const MAX_LETS: usize = 1000;

/// These stand beside the parameters and variables in a table's header or in JSON.
const TAKEN_NAMES: [&str; 13] = [
    "turn",
    "outcome",
    "depth",
    "grundy",
    "claimed",
    "actual",
    "claimed_depth",
    "actual_depth",
    "claimed_grundy",
    "actual_grundy",
    "claimed_score",
    "actual_score",
    "inconsistent",
];

/// Refuses the key of `entry` as the name of a new `kind` of thing, of which there are `count`.
fn check_name(game: &Game, entry: KeyValue, kind: &str, [count, most]: [usize; 2]) -> Read<()> {
    let name = entry.key;
    // Table headers are read in any letter case, unless two names differ in nothing else.
    let is = |other: &str| other.eq_ignore_ascii_case(name);
    let mut coordinates = game.schema.names().take(row_slot(game.chips.len()));
    let is_board_name = game.has_board() && ["h", "w"].into_iter().any(is);
    let is_wall_name = game.has_board() && kind == "parameter" && ["x", "y"].contains(&name);
    let problem = if !is_name(name, 32) || name.starts_with(|c: char| c.is_ascii_digit()) {
        "is not a name; use up to 32 letters, digits and `_`, with no digit first"
    } else if coordinates.any(is) || is_wall_name {
        "would shadow a coordinate; rename it"
    } else if is_reserved(name) || is_board_name || TAKEN_NAMES.into_iter().any(is) {
        "already has a meaning, in one letter case or another; rename it"
    } else if game.position_scope().is_taken(name) {
        "has the name of something else in this file; rename one of them"
    } else if count == most {
        return Err(entry.mistake(format!("a game has at most {most} {kind}s; remove some")));
    } else {
        return Ok(());
    };
    Err(entry.mistake(format!("the {kind} `{}` {problem}", excerpt(name))))
}

/// A key that was meant for the top of the file gets that remedy.
fn or_misplaced<T>(read: Read<T>, entry: KeyValue, section: &str) -> Read<T> {
    read.map_err(|mistake| match misplaced(entry.key) {
        Some(remedy) => entry.mistake(format!("`{}` is under {section} here; {remedy}", entry.key)),
        None => mistake,
    })
}

pub fn read_params(game: &mut Game, params: KeyValue) -> Read<()> {
    for entry in params.section("[params], then a line such as k = 3")?.entries() {
        check_name(game, entry, "parameter", [game.params.len(), MAX_PARAMS])?;
        let default = or_misplaced(read_datum(entry, 0), entry, "[params]")?;
        game.params.push(Param { name: entry.key.to_owned(), default });
    }
    Ok(())
}

fn read_datum(entry: KeyValue, nesting: usize) -> Read<Datum> {
    match entry.list("") {
        Ok(_) if nesting == MAX_NESTING => Err(entry.mistake(too_deep())),
        Ok(items) => {
            let items = items.into_iter().map(|item| read_datum(item, nesting + 1));
            items.collect::<Read<_>>().map(Datum::Items)
        }
        Err(_) => entry.integer().map(Datum::Number),
    }
}

pub fn read_upto(entry: KeyValue) -> Read<i64> {
    entry
        .integer()
        .ok()
        .filter(|&upto| upto >= 0)
        .ok_or_else(|| entry.must_be("a whole number from 0 up"))
}

/// A variable whose formulas are still to be read, since they may use the lets, which may use it.
pub struct Declared<'a> {
    range: KeyValue<'a>,
    count: Option<KeyValue<'a>>,
    is_sorted: bool,
    pub upto: Option<i64>,
}

pub fn declare_variables<'a>(game: &mut Game, state: KeyValue<'a>) -> Read<Vec<Declared<'a>>> {
    let mut declared = Vec::new();
    for entry in state.section("[state], then a line such as n = \"0..\"")?.entries() {
        check_name(game, entry, "variable", [declared.len(), MAX_VARIABLES])?;
        let mut variable = Declared { range: entry, count: None, is_sorted: false, upto: None };
        if entry.as_text().is_none() {
            let example = "n = \"0..\", or heap = { range = \"0..\", count = 3 }";
            let table = or_misplaced(entry.section(example), entry, "[state]")?;
            let table = table.allow(&VARIABLE_KEYS, |_| None)?;
            variable.range = table.require("range", "\"0..\"")?;
            variable.count = table.get("count");
            variable.is_sorted = table.read("sorted", |it| it.boolean())?.unwrap_or(false);
            variable.upto = table.read("upto", read_upto)?;
            if variable.is_sorted && variable.count.is_none() {
                return Err(table.mistake("`sorted` is for a list; add a `count`"));
            }
        }
        match variable.count {
            Some(_) => game.schema.push_list(entry.key, variable.is_sorted),
            None => game.schema.push_number(entry.key),
        }
        declared.push(variable);
    }
    Ok(declared)
}

pub fn read_lets(game: &mut Game, lets: KeyValue) -> Read<()> {
    for entry in lets.section("[let], then a line such as total = \"a + b\"")?.entries() {
        check_name(game, entry, "let", [game.lets.len(), MAX_LETS])?;
        let formula = or_misplaced(entry.any_formula(&game.position_scope()), entry, "[let]")?;
        game.lets.push((entry.key.to_owned(), formula.into()));
    }
    Ok(())
}

pub fn read_count(game: &Game, entry: KeyValue) -> Read<Formula> {
    if entry.integer().is_ok_and(|count| count < 0) {
        return Err(entry.mistake("`count` cannot be negative; write 0 or more"));
    }
    entry.formula(&game.board_scope())
}

pub fn read_variable(game: &Game, declared: &Declared) -> Read<Variable> {
    let slot = row_slot(game.chips.len()) + game.variables.len();
    let is_unknown = |var| match var {
        Var::Slot(other) => other >= slot,
        _ => matches!(var, Var::Turn | Var::Start),
    };
    let scope = game.position_scope().hiding(is_unknown, |name| {
        format!("`{name}` is not known here; a range sees the parameters and earlier variables")
    });
    let range = declared.range.parsed(scope, Parser::open_range);
    Ok(Variable {
        slot,
        range: or_misplaced(range, declared.range, "[state]")?,
        count: declared.count.map(|count| read_count(game, count)).transpose()?,
        is_sorted: declared.is_sorted,
    })
}

pub fn read_start(game: &Game, start: KeyValue) -> Read<Vec<Given>> {
    let scope = game.position_scope().hiding(
        |var| var == Var::Start,
        |name| format!("`{name}` depends on [start] itself; write the value without it"),
    );
    let chips = game.chips.iter().enumerate().map(|(at, chip)| (chip.name.as_str(), row_slot(at)));
    let variables = game.variables.iter().map(|it| (game.slot_name(it.slot), it.slot));
    let known = Vec::from_iter(variables.chain(chips));
    let given = |entry: KeyValue| {
        let Some(&(_, slot)) = known.iter().find(|(name, _)| *name == entry.key) else {
            let remedy = misplaced(entry.key).map(String::from);
            let remedy = remedy.unwrap_or_else(|| suggest(entry.key, known.iter().map(|it| it.0)));
            let name = excerpt(entry.key);
            return Err(entry.mistake(format!("`{name}` is no variable or chip; {remedy}")));
        };
        Ok(Given { slot, value: entry.any_formula(&scope)?, span: entry.span() })
    };
    start.section("[start], then a line such as n = 10")?.entries().map(given).collect()
}

/// Sorts the chips and variables topologically, and otherwise leaves them in table order.
pub fn listing_order(game: &Game) -> Read<Vec<usize>> {
    let given = |slot| game.given_for(slot).map(|at| &game.givens()[at]);
    let is_ready = |slot: usize, done: &[usize]| {
        let variable = game.variable_of(Var::Slot(slot)).map(|at| &game.variables[at]);
        let formulas: Vec<&Formula> = match given(slot) {
            Some(given) => vec![&given.value],
            None => variable.iter().flat_map(|it| it.range.iter().flatten()).collect(),
        };
        let mut needed = formulas.into_iter().flat_map(Formula::vars_read);
        needed
            .all(|var| !matches!(var, Var::Slot(other) if !done.contains(&game.first_slot(other))))
    };
    let mut waiting = Vec::from_iter(0..game.schema.slots().len());
    waiting.retain(|&slot| game.first_slot(slot) == slot);
    let mut order = Vec::new();
    while let Some(next) = waiting.iter().position(|&slot| is_ready(slot, &order)) {
        order.push(waiting.remove(next));
    }
    match waiting.into_iter().find_map(given) {
        None => Ok(order),
        Some(given) => Err(Mistake::new(
            given.span.clone(),
            "starts and ranges depend on each other in a circle here; give one of them a plain value",
        )),
    }
}
