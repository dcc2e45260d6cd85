//! Collects a file's rows into batches.

use super::row::Told;
use super::settings::SeenSetting;
use crate::error::{Result, bail};
use crate::formula::Var;
use crate::game::{Batch, BatchBuffer, MAX_LANES, VisitBatch};
use crate::position::{Evaluation, Position, Side};
use crate::table::{Filter, Selection};

/// In a batch, which so has fewer lanes where positions are very wide.
const MOST_NUMBERS: usize = 1 << 20;

/// A legal position, and what the table says of it.
pub struct StatedValue {
    pub setting_index: usize,
    pub position: Position,
    pub value: Evaluation,
    pub told: Told,
}

pub struct RowBatcher<'a> {
    table_name: String,
    selection: &'a Selection,
    filter: Filter,
    visit: VisitBatch<'a>,
    buffer: BatchBuffer,
    /// What the rows in the buffer have in common.
    kind: Option<(usize, Side, Told)>,
}

impl<'a> RowBatcher<'a> {
    pub fn new(table_name: String, selection: &'a Selection, visit: VisitBatch<'a>) -> Self {
        let filter = Filter::new(selection);
        Self { table_name, selection, filter, visit, buffer: BatchBuffer::default(), kind: None }
    }

    /// Adds a row, after handing on the batch that it cannot join.
    #[inline]
    pub fn push(&mut self, found: &[SeenSetting], entry: &StatedValue) -> Result<()> {
        let kind = Some((entry.setting_index, entry.position.turn, entry.told));
        if kind != self.kind || self.is_full(entry) {
            self.flush(found)?;
        }
        self.kind = kind;
        self.buffer.push(&entry.position, &entry.value);
        Ok(())
    }

    fn is_full(&self, entry: &StatedValue) -> bool {
        let lanes = self.buffer.lanes();
        lanes == MAX_LANES || lanes * entry.position.values().len() >= MOST_NUMBERS
    }

    pub fn flush(&mut self, found: &[SeenSetting]) -> Result<()> {
        let Some((setting_index, turn, told)) = self.kind.take() else { return Ok(()) };
        let arena = &found[setting_index].arena;
        for (var, name, is_told) in [
            (Var::Depth, "depth", told.depth),
            (Var::Grundy, "grundy", told.grundy),
            (Var::Score, "score", told.score),
        ] {
            if !is_told && self.selection.uses(var) {
                let remedy =
                    if arena.is_plain() { "use --board instead" } else { "use a fuller table" };
                bail!(
                    "--where uses `{name}`, and {} has no such column, or gaps in it; {remedy}",
                    self.table_name
                );
            }
        }
        self.buffer.flush(arena, turn, |batch| {
            let batch = Batch {
                setting_index,
                depths: batch.depths.filter(|_| told.depth),
                grundy: batch.grundy.filter(|_| told.grundy),
                scores: batch.scores.filter(|_| told.score),
                ..batch
            };
            self.filter.apply(&batch, &mut *self.visit)
        })
    }
}
