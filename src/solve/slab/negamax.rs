//! Outcome and depth in one number, ordered so that the best move is the greatest.
//!
//! A position is stored as its *offer*: what moving into it is worth to the mover. In a byte:
//!
//! ```text
//!   0         1 ... 127            128     129 ... 255
//!   no move   lose in 1 ... 127    draw    win in 127 ... 1
//! ```
//!
//! So a capture offers 255, a blocked cell 0, and a position won in 3 by its side to move offers 4.
//! The scale is unsigned, unlike that of the vector engines, so that a mask can take a move away.

use bytemuck::Pod;
use num_traits::{PrimInt, WrappingAdd, WrappingNeg};

use crate::position::{Outcome, Side, Value};

pub trait Negamax: PrimInt + WrappingAdd + WrappingNeg + Pod + Into<u32> + Send + Sync {
    const DRAW: Self;

    /// Keeps the low bits.
    fn cut(value: u32) -> Self;

    /// The offer of a position in which the game is over.
    fn finished(outcome: Outcome, turn: Side) -> Self {
        match outcome.winner() {
            None => Self::DRAW,
            Some(winner) if winner == turn => Self::one(),
            Some(_) => Self::max_value(),
        }
    }

    /// The offer of a position whose best move is worth `self`, or `stuck` if it has none.
    #[inline(always)]
    fn offer(self, stuck: Self) -> Self {
        let lost = self.wrapping_neg().wrapping_add(&Self::one());
        let decided = if self > Self::DRAW { lost } else { !self };
        let playable = if self == Self::DRAW { self } else { decided };
        if self.is_zero() { stuck } else { playable }
    }

    /// The turns to the end, counting the move into the position; 0 for a draw or no move.
    #[inline(always)]
    fn turns(self) -> Self {
        self.min(self.wrapping_neg()) & !Self::DRAW
    }

    /// The value of the position that makes this offer.
    #[inline(always)]
    fn value(self, turn: Side) -> Value {
        let outcome = match self.cmp(&Self::DRAW) {
            std::cmp::Ordering::Less => turn.wins(),
            std::cmp::Ordering::Equal => Outcome::Draw,
            std::cmp::Ordering::Greater => turn.other().wins(),
        };
        Value { outcome, depth: u64::from(self.turns().into()).checked_sub(1) }
    }

    /// The same offer in a larger type.
    fn widen<W: Negamax>(self) -> W {
        let turns = W::cut(self.turns().into());
        match self.cmp(&Self::DRAW) {
            std::cmp::Ordering::Less => turns,
            std::cmp::Ordering::Equal => W::DRAW,
            std::cmp::Ordering::Greater => turns.wrapping_neg(),
        }
    }
}

macro_rules! negamax {
    ($($integer:ty),*) => {$(
        impl Negamax for $integer {
            const DRAW: Self = 1 << (Self::BITS - 1);

            #[inline(always)]
            fn cut(value: u32) -> Self {
                value as Self
            }
        }
    )*};
}
negamax!(u8, u16, u32);
