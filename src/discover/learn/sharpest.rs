//! The test that best tells wanted examples from barred ones, if not wholly.

use fastrand::Rng;

use super::face::Offer;
use super::test::Test;
use crate::discover::examples::FAR;
use crate::discover::set::Set;

/// Counts are held in a byte.
const SAMPLE: usize = 80;

/// A value's place in a table of all 256.
fn slot(value: i8) -> usize {
    usize::from(value as u8 ^ 0x80)
}

/// Of the tests that the seed passes, the one that gains the most information for its price.
pub fn sharpest<'o>(
    (seed, wanted, barred): (usize, &Set, &Set),
    offers: impl Iterator<Item = &'o Offer>,
    rng: &mut Rng,
) -> Option<Test> {
    let samples = [wanted, barred].map(|set| set.spread(SAMPLE, rng));
    let [goods, bads] = [0, 1].map(|side| samples[side].len() as f32);
    let odds = barred.count() as f32 / bads / (wanted.count() as f32 / goods);
    let impurity = |good: f32, bad: f32| (odds * (bad + 0.3) / good).ln_1p();
    let before = impurity(goods, bads);
    let mut best = (0.0, None);
    for &Offer { feature, price, ref column } in offers {
        let own = column[seed];
        let (mut counts, mut least, mut most) = ([[0u8; 2]; 256], own, own);
        for (side, sample) in samples.iter().enumerate() {
            for value in sample.iter().map(|&index| column[index]) {
                counts[slot(value)][side] += 1;
                (least, most) = (least.min(value), most.max(value));
            }
        }
        let luck = 0.8 + 0.4 * rng.f32();
        let mut consider = |low: i8, high: i8, negated: bool, [good, bad]: [f32; 2]| {
            let good = good.max(0.5);
            // The logarithm is slow, and `x / (1 + x)` is never more.
            let ratio = odds * (bad + 0.3) / good;
            let at_most = luck * good * (before - ratio / (1.0 + ratio));
            if bad < bads && at_most > best.0 * (price + 1.5) && (low != high || low.abs() != FAR) {
                let test = Test { feature, low, high, negated };
                let score =
                    luck * good * (before - impurity(good, bad)) / (price + test.own_cost());
                if score > best.0 {
                    best = (score, Some(test));
                }
            }
        };
        let at = |value: i8| counts[slot(value)].map(f32::from);
        consider(own, own, false, at(own));
        let mut below = [0.0; 2];
        for value in least..=most {
            let here = at(value);
            if here[1] > 0.0 && value != own {
                let through = [below[0] + here[0], below[1] + here[1]];
                match value > own {
                    true if value - 1 > -FAR => consider(-FAR, value - 1, false, below),
                    false if value + 1 < FAR => {
                        consider(value + 1, FAR, false, [goods - through[0], bads - through[1]]);
                    }
                    _ => (),
                }
                if 4.0 * here[1] > bads {
                    consider(value, value, true, [goods - here[0], bads - here[1]]);
                }
            }
            below = [below[0] + here[0], below[1] + here[1]];
        }
    }
    best.1
}
