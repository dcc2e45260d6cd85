//! The verifier of CEGIS. It takes a guess through ever larger tables, and then to the prover, and
//! brings back examples of what it gets wrong.

mod check;
mod proof;

use super::context::SearchContext;
use super::language::DecisionList;
use super::learn::Examples;
use super::problem::SynthesisProblem;
use super::tables::{CheckTally, Checked, SolvedTable, Teacher};
use crate::error::Result;
use crate::rule::Rule;
pub use check::check;
pub use proof::{FoundRule, ProofAttempt, ProofStatus, Suspects, try_to_prove, try_to_prove_open};

/// A stage of a check is cheap if it has fewer places than this.
const CHEAP: u128 = 1 << 20;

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
    problem: &'g SynthesisProblem,
    teacher: &'g dyn Teacher,
    /// The tables that every guess is checked on.
    pub fitted: Vec<SolvedTable>,
    /// Whether the further tables have been called on.
    pub has_gone_further: bool,
    /// How often larger tables or the prover have refuted a guess.
    pub refutations: u32,
    /// How often it was the tables.
    pub growths: u32,
    /// How many stages that are not cheap have been checked.
    expensive_checks: usize,
}

impl<'g> Verifier<'g> {
    /// With the first examples.
    pub fn new(problem: &'g SynthesisProblem, context: &SearchContext) -> Result<(Self, Examples)> {
        let teacher = &*problem.teacher;
        let fitted = teacher.first(context)?;
        let examples = teacher.examples(&fitted, &problem.formulas, usize::MAX, context)?;
        let verifier = Self {
            problem,
            teacher,
            fitted,
            has_gone_further: false,
            refutations: 0,
            growths: 0,
            expensive_checks: 0,
        };
        Ok((verifier, examples))
    }

    /// More tables and their examples, for a game that proves hard.
    pub fn go_further(&mut self, context: &SearchContext) -> Result<Examples> {
        let further = self.teacher.further(&self.fitted, context)?;
        let examples =
            self.teacher.examples(&further, &self.problem.formulas, usize::MAX, context)?;
        self.add_tables(further);
        self.has_gone_further = true;
        Ok(examples)
    }

    pub fn examples_of(&self, checked: &Checked, context: &SearchContext) -> Result<Examples> {
        self.teacher.examples(&checked.tables(), &self.problem.formulas, usize::MAX, context)
    }

    pub fn add_tables(&mut self, tables: impl IntoIterator<Item = SolvedTable>) {
        self.fitted.extend(tables);
        SolvedTable::sort(&mut self.fitted);
    }

    /// Checks the fitted tables, and some larger ones.
    pub fn check(&mut self, guess: Guess, context: &SearchContext) -> Result<TableCheck> {
        let fresh = self.teacher.fresh(&self.fitted, self.refutations, context)?;
        let fitted = self.fitted.clone();
        let stages = SolvedTable::stages(&fitted).into_iter().chain([&fresh[..]]);
        // The cheap tables come first. The others take turns, since those that have just taught
        // their lesson are the least likely to have another.
        let (cheap, mut expensive): (Vec<_>, Vec<_>) =
            stages.partition(|it| SolvedTable::total_places(it) < CHEAP);
        let first = self.expensive_checks % expensive.len().max(1);
        expensive.rotate_left(first);
        let mut checked = Checked::default();
        for (index, &tables) in cheap.iter().chain(&expensive).enumerate() {
            let is_fresh = *tables == fresh;
            let tally = self.judge(guess, tables, context)?;
            self.expensive_checks += usize::from(index >= cheap.len() && !tables.is_empty());
            if !tally.holds() {
                self.refutations += u32::from(is_fresh);
                self.growths += u32::from(is_fresh);
                return self.examples_from(&tally, tables, context).map(TableCheck::RefutedBy);
            }
            checked.positions += tally.positions;
            if is_fresh { &mut checked.unseen } else { &mut checked.fitted }
                .extend_from_slice(tables);
        }
        Ok(TableCheck::Holds(checked))
    }

    /// Adds to what is `checked` the tables that reach past the game's own numbers, as far as time
    /// and memory allow. Gives examples if one refutes the guess.
    pub fn check_far(
        &mut self,
        guess: Guess,
        checked: &mut Checked,
        context: &SearchContext,
    ) -> Result<Option<Examples>> {
        let stages = context.within_limits(self.teacher.far(&checked.tables(), context))?;
        for tables in stages.into_iter().flatten() {
            let Some(tally) = context.within_limits(self.judge(guess, &tables, context))? else {
                continue;
            };
            if !tally.holds() {
                self.refutations += 1;
                return self.examples_from(&tally, &tables, context).map(Some);
            }
            checked.positions += tally.positions;
            checked.unseen.extend(tables);
        }
        Ok(None)
    }

    /// Examples from where the prover has refuted the guess, and from around there. `None` if those
    /// tables are too large to solve.
    pub fn look_around(
        &mut self,
        guess: Guess,
        suspects: &Suspects,
        context: &SearchContext,
    ) -> Result<Option<Examples>> {
        let tables =
            self.teacher.around(&self.fitted, &suspects.arena, &suspects.positions, context)?;
        let tally = self.judge(guess, &tables, context)?;
        self.refutations += 1;
        (!tally.holds()).then(|| self.examples_from(&tally, &tables, context)).transpose()
    }

    fn judge(
        &self,
        guess: Guess,
        tables: &[SolvedTable],
        context: &SearchContext,
    ) -> Result<CheckTally> {
        let lines = guess.rule.lines.len();
        if tables.is_empty() {
            return Ok(CheckTally::new(lines));
        }
        (context.progress)(&format!(
            "checking {lines} lines at {} positions",
            SolvedTable::total_places(tables)
        ));
        match self.teacher.check_quickly(guess.list, tables, context)? {
            Some(tally) => Ok(tally),
            None => check(self.teacher, tables, guess.rule, context),
        }
    }

    /// Examples at and around what a check found wrong. Their tables are checked from now on.
    fn examples_from(
        &mut self,
        tally: &CheckTally,
        tables: &[SolvedTable],
        context: &SearchContext,
    ) -> Result<Examples> {
        let mut counterexamples = tally.counterexamples(tables);
        counterexamples.retain(|it| !it.table.is_held_out);
        self.add_tables(counterexamples.iter().map(|it| it.table.clone()));
        self.teacher.examples_at(&counterexamples, &self.problem.formulas, context)
    }
}
