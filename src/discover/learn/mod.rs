//! Fits a short list of lines to examples.
//!
//! The search works on a small *study* of the examples, which takes in those of the whole *corpus*
//! that the list gets wrong. It mends each mistake with a new line, and shortens the list by
//! taking out a few related lines and mending again.

mod closing;
mod face;
mod hunt;
mod invent;
mod lemmas;
mod list;
mod pool;
mod revise;
mod screen;
mod sharpest;
mod study;
mod test;

use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::effort::Effort;
use super::examples::Examples;
use super::sketch::{Label, Line, Sketch};
use crate::error::Result;
use face::Market;
use list::{List, Row};
pub use pool::Pool;
use revise::Reviser;
use study::Study;

/// The search gives up on a list that is longer than this, or a study that is larger.
pub const MOST_LINES: usize = 400;
const MOST_STUDIED: usize = 40_000;
/// The revisions tried side by side. It is fixed, so that the threads do not change the result.
const BATCH: usize = 8;
const STUDIED_PER_LINE: usize = 150;
/// A list of up to this many lines is soon built anew.
const SHORT: usize = 16;
/// A list of up to this many lines needs no invented features.
const PLAIN: usize = 9;

/// How far one fit may go.
#[derive(Clone, Copy)]
pub struct Budget {
    pub revisions: usize,
    pub lines: usize,
}

pub struct Learner {
    corpus: Study,
    study: Study,
    labels: Vec<Label>,
    list: List,
    /// By row, how often it has been revised in vain.
    tries: Vec<u32>,
    rng: Rng,
    /// How many revisions have been tried.
    revisions: usize,
}

impl Learner {
    /// The list has only the exceptions to a `general` sketch, if one is given, and otherwise to
    /// the first of the `labels`.
    pub fn new(
        pool: Pool,
        examples: &Examples,
        labels: Vec<Label>,
        general: Option<&Sketch>,
        mut rng: Rng,
    ) -> Learner {
        const FIRST: usize = 900;
        let (pool, bare) =
            (Arc::new(pool), Sketch { lines: Vec::new(), otherwise: Some(labels[0]) });
        let fallback = general.unwrap_or(&bare);
        let corpus = Study::new(pool.clone(), examples, &labels, fallback);
        let share = (FIRST / labels.len()).max(1);
        let first: Vec<usize> =
            corpus.accepting.iter().flat_map(|set| set.spread(share, &mut rng)).collect();
        let mut study = Study::new(pool, &examples.select(&first), &labels, fallback);
        study.fill_rows();
        Learner {
            corpus,
            study,
            labels,
            list: List::default(),
            tries: Vec::new(),
            rng,
            revisions: 0,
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

    /// Makes the list right for every example. False if the search or the budget runs out.
    pub fn fit(&mut self, budget: Budget, effort: &Effort) -> Result<bool> {
        let last_revision = self.revisions.saturating_add(budget.revisions);
        loop {
            let wrong = self.list.on(&self.corpus).wrong(&self.corpus);
            let rows = self.list.rows.len();
            if wrong.is_empty() {
                return Ok(true);
            }
            (effort.progress)(&format!(
                "{rows} lines, wrong for {} of the examples",
                wrong.count()
            ));
            let is_spent = self.revisions > last_revision || rows > budget.lines;
            if is_spent || self.study.examples.len() > MOST_STUDIED {
                return Ok(false);
            }
            let mut misses = wrong.spread(100 + 4 * rows, &mut self.rng);
            // A long list has many ways to fit a small study by chance.
            let lacking = (STUDIED_PER_LINE * rows)
                .min(MOST_STUDIED / 3)
                .saturating_sub(self.study.examples.len());
            misses.extend(self.corpus.all.spread(lacking, &mut self.rng));
            self.take_in(&misses);
            if !self.mend_all(MOST_LINES, effort)? {
                return Ok(false);
            }
            let new_rows = self.tries.iter().filter(|&&tries| tries == 0).count();
            self.revise(BATCH + 3 * new_rows, effort)?;
        }
    }

    fn invents(&self) -> bool {
        self.list.rows.len() > PLAIN
    }

    /// False if that takes more than `most_lines`, or cannot be done.
    fn mend_all(&mut self, most_lines: usize, effort: &Effort) -> Result<bool> {
        let market = &Market::new(&self.study, self.list.features());
        let mut reviser = Reviser { market, invents: self.invents(), rng: self.rng.fork() };
        let mut list = self.list.clone();
        loop {
            let wrong = list.wrong(&self.study);
            if wrong.is_empty() {
                break;
            }
            effort.check_time()?;
            if list.rows.len() > most_lines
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
                    (base.rows[place].cost() * self.rng.u32(100..200) as f32) as u32
                        / (1 + self.tries[place])
                };
                let Some(place) = (0..base.rows.len()).max_by_key(urgency) else { return Ok(()) };
                self.tries[place] += 1;
                plans.push((place, self.rng.fork()));
            }
            let (market, invents) = (&Market::new(study, base.features()), self.invents());
            let revised = plans.into_par_iter().with_max_len(1).filter_map(|(place, rng)| {
                let list = Reviser { market, invents, rng }.revise(base, place)?;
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
        let mut best = self.list.clone();
        let in_time = self.challenge(&mut best, most_revisions, effort);
        self.adopt(best.on(&self.study));
        in_time
    }

    fn challenge(&mut self, best: &mut List, most_revisions: usize, effort: &Effort) -> Result<()> {
        let (mut failures, last_revision) = (0, self.revisions + most_revisions);
        while let rows @ 1.. = best.rows.len() {
            let patience = if rows <= SHORT { 12 } else { 2 };
            if failures == patience || self.revisions >= last_revision {
                break;
            }
            (effort.progress)(&format!("shortening a rule of {rows} lines"));
            // Starting afresh gets a list out of a rut.
            let afresh = rows <= SHORT && failures % 3 != 0;
            self.list = if afresh { List::default() } else { best.clone() };
            self.tries = vec![0; self.list.rows.len()];
            let budget = Budget { revisions: most_revisions / 2, lines: 2 * rows + SHORT };
            let mut fits = self.mend_all(budget.lines, effort)?;
            self.revise((8 * self.list.rows.len().max(rows)).min(most_revisions), effort)?;
            fits = fits && self.fit(budget, effort)?;
            *best = best.on(&self.study);
            failures += 1;
            if fits && self.list.cost(&self.study) < best.cost(&self.study) - 0.01 {
                (*best, failures) = (self.list.clone(), 0);
            }
        }
        Ok(())
    }

    fn line(&self, row: &Row) -> Line {
        let literals = row.faces.iter().map(|face| face.test.literal()).collect();
        Line { label: self.labels[row.label], literals }
    }

    /// Without the general sketch's lines, if it is the exceptions to one.
    pub fn sketch(&self) -> Sketch {
        let mut list = self.list.on(&self.corpus);
        list.prune(&self.corpus);
        list.gather();
        let (lines, fallback) = (list.rows.iter().map(|row| self.line(row)), &self.corpus.fallback);
        let otherwise = fallback.otherwise.filter(|_| fallback.lines.is_empty());
        Sketch { lines: lines.collect(), otherwise }
    }
}
