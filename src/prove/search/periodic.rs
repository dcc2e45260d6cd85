//! Octal games and their kin: a table suggests a period, the theorem of Guy and Smith proves it for
//! ever, and the rule is derived from that.

use super::conclusion::{Conclusion, Proof};
use super::discharge::{Discharge, FailedStep, discharge};
use super::induction::{Induced, KInduction};
use crate::error::{Error, Result};
use crate::position::{Position, Side};
use crate::prove::encode::{GameEncoding, State};
use crate::prove::meter::Exhausted;
use crate::prove::obligation::{
    Hypothesis, InductiveStep, Obligation, ObligationKind, Period, leaves_no_less,
};
use crate::prove::refute::{Refuter, SEARCH_PLACES};
use crate::prove::session::Session;
use crate::prove::undecided::{Cause, Undecided};
use crate::query::TableCache;
use crate::rule::Rule;
use crate::solve::Solver;

/// The lengths of the tables in which a period is sought.
const TABLE_LENGTHS: [i64; 4] = [64, 384, 1024, 4096];
/// How many periods are checked. A second may do where moves take many counters at once.
const MOST_PERIODS_TRIED: usize = 2;
const SMALLER: &str = "play ends, since every part is smaller than the heap that it comes from";
const NOT_SMALLER: &str =
    "a game with `split` needs every part to be smaller than the heap that it comes from";

/// What came of the search for a period.
enum Periodicity {
    /// The Grundy value of every heap.
    Proved(Rule, Obligation),
    Unproved(Undecided),
}

/// For a game with sums, of one variable that runs from 0 up.
pub struct ByPeriodicity<'a> {
    pub session: &'a Session<'a>,
    pub rule: &'a Rule,
}

impl ByPeriodicity<'_> {
    pub fn run(&self) -> Result<Conclusion> {
        let Self { session, rule } = *self;
        let induction = KInduction { session, rule, theorem: None, most_turns: 0 };
        let mut first = match induction.rule_out_errors()? {
            Induced::Closed(obligations) => obligations,
            Induced::Failed(failure) => {
                return failure.explained(session).map(Conclusion::Undecided);
            }
        };
        let smaller =
            discharge(session, "play-ends".to_owned(), SMALLER.to_owned(), leaves_no_less)?;
        let periodicity = match smaller {
            Discharge::Done(smaller) => {
                first.push(smaller);
                self.periodicity()?
            }
            Discharge::Violated(_) => {
                Periodicity::Unproved(Undecided::because(NOT_SMALLER.to_owned()))
            }
            Discharge::Unanswered(cause, open) => self.unproved(SMALLER, cause, open)?,
        };
        match periodicity {
            Periodicity::Proved(theorem, step) => {
                first.push(step);
                self.derived_from(&theorem, first)
            }
            Periodicity::Unproved(undecided) => {
                let found = Refuter { session, rule }.on_small_boards(SEARCH_PLACES)?;
                Ok(found.map_or(Conclusion::Undecided(undecided), Conclusion::from))
            }
        }
    }

    fn unproved(
        &self,
        statement: &str,
        cause: Cause,
        open: Option<Obligation>,
    ) -> Result<Periodicity> {
        let failure = FailedStep { statement: statement.to_owned(), cause, open };
        failure.explained(self.session).map(Periodicity::Unproved)
    }

    fn derived_from(&self, theorem: &Rule, first: Vec<Obligation>) -> Result<Conclusion> {
        const CALLED: &str = "the periodic sequence of Grundy values";
        let Self { session, rule } = *self;
        let induction = KInduction { session, rule, theorem: Some(theorem), most_turns: 0 };
        let mut obligations = Vec::new();
        for kind in ObligationKind::all().filter(|&kind| induction.may_arise(kind)) {
            let hypothesis = Hypothesis::Everywhere;
            let step = InductiveStep { kind, rule, theorem: Some(theorem), hypothesis, turns: 0 };
            let fails = |encoding: &GameEncoding, at: &State| step.fails(encoding, at);
            let open = match discharge(session, kind.slug(), kind.to_string(), fails)? {
                Discharge::Done(obligation) => {
                    obligations.push(obligation);
                    continue;
                }
                Discharge::Violated(open) => open,
                Discharge::Unanswered(cause, open) => {
                    return FailedStep::of(kind, cause, open)
                        .explained(session)
                        .map(Conclusion::Undecided);
                }
            };
            if let Some(refutation) = (Refuter { session, rule }).near_model(&open.query)? {
                return Ok(refutation.into());
            }
            return Ok(Conclusion::Undecided(match session.least_witness(&open.query)? {
                Some((arena, position)) => Undecided::against_lemma(CALLED, arena, position),
                None => Undecided::because(format!(
                    "{CALLED}, which is proved, says otherwise of some very large heap"
                )),
            }));
        }
        Ok(Conclusion::Proved(Proof { obligations, lemma: Some((CALLED, first)) }))
    }

    fn periodicity(&self) -> Result<Periodicity> {
        let mut reason = String::new();
        let tables = Solver { parallel: false, ..self.session.prover.tables };
        let mut cache = TableCache::new(tables);
        let mut tried = 0;
        for count in TABLE_LENGTHS {
            if tried == MOST_PERIODS_TRIED {
                break;
            }
            let values = match self.grundy_values(&mut cache, count) {
                Err(error) if error.is_timeout() || error.is_out_of_memory() => {
                    let what = if error.is_timeout() { Exhausted::Time } else { Exhausted::Memory };
                    return self.unproved(
                        "the Grundy values have a period",
                        Cause::Exhausted(what),
                        None,
                    );
                }
                values => values?,
            };
            let Some(period) = Period::of(&values) else {
                reason = format!(
                    "a game with `split` needs a period, and the first {count} Grundy values show none"
                );
                let (earlier, later) = values.split_at(values.len() / 2);
                if later.iter().max() > earlier.iter().max() {
                    reason += ". They keep growing, and only values that repeat can be proved, \
                        however regular the growth";
                }
                continue;
            };
            tried += 1;
            let Period { start, length, shown } = period;
            let name = self.session.game.slot_name(0);
            let statement = format!(
                "a table shows the period {length} for `{start} <= {name} < {shown}`, and from there on \
                 the moves repeat with it"
            );
            let fails = |encoding: &GameEncoding, at: &State| period.step_fails(encoding, at);
            match discharge(self.session, "period".to_owned(), statement.clone(), fails)? {
                Discharge::Done(step) => {
                    return Ok(Periodicity::Proved(self.as_rule(&values, period)?, step));
                }
                Discharge::Violated(_) => {
                    reason = format!(
                        "the first {count} Grundy values have the period {length}, but the moves do not \
                         repeat with it as those of an octal game would"
                    );
                }
                Discharge::Unanswered(cause, open) => {
                    return self.unproved(&statement, cause, open);
                }
            }
        }
        Ok(Periodicity::Unproved(Undecided::because(reason)))
    }

    /// Of the heaps below `count`. None is in doubt, since every part is smaller than its heap.
    fn grundy_values(&self, cache: &mut TableCache, count: i64) -> Result<Vec<i64>> {
        let arena = self.session.arena_within(self.session.game.size, count)?;
        let value = |heap| {
            self.session.deadline().check()?;
            let evaluation = cache.evaluate(&arena, &Position::new(Side::Alice, [heap]), true)?;
            evaluation
                .grundy
                .known()
                .ok_or_else(|| Error::new(format!("the Grundy value of {heap} is in doubt")))
        };
        (0..count).map(value).collect()
    }

    fn as_rule(&self, values: &[i64], Period { start, length, .. }: Period) -> Result<Rule> {
        let name = self.session.game.slot_name(0);
        let (before, after) = values.split_at(start as usize);
        let repeated = &after[..length as usize];
        let text = format!(
            "turn both\ngrundy {before:?}[{name}] if {name} < {start}\ngrundy {repeated:?}[({name} - {start}) % {length}]"
        );
        Rule::parse(self.session.game, "the period", &text)
    }
}
