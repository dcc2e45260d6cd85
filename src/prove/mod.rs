//! Decides a rule for every board size, by k-induction over the game with an SMT solver or
//! finite automata. `docs/soundness.md` has the argument for soundness.
//!
//! Each module uses only those before it: `meter`, `smt`, `automata`, `query`, `encode`,
//! `obligation`, `undecided`, `session`, `refute`, `search`, `conjecture`, `output`.

mod automata;
mod conjecture;
mod encode;
mod meter;
mod obligation;
mod output;
mod query;
mod refute;
mod search;
mod session;
mod smt;
#[cfg(test)]
mod tests;
mod undecided;

pub use conjecture::{Conjecture, ProofResult};
pub use output::SMT_FILE_MARK;
pub use query::Procedures;
pub use session::Prover;
pub use smt::SmtSolver;
pub use undecided::Undecided;

use crate::error::Result;
use crate::formula::{Binary, Formula};
use crate::rule::Rule;
use refute::{GLANCE_PLACES, Refutation, Refuter};
use search::{Conclusion, Lemma, Strategy};
use session::Session;

/// How many values a sweep has that is suggested in place of an open parameter.
const SUGGESTED_VALUES: i64 = 10;

impl Prover {
    /// The error is for an SMT solver that cannot be started, or a formula that has no value on a
    /// small board. [`Conjecture::words`] and [`Conjecture::json`] report the result.
    pub fn prove(&self, conjecture: &Conjecture) -> Result<ProofResult> {
        let Conjecture { game, assignments, common, open, rule: whole, filter, .. } = *conjecture;
        let out_of_scope = || Undecided::of_game(game).or_else(|| Undecided::of_open(game, open));
        if let Some(undecided) = out_of_scope().filter(|_| game.is_table_only) {
            return Ok(ProofResult::Undecided(0, undecided));
        }
        let restricted = filter.map(|filter| restricted(whole, filter));
        let rule = restricted.as_ref().unwrap_or(whole);
        let lemmas = &lemmas(conjecture);

        let mut proofs = Vec::new();
        let mut first_undecided = None;
        let mut smallest: Option<Box<Refutation>> = None;
        for (index, params) in assignments.iter().enumerate() {
            let session = Session::of_setting(self, game, params, common, open);
            let session = &match (session, out_of_scope()) {
                (Ok(session), _) => session,
                // A `count` need not have a value on the least board.
                (Err(_), Some(undecided)) => {
                    first_undecided.get_or_insert((index, undecided));
                    continue;
                }
                (Err(error), None) => return Err(error),
            };
            let strategy = Strategy { session, rule, lemmas };
            let has_result = first_undecided.is_some() || smallest.is_some();
            if has_result && session.deadline().has_passed() {
                break;
            }
            // This comes first because a formula that has no value is an error, linear or not.
            let at_a_glance = Refuter { session, rule }.on_small_boards(GLANCE_PLACES);
            let conclusion = match (at_a_glance, out_of_scope()) {
                (Ok(Some(refutation)), _) => refutation.into(),
                (Err(error), None) => return Err(error),
                _ if smallest.is_some() => continue,
                (_, Some(undecided)) => strategy.without_induction(undecided),
                (Ok(None), None) => match strategy.run()? {
                    Conclusion::Undecided(it) => Conclusion::Undecided(with_sweep(it, session)),
                    conclusion => conclusion,
                },
            };
            match conclusion {
                Conclusion::Proved(proof) => proofs.push(Some(proof)),
                Conclusion::Vacuous => proofs.push(None),
                Conclusion::Undecided(undecided) => {
                    first_undecided.get_or_insert((index, with_advice(undecided, session)));
                }
                Conclusion::Refuted(found) => {
                    let both = smallest.into_iter().chain([found]);
                    smallest = both.min_by(|a, b| a.smallness().cmp(&b.smallness()));
                }
            }
        }
        Ok(match (smallest, first_undecided) {
            (Some(refutation), _) => ProofResult::Refuted(refutation),
            (_, Some((index, undecided))) => ProofResult::Undecided(index, undecided),
            _ if proofs.iter().all(Option::is_none) => {
                ProofResult::Undecided(0, Undecided::vacuous())
            }
            _ => ProofResult::Proved(proofs),
        })
    }
}

/// The rules that a proof may lean on, in the order in which they are tried.
fn lemmas<'a>(&Conjecture { rule, filter, own_rule, .. }: &Conjecture<'a>) -> Vec<Lemma<'a>> {
    let attached = rule.lemma.as_deref().map(|rule| Lemma { rule, called: "the rule's lemma" });
    let unfiltered = filter.map(|_| Lemma { rule, called: "the rule without --where" });
    let own = own_rule.filter(|own| own.text != rule.text);
    let own = own.map(|rule| Lemma { rule, called: "the game's own rule" });
    attached.into_iter().chain(unfiltered).chain(own).collect()
}

/// Says so where an SMT solver is missing and might have helped.
fn with_advice(mut undecided: Undecided, session: &Session) -> Undecided {
    let is_linear = undecided.open.as_ref().is_none_or(|it| it.query.script.is_some());
    if is_linear && session.was_outgrown() && session.prover.procedures.smt().is_none() {
        undecided.reason += ". No SMT solver was found, and one may get further: ";
        undecided.reason += SmtSolver::HOW_TO_INSTALL;
    }
    undecided
}

/// Suggests a finite sweep where an open parameter may be what stands in the way.
fn with_sweep(mut undecided: Undecided, session: &Session) -> Undecided {
    let sweeps = session.space.open_params.iter().map(|&(index, _)| {
        let least = session.params[index];
        let most = least.saturating_add(SUGGESTED_VALUES - 1);
        format!("--set {}={least}..{most}", session.game.params[index].name)
    });
    let sweeps = Vec::from_iter(sweeps).join(" ");
    let why = if undecided.is_inexpressible && !sweeps.is_empty() {
        "An open parameter counts as a variable"
    } else if session.is_approximate.get() {
        "A remainder by an open parameter is followed only over a few periods, which may be the \
         cause"
    } else {
        return undecided;
    };
    undecided.reason += &format!(". {why}, so try a finite sweep, as in {sweeps}");
    undecided
}

/// The rule with `filter` before each line's condition.
fn restricted(rule: &Rule, filter: &Formula) -> Rule {
    let mut rule = rule.clone();
    for line in &mut rule.lines {
        line.condition = Some(line.condition.as_ref().map_or(filter.clone(), |condition| {
            filter.binary(Binary::And, condition).with_text(format!("({filter}) and ({condition})"))
        }));
    }
    rule
}
