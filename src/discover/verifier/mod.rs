//! The verifier of CEGIS. It takes a guess through ever larger tables, and then to the prover, and
//! brings back examples of what it gets wrong.

mod check;
mod errata;

use super::context::SearchContext;
use super::language::DecisionList;
use super::learn::Examples;
use super::problem::Problem;
use super::tables::{Counterexamples, far_boards, sample, settings};
use crate::error::Result;
use crate::game::Setting;
use crate::rule::Rule;
pub use check::check;
use errata::Errata;
pub use proof::{Checked, FoundRule, ProofAttempt, ProofStatus, Suspects, try_to_prove};

mod proof;
mod sieve;

/// A stage of a check is cheap if it has fewer places than this.
const CHEAP: u128 = 1 << 20;
/// The most places on a board around a counterexample, and on one that the sieve can check.
const NEIGHBOUR: u128 = 1 << 21;
const SIEVED_NEIGHBOUR: u128 = 1 << 26;

/// A decision list that claims every position of the domain, and its text.
#[derive(Clone, Copy)]
pub struct Guess<'a> {
    pub list: &'a DecisionList,
    pub rule: &'a Rule,
}

pub enum TableCheck {
    Holds(Checked),
    RefutedBy(Examples),
}

pub struct Verifier<'g> {
    problem: &'g Problem,
    /// The boards that every guess is checked on.
    pub fitted: Vec<Setting>,
    /// Whether the further boards have been called on.
    pub has_gone_further: bool,
    /// How often larger boards or the prover have refuted a guess.
    pub refutations: u32,
    /// How often it was the boards.
    pub growths: u32,
    /// How many stages that are not cheap have been checked.
    expensive_checks: usize,
}

impl<'g> Verifier<'g> {
    /// With the first examples.
    pub fn new(problem: &'g Problem, context: &SearchContext) -> Result<(Self, Examples)> {
        let fitted = settings::first_boards(&problem.domain, context)?;
        let examples = sample::examples(&problem.domain, &fitted, &problem.formulas, context)?;
        let verifier = Self {
            problem,
            fitted,
            has_gone_further: false,
            refutations: 0,
            growths: 0,
            expensive_checks: 0,
        };
        Ok((verifier, examples))
    }

    /// More boards and their examples, for a game that proves hard.
    pub fn go_further(&mut self, context: &SearchContext) -> Result<Examples> {
        let Problem { domain, formulas, .. } = self.problem;
        let further = settings::further_boards(domain, context)?;
        let examples = sample::examples(domain, &further, formulas, context)?;
        self.add_boards(further);
        self.has_gone_further = true;
        Ok(examples)
    }

    pub fn add_boards(&mut self, settings: impl IntoIterator<Item = Setting>) {
        self.fitted.extend(settings);
        settings::sort(&mut self.fitted);
    }

    /// Checks the fitted boards, and some larger ones.
    pub fn check(&mut self, guess: Guess, context: &SearchContext) -> Result<TableCheck> {
        let domain = &self.problem.domain;
        let fresh = settings::fresh_boards(domain, &self.fitted, self.refutations, context)?;

        let stages = settings::stages(domain, &self.fitted).into_iter().chain([&fresh[..]]);
        // The cheap boards come first. The others take turns, since those that have just taught
        // their lesson are the least likely to have another.
        let (cheap, mut expensive): (Vec<_>, Vec<_>) =
            stages.partition(|it| domain.total_places(it) < CHEAP);
        let first = self.expensive_checks % expensive.len().max(1);
        expensive.rotate_left(first);
        let mut checked = Checked::default();
        for (index, &settings) in cheap.iter().chain(&expensive).enumerate() {
            let Some(largest) = settings.last() else { continue };
            let lines = guess.rule.lines.len();
            let is_fresh = *settings == fresh;
            (context.progress)(&format!("checking {lines} lines up to {}", largest.size));
            let errata = self.judge(guess, settings, context)?;
            self.expensive_checks += usize::from(index >= cheap.len());
            if !errata.holds() {
                self.refutations += u32::from(is_fresh);
                self.growths += u32::from(is_fresh);
                let counterexamples = errata.counterexamples(settings);
                return self.examples_from(&counterexamples, context).map(TableCheck::RefutedBy);
            }
            checked.positions += errata.positions;
            let sizes = if is_fresh { &mut checked.unseen } else { &mut checked.fitted };
            sizes.extend(settings.iter().map(|setting| setting.size));
        }
        Ok(TableCheck::Holds(checked))
    }

    /// Whether the fitted boards fall short of the game's own numbers.
    pub fn has_far_boards(&self, context: &SearchContext) -> bool {
        !far_boards(&self.problem.domain, &self.fitted, context).is_empty()
    }

    /// Checks boards that reach past the game's own numbers, as far as time and memory allow.
    pub fn check_far(&mut self, guess: Guess, context: &SearchContext) -> Result<TableCheck> {
        let mut checked = Checked::default();
        for far in far_boards(&self.problem.domain, &self.fitted, context) {
            (context.progress)(&format!("checking up to {}", far.needed.size));
            let errata = context.within_limits(self.judge(guess, &far.solvable, context))?;
            match errata.filter(|_| !far.solvable.is_empty()) {
                None => checked.short_of = Some(far.needed.size),
                Some(errata) if errata.holds() => {
                    checked.positions += errata.positions;
                    checked.unseen.extend(far.solvable.iter().map(|setting| setting.size));
                }
                Some(errata) => {
                    self.refutations += 1;
                    let counterexamples = errata.counterexamples(&far.solvable);
                    return self
                        .examples_from(&counterexamples, context)
                        .map(TableCheck::RefutedBy);
                }
            }
        }
        Ok(TableCheck::Holds(checked))
    }

    /// Examples from a `board` on which the prover has refuted the guess, and from those around it.
    /// `None` if they are too large to solve.
    pub fn look_around(
        &mut self,
        guess: Guess,
        setting: &Setting,
        context: &SearchContext,
    ) -> Result<Option<Examples>> {
        let most_places =
            if sieve::suits(self.problem, context) { SIEVED_NEIGHBOUR } else { NEIGHBOUR };
        let settings = settings::boards_around(&self.problem.domain, setting, most_places, context);
        let errata = self.judge(guess, &settings, context)?;
        self.refutations += 1;

        (!errata.holds())
            .then(|| self.examples_from(&errata.counterexamples(&settings), context))
            .transpose()
    }

    fn judge(&self, guess: Guess, settings: &[Setting], context: &SearchContext) -> Result<Errata> {
        let domain = &self.problem.domain;
        let is_worth_it =
            domain.total_places(settings) >= CHEAP && sieve::suits(self.problem, context);
        if is_worth_it && sieve::fits(guess.list, settings, context) {
            sieve::check(self.problem, settings, guess.list, context)
        } else {
            check(domain, settings, guess.rule, context)
        }
    }

    /// Examples at and around what a check found wrong. Their boards are checked from now on.
    fn examples_from(
        &mut self,
        counterexamples: &[Counterexamples],
        context: &SearchContext,
    ) -> Result<Examples> {
        self.add_boards(counterexamples.iter().map(|it| it.setting.clone()));
        let Problem { domain, formulas, .. } = self.problem;
        sample::of_counterexamples(domain, counterexamples, formulas, context)
    }
}
