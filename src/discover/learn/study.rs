//! Examples with their features at hand, and tests on those.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::pool::{FAR, Pool, number_cost};
use crate::discover::examples::Examples;
use crate::discover::set::Set;
use crate::discover::sketch::{Label, Literal};

/// A [`Literal`] on a feature of the pool. A bound of [`FAR`] either way is no bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Test {
    pub feature: usize,
    pub low: i8,
    pub high: i8,
    pub negated: bool,
}

impl Test {
    pub fn passes(self, value: i8) -> bool {
        (self.low..=self.high).contains(&value) != self.negated
    }

    /// What it costs apart from its feature.
    pub fn own_cost(self, pool: &Pool) -> f32 {
        const BASE: f32 = 1.5;
        let modulus = pool.features[self.feature].modulus;
        let is_residue = modulus.is_some();
        // The more residues there are, the easier it is to pick some by chance.
        let choice = modulus.map_or(0.0, |modulus| 0.3 * (modulus.min(10) - 2) as f32);
        let bound = |bound: i8| match is_residue {
            _ if bound.abs() == FAR => 0.0,
            true => 0.3 * f32::from(bound != 0),
            false => number_cost(bound.into()),
        };
        let shape = match (self.low, self.high) {
            (low, high) if low == high => bound(low) + 0.1,
            (low, high) if low == -FAR || high == FAR => {
                bound(low) + bound(high) + 0.4 * f32::from(is_residue)
            }
            (low, high) if low == -high => bound(high) + 0.7,
            (low, high) => bound(low) + bound(high) + 1.2,
        };
        BASE + choice
            + shape
            + f32::from(self.negated) * if self.low == self.high { 0.4 } else { 1.5 }
    }

    pub fn literal(self, pool: &Pool) -> Literal {
        let bound = |bound: i8| (bound.abs() != FAR).then_some(bound.into());
        let feature = pool.features[self.feature].clone();
        Literal { feature, low: bound(self.low), high: bound(self.high), negated: self.negated }
    }
}

pub struct Study {
    pub pool: Arc<Pool>,
    pub examples: Examples,
    pub all: Set,
    /// By label, the examples that it is right for.
    pub accepting: Vec<Set>,
    columns: Vec<OnceLock<Vec<i8>>>,
    /// Every feature of the first example, then of the second, and so on; empty until asked for.
    rows: Vec<i8>,
}

impl Study {
    pub fn new(pool: Arc<Pool>, examples: Examples, labels: &[Label]) -> Study {
        let all = Set::from_fn(examples.len(), |_| true);
        let accepting = labels.iter().map(|label| examples.accepting(label)).collect();
        let columns = vec![OnceLock::new(); pool.len()];
        Study { pool, examples, all, accepting, columns, rows: Vec::new() }
    }

    /// `labels` are all of them, the earlier ones first.
    pub fn extend(&mut self, more: &Examples, labels: &[Label]) {
        self.examples.append(more);
        self.all = Set::from_fn(self.examples.len(), |_| true);
        self.accepting = labels.iter().map(|label| self.examples.accepting(label)).collect();
        for (feature, column) in self.columns.iter_mut().enumerate() {
            if let Some(column) = column.get_mut() {
                column.extend(self.pool.column(feature, more));
            }
        }
    }

    /// Takes a pool that is this one with some features replaced or added.
    pub fn renew(&mut self, pool: Arc<Pool>) {
        self.columns.resize(pool.len(), OnceLock::new());
        let changed = (0..self.pool.len())
            .filter(|&feature| self.pool.features[feature] != pool.features[feature]);
        changed.for_each(|feature| self.columns[feature] = OnceLock::new());
        self.rows.clear();
        self.pool = pool;
    }

    /// Makes [`Study::row`] work for every example.
    pub fn fill_rows(&mut self) {
        const AT_ONCE: usize = 128;
        let width = self.pool.len();
        let new: Vec<usize> = (self.rows.len() / width.max(1)..self.examples.len()).collect();
        let start = self.rows.len();
        self.rows.resize(width * self.examples.len(), 0);
        let blocks =
            self.rows[start..].par_chunks_mut(width.max(1) * AT_ONCE).zip(new.par_chunks(AT_ONCE));
        blocks.for_each(|(rows, indices)| {
            let examples = self.examples.select(indices);
            for feature in 0..width {
                let slots = rows[feature..].iter_mut().step_by(width);
                slots
                    .zip(self.pool.column(feature, &examples))
                    .for_each(|(slot, value)| *slot = value);
            }
        });
    }

    pub fn row(&self, example: usize) -> &[i8] {
        &self.rows[example * self.pool.len()..][..self.pool.len()]
    }

    pub fn column(&self, feature: usize) -> &[i8] {
        self.columns[feature].get_or_init(|| self.pool.column(feature, &self.examples))
    }

    /// Frees the columns once there are more than `most`.
    pub fn trim(&mut self, most: usize) {
        if self.columns.iter().filter(|column| column.get().is_some()).count() > most {
            self.columns.fill(OnceLock::new());
        }
    }

    pub fn passing(&self, test: Test) -> Set {
        let values = self.column(test.feature);
        match test.negated {
            true => Set::within(values, test.high.wrapping_add(1), test.low - 1),
            false => Set::within(values, test.low, test.high),
        }
    }
}
