//! The boards of plain chips, as the search sees them.

use std::sync::Arc;

use super::boards::Boards;
use super::far::far_boards;
use super::{bit_parallel, sample, settings};
use crate::discover::context::{RngStream, SearchContext, Sought};
use crate::discover::language::{DecisionList, conjunction};
use crate::discover::learn::Examples;
use crate::discover::tables::{CheckTally, Checked, Counterexamples, Domain, SolvedTable, Teacher};
use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Arena, Batch, Setting};
use crate::position::Position;
use crate::solve::{Settings, Visit};
use crate::table::Source;
use crate::text::{counted, listed};

/// The boards of a lone chip grow fast, and are soon too large.
const MOST_LONE_GROWTHS: u32 = 5;
/// A bit-parallel check is worth setting up for this many places.
const FEWEST_BIT_PARALLEL: u128 = 1 << 20;
/// The most places on a board around a counterexample, and on one that is checked bit-parallel.
const NEIGHBOUR: u128 = 1 << 21;
const BIT_PARALLEL_NEIGHBOUR: u128 = 1 << 26;
/// Limits on a counterexample to a rule for two chips. The first is needless where checks are
/// quick, and past the last, even a narrow board is too large to learn from.
const SMALL_ENOUGH: &[i64] = &[90, 150, 250, 1000];

fn settings_of(tables: &[SolvedTable]) -> Vec<Setting> {
    tables.iter().map(|table| table.setting.clone()).collect()
}

impl Boards {
    /// Lets lists of these terms be checked bit-parallel, if their `formulas` suit that.
    pub fn with_terms(self, formulas: Vec<Formula>) -> Boards {
        let suits = bit_parallel::suits(&self.domain.game, &formulas);
        Boards { separable: suits.then(|| formulas.into()), ..self }
    }

    fn separable_formulas(&self, context: &SearchContext) -> Option<&[Formula]> {
        self.separable.as_deref().filter(|_| context.goal() == Sought::Outcome)
    }
}

impl Teacher for Boards {
    fn domain(&self) -> &Domain {
        &self.domain
    }

    fn first(&self, context: &SearchContext) -> Result<Vec<SolvedTable>> {
        Ok(self.tables(settings::first_boards(self, context)?))
    }

    fn further(&self, _: &[SolvedTable], context: &SearchContext) -> Result<Vec<SolvedTable>> {
        Ok(self.tables(settings::further_boards(self, context)?))
    }

    fn fresh(
        &self,
        known: &[SolvedTable],
        round: u32,
        context: &SearchContext,
    ) -> Result<Vec<SolvedTable>> {
        Ok(self.tables(settings::fresh_boards(self, &settings_of(known), round, context)?))
    }

    fn most_growths(&self) -> u32 {
        if self.is_lone() { MOST_LONE_GROWTHS } else { u32::MAX }
    }

    fn far(&self, known: &[SolvedTable], context: &SearchContext) -> Result<Vec<Vec<SolvedTable>>> {
        let far = far_boards(self, &settings_of(known), context).into_iter();
        Ok(far.map(|far| self.tables(far.solvable)).collect())
    }

    fn shortfall(&self, checked: &Checked, context: &SearchContext) -> Option<String> {
        let size = far_boards(self, &settings_of(&checked.tables()), context).first()?.needed.size;
        Some(format!(
            "the game's own numbers call for a board of {size}, which could not be checked"
        ))
    }

    fn reach(&self, checked: &Checked) -> Option<i64> {
        checked
            .tables()
            .iter()
            .map(|table| table.setting.size.h.max(table.setting.size.w) - 1)
            .max()
    }

    fn describe(&self, Checked { positions, fitted, unseen }: &Checked) -> String {
        let boards = |tables: &[SolvedTable], noun: &str| {
            let sizes = tables.iter().map(|table| table.setting.size);
            let broadest = sizes.max_by_key(|size| (size.h.min(size.w), size.area()))?;
            Some(format!("{} up to {broadest}", counted(tables.len() as u64, noun)))
        };
        let unseen =
            boards(unseen, "larger board").map(|it| format!("{it} that it was not fitted to"));
        let both = boards(fitted, "board").into_iter().chain(unseen);
        format!("{}: {} in all", listed(both), counted(*positions, "position"))
    }

    fn around(
        &self,
        _: &[SolvedTable],
        arena: &Arena,
        _: &[Position],
        context: &SearchContext,
    ) -> Result<Vec<SolvedTable>> {
        let most_places =
            self.separable_formulas(context).map_or(NEIGHBOUR, |_| BIT_PARALLEL_NEIGHBOUR);
        Ok(self.tables(settings::boards_around(self, &arena.setting, most_places, context)))
    }

    fn glance(&self, context: &SearchContext) -> Result<Vec<SolvedTable>> {
        const LONGEST: i64 = 34;
        const MOST_PLACES: u128 = 1 << 16;
        const BOARDS: usize = 6;
        let mut sizes = self.sizes(LONGEST, MOST_PLACES, context)?;
        sizes.sort_by_key(|size| std::cmp::Reverse((size.h.min(size.w), size.area())));
        sizes.truncate(BOARDS);
        Ok(self.tables(settings::pick(self, sizes, BOARDS, &mut context.rng(RngStream::Glance, 0))))
    }

    fn scan(&self, tables: &[SolvedTable], context: &SearchContext, visit: Visit) -> Result<()> {
        let settings = settings_of(tables);
        let selection = self.selection_on(&settings);
        let solver = context.solver;
        let source = Source::Solve(Settings { game: self.domain.game.clone(), settings, solver });
        let in_time = |batch: &Batch| context.check_time().and_then(|()| visit(batch));
        let needs = context.goal().needs();
        source.scan(&selection, needs, &|_| (), &in_time).map(drop)
    }

    fn examples(
        &self,
        tables: &[SolvedTable],
        formulas: &[Formula],
        most: usize,
        context: &SearchContext,
    ) -> Result<Examples> {
        sample::examples(self, &settings_of(tables), formulas, most, context)
    }

    fn examples_at(
        &self,
        counterexamples: &[Counterexamples],
        formulas: &[Formula],
        context: &SearchContext,
    ) -> Result<Examples> {
        sample::of_counterexamples(self, counterexamples, formulas, context)
    }

    fn check_quickly(
        &self,
        list: &DecisionList,
        tables: &[SolvedTable],
        context: &SearchContext,
    ) -> Result<Option<CheckTally>> {
        let pays = || {
            SolvedTable::total_places(tables) >= FEWEST_BIT_PARALLEL
                && bit_parallel::fits(list, tables, context)
        };
        let formulas = self.separable_formulas(context).filter(|_| pays());
        formulas
            .map(|formulas| bit_parallel::check(self, formulas, tables, list, context))
            .transpose()
    }

    fn small_enough(&self, context: &SearchContext) -> Option<&'static [i64]> {
        let is_quick = self.separable_formulas(context).is_some();
        (self.domain.game.chips.len() == 2).then(|| &SMALL_ENOUGH[usize::from(is_quick)..])
    }

    fn narrowed(
        &self,
        case: &Formula,
        context: &SearchContext,
    ) -> Result<Option<Arc<dyn Teacher>>> {
        let filter = conjunction([case].into_iter().chain(&self.domain.selection.filter).cloned());
        let mut part = Boards::new(self.domain.with_filter(filter), context)?;
        part.separable = self.separable.clone();
        let has_board = part.settings_of(part.smallest).next().is_some();
        Ok(has_board.then(|| Arc::new(part) as Arc<dyn Teacher>))
    }
}
