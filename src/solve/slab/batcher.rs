//! A slab's values as batches.

use std::ops::Range;

use super::ends::inner_columns;
use super::run::Run;
use super::site::{Site, SlabContext};
use crate::error::Result;
use crate::formula::Input;
use crate::game::{ABSENT, Batch, MAX_LANES, VisitBatch};
use crate::position::{Cell, Grid, MAX_CHIPS, Position, Side, Value};

#[derive(Default)]
pub struct Batcher {
    /// The inner chip's rows and columns for the lanes in `filled`, on that grid and from that
    /// first cell.
    coordinates: [Vec<i32>; 2],
    filled: Option<(Grid, Cell, Range<usize>)>,
    outcomes: Vec<i32>,
    depths: Vec<i32>,
}

/// Some lanes of a slab.
struct Stretch<'a> {
    context: SlabContext<'a>,
    site: &'a Site,
    turn: Side,
    lanes: Range<usize>,
    grundy: Option<&'a [u32]>,
}

impl Batcher {
    pub fn split(&mut self, run: &Run, visit: VisitBatch) -> Result<()> {
        let Run { context, site, turn, grundy, .. } = *run;
        let lanes = Stretch { context, site, turn, lanes: run.lanes.clone(), grundy };
        self.batches(lanes, |first, outcomes, depths| run.decode(first, outcomes, depths), visit)
    }

    /// For a slab that is not stored as one, and so has its positions looked up one by one.
    pub(super) fn probe(
        &mut self,
        context: SlabContext,
        site: &Site,
        turn: Side,
        lanes: Range<usize>,
        value: impl Fn(&Position) -> Option<Value>,
        visit: VisitBatch,
    ) -> Result<()> {
        let layout = context.layout;
        let mut position = layout.position(turn, site.index, 0);
        let decode = |first: usize, outcomes: &mut [i32], depths: &mut [i32]| {
            let cells = (first..).zip(layout.cells_from(first));
            for ((outcome, depth), (lane, cell)) in outcomes.iter_mut().zip(depths).zip(cells) {
                position.place(layout.inner, cell);
                let value = value(&position).filter(|_| context.is_legal(site, lane));
                *outcome = value.map_or(ABSENT, |value| value.outcome as i32);
                *depth = value.and_then(|value| value.depth).map_or(-1, |depth| depth as i32);
            }
        };
        self.batches(Stretch { context, site, turn, lanes, grundy: None }, decode, visit)
    }

    fn batches(
        &mut self,
        Stretch { context, site, turn, lanes, grundy }: Stretch,
        mut decode: impl FnMut(usize, &mut [i32], &mut [i32]),
        visit: VisitBatch,
    ) -> Result<()> {
        let SlabContext { arena, layout, .. } = context;
        let [xs, ys] = &mut self.coordinates;
        let wanted = Some((arena.grid, layout.cell(0), lanes.clone()));
        if self.filled != wanted {
            self.filled = wanted;
            xs.resize(lanes.len(), 0);
            ys.resize(lanes.len(), 0);
            layout.fill_coordinates(lanes.start, xs, ys);
            self.outcomes.resize(lanes.len().min(MAX_LANES), 0);
            self.depths.resize(self.outcomes.len(), 0);
        }
        let mut cells = [[Input::Same(0); 2]; MAX_CHIPS];
        for chip in layout.outer_chips() {
            let cell = layout.cell(site.lanes[chip]);
            cells[chip] = [cell.x, cell.y].map(Input::Same);
        }
        let firsts = lanes.step_by(MAX_LANES);
        for (first, (xs, ys)) in firsts.zip(xs.chunks(MAX_LANES).zip(ys.chunks(MAX_LANES))) {
            let outcomes = &mut self.outcomes[..xs.len()];
            let depths = &mut self.depths[..xs.len()];
            decode(first, outcomes, depths);
            cells[layout.inner] = inner_columns(layout, xs, ys);
            visit(&Batch {
                arena,
                setting_index: 0,
                turn,
                columns: cells[..arena.chips()].as_flattened(),
                outcomes,
                depths: Some(depths),
                grundy: grundy.map(|values| bytemuck::cast_slice(&values[first..first + xs.len()])),
                scores: None,
                has_doubt: false,
                is_sorted: true,
            })?;
        }
        Ok(())
    }
}
