//! The game's `[[end]]`s and its `illegal`, for a whole slab at once.

use std::ops::Range;

use super::run::run_lanes;
use super::site::{Site, SlabContext};
use crate::error::Result;
use crate::formula::{BatchEvaluator, Builder, Formula, Input, Interval, Var};
use crate::game::Arena;
use crate::position::{Layout, Outcome, Position, Side};

const CHUNK: usize = 1024;
/// Codes are searched so many at a time.
const GROUP: usize = 16;

/// Some conditions on a position, of which the first that holds gives an outcome.
pub struct Ends {
    /// By turn: 0 where none holds, and otherwise one more than the outcome.
    results: Option<[BatchEvaluator; 2]>,
    /// The inner chip's coordinates from lane `filled_from`.
    xs: Vec<i32>,
    ys: Vec<i32>,
    filled_from: Option<usize>,
    codes: Vec<i8>,
}

impl Ends {
    pub fn new(arena: &Arena) -> Self {
        let ends = &arena.game.ends;
        Self::of(arena, |turn| ends.iter().map(|it| (&it.when, it.winner.outcome(turn))).collect())
    }

    /// The positions that do not exist, with an outcome that means nothing.
    pub fn illegal(arena: &Arena) -> Self {
        Self::of(arena, |_| arena.game.illegal.iter().map(|it| (it, Outcome::Draw)).collect())
    }

    fn of<'f>(arena: &Arena, ends: impl Fn(Side) -> Vec<(&'f Formula, Outcome)>) -> Self {
        let result = |turn| {
            let mut builder = Builder::default();
            let mut result = builder.constant(0);
            for (when, outcome) in ends(turn).into_iter().rev() {
                let when = builder.import(when);
                let outcome = builder.constant(1 + outcome as i64);
                result = builder.select(when, outcome, result);
            }
            BatchEvaluator::new(&arena.flattened(builder.formula(result, "")))
        };
        let results = (!ends(Side::Alice).is_empty()).then(|| Side::BOTH.map(result));
        Self { results, xs: Vec::new(), ys: Vec::new(), filled_from: None, codes: Vec::new() }
    }

    /// Visits each of a site's legal lanes in which a condition holds, with the outcome.
    #[inline]
    pub fn for_each(
        &mut self,
        context: &SlabContext,
        at @ (site, _): (&Site, Side),
        is_legal: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, Outcome),
    ) -> Result<()> {
        if self.results.is_none() {
            return Ok(());
        }
        let SlabContext { arena, layout, .. } = context;
        let like = layout.outer_chips().filter(|&chip| arena.are_alike(chip, layout.inner));
        for lanes in run_lanes(layout.lanes(), CHUNK) {
            if self.filled_from.replace(lanes.start) != Some(lanes.start) {
                self.xs.resize(lanes.len(), 0);
                self.ys.resize(lanes.len(), 0);
                self.codes.resize(lanes.len(), 0);
                layout.fill_coordinates(lanes.start, &mut self.xs, &mut self.ys);
            }
            // Formulas see like chips sorted, so the inner chip changes places as it passes one.
            let mut start = lanes.start;
            while start < lanes.end {
                let ahead = like.clone().map(|chip| site.lanes[chip]).filter(|&lane| lane > start);
                let end = ahead.fold(lanes.end, usize::min);
                self.evaluate(context, at, start..end, &is_legal)?;
                start = end;
            }
            let groups = lanes.step_by(GROUP).zip(self.codes.chunks(GROUP));
            let is_busy = |codes: &[i8]| codes.iter().fold(0, |any, code| any | code) != 0;
            for (first, codes) in groups.filter(|(_, codes)| is_busy(codes)) {
                for (lane, &code) in (first..).zip(codes) {
                    if code != 0 && is_legal(lane) {
                        visit(lane, Outcome::ALL[code as usize - 1]);
                    }
                }
            }
        }
        Ok(())
    }

    /// Sets the codes of some of the lanes that are filled in.
    fn evaluate(
        &mut self,
        context: &SlabContext,
        (site, turn): (&Site, Side),
        lanes: Range<usize>,
        is_legal: &dyn Fn(usize) -> bool,
    ) -> Result<()> {
        let Some(results) = &mut self.results else { return Ok(()) };
        let SlabContext { arena, layout, .. } = context;
        let sorted = |lane| {
            let mut position = layout.position(turn, site.index, lane);
            arena.columns.canonicalise(&mut position);
            position
        };
        let position = sorted(lanes.start);
        let is_inner = |&chip: &usize| {
            arena.are_alike(chip, layout.inner) && position.cell(chip) == layout.cell(lanes.start)
        };
        let inner = (0..arena.chips()).rfind(is_inner).unwrap_or(layout.inner);
        let part = lanes.start % CHUNK..lanes.start % CHUNK + lanes.len();
        let varying = inner_columns(layout, &self.xs[part.clone()], &self.ys[part.clone()]);
        let input = |var| {
            let column = match var {
                Var::Slot(slot) => Some(arena.columns.of(slot, 0)),
                Var::Item(slot, item) => Some(arena.columns.of(slot, item)),
                _ => None,
            };
            let axis = Position::columns_of(inner).into_iter().position(|it| Some(it) == column);
            axis.map_or_else(|| Input::Same(arena.value_at(&position, var)), |axis| varying[axis])
        };
        let matters = |lane| is_legal(lanes.start + lane);
        let result = &mut results[turn as usize];
        if let Err((lane, _)) = result.eval(&arena.lists, &input, &matters, &mut self.codes[part]) {
            // One position at a time gives the same fault, and names the formula.
            let position = sorted(lanes.start + lane);
            arena.is_legal(&position)?;
            arena.ended(&position)?;
        }
        Ok(())
    }
}

/// The inner chip's rows and columns, as formulas read them.
pub fn inner_columns<'v>(layout: &Layout, xs: &'v [i32], ys: &'v [i32]) -> [Input<'v>; 2] {
    let least = layout.cell(0).x.min(0);
    let size = layout.grid.size;
    [(xs, size.h), (ys, size.w)]
        .map(|(values, most)| Input::Each(values, Interval::new(least, most)))
}
