//! Sorted lists. A condition on one is split into a case for each order that its items may have.

use std::collections::BTreeMap;

use super::position::{GameEncoding, State};
use crate::prove::smt::{Bool, Int};

/// The most orders of one list after one move.
const MOST_ORDERS: usize = 5040;

type Then<'a> = &'a dyn Fn(&[Int]) -> Bool;

impl GameEncoding<'_> {
    fn sorted_slots(&self) -> Vec<usize> {
        self.game.variables.iter().filter(|it| it.is_sorted).map(|it| it.slot).collect()
    }

    fn ascends(&self, items: &[Int]) -> Bool {
        self.terms.all(items.windows(2).map(|pair| self.terms.at_most(pair[0], pair[1])))
    }

    pub(super) fn is_sorted(&self, state: &State) -> Bool {
        self.terms.all(self.sorted_slots().into_iter().map(|slot| {
            self.ascends(&Vec::from_iter(self.space.columns.all_of(slot).map(|it| state.vars[it])))
        }))
    }

    /// Whether `then` holds once the lists of `next` are sorted, as those of `before` are.
    pub(super) fn once_sorted(
        &self,
        before: &State,
        next: &State,
        then: &dyn Fn(&State) -> Bool,
    ) -> Bool {
        self.sorting(&self.sorted_slots(), before, next, then)
    }

    fn sorting(
        &self,
        slots: &[usize],
        before: &State,
        next: &State,
        then: &dyn Fn(&State) -> Bool,
    ) -> Bool {
        let Some((&slot, others)) = slots.split_first() else { return then(next) };
        let columns = || self.space.columns.all_of(slot);
        let parted = columns().partition(|&it| next.vars[it] == before.vars[it]);
        let [kept, changed] = <[Vec<usize>; 2]>::from(parted)
            .map(|columns| Vec::from_iter(columns.into_iter().map(|it| next.vars[it])));
        self.in_order(&kept, &changed, &|items| {
            let mut sorted = next.clone();
            columns().zip(items).for_each(|(column, &item)| sorted.vars[column] = item);
            self.sorting(others, before, &sorted, then)
        })
    }

    /// Whether `then` holds of all these items in ascending order. Those that are `kept` ascend already.
    pub(super) fn in_order(&self, kept: &[Int], changed: &[Int], then: Then) -> Bool {
        let t = &self.terms;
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
            t.and_then(holds, || t.any(orders.iter().map(|order| self.ascends(order))))
        }))
    }
}
