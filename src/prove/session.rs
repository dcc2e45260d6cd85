//! Queries about one game with its parameters fixed, each asked only once.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::encode::{GameEncoding, State, StateSpace};
use super::meter::{Exhausted, Meter, ProofBudget};
use super::query::{Procedure, Procedures, Query};
use super::smt::{Bool, Model, Poison, SatResult, Script};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::game::{Arena, Common, Game, Setting};
use crate::position::Size;
use crate::solve::Solver;

/// The work that automata get before the solver is asked a query with a quantifier, on which it is
/// often far slower.
const HEAD_START: usize = 1 << 20;

/// The solvers and the limits of a run.
pub struct Prover {
    pub procedures: Procedures,
    /// Solves the boards that confirm a counterexample. Its deadline and its memory bound the whole
    /// run, the SMT solver included.
    pub tables: Solver,
    /// Limits on a counterexample's `h + w`, ascending; any within the first that has one will do.
    /// Without them the least is sought, which takes many more queries.
    pub small_enough: Option<&'static [i64]>,
}

impl Prover {
    pub fn new(procedures: Procedures, tables: Solver, deadline: Instant) -> Prover {
        let deadline = tables.deadline.within(deadline.saturating_duration_since(Instant::now()));
        Prover { procedures, tables: Solver { deadline, ..tables }, small_enough: None }
    }
}

#[derive(Clone)]
struct QueryResult {
    result: SatResult,
    procedure: Procedure,
    /// Automata give one with their answer.
    model: Option<Model>,
}

pub struct Session<'a> {
    pub prover: &'a Prover,
    pub game: &'a Arc<Game>,
    pub params: &'a [i64],
    pub common: &'a Arc<Common>,
    pub space: StateSpace,
    /// The time for any one query, before its [weight](Query::weight).
    pub query_timeout: Cell<Duration>,
    /// Whether a query has been cut short by that.
    pub has_timed_out: Cell<bool>,
    has_lacked_memory: Cell<bool>,
    /// Whether a query has had a remainder by an open parameter, so that its answers may be false.
    pub is_approximate: Cell<bool>,
    replies: RefCell<HashMap<Query, QueryResult>>,
    models: RefCell<HashMap<Script, Option<Model>>>,
}

impl<'a> Session<'a> {
    #[cfg(test)]
    pub fn new(prover: &'a Prover, game: &'a Arc<Game>, params: &'a [i64]) -> Self {
        Session::of_setting(prover, game, params, &game.common, &[]).unwrap()
    }

    /// The `open` parameters may have any value from theirs up.
    pub fn of_setting(
        prover: &'a Prover,
        game: &'a Arc<Game>,
        params: &'a [i64],
        common: &'a Arc<Common>,
        open: &[usize],
    ) -> Result<Self> {
        let least = Setting::new(game, Size { h: 1, w: 1 }, params.to_vec());
        let arena = Arena::new(game, Setting { common: common.clone(), ..least })?;
        Ok(Session {
            prover,
            game,
            params,
            common,
            space: StateSpace::of(&arena, open),
            query_timeout: Cell::new(Duration::MAX),
            has_timed_out: Cell::new(false),
            has_lacked_memory: Cell::new(false),
            is_approximate: Cell::new(false),
            replies: RefCell::default(),
            models: RefCell::default(),
        })
    }

    pub fn deadline(&self) -> Deadline {
        self.prover.tables.deadline
    }

    pub fn budget(&self) -> ProofBudget {
        ProofBudget { deadline: self.deadline(), memory: self.prover.tables.memory }
    }

    /// The same, with at most this much time.
    pub fn budget_within(&self, duration: Duration) -> ProofBudget {
        ProofBudget { deadline: self.deadline().within(duration), ..self.budget() }
    }

    /// What the run has fallen short of, if anything.
    pub fn exhausted(&self) -> Option<Exhausted> {
        let time = self.deadline().has_passed().then_some(Exhausted::Time);
        time.or(self.has_lacked_memory.get().then_some(Exhausted::Memory))
    }

    /// Whether some query was left unanswered for its size.
    pub fn was_outgrown(&self) -> bool {
        let has_given_up = |reply: &QueryResult| matches!(reply.result, SatResult::GaveUp(_));
        self.exhausted().is_some() || self.replies.borrow().values().any(has_given_up)
    }

    pub fn note_lack_of_memory(&self) {
        self.has_lacked_memory.set(true);
    }

    /// Whether the game is chips alone, with none of the keys that need the general engines.
    pub fn is_plain(&self) -> bool {
        self.game.general_key.is_none()
    }

    pub fn arena(&self, size: Size) -> Result<Arena> {
        self.arena_with(size, self.common.clone())
    }

    /// With `upto` as the window of every variable.
    pub fn arena_within(&self, size: Size, upto: i64) -> Result<Arena> {
        let upto = vec![upto; self.game.variables.len()];
        self.arena_with(size, Common { upto, horizon: None, ..Common::clone(self.common) }.into())
    }

    fn arena_with(&self, size: Size, common: Arc<Common>) -> Result<Arena> {
        Arena::new(
            self.game,
            Setting { common, ..Setting::new(self.game, size, self.params.to_vec()) },
        )
    }

    /// The query for a legal position, on any board, at which `holds`.
    pub fn query(&self, holds: impl Fn(&GameEncoding, &State) -> Bool) -> Result<Query, Poison> {
        let encoding = GameEncoding::new(self.game, self.params, &self.space, self.budget());
        let root = encoding.is_position_where(|state| holds(&encoding, state));
        let terms = &encoding.terms;
        if terms.has_open_remainders() {
            self.is_approximate.set(true);
        }
        let query = match self.prover.procedures {
            Procedures::Smt(_) => Query::linear(terms, root),
            // With a board's size and every chip as tracks, automata seldom do what the solver cannot.
            Procedures::Both(_) if self.is_plain() && terms.is_linear(root) => {
                Query::linear(terms, root)
            }
            _ => Query::general(terms, root),
        };
        if matches!(query, Err(Poison::Exhausted(Exhausted::Memory))) {
            self.note_lack_of_memory();
        }
        query
    }

    /// `None` if there is no time left.
    fn budget_for(&self, weight: u32) -> Option<ProofBudget> {
        let budget = self.budget_within(self.query_timeout.get().saturating_mul(weight));
        (!budget.deadline.has_passed()).then_some(budget)
    }

    pub fn decide(&self, query: &Query) -> Result<SatResult> {
        Ok(self.reply(query)?.result)
    }

    /// What decides the query.
    pub fn procedure_for(&self, query: &Query) -> Result<Procedure> {
        Ok(self.reply(query)?.procedure)
    }

    fn reply(&self, query: &Query) -> Result<QueryResult> {
        if let Some(reply) = self.replies.borrow().get(query) {
            return Ok(reply.clone());
        }
        let reply = self.ask(query)?;
        match reply.result {
            SatResult::Exhausted(Exhausted::Time) => self.has_timed_out.set(true),
            SatResult::Exhausted(Exhausted::Memory) => self.note_lack_of_memory(),
            _ => {}
        }
        self.replies.borrow_mut().insert(query.clone(), reply.clone());
        Ok(reply)
    }

    /// The solver if it can take the query, and automata where that gives no answer.
    fn ask(&self, query: &Query) -> Result<QueryResult> {
        let smt = self.prover.procedures.smt().zip(query.script.as_ref());
        let procedure = if smt.is_some() { Procedure::Smt } else { Procedure::Automata };
        let bare = |result| QueryResult { result, procedure, model: None };
        if query.is_plainly_false() {
            return Ok(bare(SatResult::Unsat));
        }
        let Some(budget) = self.budget_for(query.weight()) else {
            return Ok(bare(SatResult::Exhausted(Exhausted::Time)));
        };
        let by_automata = |meter| self.ask_automata(query, meter);
        let Some((smt, script)) = smt else { return Ok(by_automata(budget.meter())) };
        if !query.suits_automata() {
            return smt.decide(script, budget).map(bare);
        }
        let is_answer =
            |reply: &QueryResult| matches!(reply.result, SatResult::Sat | SatResult::Unsat);
        let quick =
            script.is_quantified().then(|| by_automata(budget.meter().with_most_work(HEAD_START)));
        let reply = match quick.filter(is_answer) {
            Some(reply) => reply,
            None => bare(smt.decide(script, budget)?),
        };
        let budget = self.budget_for(query.weight()).filter(|_| !is_answer(&reply));
        Ok(budget.map(|budget| by_automata(budget.meter())).filter(is_answer).unwrap_or(reply))
    }

    fn ask_automata(&self, query: &Query, meter: Meter) -> QueryResult {
        let answer = query.by_automata(meter);
        let model = answer.values.and_then(|values| Model::of(&values, &self.space.names()));
        QueryResult { result: answer.result, procedure: Procedure::Automata, model }
    }

    /// Lets each query, even one that was cut short, take all the time that is left.
    pub fn lift_query_timeout(&self) {
        self.query_timeout.set(Duration::MAX);
        let has_run_out =
            |reply: &QueryResult| reply.result == SatResult::Exhausted(Exhausted::Time);
        self.replies.borrow_mut().retain(|_, reply| !has_run_out(reply));
        self.models.borrow_mut().retain(|_, model| model.is_some());
    }

    /// The query's text, if it is the solver that decides it.
    pub fn script_for<'q>(&self, query: &'q Query) -> Result<Option<&'q Script>> {
        let is_solvers = !query.suits_automata() || self.procedure_for(query)? == Procedure::Smt;
        Ok(query.script.as_ref().filter(|_| is_solvers))
    }

    pub fn procedure_of_model(&self, query: &Query) -> Result<Procedure> {
        Ok(self.script_for(query)?.map_or(Procedure::Automata, |_| Procedure::Smt))
    }

    pub fn model(&self, query: &Query) -> Result<Option<Model>> {
        match self.script_for(query)? {
            Some(script) => self.solvers_model(script),
            None => Ok(self.reply(query)?.model),
        }
    }

    pub fn solvers_model(&self, script: &Script) -> Result<Option<Model>> {
        if let Some(model) = self.models.borrow().get(script) {
            return Ok(model.clone());
        }
        let model = match self.prover.procedures.smt().zip(self.budget_for(script.weight())) {
            Some((smt, budget)) => smt.model(script, &self.space.names(), budget)?,
            None => None,
        };
        self.models.borrow_mut().insert(script.clone(), model.clone());
        Ok(model)
    }
}
