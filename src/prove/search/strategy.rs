//! The order in which proofs and counterexamples are sought, with the parameters fixed.

use std::time::Duration;

use super::conclusion::{Conclusion, Proof};
use super::discharge::FailedStep;
use super::induction::{Induced, KInduction};
use super::periodic::ByPeriodicity;
use crate::error::Result;
use crate::formula::{Binary, Formula, Var};
use crate::game::{Game, Winner};
use crate::position::{Outcome, Side};
use crate::prove::encode::{EncodedClaims, GameEncoding, State};
use crate::prove::obligation::{Hypothesis, InductiveStep, ObligationKind, ROUND};
use crate::prove::query::Query;
use crate::prove::refute::{Refutation, Refuter, SEARCH_PLACES};
use crate::prove::session::Session;
use crate::prove::smt::{Bool, Poison, SatResult};
use crate::prove::undecided::{Cause, Undecided};
use crate::rule::{Rule, Statement};

/// The time for each query until every method has had a try.
const FIRST_QUERY_TIMEOUT: Duration = Duration::from_secs(5);
/// The most turns that one step unrolls, as a last resort.
const MOST_TURNS: u32 = 4;

/// A rule that may be proved first, for the rule at hand to lean on.
pub struct Lemma<'a> {
    pub rule: &'a Rule,
    /// A noun phrase.
    pub called: &'static str,
}

/// What came of leaning on a lemma.
enum LemmaUse {
    Proved(Proof),
    /// The lemma is proved, but the rule does not follow.
    Failed(FailedStep),
    Unproved,
}

pub struct Strategy<'a> {
    pub session: &'a Session<'a>,
    pub rule: &'a Rule,
    pub lemmas: &'a [Lemma<'a>],
}

impl Strategy<'_> {
    /// Why the game or the rule cannot be put to the solver, if it cannot.
    fn obstacle(&self) -> Option<Poison> {
        let everything = self.session.query(|encoding, state| {
            EncodedClaims::of(self.rule, encoding, state);
            if encoding.game.has_sums() {
                return encoding.any_parts(state, &|_| Bool::TRUE);
            }
            encoding.by_end(
                state,
                |_| Bool::TRUE,
                encoding.every_move(state, &|_, captures| captures),
            )
        });
        everything.err()
    }

    pub fn run(&self) -> Result<Conclusion> {
        if let Some(poison) = self.obstacle() {
            return Ok(self.without_induction(Undecided::before_induction(&poison.into())));
        }
        // The last line is mostly the broadest, and a far smaller query than the whole rule.
        let last_holds = self.session.query(|encoding, state| {
            let last = self.rule.lines.last().filter(|_| self.rule.speaks_of(state.turn));
            last.map_or(Bool::FALSE, |line| encoding.holds(line.condition.as_ref(), state))
        });
        if let Ok(query) = last_holds
            && self.session.decide(&query)? == SatResult::Sat
        {
            return self.with_growing_timeouts();
        }
        let claims_some = self.session.query(|encoding, state| {
            EncodedClaims::of(self.rule, encoding, state).says_anything(&encoding.terms)
        });
        let cause = match claims_some.map(|query| self.session.decide(&query)) {
            Err(poison) => poison.into(),
            Ok(reply) => match reply? {
                SatResult::Sat => return self.with_growing_timeouts(),
                SatResult::Unsat => return Ok(Conclusion::Vacuous),
                SatResult::Exhausted(what) => Cause::Exhausted(what),
                SatResult::Unknown(what) => Cause::Unknown(what),
                SatResult::GaveUp(why) => Cause::Unsupported(why),
            },
        };
        Ok(self.without_induction(Undecided::before_induction(&cause)))
    }

    /// Where no proof can be tried, for this reason, the rule may still be refuted.
    pub fn without_induction(&self, undecided: Undecided) -> Conclusion {
        self.refuter().by_playouts().map_or(Conclusion::Undecided(undecided), Conclusion::from)
    }

    fn refuter(&self) -> Refuter<'_> {
        Refuter { session: self.session, rule: self.rule }
    }

    fn with_growing_timeouts(&self) -> Result<Conclusion> {
        self.session.query_timeout.set(FIRST_QUERY_TIMEOUT);
        match self.try_each_method()? {
            Conclusion::Undecided(_)
                if self.session.has_timed_out.get() && !self.session.deadline().has_passed() =>
            {
                self.session.lift_query_timeout();
                self.try_each_method()
            }
            conclusion => Ok(conclusion),
        }
    }

    fn induce(&self, rule: &Rule, theorem: Option<&Rule>, most_turns: u32) -> Result<Induced> {
        KInduction { session: self.session, rule, theorem, most_turns }.run()
    }

    /// Proves the lemma, and then the rule with its help.
    fn with_lemma(&self, lemma: &Lemma) -> Result<LemmaUse> {
        let Induced::Closed(first) = self.induce(lemma.rule, None, ROUND)? else {
            return Ok(LemmaUse::Unproved);
        };
        Ok(match self.induce(self.rule, Some(lemma.rule), ROUND)? {
            Induced::Closed(obligations) => {
                LemmaUse::Proved(Proof { obligations, lemma: Some((lemma.called, first)) })
            }
            Induced::Failed(failure) => LemmaUse::Failed(failure),
        })
    }

    fn try_each_method(&self) -> Result<Conclusion> {
        let Self { session, rule, .. } = *self;
        if session.game.has_sums() {
            return ByPeriodicity { session, rule }.run();
        }
        if let Some(mirrored) = mirrored(session.game, rule)
            && let lemma = (Lemma { rule: &mirrored, called: "the rule read for either turn" })
            && let LemmaUse::Proved(proof) = self.with_lemma(&lemma)?
        {
            return Ok(Conclusion::Proved(proof));
        }
        let failure = match self.induce(rule, None, ROUND)? {
            Induced::Closed(obligations) => {
                return Ok(Conclusion::Proved(Proof { obligations, lemma: None }));
            }
            Induced::Failed(failure) => failure,
        };
        if matches!(failure.cause, Cause::GameFaults | Cause::RuleFaults) {
            return failure.explained(session).map(Conclusion::Undecided);
        }
        let open = failure.open.clone();
        if let Some(open) = open.as_ref().filter(|_| !session.is_plain()) {
            session.keep_witness(&open.query)?;
        }
        Ok(match self.after_failure(failure)? {
            Conclusion::Refuted(refutation) => Refutation { open, ..*refutation }.into(),
            conclusion => conclusion,
        })
    }

    /// The plain induction has not closed. This tries the quick ways to a counterexample, then the
    /// lemmas, and then the slow ways.
    fn after_failure(&self, failure: FailedStep) -> Result<Conclusion> {
        let Self { session, rule, .. } = *self;
        let refuter = self.refuter();
        // Between several plain chips a fault mostly shows on a small board, which the solver finds.
        if (!session.is_plain() || session.game.chips.len() == 1)
            && let Some(refutation) = refuter.by_playouts()
        {
            return Ok(refutation.into());
        }
        if let Some(refutation) = self.contradiction(None)? {
            return Ok(refutation.into());
        }
        let inconsistency = self.unconfirmed_inconsistency()?;
        if inconsistency.is_some()
            && let Some(refutation) =
                refuter.by_far_move(self.for_bobs_turn_too().as_ref().unwrap_or(rule))?
        {
            return Ok(refutation.into());
        }
        let mut last_failure = None;
        let mut disagreement = None;
        for lemma in self.lemmas {
            match self.with_lemma(lemma)? {
                LemmaUse::Proved(proof) => return Ok(Conclusion::Proved(proof)),
                LemmaUse::Failed(failure) => last_failure = Some(failure),
                LemmaUse::Unproved => continue,
            }
            if let Some(refutation) = self.contradiction(Some(lemma.rule))? {
                return Ok(refutation.into());
            }
            disagreement = disagreement.or(self.disagreement_with(lemma)?);
        }
        for open in [&failure].into_iter().chain(&last_failure).flat_map(|failure| &failure.open) {
            if let Some(refutation) = refuter.near_model(&open.query)? {
                return Ok(refutation.into());
            }
        }
        if let Some(refutation) = refuter.on_small_boards(SEARCH_PLACES)? {
            return Ok(refutation.into());
        }
        let is_exact = !session.is_approximate.get();
        if let Some(undecided) = disagreement.filter(|_| is_exact) {
            let open = last_failure.and_then(|failure| failure.open);
            return Ok(Conclusion::Undecided(Undecided { open, ..undecided }));
        }
        if let Some(undecided) = inconsistency.filter(|_| is_exact) {
            return Ok(Conclusion::Undecided(Undecided { open: failure.open, ..undecided }));
        }
        if failure.cause == Cause::NotInductive
            && let Some(proof) = self.with_most_turns()?
        {
            return Ok(Conclusion::Proved(proof));
        }
        last_failure.unwrap_or(failure).explained(session).map(Conclusion::Undecided)
    }

    /// So long a shot is not worth a second round, and so a query that it cuts short is forgotten.
    fn with_most_turns(&self) -> Result<Option<Proof>> {
        let has_timed_out = self.session.has_timed_out.get();
        let induced = self.induce(self.rule, None, MOST_TURNS)?;
        self.session.has_timed_out.set(has_timed_out);
        Ok(match induced {
            Induced::Closed(obligations) => Some(Proof { obligations, lemma: None }),
            Induced::Failed(_) => None,
        })
    }

    /// The rule with what it implies for Bob's turn, in a game that treats the players alike.
    fn for_bobs_turn_too(&self) -> Option<Rule> {
        let game = self.session.game;
        mirrored(game, self.rule).filter(|_| game.treats_players_alike())
    }

    /// Queries for a position at which some obligation `is_inconsistent`, with more and more turns
    /// played out.
    fn inconsistency_queries(
        &self,
        theorem: Option<&Rule>,
        is_inconsistent: impl Fn(&InductiveStep, &GameEncoding, &State) -> Bool,
    ) -> impl Iterator<Item = Query> {
        let mirrored = self.for_bobs_turn_too();
        let fewest = if self.rule.both_turns || mirrored.is_some() { 1 } else { ROUND };
        (fewest..=ROUND).filter_map(move |turns| {
            let rule = mirrored.as_ref().unwrap_or(self.rule);
            let step = |kind| InductiveStep {
                kind,
                rule,
                theorem,
                hypothesis: Hypothesis::Everywhere,
                turns,
            };
            let query = self.session.query(|encoding, state| {
                let kinds = ObligationKind::all().filter(|_| self.rule.speaks_of(state.turn));
                encoding.terms.any(kinds.map(|kind| is_inconsistent(&step(kind), encoding, state)))
            });
            query.ok()
        })
    }

    /// A position whose claim is at odds with those of later positions, or with the `theorem`.
    fn contradiction(&self, theorem: Option<&Rule>) -> Result<Option<Refutation>> {
        let refuter = self.refuter();
        let queries = self.inconsistency_queries(theorem, |step, encoding, at| {
            step.is_contradicted(encoding, at)
        });
        queries.map(|query| refuter.near_model(&query)).find_map(Result::transpose).transpose()
    }

    /// Where the claims contradict each other. Only the solver vouches for that, so it is no
    /// refutation.
    fn unconfirmed_inconsistency(&self) -> Result<Option<Undecided>> {
        for query in self.inconsistency_queries(None, |step, encoding, at| {
            step.is_surely_contradicted(encoding, at)
        }) {
            let Some((arena, position)) = self.session.least_witness(&query)? else { continue };
            let exhausted = self.session.exhausted();
            let procedure = self.session.procedure_of_model(&query)?;
            return Ok(Some(Undecided::unconfirmed_inconsistency(
                arena, position, procedure, exhausted,
            )));
        }
        Ok(None)
    }

    /// Where a proved rule claims otherwise. Only the solver vouches for that, so it is no
    /// refutation.
    fn disagreement_with(&self, lemma: &Lemma) -> Result<Option<Undecided>> {
        let rule = self.rule;
        let theorem = Some(lemma.rule);
        let hypothesis = Hypothesis::Everywhere;
        let step = |kind| InductiveStep { kind, rule, theorem, hypothesis, turns: 0 };
        let Ok(query) = self.session.query(|encoding, state| {
            let outcomes = ObligationKind::all()
                .filter(|kind| !matches!(kind, ObligationKind::Grundy | ObligationKind::Score));
            encoding.terms.any(outcomes.map(|kind| step(kind).is_contradicted(encoding, state)))
        }) else {
            return Ok(None);
        };
        let witness = self.session.least_witness(&query)?;
        Ok(witness.map(|(arena, position)| Undecided::against_lemma(lemma.called, arena, position)))
    }
}

/// Where both sides have the same moves, a rule for Alice's turn is likely to hold for Bob's with
/// the names swapped. That needs one turn played out, and not two, which is far easier for the
/// solver.
fn mirrored(game: &Game, rule: &Rule) -> Option<Rule> {
    let of_slides = game.chips.iter().flat_map(|chip| &chip.moves).map(|slide| slide.player);
    let mut players = of_slides.chain(game.actions.iter().map(|action| action.player));
    if rule.both_turns || rule.claims_grundy() || players.any(|player| player.is_some()) {
        return None;
    }
    let mut rule = Rule { both_turns: true, ..rule.clone() };
    for line in &mut rule.lines {
        if let Statement::Score(score) = &mut line.says {
            let bobs = Formula::var(Var::Turn).binary(Binary::Multiply, &Formula::constant(2));
            let sign = Formula::constant(1).binary(Binary::Subtract, &bobs);
            *score = score.binary(Binary::Multiply, &sign).with_text(score.text());
        }
        if let Statement::Outcome { winner, .. } = &mut line.says {
            *winner = match winner.outcome(Side::Alice) {
                Outcome::Alice => Winner::Next,
                Outcome::Bob => Winner::Previous,
                Outcome::Draw => *winner,
            };
        }
    }
    Some(rule)
}
