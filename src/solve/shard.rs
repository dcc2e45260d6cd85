//! Splits a sweep into shares of about equal cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use super::Settings;

/// One of `count` shares.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        let numbers =
            text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
        match numbers {
            Some((index @ 1.., count)) if index <= count => Ok(Shard { index: index - 1, count }),
            _ => Err("write I/N with I from 1 to N, as in 2/8"),
        }
    }
}

impl Settings {
    /// Deals out the boards, the costliest first, each to the share that has least so far. Nothing
    /// of the machine counts, so that every machine deals alike.
    pub fn keep_shard(&mut self, shard: Shard) {
        let mut order: Vec<usize> = (0..self.settings.len()).collect();
        order.sort_by_cached_key(|&setting| Reverse(self.cost(&self.settings[setting])));
        let shares = 0..shard.count.min(order.len());
        let mut loads: BinaryHeap<_> = shares.map(|share| Reverse((0u128, share))).collect();
        let mut is_kept = vec![false; order.len()];
        for setting in order {
            if let Some(mut least) = loads.peek_mut() {
                let Reverse((load, share)) = &mut *least;
                *load = load.saturating_add(self.cost(&self.settings[setting]));
                is_kept[setting] = *share == shard.index;
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.settings.retain(|_| is_kept.next() == Some(true));
    }
}
