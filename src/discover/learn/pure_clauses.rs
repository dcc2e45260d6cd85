//! Clauses that are right by themselves, which serve as lemmas when no whole rule was found.

use std::sync::Arc;

use super::costs::{CLAUSE_COST, FeatureCosts};
use super::cover::CoveredClause;
use super::learner::{Learner, MISSES};
use super::repair::DestroyRepair;
use crate::discover::context::SearchContext;
use crate::discover::language::DecisionClause;
use crate::error::Result;
use crate::position::Bits;

const MOST_PURE: usize = 8;
/// The examples on which coverage is judged.
const ORDINARY: usize = 2000;
/// A clause that costs more is not worth reading.
const GREATEST_COST: f32 = CLAUSE_COST + 24.0;

impl Learner {
    /// Clauses that are each right for every example, and between them cover as many as they can.
    pub fn pure_clauses(&mut self, context: &SearchContext) -> Result<Vec<DecisionClause>> {
        const SEEDS: usize = 12;
        const ATTEMPTS: usize = 5 * MOST_PURE;
        // The window is mostly exceptions, and coverage is to be judged on ordinary positions.
        let first_ordinary = self.window.examples.len();
        let ordinary = self.training.all.sample(ORDINARY, &mut self.rng);
        self.widen_window(&ordinary, context)?;
        let ordinary = first_ordinary..self.window.examples.len();
        let mut found: Vec<Arc<CoveredClause>> = Vec::new();
        for _ in 0..ATTEMPTS {
            if found.len() == MOST_PURE || context.check_time().is_err() {
                break;
            }
            let window = &self.window;
            let left = Bits::from_fn(window.examples.len(), |index| ordinary.contains(&index));
            let left = found.iter().fold(left, |left, clause| &left - &clause.on(window).cover);
            // Invented features are hard to read, and often fit a failed search by chance.
            let mut familiar = self.list.features();
            familiar.retain(|&feature| window.pool.place_of(feature).is_some());
            let costs = &FeatureCosts::new(window, familiar);
            let mut repairer = DestroyRepair { costs, invents: false, rng: self.rng.fork() };
            let around = |seed: usize| {
                let label = window.accepting.iter().position(|set| set.contains(seed))?;
                let right = &window.accepting[label];
                let literals =
                    repairer.conjunction(seed, &(&left & right), &(&window.all - right), &[])?;
                Some(CoveredClause::new(window, label, literals))
                    .filter(|clause| clause.cost() <= GREATEST_COST)
            };
            let clauses = left.sample(SEEDS, &mut self.rng).into_iter().filter_map(around);
            let best = clauses
                .map(|clause| (clause.cover.count_in(&left), clause))
                .max_by_key(|(count, _)| *count);
            let Some((_, clause)) = best.filter(|(count, _)| 100 * count >= ordinary.len()) else {
                continue;
            };
            let wrong = &clause.on(&self.training).cover - &self.training.accepting[clause.label];
            match wrong.sample(MISSES, &mut self.rng) {
                misses if misses.is_empty() => found.push(clause),
                misses => self.widen_window(&misses, context)?,
            }
        }
        Ok(found.iter().map(|clause| self.clause(clause)).collect())
    }
}
