//! The learner uses *windowing*: the list is fitted to a small window, which takes in those examples
//! of the training set that the list gets wrong (Fürnkranz, "Integrative Windowing", JAIR 8, 1998).
//! Each mistake is covered by a new clause (*sequential covering*), and [`DestroyRepair`] makes the
//! list cheaper.

use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::costs::FeatureCosts;
use super::cover::CoveredClause;
use super::covered_list::CoveredList;
use super::dataset::Dataset;
use super::examples::Examples;
use super::pool::FeaturePool;
use super::repair::DestroyRepair;
use crate::discover::context::SearchContext;
use crate::discover::language::{ClassLabel, DecisionClause, DecisionList};
use crate::error::Result;

/// The search gives up on a list that is longer than this, or a window that is larger.
pub const MOST_CLAUSES: usize = 400;
const LARGEST_WINDOW: usize = 40_000;
/// The revisions tried side by side. It is fixed, so that the threads do not change the result.
const BATCH: usize = 8;
const WINDOW_PER_CLAUSE: usize = 150;
/// A list of up to this many clauses is soon built anew.
const SHORT: usize = 16;
/// A list of up to this many clauses needs no invented features.
const PLAIN: usize = 9;
/// Each of the two datasets has two caches, and each cache gets one part in this many of the
/// memory.
const CACHE_SHARE: usize = 16;
const CACHES: usize = 4;
const FIRST_WINDOW: usize = 900;
/// The window takes in this many mistakes at a time, and so many more for each clause.
pub(super) const MISSES: usize = 100;
const MISSES_PER_CLAUSE: usize = 4;
/// The revisions for each clause that is new, and for each clause after a restart.
const REVISIONS_PER_NEW_CLAUSE: usize = 3;
const REVISIONS_PER_CLAUSE: usize = 8;
/// How many restarts in a row may fail, for a short list and for a longer one.
const SHORT_RESTARTS: usize = 12;
const LONG_RESTARTS: usize = 2;
/// A list must be cheaper by this much, lest rounding look like progress.
const CHEAPER: f32 = 0.01;

/// How far one fit may go.
#[derive(Clone, Copy)]
pub struct FitLimits {
    pub revisions: usize,
    pub clauses: usize,
}

pub struct Learner {
    pub(super) training: Dataset,
    pub(super) window: Dataset,
    labels: Vec<ClassLabel>,
    pub(super) list: CoveredList,
    /// By clause, how often it has been revised in vain.
    tries: Vec<u32>,
    pub(super) rng: Rng,
    /// How many revisions have been tried.
    revisions: usize,
}

impl Learner {
    /// The list has only the exceptions to a `general` one, if that is given, and otherwise to the
    /// first of the `labels`.
    pub fn new(
        pool: FeaturePool,
        examples: &Examples,
        labels: Vec<ClassLabel>,
        general: Option<&DecisionList>,
        mut rng: Rng,
        context: &SearchContext,
    ) -> Learner {
        let cache_bytes = context.learner_memory / CACHE_SHARE;
        let pool = Arc::new(pool);
        let bare = DecisionList { clauses: Vec::new(), default: Some(labels[0]) };
        let fallback = general.unwrap_or(&bare);
        let training = Dataset::new(pool.clone(), examples, &labels, fallback, cache_bytes);
        let share = (FIRST_WINDOW / labels.len()).max(1);
        let first: Vec<usize> =
            training.accepting.iter().flat_map(|set| set.sample(share, &mut rng)).collect();
        let mut window =
            Dataset::new(pool, &examples.select(&first), &labels, fallback, cache_bytes);
        window.fill_rows();
        Learner {
            training,
            window,
            labels,
            list: CoveredList::default(),
            tries: Vec::new(),
            rng,
            revisions: 0,
        }
    }

    pub fn examples(&self) -> &Examples {
        &self.training.examples
    }

    pub fn labels(&self) -> &[ClassLabel] {
        &self.labels
    }

    pub fn add(
        &mut self,
        examples: &Examples,
        labels: Vec<ClassLabel>,
        context: &SearchContext,
    ) -> Result<()> {
        self.check_room(examples.len(), 0, context)?;
        self.labels.extend(labels);
        self.training.extend(examples, &self.labels);
        Ok(())
    }

    pub(super) fn widen_window(
        &mut self,
        indices: &[usize],
        context: &SearchContext,
    ) -> Result<()> {
        self.check_room(0, indices.len(), context)?;
        self.window.extend(&self.training.examples.select(indices), &self.labels);
        self.window.fill_rows();
        self.list = self.list.on(&self.window);
        Ok(())
    }

    /// Fails unless so many more examples fit in the training set and in the window.
    fn check_room(&self, to_train: usize, to_window: usize, context: &SearchContext) -> Result<()> {
        let each = Examples::bytes_each(self.training.examples.term_count());
        let training = (self.training.examples.len() + to_train) * each;
        let window = (self.window.examples.len() + to_window) * (each + self.window.pool.len());
        context.check_memory(training + window + context.learner_memory / CACHE_SHARE * CACHES)
    }

    /// Makes the list right for every example. False if the search or the budget runs out.
    pub fn fit(&mut self, budget: FitLimits, context: &SearchContext) -> Result<bool> {
        let last_revision = self.revisions.saturating_add(budget.revisions);
        loop {
            let wrong = self.list.on(&self.training).wrong(&self.training);
            let clauses = self.list.clauses.len();
            if wrong.is_empty() {
                return Ok(true);
            }
            (context.progress)(&format!(
                "{clauses} lines, wrong for {} of the examples",
                wrong.count()
            ));
            let is_spent = self.revisions > last_revision || clauses > budget.clauses;
            if is_spent || self.window.examples.len() > LARGEST_WINDOW {
                return Ok(false);
            }
            let mut misses = wrong.sample(MISSES + MISSES_PER_CLAUSE * clauses, &mut self.rng);
            // A long list has many ways to fit a small window by chance.
            let lacking = (WINDOW_PER_CLAUSE * clauses)
                .min(LARGEST_WINDOW / 3)
                .saturating_sub(self.window.examples.len());
            misses.extend(self.training.all.sample(lacking, &mut self.rng));
            self.widen_window(&misses, context)?;
            if !self.cover_all(MOST_CLAUSES, context)? {
                return Ok(false);
            }
            let new_clauses = self.tries.iter().filter(|&&tries| tries == 0).count();
            self.revise(BATCH + REVISIONS_PER_NEW_CLAUSE * new_clauses, context)?;
        }
    }

    fn invents(&self) -> bool {
        self.list.clauses.len() > PLAIN
    }

    /// False if that takes more than `most_clauses`, or cannot be done.
    fn cover_all(&mut self, most_clauses: usize, context: &SearchContext) -> Result<bool> {
        let costs = &FeatureCosts::new(&self.window, self.list.features());
        let mut repairer = DestroyRepair { costs, invents: self.invents(), rng: self.rng.fork() };
        let mut list = self.list.clone();
        loop {
            let wrong = list.wrong(&self.window);
            if wrong.is_empty() {
                break;
            }
            context.check_time()?;
            if list.clauses.len() > most_clauses
                || repairer.cover_some(&mut list, &wrong, &self.list.clauses).is_none()
            {
                return Ok(false);
            }
        }
        list.prune(&self.window);
        self.adopt(list);
        Ok(true)
    }

    fn adopt(&mut self, list: CoveredList) {
        let tries = |clause| self.list.place_of(clause).map_or(0, |place| self.tries[place]);
        self.tries = list.clauses.iter().map(tries).collect();
        self.list = list;
    }

    /// Tries `count` revisions, of the costliest and least tried clauses first, and keeps those
    /// that make the list cheaper.
    fn revise(&mut self, count: usize, context: &SearchContext) -> Result<()> {
        for _ in 0..count.div_ceil(BATCH) {
            context.check_time()?;
            let window = &self.window;
            let base = &self.list;
            let mut plans = Vec::new();
            for _ in 0..BATCH {
                let urgency = |&place: &usize| {
                    (base.clauses[place].cost() * self.rng.u32(100..200) as f32) as u32
                        / (1 + self.tries[place])
                };
                let Some(place) = (0..base.clauses.len()).max_by_key(urgency) else {
                    return Ok(());
                };
                self.tries[place] += 1;
                plans.push((place, self.rng.fork()));
            }
            let costs = &FeatureCosts::new(window, base.features());
            let invents = self.invents();
            let revised = plans.into_par_iter().with_max_len(1).filter_map(|(place, rng)| {
                let list = DestroyRepair { costs, invents, rng }.revise(base, place)?;
                Some((list.cost(window), list))
            });
            let mut revised: Vec<(f32, CoveredList)> = revised.collect();
            let mut best = (base.cost(window), base.clone());
            revised.retain(|(cost, _)| *cost < best.0 - CHEAPER);
            revised.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, list) in revised {
                let mut merged = best.1.merged(base, &list);
                if merged.wrong(window).is_empty() {
                    merged.prune(window);
                    let cost = merged.cost(window);
                    best = if cost < best.0 { (cost, merged) } else { best };
                }
            }
            self.revisions += BATCH;
            self.adopt(best.1);
        }
        Ok(())
    }

    /// Looks hard for a shorter list than one that fits every example, and ends with one that does.
    pub fn minimise(&mut self, most_revisions: usize, context: &SearchContext) -> Result<()> {
        let mut best = self.list.clone();
        let in_time = self.restart_until_stuck(&mut best, most_revisions, context);
        self.adopt(best.on(&self.window));
        in_time
    }

    fn restart_until_stuck(
        &mut self,
        best: &mut CoveredList,
        most_revisions: usize,
        context: &SearchContext,
    ) -> Result<()> {
        let mut failures = 0;
        let last_revision = self.revisions + most_revisions;
        while let clauses @ 1.. = best.clauses.len() {
            let patience = if clauses <= SHORT { SHORT_RESTARTS } else { LONG_RESTARTS };
            if failures == patience || self.revisions >= last_revision {
                break;
            }
            (context.progress)(&format!("shortening a rule of {clauses} lines"));
            // Starting afresh gets a list out of a rut.
            let afresh = clauses <= SHORT && failures % 3 != 0;
            self.list = if afresh { CoveredList::default() } else { best.clone() };
            self.tries = vec![0; self.list.clauses.len()];
            let budget = FitLimits { revisions: most_revisions / 2, clauses: 2 * clauses + SHORT };
            let mut fits = self.cover_all(budget.clauses, context)?;
            self.revise(
                (REVISIONS_PER_CLAUSE * self.list.clauses.len().max(clauses)).min(most_revisions),
                context,
            )?;
            fits = fits && self.fit(budget, context)?;
            *best = best.on(&self.window);
            failures += 1;
            if fits && self.list.cost(&self.window) < best.cost(&self.window) - CHEAPER {
                *best = self.list.clone();
                failures = 0;
            }
        }
        Ok(())
    }

    pub(super) fn clause(&self, clause: &CoveredClause) -> DecisionClause {
        let literals = clause.literals.iter().map(|literal| literal.test.literal()).collect();
        DecisionClause { label: self.labels[clause.label], literals }
    }

    /// Without the general decision list's clauses, if it is the exceptions to one.
    pub fn decision_list(&self) -> DecisionList {
        let mut list = self.list.on(&self.training);
        list.prune(&self.training);
        list.gather();
        let clauses = list.clauses.iter().map(|clause| self.clause(clause));
        let fallback = &self.training.fallback;
        let default = fallback.default.filter(|_| fallback.clauses.is_empty());
        let mut list = DecisionList { clauses: clauses.collect(), default };
        // A clause that holds everywhere leaves nothing to what comes after it.
        if let Some(last) = list.clauses.iter().position(|clause| clause.literals.is_empty()) {
            list.default = Some(list.clauses[last].label);
            list.clauses.truncate(last);
        }
        list
    }
}
