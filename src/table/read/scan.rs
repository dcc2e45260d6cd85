//! One pass over a table.

use std::io::Read;

use super::columns::Record;
use super::opening::Opening;
use super::records::Records;
use super::validator::RowValidator;
use super::{Coverage, TableFile, grid};
use crate::error::Result;
use crate::game::VisitBatch;
use crate::solve::Progress;
use crate::table::Selection;

impl TableFile {
    /// Shows `visit` the selected rows, in the file's order.
    pub fn scan(
        &self,
        selection: &Selection,
        progress: Progress,
        visit: VisitBatch,
    ) -> Result<Coverage> {
        let bytes = self.input.open(progress)?;
        let mut validator = RowValidator::new(self, selection, visit);
        match self.format.grid {
            Some(labels) => grid::read(self, labels, bytes, &mut validator)?,
            None => self.read_rows(bytes, &mut validator)?,
        }
        validator.finish()
    }

    fn read_rows(&self, bytes: impl Read, validator: &mut RowValidator) -> Result<()> {
        let (mut records, mut columns) = Records::after_titles(self, bytes)?;
        validator.start(&columns)?;
        while records.advance()? {
            records.check_text()?;
            match columns.read(records.fields()).map_err(|cause| records.error(cause))? {
                Record::Row => validator.take(&columns.reader, records.line())?,
                Record::Other => {}
                Record::Header => match records.opening(self)? {
                    Opening::Header(next) => {
                        columns = next;
                        validator.start(&columns)?;
                    }
                    Opening::Title if self.format.names.is_some() => {}
                    _ if records.is_comment() => {}
                    Opening::Incomplete(cause) => return Err(records.error(cause)),
                    _ => {
                        let cause = "this is neither a row nor a whole header; mend or remove it";
                        return Err(records.error(cause));
                    }
                },
            }
        }
        Ok(())
    }
}
