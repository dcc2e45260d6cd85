//! From a table's text to its records: titles and separators.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use csv::{ByteRecord, ReaderBuilder, Terminator};

use super::TableFile;
use super::columns::ColumnMap;
use super::fields::{is_comment, unwrapped};
use super::opening::{Opening, opening};
use super::plain_text::{BUFFER, MAX_LINE, PlainText, too_long, unreadable};
use super::roles::ColumnRole;
use crate::error::{Error, Result};
use crate::text::{check_text, grouped};

/// The most lines above the header.
pub const MAX_TITLES: u64 = 1000;
/// The buffer for trying a separator on a single line.
const ONE_LINE: usize = 256;
pub const SEPARATORS: [u8; 5] = *b",;\t| ";

/// The rows of a table. It lets no row grow without limit.
struct Body<'a> {
    text: Box<dyn Read + 'a>,
    tabs_are_spaces: bool,
    /// The bytes since the last row ended, other than line ends.
    row_length: usize,
}

impl Read for Body<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row_length > MAX_LINE {
            return Err(too_long());
        }
        let count = self.text.read(buffer)?;
        self.row_length += count;
        if self.tabs_are_spaces {
            buffer[..count].iter_mut().filter(|byte| **byte == b'\t').for_each(|byte| *byte = b' ');
        }
        Ok(count)
    }
}

pub struct Records<'a> {
    name: String,
    reader: csv::Reader<Body<'a>>,
    record: ByteRecord,
    /// The lines above the first that the reader was given.
    titles: u64,
}

impl<'a> Records<'a> {
    fn new(
        name: String,
        text: impl Read + 'a,
        separator: u8,
        titles: u64,
        capacity: usize,
    ) -> Self {
        let body = Body { text: Box::new(text), tabs_are_spaces: separator == b' ', row_length: 0 };
        let mut builder = ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .terminator(Terminator::Any(b'\n'));
        Self {
            name,
            reader: builder.buffer_capacity(capacity).from_reader(body),
            record: ByteRecord::new(),
            titles,
        }
    }

    /// Finds the header, or else the first row, and from it the separator and the columns.
    pub fn after_titles<'t>(
        table: &'t TableFile,
        bytes: impl Read + 'a,
    ) -> Result<(Self, ColumnMap<'t>)> {
        let name = table.name();
        let mut text =
            BufReader::new(PlainText::new(bytes).map_err(|cause| unreadable(&name, 1, &cause))?);
        let mut would_be_header = None;
        let mut undecodable = None;
        let mut titles = 0;
        while let Some(line) = next_line(&mut text, &name, titles + 1)? {
            if titles > MAX_TITLES {
                let within =
                    format!(" within the limit of {} lines above a header", grouped(MAX_TITLES));
                return Err(would_be_header
                    .or(undecodable)
                    .unwrap_or_else(|| no_table(table, &within)));
            }
            for separator in SEPARATORS {
                // A sentence that names the columns is a title, if a header follows it.
                if separator == b' '
                    && line.first().is_some_and(u8::is_ascii_alphabetic)
                    && starts_with_header(table, text.buffer())
                {
                    continue;
                }
                let mut alone = Records::new(name.clone(), &line[..], separator, titles, ONE_LINE);
                alone.advance()?;
                let encoding = alone.check_text();
                match alone.opening(table)? {
                    Opening::Title => undecodable = undecodable.or(encoding.err()),
                    Opening::Incomplete(cause) => {
                        would_be_header = match encoding {
                            Ok(()) => Some(alone.error(cause)),
                            Err(error) => would_be_header.or(Some(error)),
                        };
                    }
                    Opening::Row(columns) => {
                        would_be_header.map_or(encoding, Err)?;
                        let columns = columns.map_err(|cause| alone.error(cause))?;
                        let rows = Cursor::new(line.clone()).chain(text);
                        return Ok((Records::new(name, rows, separator, titles, BUFFER), columns));
                    }
                    Opening::Header(columns) => {
                        encoding?;
                        let rows = Records::new(name, text, separator, titles + 1, BUFFER);
                        return Ok((rows, columns));
                    }
                }
            }
            titles += 1;
        }
        Err(would_be_header.or(undecodable).unwrap_or_else(|| no_table(table, "")))
    }

    /// The record as the start of a table.
    pub fn opening<'t>(&self, table: &'t TableFile) -> Result<Opening<'t>> {
        let fields: Vec<&[u8]> = self.fields().collect();
        opening(table, &fields, self.is_spaced()).map_err(|cause| self.error(cause))
    }

    /// Refuses a record that is not text, unless it is a comment.
    #[inline]
    pub fn check_text(&self) -> Result<()> {
        match check_text(self.record.as_slice()) {
            Err(cause) if !self.is_comment() => Err(self.error(cause)),
            _ => Ok(()),
        }
    }

    pub fn is_comment(&self) -> bool {
        is_comment(&Vec::from_iter(self.fields()))
    }

    fn is_spaced(&self) -> bool {
        self.reader.get_ref().tabs_are_spaces
    }

    /// Moves to the next record, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        self.reader.get_mut().row_length = 0;
        let line = self.line() + 1;
        self.reader.read_byte_record(&mut self.record).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => unreadable(&self.name, line, cause),
            _ => self.error(error),
        })
    }

    /// The fields without padding or quotes. A run of spaces is one separator.
    pub fn fields(&self) -> impl Iterator<Item = &[u8]> + Clone {
        let spaced = self.is_spaced();
        self.record.iter().filter(move |field| !(spaced && field.is_empty())).map(unwrapped)
    }

    /// The line on which the record ends.
    pub fn line(&self) -> u64 {
        self.titles + self.reader.position().line() - 1
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(format!("{}, line {}: {cause}", self.name, self.line()))
    }
}

/// The fields of one line.
pub fn split(line: &[u8], separator: u8) -> Vec<Vec<u8>> {
    let mut alone = Records::new(String::new(), line, separator, 0, ONE_LINE);
    let is_record = alone.advance().is_ok_and(|is_record| is_record);
    alone.fields().filter(|_| is_record).map(Vec::from).collect()
}

/// Whether the first line that is not blank is a header.
fn starts_with_header(table: &TableFile, text: &[u8]) -> bool {
    let line = text.split(|&byte| byte == b'\n').find(|line| !line.trim_ascii().is_empty());
    SEPARATORS.into_iter().any(|separator| {
        let line = line.unwrap_or_default();
        let mut alone = Records::new(String::new(), line, separator, 0, ONE_LINE);
        alone.advance().is_ok_and(|is_record| is_record)
            && matches!(alone.opening(table), Ok(Opening::Header(_)))
    })
}

fn next_line(text: &mut impl BufRead, name: &str, number: u64) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let read = text.take(MAX_LINE as u64).read_until(b'\n', &mut line);
    match read.map_err(|cause| unreadable(name, number, &cause))? {
        0 => Ok(None),
        MAX_LINE => Err(unreadable(name, number, &too_long())),
        _ => Ok(Some(line)),
    }
}

fn no_table(table: &TableFile, within: &str) -> Error {
    if let Some(names) = &table.format.names {
        return Error::new(format!(
            "{} holds no row of `{}`{within}; check --columns, or for a grid add --grid",
            table.name(),
            names.join(", ")
        ));
    }
    let game = &table.game;
    let items = (0..game.schema.slots().len()).map(|slot| ColumnRole::Item(slot, 0).name(game));
    Error::new(format!(
        "{} holds no table of {}{within}; it needs the header `{},outcome`, or rows in that order; for any other table, give --columns or --grid",
        table.name(),
        game.name,
        [game.board_names(), items.collect()].concat().join(",")
    ))
}
