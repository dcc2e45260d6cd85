//! The seam between the search and the truth.

use std::sync::Arc;

use super::domain::Domain;
use super::rows;
use super::table::{Counterexamples, SolvedTable};
use super::tally::CheckTally;
use crate::discover::context::SearchContext;
use crate::discover::language::DecisionList;
use crate::discover::learn::Examples;
use crate::error::Result;
use crate::formula::Formula;
use crate::game::Arena;
use crate::position::Position;
use crate::solve::Visit;

/// The tables that a rule holds on, at every position.
#[derive(Debug, Clone, Default)]
pub struct Checked {
    pub positions: u64,
    /// Those that the search took examples from, and those that it did not.
    pub fitted: Vec<SolvedTable>,
    pub unseen: Vec<SolvedTable>,
}

impl Checked {
    pub fn add(&mut self, other: &Checked) {
        self.positions += other.positions;
        self.fitted.extend_from_slice(&other.fitted);
        self.unseen.extend_from_slice(&other.unseen);
    }

    pub fn tables(&self) -> Vec<SolvedTable> {
        [&self.fitted[..], &self.unseen].concat()
    }
}

/// Knows the values of a domain's positions, and in which order its tables are worth looking at.
/// `known` tables are those that a search has in hand. The methods that have a body suit tables
/// whose rows are kept.
pub trait Teacher: Send + Sync {
    fn domain(&self) -> &Domain;

    /// The tables that the first examples come from.
    fn first(&self, context: &SearchContext) -> Result<Vec<SolvedTable>>;

    /// More, for a game that proves hard.
    fn further(&self, known: &[SolvedTable], context: &SearchContext) -> Result<Vec<SolvedTable>>;

    /// Larger ones, on which a rule is tried out; more so in each `round`.
    fn fresh(
        &self,
        known: &[SolvedTable],
        round: u32,
        context: &SearchContext,
    ) -> Result<Vec<SolvedTable>>;

    /// How often fresh tables may refute a rule before they grow too large to be of use.
    fn most_growths(&self) -> u32;

    /// Stages of tables that a rule with no proof must pass too.
    fn far(&self, known: &[SolvedTable], context: &SearchContext) -> Result<Vec<Vec<SolvedTable>>>;

    /// Why these tables cannot vouch for a rule, as a sentence without its capital and full stop.
    fn shortfall(&self, checked: &Checked, context: &SearchContext) -> Option<String>;

    /// The largest size or value in these tables, if the domain goes on past them.
    fn reach(&self, _: &Checked) -> Option<i64> {
        None
    }

    /// What was checked, to follow "Checked on".
    fn describe(&self, checked: &Checked) -> String;

    /// Tables that hold a counterexample of the prover's, and its surroundings.
    fn around(
        &self,
        known: &[SolvedTable],
        arena: &Arena,
        positions: &[Position],
        context: &SearchContext,
    ) -> Result<Vec<SolvedTable>>;

    /// A few small tables, which show what kind of term a rule may need.
    fn glance(&self, context: &SearchContext) -> Result<Vec<SolvedTable>> {
        self.first(context)
    }

    /// Shows `visit` every position of the domain, with each table's index as the setting's.
    fn scan(&self, tables: &[SolvedTable], context: &SearchContext, visit: Visit) -> Result<()> {
        rows::scan(tables, context, visit)
    }

    /// About so many examples at `most`, with the values of the terms that have these `formulas`.
    fn examples(
        &self,
        tables: &[SolvedTable],
        formulas: &[Formula],
        most: usize,
        context: &SearchContext,
    ) -> Result<Examples> {
        rows::examples(tables, formulas, most, context)
    }

    /// The positions of the counterexamples, and others that show how far the misses reach.
    fn examples_at(
        &self,
        counterexamples: &[Counterexamples],
        formulas: &[Formula],
        context: &SearchContext,
    ) -> Result<Examples> {
        rows::examples_at(counterexamples, formulas, context)
    }

    /// The list's tally on these tables, where there is a quicker way to them than its text.
    fn check_quickly(
        &self,
        _: &DecisionList,
        _: &[SolvedTable],
        _: &SearchContext,
    ) -> Result<Option<CheckTally>> {
        Ok(None)
    }

    /// For [`Prover::small_enough`](crate::prove::Prover::small_enough).
    fn small_enough(&self, _: &SearchContext) -> Option<&'static [i64]> {
        None
    }

    /// The same for one case of the domain; `None` if that has no table small enough to solve.
    fn narrowed(&self, _: &Formula, _: &SearchContext) -> Result<Option<Arc<dyn Teacher>>> {
        Ok(None)
    }
}
