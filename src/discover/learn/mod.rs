//! Fits a short list of lines to examples.
//!
//! The search works on a small *study* of the examples, which takes in those of the whole *corpus*
//! that the list gets wrong. It mends each mistake with a new line, and shortens the list by
//! taking out a few related lines and mending again.

mod breed;
mod cube;
mod lemmas;
mod list;
mod pool;
mod revise;
mod study;

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::Effort;
use super::examples::Examples;
use super::sketch::{Label, Line, Sketch};
use crate::error::Result;
use list::{List, Row};
pub use pool::{Pool, form_cost, forms, number_cost};
use revise::Reviser;
use study::Study;

/// The search gives up on a list that is longer than this, or a study that is larger.
const MOST_LINES: usize = 400;
const MOST_STUDIED: usize = 40_000;
/// The revisions tried side by side. It is fixed, so that the threads do not change the result.
const BATCH: usize = 8;
const STUDIED_PER_LINE: usize = 150;
/// The revisions between two generations of new features.
const BREEDING_PAUSE: usize = 500;
/// A list of up to this many lines is soon built anew, and needs no new features.
const SHORT: usize = 16;

pub struct Learner {
    corpus: Study,
    study: Study,
    /// The first is for what no line claims.
    labels: Vec<Label>,
    list: List,
    /// By row, how often it has been revised in vain.
    tries: Vec<u32>,
    rng: Rng,
    /// How many revisions have been tried.
    revisions: usize,
    next_breeding: usize,
    /// The list to beat, while it is being polished.
    best: List,
}

impl Learner {
    pub fn new(pool: Pool, examples: Examples, labels: Vec<Label>, mut rng: Rng) -> Learner {
        const FIRST: usize = 900;
        let pool = Arc::new(pool);
        let corpus = Study::new(pool.clone(), examples, &labels);
        let share = (FIRST / labels.len()).max(1);
        let first: Vec<usize> =
            corpus.accepting.iter().flat_map(|set| set.spread(share, &mut rng)).collect();
        let mut study = Study::new(pool, corpus.examples.select(&first), &labels);
        study.fill_rows();
        Learner {
            corpus,
            study,
            labels,
            list: List::default(),
            tries: Vec::new(),
            rng,
            revisions: 0,
            next_breeding: 200,
            best: List::default(),
        }
    }

    pub fn examples(&self) -> &Examples {
        &self.corpus.examples
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    pub fn add(&mut self, examples: &Examples, labels: Vec<Label>) {
        self.labels.extend(labels);
        self.corpus.extend(examples, &self.labels);
    }

    fn take_in(&mut self, indices: &[usize]) {
        self.study.extend(&self.corpus.examples.select(indices), &self.labels);
        self.study.fill_rows();
        self.list = self.list.on(&self.study);
    }

    /// Makes the list right for every example. False if the search runs out, or needs more than
    /// `most_revisions`.
    pub fn fit(&mut self, most_revisions: usize, effort: &Effort) -> Result<bool> {
        let last_revision = self.revisions.saturating_add(most_revisions);
        loop {
            self.corpus.trim(300);
            self.study.trim(1500);
            let wrong = self.list.on(&self.corpus).wrong(&self.corpus);
            if wrong.is_empty() {
                return Ok(true);
            }
            let rows = self.list.rows.len();
            (effort.progress)(&format!(
                "{rows} lines, wrong for {} of the examples",
                wrong.count()
            ));
            if self.study.examples.len() > MOST_STUDIED || self.revisions > last_revision {
                return Ok(false);
            }
            let mut misses = wrong.spread(100 + 4 * rows, &mut self.rng);
            // A long list has many ways to fit a small study by chance.
            let lacking = (STUDIED_PER_LINE * rows)
                .min(MOST_STUDIED / 3)
                .saturating_sub(self.study.examples.len());
            misses.extend(self.corpus.all.spread(lacking, &mut self.rng));
            if rows > SHORT && self.revisions >= self.next_breeding {
                self.breed();
            }
            self.take_in(&misses);
            if !self.mend_all(effort)? {
                return Ok(false);
            }
            let new_rows = self.tries.iter().filter(|&&tries| tries == 0).count();
            self.revise(BATCH + 3 * new_rows, effort)?;
        }
    }

    fn breed(&mut self) {
        let newcomers = breed::offspring(&self.study.pool, &self.list, &mut self.rng);
        let pool = Arc::new(self.study.pool.renewed(newcomers, &self.kept_features()));
        self.study.renew(pool.clone());
        self.corpus.renew(pool);
        self.next_breeding = self.revisions + BREEDING_PAUSE;
    }

    fn kept_features(&self) -> BTreeSet<usize> {
        &self.list.features() | &self.best.features()
    }

    fn mend_all(&mut self, effort: &Effort) -> Result<bool> {
        let mut reviser = Reviser::new(&self.study, &self.list, self.rng.fork());
        let mut list = self.list.clone();
        loop {
            let wrong = list.wrong(&self.study);
            if wrong.is_empty() {
                break;
            }
            effort.check_time()?;
            if list.rows.len() > MOST_LINES
                || reviser.mend(&mut list, &wrong, &self.list.rows).is_none()
            {
                return Ok(false);
            }
        }
        list.prune(&self.study);
        self.adopt(list);
        Ok(true)
    }

    fn adopt(&mut self, list: List) {
        let tries = |row| self.list.place_of(row).map_or(0, |place| self.tries[place]);
        self.tries = list.rows.iter().map(tries).collect();
        self.list = list;
    }

    /// Tries `count` revisions, of the costliest and least tried rows first, and keeps those that
    /// make the list cheaper.
    fn revise(&mut self, count: usize, effort: &Effort) -> Result<()> {
        for _ in 0..count.div_ceil(BATCH) {
            effort.check_time()?;
            let (study, base) = (&self.study, &self.list);
            let mut plans = Vec::new();
            for _ in 0..BATCH {
                let urgency = |&place: &usize| {
                    (base.rows[place].cost(study) * self.rng.u32(100..200) as f32) as u32
                        / (1 + self.tries[place])
                };
                let Some(place) = (0..base.rows.len()).max_by_key(urgency) else { return Ok(()) };
                self.tries[place] += 1;
                plans.push((place, self.rng.fork()));
            }
            let revised = plans.into_par_iter().with_max_len(1).filter_map(|(place, rng)| {
                let list = Reviser::new(study, base, rng).revise(base, place)?;
                Some((list.cost(study), list))
            });
            let mut revised: Vec<(f32, List)> = revised.collect();
            let mut best = (base.cost(study), base.clone());
            revised.retain(|(cost, _)| *cost < best.0 - 0.01);
            revised.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, list) in revised {
                let mut merged = best.1.merged(base, &list);
                if merged.wrong(study).is_empty() {
                    merged.prune(study);
                    let cost = merged.cost(study);
                    best = if cost < best.0 { (cost, merged) } else { best };
                }
            }
            self.revisions += BATCH;
            self.adopt(best.1);
        }
        Ok(())
    }

    /// Looks hard for a shorter list than one that fits every example, and ends with one that does.
    pub fn polish(&mut self, most_revisions: usize, effort: &Effort) -> Result<()> {
        self.best = self.list.clone();
        let in_time = self.challenge_best(most_revisions, effort);
        let best = std::mem::take(&mut self.best).on(&self.study);
        self.adopt(best);
        in_time
    }

    fn challenge_best(&mut self, most_revisions: usize, effort: &Effort) -> Result<()> {
        let (mut failures, last_revision) = (0, self.revisions + most_revisions);
        while let rows @ 1.. = self.best.rows.len() {
            let patience = if rows <= SHORT { 12 } else { 2 };
            if failures == patience || self.revisions >= last_revision {
                break;
            }
            (effort.progress)(&format!("shortening a rule of {rows} lines"));
            // Starting afresh gets a list out of a rut.
            let afresh = rows <= SHORT && failures % 3 != 0;
            self.list = if afresh { List::default() } else { self.best.clone() };
            self.tries = vec![0; self.list.rows.len()];
            let mut fits = self.mend_all(effort)?;
            self.revise(8 * self.list.rows.len().max(rows), effort)?;
            fits = fits && self.fit(most_revisions / 2, effort)?;
            self.best = self.best.on(&self.study);
            failures += 1;
            if fits && self.list.cost(&self.study) < self.best.cost(&self.study) - 0.01 {
                (self.best, failures) = (self.list.clone(), 0);
            }
        }
        Ok(())
    }

    fn line(&self, row: &Row) -> Line {
        let literals = row.faces.iter().map(|face| face.test.literal(&self.study.pool)).collect();
        Line { label: self.labels[row.label].clone(), literals }
    }

    pub fn sketch(&self) -> Sketch {
        let mut list = self.list.on(&self.corpus);
        list.prune(&self.corpus);
        list.gather();
        let lines = list.rows.iter().map(|row| self.line(row)).collect();
        Sketch { lines, otherwise: Some(self.labels[0].clone()) }
    }
}
