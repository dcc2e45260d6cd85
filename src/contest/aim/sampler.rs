//! What the sampler has found so far, and what it may still spend.

use std::collections::VecDeque;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::corpus::{Class, Corpus};
use super::draw::{Drafter, Style};
use super::numbers::Scale;
use super::terms::Term;
use crate::contest::draft::Draft;
use crate::contest::space::{Flaw, Region};
use crate::contest::truth::Finding;
use crate::contest::{Case, SmallCases, SolvedCase, Space, Truth};

/// What a case may cost on average: a part of a run's totals, its numbers, or the moves searched.
const SHARE_PER_CASE: f64 = 1.0 / 20.0;
const NUMBERS_PER_CASE: f64 = 300.0;
pub const MOVES_PER_CASE: u64 = 1200;
/// The bounds on the longest search, which may take as much as all others together.
pub const LONGEST_SEARCH: [u64; 2] = [100_000, 12_000_000];
/// A search in the lean region may take this many times the average.
const LEAN_LEEWAY: u64 = 20;
/// Searches end once they have taken this many times their due.
const OVERDRAFT: u64 = 3;
/// The small cases that seed the corpus.
const SEEDS: usize = 2000;
/// The drafts that are drawn for one that is a case.
pub const DRAWS: u64 = 24;

pub struct Sampler<'a> {
    pub(super) space: &'a Space<'a>,
    pub(super) drafter: Drafter<'a>,
    pub(super) terms: Vec<Term>,
    pub(super) corpus: Corpus,
    /// How many costly pairs there have been of each kind.
    pub(super) crossed: FxHashMap<CrossingKind, u32>,
    pub(super) rng: Rng,
    /// How many cases the costs are shared among.
    count: u64,
    seen: FxHashSet<u64>,
    pub(super) ready: VecDeque<SolvedCase>,
    /// For answers from the rule, and from a search; each is found once it is needed.
    pub(super) rule_regions: Option<Regions>,
    pub(super) search_regions: Option<Regions>,
    /// Whether the next round is for a search.
    pub(super) needs_search: bool,
    pub(super) anchor: Option<Draft>,
    pub(super) rounds: usize,
    /// In average cases: what has been earned less what has been spent.
    pub(super) credit: f64,
    pub(super) moves_left: u64,
    /// Why the last draft was no case, until one has been.
    pub(super) flaw: Option<Flaw>,
    pub(super) has_case: bool,
}

/// What one round may spend.
#[derive(Clone, Copy)]
pub enum Allowance {
    Full,
    /// No more than the average.
    Lean,
}

/// A region for each [`Allowance`].
pub struct Regions {
    pub full: Region,
    pub lean: Region,
}

/// The pairs that cross a border are alike if they agree in this.
#[derive(PartialEq, Eq, Hash)]
pub struct CrossingKind {
    /// The one that was steered.
    pub term: Option<usize>,
    pub class: Class,
    /// Of all the borders, or of none.
    pub sides: Vec<i8>,
}

impl Regions {
    pub fn pick(&mut self, allowance: Allowance) -> &mut Region {
        match allowance {
            Allowance::Full => &mut self.full,
            Allowance::Lean => &mut self.lean,
        }
    }
}

impl<'a> Sampler<'a> {
    /// For about `count` cases, none of which is one of the `small`.
    pub fn new(
        space: &'a Space<'a>,
        truth: &Truth,
        small: &SmallCases,
        count: u64,
        seed: u64,
    ) -> Self {
        let mut sampler = Self {
            space,
            drafter: Drafter::new(space),
            terms: Term::all_of(truth),
            corpus: Corpus::default(),
            crossed: FxHashMap::default(),
            rng: Rng::with_seed(seed),
            count,
            seen: small.questions.iter().map(|question| question.case.digest()).collect(),
            ready: VecDeque::new(),
            rule_regions: None,
            search_regions: None,
            needs_search: false,
            anchor: None,
            rounds: 0,
            credit: 0.0,
            moves_left: 0,
            flaw: None,
            has_case: !small.questions.is_empty() || small.in_doubt > 0,
        };
        sampler.moves_left = OVERDRAFT * sampler.longest_search().max(count * MOVES_PER_CASE);
        for question in small.questions.iter().step_by(small.questions.len() / SEEDS + 1) {
            let claimed = truth.by_rule(&question.case).ok().and_then(Finding::known);
            sampler.corpus.add(space, &sampler.terms, claimed.as_ref().unwrap_or(question));
        }
        sampler
    }

    pub(super) fn offer(&mut self, question: SolvedCase) {
        if !self.seen.insert(question.case.digest()) {
            return;
        }
        let space = self.space;
        self.credit += 1.0 - self.bulk(&question.case);
        self.corpus.add(space, &self.terms, &question);
        if space.problem().cases_per_run() > 1 && !space.problem().contest.header.is_empty() {
            self.anchor.get_or_insert_with(|| space.inputs.draft_of(&question.case));
        }
        self.ready.push_back(question);
    }

    /// In average cases.
    pub(super) fn bulk(&self, case: &Case) -> f64 {
        (self.space.problem().share(case) / SHARE_PER_CASE)
            .max(case.width() as f64 / NUMBERS_PER_CASE)
    }

    pub(super) fn longest_search(&self) -> u64 {
        (self.count * MOVES_PER_CASE).clamp(LONGEST_SEARCH[0], LONGEST_SEARCH[1])
    }

    pub(super) fn search_limit(&self, allowance: Allowance) -> u64 {
        match allowance {
            Allowance::Full => self.longest_search(),
            Allowance::Lean => LEAN_LEEWAY * MOVES_PER_CASE,
        }
    }

    /// Later draws step back from the greatest sizes, which the statement may rule out.
    pub(super) fn greatest_case(&mut self, region: &Region, rest: Scale) -> Option<(Draft, Case)> {
        (0..DRAWS).find_map(|draw| {
            let rest = if draw < DRAWS / 3 { rest } else { Scale::Large };
            let style = Style::Greatest { slack: draw / 4, rest };
            let draft = self.drafter.fresh(&mut self.rng, region, style);
            self.admitted(draft)
        })
    }

    pub(super) fn admitted(&mut self, draft: Result<Draft, Flaw>) -> Option<(Draft, Case)> {
        let admitted = draft.and_then(|draft| self.space.case(&draft).map(|case| (draft, case)));
        self.has_case |= admitted.is_ok();
        admitted.map_err(|flaw| self.flaw = Some(flaw)).ok()
    }
}
