//! The duties into which a rule's claims fall, and the terms that say where one is not done.

use super::claims::Claims;
use super::goal::{Aim, Goal, Lookahead};
use super::logic::Bool;
use super::model::{Model, State};
use super::rank::Ranking;
use crate::game::Game;
use crate::position::{Outcome, Side};
use crate::rule::Rule;

/// Something that a player must be able to do wherever the rule makes one kind of claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    /// The claimed Grundy value is the least that no move leads to.
    Grundy,
    /// Where the rule says that this player wins in N turns, to win within N.
    WinInTime(Side),
    /// Where it says that this player wins, and no more, to win.
    Win(Side),
    /// Where it says Draw, not to lose.
    NotLose(Side),
    /// Where it says that the opponent wins in N turns, to last that long.
    HoldOut(Side),
}

impl Duty {
    /// A rule is true if all of these are done. Each leans only on itself and on those before it.
    pub fn all() -> impl Iterator<Item = Duty> {
        let kinds = [Duty::WinInTime, Duty::Win, Duty::NotLose, Duty::HoldOut];
        [Duty::Grundy].into_iter().chain(kinds.into_iter().flat_map(|kind| Side::BOTH.map(kind)))
    }

    /// Whether endless play would fail this duty, with no depth to rule it out.
    pub fn needs_an_end(self, game: &Game) -> bool {
        match self {
            Duty::Grundy => true,
            Duty::Win(player) => game.endless != player.wins(),
            Duty::NotLose(player) => game.endless == player.other().wins(),
            Duty::WinInTime(_) | Duty::HoldOut(_) => false,
        }
    }

    /// Whether the duty arises from these claims.
    pub fn arises(self, model: &Model, claims: &Claims) -> Bool {
        let (t, timed) = (&model.terms, claims.depth.is_claimed);
        match self {
            Duty::Grundy => claims.grundy.is_claimed,
            Duty::WinInTime(player) => t.all([claims.says(player.wins()), timed]),
            Duty::Win(player) => claims.says_only(player.wins()),
            Duty::NotLose(_) => claims.says(Outcome::Draw),
            Duty::HoldOut(player) => t.all([claims.says(player.other().wins()), timed]),
        }
    }

    fn goal(self, claims: &Claims) -> Option<Goal> {
        let (player, aim) = match self {
            Duty::Grundy => return None,
            Duty::WinInTime(player) => (player, Aim::WinWithin(claims.depth.value)),
            Duty::Win(player) => (player, Aim::Win),
            Duty::NotLose(player) => (player, Aim::NotLose),
            Duty::HoldOut(player) => (player, Aim::HoldOut(claims.depth.value)),
        };
        Some(Goal { player, aim })
    }

    /// A part of a file's name.
    pub fn slug(self) -> String {
        let (player, what) = match self {
            Duty::Grundy => return "grundy".to_owned(),
            Duty::WinInTime(player) => (player, "wins-in-time"),
            Duty::Win(player) => (player, "wins"),
            Duty::NotLose(player) => (player, "does-not-lose"),
            Duty::HoldOut(player) => (player, "holds-out"),
        };
        format!("{}-{what}", player.name().to_lowercase())
    }
}

impl std::fmt::Display for Duty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Duty::Grundy => write!(f, "each Grundy value is the least that no move leads to"),
            Duty::WinInTime(player) => {
                write!(f, "where it says `{player} in N`, {player} can win within N turns")
            }
            Duty::Win(player) => write!(f, "where it says `{player}`, {player} can keep the win"),
            Duty::NotLose(player) => write!(f, "where it says `Draw`, {player} can avoid losing"),
            Duty::HoldOut(player) => {
                write!(f, "where it says `{} in N`, {player} can last N turns", player.other())
            }
        }
    }
}

/// What an induction may assume of the later positions at which the same duty arises.
#[derive(Clone, Copy)]
pub enum Hypothesis<'a> {
    /// All of them: play must end, or need not.
    Everywhere,
    /// Those of a lower rank.
    Below(&'a Ranking),
}

/// One step of an induction.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub duty: Duty,
    pub rule: &'a Rule,
    /// A rule that has been proved.
    pub theorem: Option<&'a Rule>,
    pub hypothesis: Hypothesis<'a>,
    /// How many turns are played out. With none, only the theorem can help.
    pub turns: u32,
}

impl Step<'_> {
    /// Whether the duty arises in this position, and the step does not show that it is done.
    pub fn fails(&self, model: &Model, state: &State) -> Bool {
        let (t, claims) = (&model.terms, Claims::of(self.rule, model, state));
        t.and_then(self.duty.arises(model, &claims), || {
            let Some(goal) = self.duty.goal(&claims) else {
                return t.not(self.is_grundy_value(model, state, &claims));
            };
            let trust = |later: &State, goal: Goal| {
                let claims = Claims::of(self.rule, model, later);
                let is_assumed =
                    t.and_then(goal.follows_from(t, &claims), || match self.hypothesis {
                        Hypothesis::Everywhere => Bool::TRUE,
                        Hypothesis::Below(ranking) => {
                            let is_settled = t.not(self.duty.arises(model, &claims));
                            t.or_else(is_settled, || ranking.is_lower(model, later, state))
                        }
                    });
                t.any([is_assumed, self.follows_from_theorem(model, later, goal)])
            };
            let by_playing = || Lookahead::new(model, &trust).forces(state, goal, self.turns);
            t.not(t.or_else(self.follows_from_theorem(model, state, goal), by_playing))
        })
    }

    /// Whether the duty arises in this position, and by the rule's own claims cannot be done.
    pub fn is_contradicted(&self, model: &Model, state: &State) -> Bool {
        let (t, claims) = (&model.terms, Claims::of(self.rule, model, state));
        let Some(goal) = self.duty.goal(&claims) else { return self.fails(model, state) };
        let trust =
            |at: &State, goal: Goal| goal.follows_from(t, &Claims::of(self.rule, model, at));
        t.and_then(self.duty.arises(model, &claims), || {
            let denial = goal.denied(t);
            t.or_else(self.follows_from_theorem(model, state, denial), || {
                Lookahead::new(model, &trust).forces(state, denial, self.turns)
            })
        })
    }

    /// The same, but not where a Grundy value fails only because a later one is not claimed.
    pub fn is_surely_contradicted(&self, model: &Model, state: &State) -> Bool {
        model.terms.and_then(self.is_contradicted(model, state), || match self.duty {
            Duty::Grundy => model.every_move(state, &|next, _| {
                let at = State { turn: state.turn, cells: next.cells.clone() };
                model.by_end(
                    &at,
                    |_| Bool::TRUE,
                    Claims::of(self.rule, model, &at).grundy.is_claimed,
                )
            }),
            _ => Bool::TRUE,
        })
    }

    fn follows_from_theorem(&self, model: &Model, state: &State, goal: Goal) -> Bool {
        let follows = |rule| goal.follows_from(&model.terms, &Claims::of(rule, model, state));
        self.theorem.map_or(Bool::FALSE, follows)
    }

    fn is_grundy_value(&self, model: &Model, state: &State, claims: &Claims) -> Bool {
        let (t, own) = (&model.terms, claims.grundy.value);
        let zero = t.constant(0);
        // Whether the value there is known, and passes the test. The game is impartial, so the
        // value does not depend on the turn.
        let passes = |at: &State, rules: &[Option<&Rule>], test: &dyn Fn(_) -> Bool| {
            let at = State { turn: state.turn, cells: at.cells.clone() };
            let claimed = rules.iter().flatten().map(|rule| {
                let grundy = Claims::of(rule, model, &at).grundy;
                t.all([grundy.is_claimed, test(grundy.value)])
            });
            model.by_end(&at, |_| test(zero), t.any(claimed))
        };
        let by_theorem = passes(state, &[self.theorem], &|it| t.equal(it, own));
        if self.turns == 0 {
            return by_theorem;
        }
        let rules = [Some(self.rule), self.theorem];
        let none_equal =
            model.every_move(state, &|next, _| passes(next, &rules, &|it| t.not(t.equal(it, own))));
        let one_is_missing = t.exists(|smaller| {
            let is_reached =
                model.any_move(state, &|next, _| passes(next, &rules, &|it| t.equal(it, smaller)));
            t.all([t.at_most(zero, smaller), t.less(smaller, own), t.not(is_reached)])
        });
        let is_least = t.all([t.at_most(zero, own), none_equal, t.not(one_is_missing)]);
        t.any([by_theorem, model.by_end(state, |_| t.equal(own, zero), is_least)])
    }
}
