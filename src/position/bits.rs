//! Sets of indices, one bit each. Index `i` is bit `i % 64` of word `i / 64`.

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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn empty(length: usize) -> Self {
        Self(vec![0; length.div_ceil(WORD)])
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
}
