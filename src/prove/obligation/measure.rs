//! A linear termination measure: a weighted sum of the coordinates that shows that every game ends.

use super::lower_bound::breaks_lower_bound;
use crate::formula::Formula;
use crate::position::Side;
use crate::prove::encode::{GameEncoding, State};
use crate::prove::smt::Bool;

pub struct Measure {
    sum: Formula,
    /// The sides whose every move lowers it. No move raises it.
    lowered_by: &'static [Side],
}

impl Measure {
    pub fn new(sum: Formula, lowered_by: &'static [Side]) -> Measure {
        Measure { sum, lowered_by }
    }

    /// Whether some move from this position does not do what [`Measure::describe`] says.
    pub fn fails(&self, encoding: &GameEncoding, state: &State) -> Bool {
        let t = &encoding.terms;
        let least_fall = i8::from(self.lowered_by.contains(&state.turn));
        let most = t.plus(encoding.number(&self.sum, state), -least_fall);
        let is_too_high = |next: &State| t.less(most, encoding.number(&self.sum, next));
        if encoding.game.general_key.is_none() {
            return encoding.any_move(state, &|next, _| is_too_high(next));
        }
        // A move from an end is never played, and so may be anything, even an error.
        let fails =
            encoding.any_move(state, &|next, captures| t.all([t.not(captures), is_too_high(next)]));
        encoding.by_end(state, |_| Bool::FALSE, fails)
    }

    pub fn is_unbounded(&self, encoding: &GameEncoding, state: &State) -> Bool {
        breaks_lower_bound(encoding, state, encoding.number(&self.sum, state))
    }

    pub fn describe(&self) -> String {
        let sum = &self.sum;
        match self.lowered_by {
            _ if sum.as_constant().is_some() => "play ends, since a player has no moves".to_owned(),
            [side] => format!("play ends, since {side}'s moves lower `{sum}` and none raises it"),
            _ => format!("play ends, since every move lowers `{sum}`"),
        }
    }
}
