//! The numbers and lists that a case may choose, and the formulas that name them.

use crate::formula::{Formula, ListNode, Node, Reduction, Var};
use crate::game::Game;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// A number, or the items of a list.
    Value(Var),
    /// Of a parameter that is a list.
    Length(usize),
}

pub fn is_list(game: &Game, var: Var) -> bool {
    match var {
        Var::Param(param) => game.params[param].is_list(),
        Var::Slot(slot) => game.schema.slots()[slot].is_list,
        _ => false,
    }
}

/// The length of a slot that is a list.
pub fn count_of(game: &Game, var: Var) -> Option<&Formula> {
    match game.chip_of(var) {
        Some(chip) => game.chips[chip].count.as_ref(),
        None => game.variables[game.variable_of(var)?].count.as_ref(),
    }
}

/// What sets the length of a list, if one input does.
pub fn length_of(game: &Game, list: Var) -> Option<Quantity> {
    match list {
        Var::Param(param) => Some(Quantity::Length(param)),
        _ => quantity_of(game, count_of(game, list)?),
    }
}

/// The list in `len(LIST)`.
pub fn measured_list(formula: &Formula) -> Option<Var> {
    match *formula.nodes() {
        [Node::List(ListNode::Var(list)), Node::List(ListNode::Reduce(Reduction::Len, _))] => {
            Some(list)
        }
        _ => None,
    }
}

/// The input that a formula names.
pub fn quantity_of(game: &Game, formula: &Formula) -> Option<Quantity> {
    match *formula.nodes() {
        [Node::Var(var)] if var != Var::Start => Some(Quantity::Value(var)),
        _ => list_var(formula)
            .map(Quantity::Value)
            .or_else(|| length_of(game, measured_list(formula)?)),
    }
}

/// The parameter or slot whose list the formula is.
pub fn list_var(formula: &Formula) -> Option<Var> {
    if let [Node::List(ListNode::Var(var))] = formula.nodes() { Some(*var) } else { None }
}
