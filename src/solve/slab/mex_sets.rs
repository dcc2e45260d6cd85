//! Sets of Grundy values that last from one position to the next, and the mex of their union. They are
//! bits, unlike a [`Mex`](crate::solve::mex::Mex), so that a union takes a word at a time.

use crate::position::{WORD, set_bit};

/// Many sets of the numbers below one bound, side by side.
pub struct MexSets {
    /// The words in a set.
    width: usize,
    bits: Vec<u64>,
    /// By set: how many of its first words are full, and after how many the rest are empty.
    full: Vec<u32>,
    used: Vec<u32>,
    /// By set and number: how often it was inserted. Empty if nothing is ever removed.
    counts: Vec<u32>,
}

impl MexSets {
    pub fn new(sets: usize, bound: usize, can_remove: bool) -> Self {
        let width = bound / WORD + 1;
        Self {
            width,
            bits: vec![0; sets * width],
            full: vec![0; sets],
            used: vec![0; sets],
            counts: vec![0; if can_remove { sets * width * WORD } else { 0 }],
        }
    }

    pub fn bytes_per_set(bound: u128, can_remove: bool) -> u128 {
        let word = size_of::<u64>() + if can_remove { WORD * size_of::<u32>() } else { 0 };
        (bound / WORD as u128 + 1) * word as u128 + 2 * size_of::<u32>() as u128
    }

    #[inline]
    pub fn insert(&mut self, set: usize, value: u32) {
        let words = &mut self.bits[set * self.width..][..self.width];
        set_bit(words, value as usize, true);
        self.used[set] = self.used[set].max(value / WORD as u32 + 1);
        while words.get(self.full[set] as usize) == Some(&u64::MAX) {
            self.full[set] += 1;
        }
        if let Some(count) = self.counts.get_mut(set * self.width * WORD + value as usize) {
            *count += 1;
        }
    }

    /// Undoes one insertion.
    #[inline]
    pub fn remove(&mut self, set: usize, value: u32) {
        let index = set * self.width * WORD + value as usize;
        self.counts[index] -= 1;
        if self.counts[index] == 0 {
            set_bit(&mut self.bits, index, false);
            self.full[set] = self.full[set].min(value / WORD as u32);
        }
    }

    #[inline]
    pub fn clear(&mut self, set: usize) {
        let first = set * self.width;
        let end = first + std::mem::take(&mut self.used[set]) as usize;
        self.bits[first..end].fill(0);
        self.counts.get_mut(first * WORD..end * WORD).unwrap_or_default().fill(0);
        self.full[set] = 0;
    }
}

/// The least number that is in none of some sets, each given by its number among its own. They have
/// one bound, and it is below that.
#[inline]
pub fn mex<'s>(sets: impl Iterator<Item = (&'s MexSets, usize)> + Clone) -> u32 {
    let mut word = sets.clone().map(|(sets, set)| sets.full[set]).max().unwrap_or(0);
    loop {
        let words = sets.clone().map(|(sets, set)| sets.bits[set * sets.width + word as usize]);
        match words.fold(0, |union, word| union | word) {
            u64::MAX => word += 1,
            union => return word * WORD as u32 + union.trailing_ones(),
        }
    }
}
