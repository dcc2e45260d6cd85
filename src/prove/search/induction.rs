//! k-induction over the game: each kind of obligation in turn, with more and more turns unrolled,
//! and with whatever shows that play ends. For the principle, see the introduction of Vediramana
//! Krishnan, Vizel, Ganesh and Gurfinkel, "Interpolating Strong Induction" (CAV 2019).

use super::discharge::{Discharge, FailedStep, discharge};
use super::measure_guess::{MeasureGuesser, measure_of_chips};
use super::rank_synthesis::RankSynthesis;
use crate::error::Result;
use crate::position::Side;
use crate::prove::encode::{EncodedClaims, GameEncoding, State};
use crate::prove::obligation::{
    Hypothesis, InductiveStep, Measure, Obligation, ObligationKind, ROUND, RankingFunction,
};
use crate::prove::refute::Refuter;
use crate::prove::session::Session;
use crate::prove::smt::Bool;
use crate::prove::undecided::Cause;
use crate::rule::Rule;

/// How many ranks that suit the small boards are put to the solver.
const MOST_RANKS_TRIED: usize = 40;
/// For how many of those that fail a board is solved.
const MOST_RANKS_TABULATED: usize = 3;

/// How many measures that suit the sampled moves are checked.
const MOST_MEASURES_TRIED: usize = 8;

pub enum Induced {
    Closed(Vec<Obligation>),
    Failed(FailedStep),
}

/// Whether an obligation fails at a position.
type Violation<'a> = &'a dyn Fn(&GameEncoding, &State) -> Bool;

pub struct KInduction<'a> {
    pub session: &'a Session<'a>,
    pub rule: &'a Rule,
    /// A rule that has been proved.
    pub theorem: Option<&'a Rule>,
    /// The most turns to unroll in one step.
    pub most_turns: u32,
}

impl KInduction<'_> {
    pub fn run(&self) -> Result<Induced> {
        let mut obligations = match self.rule_out_errors()? {
            Induced::Closed(obligations) => obligations,
            failed => return Ok(failed),
        };
        let mut play_ends = None;
        for kind in ObligationKind::all().filter(|&kind| self.may_arise(kind)) {
            if let Some(obligation) = self.follows_from_theorem(kind)? {
                obligations.push(obligation);
                continue;
            }
            if play_ends.is_none() {
                let proof = self.proof_that_play_ends()?;
                play_ends = Some(proof.is_some());
                obligations.extend(proof.into_iter().flatten());
            }
            let needs_rank = kind.needs_an_end(self.session.game) && play_ends != Some(true);
            let induced = match self.close(kind, Hypothesis::Everywhere)? {
                Induced::Closed(_) if needs_rank => self.close_with_rank(kind)?,
                induced => induced,
            };
            match induced {
                Induced::Closed(more) => obligations.extend(more),
                failed => return Ok(failed),
            }
        }
        Ok(Induced::Closed(obligations))
    }

    /// The terms of the game and of the rule mean something only where neither has an error.
    pub(super) fn rule_out_errors(&self) -> Result<Induced> {
        let of_game = |encoding: &GameEncoding, at: &State| encoding.game_faults(at);
        let of_rule =
            |encoding: &GameEncoding, at: &State| EncodedClaims::fault(self.rule, encoding, at);
        let checks: [(_, _, _, Violation); 2] = [
            (
                "game-is-defined",
                "no move leaves a range, and the game's formulas have values",
                Cause::GameFaults,
                &of_game,
            ),
            ("rule-is-defined", "the rule's formulas have values", Cause::RuleFaults, &of_rule),
        ];
        let mut obligations = Vec::new();
        // A theorem's proof has covered the game.
        for (slug, statement, cause, fails) in checks.into_iter().skip(self.theorem.iter().len()) {
            let (cause, open) =
                match discharge(self.session, slug.to_owned(), statement.to_owned(), fails)? {
                    Discharge::Done(obligation) => {
                        obligations
                            .extend(Some(obligation).filter(|it| !it.query.is_plainly_false()));
                        continue;
                    }
                    Discharge::Violated(open) => (cause, Some(open)),
                    Discharge::Unanswered(cause, open) => (cause, open),
                };
            return Ok(Induced::Failed(FailedStep {
                statement: statement.to_owned(),
                cause,
                open,
            }));
        }
        Ok(Induced::Closed(obligations))
    }

    pub(super) fn may_arise(&self, kind: ObligationKind) -> bool {
        let arises = self.session.query(|encoding, state| {
            kind.arises(encoding, &EncodedClaims::of(self.rule, encoding, state))
        });
        !arises.is_ok_and(|query| query.is_plainly_false())
    }

    fn step<'s>(
        &'s self,
        kind: ObligationKind,
        hypothesis: Hypothesis<'s>,
        turns: u32,
    ) -> InductiveStep<'s> {
        InductiveStep { kind, rule: self.rule, theorem: self.theorem, hypothesis, turns }
    }

    fn follows_from_theorem(&self, kind: ObligationKind) -> Result<Option<Obligation>> {
        if self.theorem.is_none() {
            return Ok(None);
        }
        let step = self.step(kind, Hypothesis::Everywhere, 0);
        match discharge(self.session, kind.slug(), kind.to_string(), |encoding, at| {
            step.fails(encoding, at)
        })? {
            Discharge::Done(obligation) => Ok(Some(obligation)),
            _ => Ok(None),
        }
    }

    /// A measure that falls, and that cannot fall for ever.
    fn proof_that_play_ends(&self) -> Result<Option<Vec<Obligation>>> {
        let Some((measure, falls)) = self.falling_measure()? else { return Ok(None) };
        if self.session.space.is_finite() {
            return Ok(Some(vec![falls]));
        }
        let statement = "that sum is bounded below".to_owned();
        let is_unbounded = |encoding: &GameEncoding, at: &State| measure.is_unbounded(encoding, at);
        match discharge(self.session, "play-ends-bounded".to_owned(), statement, is_unbounded)? {
            Discharge::Done(bounded) => Ok(Some(vec![falls, bounded])),
            _ => Ok(None),
        }
    }

    /// Each guess that fails shows a position, whose moves the next guess must suit.
    fn falling_measure(&self) -> Result<Option<(Measure, Obligation)>> {
        let session = self.session;
        let mut guesser = (!session.is_plain()).then(|| MeasureGuesser::new(session));
        for _ in 0..MOST_MEASURES_TRIED {
            let of_chips = || measure_of_chips(session);
            let Some(measure) = guesser.as_ref().map_or_else(of_chips, MeasureGuesser::guess)
            else {
                break;
            };
            let fails = |encoding: &GameEncoding, at: &State| measure.fails(encoding, at);
            match (
                discharge(self.session, "play-ends".to_owned(), measure.describe(), fails)?,
                &mut guesser,
            ) {
                (Discharge::Done(falls), _) => return Ok(Some((measure, falls))),
                (Discharge::Violated(open), Some(guesser)) => {
                    let Some((arena, position)) = session.witness(&open.query)? else { break };
                    guesser.sample(&arena, &position);
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// Unrolls more and more turns until the step closes.
    fn close(&self, kind: ObligationKind, hypothesis: Hypothesis) -> Result<Induced> {
        let statement = match hypothesis {
            Hypothesis::Below(ranking) if !ranking.lines.is_empty() => {
                format!("{kind} while lowering {ranking}")
            }
            Hypothesis::Below(_) => format!("{kind} and settle it within a few turns"),
            Hypothesis::Everywhere => kind.to_string(),
        };
        let one_may_do = self.rule.both_turns || self.theorem.is_some();
        let fewest =
            if one_may_do && matches!(hypothesis, Hypothesis::Everywhere) { 1 } else { ROUND };
        let mut open = None;
        for turns in fewest..=self.most_turns {
            let step = self.step(kind, hypothesis, turns);
            match discharge(self.session, kind.slug(), statement.clone(), |encoding, at| {
                step.fails(encoding, at)
            })? {
                Discharge::Done(obligation) => return self.with_lower_bound(&step, obligation),
                Discharge::Violated(obligation) => open = Some(obligation),
                Discharge::Unanswered(..) if turns > fewest => break,
                Discharge::Unanswered(cause, open) => {
                    return Ok(Induced::Failed(FailedStep::of(kind, cause, open)));
                }
            }
        }
        Ok(Induced::Failed(FailedStep::of(kind, Cause::NotInductive, open)))
    }

    /// A step that is `closed` by lowering a depth or a rank counts only if that is bounded below.
    fn with_lower_bound(&self, step: &InductiveStep, closed: Obligation) -> Result<Induced> {
        let kind = step.kind;
        let (lowered, cause) = match step.hypothesis {
            _ if self.session.space.is_finite() => return Ok(Induced::Closed(vec![closed])),
            Hypothesis::Below(ranking) => {
                let flaw = format!("{ranking} has no lower bound");
                ("each term of that rank", Cause::BadRank(flaw))
            }
            _ if matches!(kind, ObligationKind::WinInTime(_)) => ("that N", Cause::UnboundedDepth),
            Hypothesis::Everywhere => return Ok(Induced::Closed(vec![closed])),
        };
        let slug = format!("{}-bounded", kind.slug());
        let statement = format!("{lowered} is bounded below");
        Ok(
            match discharge(self.session, slug, statement, |encoding, at| {
                step.is_unbounded(encoding, at)
            })? {
                Discharge::Done(bounded) => Induced::Closed(vec![closed, bounded]),
                Discharge::Violated(open) => {
                    Induced::Failed(FailedStep::of(kind, cause, Some(open)))
                }
                Discharge::Unanswered(cause, open) => {
                    Induced::Failed(FailedStep::of(kind, cause, open))
                }
            },
        )
    }

    /// No rank at all, and then the rule's own: for each of the `turns`, and for both at once.
    fn given_ranks(&self, turns: &[Side]) -> impl Iterator<Item = RankingFunction> {
        let turns = turns.iter().copied().map(Some).chain([None]);
        let hints = turns.map(|turn| RankingFunction { lines: self.rule.ranks.clone(), turn });
        let none = RankingFunction { lines: Vec::new(), turn: None };
        [none].into_iter().chain(hints.filter(|hint| !hint.lines.is_empty()))
    }

    /// The step closes; this looks for a rank under which it still does.
    fn close_with_rank(&self, kind: ObligationKind) -> Result<Induced> {
        let mut failure = FailedStep::of(kind, Cause::NoRank, None);
        let (ObligationKind::Win(player) | ObligationKind::NotLose(player)) = kind else {
            return Ok(Induced::Failed(FailedStep { cause: Cause::NoMeasure, ..failure }));
        };
        let turns: &[Side] =
            if self.rule.both_turns { &[player.other(), player] } else { &[Side::Alice] };
        let mut given = self.given_ranks(turns);
        let mut synthesis = None;
        let mut guesses = 0;
        for _ in 0..MOST_RANKS_TRIED {
            let guess = || {
                let start = || RankSynthesis::new(self.session, self.rule, kind, player, turns);
                self.session.is_plain().then(|| synthesis.get_or_insert_with(start).next())?
            };
            let Some(ranking) = given.next().or_else(guess) else { break };
            let rejection = match self.close(kind, Hypothesis::Below(&ranking))? {
                Induced::Failed(rejection) => rejection,
                closed => return Ok(closed),
            };
            let flaw = match rejection.cause {
                Cause::NotInductive => {
                    format!("{player} cannot always lower {ranking} over two turns")
                }
                Cause::BadRank(why) | Cause::Unsupported(why) => why,
                _ => return Ok(Induced::Failed(rejection)),
            };
            let is_hint = synthesis.is_none() && !ranking.lines.is_empty();
            if is_hint {
                failure.cause = Cause::BadRank(flaw);
            }
            let Some(open) = rejection.open else { continue };
            let query = &failure.open.insert(open).query;
            // Where a rank that suits the small boards fails, the rule itself may be false.
            if let Some(synthesis) = &mut synthesis {
                let refuter = Refuter { session: self.session, rule: self.rule };
                if guesses < MOST_RANKS_TABULATED && refuter.on_least_board(query)?.is_some() {
                    break;
                }
                synthesis.learn_from(query)?;
                guesses += 1;
            }
        }
        Ok(Induced::Failed(failure))
    }
}
