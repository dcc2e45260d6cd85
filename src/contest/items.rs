//! What the items of `line` and `header` tell whoever reads them.

use super::Problem;
use super::inputs::Inputs;
use super::problem::Field;
use super::quantity::{Quantity, is_list, length_of, measured_list, quantity_of};
use crate::error::{Result, bail};
use crate::formula::{Binary, Formula, Node, Var};

#[derive(Clone, Copy)]
pub enum Item {
    /// The input has the variable plus this number.
    Number(Var, i64),
    List(Var),
    Length(Var),
    Cells(usize),
}

pub fn items(problem: &Problem, rows: &[Vec<Field>]) -> Result<Vec<Item>> {
    let item = |field: &Field| match field {
        Field::Cells(chip) => Ok(Item::Cells(*chip)),
        Field::Formula(formula) => item_of(problem, formula),
    };
    rows.iter().flatten().map(item).collect()
}

fn item_of(problem: &Problem, formula: &Formula) -> Result<Item> {
    if let Some(list) = measured_list(formula) {
        return Ok(Item::Length(list));
    }
    match (quantity_of(&problem.game, formula), shifted(formula)) {
        (Some(Quantity::Value(var)), _) if is_list(&problem.game, var) => Ok(Item::List(var)),
        (Some(Quantity::Value(var)), _) => Ok(Item::Number(var, 0)),
        (_, Some((var, added))) if var != Var::Start => Ok(Item::Number(var, added)),
        _ => bail!(
            "`{formula}` cannot be read from the input; to be read, each item of `line` must be a name, a name plus or minus a number, or `len(LIST)`"
        ),
    }
}

/// For a name plus or minus a number: the name, and what is added to it.
fn shifted(formula: &Formula) -> Option<(Var, i64)> {
    // The order of the nodes says nothing: it is that in which the whole line first used them.
    let nodes = formula.nodes();
    let Node::Binary(op, left, right) = nodes[formula.root().index()] else { return None };
    match (nodes[left.index()], op, nodes[right.index()]) {
        (Node::Var(var), Binary::Add, Node::Const(added))
        | (Node::Const(added), Binary::Add, Node::Var(var)) => Some((var, added)),
        (Node::Var(var), Binary::Subtract, Node::Const(taken)) => Some((var, taken.checked_neg()?)),
        _ => None,
    }
}

/// Refuses a format that does not tell what the answer depends on.
pub fn require_every_input(inputs: &Inputs, items: &[Item]) -> Result<()> {
    let game = inputs.game();
    let gives = |item: &Item, quantity| match *item {
        Item::Number(var, _) => quantity == Quantity::Value(var),
        Item::List(list) => {
            quantity == Quantity::Value(list) || length_of(game, list) == Some(quantity)
        }
        Item::Length(list) => length_of(game, list) == Some(quantity),
        Item::Cells(chip) => {
            matches!(quantity, Quantity::Value(var) if game.chip_of(var) == Some(chip))
        }
    };
    let is_set = inputs.sweep.values_set();
    for input in inputs.all.iter().filter(|input| input.pin().is_none()) {
        let is_needed = match input.var() {
            Var::Slot(_) => true,
            Var::Param(param) => input.limit.is_some() && is_set[param].is_empty(),
            _ => false,
        };
        if is_needed && !items.iter().any(|item| gives(item, input.quantity)) {
            bail!(
                "`line` does not give `{0}`, and so leaves the answer open; add it, or pin it with a limit such as '{0}=0..0'",
                inputs.name(input.quantity)
            );
        }
    }
    Ok(())
}
