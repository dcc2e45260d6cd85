//! A table to be read, and what the command line says of it.

use std::sync::Arc;

use super::{TableFormat, TableInput};
use crate::game::{Game, Sweep};
use crate::position::Size;

#[derive(Clone)]
pub struct TableFile {
    pub game: Arc<Game>,
    pub(super) input: TableInput,
    pub(super) format: TableFormat,
    /// Sorted. If there are any, rows of other sizes are passed over; a single one stands in for
    /// missing columns.
    pub(super) sizes: Vec<Size>,
    /// By parameter: the same for the values that were set.
    pub(super) params: Vec<Vec<i64>>,
    /// Whether the sweep's window was asked for, so that rows outside it are passed over.
    pub(super) names_window: bool,
    pub(super) sweep: Sweep,
    /// The most bytes that a scan keeps.
    pub memory: u128,
}

impl TableFile {
    /// A scan may take half of `memory`, and leaves the rest to whoever reads its batches.
    pub fn new(input: TableInput, format: TableFormat, sweep: Sweep, memory: u128) -> Self {
        Self {
            game: sweep.game().clone(),
            input,
            format,
            sizes: sweep.sizes().collect(),
            params: sweep.values_set(),
            names_window: false,
            sweep,
            memory: memory / 2,
        }
    }

    pub fn within_window(self, names_window: bool) -> Self {
        Self { names_window, ..self }
    }

    pub fn name(&self) -> String {
        self.input.name()
    }

    /// Whether it was said which positions the table must have.
    pub(super) fn names_extent(&self) -> bool {
        self.names_window || !self.sizes.is_empty()
    }
}
