//! The minimum excludant where moves split a heap in every way.

use super::offer::Offer;
use crate::simd::vectorised;
use crate::solve::mex::Mex;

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

impl<C: Offer> Splits<'_, C> {
    /// Marks the first so many, and keeps the others.
    fn mark(&mut self, marked: &mut Mex, count: usize) {
        let count = count.min(self.rising.len());
        let (rising, further) = self.rising.split_at(count);
        let (earlier, falling) = self.falling.split_at(self.falling.len() - count);
        let parts = rising.iter().zip(falling.iter().rev());
        marked.insert_all(parts.map(|(&a, &b)| (a ^ b).into() as usize));
        *self = Splits { rising: further, falling: earlier };
    }
}

/// Of what is marked and of the splits. Most splits repeat a few values, so it marks only some,
/// and searches the rest for each candidate with vector instructions. Each search buys as much
/// marking as it cost, which bounds the loss where that does not pay.
pub fn mex_with<C: Offer>(marked: &mut Mex, all_splits: &mut [Splits<C>]) -> usize {
    all_splits.iter_mut().for_each(|splits| splits.mark(marked, FIRST_MARKED));
    let mut candidate = 0;
    loop {
        candidate = marked.least_from(candidate);
        let is_reached = all_splits.iter_mut().any(|splits| {
            let searched = search(splits.rising, splits.falling, C::cut(candidate as i64));
            searched.inspect(|it| splits.mark(marked, it / SEARCHED_PER_MARK)).is_some()
        });
        if !is_reached {
            return candidate;
        }
        candidate += 1;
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
