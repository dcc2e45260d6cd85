//! How sure a rule is: checked on tables, or proved.

use super::sieve;
use crate::discover::context::SearchContext;
use crate::discover::problem::Problem;
use crate::discover::tables::Domain;
use crate::error::Result;
use crate::game::Arena;
use crate::position::{Position, Size};
use crate::prove::{Conjecture, Procedures, ProofResult, Prover, Undecided};
use crate::rule::Rule;

/// [`Prover::small_enough`] for two chips. The first is needless where checks are quick, and past
/// the last, even a narrow board is too large to learn from.
const SMALL_ENOUGH: &[i64] = &[90, 150, 250, 1000];

/// The tables that a rule holds on, at every position.
#[derive(Debug, Clone, Default)]
pub struct Checked {
    pub positions: u64,
    /// The boards that the search took examples from, and those that it did not.
    pub fitted: Vec<Size>,
    pub unseen: Vec<Size>,
    /// A board that reaches past the game's own numbers, and could not be checked.
    pub short_of: Option<Size>,
}

impl Checked {
    pub fn add(&mut self, other: &Checked) {
        self.positions += other.positions;
        self.fitted.extend(&other.fitted);
        self.unseen.extend(&other.unseen);
        self.short_of = self.short_of.or(other.short_of);
    }
}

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

impl FoundRule {
    /// Unless the rule is proved, a board that it would have to hold on to be trusted.
    pub fn unconfirmed_on(&self) -> Option<Size> {
        self.checked.short_of.filter(|_| !matches!(self.status, ProofStatus::Proved))
    }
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

/// Tries to prove the rule in the problem's case. The proof may lean on `support`.
pub fn try_to_prove(
    rule: &Rule,
    support: Option<&Rule>,
    problem: &Problem,
    context: &SearchContext,
) -> Result<ProofAttempt> {
    let unproved =
        |why: String, is_open| ProofAttempt::Stands(ProofStatus::Unproved { why, is_open });
    let Some(smt) = context.smt.cloned() else {
        let why = "no SMT solver was found; install z3 or cvc5".to_owned();
        return Ok(unproved(why, false));
    };
    (context.progress)(&format!("proving a rule of {} lines", rule.lines.len()));
    let Domain { game, assignments, .. } = &problem.domain;
    let conjecture = Conjecture {
        game,
        assignments,
        common: &game.common,
        open: &[],
        rule,
        filter: problem.case.as_ref(),
        own_rule: support,
    };
    let small_enough = (game.chips.len() == 2)
        .then(|| &SMALL_ENOUGH[usize::from(sieve::suits(problem, context))..]);
    let prover = Prover { procedures: Procedures::Smt(smt), tables: context.solver, small_enough };
    let Some(result) = context.within_limits(prover.prove(&conjecture))? else {
        return Ok(unproved("the time or the memory ran out".to_owned(), false));
    };
    let falls = |arena, positions| ProofAttempt::Falls(Box::new(Suspects { arena, positions }));
    Ok(match result {
        ProofResult::Proved(_) => ProofAttempt::Stands(ProofStatus::Proved),
        ProofResult::Undecided(_, Undecided { suspect: Some(suspect), .. }) => {
            falls(suspect.0, vec![suspect.1])
        }
        ProofResult::Undecided(_, undecided) => {
            unproved(undecided.reason, undecided.open.is_some())
        }
        ProofResult::Refuted(refutation) => {
            let later = refutation.inconsistent.iter().map(|(position, _)| position.clone());
            let positions = later.chain([refutation.counterexample.position]).collect();
            falls(refutation.counterexample.arena, positions)
        }
    })
}
