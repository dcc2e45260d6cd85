//! A solved board, kept whole.

use std::ops::Range;

use super::run::{MAX_RUN, Run, run_lanes};
use super::site::Terrain;
use super::values::Store;
use super::{Progress, Visit};
use crate::error::Result;
use crate::game::Arena;
use crate::parallel::each;
use crate::position::{Layout, Position, Side, Value};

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
        let (slab, lane) = self.layout.locate(position);
        Some(self.store.values(position.turn, slab).get(position.turn, lane))
    }

    /// The Grundy value of a legal position, if they were asked for.
    pub fn grundy(&self, position: &Position) -> Option<u32> {
        self.grundy.as_ref().map(|values| values[self.layout.place(position)])
    }

    /// Shows `visit` some lanes of one slab, unless its outer chips are illegal.
    pub fn visit(
        &self,
        turn: Side,
        slab: usize,
        lanes: Range<usize>,
        visit: impl FnOnce(&Run) -> Result<()>,
    ) -> Result<()> {
        let terrain = Terrain::new(&self.arena, &self.layout);
        let site = terrain.site(slab);
        if !site.is_legal() {
            return Ok(());
        }
        let grundy = self.grundy.as_ref().and_then(|values| values.chunks(self.layout.lanes()).nth(slab));
        visit(&Run { turn, lanes, grundy, terrain, site: &site, values: self.store.values(turn, slab) })
    }

    /// Splits one side's places into blocks of about `size`, a multiple of 64, in the layout's
    /// order. A block is some lanes of some slabs.
    pub fn blocks(layout: &Layout, size: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<> {
        let lanes = layout.lanes();
        run_lanes(layout.slabs(), (size / lanes).max(1))
            .flat_map(move |slabs| run_lanes(lanes, size).map(move |lanes| (slabs.clone(), lanes)))
    }

    pub fn for_each_run(&self, parallel: bool, progress: Progress, visit: Visit) -> Result<()> {
        let blocks = Self::blocks(&self.layout, MAX_RUN);
        let visit_block = |(slabs, lanes): (Range<usize>, Range<usize>)| {
            for (slab, turn) in slabs.clone().flat_map(|slab| Side::BOTH.map(|turn| (slab, turn))) {
                self.visit(turn, slab, lanes.clone(), visit)?;
            }
            progress((slabs.len() * lanes.len()) as f64 / self.layout.per_side() as f64);
            Ok(())
        };
        each(parallel, blocks, visit_block).map(drop)
    }
}
