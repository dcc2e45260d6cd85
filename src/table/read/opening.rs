//! Whether a line at the top of a file is a title, a header or a row, and the columns that it tells.

use super::TableFile;
use super::columns::{ColumnMap, gives_outcome};
use super::fields::{integer, is_comment, outcome};
use super::roles::{self, ColumnRole, SIDES};
use crate::error::{Error, Result, bail, excerpt};
use crate::formula::Var;
use crate::position::row_slot;

/// The most ignored columns that are named.
const MOST_NAMED: usize = 8;
/// A line that names this many columns is meant as a header.
const LEAST_NAMES: usize = 3;

/// What a line at the top of a file turns out to be.
pub enum Opening<'t> {
    Title,
    /// It looks like a header, but lacks a column.
    Incomplete(Error),
    Header(ColumnMap<'t>),
    /// The first row of a table that has no header.
    Row(Result<ColumnMap<'t>>),
}

/// The fields are `spaced` if spaces separate them.
pub fn opening<'t>(table: &'t TableFile, fields: &[&[u8]], spaced: bool) -> Result<Opening<'t>> {
    match &table.format.names {
        Some(names) => opening_with_names(table, names, fields),
        None if is_row(table, fields) => Ok(Opening::Row(without_header(table, fields))),
        None => header_or_title(table, fields, spaced),
    }
}

fn count_numbers(fields: &[&[u8]]) -> usize {
    fields.iter().filter(|field| integer(field).is_some()).count()
}

fn count_filled(fields: &[&[u8]]) -> usize {
    fields.iter().filter(|field| !field.is_empty()).count()
}

fn is_row(table: &TableFile, fields: &[&[u8]]) -> bool {
    let game = &table.game;
    let numbers = count_numbers(fields);
    let is_word = |field: &&[u8]| table.format.words.knows(field);
    let has_few_numbers = game.general_key.is_some();
    !game.is_table_only
        && fields.first().is_some_and(|it| integer(it).is_some() || outcome(it).is_some())
        && (numbers >= 2 && 2 * numbers >= count_filled(fields)
            || has_few_numbers && numbers == 1 && fields.iter().any(is_word))
}

fn header_or_title<'t>(
    table: &'t TableFile,
    fields: &[&[u8]],
    spaced: bool,
) -> Result<Opening<'t>> {
    let game = &table.game;
    let slots = game.schema.slots().len();
    let numbers = count_numbers(fields);
    let filled = count_filled(fields);
    let fields = if spaced { fields.strip_prefix(&[&b"#"[..]]).unwrap_or(fields) } else { fields };
    let roles = roles::of_header(game, fields);
    let known = roles.iter().filter(|&&role| role != ColumnRole::Extra).count();
    let is_all_known = known == filled.min(fields.len()) && known >= 2;
    let items = (0..slots).filter(|&slot| !(is_all_known && may_be_left_out(table, slot)));
    let missing = items.map(|slot| ColumnRole::Item(slot, 0)).filter(|role| !roles.contains(role));
    let missing = missing.chain((!gives_outcome(game, &roles)).then_some(ColumnRole::Outcome));
    let missing = Vec::from_iter(missing.map(|role| role.name(game)));
    if !missing.is_empty() {
        let lacks = format!(
            "the header has no column {}; rename its columns, or check that the table is of {}",
            missing.join(", "),
            game.name
        );
        let is_wide = !spaced && numbers == 0 && filled > slots;
        return Ok(if known >= LEAST_NAMES || is_wide {
            Opening::Incomplete(Error::new(lacks))
        } else {
            Opening::Title
        });
    }
    let extras = fields
        .iter()
        .zip(&roles)
        .filter(|(it, role)| **role == ColumnRole::Extra && !it.is_empty());
    let quoted =
        |(field, _): (&&[u8], _)| format!("`{}`", excerpt(&String::from_utf8_lossy(field)));
    let ignored = extras.take(MOST_NAMED).map(quoted).collect();
    ColumnMap::of_header(table, roles, ignored, spaced).map(Opening::Header)
}

/// With `--columns`, a header is one more title, unless it has those names in another order.
fn opening_with_names<'t>(
    table: &'t TableFile,
    names: &[String],
    fields: &[&[u8]],
) -> Result<Opening<'t>> {
    let filled = Vec::from_iter(fields.iter().copied().filter(|field| !field.is_empty()));
    let is_value = |field: &[u8]| integer(field).is_some() || table.format.words.knows(field);
    let values = filled.iter().filter(|field| is_value(field)).count();
    if !is_comment(fields)
        && filled.iter().any(|field| integer(field).is_some())
        && (fields.len() > 1 || names.len() == 1)
        && 2 * values >= filled.len()
        && (is_value(filled[0]) || fields.len() == names.len())
    {
        return Ok(Opening::Row(ColumnMap::named(table, names)));
    }
    let place = |field: &&[u8]| names.iter().position(|name| name.as_bytes() == *field);
    let places: Option<Vec<usize>> = filled.iter().map(place).collect();
    if places.is_some_and(|places| !places.is_sorted()) {
        bail!("this header has the names of --columns in another order; leave --columns out");
    }
    Ok(Opening::Title)
}

/// `[h w] [params] position outcome [values]`, with a turn anywhere before the outcome.
fn without_header<'t>(table: &'t TableFile, fields: &[&[u8]]) -> Result<ColumnMap<'t>> {
    let game = &table.game;
    if game.schema.slots().iter().any(|slot| slot.is_list) {
        let items = roles::all_of(game).filter(|role| matches!(role, ColumnRole::Item(..)));
        let names = Vec::from_iter(items.map(|role| role.name(game))).join(", ");
        bail!(
            "with no header, it cannot be told where a list ends; add one, or name each column, as in --columns '{names}, ..., outcome'"
        );
    }
    let slots = game.schema.slots().len();
    let is_word = |it: &&[u8]| table.format.words.knows(it) && integer(it).is_none() && *it != b"?";
    let last_word = fields.iter().rposition(is_word).unwrap_or(0);
    let turn = fields[..last_word].iter().position(is_word);
    let sides = if game.has_board() { SIDES } else { 0 };
    let has_column = |role: &ColumnRole| match *role {
        ColumnRole::Setting(index) => {
            index < SIDES || table.sweep.common().has_column(index - SIDES)
        }
        _ => false,
    };
    let mut roles = Vec::from_iter(roles::all_of(game).filter(has_column));
    let setting = (last_word - usize::from(turn.is_some())).checked_sub(slots);
    let Some(setting) = setting.filter(|count| [0, sides, roles.len()].contains(count)) else {
        let names = game.line_names().join(" ");
        bail!(
            "with no header, a row must be `{names}` and then Alice, Bob or Draw; mend the row, add a header, or name the columns, as in --columns 'n, k, outcome'"
        );
    };
    roles.truncate(setting);
    roles.extend((0..slots).map(|slot| ColumnRole::Item(slot, 0)));
    turn.into_iter().for_each(|at| roles.insert(at, ColumnRole::Turn));
    roles.push(ColumnRole::Outcome);
    roles.extend(game.has_depth().then_some(ColumnRole::Depth));
    if fields.len() == roles.len() + 1 {
        roles.extend(game.is_scoring().then_some(ColumnRole::Score));
        roles.extend(game.why_not_impartial().is_none().then_some(ColumnRole::Grundy));
    }
    ColumnMap::new(table, roles, true)
}

/// False if the slot is known to have several values. Otherwise each row's setting decides.
fn may_be_left_out(table: &TableFile, slot: usize) -> bool {
    let game = &table.game;
    let Some(chip) = game.chip_of(Var::Slot(slot)) else { return !game.is_table_only };
    let mut lengths = table.sizes.iter().map(|it| if slot == row_slot(chip) { it.h } else { it.w });
    game.is_given(slot)
        || game.chips[chip].count.is_some()
        || !table.sizes.is_empty() && lengths.all(|length| length == 1)
}
