//! A problem's input, written.

use super::case::{for_each_number, numbers_of};
use super::problem::Field;
use super::quantity::list_var;
use super::{Case, Problem};
use crate::error::{Result, bail};
use crate::formula::{Datum, Formula, Var};
use crate::game::Cases;
use crate::position::{column_slot, row_slot};

impl Problem {
    /// What a program reads in a run of these cases, which share their header.
    pub fn input<'c>(&self, cases: impl ExactSizeIterator<Item = &'c Case>) -> Result<String> {
        let mut cases = cases.peekable();
        let mut text = String::new();
        if self.contest.cases == Cases::Count {
            push_number(&mut text, cases.len() as i64);
        }
        if let Some(first) = cases.peek() {
            self.write_rows(&self.header_fields, first, &mut text)?;
        }
        if !text.is_empty() {
            end_line(&mut text);
        }
        for case in cases {
            self.write_case(case, &mut text)?;
        }
        text.extend(self.contest.last.iter().map(|last| format!("{}\n", last.trim())));
        Ok(text)
    }

    pub(super) fn header(&self, case: &Case) -> Result<String> {
        let mut text = String::new();
        self.write_rows(&self.header_fields, case, &mut text).map(|()| text)
    }

    pub(super) fn write_case(&self, case: &Case, text: &mut String) -> Result<()> {
        self.write_rows(&self.case_fields, case, text)?;
        end_line(text);
        Ok(())
    }

    /// Whether a program would stop at the case.
    pub(super) fn looks_like_closing_line(&self, case: &Case) -> Result<bool> {
        let Some(last) = &self.contest.last else { return Ok(false) };
        let mut text = String::new();
        self.write_case(case, &mut text)?;
        let mut tokens = text.split_whitespace();
        Ok(last.split_whitespace().all(|token| tokens.next() == Some(token)))
    }

    /// How a run's input is laid out, for a message.
    pub fn input_form(&self) -> String {
        let named = |rows: &[Vec<Field>]| {
            let row = |row: &Vec<Field>| Vec::from_iter(row.iter().map(|it| it.name(&self.game)));
            Vec::from_iter(rows.iter().map(|it| row(it).join(", "))).join("; ")
        };
        let case = named(&self.case_fields);
        let header = (!self.header_fields.is_empty()).then(|| named(&self.header_fields));
        let header = header.map_or(String::new(), |header| format!("`{header}`, then "));
        match (self.contest.cases, &self.contest.last) {
            (Cases::Count, _) => format!("a count, then {header}`{case}` for each case"),
            (Cases::Single, _) => format!("{header}one case `{case}`, with no count"),
            (Cases::Eof, None) => format!("{header}`{case}` for each case, with no count"),
            (Cases::Eof, Some(last)) => format!("{header}`{case}` for each case, then `{last}`"),
        }
    }

    /// Leaves the last line open.
    fn write_rows(&self, rows: &[Vec<Field>], case: &Case, text: &mut String) -> Result<()> {
        for (index, row) in rows.iter().enumerate() {
            if index > 0 {
                end_line(text);
            }
            for field in row {
                match field {
                    Field::Formula(formula) => self.write_value(formula, case, text)?,
                    Field::Cells(chip) => write_cells(*chip, case, text),
                }
            }
        }
        Ok(())
    }

    pub(super) fn letters(&self, var: Var) -> Option<&[char]> {
        let found = self.contest.letters.iter().find(|(list, _)| *list == var);
        found.map(|(_, letters)| &letters[..])
    }

    fn write_value(&self, formula: &Formula, case: &Case, text: &mut String) -> Result<()> {
        let value = case.datum(formula)?;
        let Some(letters) = list_var(formula).and_then(|var| self.letters(var)) else {
            write_datum(&value, text);
            return Ok(());
        };
        for number in numbers_of(&value) {
            let Some(letter) = usize::try_from(number).ok().and_then(|it| letters.get(it)) else {
                bail!(
                    "`{formula}` holds {number} at {}, and has letters only for 0..{}; add a letter, or a limit",
                    case.at(),
                    letters.len() - 1
                );
            };
            text.push(*letter);
        }
        text.push(' ');
        Ok(())
    }
}

/// A list of lists has a line for each.
fn write_datum(value: &Datum, text: &mut String) {
    match value {
        Datum::Items(rows) if rows.iter().all(|row| row.number().is_err()) => {
            for (index, row) in rows.iter().enumerate() {
                if index > 0 {
                    end_line(text);
                }
                write_datum(row, text);
            }
        }
        _ => for_each_number(value, &mut |number| push_number(text, number)),
    }
}

fn write_cells(chip: usize, case: &Case, text: &mut String) {
    let columns = &case.arena.columns;
    for (row, column) in columns.all_of(row_slot(chip)).zip(columns.all_of(column_slot(chip))) {
        [row, column].into_iter().for_each(|it| push_number(text, case.as_written().values()[it]));
    }
}

fn push_number(text: &mut String, number: i64) {
    text.push_str(itoa::Buffer::new().format(number));
    text.push(' ');
}

fn end_line(text: &mut String) {
    text.truncate(text.trim_end_matches(' ').len());
    text.push('\n');
}
