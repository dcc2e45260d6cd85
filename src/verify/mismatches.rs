//! Every wrong claim, as CSV.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::sync::Arc;

use serde_json::json;
use tempfile::SpooledTempFile;

use super::{Assessment, Claimant};
use crate::contest::Case;
use crate::error::{Error, Result};
use crate::formula::Datum;
use crate::game::{Arena, Game, Setting};
use crate::output::Output;
use crate::position::Position;
use crate::table::{Chunk, Header, Sink};

const CHUNK_BYTES: usize = 1 << 18;
/// Further rows that wait for the header do so in a temporary file.
const MOST_WAITING_BYTES: usize = 4 << 20;

pub struct Mismatches {
    game: Arc<Game>,
    destination: MismatchFile,
    gzip: bool,
    /// Rows that are not yet handed to the destination.
    text: Vec<u8>,
    /// Whether each list parameter is written out. A program's cases have lists that no sweep numbers.
    spells_lists: bool,
    /// The columns that follow `claimed,actual`.
    has_depth: bool,
    has_grundy: bool,
    has_score: bool,
    has_line: bool,
}

enum MismatchFile {
    /// In a game with lists, the columns are known only once every setting is.
    Waiting {
        output: Output,
        checked: Vec<Setting>,
        /// They begin at the turn, and have the columns of their own setting.
        rows: SpooledTempFile,
        /// The setting of each stretch of them, and its number of rows.
        stretches: Vec<(Setting, usize)>,
    },
    Open(Sink),
    /// Its reader has left; the check goes on to its verdict.
    Closed,
}

impl Mismatches {
    pub fn new(output: Output, gzip: bool, game: &Arc<Game>, claimant: &Claimant) -> Result<Self> {
        let [has_depth, has_grundy, has_score] = match claimant {
            Claimant::Rule(rule) => {
                [rule.claims_depth(), rule.claims_grundy(), rule.claims_score()]
            }
            Claimant::Program(_) => [false; 3],
            Claimant::Solver(_) => {
                [game.has_depth(), game.why_not_impartial().is_none(), game.is_scoring()]
            }
        };
        let mut mismatches = Self {
            game: game.clone(),
            destination: MismatchFile::Waiting {
                output,
                checked: Vec::new(),
                rows: SpooledTempFile::new(MOST_WAITING_BYTES),
                stretches: Vec::new(),
            },
            gzip,
            text: Vec::new(),
            spells_lists: matches!(claimant, Claimant::Program(_)),
            has_depth,
            has_grundy,
            has_score,
            has_line: matches!(claimant, Claimant::Rule(_)),
        };
        let has_lists = game.schema.slots().iter().any(|slot| slot.is_list)
            || game.params.iter().any(|param| param.is_list());
        if !has_lists {
            mismatches.open()?;
        }
        Ok(mismatches)
    }

    /// Makes the columns those of a table of these settings.
    pub(super) fn note_settings(&mut self, settings: &[Setting]) {
        if let MismatchFile::Waiting { checked, .. } = &mut self.destination {
            checked.extend_from_slice(settings);
        }
    }

    /// Writes the header, and the rows that have waited for it.
    fn open(&mut self) -> Result<()> {
        self.flush()?;
        let destination = std::mem::replace(&mut self.destination, MismatchFile::Closed);
        let MismatchFile::Waiting { output, mut checked, mut rows, stretches } = destination else {
            self.destination = destination;
            return Ok(());
        };
        checked.extend(stretches.iter().map(|(setting, _)| setting.clone()));
        let mut header = Header::new(&self.game, &checked)?;
        if self.spells_lists {
            let size = ["h", "w"].into_iter().filter(|_| self.game.has_board());
            let params = self.game.params.iter().map(|param| param.name.as_str());
            header.setting = size.chain(params).map(String::from).collect();
        }
        let line = header.line(true, &self.last_columns())?;
        self.destination = MismatchFile::Open(Sink::new(output, &line, self.gzip)?);
        rows.rewind().map_err(cannot_hold)?;
        let mut rows = BufReader::new(rows).split(b'\n');
        for (setting, count) in stretches {
            let arena = Arena::new(&self.game, setting)?;
            let sources = header.sources(&arena);
            for row in rows.by_ref().take(count) {
                let row = row.map_err(cannot_hold)?;
                let fields = Vec::from_iter(row.split(|&byte| byte == b','));
                let (turn, rest) = fields.split_at(1);
                let (position, answers) = rest.split_at(arena.columns.width());
                let padded = sources.iter().map(|column| column.map_or(&[][..], |it| position[it]));
                let row = [turn, &Vec::from_iter(padded), answers].concat();
                self.push_setting(&arena);
                self.text.extend(row.join(&b','));
                self.text.push(b'\n');
                self.flush_if_full()?;
            }
        }
        Ok(())
    }

    fn last_columns(&self) -> Vec<&'static str> {
        let groups: [(bool, &[&str]); 5] = [
            (true, &["claimed", "actual"]),
            (self.has_depth, &["claimed_depth", "actual_depth"]),
            (self.has_grundy, &["claimed_grundy", "actual_grundy"]),
            (self.has_score, &["claimed_score", "actual_score"]),
            (self.has_line, &["line"]),
        ];
        groups.into_iter().filter(|&(has, _)| has).flat_map(|(_, names)| names).copied().collect()
    }

    /// `line` is the number of the rule's line.
    pub(super) fn push(
        &mut self,
        arena: &Arena,
        position: &Position,
        claimed: Option<Assessment>,
        actual: Assessment,
        line: Option<usize>,
    ) -> Result<()> {
        self.begin_row(arena, position);
        let text = &mut self.text;
        let answers = [claimed, Some(actual)];
        push_fields(text, answers.map(|answer| Some(answer?.outcome)));
        if self.has_depth {
            push_fields(text, answers.map(|answer| answer?.depth?));
        }
        if self.has_grundy {
            push_fields(text, answers.map(|answer| answer?.grundy));
        }
        if self.has_score {
            push_fields(text, answers.map(|answer| answer?.score));
        }
        if self.has_line {
            push_fields(text, [line]);
        }
        self.end_row()
    }

    /// For a program, whose answers may be numbers.
    pub(super) fn push_answers(
        &mut self,
        case: &Case,
        answers: [Option<impl Display>; 2],
    ) -> Result<()> {
        self.begin_row(&case.arena, &case.position);
        push_fields(&mut self.text, answers);
        self.end_row()
    }

    fn begin_row(&mut self, arena: &Arena, position: &Position) {
        if let MismatchFile::Waiting { stretches, .. } = &mut self.destination {
            match stretches.last_mut().filter(|(setting, _)| *setting == arena.setting) {
                Some((_, count)) => *count += 1,
                None => stretches.push((arena.setting.clone(), 1)),
            }
        } else {
            self.push_setting(arena);
        }
        let text = &mut self.text;
        push_fields(text, [Some(position.turn)]);
        push_fields(text, position.values().iter().copied().map(Some));
    }

    fn push_setting(&mut self, arena: &Arena) {
        if !self.spells_lists {
            return push_fields(&mut self.text, arena.setting.numbers().map(Some));
        }
        let field = |(_, value): (&str, Datum)| match value {
            Datum::Number(number) => Some(number.to_string()),
            list => Some(format!("\"{}\"", json!(list))),
        };
        push_fields(&mut self.text, arena.named_setting().map(field));
    }

    fn end_row(&mut self) -> Result<()> {
        self.text.pop();
        self.text.push(b'\n');
        self.flush_if_full()
    }

    fn flush_if_full(&mut self) -> Result<()> {
        if self.text.len() >= CHUNK_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let text = std::mem::take(&mut self.text);
        match &mut self.destination {
            MismatchFile::Waiting { rows, .. } => rows.write_all(&text).map_err(cannot_hold)?,
            MismatchFile::Open(sink) => match sink.put(Chunk::new(text, self.gzip)?) {
                Err(error) if error.is_closed_pipe() => self.destination = MismatchFile::Closed,
                written => written?,
            },
            MismatchFile::Closed => {}
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.open()?;
        self.flush()?;
        let MismatchFile::Open(sink) = self.destination else { return Ok(()) };
        match sink.finish() {
            Err(error) if error.is_closed_pipe() => Ok(()),
            finished => finished,
        }
    }
}

fn cannot_hold(cause: io::Error) -> Error {
    Error::io(format_args!("hold the mismatches in {}", std::env::temp_dir().display()), &cause)
}

fn push_fields(text: &mut Vec<u8>, fields: impl IntoIterator<Item = Option<impl Display>>) {
    for field in fields {
        let _ = field.map(|field| write!(text, "{field}"));
        text.push(b',');
    }
}
