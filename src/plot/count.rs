//! Streams a source's positions into groups. Every thread counts into strips of its own, and
//! empties them into the shared [`GroupStore`] when they grow many.

use std::sync::Mutex;

use super::group::Group;
use super::limits::Limits;
use super::store::{GroupStore, STRIP};
use super::strips::{Measured, Placed, Strips};
use super::{Plot, Show};
use crate::error::{Result, bail};
use crate::formula::{BatchEvaluator, Formula, Var};
use crate::game::{ABSENT, Batch, Game, IN_DOUBT, UNKNOWN};
use crate::parallel::{PerThread, into_inner, lock};
use crate::rule::Judge;
use crate::solve::Progress;
use crate::table::{Coverage, Selection, Source};

/// What a thread keeps of strips, where groups come up again and again.
const KEPT_BYTES: usize = 16 << 20;
/// The lanes after which a counter could overflow.
const KEPT_LANES: usize = 1 << 31;
/// What a solve tells of a position beside its outcome.
const AMOUNTS: [(Var, &str); 3] =
    [(Var::Depth, "depth"), (Var::Grundy, "grundy"), (Var::Score, "score")];

pub fn groups(
    plot: &Plot,
    source: &Source,
    limits: Limits,
    progress: Progress,
) -> Result<(GroupStore, Coverage)> {
    let store = Mutex::new(GroupStore::default());
    let counters = PerThread::default();
    let start = || Counter::new(plot, source.game(), limits);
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

/// Refuses what shows without solving anything.
pub fn refuse_early(plot: &Plot, source: &Source, limits: Limits) -> Result<()> {
    let game = source.game();
    if plot.uses(Var::Depth) && !game.has_depth() {
        let [kind, instead] = if game.is_scoring() {
            ["a scoring game", "score"]
        } else {
            ["a game of sums", "grundy"]
        };
        bail!("{} is {kind}, and so has no depth; use `{instead}`", game.name);
    }
    let Some(settings) = source.settings() else { return Ok(()) };
    limits.check_panels(settings.settings.len())?;
    let fills_board = game.general_key.is_none() && game.walls.is_none();
    if plot.grouping.board_view(game).is_some() && plot.selection.filter.is_none() && fills_board {
        let open = settings.settings.iter().filter(|setting| setting.map.is_none());
        limits.check_groups(
            open.map(|setting| setting.size.area()).fold(0, u128::saturating_add),
            0,
        )?;
    }
    Ok(())
}

fn is_in_doubt(batch: &Batch, lane: usize, var: Var) -> bool {
    match var {
        Var::Outcome => batch.outcomes[lane] == UNKNOWN,
        Var::Depth => batch.depths.is_some_and(|depths| depths[lane] == IN_DOUBT),
        Var::Grundy => batch.grundy.is_some_and(|grundy| grundy[lane] == IN_DOUBT),
        Var::Score => batch.is_score_in_doubt(lane),
        _ => false,
    }
}

/// Writes the batch's outcomes to `certain`, less the lanes where one of `vars` is in doubt, and
/// gives the number of those.
fn leave_out_doubt(batch: &Batch, vars: &[Var], certain: &mut Vec<i32>) -> u64 {
    batch.outcomes.clone_into(certain);
    let doubted =
        batch.present().filter(|&lane| vars.iter().any(|&var| is_in_doubt(batch, lane, var)));
    doubted.fold(0, |count, lane| {
        certain[lane] = ABSENT;
        count + 1
    })
}

/// A formula, with its values over the latest batch.
struct Column {
    evaluator: BatchEvaluator,
    values: Vec<i64>,
}

impl Column {
    fn new(formula: &Formula) -> Column {
        Column { evaluator: BatchEvaluator::new(formula), values: Vec::new() }
    }

    fn fill(&mut self, batch: &Batch) -> Result<()> {
        self.values.resize(batch.outcomes.len(), 0);
        batch.eval(&mut self.evaluator, &mut self.values)
    }
}

/// What finds each lane's share in the colour of its group.
enum ShareReader<'p> {
    Outcomes,
    Depths,
    Grundy,
    Numbers { column: Column, vars: Vec<Var>, certain: Vec<i32> },
    Marks(Judge<'p>),
}

impl<'p> ShareReader<'p> {
    fn new(show: &'p Show) -> Self {
        let numbers = |formula: &Formula| ShareReader::Numbers {
            column: Column::new(formula),
            vars: formula.vars().collect(),
            certain: Vec::new(),
        };
        match show {
            Show::Outcome => ShareReader::Outcomes,
            Show::Depth => ShareReader::Depths,
            Show::Grundy => ShareReader::Grundy,
            Show::Score => numbers(&Formula::var(Var::Score)),
            Show::Formula(formula) => numbers(formula),
            Show::Errors(rule) => ShareReader::Marks(Judge::new(rule)),
        }
    }

    fn measure<'b>(&'b mut self, batch: &'b Batch) -> Result<Measured<'b>> {
        Ok(match self {
            ShareReader::Outcomes => Measured::Outcomes,
            ShareReader::Depths => Measured::Depths(batch.depths.unwrap_or_default()),
            ShareReader::Grundy => Measured::Grundy(batch.grundy.unwrap_or_default()),
            ShareReader::Numbers { column, vars, certain } => {
                leave_out_doubt(batch, if batch.has_doubt { vars } else { &[] }, certain);
                column.fill(&Batch { outcomes: certain, ..*batch })?;
                Measured::Numbers { values: &column.values, certain }
            }
            ShareReader::Marks(judge) => Measured::Marks(judge.marks(batch)?),
        })
    }
}

/// Finds the group of single positions.
pub struct Locator<'p> {
    columns: Vec<Column>,
    meter: ShareReader<'p>,
}

impl<'p> Locator<'p> {
    pub fn new(plot: &'p Plot) -> Self {
        let columns = plot.formulas().map(Column::new).collect();
        Self { columns, meter: ShareReader::new(&plot.show) }
    }

    /// Shows `visit` each lane whose place and facet are wanted, with those and with a group of
    /// that lane alone.
    pub fn each(
        &mut self,
        batch: &Batch,
        is_wanted: impl Fn([i64; 2], i64) -> bool,
        mut visit: impl FnMut(usize, [i64; 2], i64, Group),
    ) -> Result<()> {
        self.columns.iter_mut().try_for_each(|column| column.fill(batch))?;
        let values = |index: usize| self.columns.get(index).map(|column| &column.values[..]);
        let [rows, cols] = [0, 1].map(|axis| values(axis).unwrap_or_default());
        let facets = values(2);
        let facet = |lane: usize| facets.map_or(0, |facets| facets[lane]);
        let mut lanes =
            batch.present().filter(|&it| is_wanted([rows[it], cols[it]], facet(it))).peekable();
        if lanes.peek().is_none() {
            return Ok(());
        }
        let placed = Placed { batch, rows, cols, facets, shown: self.meter.measure(batch)? };
        for lane in lanes {
            let mut group = Group::default();
            placed.add_to(&mut group, lane);
            visit(lane, [rows[lane], cols[lane]], facet(lane), group);
        }
        Ok(())
    }
}

/// One thread's share of the counting.
struct Counter<'p> {
    /// The amounts without which nothing can be drawn.
    required: Vec<(Var, &'static str)>,
    /// Those of them that decide a position's group.
    placing: Vec<Var>,
    /// The row, the column and, if there is one, the facet.
    columns: Vec<Column>,
    meter: ShareReader<'p>,
    limits: Limits,
    /// The lanes in `strips`.
    lanes: usize,
    strips: Strips,
    /// The positions whose group is in doubt.
    unplaced: u64,
}

impl<'p> Counter<'p> {
    fn new(plot: &'p Plot, game: &Game, limits: Limits) -> Self {
        let places = |&var: &Var| plot.formulas().any(|formula| formula.uses(var));
        Self {
            required: AMOUNTS.into_iter().filter(|&(var, _)| plot.uses(var)).collect(),
            placing: AMOUNTS.into_iter().map(|(var, _)| var).filter(places).collect(),
            columns: plot.formulas().map(Column::new).collect(),
            meter: ShareReader::new(&plot.show),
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
        self.columns.iter_mut().try_for_each(|column| column.fill(&batch))?;
        let shown = self.meter.measure(&batch)?;
        let values = |index: usize| self.columns.get(index).map(|column| &column.values[..]);
        let [rows, cols] = [0, 1].map(|axis| values(axis).unwrap_or_default());
        self.strips.add(&Placed { batch: &batch, rows, cols, facets: values(2), shown });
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
