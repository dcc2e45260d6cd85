//! Counterexample-guided inductive synthesis (CEGIS): the learner proposes a rule that fits its
//! examples, and the verifier accepts it or answers with more examples. See Abate et al.,
//! "Counterexample Guided Inductive Synthesis Modulo Theories", LNCS 10981, 2018.

mod cases;
mod lemmas;

use std::time::Duration;

use fastrand::Rng;

use super::context::{RngStream, SearchContext};
use super::language::{ClassLabel, DecisionList};
use super::learn::{DepthFitter, Examples, FeaturePool, FitLimits, Learner, periodic_list};
use super::problem::Problem;
use super::tables::winners;
use super::verifier::{
    Checked, FoundRule, Guess, ProofAttempt, ProofStatus, Suspects, TableCheck, Verifier,
    try_to_prove,
};
use crate::error::Result;
use crate::rule::Rule;
pub use cases::{CaseSplit, Synthesis};
pub use lemmas::{Lemmas, best_lemmas};
pub use scope::SearchScope;

mod scope;

/// A game is hard if fitting it takes more than this at a go, or after so many refutations.
const EASY: FitLimits = FitLimits { revisions: 250, clauses: 20 };
const HARD_REFUTATIONS: u32 = 2;
/// The boards of a lone chip grow fast, and are soon too large.
const MOST_LONE_GROWTHS: u32 = 5;
/// How often a false rule that no table can refute is minimised, in the hope of another.
const SECOND_THOUGHTS: usize = 3;
/// A narrow case builds on the general rule if that is wrong for at most one example in this many.
const RARELY: usize = 25;

/// A rule that has passed the tables.
struct Candidate {
    list: DecisionList,
    rule: Rule,
    checked: Checked,
}

pub struct Synthesised {
    /// For a narrow case, without the lines that come after it.
    pub list: DecisionList,
    pub found: FoundRule,
}

/// What became of a candidate.
enum Round {
    Accepted(Box<Synthesised>),
    Learned,
    Stuck,
}

impl Round {
    fn after_learning(can_go_on: bool) -> Round {
        if can_go_on { Round::Learned } else { Round::Stuck }
    }
}

pub struct Cegis<'g> {
    pub problem: &'g Problem,
    scope: SearchScope<'g>,
    /// The latest, unless something has refuted it since.
    candidate: Option<Candidate>,
    pub verifier: Verifier<'g>,
    pub learner: Learner,
    /// Only where the depth is sought.
    depth_fitter: Option<DepthFitter>,
    /// How often a candidate has been shortened.
    minimisations: usize,
    /// What the prover has refuted and no example shows. After that, only a proof will do.
    pub unlearned: Vec<Suspects>,
    rng: Rng,
}

impl<'g> Cegis<'g> {
    /// `None` if no position is found, or the depth is sought and needs too many formulas.
    pub fn new(
        problem: &'g Problem,
        scope: SearchScope<'g>,
        context: &SearchContext,
    ) -> Result<Option<Self>> {
        let (mut verifier, mut examples) = Verifier::new(problem, context)?;
        if examples.len() == 0 {
            return Ok(None);
        }
        let winners = winners(&problem.domain, &verifier.fitted, context)?;
        let mut builds_on = None;
        let is_hard = match scope {
            SearchScope::Whole | SearchScope::FirstTry => false,
            SearchScope::Broad => true,
            SearchScope::Narrow(general) => {
                let wrong = examples.judge(general).wrong.count();
                builds_on = (RARELY * wrong <= examples.len()).then_some(general);
                wrong > 0
            }
        };
        if is_hard {
            examples.append(&verifier.go_further(context)?);
        }
        let terms = &problem.terms;
        let periods = problem.survey.periods();
        let fitter = || DepthFitter::new(terms, &periods, winners.clone(), context);
        let depth_fitter = context.solver.depth.then(fitter).transpose()?;
        let mut rng = context.rng(RngStream::Search, 0);
        let labels = match &depth_fitter {
            Some(depth_fitter) => depth_fitter.more_labels(&examples, &[], &mut rng, context)?,
            None => {
                Some(winners.into_iter().map(|winner| ClassLabel { winner, depth: None }).collect())
            }
        };
        Ok(labels.map(|labels| {
            let pool = FeaturePool::new(terms, periods, &examples);
            let learner = Learner::new(pool, &examples, labels, builds_on, rng.fork(), context);

            Self {
                problem,
                scope,
                candidate: None,
                verifier,
                learner,
                depth_fitter,
                minimisations: 0,
                unlearned: Vec::new(),
                rng,
            }
        }))
    }

    /// Searches until a rule passes the tables and the prover does not refute it. With `more_to_do`
    /// afterwards, a proof may take only half of the time.
    pub fn run(
        &mut self,
        context: &SearchContext,
        more_to_do: bool,
    ) -> Result<Option<Synthesised>> {
        loop {
            context.within_limits(self.shorten(context))?;
            let Some(candidate) = self.candidate.take() else { return Ok(None) };
            match context.within_limits(self.confirm(candidate, context, more_to_do))? {
                Some(Round::Accepted(synthesised)) => return Ok(Some(*synthesised)),
                Some(Round::Learned) => (),
                Some(Round::Stuck) | None => return Ok(None),
            }
        }
    }

    /// Proves the candidate or, failing that, checks it past the game's own numbers.
    fn confirm(
        &mut self,
        candidate: Candidate,
        context: &SearchContext,
        more_to_do: bool,
    ) -> Result<Round> {
        let Candidate { list, rule, mut checked } = candidate;
        let spares_time = more_to_do || self.verifier.has_far_boards(context);
        let spared = if spares_time { context.time_left() / 2 } else { Duration::ZERO };
        let status = match try_to_prove(&rule, None, self.problem, &context.sparing(spared))? {
            ProofAttempt::Stands(status) => status,
            ProofAttempt::Falls(suspects) => {
                return self
                    .learn_from(&list, &rule, *suspects, context)
                    .map(Round::after_learning);
            }
        };
        if !matches!(status, ProofStatus::Proved) {
            if !self.unlearned.is_empty() {
                return Ok(Round::Stuck);
            }
            let guess = Guess { list: &self.scope.completed(&list), rule: &rule };
            match self.verifier.check_far(guess, context)? {
                TableCheck::Holds(far) => checked.add(&far),
                TableCheck::RefutedBy(misses) => {
                    return self.take_in(&misses, context).map(Round::after_learning);
                }
            }
        }
        let found = FoundRule { rule, checked, status };
        Ok(Round::Accepted(Box::new(Synthesised { list, found })))
    }

    /// Seeks a short candidate, until the search or the time runs out.
    fn shorten(&mut self, context: &SearchContext) -> Result<()> {
        if !self.refine(context)? || self.periodic().is_some() {
            return Ok(());
        }
        // A longer rule with a proof is worth more than a shorter one with no time left for that.
        let short = context.sparing(context.time_left() / 2);
        let minimised =
            self.learner.minimise(self.scope.minimising_revisions(self.minimisations), &short);
        self.minimisations += 1;
        short.within_limits(minimised.and_then(|()| self.refine(&short)))?;
        if self.candidate.is_none() {
            self.refine(context)?;
        }
        Ok(())
    }

    fn periodic(&self) -> Option<DecisionList> {
        let examples = self.learner.examples();
        let labels = self.learner.labels();
        let list = self.depth_fitter.is_none().then(|| periodic_list(examples, labels)).flatten();
        list.filter(
            |_| !matches!(self.scope, SearchScope::Narrow(general) if !examples.refute(general)),
        )
    }

    /// For a case, those lines of the whole rule that can speak in it.
    fn rule(&self, list: &DecisionList) -> Result<Rule> {
        let SearchScope::Narrow(general) = self.scope else { return self.problem.rule(&[], list) };
        let case = self.problem.in_case(list.clone());
        let nothing = DecisionList { clauses: Vec::new(), default: None };
        self.problem.rule(case.as_slice(), if list.default.is_some() { &nothing } else { general })
    }

    /// Mends the learner's rule until it is the candidate. False if the search runs out.
    fn refine(&mut self, context: &SearchContext) -> Result<bool> {
        loop {
            let list = match self.periodic() {
                Some(list) => list,
                None if self.fit(context)? => self.learner.decision_list(),
                None => return Ok(false),
            };
            if self.candidate.as_ref().is_none_or(|known| known.list != list) {
                let rule = self.rule(&list)?;
                let guess = Guess { list: &self.scope.completed(&list), rule: &rule };
                match self.verifier.check(guess, context)? {
                    TableCheck::Holds(checked) => {
                        self.candidate = Some(Candidate { list, rule, checked })
                    }
                    TableCheck::RefutedBy(misses) if self.take_in(&misses, context)? => continue,
                    TableCheck::RefutedBy(_) => return Ok(false),
                }
            }
            return Ok(true);
        }
    }

    /// Fits the learner's rule to its examples, and gives it more of them if that is slow going.
    fn fit(&mut self, context: &SearchContext) -> Result<bool> {
        if !self.verifier.has_gone_further {
            if self.verifier.refutations < HARD_REFUTATIONS && self.learner.fit(EASY, context)? {
                return Ok(true);
            }
            let examples = self.verifier.go_further(context)?;
            if !self.take_in(&examples, context)? {
                return Ok(false);
            }
        }
        self.learner.fit(self.scope.budget(), context)
    }

    /// False if the search has run out.
    fn take_in(&mut self, examples: &Examples, context: &SearchContext) -> Result<bool> {
        self.candidate.take_if(|known| examples.refute(&self.scope.completed(&known.list)));
        let labels = match &self.depth_fitter {
            Some(depth_fitter) => {
                depth_fitter.more_labels(examples, self.learner.labels(), &mut self.rng, context)?
            }
            None => Some(Vec::new()),
        };
        let Some(labels) = labels else { return Ok(false) };
        self.learner.add(examples, labels, context)?;
        Ok(self.has_patience())
    }

    fn has_patience(&self) -> bool {
        let is_lone = self.problem.domain.is_lone();
        self.verifier.refutations <= self.scope.most_refutations()
            && !(is_lone && self.verifier.growths > MOST_LONE_GROWTHS)
    }

    /// Learns from the prover's refutation of the list's `rule`. False if the search has run out.
    fn learn_from(
        &mut self,
        list: &DecisionList,
        rule: &Rule,
        suspects: Suspects,
        context: &SearchContext,
    ) -> Result<bool> {
        let guess = Guess { list: &self.scope.completed(list), rule };
        let setting = suspects.arena.setting.clone();
        self.unlearned.push(suspects);
        if let Some(misses) = self.verifier.look_around(guess, &setting, context)? {
            self.unlearned.pop();
            return self.take_in(&misses, context);
        }
        // A rule that goes wrong only so far out mostly has an odd slope in place of a plainer one.
        for _ in 0..SECOND_THOUGHTS {
            self.learner.minimise(self.scope.minimising_revisions(0), context)?;
            if self.learner.decision_list() != *list {
                return Ok(self.periodic().is_none() && self.has_patience());
            }
        }
        Ok(false)
    }
}
