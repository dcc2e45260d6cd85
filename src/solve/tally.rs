//! Counts of positions.

use crate::game::{ABSENT, Batch, SCORE_IN_DOUBT};
use crate::simd::vectorised;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// By outcome, with those in doubt last.
    pub counts: [u64; 4],
    /// This and the next are of the values that are known.
    pub longest: Option<u64>,
    pub scores: Option<(i64, i64)>,
}

impl Tally {
    pub fn of(batch: &Batch) -> Tally {
        let scores = batch.scores.and_then(|scores| extreme_scores(batch.outcomes, scores));
        Tally { scores, ..count_lanes(batch) }
    }

    pub fn merge(&mut self, other: &Tally) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.longest = self.longest.max(other.longest);
        self.scores = self.scores.into_iter().chain(other.scores).reduce(hull);
    }

    /// Adds up tallies that are by turn.
    pub fn sum(parts: impl Iterator<Item = [Tally; 2]>) -> [Tally; 2] {
        let mut whole = [Tally::default(); 2];
        for part in parts {
            whole.iter_mut().zip(&part).for_each(|(whole, part)| whole.merge(part));
        }
        whole
    }
}

fn hull(one: (i64, i64), other: (i64, i64)) -> (i64, i64) {
    (one.0.min(other.0), one.1.max(other.1))
}

vectorised! {
    fn count_lanes(batch: &Batch<'_>) -> Tally {
        let mut tally = Tally::default();
        for (outcome, count) in (0..).zip(&mut tally.counts) {
            *count = batch.outcomes.iter().map(|&it| u32::from(it == outcome)).sum::<u32>().into();
        }
        let lanes = batch.outcomes.iter().zip(batch.depths.unwrap_or_default());
        let depths = lanes.map(|(&outcome, &depth)| if outcome == ABSENT { -1 } else { depth });
        tally.longest = depths.fold(-1, i32::max).try_into().ok();
        tally
    }
}

vectorised! {
    fn extreme_scores(outcomes: &[i32], scores: &[i64]) -> Option<(i64, i64)> {
        let mut least = i64::MAX;
        let mut greatest = i64::MIN;
        for (&outcome, &score) in outcomes.iter().zip(scores) {
            let is_known = (outcome != ABSENT) & (score != SCORE_IN_DOUBT);
            least = least.min(if is_known { score } else { i64::MAX });
            greatest = greatest.max(if is_known { score } else { i64::MIN });
        }
        (least <= greatest).then_some((least, greatest))
    }
}
