//! The numbers in a game's file. A move of up to 70 counters, or an end at 500, changes nothing in
//! smaller tables, so those alone cannot vouch for a rule.

use super::domain::Domain;
use crate::formula::{Datum, Formula, ListNode, Node, NodeId, Var};
use crate::rule::Rule;
use crate::text::grouped;

pub fn own_number(domain: &Domain) -> i64 {
    let of_params = |params: &Vec<i64>| {
        let params = domain.common.lists(params).params;
        domain.game.rule_formulas().map(|formula| greatest_constant(formula, &params)).max()
    };
    domain.assignments.iter().filter_map(of_params).max().unwrap_or(0)
}

/// Why tables whose numbers go up to `reach` cannot vouch for a rule: it singles out a number of
/// its own in their outer half, which may be the first of a series.
pub fn outlying(domain: &Domain, rule: &Rule, reach: i64) -> Option<String> {
    let own = own_number(domain);
    let of_params = |assignment: &Vec<i64>| {
        let params = domain.common.lists(assignment).params;
        let greatest = |formula| greatest_constant(formula, &params);
        let given =
            params.iter().map(greatest_item).chain(domain.selection.filter.iter().map(greatest));
        let known = given.fold(own, i64::max);
        let conditions = rule.lines.iter().flat_map(|line| &line.condition);
        conditions.map(greatest).max().filter(|&number| number > known)
    };
    let number = domain.assignments.iter().filter_map(of_params).max()?;
    (number > reach / 2).then(|| {
        format!(
            "it singles out {}, and the tables do not reach twice as far",
            grouped(number as u64)
        )
    })
}

/// The greatest magnitude of any part of the formula that depends on the parameters alone.
pub fn greatest_constant(formula: &Formula, params: &[Datum]) -> i64 {
    let mut values: Vec<Option<i64>> = Vec::new();
    for &node in formula.nodes() {
        let value = |id: NodeId| values[id.index()];
        values.push(match node {
            Node::Const(number) => Some(number),
            Node::Var(Var::Param(param)) => params[param].number().ok(),
            Node::List(ListNode::Var(Var::Param(param))) => Some(greatest_item(&params[param])),
            Node::List(ListNode::Index(list, _)) => value(list),
            Node::Unary(op, a) => value(a).and_then(|a| op.apply(a).ok()),
            Node::Binary(op, a, b) => value(a).zip(value(b)).and_then(|(a, b)| op.apply(a, b).ok()),
            Node::Select(_, a, b) => value(a).max(value(b)),
            _ => None,
        });
    }
    values.into_iter().flatten().map(i64::saturating_abs).max().unwrap_or(0)
}

fn greatest_item(datum: &Datum) -> i64 {
    match datum.items() {
        Ok(items) => items.flatten().map(|item| greatest_item(&item)).max().unwrap_or(0),
        Err(_) => datum.number().map_or(0, i64::saturating_abs),
    }
}
