//! Answers single positions: from a rule where it says enough, and else from a table.

use std::cell::RefCell;

use super::{Shelf, Solver, Usage};
use crate::error::{Result, bail};
use crate::game::Arena;
use crate::position::{Outcome, Position, Value};
use crate::rule::Rule;

pub struct Oracle {
    rule: Option<Rule>,
    solver: Solver,
    shelf: RefCell<Shelf>,
}

impl Oracle {
    /// Its values have a depth if the solver's do.
    pub fn new(rule: Option<Rule>, solver: Solver) -> Self {
        Self { rule, solver, shelf: Shelf::new(solver).into() }
    }

    /// Refuses at once a legal position that could not be answered.
    pub fn check(&self, arena: &Arena, position: &Position) -> Result<()> {
        if self.shelf.borrow().holds(arena) || self.claimed(arena, position)?.is_some() {
            return Ok(());
        }
        self.solver.check(arena, Usage::Keep).map(drop)
    }

    /// The value of a legal position.
    pub fn value(&self, arena: &Arena, position: &Position) -> Result<Value> {
        match self.claimed(arena, position)? {
            Some(value) => Ok(value),
            None => Ok(self.shelf.borrow_mut().solution(arena)?.legal_value(position)),
        }
    }

    fn claimed(&self, arena: &Arena, position: &Position) -> Result<Option<Value>> {
        let Some(rule) = &self.rule else { return Ok(None) };
        let Some(claim) = rule.claim(arena, position, self.solver.depth)? else { return Ok(None) };
        let is_enough =
            claim.depth.is_some() || !self.solver.depth || claim.outcome == Outcome::Draw;
        let Ok(depth) = claim.depth.map(u64::try_from).transpose() else {
            bail!(
                "line {} of {} claims a negative depth at {}; mend it, or use --no-rule",
                rule.lines[claim.line].number,
                rule.name,
                arena.board.line(position)
            );
        };
        Ok(is_enough.then_some(Value { outcome: claim.outcome, depth }))
    }
}
