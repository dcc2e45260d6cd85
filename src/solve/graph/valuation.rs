//! What a position is worth, given what its moves are: by outcome and depth, by score, or by
//! Sprague-Grundy value. Each value also says how far it depends on what lies past the horizon.

use std::num::NonZeroU32;

use super::explore::Leaf;
use crate::error::{Result, bail};
use crate::game::Ending;
use crate::position::{Amount, Evaluation, Outcome, Side, Value};
use crate::solve::mex::Mex;

pub trait Valuation: Copy {
    fn of_leaf(leaf: Leaf) -> Self;

    /// From each move's points and the value that it leads to. There is at least one.
    fn of_moves(
        turn: Side,
        moves: impl Iterator<Item = (i64, Self)> + Clone,
        mex: &mut Mex,
    ) -> Result<Self>;

    fn evaluation(self, turn: Side) -> Evaluation;

    /// The value with the other side to move, in a game that treats the players alike.
    fn mirrored(self) -> Self;

    /// The value of two positions side by side.
    fn sum(self, _other: Self) -> Self {
        unreachable!("only a game with Grundy values has sums")
    }
}

/// An outcome and its depth, as one number that Alice maximises and Bob minimises:
///
/// ```text
///   1, 2, ...          DRAW - 1            DRAW   DRAW + 1              ..., MAX - 1, MAX
///   Bob in 0, 1, ...   Bob, never ending   draw   Alice, never ending   Alice in ..., 1, 0
/// ```
///
/// Unlike the offers of the other engines, it has wins that never end, and none of it means "no move".
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OrderedValue(NonZeroU32);

const DRAW: u32 = 1 << 31;

impl OrderedValue {
    fn new(number: u32) -> Self {
        Self(NonZeroU32::new(number).expect("the scale starts at 1"))
    }

    pub fn of(value: Value) -> Self {
        Self::new(match (value.outcome, value.depth) {
            (Outcome::Draw, _) => DRAW,
            (Outcome::Alice, depth) => depth.map_or(DRAW + 1, |depth| u32::MAX - depth as u32),
            (Outcome::Bob, depth) => depth.map_or(DRAW - 1, |depth| 1 + depth as u32),
        })
    }

    pub fn value(self) -> Value {
        match self.0.get() {
            DRAW => Value::without_depth(Outcome::Draw),
            number if number == DRAW + 1 => Value::without_depth(Outcome::Alice),
            number if number == DRAW - 1 => Value::without_depth(Outcome::Bob),
            number @ ..DRAW => Value::won(Side::Bob, (number - 1).into()),
            number => Value::won(Side::Alice, (u32::MAX - number).into()),
        }
    }

    fn mirrored(self) -> Self {
        Self::new(self.0.get().wrapping_neg())
    }

    #[inline]
    fn one_turn_earlier(self) -> Self {
        let number = self.0.get();
        Self::new(number + u32::from(number < DRAW - 1) - u32::from(number > DRAW + 1))
    }
}

/// By side: the value if that side wins wherever the horizon is passed.
#[derive(Debug, Clone, Copy)]
pub struct Extremes(pub [OrderedValue; 2]);

impl Extremes {
    /// The better for the side to move, in each case.
    #[inline]
    pub fn best(self, other: Self, turn: Side) -> Self {
        let pick = if turn == Side::Alice { OrderedValue::max } else { OrderedValue::min };
        Self([0, 1].map(|lucky| pick(self.0[lucky], other.0[lucky])))
    }

    #[inline]
    pub fn one_turn_earlier(self) -> Self {
        Self(self.0.map(OrderedValue::one_turn_earlier))
    }
}

impl Valuation for Extremes {
    fn evaluation(self, _: Side) -> Evaluation {
        let [one, other] = self.0.map(OrderedValue::value);
        if one == other {
            return one.into();
        }
        let outcome = Some(one.outcome).filter(|&outcome| outcome == other.outcome);
        Evaluation { outcome, depth: Amount::InDoubt, ..Evaluation::default() }
    }

    fn mirrored(self) -> Self {
        let [if_alice, if_bob] = self.0;
        Self([if_bob.mirrored(), if_alice.mirrored()])
    }

    #[inline]
    fn of_leaf(leaf: Leaf) -> Self {
        Self(Side::BOTH.map(|lucky| match leaf {
            Leaf::Ended(Ending::Outcome(outcome)) => OrderedValue::of(Value::finished(outcome)),
            Leaf::Ended(Ending::Score(_)) => unreachable!("a scoring game is valued by its score"),
            Leaf::PastHorizon => OrderedValue::of(Value::won(lucky, 0)),
        }))
    }

    #[inline]
    fn of_moves(turn: Side, moves: impl Iterator<Item = (i64, Self)>, _: &mut Mex) -> Result<Self> {
        let best = moves.map(|(_, value)| value).reduce(|best, value| best.best(value, turn));
        Ok(best.expect("there is a move").one_turn_earlier())
    }
}

/// The least and the greatest score that a position could have. The extremes of 64 bits stand for
/// no bound.
#[derive(Debug, Clone, Copy)]
pub struct ScoreBounds([i64; 2]);

const UNBOUNDED: [i64; 2] = [i64::MIN, i64::MAX];

impl Valuation for ScoreBounds {
    fn evaluation(self, _: Side) -> Evaluation {
        let outcome = match self.0 {
            [least, greatest] if least == greatest => return Evaluation::of_score(least),
            [least, _] if least > 0 => Some(Outcome::Alice),
            [_, greatest] if greatest < 0 => Some(Outcome::Bob),
            _ => None,
        };
        Evaluation { outcome, score: Amount::InDoubt, ..Evaluation::default() }
    }

    fn mirrored(self) -> Self {
        unreachable!("a scoring game is not taken to treat the players alike")
    }

    fn of_leaf(leaf: Leaf) -> Self {
        match leaf {
            Leaf::Ended(Ending::Score(score)) => Self([score; 2]),
            Leaf::Ended(Ending::Outcome(_)) => unreachable!("a scoring game has no winner"),
            Leaf::PastHorizon => Self(UNBOUNDED),
        }
    }

    #[inline]
    fn of_moves(turn: Side, moves: impl Iterator<Item = (i64, Self)>, _: &mut Mex) -> Result<Self> {
        let maximises = turn == Side::Alice;
        let add = if maximises { i64::checked_add } else { i64::checked_sub };
        let pick = if maximises { i64::max } else { i64::min };
        let mut best = [if maximises { i64::MIN } else { i64::MAX }; 2];
        for (points, Self(bounds)) in moves {
            for ((best, bound), unbounded) in best.iter_mut().zip(bounds).zip(UNBOUNDED) {
                let total = add(bound, points).filter(|total| !UNBOUNDED.contains(total));
                let Some(total) = Some(bound).filter(|&it| it == unbounded).or(total) else {
                    bail!("a score overflows 64-bit integers; use smaller points");
                };
                *best = pick(*best, total);
            }
        }
        Ok(Self(best))
    }
}

/// A Sprague-Grundy value, as far as it is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nimber {
    Known(u32),
    Positive,
    InDoubt,
}

impl Valuation for Nimber {
    fn evaluation(self, turn: Side) -> Evaluation {
        let outcome = match self {
            Nimber::Known(value) => return Evaluation::of_grundy(value.into(), turn),
            Nimber::Positive => Some(turn.wins()),
            Nimber::InDoubt => None,
        };
        Evaluation { outcome, grundy: Amount::InDoubt, ..Evaluation::default() }
    }

    fn mirrored(self) -> Self {
        self
    }

    fn of_leaf(leaf: Leaf) -> Self {
        match leaf {
            Leaf::Ended(_) => Nimber::Known(0),
            Leaf::PastHorizon => Nimber::InDoubt,
        }
    }

    #[inline]
    fn of_moves(_: Side, moves: impl Iterator<Item = (i64, Self)>, mex: &mut Mex) -> Result<Self> {
        mex.clear();
        let mut all_known = true;
        let mut any_in_doubt = false;
        for (_, value) in moves {
            match value {
                Nimber::Known(value) => mex.insert(value as usize),
                Nimber::Positive => all_known = false,
                Nimber::InDoubt => any_in_doubt = true,
            }
        }
        Ok(match mex.least_from(0) {
            0 if any_in_doubt => Nimber::InDoubt,
            1.. if any_in_doubt || !all_known => Nimber::Positive,
            value => Nimber::Known(value as u32),
        })
    }

    fn sum(self, other: Self) -> Self {
        match (self, other) {
            (Nimber::Known(a), Nimber::Known(b)) => Nimber::Known(a ^ b),
            _ => Nimber::InDoubt,
        }
    }
}

/// Both at once, so that the moves are listed only once.
impl Valuation for (Extremes, Nimber) {
    fn evaluation(self, turn: Side) -> Evaluation {
        Evaluation { grundy: self.1.evaluation(turn).grundy, ..self.0.evaluation(turn) }
    }

    fn mirrored(self) -> Self {
        (self.0.mirrored(), self.1.mirrored())
    }

    fn of_leaf(leaf: Leaf) -> Self {
        (Extremes::of_leaf(leaf), Nimber::of_leaf(leaf))
    }

    #[inline]
    fn of_moves(
        turn: Side,
        moves: impl Iterator<Item = (i64, Self)> + Clone,
        mex: &mut Mex,
    ) -> Result<Self> {
        let outcomes = moves.clone().map(|(points, value)| (points, value.0));
        let nimbers = moves.map(|(points, value)| (points, value.1));
        Ok((Extremes::of_moves(turn, outcomes, mex)?, Nimber::of_moves(turn, nimbers, mex)?))
    }
}
