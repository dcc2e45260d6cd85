//! Large cases, aimed at where programs go wrong.
//!
//! Each round wants a case of some line of the rule and some outcome, which take turns. It draws a
//! draft or varies an earlier one, steers a few of the rule's terms to telling values, and adds the
//! neighbour across the border if there is one. Costly cases are rationed: after one, rounds keep to
//! a lean region until it has been paid for.

mod corpus;
mod draw;
mod numbers;
mod reach;
mod round;
mod steer;
mod terms;

use std::collections::VecDeque;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::Draft;
use super::space::{Flaw, Region};
use super::truth::Finding;
use super::{Case, SmallCases, SolvedCase, Space, Truth};
use crate::error::Result;
use corpus::{Class, Corpus};
use draw::{Drawer, Style};
use numbers::Scale;
use reach::Probe;
use terms::Term;

/// What a case may cost on average: a part of a run's totals, its numbers, or the moves searched.
const SHARE_PER_CASE: f64 = 1.0 / 20.0;
const NUMBERS_PER_CASE: f64 = 300.0;
const MOVES_PER_CASE: u64 = 1200;
/// The bounds on the longest search, which may take as much as all others together.
const LONGEST_SEARCH: [u64; 2] = [100_000, 12_000_000];
/// A search in the lean region may take this many times the average.
const LEAN_LEEWAY: u64 = 20;
/// Sampling ends once searches have taken this many times their due.
const OVERDRAFT: u64 = 3;
/// It also ends after this many rounds with no new case.
const MOST_IDLE_ROUNDS: usize = 1000;
/// The first rounds draw the greatest cases.
const GREATEST_ROUNDS: usize = 4;
/// So many rounds share a header, and so can share a run.
const ROUNDS_PER_HEADER: usize = 32;
/// The small cases that seed the corpus.
const SEEDS: usize = 2000;
/// The drafts that are drawn for one that is a case.
const DRAWS: u64 = 24;
/// The most numbers in a run of many greatest cases.
const NUMBERS_PER_CROWD: f64 = 1e6;

pub struct Sampler<'a> {
    space: &'a Space<'a>,
    drawer: Drawer<'a>,
    terms: Vec<Term>,
    corpus: Corpus,
    /// The costly pairs so far: by the term that was steered, the class, and any sides of borders.
    crossed: FxHashMap<(Option<usize>, Class, Vec<i8>), u32>,
    rng: Rng,
    /// How many cases the costs are shared among.
    count: u64,
    seen: FxHashSet<u64>,
    ready: VecDeque<SolvedCase>,
    /// For answers from the rule, and from a search; each is found once it is needed.
    regions: [Option<Regions>; 2],
    /// Whether the next round is for a search.
    needs_search: bool,
    anchor: Option<Draft>,
    rounds: usize,
    /// In average cases: what has been earned less what has been spent.
    credit: f64,
    moves_left: u64,
    /// Why the last draft was no case, until one has been.
    flaw: Option<Flaw>,
    has_case: bool,
}

struct Regions {
    full: Region,
    /// Its cases cost no more than the average.
    lean: Region,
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
            drawer: Drawer::new(space),
            terms: Term::all_of(truth),
            corpus: Corpus::default(),
            crossed: FxHashMap::default(),
            rng: Rng::with_seed(seed),
            count,
            seen: small.questions.iter().map(|question| question.case.digest()).collect(),
            ready: VecDeque::new(),
            regions: [None, None],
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

    /// Refuses limits that no case meets, as far as drawing can tell.
    pub fn require_case(&mut self) -> Result<()> {
        let whole = self.space.region(u64::MAX);
        let lean = self.within_bulk(Self::bulk);
        for draw in 0..MOST_IDLE_ROUNDS * DRAWS as usize {
            if self.has_case {
                return Ok(());
            }
            let region = if draw % MOST_IDLE_ROUNDS == 0 { &whole } else { &lean };
            let draft = self.drawer.fresh(&mut self.rng, region, Style::Mixed(Scale::Any));
            self.admitted(draft);
        }
        self.flaw
            .take()
            .filter(|_| !self.has_case)
            .map_or(Ok(()), |flaw| Err(self.space.unmet(flaw)))
    }

    /// A new case; `None` once no more can be found.
    pub fn next(&mut self, truth: &mut Truth) -> Option<SolvedCase> {
        for _ in 0..MOST_IDLE_ROUNDS {
            if !self.ready.is_empty() {
                break;
            }
            let searches = truth.rule.is_none() || std::mem::take(&mut self.needs_search);
            if searches && self.moves_left == 0 {
                continue;
            }
            let is_greatest = self.rounds < GREATEST_ROUNDS && !searches;
            let is_full = self.credit >= 0.0;
            let mut region = if is_greatest {
                self.crowded(1)
            } else {
                self.regions(truth, searches).pick(is_full).clone()
            };
            if self.rounds.is_multiple_of(ROUNDS_PER_HEADER) || is_greatest {
                self.anchor = None;
            }
            region.anchor = self.anchor.clone();
            let moves = searches.then(|| self.search_limit(is_full));
            let found = self.round(truth, &region, is_greatest, moves);
            found.into_iter().for_each(|question| self.offer(question));
        }
        self.ready.pop_front()
    }

    /// Up to `wanted` cases, each as great as it can be where `crowd` of them make one run.
    pub fn greatest(&mut self, truth: &mut Truth, crowd: usize, wanted: usize) -> Vec<SolvedCase> {
        let by_rule = self.crowded(crowd);
        let mut found = Vec::new();
        let mut anchor = None;
        let mut idle = 0;
        while found.len() < wanted && idle < DRAWS {
            let searches = truth.rule.is_none() || idle > DRAWS / 2;
            let mut region = Region { anchor: anchor.clone(), ..by_rule.clone() };
            if searches {
                let solvable = &self.regions(truth, true).pick(wanted == 1).reach;
                region.reach.iter_mut().zip(solvable).for_each(|(own, most)| *own = *most.min(own));
            }
            let moves = searches.then(|| self.search_limit(wanted == 1));
            let new = self.round(truth, &region, true, moves);
            idle = if new.is_empty() { idle + 1 } else { 0 };
            found.extend(new);
            anchor = anchor.or_else(|| Some(self.space.inputs.draft_of(&found.first()?.case)));
        }
        found.truncate(wanted);
        found
    }

    fn offer(&mut self, question: SolvedCase) {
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
    fn bulk(&self, case: &Case) -> f64 {
        (self.space.problem().share(case) / SHARE_PER_CASE)
            .max(case.width() as f64 / NUMBERS_PER_CASE)
    }

    fn longest_search(&self) -> u64 {
        (self.count * MOVES_PER_CASE).clamp(LONGEST_SEARCH[0], LONGEST_SEARCH[1])
    }

    fn search_limit(&self, is_full: bool) -> u64 {
        if is_full { self.longest_search() } else { LEAN_LEEWAY * MOVES_PER_CASE }
    }

    fn regions(&mut self, truth: &mut Truth, searches: bool) -> &mut Regions {
        let found = self.regions[usize::from(searches)].take().unwrap_or_else(|| {
            if !searches {
                let lean = self.within_bulk(Self::bulk);
                return Regions { full: self.space.region(u64::MAX), lean };
            }
            let lean = self.solvable(truth, MOVES_PER_CASE, LONGEST_SEARCH[0]);
            let longest = self.longest_search();
            Regions { lean, full: self.solvable(truth, longest, longest + longest / 2) }
        });
        self.regions[usize::from(searches)].insert(found)
    }

    /// The region whose greatest cases fill a run when there are `crowd` of them.
    fn crowded(&mut self, crowd: usize) -> Region {
        self.within_bulk(|sampler, case| {
            let numbers = if crowd > 1 { case.width() as f64 / NUMBERS_PER_CROWD } else { 0.0 };
            sampler.space.problem().share(case).max(numbers) * crowd as f64
        })
    }

    /// The region in which `cost` is at most 1.
    fn within_bulk(&mut self, cost: impl Fn(&Self, &Case) -> f64) -> Region {
        reach::widest(self.space, &mut |region| {
            let style = Style::Greatest { slack: 0, rest: Scale::Top };
            let Ok(draft) = self.drawer.fresh(&mut self.rng, region, style) else {
                return Probe::NoCase;
            };
            match self.space.built(&draft).map(|case| cost(self, &case)) {
                Ok(cost) if cost <= 1.0 => Probe::Affordable { draft, cost },
                _ => Probe::TooCostly,
            }
        })
    }

    /// The region whose greatest cases need no more than `moves`, as far as `in_all` can tell. The
    /// cases that show it are kept, if they were costly.
    fn solvable(&mut self, truth: &mut Truth, moves: u64, in_all: u64) -> Region {
        let stop = truth.moves + in_all;
        reach::widest(self.space, &mut |region| {
            let Some((draft, case)) = self.greatest_case(region, Scale::Top) else {
                return Probe::NoCase;
            };
            let before = truth.moves;
            if before >= stop {
                return Probe::GiveUp;
            }
            let finding = truth.by_search(&case, moves.min(stop - before));
            let cost = truth.moves - before;
            match finding {
                Ok(Finding::Unanswered) | Err(_) => return Probe::TooCostly,
                Ok(Finding::Known(question)) if cost > MOVES_PER_CASE => self.offer(question),
                Ok(_) => {}
            }
            Probe::Affordable { draft, cost: cost as f64 }
        })
    }

    /// Later draws step back from the greatest sizes, which the statement may rule out.
    fn greatest_case(&mut self, region: &Region, rest: Scale) -> Option<(Draft, Case)> {
        (0..DRAWS).find_map(|draw| {
            let rest = if draw < DRAWS / 3 { rest } else { Scale::Large };
            let style = Style::Greatest { slack: draw / 4, rest };
            let draft = self.drawer.fresh(&mut self.rng, region, style);
            self.admitted(draft)
        })
    }

    fn admitted(&mut self, draft: Result<Draft, Flaw>) -> Option<(Draft, Case)> {
        let admitted = draft.and_then(|draft| self.space.case(&draft).map(|case| (draft, case)));
        self.has_case |= admitted.is_ok();
        admitted.map_err(|flaw| self.flaw = Some(flaw)).ok()
    }
}

impl Regions {
    fn pick(&mut self, is_full: bool) -> &mut Region {
        if is_full { &mut self.full } else { &mut self.lean }
    }
}
