//! From the best move of each lane to the lane's own offer, with and without depth.

use super::lanes::{BitPlanes, Lanes, NumberLanes};
use super::negamax::Negamax;
use super::values::{Planes, SlabValues};
use crate::position::{Outcome, Side, set_bit};

/// Lanes that hold a position's whole value, and so can be solved in one pass.
pub trait Valued: Lanes + Sized {
    /// The most turns that an offer can count.
    const CAPACITY: u128;

    /// Turns each lane's best move into its own offer. Gives the most turns in any.
    fn make_offers(
        slab: &mut [Self::Word],
        floor: &[Self::Word],
        stuck: Outcome,
        turn: Side,
    ) -> u32;

    fn set_finished(slab: &mut [Self::Word], lane: usize, outcome: Outcome, turn: Side);

    fn values(slab: &[Self::Word]) -> SlabValues<'_>;
}

/// Whether a move exists, whether one avoids losing, and whether one wins.
pub type OutcomePlanes = BitPlanes<3>;

impl Valued for OutcomePlanes {
    const CAPACITY: u128 = u128::MAX;

    #[inline(always)]
    fn make_offers(slab: &mut [u64], floor: &[u64], stuck: Outcome, turn: Side) -> u32 {
        let all_if = |holds: bool| if holds { u64::MAX } else { 0 };
        let stuck_loses = all_if(stuck == turn.other().wins());
        let stuck_wins = all_if(stuck == turn.wins());
        let (legal, rest) = slab.split_at_mut(slab.len() / 3);
        let (safe, good) = rest.split_at_mut(legal.len());
        for (((legal, safe), good), &floor) in legal.iter_mut().zip(safe).zip(good).zip(floor) {
            let lost = !*safe & (*legal | stuck_loses);
            let won = *good | !*legal & stuck_wins;
            *legal = floor;
            *safe = floor & !won;
            *good = floor & lost;
        }
        0
    }

    fn set_finished(slab: &mut [u64], lane: usize, outcome: Outcome, turn: Side) {
        let bits = [true, outcome != turn.wins(), outcome == turn.other().wins()];
        slab.chunks_mut(slab.len() / 3)
            .zip(bits)
            .for_each(|(plane, value)| set_bit(plane, lane, value));
    }

    fn values(slab: &[u64]) -> SlabValues<'_> {
        let (safe, good) = slab[slab.len() / 3..].split_at(slab.len() / 3);
        SlabValues::Planes(Planes { good, safe, listed: None, depth: &[], first_word: 0 })
    }
}

macro_rules! valued_numbers {
    ($($number:ty => $variant:ident),*) => {$(
        impl Valued for NumberLanes<$number> {
            const CAPACITY: u128 = <$number>::DRAW as u128 - 1;

            #[inline(always)]
            fn make_offers(slab: &mut [$number], floor: &[$number], stuck: Outcome, turn: Side) -> u32 {
                let stuck = <$number>::finished(stuck, turn);
                let mut most = 0;
                for (best, &floor) in slab.iter_mut().zip(floor) {
                    *best = best.offer(stuck) & floor;
                    most = best.turns().max(most);
                }
                most.into()
            }

            fn set_finished(slab: &mut [$number], lane: usize, outcome: Outcome, turn: Side) {
                slab[lane] = Negamax::finished(outcome, turn);
            }

            fn values(slab: &[$number]) -> SlabValues<'_> {
                SlabValues::$variant(slab)
            }
        }
    )*};
}
valued_numbers!(u8 => Numbers8, u16 => Numbers16, u32 => Numbers32);
