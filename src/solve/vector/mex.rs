//! The minimum excludant of the Grundy values that a position's moves lead to.

use super::offer::Offer;
use crate::simd::vectorised;

/// Marking a move costs about as much as searching this many.
const SEARCHED_PER_MARK: usize = 32;
const FIRST_MARKED: usize = 512;
/// How many moves are compared between two looks at whether one matched.
const BLOCK: usize = 256;

/// The ways to split a heap: one part rises through the first list while the other falls through
/// the second.
#[derive(Clone, Copy)]
pub struct Splits<'a, C> {
    pub rising: &'a [C],
    pub falling: &'a [C],
}

/// A set of values that is emptied by changing its stamp.
#[derive(Default)]
pub struct Excluded {
    stamps: Vec<u32>,
    stamp: u32,
}

impl Excluded {
    /// Empties it, for sums of values that are at most `greatest`.
    #[inline]
    pub fn reset(&mut self, greatest: usize) {
        let room = (greatest + 1).next_power_of_two() + 1;
        if self.stamps.len() < room || self.stamp == u32::MAX {
            *self = Self { stamps: vec![0; room], stamp: 0 };
        }
        self.stamp += 1;
    }

    #[inline(always)]
    pub fn mark<C: Offer>(&mut self, value: C) {
        self.stamps[value.into() as usize] = self.stamp;
    }

    /// Marks the first so many, and leaves the others.
    fn mark_splits<C: Offer>(&mut self, splits: &mut Splits<C>, count: usize) {
        let count = count.min(splits.rising.len());
        let (rising, further) = splits.rising.split_at(count);
        let (earlier, falling) = splits.falling.split_at(splits.falling.len() - count);
        let stamps = &mut self.stamps[..];
        for (&a, &b) in rising.iter().zip(falling.iter().rev()) {
            stamps[(a ^ b).into() as usize] = self.stamp;
        }
        *splits = Splits { rising: further, falling: earlier };
    }

    /// Of what is marked and of the splits. Most splits repeat a few values, so it marks only some,
    /// and searches the rest for each candidate with vector instructions. Each search buys as much
    /// marking as it cost, which bounds the loss where that does not pay.
    pub fn mex<C: Offer>(&mut self, all_splits: &mut [Splits<C>]) -> usize {
        all_splits.iter_mut().for_each(|splits| self.mark_splits(splits, FIRST_MARKED));
        let mut candidate = 0;
        loop {
            candidate +=
                self.stamps[candidate..].iter().take_while(|&&it| it == self.stamp).count();
            let is_reached = all_splits.iter_mut().any(|splits| {
                let searched = search(splits.rising, splits.falling, C::cut(candidate as i64));
                searched.inspect(|it| self.mark_splits(splits, it / SEARCHED_PER_MARK)).is_some()
            });
            if !is_reached {
                return candidate;
            }
            candidate += 1;
        }
    }
}

vectorised! {
    /// How many splits it looked at, if one has the value.
    fn search<C: Offer>(rising: &[C], falling: &[C], value: C) -> Option<usize> {
        let mut blocks = rising.chunks(BLOCK).zip(falling.rchunks(BLOCK));
        let has_value = |(rising, falling): (&[C], &[C])| {
            let differences = rising.iter().zip(falling.iter().rev()).map(|(&a, &b)| a ^ b ^ value);
            differences.fold(C::max_value(), C::min).is_zero()
        };
        blocks.position(has_value).map(|block| (block + 1) * BLOCK)
    }
}
