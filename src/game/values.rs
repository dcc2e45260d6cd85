//! The values of formulas at one position of an arena.

use super::{Arena, End};
use crate::error::{Error, Result};
use crate::formula::{Fault, Formula, Var};
use crate::position::{Outcome, Position};

impl Arena {
    /// The value of a variable of [`Game::position_scope`](super::Game::position_scope).
    #[inline]
    pub fn value_at(&self, position: &Position, var: Var) -> i64 {
        match var {
            Var::Start => self.is_start(position).into(),
            _ => self.stored_value(position, var),
        }
    }

    /// The value of a formula in those variables.
    pub fn eval(&self, formula: &Formula, position: &Position) -> Result<i64> {
        let value = formula.eval_with(&self.lists, |var| self.value_at(position, var));
        value.map_err(|fault| self.fault(fault, formula, position))
    }

    /// The error for a formula that has no value at a position.
    pub fn fault(&self, fault: Fault, formula: &Formula, position: &Position) -> Error {
        fault.explain(formula, self.at(position))
    }

    /// The result of the first `[[end]]` that holds, in a game without scores.
    pub fn ended(&self, position: &Position) -> Result<Option<Outcome>> {
        Ok(self.end_at(position)?.map(|end| end.winner.outcome(position.turn)))
    }

    pub fn end_at(&self, position: &Position) -> Result<Option<&End>> {
        for end in &self.game.ends {
            if self.eval(&end.when, position)? != 0 {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }
}
