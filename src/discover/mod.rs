//! Finds a rule from a game's moves and tables alone.

mod domain;
mod examples;
mod labels;
mod layout;
mod learn;
mod periods;
mod search;
mod set;
mod sketch;
mod survey;
mod tables;
mod tempo;
mod terms;
mod wording;

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::error::{Result, bail};
use crate::position::{Size, Value};
use crate::prove::{self, Conjecture, Prover, SmtSolver};
use crate::rule::Rule;
use crate::solve::Solver;
pub use domain::Domain;
use search::{Candidate, Groundwork, Search};

/// What the search may spend, and its luck.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    /// The depth is sought if this finds it.
    pub solver: Solver,
    pub deadline: Instant,
    pub seed: u64,
    /// Without one, rules are only checked.
    pub smt: Option<&'a SmtSolver>,
    /// Told what the search is doing.
    pub progress: &'a (dyn Fn(&str) + Sync),
}

impl Effort<'_> {
    /// Each `stream` is its own sequence.
    fn rng(&self, stream: u64) -> Rng {
        Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ stream).fork()
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// The error unwinds the search, and [`Effort::unless_late`] catches it.
    fn check_time(&self) -> Result<()> {
        if self.time_left().is_zero() {
            bail!("the search ran out of time; give it more with --timeout");
        }
        Ok(())
    }

    fn unless_late<T>(&self, result: Result<Option<T>>) -> Result<Option<T>> {
        result.or_else(|error| if self.time_left().is_zero() { Ok(None) } else { Err(error) })
    }

    fn halt(&self) -> Halt {
        if self.time_left().is_zero() { Halt::OutOfTime } else { Halt::OutOfIdeas }
    }

    /// The same, ending this much sooner.
    fn sparing(&self, time: Duration) -> Self {
        Self { deadline: self.deadline - time.min(self.time_left()), ..*self }
    }

    fn with_depth(&self, depth: bool) -> Self {
        Self { solver: Solver { depth, ..self.solver }, ..*self }
    }

    fn sought(&self, value: Value) -> Value {
        Value { depth: value.depth.filter(|_| self.solver.depth), ..value }
    }
}

/// The tables that a rule holds on, at every position.
#[derive(Debug, Clone)]
pub struct Checked {
    pub positions: u64,
    /// The boards that the search took examples from, and those that it did not.
    pub fitted: Vec<Size>,
    pub unseen: Vec<Size>,
}

#[derive(Debug, Clone)]
pub enum Standing {
    Proved,
    Checked {
        checked: Checked,
        why_unproved: String,
        /// Whether a proof was begun, and so could be helped along.
        is_open: bool,
    },
}

/// A rule that claims every position of the domain.
#[derive(Debug, Clone)]
pub struct Found {
    pub rule: Rule,
    pub standing: Standing,
}

/// A rule that claims some positions, and holds on every table.
#[derive(Debug, Clone)]
pub struct Lemmas {
    pub rule: Rule,
    pub boards: usize,
    pub positions: u64,
    pub claimed: u64,
}

/// Why a search ended with nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    OutOfTime,
    OutOfIdeas,
}

#[derive(Debug, Clone)]
pub enum Discovery {
    Found(Found),
    /// The depth was sought too, in vain.
    OutcomeOnly(Found, Halt),
    NoRule(Option<Lemmas>, Halt),
    /// No board that is small enough to solve has a position of the domain.
    NoPositions,
}

/// The error is for bad input, such as a formula of the game that has no value on some board.
pub fn discover(domain: &Domain, effort: &Effort) -> Result<Discovery> {
    let for_lemmas = (effort.time_left() / 6).min(Duration::from_secs(4));
    let plain = effort.with_depth(false).sparing(for_lemmas);
    let Some(ground) = plain.unless_late(Groundwork::new(domain, &plain).map(Some))? else {
        return Ok(Discovery::NoRule(None, Halt::OutOfTime));
    };
    let Some(mut search) = plain.unless_late(Search::new(&ground, &plain))? else {
        return Ok(match plain.halt() {
            Halt::OutOfIdeas => Discovery::NoPositions,
            halt => Discovery::NoRule(None, halt),
        });
    };
    let Some(found) = settle(&mut search, domain, &plain, effort.solver.depth)? else {
        let (halt, effort) = (plain.halt(), effort.with_depth(false));
        let lemmas = search.lemmas(&effort.sparing(effort.time_left() / 2), &effort)?;
        return Ok(Discovery::NoRule(lemmas, halt));
    };
    drop(search);
    if !effort.solver.depth {
        return with_support(found, domain, &plain);
    }
    Ok(match find(&ground, effort)? {
        Some(deeper) => with_support(deeper, domain, effort)?,
        None => Discovery::OutcomeOnly(found, effort.halt()),
    })
}

fn find(ground: &Groundwork, effort: &Effort) -> Result<Option<Found>> {
    let search = effort.unless_late(Search::new(ground, effort))?;
    search.map_or(Ok(None), |mut search| settle(&mut search, ground.domain, effort, false))
}

/// An induction cannot close if play leaves the domain, or if it lacks a rank. A proved rule for
/// every position, or one with the depth, may then carry the proof.
fn with_support(found: Found, domain: &Domain, effort: &Effort) -> Result<Discovery> {
    if !matches!(found.standing, Standing::Checked { is_open: true, .. }) {
        return Ok(Discovery::Found(found));
    }
    let wider = domain.closed_under_play()?;
    let (whole, has_depth) = (wider.as_ref().unwrap_or(domain), effort.solver.depth);
    // The rule is in hand, so only a part of the time goes on a second way to prove it.
    let effort = effort.sparing(effort.time_left() * 2 / 3);
    let Some(ground) = effort.unless_late(Groundwork::new(whole, &effort).map(Some))? else {
        return Ok(Discovery::Found(found));
    };
    let depths = [wider.is_some().then_some(has_depth), (!has_depth).then_some(true)];
    for depth in depths.into_iter().flatten() {
        let Some(Found { rule, standing: Standing::Proved }) =
            find(&ground, &effort.with_depth(depth))?
        else {
            continue;
        };
        match try_to_prove(&found.rule, Some(&rule), domain, &effort)? {
            Some(prove::Standing::Proved(_)) => {
                return Ok(Discovery::Found(Found { standing: Standing::Proved, ..found }));
            }
            Some(prove::Standing::Refuted(_)) => {
                return Ok(Discovery::NoRule(None, Halt::OutOfIdeas));
            }
            _ => (),
        }
    }
    Ok(Discovery::Found(found))
}

/// Searches until a rule passes the tables and the prover does not refute it. With `more_to_do`
/// afterwards, a proof may take only half of the time.
fn settle(
    search: &mut Search,
    domain: &Domain,
    effort: &Effort,
    more_to_do: bool,
) -> Result<Option<Found>> {
    loop {
        effort.unless_late(search.run(effort).map(Some))?;
        let Some(Candidate { rule, checked, .. }) = search.candidate() else { return Ok(None) };
        let unproved = |why_unproved, is_open| Standing::Checked {
            checked: checked.clone(),
            why_unproved,
            is_open,
        };
        let proving =
            effort.sparing(if more_to_do { effort.time_left() / 2 } else { Duration::ZERO });
        let standing = match try_to_prove(rule, None, domain, &proving)? {
            None => unproved("no SMT solver was found; install z3 or cvc5".to_owned(), false),
            Some(prove::Standing::Proved(_)) => Standing::Proved,
            Some(prove::Standing::Undecided(_, doubt)) => {
                unproved(doubt.reason, doubt.open.is_some())
            }
            Some(prove::Standing::Refuted(refutation)) => {
                let learned = search.learn_from(&refutation.counterexample.arena.board, effort);
                match effort.unless_late(learned.map(Some))? {
                    Some(true) => continue,
                    _ => return Ok(None),
                }
            }
        };
        return Ok(Some(Found { rule: rule.clone(), standing }));
    }
}

/// `None` without an SMT solver.
fn try_to_prove(
    rule: &Rule,
    support: Option<&Rule>,
    domain: &Domain,
    effort: &Effort,
) -> Result<Option<prove::Standing>> {
    let Some(smt) = effort.smt.cloned() else { return Ok(None) };
    (effort.progress)(&format!("proving a rule of {} lines", rule.lines.len()));
    let Domain { game, settings, .. } = domain;
    let conjecture = Conjecture { game, settings, rule, filter: None, own_rule: support };
    Prover { smt, tables: effort.solver, deadline: effort.deadline }.prove(&conjecture).map(Some)
}
