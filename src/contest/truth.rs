//! The right answer to a case: from a rule where it says enough, and else by a search.

use super::{Answer, Case, Problem};
use crate::error::{Error, Result, bail};
use crate::formula::{Formula, Var};
use crate::position::{Amount, Evaluation, Outcome};
use crate::query::TableCache;
use crate::rule::Rule;
use crate::solve::Solver;
use crate::table::Selection;

/// A move counts once more for each so many numbers in the position.
const NUMBERS_PER_MOVE: usize = 32;
const CONFIRMING_MOVES: u64 = 500_000;

/// A case with its right answer.
#[derive(Clone)]
pub struct SolvedCase {
    pub case: Case,
    pub actual: Answer,
    pub outcome: Outcome,
    pub basis: Basis,
}

/// Where an answer comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Basis {
    Search,
    /// An index into [`Rule::lines`].
    Line(usize),
}

/// What becomes of a case that is put to the truth.
pub enum Finding {
    Known(SolvedCase),
    InDoubt,
    /// `--where` or `--turn` leaves it out.
    Unwanted,
    /// The rule is silent, or the search would go on for too long.
    Unanswered,
}

pub struct Truth<'p> {
    pub(super) problem: &'p Problem,
    pub rule: Option<&'p Rule>,
    selection: &'p Selection,
    cache: TableCache,
    needs_depth: bool,
    needs_grundy: bool,
    needs_score: bool,
    /// The moves that searches have looked at.
    pub(super) moves: u64,
    /// The first formula that had no value at a large case, which was then left out.
    pub first_fault: Option<Error>,
}

impl<'p> Truth<'p> {
    pub fn new(
        problem: &'p Problem,
        rule: Option<&'p Rule>,
        selection: &'p Selection,
        solver: Solver,
    ) -> Self {
        let needs = |var| problem.answer_uses(var) || selection.uses(var);
        let needs_depth = needs(Var::Depth) && problem.game.has_depth();
        Self {
            problem,
            rule,
            selection,
            cache: TableCache::new(Solver { depth: needs_depth, grundy: false, ..solver }),
            needs_depth,
            needs_grundy: needs(Var::Grundy),
            needs_score: needs(Var::Score),
            moves: 0,
            first_fault: None,
        }
    }

    /// However long that takes; `None` if it depends on who wins past the horizon.
    pub fn answer(&mut self, case: &Case) -> Result<Option<Answer>> {
        let evaluation = match self.claimed(case)? {
            Some((evaluation, _)) => evaluation,
            None => self.cache.evaluate(&case.arena, &case.position, self.needs_grundy)?,
        };
        self.problem.answer(case, &evaluation)
    }

    /// Frees what searches have solved.
    pub fn forget(&mut self) {
        self.cache.clear();
    }

    pub(super) fn needs_depth(&self) -> bool {
        self.needs_depth
    }

    /// The rule's claim and its line, if that tells all that is needed.
    pub(super) fn claimed(&self, case: &Case) -> Result<Option<(Evaluation, usize)>> {
        let Some(rule) = self.rule else { return Ok(None) };
        let claim = rule.claim(&case.arena, &case.position, self.needs_depth)?;
        let is_enough = claim.filter(|claim| {
            (!self.needs_depth || claim.depth.is_some() || claim.outcome == Outcome::Draw)
                && (!self.needs_grundy || claim.grundy.is_some())
                && (!self.needs_score || claim.score.is_some())
        });
        Ok(is_enough.map(|claim| (claim.evaluation(), claim.line)))
    }

    pub(super) fn by_rule(&self, case: &Case) -> Result<Finding> {
        match self.claimed(case)? {
            Some((evaluation, line)) => self.finding(case, &evaluation, Basis::Line(line)),
            None => Ok(Finding::Unanswered),
        }
    }

    /// With a search of at most so many moves. It fails if the rule gives another answer.
    pub(super) fn by_search(&mut self, case: &Case, moves: u64) -> Result<Finding> {
        let Some(evaluation) = self.searched(case, moves)? else { return Ok(Finding::Unanswered) };
        self.require_agreement(case, &evaluation)?;
        self.finding(case, &evaluation, Basis::Search)
    }

    pub(super) fn searched(&mut self, case: &Case, moves: u64) -> Result<Option<Evaluation>> {
        let weight = 1 + (case.position.values().len() / NUMBERS_PER_MOVE) as u64;
        self.cache.allow_moves(moves / weight);
        let evaluation = self.cache.evaluate(&case.arena, &case.position, self.needs_grundy);
        self.moves += (moves / weight - self.cache.moves_left()) * weight;
        self.cache.allow_moves(u64::MAX);
        match evaluation {
            Err(error) if error.is_out_of_memory() => Ok(None),
            evaluation => evaluation.map(Some),
        }
    }

    /// The question with its answer from a search, if a short one gives it.
    pub fn confirmed(&mut self, question: &SolvedCase) -> Result<Option<SolvedCase>> {
        // A search far out may meet a limit of its own, such as that on the moves from one position.
        let Some(evaluation) = self.searched(&question.case, CONFIRMING_MOVES).unwrap_or(None)
        else {
            return Ok(None);
        };
        self.require_agreement(&question.case, &evaluation)?;
        Ok(self.finding(&question.case, &evaluation, Basis::Search)?.known())
    }

    fn require_agreement(&self, case: &Case, searched: &Evaluation) -> Result<()> {
        let Some((rule, (claimed, line))) = self.rule.zip(self.claimed(case)?) else {
            return Ok(());
        };
        let [by_rule, by_search] = [&claimed, searched].map(|it| self.problem.answer(case, it));
        if by_rule?.zip(by_search?).is_some_and(|(one, other)| one != other) {
            bail!(
                "{} is wrong, and cannot give the answers: at {} it claims {claimed}, by line {}, and a search finds {searched}; mend it with the help of `chiplab verify --rule`, or do without it by --no-rule",
                rule.title(),
                case.at(),
                rule.lines[line].number
            );
        }
        Ok(())
    }

    pub(super) fn finding(
        &self,
        case: &Case,
        evaluation: &Evaluation,
        basis: Basis,
    ) -> Result<Finding> {
        let is_score_in_doubt =
            self.selection.uses(Var::Score) && evaluation.score == Amount::InDoubt;
        let keeps = |filter: &Formula| Ok(case.solved(filter, evaluation)?.number() != Ok(0));
        let is_kept: Result<bool> = self.selection.filter.as_ref().map_or(Ok(true), keeps);
        if !self.selection.has_turn(case.position.turn) || is_score_in_doubt || !is_kept? {
            return Ok(Finding::Unwanted);
        }
        let question = SolvedCase::new(self.problem, case.clone(), evaluation, basis)?;
        Ok(question.map_or(Finding::InDoubt, Finding::Known))
    }

    /// Keeps a fault for a note, where a case can be done without.
    pub(super) fn tolerate(&mut self, finding: Result<Finding>) -> Finding {
        finding.unwrap_or_else(|fault| {
            self.first_fault.get_or_insert(fault);
            Finding::Unanswered
        })
    }
}

impl SolvedCase {
    /// `None` if the answer depends on who wins past the horizon.
    pub fn new(
        problem: &Problem,
        case: Case,
        evaluation: &Evaluation,
        basis: Basis,
    ) -> Result<Option<Self>> {
        let known = problem.answer(&case, evaluation)?.zip(evaluation.outcome);
        Ok(known.map(|(actual, outcome)| SolvedCase { case, actual, outcome, basis }))
    }
}

impl Finding {
    pub fn known(self) -> Option<SolvedCase> {
        if let Finding::Known(question) = self { Some(question) } else { None }
    }
}
