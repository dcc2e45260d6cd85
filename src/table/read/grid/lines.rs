//! From a grid's text to lines of cells.

use std::io::Read;

use super::cells::{Cells, GridFlaw};
use crate::error::{Error, Result};
use crate::table::read::allowance::Allowance;
use crate::table::read::fields::{integer, is_ruler, unwrapped};
use crate::table::read::plain_text::{PlainText, unreadable};
use crate::text::{check_length, check_text};

const MAX_BYTES: usize = 64 << 20;
/// What a row takes beside its cells, and what a cell takes in a list that grows by doubling.
const ROW_BYTES: usize = 256;
const CELL_BYTES: usize = 2 * size_of::<&str>();
const OPENERS: [char; 2] = ['[', '{'];
const CLOSERS: [char; 2] = [']', '}'];
/// The first of these that the last line has separates the cells, or else spaces do.
const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];

#[derive(Default)]
pub struct GridLine<'t> {
    pub number: u64,
    pub cells: Vec<&'t str>,
    /// Whether only spaces separate them, and how many stand before the first.
    pub indent: Option<usize>,
    /// Whether `:` or `|` sets the first apart from the others.
    pub has_marked_label: bool,
    /// The empty lines since the line before.
    pub blanks_above: usize,
    pub is_under_ruler: bool,
}

impl<'t> GridLine<'t> {
    /// With no `separator`, spaces separate them.
    fn read_cells(&mut self, line: &'t str, separator: Option<char>) {
        if let Some(separator) = separator {
            self.cells = separated(line, separator);
            return;
        }
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        self.has_marked_label =
            first.ends_with([':', '|']) || matches!(words.next(), Some(":" | "|"));
        self.indent = Some(line.len() - line.trim_start().len());
        self.cells = tokens(line).collect();
    }
}

/// Charges for the text, and for the most that it can take as lines of cells.
pub fn text(name: &str, bytes: impl Read, allowance: &mut Allowance) -> Result<String> {
    let mut text = Vec::new();
    let read =
        PlainText::new(bytes).and_then(|it| it.take(MAX_BYTES as u64 + 1).read_to_end(&mut text));
    read.map_err(|cause| unreadable(name, text.split(|&it| it == b'\n').count() as u64, &cause))?;
    check_length(name, "grid", text.len(), MAX_BYTES)?;
    for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
        if let Some(cause) = check_text(line).err().filter(|_| !line.starts_with(b"#")) {
            return Err(Error::new(format!("{name}, line {number}: {cause}")));
        }
    }
    let charged = allowance.charge(text.iter().map(|&byte| most_bytes_for(byte)).sum());
    charged.map_err(|cause| Error::new(format!("{name}: {cause}")))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Any byte but a space may be a cell, and a line or a bracket may start a row.
fn most_bytes_for(byte: u8) -> usize {
    match char::from(byte) {
        ' ' => 1,
        c if c == '\n' || OPENERS.contains(&c) => ROW_BYTES,
        _ => 1 + CELL_BYTES,
    }
}

/// Without comments, rulers and empty lines, but with any titles.
pub fn split<'t>(text: &'t str, cells: Cells) -> Result<Vec<GridLine<'t>>, GridFlaw> {
    if let Some(start) = start_of_array(text) {
        return array(text, start);
    }
    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || SEPARATORS.contains(&c));
    let is_cells = |token: &str| cells.is_cell(token) || pieces(token).all(|it| cells.is_cell(it));
    let is_comment = |line: &str| {
        line.trim_start().starts_with('#') && (line.trim() == "#" || !tokens(line).all(is_cells))
    };
    let has_dashes = cells.words.knows(b"-");
    let is_rule = |line: &str| is_ruler(&[line.as_bytes()]) && (!has_dashes || line.contains("|-"));
    let is_aside = |line: &str| is_comment(line) || line.starts_with("```");
    let last = text.lines().rfind(|line| !is_blank(line) && !is_aside(line) && !is_rule(line));
    let last = last.unwrap_or_default();
    let separates = |&separator: &char| {
        !last.split(separator).any(|it| it.trim().contains(char::is_whitespace))
    };
    let separator = SEPARATORS.into_iter().find(|&it| last.trim().contains(it)).filter(separates);
    // A damaged row that begins with a wall must not pass for a comment.
    let is_like_last = |line: &str| {
        let [own, lasts] = [line, last].map(|line| match Vec::from_iter(tokens(line))[..] {
            [run] => pieces(run).collect(),
            ref several => several.to_vec(),
        });
        own.len() == lasts.len()
            && 2 * own.iter().filter(|it| cells.is_cell(it)).count() > own.len()
    };
    let mut lines = Vec::new();
    let mut next = GridLine::default();
    for (number, line) in (1..).zip(text.lines()) {
        if is_blank(line) {
            next.blanks_above += 1;
        } else if is_rule(line) {
            next.is_under_ruler = true;
        } else if !is_aside(line) || is_like_last(line) {
            next.number = number;
            next.read_cells(line, separator);
            lines.push(std::mem::take(&mut next));
        }
    }
    Ok(lines)
}

fn bare(cell: &str) -> &str {
    let cell = str::from_utf8(unwrapped(cell.trim().as_bytes())).unwrap_or(cell);
    let between =
        |mark| cell.strip_prefix(mark)?.strip_suffix(mark).filter(|it: &&str| !it.is_empty());
    ["'", "**", "`"].into_iter().find_map(between).unwrap_or(cell)
}

fn tokens(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || c == ':' || SEPARATORS.contains(&c);
    line.split(is_gap).filter(|token| !token.is_empty()).map(bare)
}

/// Each character as a cell.
pub fn pieces(token: &str) -> impl Iterator<Item = &str> {
    token.char_indices().map(|(at, c)| &token[at..at + c.len_utf8()])
}

fn separated(line: &str, separator: char) -> Vec<&str> {
    let framed = line.trim().strip_prefix('|').and_then(|inside| inside.strip_suffix('|'));
    let mut cells = Vec::from_iter(framed.unwrap_or(line).split(separator).map(bare));
    // A spreadsheet pads a title to the grid's width.
    if cells[1..].iter().all(|cell| cell.is_empty())
        && integer(cells[0].as_bytes()).is_none()
        && cells[0].len() > 1
    {
        cells.truncate(1);
    }
    cells
}

/// Two opening brackets in a row, or else one at the start of a line.
fn start_of_array(text: &str) -> Option<usize> {
    let mut openers = text.match_indices(OPENERS).map(|(at, _)| at);
    let nested = openers.clone().find(|&at| text[at + 1..].trim_start().starts_with(OPENERS));
    let begins_line = |&at: &usize| {
        text[..at].trim_end_matches(' ').chars().next_back().is_none_or(|c| c == '\n')
    };
    nested.or_else(|| openers.find(begins_line))
}

/// A row for each innermost pair of brackets, as Python, NumPy, Sage and Mathematica print them.
fn array(text: &str, start: usize) -> Result<Vec<GridLine<'_>>, GridFlaw> {
    let mut number = 1 + text[..start].matches('\n').count() as u64;
    let mut rows: Vec<GridLine> = Vec::new();
    let mut depth = 0;
    let mut row_start = None;
    let mut is_nested = false;
    let mut is_over = false;
    for (at, c) in text.char_indices().filter(|&(at, _)| at >= start) {
        let flaw = |cause: &str| Err(GridFlaw(number, cause.to_owned()));
        if text[at..].starts_with("...") || c == '…' {
            return flaw(
                "`...` stands for values that were left out; print the whole array, as with numpy.savetxt",
            );
        } else if OPENERS.contains(&c) {
            depth += 1;
            is_nested |= depth == 2;
            if depth > 2 || is_over {
                return flaw("this is more than one grid; keep one list of rows");
            }
            row_start = Some((at + 1, number));
        } else if CLOSERS.contains(&c) && depth > 0 {
            depth -= 1;
            is_over = is_nested && depth == 0;
            if let Some((from, number)) = row_start.take() {
                rows.push(GridLine {
                    number,
                    cells: tokens(&text[from..at]).collect(),
                    ..GridLine::default()
                });
            }
        }
        number += u64::from(c == '\n');
    }
    if depth > 0 {
        let line = rows.last().map_or(1, |row| row.number);
        return Err(GridFlaw(line, "a bracket is never closed; copy the whole array".to_owned()));
    }
    Ok(rows)
}
