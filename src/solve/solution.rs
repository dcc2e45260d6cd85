//! A solved board, kept whole.

use std::ops::Range;

use super::run::{MAX_RUN, Run, run_lanes};
use super::site::{Site, Terrain};
use super::values::{Store, Values};
use super::{Progress, Visit, plain};
use crate::error::Result;
use crate::game::Arena;
use crate::parallel::each;
use crate::position::{Layout, Position, Side, Value};

/// The most places in a block: a multiple of 64, and as text small enough to stay in cache.
const BLOCK: usize = MAX_RUN / 4;

/// Some lanes of some slabs.
pub struct Block {
    slabs: Range<usize>,
    lanes: Range<usize>,
}

pub struct Solution {
    pub arena: Arena,
    pub layout: Layout,
    pub(super) store: Box<dyn Store>,
    /// By place; the same for either side to move.
    pub(super) grundy: Option<Vec<u32>>,
}

impl Solution {
    /// `None` if the position is not legal.
    pub fn value(&self, position: &Position) -> Option<Value> {
        self.arena.is_legal(position).ok().filter(|&legal| legal)?;
        Some(self.legal_value(position))
    }

    /// The value of a position that is known to be legal.
    #[inline]
    pub fn legal_value(&self, position: &Position) -> Value {
        let (slab, lane) = self.layout.locate(position);
        self.store.values(position.turn, slab).get(position.turn, lane)
    }

    /// The Grundy value of a legal position, if they were asked for.
    pub fn grundy(&self, position: &Position) -> Option<u32> {
        self.grundy.as_ref().map(|values| values[self.layout.place(position)])
    }

    /// Shows `visit` a block of the solver's own layout, apart from slabs whose outer chips are
    /// illegal.
    fn visit(
        &self,
        turn: Side,
        block: &Block,
        mut visit: impl FnMut(&Run) -> Result<()>,
    ) -> Result<()> {
        let terrain = Terrain::new(&self.arena, &self.layout);
        for site in block.slabs.clone().map(|slab| terrain.site(slab)).filter(Site::is_legal) {
            let grundy = self
                .grundy
                .as_ref()
                .and_then(|values| values.chunks(self.layout.lanes()).nth(site.slab));
            let values = self.store.values(turn, site.slab);
            visit(&Run { turn, lanes: block.lanes.clone(), grundy, terrain, site: &site, values })?;
        }
        Ok(())
    }

    pub fn table_layout(&self) -> Layout {
        Layout::in_table_order(self.arena.grid, self.arena.chips())
    }

    /// Shows `visit` a block of [`Solution::table_layout`], in order.
    pub fn visit_in_order(
        &self,
        turn: Side,
        block: &Block,
        mut visit: impl FnMut(&Run) -> Result<()>,
    ) -> Result<()> {
        if self.layout.is_in_table_order() {
            return self.visit(turn, block, visit);
        }
        let layout = self.table_layout();
        let (terrain, mut entries) =
            (Terrain::new(&self.arena, &layout), vec![None; block.lanes.end]);
        for site in block.slabs.clone().map(|slab| terrain.site(slab)).filter(Site::is_legal) {
            let mut position = layout.position(turn, site.slab, 0);
            for (lane, cell) in block.lanes.clone().zip(layout.grid.cells_from(block.lanes.start)) {
                position.place(layout.inner, cell);
                entries[lane] = plain::entry_of(self.legal_value(&position));
            }
            let values = Values::Plain(&entries);
            visit(&Run {
                turn,
                lanes: block.lanes.clone(),
                grundy: None,
                terrain,
                site: &site,
                values,
            })?;
        }
        Ok(())
    }

    /// Splits one side's places into blocks, in the layout's order.
    pub fn blocks(layout: &Layout) -> impl Iterator<Item = Block> + Send + use<> {
        let lanes = layout.lanes();
        run_lanes(layout.slabs(), (BLOCK / lanes).max(1)).flat_map(move |slabs| {
            run_lanes(lanes, BLOCK).map(move |lanes| Block { slabs: slabs.clone(), lanes })
        })
    }

    /// The block's share of one side's places.
    pub fn share_of(&self, block: &Block) -> f64 {
        (block.slabs.len() * block.lanes.len()) as f64 / self.layout.per_side() as f64
    }

    pub(super) fn for_each_run(
        &self,
        parallel: bool,
        progress: Progress,
        visit: Visit,
    ) -> Result<()> {
        let visit_block = |block: Block| {
            Side::BOTH.into_iter().try_for_each(|turn| self.visit(turn, &block, visit))?;
            progress(self.share_of(&block));
            Ok(())
        };
        each(parallel, Self::blocks(&self.layout), visit_block).map(drop)
    }
}
