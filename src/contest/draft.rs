//! The numbers of a case, while they are read or chosen.

use smallvec::{SmallVec, smallvec};

use super::case::numbers_of;
use crate::formula::{Datum, Var};

pub type Numbers = SmallVec<[i64; 1]>;

/// A number or a list for each of `h`, `w`, `turn`, the parameters and the slots, which may not
/// yet be a legal case. A list of lists is flat here.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Draft {
    values: Vec<Numbers>,
    params: usize,
}

impl Draft {
    pub const FIXED: [Var; 3] = [Var::H, Var::W, Var::Turn];

    /// With the values of [`Draft::FIXED`] and of the parameters, and 0 in each slot.
    pub fn new(fixed: [i64; 3], params: &[Datum], slots: usize) -> Self {
        let mut values = Vec::from_iter(fixed.map(|number| smallvec![number]));
        values.extend(params.iter().map(|param| numbers_of(param).into()));
        values.extend((0..slots).map(|_| smallvec![0]));
        Self { values, params: params.len() }
    }

    fn place(&self, var: Var) -> usize {
        match var {
            Var::Param(param) => Self::FIXED.len() + param,
            Var::Slot(slot) | Var::Item(slot, _) => Self::FIXED.len() + self.params + slot,
            Var::H => 0,
            Var::W => 1,
            _ => 2,
        }
    }

    pub fn get(&self, var: Var) -> &[i64] {
        &self.values[self.place(var)]
    }

    pub fn get_mut(&mut self, var: Var) -> &mut Numbers {
        let place = self.place(var);
        &mut self.values[place]
    }

    /// A list that grows repeats itself.
    pub fn resize(&mut self, var: Var, length: usize) {
        let numbers = self.get_mut(var);
        let period = numbers.len().max(1);
        numbers.resize(length, 0);
        (period..length).for_each(|at| numbers[at] = numbers[at - period]);
    }

    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        self.values.iter().flatten().copied()
    }

    pub fn width(&self) -> usize {
        self.values.iter().map(Numbers::len).sum()
    }
}
