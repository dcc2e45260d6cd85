//! A solved table, whichever engine made it.

use std::ops::Range;

use super::slab;
use crate::error::Result;
use crate::game::{Arena, VisitBatch};
use crate::position::{Evaluation, Position, Side, Value};

/// The most rows in a block: as text, few enough to stay in cache.
const BLOCK_ROWS: usize = 1 << 13;

pub struct Solution {
    pub arena: Arena,
    values: Storage,
}

enum Storage {
    Dense(Box<slab::DenseTable>),
    Rows(Box<dyn RowTable>),
}

/// A table in which each row has a numbered place. A place may be empty.
pub trait RowTable: Send + Sync {
    /// `None` for a legal position that the table does not reach.
    fn evaluate(&self, arena: &Arena, position: &Position) -> Result<Option<Evaluation>>;

    fn places(&self, turn: Side) -> usize;

    fn visit(
        &self,
        arena: &Arena,
        turn: Side,
        places: Range<usize>,
        show: VisitBatch,
    ) -> Result<()>;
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
}

impl Solution {
    pub(super) fn dense(arena: Arena, table: slab::DenseTable) -> Self {
        Self { arena, values: Storage::Dense(table.into()) }
    }

    pub(super) fn of_rows(arena: Arena, table: Box<dyn RowTable>) -> Self {
        Self { arena, values: Storage::Rows(table) }
    }

    /// `None` for a legal position that the table does not reach.
    pub fn evaluate(&self, position: &Position) -> Result<Option<Evaluation>> {
        match &self.values {
            Storage::Dense(table) => Ok(Some(table.evaluation(position))),
            Storage::Rows(table) => table.evaluate(&self.arena, position),
        }
    }

    /// `None` if the position is not legal, not reached, or in doubt.
    #[inline]
    pub fn value(&self, position: &Position) -> Option<Value> {
        self.arena.is_legal(position).ok().filter(|&legal| legal)?;
        match &self.values {
            Storage::Dense(table) => Some(table.value(position)),
            Storage::Rows(_) => self.evaluate(position).ok()??.value(),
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
            Storage::Rows(table) => {
                let count = table.places(turn);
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
    pub fn visit(&self, block: &Block, scratch: &mut Scratch, visit: VisitBatch) -> Result<()> {
        match (&self.values, &block.extent) {
            (Storage::Dense(table), BlockRows::Slabs(slabs)) => {
                table.visit_in_order(&self.arena, block.turn, slabs, &mut scratch.batcher, visit)
            }
            (Storage::Rows(table), BlockRows::Rows(rows)) => {
                table.visit(&self.arena, block.turn, rows.clone(), visit)
            }
            _ => unreachable!("a block comes from the solution that it is of"),
        }
    }
}
