//! A linear termination measure: a weighted sum of the coordinates that shows that every game ends.

use super::lower_bound::breaks_lower_bound;
use crate::error::Result;
use crate::formula::{Binary, Formula, Unary, Var};
use crate::game::Arena;
use crate::position::{Side, Size, Vector};
use crate::prove::encode::{GameEncoding, State};
use crate::prove::smt::Bool;

const GREATEST_WEIGHT: i64 = 64;
/// The board on which the moves are looked at to guess a measure.
const SAMPLE_SIZE: Size = Size { h: 1 << 20, w: 1 << 20 };

pub struct Measure {
    sum: Formula,
    /// The sides whose every move lowers it. No move raises it.
    lowered_by: &'static [Side],
}

impl Measure {
    pub fn new(sum: Formula, lowered_by: &'static [Side]) -> Measure {
        Measure { sum, lowered_by }
    }

    /// For plain chips: a candidate, which [`Measure::fails`] has yet to test on boards of every size.
    pub fn guess(arena_of: impl Fn(Size) -> Result<Arena>) -> Option<Measure> {
        let arena = arena_of(SAMPLE_SIZE).ok()?;
        let game = &arena.game;
        let range = |wraps: bool| if wraps { 0..=0 } else { -GREATEST_WEIGHT..=GREATEST_WEIGHT };
        let mut candidates: Vec<[i64; 2]> = range(game.wrap.rows)
            .flat_map(|row| range(game.wrap.columns).map(move |column| [row, column]))
            .collect();
        candidates.sort_by_key(|[row, column]| row.abs() + column.abs());
        [&Side::BOTH[..], &[Side::Alice], &[Side::Bob]].into_iter().find_map(|lowered_by| {
            let suits = |chip: usize, [row, column]: [i64; 2]| {
                Side::BOTH.into_iter().all(|side| {
                    arena.rays(side).iter().filter(|ray| ray.chip == chip).all(|ray| {
                        let Vector { dx, dy } = ray.by;
                        let rise =
                            i128::from(row) * i128::from(dx) + i128::from(column) * i128::from(dy);
                        rise < 0 || rise == 0 && !lowered_by.contains(&side)
                    })
                })
            };
            let weigh = |chip| candidates.iter().copied().find(|&weights| suits(chip, weights));
            let weights: Vec<_> = (0..game.chips.len()).map(weigh).collect::<Option<_>>()?;
            let sum = weighted_sum(game.coordinate_vars().zip(weights.into_iter().flatten()));
            Some(Measure { sum: sum.printed(&game.position_scope()), lowered_by })
        })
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

/// As one would write it: what is added comes before what is taken away.
fn weighted_sum(parts: impl Iterator<Item = (Var, i64)>) -> Formula {
    let multiple = |var, weight| match weight {
        1 => Formula::var(var),
        -1 => Formula::var(var).unary(Unary::Negate),
        _ => Formula::constant(weight).binary(Binary::Multiply, &Formula::var(var)),
    };
    let mut parts: Vec<_> = parts.filter(|&(_, weight)| weight != 0).collect();
    parts.sort_by_key(|&(_, weight)| weight < 0);
    let Some((&(var, weight), rest)) = parts.split_first() else { return Formula::constant(0) };
    rest.iter().fold(multiple(var, weight), |sum, &(var, weight)| {
        let op = if weight < 0 { Binary::Subtract } else { Binary::Add };
        sum.binary(op, &multiple(var, weight.abs()))
    })
}
