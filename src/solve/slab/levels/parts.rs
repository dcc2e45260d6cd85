//! Coarse sets of a slab's words, which say where a pass has work.

use std::ops::Range;

use crate::position::WORD;

/// Spans are a multiple of this many words where they can be, as loops over vectors are. The tests
/// split their small slabs too.
const SPAN: usize = if cfg!(test) { 1 } else { 16 };

/// A split of a slab's words into at most 64 parts, so that a set of them is one word.
#[derive(Clone, Copy)]
pub struct Parts {
    words: usize,
    /// A part has 2 to this power of words.
    pub scale: u32,
}

impl Parts {
    #[inline(always)]
    pub fn new(words: usize) -> Self {
        Self { words, scale: words.div_ceil(WORD).next_power_of_two().ilog2() }
    }

    pub fn all(self) -> u64 {
        !self.at_or_after(self.words)
    }

    pub fn of_lane(self, lane: usize) -> u64 {
        1 << ((lane / WORD) >> self.scale)
    }

    /// The fewest words that a change costs a pass.
    pub fn least_span(self) -> usize {
        self.words.min(SPAN.max(1 << self.scale))
    }

    /// The parts that start at this word or later.
    #[inline(always)]
    pub fn at_or_after(self, word: usize) -> u64 {
        u64::MAX.unbounded_shl(self.count(word) as u32)
    }

    #[inline(always)]
    fn count(self, words: usize) -> usize {
        (words + (1 << self.scale) - 1) >> self.scale
    }

    /// Adds the parts that are within so many words of these.
    #[inline(always)]
    pub fn widened(self, mut parts: u64, words: usize) -> u64 {
        let mut left = self.count(words).min(WORD - 1);
        let mut step = 1;
        while left > 0 {
            parts |= parts << step | parts >> step;
            left -= step;
            step = left.min(2 * step);
        }
        parts
    }

    /// Takes the first few of some parts, and gives a span of words that covers them.
    #[inline(always)]
    pub fn take_span(self, parts: &mut u64) -> Range<usize> {
        let first = |parts: u64| (parts.trailing_zeros() as usize) << self.scale;
        let least = self.least_span();
        let start = first(*parts);
        let mut end = start;
        while *parts != 0 && first(*parts) < end + least {
            end += least;
            *parts &= self.at_or_after(end);
        }
        let excess = end.saturating_sub(self.words);
        start.saturating_sub(excess)..end - excess
    }
}
