//! What a user asks of a plot.

pub mod curve;
pub mod grouping;
mod show;
pub mod style;

pub use show::Show;

use crate::formula::{Formula, Var};
use crate::table::{Needs, Selection};
use grouping::Grouping;
use style::Style;

/// Which positions to draw, and how to group them. Formulas are of
/// [`Game::solved_scope`](crate::game::Game::solved_scope).
pub struct Plot {
    pub grouping: Grouping,
    pub facet: Option<Formula>,
    pub show: Show,
    pub selection: Selection,
    pub style: Style,
}

impl Plot {
    /// Those that give a position its group.
    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.grouping.formulas().into_iter().chain(&self.facet)
    }

    /// Whether it cannot be drawn without this. A rule is checked as far as the source tells.
    pub(super) fn uses(&self, var: Var) -> bool {
        let is_shown = match &self.show {
            Show::Depth => var == Var::Depth,
            Show::Grundy => var == Var::Grundy,
            Show::Score => var == Var::Score,
            Show::Formula(formula) => formula.uses(var),
            Show::Outcome | Show::Errors(_) => false,
        };
        is_shown || self.formulas().any(|formula| formula.uses(var))
    }

    /// Whether it cannot be counted without Grundy values.
    pub fn needs_grundy(&self) -> bool {
        self.needs().grundy || self.selection.uses(Var::Grundy)
    }

    pub(super) fn needs(&self) -> Needs {
        let of_rule = match &self.show {
            Show::Errors(rule) => Needs::of_rule(rule),
            _ => Needs::default(),
        };
        Needs {
            depth: self.uses(Var::Depth) || of_rule.depth,
            grundy: self.uses(Var::Grundy) || of_rule.grundy,
        }
    }
}
