//! One obligation, put to the solver or the automata.

use crate::error::Result;
use crate::prove::encode::{GameEncoding, State};
use crate::prove::obligation::{Obligation, ObligationKind};
use crate::prove::session::Session;
use crate::prove::smt::{Bool, SatResult};
use crate::prove::undecided::{Cause, Undecided};

/// What came of one obligation.
pub enum Discharge {
    Done(Obligation),
    /// The solver finds a position at which it fails.
    Violated(Obligation),
    Unanswered(Cause, Option<Obligation>),
}

/// Asks for a position at which an obligation `fails`.
pub fn discharge(
    session: &Session,
    slug: String,
    statement: String,
    fails: impl Fn(&GameEncoding, &State) -> Bool,
) -> Result<Discharge> {
    let query = match session.query(fails) {
        Ok(query) => query,
        Err(poison) => return Ok(Discharge::Unanswered(poison.into(), None)),
    };
    let procedure = session.procedure_for(&query)?;
    let reply = session.decide(&query)?;
    let obligation = Obligation { slug, statement, query, procedure };
    let cause = match reply {
        SatResult::Unsat => return Ok(Discharge::Done(obligation)),
        SatResult::Sat => return Ok(Discharge::Violated(obligation)),
        SatResult::Exhausted(what) => Cause::Exhausted(what),
        SatResult::Unknown(what) => Cause::Unknown(what),
        SatResult::GaveUp(why) => Cause::Unsupported(why),
    };
    Ok(Discharge::Unanswered(cause, Some(obligation)))
}

/// Where an attempt at a proof stopped.
pub struct FailedStep {
    /// What was to be shown.
    pub statement: String,
    pub cause: Cause,
    /// The query that was not answered `unsat`.
    pub open: Option<Obligation>,
}

impl FailedStep {
    pub fn of(kind: ObligationKind, cause: Cause, open: Option<Obligation>) -> FailedStep {
        FailedStep { statement: kind.to_string(), cause, open }
    }

    /// In words, with the least position that shows it.
    pub fn explained(self, session: &Session) -> Result<Undecided> {
        let FailedStep { statement, cause, open } = self;
        let witness = match (&cause, &open) {
            (Cause::NotInductive | Cause::GameFaults | Cause::RuleFaults, Some(open)) => {
                session.least_witness(&open.query)?
            }
            _ => None,
        };
        let exhausted = session.exhausted();
        Ok(Undecided { open, ..Undecided::at_step(&statement, &cause, witness, exhausted) })
    }
}
