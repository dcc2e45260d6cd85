//! Reads positions as lines: a count perhaps, and then one to a line.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use super::named::{is_json, is_named};
use super::{Presets, Question};
use crate::error::{Error, Result, bail, excerpt};
use crate::table::{BUFFER, PlainText, integer, unreadable, unwrapped};
use crate::text::{self, check_text, counted};

/// The most queries that are held at a time, and about the most bytes of them and of their text.
const GROUP: usize = 1 << 16;
const GROUP_BYTES: usize = 16 << 20;
/// Enough for a list of a million large numbers.
const MAX_LINE: usize = 32 << 20;

pub struct NumberedQuestion {
    /// An error only where the source [survives errors](Queries::survives_errors).
    pub question: Result<Question>,
    pub line: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputSource {
    /// Numbered lines, which may start with their count.
    Stream,
    /// The same, typed by someone who waits for each answer.
    Terminal,
    /// The same, sent by a program that waits for each answer, and can take an error for one.
    Program,
    /// The value of an option.
    Argument,
}

pub struct Queries<'a> {
    name: &'a str,
    source: InputSource,
    text: BufReader<PlainText<'a>>,
    /// Lines that were read ahead, without their comments.
    ahead: VecDeque<Vec<u8>>,
    presets: &'a mut Presets,
    line: u64,
    /// The positions that the first line announces, and those so far.
    count: Option<u64>,
    read: u64,
}

impl<'a> Queries<'a> {
    pub fn new(
        name: &'a str,
        source: InputSource,
        bytes: impl Read + 'a,
        presets: &'a mut Presets,
    ) -> Result<Self> {
        let text = PlainText::new(bytes).map_err(|cause| unreadable(name, 1, &cause))?;
        let text = BufReader::with_capacity(BUFFER, text);
        Ok(Self {
            name,
            source,
            text,
            ahead: VecDeque::new(),
            presets,
            line: 0,
            count: None,
            read: 0,
        })
    }

    /// The next queries; none at the end. Only a stream with a count waits for more input than has
    /// come, so that a person or a program can ask one at a time.
    pub fn next_group(&mut self) -> Result<Vec<NumberedQuestion>> {
        let mut group = Vec::new();
        let mut bytes = 0;
        while group.is_empty() || group.len() < GROUP && bytes < GROUP_BYTES && self.has_more() {
            self.line += 1;
            let Some(code) = self.next_line()? else {
                self.check_count()?;
                break;
            };
            bytes += code.len();
            match self.question(&code).transpose() {
                Some(Err(cause)) if !self.survives_errors() => {
                    return Err(self.at_line(self.line, cause));
                }
                Some(question) => {
                    bytes += question.as_ref().map_or(0, Question::bytes);
                    group.push(NumberedQuestion { question, line: self.line });
                }
                None => {}
            }
        }
        Ok(group)
    }

    fn has_more(&self) -> bool {
        let is_due = self.source == InputSource::Stream && self.count.is_some();
        is_due || !self.ahead.is_empty() || !self.text.buffer().is_empty()
    }

    /// At the end of the input.
    fn check_count(&self) -> Result<()> {
        if let Some(count) = self.count.filter(|&count| self.read < count) {
            bail!(
                "{} has {}, and its count says {count}; mend the count, or leave it out",
                self.name,
                counted(self.read, "position")
            );
        }
        Ok(())
    }

    fn next_line(&mut self) -> Result<Option<Vec<u8>>> {
        match self.ahead.pop_front() {
            None => self.read_line(),
            line => Ok(line),
        }
    }

    /// The next line up to any comment; `None` at the end.
    fn read_line(&mut self) -> Result<Option<Vec<u8>>> {
        let line = self.line + self.ahead.len() as u64;
        let mut bytes = Vec::new();
        let read = self.text.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut bytes);
        match read.map_err(|cause| unreadable(self.name, line, &cause))? {
            0 => return Ok(None),
            MAX_LINE => bail!(
                "{}, line {line} is longer than the limit of {}; write one position on each line",
                self.name,
                text::bytes(MAX_LINE as u128)
            ),
            _ => bytes.truncate(bytes.iter().position(|&byte| byte == b'#').unwrap_or(bytes.len())),
        }
        Ok(Some(bytes))
    }

    /// Whether the lines after a bad one are still wanted.
    pub fn survives_errors(&self) -> bool {
        self.source == InputSource::Program
    }

    pub fn at_line(&self, line: u64, cause: Error) -> Error {
        let place = match self.source {
            InputSource::Argument => String::new(),
            _ => format!(", line {line}"),
        };
        Error::new(format!("{}{place}: {cause}", self.name))
    }

    fn question(&mut self, code: &[u8]) -> Result<Option<Question>> {
        check_text(code)?;
        let code = String::from_utf8_lossy(code);
        let is_bare = !is_named(&code) && !is_json(&code);
        let numbers = is_bare.then(|| self.numbers(&code)).transpose()?;
        match (numbers.as_deref(), self.count) {
            (Some([]), _) => return Ok(None),
            (Some(&[count @ (0..)]), None) if self.read == 0 && self.is_count(count)? => {
                self.count = Some(count as u64);
                return Ok(None);
            }
            (_, Some(count)) if self.read == count => {
                bail!("the count says {count}, and here is one more; mend it, or leave it out")
            }
            _ => self.read += 1,
        }
        match numbers {
            Some(numbers) => self.presets.of_numbers(&numbers).map(Some),
            None if is_json(&code) => self.presets.of_json(&code).map(Some),
            None => self.presets.of_names(&code).map(Some),
        }
    }

    /// Whether a number alone on the first line is the count. Where it could be a position too, it
    /// is the count only if just so many lines follow.
    fn is_count(&mut self, number: i64) -> Result<bool> {
        let may_be_position = self.presets.of_numbers(&[number]).is_ok();
        match self.source {
            InputSource::Argument => return Ok(false),
            InputSource::Stream if may_be_position => {}
            _ => return Ok(!may_be_position),
        }
        let mut following = 0;
        while following <= number
            && let Some(code) = self.read_line()?
        {
            following += i64::from(!code.trim_ascii().is_empty());
            self.ahead.push_back(code);
        }
        Ok(following == number && number > 0)
    }

    fn numbers(&self, code: &str) -> Result<Vec<i64>> {
        let fields = code.split(|it: char| it.is_whitespace() || ",;|[]\x1a".contains(it));
        let fields = fields.map(|field| unwrapped(field.as_bytes())).filter(|it| !it.is_empty());
        let number = |field: &[u8]| {
            integer(field).ok_or_else(|| {
                let field = excerpt(&String::from_utf8_lossy(field));
                let form = self.presets.form();
                Error::new(format!("`{field}` is not a whole number of 64 bits; {form}"))
            })
        };
        fields.map(number).collect()
    }
}
