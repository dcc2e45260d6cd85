//! Estimates how often keys come again, by adaptive sampling: it counts those whose hashes end in
//! so many zeros, and asks for one more whenever it holds too many.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

const MOST_HELD: usize = 1024;

#[derive(Default)]
pub struct Repeats {
    counts: FxHashMap<u64, u64>,
    total: u64,
    zeros: u32,
}

fn is_sampled(key: u64, zeros: u32) -> bool {
    FxBuildHasher.hash_one(key).trailing_zeros() >= zeros
}

impl Repeats {
    pub fn add(&mut self, keys: &[u64]) {
        for &key in keys {
            if !is_sampled(key, self.zeros) {
                continue;
            }
            *self.counts.entry(key).or_default() += 1;
            self.total += 1;
            if self.counts.len() > MOST_HELD {
                self.zeros += 1;
                self.counts.retain(|&key, _| is_sampled(key, self.zeros));
                self.total = self.counts.values().sum();
            }
        }
    }

    /// How many times a key has come, on average.
    pub fn mean(&self) -> f64 {
        self.total as f64 / self.counts.len().max(1) as f64
    }
}
