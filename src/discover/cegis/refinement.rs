//! The loop between the learner and the verifier, for one domain or one case of it.

use std::time::Duration;

use fastrand::Rng;

use super::scope::{ProofTime, SearchScope};
use crate::discover::context::{RngStream, SearchContext, Sought};
use crate::discover::language::{ClassLabel, DecisionList, Head};
use crate::discover::learn::{
    AmountFitter, Examples, FeaturePool, FitLimits, Labelling, Learner, grouped_periodic_list,
    periodic_list,
};
use crate::discover::problem::SynthesisProblem;
use crate::discover::tables::{Checked, winners};
use crate::discover::verifier::{
    FoundRule, Guess, ProofAttempt, ProofStatus, Suspects, TableCheck, Verifier, try_to_prove,
};
use crate::error::Result;
use crate::rule::Rule;

/// A game is hard if fitting it takes more than this at a go, or after so many refutations.
const EASY: FitLimits = FitLimits { revisions: 250, clauses: 20 };
const HARD_REFUTATIONS: u32 = 2;
/// How often the learner may try for something shorter than a list of periods, and how hard.
const RIVAL_TRIES: usize = 3;
const RIVAL: FitLimits = FitLimits { revisions: 1000, clauses: 30 };
/// The time for proving a rule that has probably only learned its examples by heart.
const LONG_SHOT: Duration = Duration::from_secs(3);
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
    pub problem: &'g SynthesisProblem,
    scope: SearchScope<'g>,
    /// The latest, unless something has refuted it since.
    candidate: Option<Candidate>,
    pub verifier: Verifier<'g>,
    pub learner: Learner,
    /// Only where more than the outcome is sought.
    amount_fitter: Option<AmountFitter>,
    /// Whether the learner has a label for each example. Periods need none.
    has_labels: bool,
    /// How often the learner has tried to beat a list of periods.
    rival_tries: usize,
    /// Whether the latest guess is one that minimising will not change.
    is_final: bool,
    /// How often a candidate has been shortened.
    minimisations: usize,
    /// What the prover has refuted and no example shows. After that, only a proof will do.
    pub unlearned: Vec<Suspects>,
    rng: Rng,
}

/// The words that a claim may start with, the commonest first.
fn heads(
    problem: &SynthesisProblem,
    verifier: &Verifier,
    context: &SearchContext,
) -> Result<Vec<Head>> {
    Ok(match context.goal() {
        Sought::Grundy => vec![Head::Grundy],
        Sought::Score => vec![Head::Score],
        Sought::Outcome | Sought::Depth => {
            let winners = winners(&*problem.teacher, &verifier.fitted, context)?;
            winners.into_iter().map(Head::Winner).collect()
        }
    })
}

impl<'g> Cegis<'g> {
    /// `None` if no position is found.
    pub fn new(
        problem: &'g SynthesisProblem,
        scope: SearchScope<'g>,
        context: &SearchContext,
    ) -> Result<Option<Self>> {
        let (mut verifier, mut examples) = Verifier::new(problem, context)?;
        if examples.len() == 0 {
            return Ok(None);
        }
        let heads = heads(problem, &verifier, context)?;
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
        let fitter = || AmountFitter::new(terms, &problem.periods, heads.clone(), context);
        let amount_fitter = (context.goal() != Sought::Outcome).then(fitter).transpose()?;
        let mut rng = context.rng(RngStream::Search, 0);
        let Labelling { labels, is_complete } = match &amount_fitter {
            Some(fitter) => fitter.more_labels(&examples, &[], &mut rng, context)?,
            None => {
                let labels = heads.into_iter().map(|head| ClassLabel { head, amount: None });
                Labelling { labels: labels.collect(), is_complete: true }
            }
        };
        let pool = FeaturePool::new(terms, problem.periods.clone(), &examples);
        let learner = Learner::new(pool, &examples, labels, builds_on, rng.fork(), context);
        Ok(Some(Self {
            problem,
            scope,
            candidate: None,
            verifier,
            learner,
            amount_fitter,
            has_labels: is_complete,
            rival_tries: 0,
            is_final: false,
            minimisations: 0,
            unlearned: Vec::new(),
            rng,
        }))
    }

    /// Searches until a rule passes the tables and the prover does not refute it.
    pub fn run(
        &mut self,
        context: &SearchContext,
        proof_time: ProofTime,
    ) -> Result<Option<Synthesised>> {
        loop {
            context.within_limits(self.shorten(context))?;
            let Some(candidate) = self.candidate.take() else { return Ok(None) };
            match context.within_limits(self.confirm(candidate, context, proof_time))? {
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
        proof_time: ProofTime,
    ) -> Result<Round> {
        let Candidate { list, rule, mut checked } = candidate;
        let spares_time = proof_time == ProofTime::Half
            || self.problem.teacher.shortfall(&checked, context).is_some();
        let spared = if spares_time { context.time_left() / 2 } else { Duration::ZERO };
        let is_at_the_edge = self.learner.examples().has_bound_at_edge(&list);
        let spared = if is_at_the_edge {
            spared.max(context.time_left().saturating_sub(LONG_SHOT))
        } else {
            spared
        };
        let status = match try_to_prove(&rule, self.problem, &context.sparing(spared))? {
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
            if let Some(misses) = self.verifier.check_far(guess, &mut checked, context)? {
                return self.learn_misses(&list, &misses, context).map(Round::after_learning);
            }
            if is_at_the_edge
                && self.verifier.examples_of(&checked, context)?.has_bound_at_edge(&list)
            {
                return Ok(Round::Stuck);
            }
            // A rule that has only ever been patched up, and never been tried out, is no find.
            let is_patched = self.verifier.growths > 0 || self.verifier.has_gone_further;
            if is_patched
                && checked.unseen.is_empty()
                && self.problem.teacher.shortfall(&checked, context).is_some()
            {
                return Ok(Round::Stuck);
            }
        }
        let found = FoundRule { rule, checked, status };
        Ok(Round::Accepted(Box::new(Synthesised { list, found })))
    }

    /// Seeks a short candidate, until the search or the time runs out.
    fn shorten(&mut self, context: &SearchContext) -> Result<()> {
        if !self.refine(context)? || self.is_final {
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
        let is_settled =
            matches!(self.scope, SearchScope::Narrow(general) if !examples.refute(general));
        periodic_list(examples, self.learner.labels()).filter(|_| !is_settled)
    }

    /// A period for each value of the bounded terms is sure to be found but long to read, so the
    /// learner may offer something shorter.
    fn periodic_by_groups(&mut self, context: &SearchContext) -> Result<Option<DecisionList>> {
        let is_whole = matches!(self.scope, SearchScope::Whole);
        let periodic =
            is_whole.then(|| grouped_periodic_list(self.learner.examples(), self.learner.labels()));
        let Some(periodic) = periodic.flatten() else { return Ok(None) };
        if !self.has_labels || self.rival_tries == RIVAL_TRIES {
            return Ok(Some(periodic));
        }
        self.rival_tries += 1;
        let brief = context.sparing(context.time_left() * 3 / 4);
        if brief.within_limits(self.learner.fit(RIVAL, &brief))? != Some(true) {
            self.rival_tries = RIVAL_TRIES;
            return Ok(Some(periodic));
        }
        brief.within_limits(self.learner.minimise(RIVAL.revisions, &brief))?;
        let rivals = [self.learner.decision_list(), periodic];
        let length =
            |list: &DecisionList| -> i32 { list.literals().map(|it| it.feature.weight()).sum() };
        Ok(rivals.into_iter().min_by_key(length))
    }

    /// A list that fits every example; `None` if the search runs out.
    fn propose(&mut self, context: &SearchContext) -> Result<Option<DecisionList>> {
        loop {
            let periodic = match self.periodic() {
                None => self.periodic_by_groups(context)?,
                plain => plain,
            };
            self.is_final = periodic.is_some();
            if self.is_final {
                return Ok(periodic);
            }
            let is_last_try = self.verifier.has_gone_further;
            let limits = if is_last_try { self.scope.budget() } else { EASY };
            let is_worth_it = is_last_try || self.verifier.refutations < HARD_REFUTATIONS;
            if self.has_labels && is_worth_it && self.learner.fit(limits, context)? {
                return Ok(Some(self.learner.decision_list()));
            }
            if is_last_try {
                return Ok(None);
            }
            let examples = self.verifier.go_further(context)?;
            if !self.take_in(&examples, context)? {
                return Ok(None);
            }
        }
    }

    /// For a case, those lines of the whole rule that can speak in it.
    fn rule(&self, list: &DecisionList) -> Option<Rule> {
        let SearchScope::Narrow(general) = self.scope else { return self.problem.rule(&[], list) };
        let case = self.problem.in_case(list.clone());
        let nothing = DecisionList { clauses: Vec::new(), default: None };
        self.problem.rule(case.as_slice(), if list.default.is_some() { &nothing } else { general })
    }

    /// Mends the learner's rule until it is the candidate. False if the search runs out.
    fn refine(&mut self, context: &SearchContext) -> Result<bool> {
        loop {
            let Some(list) = self.propose(context)? else { return Ok(false) };
            if self.candidate.as_ref().is_none_or(|known| known.list != list) {
                let Some(rule) = self.rule(&list) else { return Ok(false) };
                let guess = Guess { list: &self.scope.completed(&list), rule: &rule };
                match self.verifier.check(guess, context)? {
                    TableCheck::Holds(checked) => {
                        self.candidate = Some(Candidate { list, rule, checked })
                    }
                    TableCheck::RefutedBy(misses)
                        if self.learn_misses(&list, &misses, context)? =>
                    {
                        continue;
                    }
                    TableCheck::RefutedBy(_) => return Ok(false),
                }
            }
            return Ok(true);
        }
    }

    /// False if the search has run out, as it has if these examples do not show what is wrong.
    fn learn_misses(
        &mut self,
        list: &DecisionList,
        misses: &Examples,
        context: &SearchContext,
    ) -> Result<bool> {
        Ok(misses.refute(&self.scope.completed(list)) && self.take_in(misses, context)?)
    }

    /// False if the search has run out.
    fn take_in(&mut self, examples: &Examples, context: &SearchContext) -> Result<bool> {
        self.candidate.take_if(|known| examples.refute(&self.scope.completed(&known.list)));
        let mut labels = Vec::new();
        if let Some(fitter) = self.amount_fitter.as_ref().filter(|_| self.has_labels) {
            let labelling =
                fitter.more_labels(examples, self.learner.labels(), &mut self.rng, context)?;
            self.has_labels = labelling.is_complete;
            labels = labelling.labels;
        }
        self.learner.add(examples, labels, context)?;
        Ok(self.has_patience())
    }

    fn has_patience(&self) -> bool {
        self.verifier.refutations <= self.scope.most_refutations()
            && self.verifier.growths <= self.problem.teacher.most_growths()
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
        self.unlearned.push(suspects);
        let suspects = &self.unlearned[self.unlearned.len() - 1];
        if let Some(misses) = self.verifier.look_around(guess, suspects, context)? {
            self.unlearned.pop();
            return self.learn_misses(list, &misses, context);
        }
        if self.is_final {
            // The learner's shorter rule was false, but the list of periods may not be.
            let had_rival = std::mem::replace(&mut self.rival_tries, RIVAL_TRIES) < RIVAL_TRIES;
            return Ok(had_rival && self.periodic().is_none());
        }
        // A rule that goes wrong only so far out mostly has an odd slope in place of a plainer one.
        for _ in 0..SECOND_THOUGHTS {
            self.learner.minimise(self.scope.minimising_revisions(0), context)?;
            if self.learner.decision_list() != *list {
                return Ok(self.has_patience());
            }
        }
        Ok(false)
    }
}
