//! How sure a rule is: checked on tables, or proved.

use crate::discover::context::SearchContext;
use crate::discover::problem::SynthesisProblem;
use crate::discover::tables::{Checked, Domain};
use crate::error::Result;
use crate::game::Arena;
use crate::position::Position;
use crate::prove::{Conjecture, ProofResult, Prover, Undecided};
use crate::rule::Rule;

#[derive(Debug, Clone)]
pub enum ProofStatus {
    Proved,
    Unproved {
        why: String,
        /// Whether a proof was begun, and so could be helped along.
        is_open: bool,
    },
}

/// A rule that claims every position of the domain.
#[derive(Debug, Clone)]
pub struct FoundRule {
    pub rule: Rule,
    pub checked: Checked,
    pub status: ProofStatus,
}

pub enum ProofAttempt {
    Stands(ProofStatus),
    Falls(Box<Suspects>),
}

/// A rule is wrong for one of these positions, or for one that follows it.
pub struct Suspects {
    pub arena: Arena,
    pub positions: Vec<Position>,
}

/// Tries to prove the rule in the problem's case, from its text alone, for those values of the
/// parameters that the search has.
pub fn try_to_prove(
    rule: &Rule,
    problem: &SynthesisProblem,
    context: &SearchContext,
) -> Result<ProofAttempt> {
    attempt(rule, problem, &problem.domain().assignments, &[], context)
}

/// The same for every value of the open parameters.
pub fn try_to_prove_open(
    rule: &Rule,
    problem: &SynthesisProblem,
    context: &SearchContext,
) -> Result<ProofAttempt> {
    let domain = problem.domain();
    attempt(rule, problem, &domain.least_assignments(), &domain.open, context)
}

fn attempt(
    rule: &Rule,
    problem: &SynthesisProblem,
    assignments: &[Vec<i64>],
    open: &[usize],
    context: &SearchContext,
) -> Result<ProofAttempt> {
    let unproved =
        |why: String, is_open| ProofAttempt::Stands(ProofStatus::Unproved { why, is_open });
    if problem.is_given {
        return Ok(unproved("a table says nothing of the positions beyond it".to_owned(), false));
    }
    (context.progress)(&format!("proving a rule of {} lines", rule.lines.len()));
    let Domain { game, selection, common, .. } = problem.domain();
    let filter = problem.case.as_ref();
    let conjecture = Conjecture { game, assignments, common, open, rule, filter, own_rule: None };
    let prover = Prover {
        procedures: context.procedures.clone(),
        tables: context.solver,
        small_enough: problem.teacher.small_enough(context),
    };
    let result = match context.within_limits(prover.prove(&conjecture)) {
        // A proof covers the whole game, which may have a fault where nobody asked.
        Err(error) if selection.filter.is_some() => {
            let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
            return Ok(unproved(cause, false));
        }
        result => result?,
    };
    let Some(result) = result else {
        return Ok(unproved("the time or the memory ran out".to_owned(), false));
    };
    let falls = |arena, positions| ProofAttempt::Falls(Box::new(Suspects { arena, positions }));
    Ok(match result {
        ProofResult::Proved(_) => ProofAttempt::Stands(ProofStatus::Proved),
        ProofResult::Undecided(_, Undecided { suspect: Some(suspect), .. }) => {
            falls(suspect.0, vec![suspect.1])
        }
        ProofResult::Undecided(_, undecided) => {
            let may_be_unreached = game.start.is_some() && Undecided::of_game(game).is_none();
            unproved(undecided.reason, undecided.open.is_some() || may_be_unreached)
        }
        ProofResult::Refuted(refutation) => {
            let later = refutation.inconsistent.iter().map(|(position, _)| position.clone());
            let positions = later.chain([refutation.counterexample.position]).collect();
            falls(refutation.counterexample.arena, positions)
        }
    })
}
