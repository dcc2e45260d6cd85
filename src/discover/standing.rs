//! How sure a rule is: checked on tables, or proved.

use super::domain::Domain;
use super::effort::Effort;
use super::groundwork::Groundwork;
use super::sieve;
use crate::error::Result;
use crate::game::Arena;
use crate::position::{Position, Size};
use crate::prove::{self, Conjecture, Doubt, Prover};
use crate::rule::Rule;

/// [`Prover::small_enough`] for two chips. The first is needless where checks are quick, and past the
/// last, even a narrow board is too large to learn from.
const SMALL_ENOUGH: &[i64] = &[90, 150, 250, 1000];

/// The tables that a rule holds on, at every position.
#[derive(Debug, Clone, Default)]
pub struct Checked {
    pub positions: u64,
    /// The boards that the search took examples from, and those that it did not.
    pub fitted: Vec<Size>,
    pub unseen: Vec<Size>,
}

impl Checked {
    pub(super) fn add(&mut self, other: &Checked) {
        self.positions += other.positions;
        self.fitted.extend(&other.fitted);
        self.unseen.extend(&other.unseen);
    }
}

#[derive(Debug, Clone)]
pub enum Standing {
    Proved,
    Unproved {
        why: String,
        /// Whether a proof was begun, and so could be helped along.
        is_open: bool,
    },
}

/// A rule that claims every position of the domain.
#[derive(Debug, Clone)]
pub struct Found {
    pub rule: Rule,
    pub checked: Checked,
    pub standing: Standing,
}

/// A rule is wrong for one of these positions, or for one that follows it.
pub(super) struct Wrong {
    pub arena: Arena,
    pub positions: Vec<Position>,
}

/// The rule's standing in the ground's case, or else where it is wrong. The proof may lean on `support`.
pub(super) fn of(
    rule: &Rule,
    support: Option<&Rule>,
    ground: &Groundwork,
    effort: &Effort,
) -> Result<Result<Standing, Wrong>> {
    let Some(smt) = effort.smt.cloned() else {
        let why = "no SMT solver was found; install z3 or cvc5".to_owned();
        return Ok(Ok(Standing::Unproved { why, is_open: false }));
    };
    (effort.progress)(&format!("proving a rule of {} lines", rule.lines.len()));
    let Domain { game, settings, .. } = &ground.domain;
    let conjecture =
        Conjecture { game, settings, rule, filter: ground.case.as_ref(), own_rule: support };
    let small_enough =
        (game.chips.len() == 2).then(|| &SMALL_ENOUGH[usize::from(sieve::suits(ground, effort))..]);
    let prover = Prover { small_enough, ..Prover::new(smt, effort.solver, effort.deadline) };
    Ok(match prover.prove(&conjecture)? {
        prove::Standing::Proved(_) => Ok(Standing::Proved),
        prove::Standing::Undecided(_, Doubt { suspect: Some(suspect), .. }) => {
            Err(Wrong { arena: suspect.0, positions: vec![suspect.1] })
        }
        prove::Standing::Undecided(_, doubt) => {
            Ok(Standing::Unproved { why: doubt.reason, is_open: doubt.open.is_some() })
        }
        prove::Standing::Refuted(refutation) => {
            let later = refutation.inconsistent.iter().map(|&(position, _)| position);
            let positions = later.chain([refutation.counterexample.position]).collect();
            Err(Wrong { arena: refutation.counterexample.arena, positions })
        }
    })
}
