//! Every wrong claim, as CSV.

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;

use serde_json::json;

use super::{Assessment, Claimant};
use crate::contest::Case;
use crate::error::Result;
use crate::formula::Datum;
use crate::game::{Arena, Game, Setting};
use crate::output::Output;
use crate::position::Position;
use crate::table::{Chunk, Header, Sink};

const CHUNK_BYTES: usize = 1 << 18;

pub struct Mismatches {
    game: Arc<Game>,
    destination: MismatchFile,
    gzip: bool,
    /// Rows that are not yet written. Those that wait for the header begin at the turn, and have the
    /// columns of their own setting.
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
        /// The setting of each stretch of rows, and where that starts in the text.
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
        let destination = std::mem::replace(&mut self.destination, MismatchFile::Closed);
        let MismatchFile::Waiting { output, mut checked, stretches } = destination else {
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
        let held = std::mem::take(&mut self.text);
        let ends = stretches.iter().skip(1).map(|&(_, start)| start).chain([held.len()]);
        for ((setting, start), end) in stretches.iter().zip(ends) {
            let arena = Arena::new(&self.game, setting.clone())?;
            let sources = header.sources(&arena);
            for row in held[*start..end].split_inclusive(|&byte| byte == b'\n') {
                let fields = Vec::from_iter(row.split(|&byte| byte == b','));
                let (turn, rest) = fields.split_at(1);
                let (position, answers) = rest.split_at(arena.columns.width());
                let padded = sources.iter().map(|column| column.map_or(&[][..], |it| position[it]));
                let row = [turn, &Vec::from_iter(padded), answers].concat();
                self.push_setting(&arena);
                self.text.extend(row.join(&b','));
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
            if stretches.last().is_none_or(|(setting, _)| *setting != arena.setting) {
                stretches.push((arena.setting.clone(), self.text.len()));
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
        if let MismatchFile::Closed = self.destination {
            self.text.clear();
        }
        self.flush_if_full()
    }

    fn flush_if_full(&mut self) -> Result<()> {
        if self.text.len() >= CHUNK_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let MismatchFile::Open(sink) = &mut self.destination else { return Ok(()) };
        match sink.put(Chunk::new(std::mem::take(&mut self.text), self.gzip)?) {
            Err(error) if error.is_closed_pipe() => self.destination = MismatchFile::Closed,
            written => written?,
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

fn push_fields(text: &mut Vec<u8>, fields: impl IntoIterator<Item = Option<impl Display>>) {
    for field in fields {
        let _ = field.map(|field| write!(text, "{field}"));
        text.push(b',');
    }
}
