//! Shows each position once, though an engine may give up after it has shown some.

use crate::error::Result;
use crate::game::{ABSENT, Batch};
use crate::position::{Side, dot};
use crate::solve::{Tally, Visit};

/// Who is shown the positions.
#[derive(Clone, Copy)]
pub enum Audience<'a> {
    Batches(Visit<'a>),
    /// It wants only counts, by turn.
    Tallies(&'a (dyn Fn(Side, Tally) + Sync)),
}

pub struct RowStream<'a> {
    pub turns: &'a [Side],
    pub audience: Audience<'a>,
    /// The weights of a linear form, and the least value of it that has not been shown.
    shown: Option<(Vec<i64>, i64)>,
}

impl<'a> RowStream<'a> {
    pub fn new(turns: &'a [Side], audience: Audience<'a>) -> Self {
        Self { turns, audience, shown: None }
    }

    pub(super) fn lacks(&self, layer: i64) -> bool {
        self.shown.as_ref().is_none_or(|(_, next)| layer >= *next)
    }

    pub(super) fn has_shown_before(&mut self, weights: &[i64], layer: i64) {
        let (_, next) = self.shown.get_or_insert_with(|| (weights.to_vec(), layer));
        *next = layer.max(*next);
    }

    /// Shows those of a batch's positions that have not been shown.
    pub fn show_rest(&self, batch: &Batch) -> Result<()> {
        let Some((weights, next)) = &self.shown else { return self.show(batch) };
        let mut outcomes = batch.outcomes.to_vec();
        for lane in
            batch.present().filter(|&lane| dot(weights, batch.position(lane).values()) < *next)
        {
            outcomes[lane] = ABSENT;
        }
        self.show(&Batch { outcomes: &outcomes, ..*batch })
    }

    fn show(&self, batch: &Batch) -> Result<()> {
        match self.audience {
            Audience::Batches(visit) => visit(batch)?,
            Audience::Tallies(add) => add(batch.turn, Tally::of(batch)),
        }
        Ok(())
    }
}
