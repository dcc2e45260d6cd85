//! One slab's values, in each of the forms that the solvers leave them in.

use std::ops::Range;

use super::negamax::Negamax;
use crate::position::{Outcome, Side, Value, WORD, bit};
use crate::simd::vectorised;
use crate::solve::Tally;
use crate::solve::buffer::Buffer;

/// The most lanes in a run.
pub const MAX_RUN: usize = 1 << 16;

/// A solved board.
pub trait SlabStore: Send + Sync {
    fn values(&self, turn: Side, slab: usize) -> SlabValues<'_>;
}

/// Illegal lanes are here too: a capture reads as lost, and any other as won without a depth.
#[derive(Clone, Copy)]
pub enum SlabValues<'a> {
    Planes(Planes<'a>),
    Numbers8(&'a [u8]),
    Numbers16(&'a [u16]),
    Numbers32(&'a [u32]),
}

/// Offers as bits: whether moving into a position wins, and whether it avoids losing.
#[derive(Clone, Copy)]
pub struct Planes<'a> {
    pub good: &'a [u64],
    pub safe: &'a [u64],
    /// The lanes that a table lists, where the chips' cells alone do not tell.
    pub listed: Option<&'a [u64]>,
    /// Plane `i` holds bit `i` of one more than the depth, or of 0 where there is none.
    pub depth: &'a [Buffer<u64>],
    /// Where the slab starts in those planes.
    pub first_word: usize,
}

impl<'a> SlabValues<'a> {
    pub fn listed(self) -> Option<&'a [u64]> {
        if let SlabValues::Planes(planes) = self { planes.listed } else { None }
    }

    pub fn get(self, turn: Side, lane: usize) -> Value {
        match self {
            SlabValues::Planes(planes) => {
                let outcome = match (bit(planes.good, lane), bit(planes.safe, lane)) {
                    (true, _) => turn.other().wins(),
                    (_, true) => Outcome::Draw,
                    _ => turn.wins(),
                };
                let bits =
                    planes.depth.iter().rev().map(|plane| bit(&plane[planes.first_word..], lane));
                let turns = bits.fold(0, |turns, bit| 2 * turns + u64::from(bit));
                Value { outcome, depth: turns.checked_sub(1) }
            }
            SlabValues::Numbers8(offers) => offers[lane].value(turn),
            SlabValues::Numbers16(offers) => offers[lane].value(turn),
            SlabValues::Numbers32(offers) => offers[lane].value(turn),
        }
    }

    /// Writes outcomes and depths as formulas see them, from lane `first`, a multiple of 64.
    pub fn decode(self, turn: Side, first: usize, outcomes: &mut [i32], depths: &mut [i32]) {
        match self {
            SlabValues::Planes(planes) => {
                decode_planes(planes, turn, first / WORD, outcomes, depths)
            }
            SlabValues::Numbers8(offers) => {
                decode_numbers(&offers[first..], turn, outcomes, depths)
            }
            SlabValues::Numbers16(offers) => {
                decode_numbers(&offers[first..], turn, outcomes, depths)
            }
            SlabValues::Numbers32(offers) => {
                decode_numbers(&offers[first..], turn, outcomes, depths)
            }
        }
    }

    /// Counts the lanes of one run. Planes do not tell the longest.
    pub fn tally(self, turn: Side, lanes: Range<usize>) -> Tally {
        let mut tally = Tally::default();
        let (lost, drawn, most_turns) = match self {
            SlabValues::Planes(planes) => {
                let words = lanes.start / WORD..lanes.end.div_ceil(WORD);
                let count = |plane: &[u64]| count_ones(&plane[words.clone()]);
                let lost = count(planes.good);
                let not_won = count(planes.safe);
                (lost, not_won - lost, 0)
            }
            SlabValues::Numbers8(offers) => count_numbers(&offers[lanes.clone()]),
            SlabValues::Numbers16(offers) => count_numbers(&offers[lanes.clone()]),
            SlabValues::Numbers32(offers) => count_numbers(&offers[lanes.clone()]),
        };
        tally.counts[turn as usize] = lanes.len() as u64 - lost - drawn;
        tally.counts[turn.other() as usize] = lost;
        tally.counts[Outcome::Draw as usize] = drawn;
        tally.longest = most_turns.checked_sub(1);
        tally
    }
}

vectorised! {
    fn decode_numbers<S: Negamax>(offers: &[S], turn: Side, outcomes: &mut [i32], depths: &mut [i32]) {
        for ((&offer, outcome), depth) in offers.iter().zip(outcomes).zip(depths) {
            let winner = turn as i32 ^ i32::from(offer > S::DRAW);
            *outcome = if offer == S::DRAW { Outcome::Draw as i32 } else { winner };
            *depth = offer.turns().into() as i32 - 1;
        }
    }
}

vectorised! {
    fn decode_planes(planes: Planes<'_>, turn: Side, first_word: usize, outcomes: &mut [i32], depths: &mut [i32]) {
        // Half a word at a time, so that the shifts are as wide as the results.
        const HALF: usize = WORD / 2;
        for (index, (outcomes, depths)) in outcomes.chunks_mut(HALF).zip(depths.chunks_mut(HALF)).enumerate() {
            let half = |plane: &[u64]| (plane[first_word + index / 2] >> (index % 2 * HALF)) as u32;
            let good = half(planes.good);
            let drawn = half(planes.safe) & !half(planes.good);
            let mut half_outcomes = [0; HALF];
            let mut half_depths = [-1; HALF];
            for (lane, outcome) in half_outcomes.iter_mut().enumerate() {
                let winner = turn as i32 ^ (good >> lane & 1) as i32;
                *outcome = if drawn >> lane & 1 == 1 { Outcome::Draw as i32 } else { winner };
            }
            for (digit, plane) in planes.depth.iter().enumerate() {
                let bits = half(&plane[planes.first_word..]);
                for (lane, depth) in half_depths.iter_mut().enumerate() {
                    *depth += ((bits >> lane & 1) << digit) as i32;
                }
            }
            for (values, half) in [(outcomes, &half_outcomes), (depths, &half_depths)] {
                // A copy of a known length needs no call.
                match values.first_chunk_mut() {
                    Some(whole) => *whole = *half,
                    None => values.copy_from_slice(&half[..values.len()]),
                }
            }
        }
    }
}

vectorised! {
    /// The lost lanes, the drawn ones, and the most turns.
    fn count_numbers<S: Negamax>(offers: &[S]) -> (u64, u64, u64) {
        let mut lost = 0;
        let mut drawn = 0;
        let mut most = [S::zero(); WORD];
        // Counters as narrow as the offers keep the vectors full, and are emptied before they wrap.
        for block in offers.chunks(usize::from(u8::MAX) * WORD) {
            let mut block_lost = [S::zero(); WORD];
            let mut block_drawn = [S::zero(); WORD];
            let (rows, rest) = block.as_chunks::<WORD>();
            let mut last_row = [S::zero(); WORD];
            last_row[..rest.len()].copy_from_slice(rest);
            for rows in [rows, &[last_row]] {
                for row in rows {
                    for lane in 0..WORD {
                        block_lost[lane] = block_lost[lane] + S::cut((row[lane] > S::DRAW).into());
                        block_drawn[lane] = block_drawn[lane] + S::cut((row[lane] == S::DRAW).into());
                        most[lane] = most[lane].max(row[lane].turns());
                    }
                }
            }
            lost += block_lost.iter().map(|&count| count.into()).sum::<u32>();
            drawn += block_drawn.iter().map(|&count| count.into()).sum::<u32>();
        }
        (lost.into(), drawn.into(), most.into_iter().fold(S::zero(), S::max).into().into())
    }
}

vectorised! {
    fn count_ones(words: &[u64]) -> u64 {
        words.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}
