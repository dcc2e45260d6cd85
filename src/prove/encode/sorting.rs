//! Sorted lists. A condition on one is split into a case for each order that its items may have.

use std::collections::BTreeMap;

use super::space::StateSpace;
use super::state::State;
use crate::prove::smt::{Bool, Int, TermStore};

/// The most orders of one list after one move.
const MOST_ORDERS: usize = 5040;

fn ascends(t: &TermStore, items: &[Int]) -> Bool {
    t.all(items.windows(2).map(|pair| t.at_most(pair[0], pair[1])))
}

pub fn is_sorted(t: &TermStore, space: &StateSpace, state: &State) -> Bool {
    t.all(space.sorted_slots.iter().map(|&slot| {
        ascends(t, &Vec::from_iter(space.columns.all_of(slot).map(|it| state.vars[it])))
    }))
}

/// Whether `then` holds once the lists of `next` in these `slots` are sorted, as those of `before` are.
pub fn once_sorted(
    t: &TermStore,
    space: &StateSpace,
    slots: &[usize],
    before: &State,
    next: &State,
    then: &dyn Fn(&State) -> Bool,
) -> Bool {
    let Some((&slot, others)) = slots.split_first() else { return then(next) };
    let columns = || space.columns.all_of(slot);
    let parted = columns().partition(|&it| next.vars[it] == before.vars[it]);
    let [kept, changed] = <[Vec<usize>; 2]>::from(parted)
        .map(|columns| Vec::from_iter(columns.into_iter().map(|it| next.vars[it])));
    in_order(t, &kept, &changed, &|items| {
        let mut sorted = next.clone();
        columns().zip(items).for_each(|(column, &item)| sorted.vars[column] = item);
        once_sorted(t, space, others, before, &sorted, then)
    })
}

/// Whether `then` holds of all these items in ascending order. Those that are `kept` ascend already.
pub fn in_order(
    t: &TermStore,
    kept: &[Int],
    changed: &[Int],
    then: &dyn Fn(&[Int]) -> Bool,
) -> Bool {
    let mut orders = vec![kept.to_vec()];
    for &item in changed {
        if orders.len() * (orders[0].len() + 1) > MOST_ORDERS {
            t.unsupported("a move leaves too many orders of a sorted list to try them all");
            return Bool::FALSE;
        }
        let with_item = |order: &Vec<Int>| -> Vec<Vec<Int>> {
            (0..=order.len()).map(|at| [&order[..at], &[item], &order[at..]].concat()).collect()
        };
        orders = orders.iter().flat_map(with_item).collect();
    }
    let mut cases: BTreeMap<Bool, Vec<Vec<Int>>> = BTreeMap::new();
    for order in orders.into_iter().take_while(|_| t.poison().is_none()) {
        cases.entry(then(&order)).or_default().push(order);
    }
    // Some order ascends, so a condition that is the same for all needs no cases.
    if let [only] = Vec::from_iter(cases.keys().copied())[..] {
        return only;
    }
    t.any(cases.into_iter().map(|(holds, orders)| {
        t.and_then(holds, || t.any(orders.iter().map(|order| ascends(t, order))))
    }))
}
