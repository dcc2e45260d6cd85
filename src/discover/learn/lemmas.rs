//! What can be said when no whole rule was found.

use std::sync::Arc;

use super::Learner;
use super::face::{LINE_COST, Market};
use super::list::Row;
use super::revise::Reviser;
use crate::discover::effort::Effort;
use crate::discover::set::Set;
use crate::discover::sketch::Line;

const MOST_LEMMAS: usize = 8;
/// A lemma that costs more is not worth reading.
const GREATEST_COST: f32 = LINE_COST + 24.0;

impl Learner {
    /// Lines that are each right for every example, and between them cover as many as they can.
    pub fn lemmas(&mut self, effort: &Effort) -> Vec<Line> {
        const SEEDS: usize = 12;
        const ATTEMPTS: usize = 5 * MOST_LEMMAS;
        // The study is mostly exceptions, and coverage is to be judged on ordinary positions.
        let first_ordinary = self.study.examples.len();
        let ordinary = self.corpus.all.spread(2000, &mut self.rng);
        self.take_in(&ordinary);
        let ordinary = first_ordinary..self.study.examples.len();
        let mut found: Vec<Arc<Row>> = Vec::new();
        for _ in 0..ATTEMPTS {
            if found.len() == MOST_LEMMAS || effort.check_time().is_err() {
                break;
            }
            let study = &self.study;
            let left = Set::from_fn(study.examples.len(), |index| ordinary.contains(&index));
            let left = found.iter().fold(left, |left, row| &left - &row.on(study).holds);
            // Invented features are hard to read, and often fit a failed search by chance.
            let mut familiar = self.list.features();
            familiar.retain(|&feature| study.pool.place_of(feature).is_some());
            let market = &Market::new(study, familiar);
            let mut reviser = Reviser { market, invents: false, rng: self.rng.fork() };
            let around = |seed: usize| {
                let label = study.accepting.iter().position(|set| set.contains(seed))?;
                let right = &study.accepting[label];
                let faces = reviser.cube(seed, &(&left & right), &(&study.all - right), &[])?;
                Some(Row::new(study, label, faces)).filter(|row| row.cost() <= GREATEST_COST)
            };
            let rows = left.spread(SEEDS, &mut self.rng).into_iter().filter_map(around);
            let best =
                rows.map(|row| (row.holds.count_in(&left), row)).max_by_key(|(count, _)| *count);
            let Some((_, row)) = best.filter(|(count, _)| 100 * count >= ordinary.len()) else {
                continue;
            };
            let wrong = &row.on(&self.corpus).holds - &self.corpus.accepting[row.label];
            match wrong.spread(100, &mut self.rng) {
                misses if misses.is_empty() => found.push(row),
                misses => self.take_in(&misses),
            }
        }
        found.iter().map(|row| self.line(row)).collect()
    }
}
