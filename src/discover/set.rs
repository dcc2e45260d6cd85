//! Sets of examples, by index.

use std::ops::{BitAnd, Sub};

use fastrand::Rng;

use crate::position::{WORD, bit, flip_bit, ones};
use crate::simd::vectorised;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Set(Vec<u64>);

impl Set {
    pub fn from_fn(length: usize, contains: impl Fn(usize) -> bool) -> Set {
        let word = |first: usize| {
            let indices = first..length.min(first + WORD);
            indices.fold(0, |word, index| word | u64::from(contains(index)) << (index - first))
        };
        Set((0..length).step_by(WORD).map(word).collect())
    }

    /// The indices of the values from `low` up to `high`, going round from 127 to -128 if need be.
    pub fn within(values: &[i8], low: i8, high: i8) -> Set {
        Set(words_within(values, low, high.wrapping_sub(low) as u8))
    }

    pub fn contains(&self, index: usize) -> bool {
        bit(&self.0, index)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn meets(&self, other: &Set) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn count(&self) -> usize {
        self.count_in(self)
    }

    pub fn count_in(&self, other: &Set) -> usize {
        common_ones(&self.0, &other.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        ones(&self.0)
    }

    /// At most `most` members, evenly spread from a random start.
    pub fn spread(&self, most: usize, rng: &mut Rng) -> Vec<usize> {
        let count = self.count();
        if count <= most {
            return self.iter().collect();
        }
        if most == 0 {
            return Vec::new();
        }
        let start = rng.usize(..count);
        let (mut members, mut passed) = (Vec::with_capacity(most), 0);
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

    pub fn keep(&mut self, other: &Set) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= b);
    }

    pub fn retain(&mut self, stays: impl Fn(usize) -> bool) {
        let leaving = Vec::from_iter(self.iter().filter(|&index| !stays(index)));
        leaving.into_iter().for_each(|index| flip_bit(&mut self.0, index));
    }

    pub fn remove(&mut self, other: &Set) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= !b);
    }

    /// Agrees with `model` on the members of `part`.
    pub fn copy(&mut self, model: &Set, part: &Set) {
        let words = self.0.iter_mut().zip(&model.0).zip(&part.0);
        words.for_each(|((own, model), part)| *own = part & model | !part & *own);
    }

    fn combine(&self, other: &Set, op: impl Fn(u64, u64) -> u64) -> Set {
        Set(self.0.iter().zip(&other.0).map(|(&a, &b)| op(a, b)).collect())
    }
}

impl BitAnd for &Set {
    type Output = Set;
    fn bitand(self, other: &Set) -> Set {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for &Set {
    type Output = Set;
    fn sub(self, other: &Set) -> Set {
        self.combine(other, |a, b| a & !b)
    }
}

vectorised! {
    fn common_ones(a: &[u64], b: &[u64]) -> usize {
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
        let (mut flags, mut bytes) = ([0u8; AT_ONCE * WORD], [0u8; AT_ONCE * 8]);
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
    fn ranges_and_spreads_agree_with_plain_loops() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..200 {
            let values: Vec<i8> = (0..rng.usize(1..300)).map(|_| rng.i8(..)).collect();
            let (low, high) = (rng.i8(..), rng.i8(..));
            let inside = |index: usize| match (low <= values[index], values[index] <= high) {
                (above, below) if low <= high => above && below,
                (above, below) => above || below,
            };
            let set = Set::within(&values, low, high);
            assert_eq!(set, Set::from_fn(values.len(), inside));
            let most = rng.usize(1..40);
            let some = set.spread(most, &mut rng);
            assert_eq!(some.len(), most.min(set.count()));
            assert!(some.is_sorted_by(|a, b| a < b) && some.into_iter().all(inside));
        }
    }
}
