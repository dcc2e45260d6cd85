//! Streams a source's positions into groups. Every thread counts into strips of its own, and
//! empties them into the shared [`GroupStore`] when they grow many.

use std::sync::Mutex;

use super::limits::Limits;
use super::locator::{Locator, leave_out_doubt};
use super::store::{GroupStore, STRIP};
use super::strips::Strips;
use crate::error::{Result, bail};
use crate::formula::Var;
use crate::game::{Batch, Game};
use crate::parallel::{PerThread, into_inner, lock};
use crate::plot::spec::Plot;
use crate::solve::Progress;
use crate::table::{Coverage, Selection, Source};

/// What a thread keeps of strips, where groups come up again and again.
const KEPT_BYTES: usize = 16 << 20;
/// The lanes after which a counter could overflow.
const KEPT_LANES: usize = 1 << 31;
/// What a solve tells of a position beside its outcome.
const AMOUNTS: [(Var, &str); 3] =
    [(Var::Depth, "depth"), (Var::Grundy, "grundy"), (Var::Score, "score")];

pub fn count(
    plot: &Plot,
    source: &Source,
    limits: Limits,
    progress: Progress,
) -> Result<(GroupStore, Coverage)> {
    let store = Mutex::new(GroupStore::default());
    let counters = PerThread::default();
    let start = || ThreadCount::new(plot, source.game(), limits);
    let turn = plot.selection.turn.filter(|_| !source.game().is_table_only);
    let scanned = Selection { turn, ..plot.selection.clone() };
    let coverage = source.scan(&scanned, plot.needs(), progress, &|batch| {
        if !plot.selection.has_turn(batch.turn) {
            lock(&store).skipped_a_turn = true;
            return Ok(());
        }
        counters.with(start, |counter| counter.count(batch, &store))
    })?;
    counters.into_values().try_for_each(|mut counter| counter.empty_into(&store))?;
    Ok((into_inner(store), coverage))
}

/// One thread's share of the counting.
struct ThreadCount<'p> {
    /// The amounts without which nothing can be drawn.
    required: Vec<(Var, &'static str)>,
    /// Those of them that decide a position's group.
    placing: Vec<Var>,
    locator: Locator<'p>,
    limits: Limits,
    /// The lanes in `strips`.
    lanes: usize,
    strips: Strips,
    /// The positions whose group is in doubt.
    unplaced: u64,
}

impl<'p> ThreadCount<'p> {
    fn new(plot: &'p Plot, game: &Game, limits: Limits) -> Self {
        let places = |&var: &Var| plot.formulas().any(|formula| formula.uses(var));
        Self {
            required: AMOUNTS.into_iter().filter(|&(var, _)| plot.uses(var)).collect(),
            placing: AMOUNTS.into_iter().map(|(var, _)| var).filter(places).collect(),
            locator: Locator::new(plot),
            limits,
            lanes: 0,
            strips: Strips::new(plot.grouping.board_view(game).is_some()),
            unplaced: 0,
        }
    }

    fn count(&mut self, batch: &Batch, store: &Mutex<GroupStore>) -> Result<()> {
        self.check_amounts(batch)?;
        let mut certain = Vec::new();
        let mut batch = *batch;
        if batch.has_doubt && !self.placing.is_empty() {
            self.unplaced += leave_out_doubt(&batch, &self.placing, &mut certain);
            batch.outcomes = &certain;
        }
        self.strips.add(&self.locator.place(&batch)?);
        self.limits.check_panels(self.strips.panels())?;
        self.lanes += batch.outcomes.len();
        // Groups of two numbers seldom come up twice, so keeping them would only take memory.
        // But a strip that is still nearly empty would be stored again for each further group.
        let strips = self.strips.len();
        let is_full =
            batch.columns.len() <= 2 && strips >= STRIP && self.lanes >= strips * STRIP / 4;
        if is_full || self.strips.bytes() >= KEPT_BYTES || self.lanes >= KEPT_LANES {
            self.empty_into(store)?;
        }
        Ok(())
    }

    fn check_amounts(&self, batch: &Batch) -> Result<()> {
        let is_missing = |(var, _): &&(Var, &str)| match var {
            Var::Depth => batch.depths.is_none(),
            Var::Grundy => batch.grundy.is_none(),
            _ => batch.scores.is_none(),
        };
        if let Some((_, name)) = self.required.iter().find(is_missing) {
            bail!(
                "this plot needs `{name}`, and the table has no such column, or gaps in it; give a game and leave out --table"
            );
        }
        Ok(())
    }

    fn empty_into(&mut self, store: &Mutex<GroupStore>) -> Result<()> {
        let mut store = lock(store);
        store.unplaced += std::mem::take(&mut self.unplaced);
        self.lanes = 0;
        self.strips.empty_into(&mut store, self.limits)
    }
}
