//! A solved board, kept whole.

use std::ops::Range;

use super::batcher::Batcher;
use super::grundy;
use super::method::Method;
use super::run::{Run, VisitRun, run_lanes};
use super::site::{Site, SlabContext, SlabLayout};
use super::values::{MAX_RUN, SlabStore};
use crate::error::Result;
use crate::game::{Arena, VisitBatch};
use crate::parallel::each;
use crate::position::{Amount, Evaluation, Layout, Position, Side, Value, bit};
use crate::solve::{Progress, Solver};

/// The most places in a block: a multiple of 64, and as text small enough to stay in cache.
const BLOCK: usize = MAX_RUN / 4;

/// Some lanes of some slabs.
pub struct SlabRange {
    slabs: Range<usize>,
    lanes: Range<usize>,
    /// Of one side's places.
    pub share: f64,
}

impl SlabRange {
    /// Those whose outer chips are legal and in order.
    fn listed_sites(&self, context: SlabContext) -> impl Iterator<Item = Site> {
        let is_sorted = move |site: &Site| context.first_sorted_lane(site) < context.layout.lanes();
        let sites = self.slabs.clone().map(move |slab| context.site(slab));
        sites.filter(Site::is_legal).filter(is_sorted)
    }
}

pub struct DenseTable {
    slabs: SlabLayout,
    /// The same places with the last chip as the inner one.
    in_order: SlabLayout,
    store: Box<dyn SlabStore>,
    /// By place; the same for either side to move.
    grundy: Option<Vec<u32>>,
}

impl DenseTable {
    /// The arena must be surveyed.
    pub fn solve(
        arena: &Arena,
        solver: &Solver,
        spare_memory: u128,
        progress: Progress,
    ) -> Result<DenseTable> {
        let method = Method::of(arena, solver);
        let slabs = SlabLayout::new(arena, method.inner(arena));
        let context = slabs.context(arena);
        let grundy = solver.grundy.then(|| grundy::values(context, solver.deadline)).transpose()?;
        let store = method.solve(context, solver, spare_memory, progress)?;
        Ok(DenseTable { slabs, in_order: SlabLayout::new(arena, arena.chips() - 1), store, grundy })
    }

    /// The value of a legal position.
    #[inline]
    pub fn value(&self, position: &Position) -> Value {
        let (slab, lane) = self.slabs.layout.locate(position);
        self.store.values(position.turn, slab).get(position.turn, lane)
    }

    /// For chips that may stand as they do: the value, if the table lists the position.
    fn listed_value(&self, position: &Position) -> Option<Value> {
        let (slab, lane) = self.slabs.layout.locate(position);
        let values = self.store.values(position.turn, slab);
        values.listed().is_none_or(|it| bit(it, lane)).then(|| values.get(position.turn, lane))
    }

    pub fn evaluation(&self, position: &Position) -> Evaluation {
        let grundy =
            self.grundy.as_ref().map(|values| values[self.slabs.layout.place(position)].into());
        Evaluation {
            grundy: grundy.map_or(Amount::None, Amount::Known),
            ..self.value(position).into()
        }
    }

    /// Shows `visit` a block of the solver's own layout.
    fn visit_runs(
        &self,
        arena: &Arena,
        turn: Side,
        block: &SlabRange,
        mut visit: impl FnMut(&Run) -> Result<()>,
    ) -> Result<()> {
        let context = self.slabs.context(arena);
        for site in block.listed_sites(context) {
            let values = self.store.values(turn, site.index);
            let grundy = self.grundy.as_ref().map(|it| &it[context.layout.places_of(site.index)]);
            visit(&Run { turn, lanes: block.lanes.clone(), grundy, context, site: &site, values })?;
        }
        Ok(())
    }

    pub fn blocks_in_order(&self) -> impl Iterator<Item = SlabRange> + Send + use<> {
        blocks(&self.in_order.layout)
    }

    /// Shows `visit` one of [`DenseTable::blocks_in_order`].
    pub fn visit_in_order(
        &self,
        arena: &Arena,
        turn: Side,
        block: &SlabRange,
        batcher: &mut Batcher,
        visit: VisitBatch,
    ) -> Result<()> {
        if self.slabs.layout.is_in_table_order() {
            return self.visit_runs(arena, turn, block, |run| batcher.split(run, visit));
        }
        let context = self.in_order.context(arena);
        for site in block.listed_sites(context) {
            let value = |position: &Position| self.listed_value(position);
            batcher.probe(context, &site, turn, block.lanes.clone(), value, visit)?;
        }
        Ok(())
    }

    pub(super) fn for_each_run(
        &self,
        arena: &Arena,
        solver: &Solver,
        progress: Progress,
        visit: VisitRun,
    ) -> Result<()> {
        let visit_block = |block: SlabRange| {
            solver.deadline.check()?;
            Side::BOTH.into_iter().try_for_each(|it| self.visit_runs(arena, it, &block, visit))?;
            progress(block.share);
            Ok(())
        };
        each(solver.parallel, blocks(&self.slabs.layout), visit_block).map(drop)
    }
}

/// Splits one side's places into blocks, in the layout's order.
fn blocks(layout: &Layout) -> impl Iterator<Item = SlabRange> + Send + use<> {
    let lanes = layout.lanes();
    let places = layout.per_side() as f64;
    run_lanes(layout.slabs(), (BLOCK / lanes).max(1)).flat_map(move |slabs| {
        run_lanes(lanes, BLOCK).map(move |lanes| {
            let share = (slabs.len() * lanes.len()) as f64 / places;
            SlabRange { slabs: slabs.clone(), lanes, share }
        })
    })
}
