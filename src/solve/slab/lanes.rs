//! The two ways to hold a slab of offers: as bit planes, joined by OR, or as numbers, joined by max.
//! In both, zero is "no move", so a mask can switch lanes off.

use std::marker::PhantomData;

use bytemuck::Pod;
use num_traits::PrimInt;

use super::negamax::Negamax;
use crate::position::{Bits, WORD, bit, set_bit};

pub trait Lanes: Send + Sync + 'static {
    type Word: PrimInt + Pod + Send + Sync;
    const LANES_PER_WORD: usize;

    /// The words in a slab of this many lanes.
    fn length(lanes: usize) -> usize;

    /// All ones in the lanes of `bits`.
    fn mask(bits: &Bits) -> Vec<Self::Word>;

    fn clear(slab: &mut [Self::Word], lane: usize);

    /// Joins one lane of `from` into one of `slab`.
    fn join_lane(slab: &mut [Self::Word], lane: usize, from: &[Self::Word], from_lane: usize);

    /// The better of two offers, lane by lane.
    fn join(a: Self::Word, b: Self::Word) -> Self::Word;

    /// The words of `padded` from its lane `first` on.
    fn words_from(
        padded: &[Self::Word],
        first: usize,
        length: usize,
    ) -> impl Iterator<Item = Self::Word>;
}

/// Where the other side's offers are.
pub trait Offers<L: Lanes> {
    fn of(&self, slab: usize) -> &[L::Word];
}

#[inline(always)]
pub fn join_into<L: Lanes>(out: &mut [L::Word], more: &[L::Word]) {
    for (out, &more) in out.iter_mut().zip(more) {
        *out = L::join(*out, more);
    }
}

/// `N` planes of bits, one after another. Masks keep a shift from crossing between them.
pub struct BitPlanes<const N: usize>;

impl<const N: usize> Lanes for BitPlanes<N> {
    type Word = u64;
    const LANES_PER_WORD: usize = WORD;

    fn length(lanes: usize) -> usize {
        N * lanes.div_ceil(WORD)
    }

    fn mask(bits: &Bits) -> Vec<u64> {
        bits.words().repeat(N)
    }

    #[inline(always)]
    fn clear(slab: &mut [u64], lane: usize) {
        let words = slab.len() / N;
        for plane in 0..N {
            set_bit(&mut slab[plane * words..], lane, false);
        }
    }

    #[inline(always)]
    fn join_lane(slab: &mut [u64], lane: usize, from: &[u64], from_lane: usize) {
        let words = slab.len() / N;
        for first in (0..N).map(|plane| plane * words) {
            slab[first + lane / WORD] |= u64::from(bit(&from[first..], from_lane)) << (lane % WORD);
        }
    }

    #[inline(always)]
    fn join(a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn words_from(padded: &[u64], first: usize, length: usize) -> impl Iterator<Item = u64> {
        let words = &padded[first / WORD..][..=length];
        let shift = first % WORD;
        // Two shifts, since one of 64 would overflow.
        words[..length]
            .iter()
            .zip(&words[1..])
            .map(move |(low, high)| low >> shift | high << 1 << (WORD - 1 - shift))
    }
}

pub struct NumberLanes<S>(PhantomData<S>);

impl<S: Negamax> Lanes for NumberLanes<S> {
    type Word = S;
    const LANES_PER_WORD: usize = 1;

    fn length(lanes: usize) -> usize {
        lanes.next_multiple_of(WORD)
    }

    fn mask(bits: &Bits) -> Vec<S> {
        let lanes = 0..bits.words().len() * WORD;
        lanes.map(|lane| if bits.contains(lane) { S::max_value() } else { S::zero() }).collect()
    }

    #[inline(always)]
    fn clear(slab: &mut [S], lane: usize) {
        slab[lane] = S::zero();
    }

    #[inline(always)]
    fn join_lane(slab: &mut [S], lane: usize, from: &[S], from_lane: usize) {
        slab[lane] = slab[lane].max(from[from_lane]);
    }

    #[inline(always)]
    fn join(a: S, b: S) -> S {
        a.max(b)
    }

    #[inline(always)]
    fn words_from(padded: &[S], first: usize, length: usize) -> impl Iterator<Item = S> {
        padded[first..][..length].iter().copied()
    }
}
