//! Bounds on a setting's integers, and on how many positions it has.

use std::ops::Range;

use super::Arena;
use crate::formula::{Interval, Var};
use crate::position::{REMOVED, row_slot};

impl Arena {
    /// By slot: bounds on its values, where each variable is cut at an open end to `limit` of it.
    pub fn slot_bounds(&self, limit: impl Fn(usize) -> i64) -> Vec<Interval> {
        let first = if self.game.removes { REMOVED.x } else { self.grid.origin };
        let last = self.grid.last();
        let of_chip = [Interval::new(first, last.x), Interval::new(first, last.y)];
        let mut bounds = of_chip.repeat(self.game.chips.len());
        for (index, ends) in self.checks().ranges.iter().enumerate() {
            let of_var = |var| match var {
                Var::Slot(slot) | Var::Item(slot, _) => bounds[slot],
                _ => Interval::I64,
            };
            let [open_below, open_above] = self.game.variables[index].open_ends();
            let low = if open_below { (-limit(index)).into() } else { ends[0].range(of_var).low };
            let high = if open_above { limit(index).into() } else { ends[1].range(of_var).high };
            bounds.push(Interval { low, high: high.max(low) });
        }
        bounds
    }

    /// The same by column.
    pub fn column_bounds(&self, limit: impl Fn(usize) -> i64) -> Vec<(i64, i64)> {
        self.by_column(&self.slot_bounds(limit))
    }

    /// By column: bounds on the window that has this `upto` for each variable.
    pub fn window_bounds(&self, upto: impl Fn(usize) -> i64) -> Vec<(i64, i64)> {
        self.by_column(&self.window(upto))
    }

    /// By slot. A window cuts an open range at its closed end too.
    fn window(&self, upto: impl Fn(usize) -> i64) -> Vec<Interval> {
        let mut bounds = self.slot_bounds(&upto);
        for (index, variable) in self.game.variables.iter().enumerate() {
            if variable.is_open() {
                let Interval { low, high } = &mut bounds[variable.slot];
                *low = (*low).max((-upto(index)).into());
                *high = (*high).min(upto(index).into());
            }
        }
        bounds
    }

    fn by_column(&self, by_slot: &[Interval]) -> Vec<(i64, i64)> {
        self.columns.items().into_iter().map(|(slot, _)| by_slot[slot].as_i64()).collect()
    }

    /// The columns of each sorted list of `[state]`.
    pub fn sorted_lists(&self) -> impl Iterator<Item = Range<usize>> {
        self.game.variables.iter().filter(|variable| variable.is_sorted).map(|variable| {
            let first = self.columns.of(variable.slot, 0);
            first..first + self.columns.length(variable.slot)
        })
    }

    /// An upper bound on the roots with one side to move, and whether it is close.
    pub fn root_count(&self) -> (f64, bool) {
        let bounds = self.window(|variable| self.setting.common.upto[variable]);
        let is_free = |slot| !self.game.is_given(slot);
        let ranges = self.game.variables.iter().zip(&self.checks().ranges);
        let mut free_ends = ranges.filter(|(it, _)| is_free(it.slot)).flat_map(|(_, ends)| ends);
        (self.count_within(&bounds, is_free), free_ends.all(|it| it.as_constant().is_some()))
    }

    /// Roughly the positions in the table with one side to move, at most.
    pub fn size_bound(&self) -> f64 {
        if self.game.start.is_none() {
            return self.root_count().0;
        }
        self.count_within(&self.slot_bounds(|_| self.horizon(0)), |_| true)
    }

    /// The ways to fill the slots that are `counted`.
    fn count_within(&self, bounds: &[Interval], counted: impl Fn(usize) -> bool) -> f64 {
        let cells = self.grid.size.area() as f64 + f64::from(u8::from(self.game.removes));
        let chips = (0..self.game.chips.len()).map(row_slot).filter(|&slot| counted(slot));
        let mut count: f64 =
            chips.map(|slot| multisets(cells, self.columns.length(slot))).product();
        for variable in self.game.variables.iter().filter(|variable| counted(variable.slot)) {
            let Interval { low, high } = bounds[variable.slot];
            let values = (high - low + 1).max(0) as f64;
            let length = self.columns.length(variable.slot);
            count *= if variable.is_sorted {
                multisets(values, length)
            } else {
                values.powi(length as i32)
            };
        }
        count.min(f64::MAX)
    }
}

/// The ways to choose `count` of so many values, with repeats and without order.
fn multisets(values: f64, count: usize) -> f64 {
    (0..count).map(|chosen| (values + chosen as f64) / (chosen + 1) as f64).product()
}
