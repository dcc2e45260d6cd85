//! A solved table, whichever engine made it.

use std::ops::Range;

use super::{Tablebase, slab};
use crate::error::Result;
use crate::game::{Arena, Batch, BatchBuffer};
use crate::position::{Evaluation, Position, Side, Value};

/// The most rows in a block: as text, few enough to stay in cache.
const BLOCK_ROWS: usize = 1 << 13;

pub struct Solution {
    pub arena: Arena,
    values: Storage,
}

enum Storage {
    Dense(Box<slab::DenseTable>),
    Explored(Box<Tablebase>),
}

/// Consecutive rows of the table.
pub struct Block {
    turn: Side,
    extent: BlockRows,
    /// Of the rows with its side to move.
    pub share: f64,
}

enum BlockRows {
    Slabs(slab::SlabRange),
    Rows(Range<usize>),
}

/// One thread's room for making batches.
#[derive(Default)]
pub struct Scratch {
    pub(super) batcher: slab::Batcher,
    buffer: BatchBuffer,
}

impl Solution {
    pub(super) fn dense(arena: Arena, table: slab::DenseTable) -> Self {
        Self { arena, values: Storage::Dense(table.into()) }
    }

    pub(super) fn explored(arena: Arena, table: Tablebase) -> Self {
        Self { arena, values: Storage::Explored(table.into()) }
    }

    /// `None` for a legal position that the table does not reach.
    pub fn evaluate(&self, position: &Position) -> Result<Option<Evaluation>> {
        match &self.values {
            Storage::Dense(table) => Ok(Some(table.evaluation(position))),
            Storage::Explored(table) => table.evaluate(&self.arena, position),
        }
    }

    /// `None` if the position is not legal, not reached, or in doubt.
    #[inline]
    pub fn value(&self, position: &Position) -> Option<Value> {
        self.arena.is_legal(position).ok().filter(|&legal| legal)?;
        match &self.values {
            Storage::Dense(table) => Some(table.value(position)),
            Storage::Explored(_) => self.evaluate(position).ok()??.value(),
        }
    }

    /// Splits the rows with one side to move into blocks, in table order.
    pub fn blocks(&self, turn: Side) -> Box<dyn Iterator<Item = Block> + Send> {
        match &self.values {
            Storage::Dense(table) => Box::new(table.blocks_in_order().map(move |block| Block {
                turn,
                share: block.share,
                extent: BlockRows::Slabs(block),
            })),
            Storage::Explored(table) => {
                let count = table.row_count(turn);
                Box::new((0..count).step_by(BLOCK_ROWS).map(move |first| {
                    let rows = first..count.min(first + BLOCK_ROWS);
                    Block {
                        turn,
                        share: rows.len() as f64 / count as f64,
                        extent: BlockRows::Rows(rows),
                    }
                }))
            }
        }
    }

    /// Shows `visit` a block's rows, in order.
    pub fn visit(
        &self,
        block: &Block,
        scratch: &mut Scratch,
        visit: &mut dyn FnMut(&Batch) -> Result<()>,
    ) -> Result<()> {
        match (&self.values, &block.extent) {
            (Storage::Dense(table), BlockRows::Slabs(slabs)) => {
                table.visit_in_order(&self.arena, block.turn, slabs, &mut scratch.batcher, visit)
            }
            (Storage::Explored(table), BlockRows::Rows(rows)) => {
                table.visit(&self.arena, block.turn, rows.clone(), &mut scratch.buffer, visit)
            }
            _ => unreachable!("a block comes from the solution that it is of"),
        }
    }
}
