//! Makes a legal position of each of a table's rows, and hands on those that were asked for.

use std::collections::BTreeSet;

use super::allowance::Allowance;
use super::batches::{RowBatcher, StatedValue};
use super::columns::ColumnMap;
use super::depths::DepthEvidence;
use super::placement::Placement;
use super::row::RowReader;
use super::settings::{SeenSetting, SeenSettings};
use super::{Coverage, TableFile};
use crate::error::{Error, Result};
use crate::game::{Arena, VisitBatch};
use crate::position::Position;
use crate::table::Selection;
use crate::text::listed;

pub struct RowValidator<'a> {
    table: &'a TableFile,
    selection: &'a Selection,
    pub allowance: Allowance,
    settings: SeenSettings<'a>,
    depths: DepthEvidence,
    batcher: RowBatcher<'a>,
    notes: BTreeSet<String>,
    has_rows: bool,
}

impl<'a> RowValidator<'a> {
    pub fn new(table: &'a TableFile, selection: &'a Selection, visit: VisitBatch<'a>) -> Self {
        Self {
            table,
            selection,
            allowance: Allowance::new(table.memory),
            settings: SeenSettings::new(table),
            depths: DepthEvidence::new(table.game.endless),
            batcher: RowBatcher::new(table.name(), selection, visit),
            notes: BTreeSet::new(),
            has_rows: false,
        }
    }

    /// Before the rows of each header.
    pub fn start(&mut self, columns: &ColumnMap) -> Result<()> {
        self.notes.extend(columns.notes());
        self.settings.found.iter_mut().for_each(|setting| setting.placement = None);
        self.finish_depths()
    }

    fn finish_depths(&mut self) -> Result<()> {
        let emit = &mut |entry: &StatedValue| self.batcher.push(&self.settings.found, entry);
        self.depths.finish(&mut self.allowance, emit)
    }

    /// Takes the reader's last row, which is on this line.
    #[inline]
    pub fn take(&mut self, reader: &RowReader, line: u64) -> Result<()> {
        self.has_rows = true;
        match self.entry(reader, line) {
            Ok(Some(entry)) => {
                let emit =
                    &mut |entry: &StatedValue| self.batcher.push(&self.settings.found, entry);
                self.depths.take(entry, &mut self.allowance, emit)
            }
            Ok(None) => Ok(()),
            Err(cause) => Err(Error::new(format!("{}, line {line}: {cause}", self.table.name()))),
        }
    }

    /// `None` if the row was not asked for.
    #[inline]
    fn entry(&mut self, reader: &RowReader, line: u64) -> Result<Option<StatedValue>> {
        let row = &reader.row;
        let Some(index) = self.settings.index_of(&row.setting, &mut self.allowance)? else {
            return Ok(None);
        };
        let SeenSetting { arena, positions, placement } = &mut self.settings.found[index];
        let placement = match placement {
            Some(placement) => placement,
            vacant => {
                let placement = vacant.insert(Placement::new(arena, &reader.items)?);
                let names = placement.left_to_start.iter().map(|&it| arena.game.slot_name(it));
                let names = listed(names);
                if !names.is_empty() {
                    positions.is_of_starts = true;
                    self.notes.insert(format!(
                        "The table has no {names}, so its rows are read as starts."
                    ));
                }
                placement
            }
        };
        let position = placement.position(arena, row)?;
        arena.require_legal(&position)?;
        if !self.selection.has_turn(row.turn)
            || self.table.names_window && is_outside(arena, &position)
        {
            return Ok(None);
        }
        positions.insert(arena, &position, row.value.outcome, line, &mut self.allowance)?;
        Ok(Some(StatedValue { setting_index: index, position, value: row.value, told: row.told }))
    }

    pub fn finish(mut self) -> Result<Coverage> {
        self.finish_depths()?;
        self.batcher.flush(&self.settings.found)?;
        if self.settings.found.is_empty() && self.has_rows {
            let noun = if self.table.game.has_board() { "boards" } else { "settings" };
            self.notes.insert(format!(
                "All of the table's rows are of other {noun} than were asked for."
            ));
        }
        let mut coverage = self.settings.into_coverage(self.selection, &self.allowance)?;
        coverage.notes = self.notes.into_iter().collect();
        coverage.untold_depths = self.depths.untold;
        Ok(coverage)
    }
}

/// Whether the window leaves the position out. It bounds only the starts of a game that has them.
fn is_outside(arena: &Arena, position: &Position) -> bool {
    let mut windows = arena.game.variables.iter().zip(&arena.setting.common.upto);
    arena.game.start.is_none()
        && windows.any(|(variable, &upto)| {
            let mut values = arena.columns.all_of(variable.slot).map(|it| position.values()[it]);
            variable.is_open() && values.any(|value| value.saturating_abs() > upto)
        })
}
