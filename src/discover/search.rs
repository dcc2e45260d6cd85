//! Guess, check, and guess again with what the check showed.

use std::time::Duration;

use fastrand::Rng;

use super::effort::{Effort, Luck};
use super::examiner::{Examiner, Guess};
use super::examples::Examples;
use super::groundwork::Groundwork;
use super::labels::{Counter, winners};
use super::layout::Case;
use super::learn::{Budget, Learner, Pool};
use super::narrow::{self, Findings};
use super::periods::periodic_sketch;
use super::scope::Scope;
use super::sketch::{Label, Sketch};
use super::standing::{self, Checked, Found, Standing, Wrong};
use crate::error::Result;
use crate::rule::Rule;

/// A game is hard if fitting it takes more than this at a go, or after so many setbacks.
const EASY: Budget = Budget { revisions: 250, lines: 20 };
const HARD_SETBACKS: u32 = 2;
/// The boards of a lone chip grow fast, and are soon too large.
const MOST_LONE_GROWTHS: u32 = 5;
/// How often a false rule that no table can refute is polished, in the hope of another.
const SECOND_THOUGHTS: usize = 3;
/// A narrow case builds on the general rule if that is wrong for at most one example in this many.
const RARELY: usize = 25;

/// A rule that has passed the tables.
struct Candidate {
    sketch: Sketch,
    rule: Rule,
    checked: Checked,
}

pub struct Settled {
    /// For a narrow case, without the lines that come after it.
    pub sketch: Sketch,
    pub found: Found,
}

pub struct Search<'g> {
    pub ground: &'g Groundwork,
    scope: Scope<'g>,
    /// The latest, unless something has refuted it since.
    candidate: Option<Candidate>,
    pub examiner: Examiner<'g>,
    pub learner: Learner,
    /// Only where the depth is sought.
    counter: Option<Counter>,
    /// How often a candidate has been shortened.
    polishes: usize,
    /// What the prover has refuted and no example shows. After that, only a proof will do.
    pub unlearned: Vec<Wrong>,
    rng: Rng,
}

impl<'g> Search<'g> {
    /// `None` if no position is found, or the depth is sought and needs too many formulas.
    pub fn new(ground: &'g Groundwork, scope: Scope<'g>, effort: &Effort) -> Result<Option<Self>> {
        let (mut examiner, mut examples) = Examiner::new(ground, effort)?;
        if examples.len() == 0 {
            return Ok(None);
        }
        let winners = winners(&ground.domain, &examiner.fitted, effort)?;
        let (mut terms, mut periods, mut builds_on) =
            (ground.terms.clone(), ground.survey.periods(), None);
        match scope {
            Scope::Whole | Scope::FirstTry => (),
            Scope::Broad => {
                examples.append(&examiner.go_further(effort)?);
                examiner.be_lavish(effort);
            }
            Scope::Narrow(general) => {
                let wrong = examples.judge(general).wrong.count();
                builds_on = (RARELY * wrong <= examples.len()).then_some(general);
                if wrong > 0 {
                    examples.append(&examiner.go_further(effort)?);
                    Findings { terms, periods, examples } = narrow::look(&terms, &examples);
                }
            }
        }
        let counter =
            effort.solver.depth.then(|| Counter::new(&terms, &ground.survey, winners.clone()));
        let mut rng = effort.rng(Luck::Search, 0);
        let labels = match &counter {
            Some(counter) => counter.more_labels(&examples, &[], &mut rng, effort)?,
            None => Some(winners.into_iter().map(|winner| Label { winner, depth: None }).collect()),
        };
        Ok(labels.map(|labels| {
            let pool = Pool::new(&terms, periods, &examples);
            let learner = Learner::new(pool, &examples, labels, builds_on, rng.fork());
            let (candidate, polishes, unlearned) = Default::default();
            Self { ground, scope, candidate, examiner, learner, counter, polishes, unlearned, rng }
        }))
    }

    /// Searches until a rule passes the tables and the prover does not refute it. With `more_to_do`
    /// afterwards, a proof may take only half of the time.
    pub fn settle(&mut self, effort: &Effort, more_to_do: bool) -> Result<Option<Settled>> {
        loop {
            effort.unless_late(self.shorten(effort))?;
            let Some(Candidate { sketch, rule, checked }) = self.candidate.take() else {
                return Ok(None);
            };
            let spared = if more_to_do { effort.time_left() / 2 } else { Duration::ZERO };
            match standing::of(&rule, None, self.ground, &effort.sparing(spared))? {
                Ok(Standing::Unproved { .. }) if !self.unlearned.is_empty() => return Ok(None),
                // Without a proof, it must pass every table after all.
                Ok(Standing::Unproved { .. }) if self.examiner.is_hasty => {
                    self.examiner.is_hasty = false
                }
                Ok(standing) => {
                    return Ok(Some(Settled { sketch, found: Found { rule, checked, standing } }));
                }
                Err(wrong) => {
                    let learned = self.learn_from(&sketch, &rule, wrong, effort);
                    if effort.unless_late(learned)? != Some(true) {
                        return Ok(None);
                    }
                }
            }
        }
    }

    /// Seeks a short candidate, until the search or the time runs out.
    fn shorten(&mut self, effort: &Effort) -> Result<()> {
        if !self.refine(effort)? || self.periodic().is_some() {
            return Ok(());
        }
        // A longer rule with a proof is worth more than a shorter one with no time left for that.
        let short = effort.sparing(effort.time_left() / 2);
        let polished = self.learner.polish(self.scope.polish(self.polishes), &short);
        self.polishes += 1;
        short.unless_late(polished.and_then(|()| self.refine(&short)))?;
        if self.candidate.is_none() {
            self.refine(effort)?;
        }
        Ok(())
    }

    fn periodic(&self) -> Option<Sketch> {
        let (examples, labels) = (self.learner.examples(), self.learner.labels());
        let sketch = self.counter.is_none().then(|| periodic_sketch(examples, labels)).flatten();
        sketch
            .filter(|_| !matches!(self.scope, Scope::Narrow(general) if !examples.refute(general)))
    }

    /// For a case, those lines of the whole rule that can speak in it.
    fn rule(&self, sketch: &Sketch) -> Result<Rule> {
        let Scope::Narrow(general) = self.scope else { return self.ground.rule(&[], sketch) };
        let case = Case { condition: self.ground.condition().to_owned(), sketch: sketch.clone() };
        let nothing = Sketch { lines: Vec::new(), otherwise: None };
        self.ground.rule(&[case], if sketch.otherwise.is_some() { &nothing } else { general })
    }

    /// Mends the learner's rule until it is the candidate. False if the search runs out.
    fn refine(&mut self, effort: &Effort) -> Result<bool> {
        loop {
            let sketch = match self.periodic() {
                Some(sketch) => sketch,
                None if self.fit(effort)? => self.learner.sketch(),
                None => return Ok(false),
            };
            if self.candidate.as_ref().is_none_or(|known| known.sketch != sketch) {
                let rule = self.rule(&sketch)?;
                let guess = Guess { sketch: &self.scope.completed(&sketch), rule: &rule };
                match self.examiner.check(guess, effort)? {
                    Ok(checked) => self.candidate = Some(Candidate { sketch, rule, checked }),
                    Err(misses) if self.take_in(&misses, effort)? => continue,
                    Err(_) => return Ok(false),
                }
            }
            return Ok(true);
        }
    }

    /// Fits the learner's rule to its examples, and gives it more of them if that is slow going.
    fn fit(&mut self, effort: &Effort) -> Result<bool> {
        if !self.examiner.has_gone_further() {
            if self.examiner.setbacks < HARD_SETBACKS && self.learner.fit(EASY, effort)? {
                return Ok(true);
            }
            let examples = self.examiner.go_further(effort)?;
            if !self.take_in(&examples, effort)? {
                return Ok(false);
            }
        }
        self.learner.fit(self.scope.budget(), effort)
    }

    /// False if the search has run out.
    fn take_in(&mut self, examples: &Examples, effort: &Effort) -> Result<bool> {
        self.candidate.take_if(|known| examples.refute(&self.scope.completed(&known.sketch)));
        let labels = match &self.counter {
            Some(counter) => {
                counter.more_labels(examples, self.learner.labels(), &mut self.rng, effort)?
            }
            None => Some(Vec::new()),
        };
        Ok(labels.map(|labels| self.learner.add(examples, labels)).is_some() && self.has_patience())
    }

    fn has_patience(&self) -> bool {
        let is_lone = self.ground.domain.game.chips.len() == 1;
        self.examiner.setbacks <= self.scope.most_setbacks()
            && !(is_lone && self.examiner.growths > MOST_LONE_GROWTHS)
    }

    /// Learns from where the sketch's `rule` is `wrong`. False if the search has run out.
    fn learn_from(
        &mut self,
        sketch: &Sketch,
        rule: &Rule,
        wrong: Wrong,
        effort: &Effort,
    ) -> Result<bool> {
        let guess = Guess { sketch: &self.scope.completed(sketch), rule };
        let board = wrong.arena.board.clone();
        self.unlearned.push(wrong);
        if let Some(misses) = self.examiner.look_around(guess, &board, effort)? {
            self.unlearned.pop();
            return self.take_in(&misses, effort);
        }
        // A rule that goes wrong only so far out mostly has an odd slope in place of a plainer one.
        for _ in 0..SECOND_THOUGHTS {
            self.learner.polish(self.scope.polish(0), effort)?;
            if self.learner.sketch() != *sketch {
                return Ok(self.periodic().is_none() && self.has_patience());
            }
        }
        Ok(false)
    }
}
