//! A decision list with the cover of each clause, and its description length, which is minimised.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::costs::REUSE;
use super::cover::{CoveredClause, inside};
use super::dataset::Dataset;
use crate::discover::language::Feature;
use crate::position::Bits;

/// What it costs to need one more `let`.
const TERM_COST: f32 = 1.0;
/// For a list that leaves nothing to its default.
const IDLE_DEFAULT_COST: f32 = 50.0;
/// For a clause that only carves an exception for the default.
const CARVING_COST: f32 = 1.5;
/// The share of its cost that a clause keeps when it joins another with `or`.
const JOINED_SHARE: f32 = 0.3;
/// How far back a clause may look for one to share a line with.
const NEIGHBOURS: usize = 16;

/// The first clause that holds decides, and where none does, the data's fallback.
#[derive(Clone, Default)]
pub struct CoveredList {
    pub clauses: Vec<Arc<CoveredClause>>,
}

impl CoveredList {
    pub fn on(&self, data: &Dataset) -> CoveredList {
        CoveredList { clauses: self.clauses.par_iter().map(|clause| clause.on(data)).collect() }
    }

    pub fn place_of(&self, clause: &Arc<CoveredClause>) -> Option<usize> {
        self.clauses.iter().position(|own| Arc::ptr_eq(own, clause))
    }

    pub fn features(&self) -> BTreeSet<Feature> {
        self.clauses
            .iter()
            .flat_map(|clause| &clause.literals)
            .map(|literal| literal.test.feature)
            .collect()
    }

    pub fn cost(&self, data: &Dataset) -> f32 {
        let pool = &data.pool;
        let features = self.features();
        let terms: BTreeSet<usize> =
            features.iter().flat_map(|feature| feature.form.terms()).collect();
        let labels: BTreeSet<usize> = self.clauses.iter().map(|clause| clause.label).collect();
        // The commonest outcome has to be what is left over.
        let is_whole = data.fallback.clauses.is_empty();
        let misses_the_default = is_whole && self.reaching(data, self.clauses.len()).is_empty();
        (0..self.clauses.len()).map(|place| self.cost_in_print(place, is_whole)).sum::<f32>()
            + features.iter().map(|&feature| (1.0 - REUSE) * pool.cost_of(feature)).sum::<f32>()
            + TERM_COST * (terms.len() + labels.len()) as f32
            + IDLE_DEFAULT_COST * f32::from(misses_the_default)
    }

    /// A clause that can join an earlier one with `or` costs less, and one that only carves an
    /// exception for the last line costs more.
    fn cost_in_print(&self, place: usize, is_whole: bool) -> f32 {
        let clause = &self.clauses[place];
        let odd_literal = |other: &Arc<CoveredClause>| {
            let mut odd = clause
                .literals
                .iter()
                .filter(|own| other.literals.iter().all(|literal| literal.test != own.test));
            odd.next()
                .filter(|_| odd.next().is_none() && other.literals.len() == clause.literals.len())
        };
        let earlier = self.clauses[..place].iter().rev().take(NEIGHBOURS);
        let neighbours = earlier.take_while(|other| {
            other.label == clause.label || !other.cover.intersects(&clause.cover)
        });
        match neighbours.filter(|other| other.label == clause.label).find_map(odd_literal) {
            Some(odd) => (1.0 - JOINED_SHARE) * (odd.cost + 1.0) + JOINED_SHARE * clause.cost(),
            None if is_whole && clause.label == 0 && clause.literals.len() > 1 => {
                clause.cost() + CARVING_COST
            }
            None => clause.cost(),
        }
    }

    /// The examples that no clause before `place` catches.
    pub fn reaching(&self, data: &Dataset, place: usize) -> Bits {
        let mut left = data.all.clone();
        self.clauses[..place].iter().for_each(|clause| left.subtract(&clause.cover));
        left
    }

    pub fn wrong(&self, data: &Dataset) -> Bits {
        let mut right = data.right_anyway.clone();
        self.clauses
            .iter()
            .rev()
            .for_each(|clause| right.copy_within(&data.accepting[clause.label], &clause.cover));
        &data.all - &right
    }

    /// Drops each clause and literal that a list without mistakes can do without.
    pub fn prune(&mut self, data: &Dataset) {
        while self.prune_once(data) {}
    }

    fn prune_once(&mut self, data: &Dataset) -> bool {
        let mut reaching = vec![data.all.clone()];
        for clause in &self.clauses {
            reaching.push(&reaching[reaching.len() - 1] - &clause.cover);
        }
        let mut right_later = data.right_anyway.clone();
        let mut changed = false;
        for place in (0..self.clauses.len()).rev() {
            let clause = &mut self.clauses[place];
            if !(&reaching[place] - &right_later).intersects(&clause.cover) {
                self.clauses.remove(place);
                changed = true;
                continue;
            }
            let negatives = &reaching[place] - &data.accepting[clause.label];
            let spare =
                (0..clause.literals.len()).filter(|_| clause.literals.len() > 1).find(|&spare| {
                    inside(
                        &negatives,
                        clause.literals[..spare].iter().chain(&clause.literals[spare + 1..]),
                    )
                    .is_empty()
                });
            if let Some(spare) = spare {
                let mut literals = clause.literals.clone();
                literals.remove(spare);
                *clause = CoveredClause::new(data, clause.label, literals);
                changed = true;
            }
            right_later.copy_within(&data.accepting[clause.label], &clause.cover);
        }
        changed
    }

    /// This list with the changes that made `revised` out of `base`.
    pub fn merged(&self, base: &CoveredList, revised: &CoveredList) -> CoveredList {
        let mut merged = self.clone();
        merged
            .clauses
            .retain(|clause| base.place_of(clause).is_none() || revised.place_of(clause).is_some());
        let mut next = merged.clauses.len();
        for clause in revised.clauses.iter().rev() {
            match merged.place_of(clause) {
                Some(place) => next = place,
                None if base.place_of(clause).is_none() => {
                    merged.clauses.insert(next, clause.clone())
                }
                None => (),
            }
        }
        merged
    }

    /// Brings clauses with one label together, wherever no example can tell.
    pub fn gather(&mut self) {
        for _ in 0..2 {
            for from in 1..self.clauses.len() {
                let clause = self.clauses[from].clone();
                let stops = |other: &Arc<CoveredClause>| {
                    other.label == clause.label || other.cover.intersects(&clause.cover)
                };
                let stop = self.clauses[..from].iter().rposition(stops);
                if let Some(stop) = stop.filter(|&stop| self.clauses[stop].label == clause.label) {
                    self.clauses[stop + 1..=from].rotate_right(1);
                }
            }
            self.clauses.reverse();
        }
    }
}
