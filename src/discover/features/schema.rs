//! The terms that the names of a game's file suggest: its variables, lists, parameters and lets.

use super::heaps::{Heap, HeapList, HeapSet};
use crate::discover::context::SearchContext;
use crate::discover::language::{Expression, Vocabulary};
use crate::discover::tables::{Domain, SolvedTable, Teacher};
use crate::error::Result;
use crate::formula::{Binary, Datum, Formula, ListNode, Node, Reduction, Unary, Var};

/// What each kind of term costs a reader.
const TURN_COST: f32 = 0.5;
const LET_COST: f32 = 0.8;
const VARIABLE_COST: f32 = 0.9;
const PARAM_COST: f32 = 1.0;
const AGGREGATE_COST: f32 = 1.0;
const ITEM_COST: f32 = 1.1;
const COUNT_COST: f32 = 2.0;
/// The items of a longer list are no terms.
const MOST_ITEMS: usize = 9;
/// The positions of each table at which a term must have a value.
const TRIED: usize = 50;
const MOST_LETS: usize = 12;

pub fn add_turn(domain: &Domain, terms: &mut Vocabulary) {
    if domain.selection.turn.is_none() {
        terms.add(terms.variable(Var::Turn), TURN_COST, None, Some(0));
    }
}

/// Those that are swept.
pub fn add_params(domain: &Domain, terms: &mut Vocabulary) {
    for param in domain.swept_params() {
        let name = &domain.game.params[param].name;
        if !domain.game.params[param].is_list() {
            terms.add(terms.variable(Var::Param(param)), PARAM_COST, None, None);
            continue;
        }
        let lists = &domain.common.list_values[param];
        let has_numbers = |list: &Datum| list.item(0).is_ok_and(|it| it.number().is_ok());
        let functions = if lists.iter().all(has_numbers) {
            &["len", "sum", "min", "max"][..]
        } else {
            &["len"]
        };
        for function in functions {
            add_text(terms, &format!("{function}({name})"), AGGREGATE_COST, None);
        }
    }
}

/// Those that are numbers. One that an earlier term equals gives that term its name.
pub fn add_lets(
    teacher: &dyn Teacher,
    terms: &mut Vocabulary,
    context: &SearchContext,
) -> Result<()> {
    let lets = &teacher.domain().game.lets;
    if lets.is_empty() {
        return Ok(());
    }
    let tables = teacher.glance(context)?;
    let is_number = |value: &Expression| has_values(&value.formula, &tables);
    let values =
        Vec::from_iter(lets.iter().filter_map(|(name, _)| terms.parse(name)).filter(is_number));
    for value in values.into_iter().take(MOST_LETS) {
        match terms.find(&value) {
            Some(term)
                if terms[term].value.text().contains('(') || !terms[term].value.uses.is_empty() =>
            {
                terms.terms[term].value = value;
                terms.terms[term].cost = LET_COST;
            }
            Some(_) => (),
            None => {
                let floor = is_natural(&value.formula).then_some(0);
                terms.add(value, LET_COST, None, floor);
            }
        }
    }
    Ok(())
}

/// Whether its last step shows that the formula is never negative.
fn is_natural(formula: &Formula) -> bool {
    use Binary::{And, Equal, Less, LessOrEqual, NotEqual, Or};
    matches!(
        formula.nodes()[formula.root().index()],
        Node::Unary(Unary::Not | Unary::Abs, _)
            | Node::Binary(Less | LessOrEqual | Equal | NotEqual | And | Or, ..)
            | Node::List(
                ListNode::In(..)
                    | ListNode::Reduce(Reduction::Any | Reduction::All | Reduction::Count, _)
            )
    )
}

/// Whether the formula is a number at the smallest positions, where most faults are.
fn has_values(formula: &Formula, tables: &[SolvedTable]) -> bool {
    tables.iter().filter_map(|table| table.kept.as_ref()).all(|kept| {
        kept.rows.iter().take(TRIED).all(|(position, _)| kept.arena.eval(formula, position).is_ok())
    })
}

fn add_text(terms: &mut Vocabulary, text: &str, cost: f32, floor: Option<i32>) {
    if let Some(value) = terms.parse(text) {
        terms.intern(value, cost, floor);
    }
}

/// The slots from the `first` on, for a teacher that keeps its rows.
pub fn add_slots(
    teacher: &dyn Teacher,
    first: usize,
    terms: &mut Vocabulary,
    context: &SearchContext,
) -> Result<HeapSet> {
    let game = &teacher.domain().game;
    let tables = teacher.glance(context)?;
    let kept = Vec::from_iter(tables.iter().filter_map(|table| table.kept.as_deref()));
    let mut heap_set = HeapSet::default();
    if game.has_board() {
        for size in [Var::H, Var::W] {
            terms.intern(terms.variable(size), VARIABLE_COST, Some(1));
        }
    }
    for (slot, definition) in game.schema.slots().iter().enumerate().skip(first) {
        let variable = game.variables.iter().find(|variable| variable.slot == slot);
        let floor = if game.is_table_only {
            let values = kept.iter().flat_map(|it| {
                it.rows.iter().map(|row| it.arena.value_at(&row.0, Var::Slot(slot)))
            });
            values.min().filter(|least| (0..=1).contains(least))
        } else {
            variable.and_then(|variable| variable.range[0].as_ref()?.as_constant())
        };
        let floor = floor.and_then(|floor| i16::try_from(floor).ok()).map(i32::from);
        if !definition.is_list {
            let value = terms.variable(Var::Slot(slot));
            terms.intern(value.clone(), VARIABLE_COST, floor);
            heap_set.heaps.push(Heap::new(value, floor));
            continue;
        }
        let lengths = kept.iter().map(|kept| kept.arena.columns.length(slot));
        let shortest = lengths.clone().min().unwrap_or(0);
        let is_fixed = lengths.max() == Some(shortest) && !game.has_board();
        let is_sorted = variable.is_some_and(|variable| variable.is_sorted);
        let mut list =
            HeapList { name: definition.name.clone(), floor, is_sorted, items: Vec::new() };
        add_aggregates(&list, shortest, terms);
        for item in 0..if shortest <= MOST_ITEMS { shortest } else { 0 } {
            let Some(value) = terms.parse(&format!("{}[{item}]", list.name)) else { continue };
            terms.intern(value.clone(), ITEM_COST, floor);
            if is_fixed {
                list.items.push(heap_set.heaps.len());
                heap_set.heaps.push(Heap::new(value, floor));
            }
        }
        heap_set.lists.push(list);
    }
    Ok(heap_set)
}

fn add_aggregates(list: &HeapList, shortest: usize, terms: &mut Vocabulary) {
    let name = &list.name;
    let v = list.local("v");
    let natural = list.floor.filter(|&floor| floor >= 0).map(|_| 0);
    add_text(terms, &format!("sum({name})"), AGGREGATE_COST, natural);
    let mut conditions = vec![format!("{v} % 2 == 1"), format!("{v} == 1")];
    for extreme in ["min", "max"].into_iter().filter(|_| shortest > 0) {
        add_text(terms, &format!("{extreme}({name})"), AGGREGATE_COST, list.floor);
        conditions.push(format!("{v} == {extreme}({name})"));
    }
    add_text(terms, &format!("count({name})"), AGGREGATE_COST + 0.5, Some(0));
    // With two items, a comparison says more plainly what a count does.
    for condition in conditions.iter().filter(|_| shortest != 2) {
        if let Some(count) = terms.parse(&format!("count({condition} for {v} in {name})")) {
            terms.intern_apart(count, COUNT_COST, Some(0));
        }
    }
}
