//! Negamax values in signed integers of any width.
//!
//! A position is stored as its *offer*: what moving into it is worth to the mover, so that the best
//! move is the greatest. In a byte:
//!
//! ```text
//!   -128      -126 ... -1          0      1 ... 126          127
//!   no move   lose in 1 ... 126    draw   win in 126 ... 1   trouble
//! ```
//!
//! In a scoring game the numbers between those two ends are scores. *Trouble* is anything that
//! these engines leave to the graph engines, such as a fault or the horizon. Being the greatest, it
//! spreads to exactly the positions that can reach it. The scale is signed, unlike that of the slabs,
//! so that points can be added to it.

// An `if` here would keep the compiler from vectorising.
use std::hint::select_unpredictable as choose;

use bytemuck::Pod;

use crate::formula::{Interval, LaneInt};
use crate::simd::vectorised;

pub trait Offer: LaneInt + Pod {
    #[inline(always)]
    fn no_move() -> Self {
        Self::min_value()
    }

    #[inline(always)]
    fn trouble() -> Self {
        Self::max_value()
    }

    #[inline(always)]
    fn win_at_once() -> Self {
        Self::max_value() - Self::one()
    }

    /// Whether points within these bounds can be added to any score that is stored.
    fn holds_points(points: Interval) -> bool {
        Interval { low: 4 * points.low, high: 4 * points.high }.fits::<Self>()
    }
}

impl<T: LaneInt + Pod> Offer for T {}

/// What a kernel says of a position.
pub mod state {
    pub const ABSENT: i64 = 0;
    pub const OPEN: i64 = 1;
    /// It is open, and has a capture that wins.
    pub const CAPTURING: i64 = 2;
    pub const ENDED: i64 = 3;
    pub const TROUBLED: i64 = 4;
}

/// What a kernel says of a move.
pub mod status {
    pub const NONE: i64 = 0;
    pub const MADE: i64 = 1;
    pub const TROUBLED: i64 = 2;
}

/// What offers measure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OfferKind {
    Outcome,
    Depth,
    Score,
}

/// What a move is worth, from its status and the offer of the position that it leads to.
#[inline(always)]
pub fn worth<C: Offer>(status: C, offer: C, points: C) -> C {
    let is_number = (offer != C::no_move()) & (offer != C::trouble());
    let made = choose(is_number, offer.wrapping_add(&points), offer);
    let unmade = choose(status == C::cut(status::NONE), C::no_move(), C::trouble());
    choose(status == C::cut(status::MADE), made, unmade)
}

vectorised! {
    /// Keeps in each lane the better of its best so far and one more move.
    pub fn consider<C: Offer>(best: &mut [C], statuses: &[C], offers: &[C], points: &[C]) {
        for (((best, &status), &offer), &points) in best.iter_mut().zip(statuses).zip(offers).zip(points) {
            *best = (*best).max(worth(status, offer, points));
        }
    }
}

vectorised! {
    pub fn keep_greater<C: Offer>(best: &mut [C], others: &[C]) {
        best.iter_mut().zip(others).for_each(|(best, &other)| *best = (*best).max(other));
    }
}

vectorised! {
    pub fn has_trouble<C: Offer>(offers: &[C]) -> bool {
        offers.iter().fold(C::no_move(), |greatest, &offer| greatest.max(offer)) == C::trouble()
    }
}

/// How one side's best move becomes the offer of its position.
#[derive(Clone, Copy)]
pub struct Negation<C> {
    /// The offer for a result of -1.
    unit: C,
    /// What each turn takes from an offer.
    decay: C,
    stuck: C,
    /// The sizes of offer, other than 0, whose next step is sure to fit.
    least: C,
    greatest: C,
}

impl<C: Offer> Negation<C> {
    pub fn new(kind: OfferKind, stuck: i64) -> Self {
        let is_score = kind == OfferKind::Score;
        let unit = if is_score { C::one() } else { C::win_at_once() };
        let decay = C::cut((kind == OfferKind::Depth).into());
        let greatest = if is_score { C::max_value() >> 1 } else { C::win_at_once() };
        Self { unit, decay, stuck: -C::cut(stuck) * unit, least: C::one() + decay, greatest }
    }

    /// The offer, and whether it needs a wider type.
    #[inline(always)]
    pub fn offer(self, state: C, result: C, best: C) -> (C, bool) {
        let is = |wanted: i64| state == C::cut(wanted);
        let best = choose(is(state::CAPTURING), best.max(C::win_at_once()), best);
        let is_number = (best != C::no_move()) & (best != C::trouble());
        let number = choose(is_number, best, C::zero());
        let size = number.max(-number);
        let ended = C::zero().wrapping_sub(&result.wrapping_mul(&self.unit));
        let mut offer = number.min(self.decay).max(-self.decay) - number;
        offer = choose(best == C::no_move(), self.stuck, offer);
        offer = choose(best == C::trouble(), best, offer);
        offer = choose(is(state::ENDED), ended, offer);
        offer = choose(is(state::ABSENT), C::no_move(), offer);
        offer = choose(is(state::TROUBLED), C::trouble(), offer);
        (offer, !size.is_zero() & ((size < self.least) | (size > self.greatest)))
    }
}

vectorised! {
    /// Replaces each best move by its position's offer, and tells whether a wider type is needed.
    pub fn negate<C: Offer>(negation: Negation<C>, states: &[C], results: &[C], best: &mut [C]) -> bool {
        let mut overflows = C::zero();
        for ((best, &state), &result) in best.iter_mut().zip(states).zip(results) {
            let (offer, overflow) = negation.offer(state, result, *best);
            *best = offer;
            overflows = overflows | C::cut(overflow.into());
        }
        !overflows.is_zero()
    }
}
