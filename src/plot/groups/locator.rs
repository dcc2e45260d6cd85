//! Evaluates a plot's formulas over a batch: where each lane goes, and what is shown of it.

use super::group::Group;
use super::placed::{Measured, Placed};
use crate::error::Result;
use crate::formula::{BatchEvaluator, Formula, Var};
use crate::game::{ABSENT, Batch, IN_DOUBT, UNKNOWN};
use crate::plot::spec::{Plot, Show};
use crate::rule::Judge;

pub struct Locator<'p> {
    rows: Column,
    cols: Column,
    facets: Option<Column>,
    measurer: Measurer<'p>,
}

impl<'p> Locator<'p> {
    pub fn new(plot: &'p Plot) -> Self {
        Self {
            rows: Column::new(&plot.grouping.rows),
            cols: Column::new(&plot.grouping.cols),
            facets: plot.facet.as_ref().map(Column::new),
            measurer: Measurer::new(&plot.show),
        }
    }

    pub fn place<'b>(&'b mut self, batch: &'b Batch<'b>) -> Result<Placed<'b>> {
        self.fill_columns(batch)?;
        Ok(Placed {
            batch,
            rows: &self.rows.values,
            cols: &self.cols.values,
            facets: self.facets.as_ref().map(|column| &column.values[..]),
            shown: self.measurer.measure(batch)?,
        })
    }

    /// Shows `visit` each lane whose place and facet are wanted, with those and with a group of
    /// that lane alone.
    pub fn each(
        &mut self,
        batch: &Batch,
        is_wanted: impl Fn([i64; 2], i64) -> bool,
        mut visit: impl FnMut(usize, [i64; 2], i64, Group),
    ) -> Result<()> {
        self.fill_columns(batch)?;
        let rows = &self.rows.values[..];
        let cols = &self.cols.values[..];
        let facets = self.facets.as_ref().map(|column| &column.values[..]);
        let facet = |lane: usize| facets.map_or(0, |facets| facets[lane]);
        let mut lanes =
            batch.present().filter(|&it| is_wanted([rows[it], cols[it]], facet(it))).peekable();
        if lanes.peek().is_none() {
            return Ok(());
        }
        let placed = Placed { batch, rows, cols, facets, shown: self.measurer.measure(batch)? };
        for lane in lanes {
            let mut group = Group::default();
            placed.add_to(&mut group, lane);
            visit(lane, [rows[lane], cols[lane]], facet(lane), group);
        }
        Ok(())
    }

    fn fill_columns(&mut self, batch: &Batch) -> Result<()> {
        self.rows.fill(batch)?;
        self.cols.fill(batch)?;
        self.facets.iter_mut().try_for_each(|column| column.fill(batch))
    }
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
pub fn leave_out_doubt(batch: &Batch, vars: &[Var], certain: &mut Vec<i32>) -> u64 {
    batch.outcomes.clone_into(certain);
    let mut count = 0;
    for lane in batch.present() {
        if vars.iter().any(|&var| is_in_doubt(batch, lane, var)) {
            certain[lane] = ABSENT;
            count += 1;
        }
    }
    count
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

/// Finds what is shown of each lane.
enum Measurer<'p> {
    Outcomes,
    Depths,
    Grundy,
    Numbers { column: Column, vars: Vec<Var>, certain: Vec<i32> },
    Marks(Judge<'p>),
}

impl<'p> Measurer<'p> {
    fn new(show: &'p Show) -> Self {
        let numbers = |formula: &Formula| Measurer::Numbers {
            column: Column::new(formula),
            vars: formula.vars().collect(),
            certain: Vec::new(),
        };
        match show {
            Show::Outcome => Measurer::Outcomes,
            Show::Depth => Measurer::Depths,
            Show::Grundy => Measurer::Grundy,
            Show::Score => numbers(&Formula::var(Var::Score)),
            Show::Formula(formula) => numbers(formula),
            Show::Errors(rule) => Measurer::Marks(Judge::new(rule)),
        }
    }

    fn measure<'b>(&'b mut self, batch: &'b Batch) -> Result<Measured<'b>> {
        Ok(match self {
            Measurer::Outcomes => Measured::Outcomes,
            Measurer::Depths => Measured::Depths(batch.depths.unwrap_or_default()),
            Measurer::Grundy => Measured::Grundy(batch.grundy.unwrap_or_default()),
            Measurer::Numbers { column, vars, certain } => {
                leave_out_doubt(batch, if batch.has_doubt { vars } else { &[] }, certain);
                column.fill(&Batch { outcomes: certain, ..*batch })?;
                Measured::Numbers { values: &column.values, certain }
            }
            Measurer::Marks(judge) => Measured::Marks(judge.marks(batch)?),
        })
    }
}
