//! Positions that satisfy a query. The least one is found by lexicographic minimisation, each
//! objective by binary search, so that it does not depend on the solver.

use std::time::Duration;

use crate::deadline::Deadline;
use crate::error::Result;
use crate::game::Arena;
use crate::position::{Position, Side, Size, row_slot};
use crate::prove::encode::{SIZE, TURN};
use crate::prove::query::Query;
use crate::prove::session::Session;
use crate::prove::smt::{Model, SatResult, Script};

/// For a query under one of the prover's limits on size. Showing that a limit is too tight is slow,
/// and of no use.
const BRIEF_TIMEOUT: Duration = Duration::from_millis(800);

/// A sum of variables to be made least, and the least that it could be.
struct Objective<'a> {
    summed: Vec<&'a str>,
    least: i64,
}

/// `h + w`, and then `h`.
fn size_objectives() -> [Objective<'static>; 2] {
    let [height, _] = SIZE;
    [Objective { summed: SIZE.to_vec(), least: 2 }, Objective { summed: vec![height], least: 1 }]
}

impl Session<'_> {
    fn size_in(&self, model: &Model) -> Option<Size> {
        let [h, w] = SIZE.map(|name| if self.game.has_board() { model.value(name) } else { 1 });
        Size::new(h, w).ok()
    }

    /// Whichever the solver comes upon.
    pub fn witness(&self, query: &Query) -> Result<Option<(Arena, Position)>> {
        Ok(self.model(query)?.and_then(|model| self.position_in(&model)))
    }

    /// Asks for one now, so that a message can name it after time has run out.
    pub fn keep_witness(&self, query: &Query) -> Result<()> {
        if self.decide(query)? == SatResult::Sat {
            self.model(query)?;
        }
        Ok(())
    }

    /// For a game of chips: the least board on which there is one.
    pub fn least_size(&self, query: &Query) -> Result<Option<Size>> {
        Ok(self.least_model(query, size_objectives())?.and_then(|model| self.size_in(&model)))
    }

    /// The first on that board in table order, of those whose `[state]` has the least sum.
    pub fn least_witness(&self, query: &Query) -> Result<Option<(Arena, Position)>> {
        let turn = Objective { summed: vec![TURN], least: 0 };
        let each = |columns: std::ops::Range<usize>| {
            self.space.variables[columns].iter().filter_map(|variable| {
                let least = variable.least.as_ref()?.as_constant()?;
                Some(Objective { summed: vec![&variable.name], least })
            })
        };
        let width = self.space.variables.len();
        let of_state =
            each(row_slot(self.game.chips.len())..width).reduce(|one, other| Objective {
                summed: [one.summed, other.summed].concat(),
                least: one.least.saturating_add(other.least),
            });
        let of_size = size_objectives().into_iter().filter(|_| self.game.has_board());
        let of_params = self.space.open_params.iter();
        let of_params = of_params
            .map(|(index, name)| Objective { summed: vec![name], least: self.params[*index] });
        let objectives =
            of_size.chain(of_params).chain(of_state).chain([turn]).chain(each(0..width));
        Ok(self.least_model(query, objectives)?.and_then(|model| self.position_in(&model)))
    }

    /// `None` unless it is legal.
    fn position_in(&self, model: &Model) -> Option<(Arena, Position)> {
        let turn = *Side::BOTH.get(usize::try_from(model.value(TURN)).ok()?)?;
        let values = self.space.variables.iter().map(|it| model.value(&it.name));
        let position = Position::new(turn, values);
        let mut setting = self.arena(self.size_in(model)?).ok()?.setting;
        for (index, name) in &self.space.open_params {
            setting.params[*index] =
                Some(model.value(name)).filter(|&it| it >= self.params[*index])?;
        }
        let arena = Arena::new(self.game, setting).ok()?;
        let mut sorted = position.clone();
        arena.columns.canonicalise(&mut sorted);
        (sorted == position && arena.is_legal(&position).ok()?).then_some((arena, position))
    }

    /// Automata give a model with the fewest digits, which is taken as it is.
    fn least_model<'o>(
        &self,
        query: &Query,
        objectives: impl IntoIterator<Item = Objective<'o>>,
    ) -> Result<Option<Model>> {
        let Some(script) = self.script_for(query)? else { return self.model(query) };
        if let Some(limits) = self.prover.small_enough.filter(|_| self.game.has_board()) {
            return self.small_model(script, limits);
        }
        let first = if self.decide(query)? == SatResult::Sat { self.model(query)? } else { None };
        let Some(mut best) = first else { return Ok(None) };
        let mut script = script.clone();
        // The other half is for confirming it.
        let patience = self.deadline().within(self.deadline().remaining() / 2);
        for objective in objectives {
            best = self.minimised(&script, &objective, best, patience)?;
            script = script.with_limit(&objective.summed, best.sum(&objective.summed));
        }
        Ok(Some(best))
    }

    fn minimised(
        &self,
        script: &Script,
        objective: &Objective,
        mut best: Model,
        patience: Deadline,
    ) -> Result<Model> {
        let summed = &objective.summed;
        let mut least = objective.least;
        let mut tries = 0;
        while least < best.sum(summed) && !patience.has_passed() {
            let most = best.sum(summed) - 1;
            // A solver's model is often the least already, or else far above it.
            let limit = match tries {
                0 | 2 => most,
                1 => least,
                _ => least.midpoint(most),
            };
            match self.solvers_model(&script.with_limit(summed, limit))? {
                Some(smaller) if smaller.sum(summed) <= limit => best = smaller,
                _ => least = limit + 1,
            }
            tries += 1;
        }
        Ok(best)
    }

    /// A model whose `h + w` is within the first of the `limits` that has one, or else any.
    fn small_model(&self, script: &Script, limits: &[i64]) -> Result<Option<Model>> {
        let Some(first) = self.solvers_model(script)? else { return Ok(None) };
        let usual = self.query_timeout.replace(BRIEF_TIMEOUT);
        let smaller = limits
            .iter()
            .take_while(|&&limit| limit < first.sum(&SIZE))
            .find_map(|&limit| self.solvers_model(&script.with_limit(&SIZE, limit)).transpose());
        self.query_timeout.set(usual);
        Ok(smaller.transpose()?.or(Some(first)))
    }
}
