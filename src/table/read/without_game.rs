//! A table that comes with no game: its columns make one, with variables and no moves.

use std::fmt::Write;
use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

use super::fields::{integer, is_comment, is_ruler, outcome};
use super::plain_text::{MAX_LINE, PlainText};
use super::records::{MAX_TITLES, Records, SEPARATORS, split};
use super::roles::{ColumnRole, identifier, is_synonym};
use super::{TableFile, TableFormat, TableInput, grid};
use crate::error::{Result, bail, excerpt};
use crate::game::{Game, Sweep};

/// So many rows show which columns hold integers.
const SAMPLED_ROWS: usize = 100;
const SAMPLED_BYTES: u64 = 4 * MAX_LINE as u64;
/// What pandas calls a column of row numbers that it has read back.
const ROW_NUMBERS: &str = "Unnamed_0";

/// The game that the table's columns make; `None` if they are those of `usual`.
pub fn game_of(
    input: &TableInput,
    format: &TableFormat,
    usual: &Arc<Game>,
) -> Result<Option<Game>> {
    let names = match &format.names {
        _ if format.grid.is_some() => grid::names_without_game(format),
        Some(names) => names.clone(),
        None => match input.peek(|bytes| header(&first_lines(bytes)))? {
            Some(names) => names,
            None => {
                // Only its top is read, which needs no allowance of memory.
                let table = TableFile::new(input.clone(), format.clone(), Sweep::new(usual), 0);
                input.peek(|bytes| Records::after_titles(&table, bytes).map(drop))??;
                return Ok(None);
            }
        },
    };
    if usual.schema.names().all(|own| names.iter().any(|name| name.eq_ignore_ascii_case(own))) {
        return Ok(None);
    }
    with_columns(&input.name(), &names).map(Some)
}

fn with_columns(table: &str, names: &[String]) -> Result<Game> {
    let role = |name: &String| ColumnRole::of_common_name(name.as_bytes());
    let has = |wanted| names.iter().any(|name| role(name) == Some(wanted));
    let synonym = names.iter().find(|name| is_synonym(name)).filter(|_| !has(ColumnRole::Outcome));
    let is_variable = |name: &&String| {
        role(name).is_none() && Some(*name) != synonym && *name != TableFormat::SKIPPED
    };
    let mut text = "[state]\n".to_owned();
    for name in names.iter().filter(is_variable) {
        let _ = writeln!(text, "{} = '..'", identifier(name.as_bytes()));
        if Game::parse(table, table, &text).is_err() {
            bail!(
                "the column `{}` of {table} cannot be a variable, as the name is taken or too long, or there are too many; rename the columns with --columns, with _ for those to leave out",
                excerpt(name)
            );
        }
    }
    if !names.iter().any(|name| is_variable(&name)) {
        bail!(
            "{table} has no column for a variable; name the columns, as in --columns 'n, grundy'"
        );
    }
    if has(ColumnRole::Score) {
        text += "[[end]]\nwhen = 'false'\nscore = '0'\n";
    }
    Ok(Game { is_table_only: true, ..Game::parse(table, table, &text)? })
}

/// What cannot be read ends them, and is reported when the table is read in earnest.
fn first_lines(bytes: &mut dyn Read) -> Vec<Vec<u8>> {
    let Ok(text) = PlainText::new(bytes) else { return Vec::new() };
    let lines = BufReader::new(text.take(SAMPLED_BYTES)).split(b'\n').map_while(Result::ok);
    lines.take(MAX_TITLES as usize + SAMPLED_ROWS).collect()
}

/// The names of the values and of the integer columns, in the first line that heads such rows.
fn header(lines: &[Vec<u8>]) -> Option<Vec<String>> {
    let tries = (0..lines.len()).flat_map(|at| SEPARATORS.map(|separator| (at, separator)));
    tries.into_iter().find_map(|(at, separator)| as_header(&lines[at], &lines[at + 1..], separator))
}

fn as_header(line: &[u8], below: &[Vec<u8>], separator: u8) -> Option<Vec<String>> {
    let is_spaced = separator == b' ';
    let mut names = Vec::from_iter(split(line, separator).iter().map(|field| identifier(field)));
    names.retain(|name| !is_spaced || !name.is_empty());
    let role = |name: &String| ColumnRole::of_common_name(name.as_bytes());
    let is_outcome = |name: &String| role(name) == Some(ColumnRole::Outcome) || is_synonym(name);
    let is_value = |name: &String| {
        is_outcome(name) || matches!(role(name), Some(ColumnRole::Grundy | ColumnRole::Score))
    };
    // A title may well begin with `Grundy` or `Result`.
    let value = names.iter().position(is_value).filter(|&at| at > 0 || !is_spaced)?;
    let is_row = |row: &Vec<Vec<u8>>| {
        let fields = Vec::from_iter(row.iter().map(Vec::as_slice));
        fields.iter().any(|it| !it.is_empty()) && !is_comment(&fields) && !is_ruler(&fields)
    };
    let rows = below.iter().map(|line| split(line, separator)).filter(is_row);
    let mut rows = Vec::from_iter(rows.take(SAMPLED_ROWS));
    let texts = rows.iter().position(|row| row.iter().any(|field| integer(field).is_some()))?;
    if rows[..texts].iter().flatten().any(|field| is_value(&identifier(field))) {
        return None;
    }
    // R's `write.table` gives its row labels no name in the header.
    if rows.iter().all(|row| row.len() == names.len() + 1 && !row[names.len()].is_empty()) {
        rows.iter_mut().for_each(|row| drop(row.remove(0)));
    }
    let mostly = |holds: &dyn Fn(&Vec<Vec<u8>>) -> bool| {
        2 * rows.iter().filter(|row| holds(row)).count() >= rows.len()
    };
    let has_integers =
        |at: usize| mostly(&|row| row.get(at).is_some_and(|it| integer(it).is_some()));
    let ends_in_outcome =
        |row: &Vec<Vec<u8>>| row[value + 1..].iter().any(|it| outcome(it).is_some());
    let fits = |row: &Vec<Vec<u8>>| {
        row.len() > value
            && (!is_spaced
                || row.len().abs_diff(names.len()) <= 1
                    && !(is_outcome(&names[value]) && ends_in_outcome(row)))
    };
    let is_kept = |&(at, name): &(usize, &String)| {
        let is_named = !name.is_empty() && name != ROW_NUMBERS;
        role(name).is_some() || is_synonym(name) || is_named && has_integers(at)
    };
    let kept =
        Vec::from_iter(names.iter().enumerate().filter(is_kept).map(|(_, name)| name.clone()));
    (kept.len() > 1 && mostly(&fits)).then_some(kept)
}
