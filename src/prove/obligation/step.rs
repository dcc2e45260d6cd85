//! The step of a k-induction: where a claim holds after up to `k` turns of play, it holds now.
//! The ends of the game are the base case, and are part of the same query.

use super::goal::{Goal, Unrolling};
use super::kind::ObligationKind;
use super::lower_bound::breaks_lower_bound;
use super::ranking::RankingFunction;
use crate::position::Side;
use crate::prove::encode::{EncodedClaims, GameEncoding, State};
use crate::prove::smt::{Bool, Int};
use crate::rule::Rule;

/// The turns after which the same side is to move again.
pub const ROUND: u32 = 2;

/// What an induction may assume of the later positions at which the same obligation arises.
#[derive(Clone, Copy)]
pub enum Hypothesis<'a> {
    /// All of them: play must end, or need not.
    Everywhere,
    /// Those of a lower rank.
    Below(&'a RankingFunction),
}

/// One step of an induction.
#[derive(Clone, Copy)]
pub struct InductiveStep<'a> {
    pub kind: ObligationKind,
    pub rule: &'a Rule,
    /// A rule that has been proved.
    pub theorem: Option<&'a Rule>,
    pub hypothesis: Hypothesis<'a>,
    /// How many turns are played out. With none, only the theorem can help.
    pub turns: u32,
}

impl InductiveStep<'_> {
    /// Whether the obligation arises in this position, and the step does not show that it is done.
    pub fn fails(&self, encoding: &GameEncoding, state: &State) -> Bool {
        let t = &encoding.terms;
        let claims = EncodedClaims::of(self.rule, encoding, state);
        t.and_then(self.kind.arises(encoding, &claims), || {
            if self.kind == ObligationKind::Score {
                return t.not(self.is_score(encoding, state, claims.score.value));
            }
            let Some(goal) = self.kind.goal(&claims) else {
                return t.not(self.is_grundy_value(encoding, state, &claims));
            };
            let assumed = |later: &State, goal: Goal| {
                let claims = EncodedClaims::of(self.rule, encoding, later);
                let is_assumed =
                    t.and_then(goal.follows_from(t, &claims), || match self.hypothesis {
                        Hypothesis::Everywhere => Bool::TRUE,
                        Hypothesis::Below(ranking) => {
                            let is_settled = t.not(self.kind.arises(encoding, &claims));
                            t.or_else(is_settled, || ranking.is_lower(encoding, later, state))
                        }
                    });
                t.any([is_assumed, self.follows_from_theorem(encoding, later, goal)])
            };
            let by_playing = || Unrolling::new(encoding, &assumed).forces(state, goal, self.turns);
            t.not(t.or_else(self.follows_from_theorem(encoding, state, goal), by_playing))
        })
    }

    /// Whether the obligation arises in this position, and the depth or a term of the rank that
    /// the step lowers is below its bound.
    pub fn is_unbounded(&self, encoding: &GameEncoding, state: &State) -> Bool {
        let t = &encoding.terms;
        let claims = EncodedClaims::of(self.rule, encoding, state);
        let is_too_low = match self.hypothesis {
            Hypothesis::Below(ranking) => ranking.is_unbounded(encoding, state),
            Hypothesis::Everywhere => breaks_lower_bound(encoding, state, claims.depth.value),
        };
        t.all([self.kind.arises(encoding, &claims), is_too_low])
    }

    /// Whether the obligation arises in this position, and by the rule's own claims cannot be done.
    pub fn is_contradicted(&self, encoding: &GameEncoding, state: &State) -> Bool {
        let t = &encoding.terms;
        let claims = EncodedClaims::of(self.rule, encoding, state);
        let Some(goal) = self.kind.goal(&claims) else { return self.fails(encoding, state) };
        let assumed = |at: &State, goal: Goal| {
            goal.follows_from(t, &EncodedClaims::of(self.rule, encoding, at))
        };
        t.and_then(self.kind.arises(encoding, &claims), || {
            let denial = goal.denied(t);
            t.or_else(self.follows_from_theorem(encoding, state, denial), || {
                Unrolling::new(encoding, &assumed).forces(state, denial, self.turns)
            })
        })
    }

    /// The same, but not where a Grundy value or a score fails only because a later one is not claimed.
    pub fn is_surely_contradicted(&self, encoding: &GameEncoding, state: &State) -> Bool {
        encoding.terms.and_then(self.is_contradicted(encoding, state), || match self.kind {
            ObligationKind::Grundy => encoding.every_move(state, &|next, _| {
                let at = next.with_turn(state.turn);
                encoding.by_end(
                    &at,
                    |_| Bool::TRUE,
                    EncodedClaims::of(self.rule, encoding, &at).grundy.is_claimed,
                )
            }),
            ObligationKind::Score => encoding.every_move(state, &|next, _| {
                let is_claimed = EncodedClaims::of(self.rule, encoding, next).score.is_claimed;
                encoding.by_end(next, |_| Bool::TRUE, is_claimed)
            }),
            _ => Bool::TRUE,
        })
    }

    fn follows_from_theorem(&self, encoding: &GameEncoding, state: &State, goal: Goal) -> Bool {
        let follows =
            |rule| goal.follows_from(&encoding.terms, &EncodedClaims::of(rule, encoding, state));
        self.theorem.map_or(Bool::FALSE, follows)
    }

    fn is_score(&self, encoding: &GameEncoding, state: &State, own: Int) -> Bool {
        let t = &encoding.terms;
        // Whether the score there is known, and passes the test.
        let passes = |at: &State, rules: &[Option<&Rule>], test: &dyn Fn(Int) -> Bool| {
            let claimed = rules.iter().flatten().map(|rule| {
                let score = EncodedClaims::of(rule, encoding, at).score;
                t.all([score.is_claimed, test(score.value)])
            });
            encoding.by_final_score(at, test, t.any(claimed))
        };
        let by_theorem = passes(state, &[self.theorem], &|it| t.equal(it, own));
        if self.turns == 0 {
            return by_theorem;
        }
        let zero = t.constant(0);
        let sign = if state.turn == Side::Alice { 1 } else { -1 };
        // Whether it is known how much better than `own` a move is for the mover, and that passes.
        let excess_passes = |next: &State, test: &dyn Fn(Int) -> Bool| {
            let excess =
                |later| t.sum([(later, sign), (own, -sign), (next.points.unwrap_or(zero), 1)], 0);
            passes(next, &[Some(self.rule), self.theorem], &|later| test(excess(later)))
        };
        let none_is_better =
            encoding.every_move(state, &|next, _| excess_passes(next, &|it| t.at_most(it, zero)));
        let one_is_as_good =
            encoding.any_move(state, &|next, _| excess_passes(next, &|it| t.equal(it, zero)));
        let is_stuck = t.not(encoding.any_move(state, &|_, _| Bool::TRUE));
        let is_best =
            t.any([t.all([none_is_better, one_is_as_good]), t.all([is_stuck, t.equal(own, zero)])]);
        t.any([by_theorem, encoding.by_final_score(state, |it| t.equal(it, own), is_best)])
    }

    fn is_grundy_value(
        &self,
        encoding: &GameEncoding,
        state: &State,
        claims: &EncodedClaims,
    ) -> Bool {
        let t = &encoding.terms;
        let own = claims.grundy.value;
        let zero = t.constant(0);
        // Whether the value there is known, and passes the test. The game is impartial, so the
        // value does not depend on the turn.
        let passes = |at: &State, rules: &[Option<&Rule>], test: &dyn Fn(_) -> Bool| {
            let at = at.with_turn(state.turn);
            let claimed = rules.iter().flatten().map(|rule| {
                let grundy = EncodedClaims::of(rule, encoding, &at).grundy;
                t.all([grundy.is_claimed, test(grundy.value)])
            });
            encoding.by_end(&at, |_| test(zero), t.any(claimed))
        };
        let by_theorem = passes(state, &[self.theorem], &|it| t.equal(it, own));
        if self.turns == 0 {
            return by_theorem;
        }
        let rules = [Some(self.rule), self.theorem];
        let none_equal = encoding
            .every_move(state, &|next, _| passes(next, &rules, &|it| t.not(t.equal(it, own))));
        let one_is_missing = t.exists(|smaller| {
            let is_reached = encoding
                .any_move(state, &|next, _| passes(next, &rules, &|it| t.equal(it, smaller)));
            t.all([t.at_most(zero, smaller), t.less(smaller, own), t.not(is_reached)])
        });
        let is_least = t.all([t.at_most(zero, own), none_equal, t.not(one_is_missing)]);
        t.any([by_theorem, encoding.by_end(state, |_| t.equal(own, zero), is_least)])
    }
}
