//! Offers as the values that the rest of the program sees.

use std::hint::select_unpredictable as choose;

use super::offer::{Offer, OfferKind};
use crate::formula::{Input, Interval};
use crate::game::{ABSENT, Arena, Batch};
use crate::position::{Evaluation, Outcome, Side};
use crate::simd::vectorised;
use crate::solve::Tally;

/// Offers as the columns of a batch.
pub struct Decoder {
    kind: OfferKind,
    outcomes: Vec<i32>,
    depths: Vec<i32>,
    scores: Vec<i64>,
}

impl Decoder {
    pub fn new(kind: OfferKind) -> Self {
        Self { kind, outcomes: Vec::new(), depths: Vec::new(), scores: Vec::new() }
    }

    /// No offer is trouble.
    pub fn batch<'a, C: Offer>(
        &'a mut self,
        arena: &'a Arena,
        turn: Side,
        columns: &'a [Input<'a>],
        offers: &[C],
    ) -> Batch<'a> {
        decode(self, turn, offers);
        Batch {
            arena,
            setting_index: 0,
            turn,
            columns,
            outcomes: &self.outcomes,
            depths: (self.kind == OfferKind::Depth).then_some(&self.depths),
            grundy: None,
            scores: (self.kind == OfferKind::Score).then_some(&self.scores),
            has_doubt: false,
            is_sorted: false,
        }
    }
}

vectorised! {
    fn decode<C: Offer>(decoder: &mut Decoder, turn: Side, offers: &[C]) {
        let Decoder { kind, outcomes, depths, scores } = decoder;
        let [won, lost, drawn] = [turn.wins(), turn.other().wins(), Outcome::Draw].map(|it| it as i32);
        outcomes.resize(offers.len(), 0);
        for (outcome, &offer) in outcomes.iter_mut().zip(offers) {
            let decided = if offer < C::zero() { won } else { lost };
            let known = if offer.is_zero() { drawn } else { decided };
            *outcome = if offer == C::no_move() { ABSENT } else { known };
        }
        match kind {
            OfferKind::Outcome => {}
            OfferKind::Depth => {
                depths.resize(offers.len(), 0);
                for (depth, &offer) in depths.iter_mut().zip(offers) {
                    let size = offer.max(C::zero().wrapping_sub(&offer));
                    *depth = if size <= C::zero() { -1 } else { (C::win_at_once() - size).into() as i32 };
                }
            }
            OfferKind::Score => {
                scores.resize(offers.len(), 0);
                for (score, &offer) in scores.iter_mut().zip(offers) {
                    let for_bob: i64 = offer.into();
                    *score = if turn == Side::Alice { for_bob.wrapping_neg() } else { for_bob };
                }
            }
        }
    }
}

/// `None` if it is no position's offer.
pub fn evaluation<C: Offer>(
    arena: &Arena,
    kind: OfferKind,
    turn: Side,
    offer: C,
) -> Option<Evaluation> {
    let is_number = offer != C::no_move() && offer != C::trouble();
    is_number.then(|| Decoder::new(kind).batch(arena, turn, &[], &[offer]).evaluation(0))
}

/// Columns as a batch takes them, given bounds on each.
pub fn inputs<'a>(columns: &'a [Vec<i64>], bounds: &[(i64, i64)]) -> Vec<Input<'a>> {
    let input =
        |(values, &(low, high)): (&'a Vec<i64>, _)| Input::Wide(values, Interval::new(low, high));
    columns.iter().zip(bounds).map(input).collect()
}

/// Of at most a batch of offers, none of which is trouble.
pub fn tally<C: Offer>(kind: OfferKind, turn: Side, offers: &[C]) -> Tally {
    let OfferCensus { negative, positive, zero, least, greatest, smallest } = census(offers);
    let mut tally = Tally::default();
    tally.counts[turn.wins() as usize] = negative.into();
    tally.counts[turn.other().wins() as usize] = positive.into();
    tally.counts[Outcome::Draw as usize] = zero.into();
    if kind == OfferKind::Depth && negative + positive > 0 {
        tally.longest = Some((C::win_at_once() - smallest).into() as u64);
    }
    if kind == OfferKind::Score && least <= greatest {
        let [least, greatest]: [i64; 2] = [least.into(), greatest.into()];
        tally.scores =
            Some(if turn == Side::Alice { (-greatest, -least) } else { (least, greatest) });
    }
    tally
}

/// Of the offers that are numbers.
struct OfferCensus<C> {
    negative: u16,
    positive: u16,
    zero: u16,
    least: C,
    greatest: C,
    /// The least size, but for 0.
    smallest: C,
}

vectorised! {
    fn census<C: Offer>(offers: &[C]) -> OfferCensus<C> {
        let [mut negative, mut positive, mut zero] = [0u16; 3];
        let [mut least, mut smallest] = [C::max_value(); 2];
        let mut greatest = C::min_value();
        for &offer in offers {
            let is_number = offer != C::no_move();
            let size = offer.max(C::zero().wrapping_sub(&offer));
            negative += u16::from(is_number & (offer < C::zero()));
            positive += u16::from(offer > C::zero());
            zero += u16::from(offer.is_zero());
            least = least.min(choose(is_number, offer, C::max_value()));
            greatest = greatest.max(offer);
            smallest = smallest.min(choose(size > C::zero(), size, C::max_value()));
        }
        OfferCensus { negative, positive, zero, least, greatest, smallest }
    }
}
