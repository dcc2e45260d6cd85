//! From a table's text to its records: titles and separators.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder, Terminator};

use super::TableFile;
use super::columns::{Columns, Opening};
use super::fields::unwrapped;
use super::plain_text::{BUFFER, MAX_LINE, PlainText, too_long, unreadable};
use crate::error::{Error, Result, bail};
use crate::solve::Progress;

/// The most lines above the header.
const MAX_TITLES: u64 = 1000;
const SEPARATORS: [u8; 5] = *b",;\t| ";

/// Opens a file, or standard input for `-`, and reports the share of it that has been read.
pub fn open<'a>(path: &Path, progress: Progress<'a>) -> io::Result<Box<dyn Read + 'a>> {
    if path.as_os_str() == "-" {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok(Box::new(Metered { file, length, progress }))
}

struct Metered<'a> {
    file: File,
    length: u64,
    progress: Progress<'a>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if self.length > 0 {
            (self.progress)(count as f64 / self.length as f64);
        }
        Ok(count)
    }
}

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
    pub fn after_titles(table: &TableFile, bytes: impl Read + 'a) -> Result<(Self, Columns)> {
        let name = table.name();
        let mut text =
            BufReader::new(PlainText::new(bytes).map_err(|cause| unreadable(&name, 1, &cause))?);
        let mut would_be_header = None;
        for titles in 0..=MAX_TITLES {
            let mut line = Vec::new();
            let read = text.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line);
            match read.map_err(|cause| unreadable(&name, titles + 1, &cause))? {
                0 => break,
                MAX_LINE => return Err(unreadable(&name, titles + 1, &too_long())),
                _ => {}
            }
            for separator in SEPARATORS {
                // A sentence that names the columns is a title, if a header follows it.
                if separator == b' '
                    && line.first().is_some_and(u8::is_ascii_alphabetic)
                    && starts_with_header(table, text.buffer())
                {
                    continue;
                }
                let mut alone = Records::new(name.clone(), &line[..], separator, titles, 256);
                alone.advance()?;
                let fields: Vec<&[u8]> = alone.fields().collect();
                match Columns::opening(table, &fields, separator == b' ')
                    .map_err(|cause| alone.error(cause))?
                {
                    Opening::Title => {}
                    Opening::Incomplete(cause) => would_be_header = Some(alone.error(cause)),
                    Opening::Row(columns) => {
                        if let Some(error) = would_be_header {
                            return Err(error);
                        }
                        let columns = columns.map_err(|cause| alone.error(cause))?;
                        return Ok((
                            Records::new(
                                name,
                                Cursor::new(line.clone()).chain(text),
                                separator,
                                titles,
                                BUFFER,
                            ),
                            columns,
                        ));
                    }
                    Opening::Header(columns) => {
                        return Ok((
                            Records::new(name, text, separator, titles + 1, BUFFER),
                            columns,
                        ));
                    }
                }
            }
        }
        if let Some(error) = would_be_header {
            return Err(error);
        }
        let names = table.game.line_names().join(",");
        bail!(
            "{name} holds no table of {}; it needs the header `{names},outcome`, or rows in that order",
            table.game.name
        )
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
        let spaced = self.reader.get_ref().tabs_are_spaces;
        self.record
            .iter()
            .filter(move |&field| !(spaced && matches!(field, b"" | b"->")))
            .map(unwrapped)
    }

    /// The line on which the record ends.
    pub fn line(&self) -> u64 {
        self.titles + self.reader.position().line() - 1
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(format!("{}, line {}: {cause}", self.name, self.line()))
    }
}

/// Whether the first line that is not blank is a header.
fn starts_with_header(table: &TableFile, text: &[u8]) -> bool {
    let line = text.split(|&byte| byte == b'\n').find(|line| !line.trim_ascii().is_empty());
    SEPARATORS.into_iter().any(|separator| {
        let mut alone = Records::new(String::new(), line.unwrap_or_default(), separator, 0, 256);
        let is_record = alone.advance().is_ok();
        let opening = Columns::opening(table, &Vec::from_iter(alone.fields()), separator == b' ');
        is_record && matches!(opening, Ok(Opening::Header(_)))
    })
}
