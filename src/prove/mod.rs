//! Decides a rule for every board size, by induction over the game with an SMT solver.
//! `docs/proof.md` has the argument for soundness.

mod attempt;
mod claims;
mod clash;
mod duty;
mod goal;
mod induction;
mod logic;
mod measure;
mod model;
mod moves;
mod parts;
mod rank;
mod rank_search;
mod rank_terms;
mod refute;
mod session;
#[cfg(test)]
mod tests;
mod translate;
mod words;

use std::sync::Arc;
use std::time::Instant;

pub use attempt::{Doubt, Proof};
pub use logic::SmtSolver;
pub use refute::Refutation;
pub use words::SMT_FILE_MARK;

use crate::error::Result;
use crate::formula::Formula;
use crate::game::Game;
use crate::rule::Rule;
use crate::solve::Solver;
use attempt::{Attempt, Finding, Support};
use parts::restricted;
use refute::{GLANCE, Refuter};
use session::Session;

/// A rule, as a statement about boards of every size.
#[derive(Clone, Copy)]
pub struct Conjecture<'a> {
    pub game: &'a Arc<Game>,
    /// Each choice of the parameters, as [`Sweep::settings`](crate::game::Sweep::settings) gives them.
    pub settings: &'a [Vec<i64>],
    pub rule: &'a Rule,
    /// Added to each line's condition; of [`Game::position_scope`].
    pub filter: Option<&'a Formula>,
    /// The game's own rule. It is leant on only if it is needed, and once it is proved.
    pub own_rule: Option<&'a Rule>,
}

pub enum Standing {
    /// By setting; `None` where the rule claims nothing, which is never so for all of them.
    Proved(Vec<Option<Proof>>),
    Refuted(Box<Refutation>),
    /// With the first setting that was not proved, as an index.
    Undecided(usize, Doubt),
}

pub struct Prover {
    pub smt: SmtSolver,
    /// Solves the boards that confirm a counterexample.
    pub tables: Solver,
    pub deadline: Instant,
    /// Limits on a counterexample's `h + w`, ascending; any within the first that has one will do.
    /// Without them the least is sought, which takes many more questions.
    pub small_enough: Option<&'static [i64]>,
}

impl Prover {
    pub fn new(smt: SmtSolver, tables: Solver, deadline: Instant) -> Prover {
        Prover { smt, tables, deadline, small_enough: None }
    }

    /// The error is for an SMT solver that cannot be started, or a formula that has no value on a
    /// small board. [`Conjecture::words`] and [`Conjecture::json`] report the result.
    pub fn prove(&self, conjecture: &Conjecture) -> Result<Standing> {
        let Conjecture { game, settings, rule: whole, filter, own_rule } = *conjecture;
        let restricted = filter.map(|filter| restricted(whole, filter));
        let rule = restricted.as_ref().unwrap_or(whole);
        let unfiltered =
            filter.map(|_| Support { rule: whole, called: "the rule without --where" });
        let own = own_rule.filter(|own| own.text != whole.text);
        let own = own.map(|rule| Support { rule, called: "the game's own rule" });
        let supports = &Vec::from_iter(unfiltered.into_iter().chain(own));

        let (mut proofs, mut first_doubt) = (Vec::new(), None);
        let mut smallest: Option<Box<Refutation>> = None;
        for (index, params) in settings.iter().enumerate() {
            let session = &Session::new(self, game, params);
            let attempt = Attempt { session, rule, supports };
            if session.time_left().is_zero() && (first_doubt.is_some() || smallest.is_some()) {
                break;
            }
            // This comes first because a formula that has no value is an error, linear or not.
            let at_a_glance = Refuter { session, rule }.on_small_boards(GLANCE)?;
            let finding = match attempt.unsayable() {
                Some(why) => Finding::Undecided(Doubt::unsayable(why)),
                None => match at_a_glance {
                    Some(refutation) => Finding::Refuted(Box::new(refutation)),
                    None if smallest.is_some() => continue,
                    None => attempt.run()?,
                },
            };
            match finding {
                Finding::Proved(proof) => proofs.push(Some(proof)),
                Finding::Vacuous => proofs.push(None),
                Finding::Undecided(doubt) => _ = first_doubt.get_or_insert((index, doubt)),
                Finding::Refuted(found) => {
                    let both = smallest.into_iter().chain([found]);
                    smallest = both.min_by(|a, b| a.smallness().cmp(&b.smallness()));
                }
            }
        }
        Ok(match (smallest, first_doubt) {
            (Some(refutation), _) => Standing::Refuted(refutation),
            (_, Some((index, doubt))) => Standing::Undecided(index, doubt),
            _ if proofs.iter().all(Option::is_none) => Standing::Undecided(0, Doubt::vacuous()),
            _ => Standing::Proved(proofs),
        })
    }
}
