//! Which positions of a table are wanted.

use crate::formula::{Formula, Var};
use crate::position::Side;
use crate::solve::Solver;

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

    /// `solver`, told to find what the filter asks about too.
    pub fn served_by(&self, solver: Solver) -> Solver {
        Solver {
            depth: solver.depth || self.uses(Var::Depth),
            grundy: solver.grundy || self.uses(Var::Grundy),
            ..solver
        }
    }
}
