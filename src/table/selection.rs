//! Which positions of a table are wanted, and which of their values.

use crate::formula::{Formula, Var};
use crate::position::Side;
use crate::rule::Rule;
use crate::solve::{Settings, Solver};

#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// `None` for both.
    pub turn: Option<Side>,
    /// Of [`Game::solved_scope`](crate::game::Game::solved_scope).
    pub filter: Option<Formula>,
}

impl Selection {
    pub fn has_turn(&self, turn: Side) -> bool {
        self.turn.is_none_or(|only| only == turn)
    }

    pub fn turns(&self) -> impl Iterator<Item = Side> + '_ {
        Side::BOTH.into_iter().filter(|&turn| self.has_turn(turn))
    }

    pub fn uses(&self, var: Var) -> bool {
        self.filter.as_ref().is_some_and(|filter| filter.uses(var))
    }

    /// `settings`, with a solver that finds what is needed and what the filter asks about, and no more.
    pub(super) fn served(&self, settings: &Settings, needs: Needs) -> Settings {
        let depth = needs.depth || self.uses(Var::Depth);
        let grundy = needs.grundy || self.uses(Var::Grundy);
        Settings { solver: Solver { depth, grundy, ..settings.solver }, ..settings.clone() }
    }
}

/// What a reader of batches needs beside outcomes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Needs {
    pub depth: bool,
    pub grundy: bool,
}

impl Needs {
    /// To check its claims.
    pub fn of_rule(rule: &Rule) -> Needs {
        Needs { depth: rule.claims_depth(), grundy: rule.claims_grundy() }
    }
}
