//! A game in one setting.

use std::sync::Arc;

use super::position::{Integers, Position};
use super::search::Search;
use super::table::Table;
use super::verdict::{Counterexample, Rule, Verdict};
use crate::error::{Result, bail, suggest};
use crate::game::{self, Arena, Sweep};
use crate::position::Side;
use crate::query::with_named_values;
use crate::rule;
use crate::solve::{Settings, Solver};
use crate::table::{Selection, Source};
use crate::verify::Check;

/// A game in one setting: a board if it has chips, a value for each parameter, and a window.
#[derive(Debug, Clone)]
pub struct Board(Arc<Arena>, Sizing);

/// Whether the size was asked for, or follows the parameters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sizing {
    Fixed,
    Own,
}

impl Board {
    pub(super) fn new(
        game: &Arc<game::Game>,
        mut setting: game::Setting,
        sizing: Sizing,
    ) -> Result<Board> {
        if sizing == Sizing::Own {
            setting.size = game.size_for(&setting.params, &setting.common)?;
        }
        Ok(Board(Arena::new(game, setting)?.into(), sizing))
    }

    fn changed(&self, change: impl FnOnce(&mut game::Setting) -> Result<()>) -> Result<Board> {
        let mut setting = self.0.setting.clone();
        change(&mut setting)?;
        Board::new(&self.0.game, setting, self.1)
    }

    /// The same setting with another value for a parameter.
    pub fn with(&self, parameter: &str, value: i64) -> Result<Board> {
        self.with_list(parameter, value)
    }

    /// The same for a parameter that may be a list, as in `with_list("S", [1, 3, 4])`.
    pub fn with_list(&self, parameter: &str, value: impl Into<Integers>) -> Result<Board> {
        let game = &self.0.game;
        let index = Sweep::new(game).index_of(parameter)?;
        self.changed(|setting| setting.set(game, index, value.into().0).map(drop))
    }

    /// The same setting with every open range listed up to this.
    pub fn upto(&self, upto: u32) -> Result<Board> {
        self.changed(|setting| {
            Arc::make_mut(&mut setting.common).upto.fill(upto.into());
            Ok(())
        })
    }

    /// The same setting with play followed this far at an open end.
    pub fn horizon(&self, horizon: u32) -> Result<Board> {
        self.changed(|setting| {
            Arc::make_mut(&mut setting.common).horizon = Some(horizon.into());
            Ok(())
        })
    }

    /// The position with these values of the variables and coordinates; `[start]` gives any that
    /// are left out. One that is not legal is an error.
    pub fn position(&self, turn: Side, values: &[(&str, Integers)]) -> Result<Position> {
        let schema = &self.0.game.schema;
        let mut slots = vec![None; schema.slots().len()];
        for (name, value) in values {
            let Some(slot) = schema.find(name) else {
                bail!("`{name}` is no variable or coordinate; {}", suggest(name, schema.names()));
            };
            slots[slot] = Some(value.0.clone());
        }
        let mut inner = with_named_values(&self.0, &slots)?;
        inner.turn = turn;
        self.0.require_legal(&inner)?;
        Ok(Position { arena: self.0.clone(), inner })
    }

    /// Answers single positions, by a search forward where that is cheaper than a table.
    pub fn search(&self) -> Search {
        Search::new(&self.0.game)
    }

    /// Solves every position, on rayon's threads. A table that does not fit in memory is an error.
    pub fn solve(&self) -> Result<Table> {
        Solver::new().solve(&self.0, &|_| ()).map(Table)
    }

    /// Holds every claim that a rule makes about this board against a fresh solve.
    pub fn check(&self, rule: &Rule) -> Result<Verdict> {
        let game = self.0.game.clone();
        let settings = vec![self.0.setting.clone()];
        let rule = rule::Rule::parse(&game, &rule.name, &rule.text)?;
        let source = &Source::Solve(Settings { game, settings, solver: Solver::new() });
        let check = Check { source, selection: &Selection::default(), progress: &|_| () };
        let found = check.rule(&rule, None)?;
        Ok(match (&found.counterexample, found.checked()) {
            (Some(example), _) => Verdict::Refuted(Counterexample::of(example, &rule)),
            (None, 0) => Verdict::NothingChecked,
            (None, positions) => Verdict::Holds { positions },
        })
    }
}
