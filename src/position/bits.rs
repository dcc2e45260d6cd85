//! Sets of indices, one bit each. Index `i` is bit `i % 64` of word `i / 64`.

use std::ops::{BitAnd, Sub};

use fastrand::Rng;

use crate::simd::vectorised;

/// The bits in a word.
pub const WORD: usize = 64;

#[inline(always)]
pub fn bit(words: &[u64], index: usize) -> bool {
    words[index / WORD] >> (index % WORD) & 1 == 1
}

#[inline(always)]
pub fn set_bit(words: &mut [u64], index: usize, value: bool) {
    let word = &mut words[index / WORD];
    *word = *word & !(1 << (index % WORD)) | u64::from(value) << (index % WORD);
}

#[inline(always)]
pub fn flip_bit(words: &mut [u64], index: usize) {
    words[index / WORD] ^= 1 << (index % WORD);
}

/// The indices that are set, ascending.
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    words.iter().enumerate().flat_map(|(at, &word)| {
        let nonzero = |word: u64| Some(word).filter(|&word| word != 0);
        std::iter::successors(nonzero(word), move |&rest| nonzero(rest & (rest - 1)))
            .map(move |rest| at * WORD + rest.trailing_zeros() as usize)
    })
}

/// A set of the indices below some length.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn empty(length: usize) -> Self {
        Self(vec![0; length.div_ceil(WORD)])
    }

    pub fn full(length: usize) -> Self {
        let mut bits = Self::empty(length);
        bits.insert_range(0..length);
        bits
    }

    pub fn insert_range(&mut self, range: std::ops::Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let count = (WORD - at % WORD).min(range.end - at);
            self.0[at / WORD] |= u64::MAX >> (WORD - count) << (at % WORD);
            at += count;
        }
    }

    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        bit(&self.0, index)
    }

    pub fn set(&mut self, index: usize, value: bool) {
        set_bit(&mut self.0, index, value);
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn from_fn(length: usize, contains: impl Fn(usize) -> bool) -> Bits {
        let word = |first: usize| {
            let indices = first..length.min(first + WORD);
            indices.fold(0, |word, index| word | u64::from(contains(index)) << (index - first))
        };
        Bits((0..length).step_by(WORD).map(word).collect())
    }

    /// The indices of the values from `low` up to `high`, going round from 127 to -128 if need be.
    pub fn within(values: &[i8], low: i8, high: i8) -> Bits {
        Bits(words_within(values, low, high.wrapping_sub(low) as u8))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn intersects(&self, other: &Bits) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn count(&self) -> usize {
        self.count_in(self)
    }

    pub fn count_in(&self, other: &Bits) -> usize {
        common_ones(&self.0, &other.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        ones(&self.0)
    }

    /// A systematic sample: at most `most` members, evenly spread from a random start.
    pub fn sample(&self, most: usize, rng: &mut Rng) -> Vec<usize> {
        let count = self.count();
        if count <= most {
            return self.iter().collect();
        }
        if most == 0 {
            return Vec::new();
        }
        let start = rng.usize(..count);
        let mut members = Vec::with_capacity(most);
        let mut passed = 0;
        let mut next = start / most;
        for (at, &word) in self.0.iter().enumerate() {
            let after = passed + word.count_ones() as usize;
            while next < after {
                let rest = (passed..next).fold(word, |rest, _| rest & (rest - 1));
                members.push(at * WORD + rest.trailing_zeros() as usize);
                next = (start + members.len() * count) / most;
            }
            passed = after;
        }
        members
    }

    pub fn intersect(&mut self, other: &Bits) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= b);
    }

    pub fn retain(&mut self, stays: impl Fn(usize) -> bool) {
        let leaving = Vec::from_iter(self.iter().filter(|&index| !stays(index)));
        leaving.into_iter().for_each(|index| flip_bit(&mut self.0, index));
    }

    pub fn subtract(&mut self, other: &Bits) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= !b);
    }

    /// Agrees with `model` on the members of `part`.
    pub fn copy_within(&mut self, model: &Bits, part: &Bits) {
        let words = self.0.iter_mut().zip(&model.0).zip(&part.0);
        words.for_each(|((own, model), part)| *own = part & model | !part & *own);
    }

    fn combine(&self, other: &Bits, op: impl Fn(u64, u64) -> u64) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(&a, &b)| op(a, b)).collect())
    }
}

impl BitAnd for &Bits {
    type Output = Bits;
    fn bitand(self, other: &Bits) -> Bits {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for &Bits {
    type Output = Bits;
    fn sub(self, other: &Bits) -> Bits {
        self.combine(other, |a, b| a & !b)
    }
}

vectorised! {
    /// How many indices are in both sets.
    pub fn common_ones(a: &[u64], b: &[u64]) -> usize {
        a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }
}

vectorised! {
    fn words_within(values: &[i8], low: i8, span: u8) -> Vec<u64> {
        let mut words = vec![0; values.len().div_ceil(WORD)];
        mark_within(values, low, span, &mut words);
        words
    }
}

/// Gives the `words` a bit for each value, which is set if that is at most `span` above `low`.
#[inline(always)]
pub fn mark_within(values: &[i8], low: i8, span: u8, words: &mut [u64]) {
    // Multiplying by this gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    const AT_ONCE: usize = 16;
    for (words, values) in words.chunks_mut(AT_ONCE).zip(values.chunks(AT_ONCE * WORD)) {
        let mut flags = [0u8; AT_ONCE * WORD];
        let mut bytes = [0u8; AT_ONCE * 8];
        for (flag, value) in flags.iter_mut().zip(values) {
            *flag = u8::from(value.wrapping_sub(low) as u8 <= span);
        }
        for (byte, &eight) in bytes.iter_mut().zip(flags.as_chunks().0) {
            *byte = (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as u8;
        }
        for (word, &eight) in words.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(eight);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_and_samples_agree_with_plain_loops() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..200 {
            let values: Vec<i8> = (0..rng.usize(1..300)).map(|_| rng.i8(..)).collect();
            let low = rng.i8(..);
            let high = rng.i8(..);
            let inside = |index: usize| match (low <= values[index], values[index] <= high) {
                (above, below) if low <= high => above && below,
                (above, below) => above || below,
            };
            let set = Bits::within(&values, low, high);
            assert_eq!(set, Bits::from_fn(values.len(), inside));
            let most = rng.usize(1..40);
            let some = set.sample(most, &mut rng);
            assert_eq!(some.len(), most.min(set.count()));
            assert!(some.is_sorted_by(|a, b| a < b) && some.into_iter().all(inside));
        }
    }
}
