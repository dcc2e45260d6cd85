//! Bounded unrolling of the game: what a player can force within a few turns, given what is
//! assumed beyond them.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::position::{Outcome, Side};
use crate::prove::encode::{EncodedClaims, GameEncoding, State};
use crate::prove::smt::{Bool, Int, TermStore};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Aim {
    Win,
    NotLose,
    /// To win in at most this many turns.
    WinWithin(Int),
    /// Not to lose in fewer turns than this.
    HoldOut(Int),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Goal {
    pub player: Side,
    pub aim: Aim,
}

impl Goal {
    /// The opponent's goal, of which exactly one can be made sure of.
    pub fn denied(self, t: &TermStore) -> Goal {
        let aim = match self.aim {
            Aim::Win => Aim::NotLose,
            Aim::NotLose => Aim::Win,
            Aim::WinWithin(turns) => Aim::HoldOut(t.plus(turns, 1)),
            Aim::HoldOut(turns) => Aim::WinWithin(t.plus(turns, -1)),
        };
        Goal { player: self.player.other(), aim }
    }

    fn one_turn_later(self, t: &TermStore) -> Goal {
        let aim = match self.aim {
            Aim::WinWithin(turns) => Aim::WinWithin(t.plus(turns, -1)),
            Aim::HoldOut(turns) => Aim::HoldOut(t.plus(turns, -1)),
            timeless => timeless,
        };
        Goal { aim, ..self }
    }

    /// Whether a game that ends here with this result meets it.
    fn is_met_by_end(self, t: &TermStore, result: Outcome) -> Bool {
        let is_won = result == self.player.wins();
        let is_lost = result == self.player.other().wins();
        match self.aim {
            Aim::Win => is_won.into(),
            Aim::NotLose => (!is_lost).into(),
            Aim::WinWithin(turns) => t.all([is_won.into(), t.at_most(t.constant(0), turns)]),
            Aim::HoldOut(turns) => t.any([(!is_lost).into(), t.at_most(turns, t.constant(0))]),
        }
    }

    /// Whether it can be made sure of in a position of which `claims` are true.
    pub fn follows_from(self, t: &TermStore, claims: &EncodedClaims) -> Bool {
        let won = claims.says(self.player.wins());
        let lost = claims.says(self.player.other().wins());
        let not_lost = t.any([won, claims.says(Outcome::Draw)]);
        let depth = claims.depth;
        match self.aim {
            Aim::Win => won,
            Aim::NotLose => not_lost,
            Aim::WinWithin(turns) => t.all([won, depth.is_claimed, t.at_most(depth.value, turns)]),
            Aim::HoldOut(turns) => t.any([
                not_lost,
                t.all([lost, depth.is_claimed, t.at_most(turns, depth.value)]),
                t.at_most(turns, t.constant(0)),
            ]),
        }
    }
}

/// Whether a goal may be taken as reached in a position.
pub type Assumption<'a> = &'a dyn Fn(&State, Goal) -> Bool;

pub struct Unrolling<'a> {
    encoding: &'a GameEncoding<'a>,
    assumed: Assumption<'a>,
    /// Many orders of moves lead to one position.
    known: RefCell<HashMap<(State, Goal, u32), Bool>>,
}

impl<'a> Unrolling<'a> {
    pub fn new(encoding: &'a GameEncoding<'a>, assumed: Assumption<'a>) -> Self {
        Self { encoding, assumed, known: RefCell::default() }
    }

    /// Whether the player can force, within so many turns, an end that meets the goal or a
    /// *later* position that is assumed.
    pub fn forces(&self, state: &State, goal: Goal, turns: u32) -> Bool {
        let encoding = self.encoding;
        let t = &self.encoding.terms;
        let ended = |result| goal.is_met_by_end(t, result);
        if turns == 0 {
            return encoding.by_end(state, ended, Bool::FALSE);
        }
        let later = goal.one_turn_later(t);
        let is_good = |next: &State, captures| {
            let if_captured = later.is_met_by_end(t, state.turn.wins());
            t.either(captures, if_captured, self.reaches(next, later, turns - 1))
        };
        let by_moving = if state.turn == goal.player {
            encoding.any_move(state, &is_good)
        } else {
            encoding.every_move(state, &is_good)
        };
        let if_stuck = ended(encoding.game.stuck.outcome(state.turn));
        // With no move, "some move" is false and "every move" true, which may be the right answer.
        let unless_ended = if if_stuck == (state.turn != goal.player).into() {
            by_moving
        } else {
            t.either(encoding.any_move(state, &|_, _| Bool::TRUE), by_moving, if_stuck)
        };
        encoding.by_end(state, ended, unless_ended)
    }

    fn reaches(&self, state: &State, goal: Goal, turns: u32) -> Bool {
        let t = &self.encoding.terms;
        let key = (state.clone(), goal, turns);
        if let Some(&known) = self.known.borrow().get(&key) {
            return known;
        }
        let reaches = t.or_else((self.assumed)(state, goal), || self.forces(state, goal, turns));
        self.known.borrow_mut().insert(key, reaches);
        reaches
    }
}
