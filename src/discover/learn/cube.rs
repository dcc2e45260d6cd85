//! The search for one line's condition: a *cube*, or conjunction of tests, around a seed example.

use std::sync::Arc;

use fastrand::Rng;

use super::pool::{FAR, number_cost};
use super::study::{Study, Test};
use crate::discover::set::Set;
use crate::simd::vectorised;

/// What a line costs before its tests.
pub const LINE_COST: f32 = 3.0;
/// The share of a feature's cost that is paid at each use, and not just the first.
pub const REUSE: f32 = 0.6;
const MOST_TESTS: usize = 14;
/// No test is worth replacing by a cheaper one if it costs less than this.
const PLAIN_PRICE: f32 = 3.2;

/// A test and the examples that pass it.
#[derive(Clone)]
pub struct Face {
    pub test: Test,
    pub passing: Arc<Set>,
}

impl Face {
    pub fn new(study: &Study, test: Test) -> Face {
        Face { test, passing: study.passing(test).into() }
    }

    /// Where its feature is in use anyway.
    pub fn cost(&self, study: &Study) -> f32 {
        REUSE * study.pool.costs[self.test.feature] + self.test.own_cost(&study.pool)
    }
}

/// The members of `set` that pass every face.
pub fn inside<'f>(set: &Set, faces: impl IntoIterator<Item = &'f Face>) -> Set {
    let mut set = set.clone();
    faces.into_iter().for_each(|face| set.keep(&face.passing));
    set
}

/// Seeks a cheap cube that has the seed, as much of `wanted` as it can, and nothing of `barred`.
pub struct Hunt<'a> {
    pub study: &'a Study,
    pub seed: usize,
    pub wanted: &'a Set,
    pub barred: &'a Set,
    /// By feature, what using it costs now.
    pub prices: &'a [f32],
    /// The features to grow a cube from. Any other comes in only in place of some of these.
    pub vocabulary: &'a [usize],
    /// The power to which coverage is raised before it is set against cost.
    pub greed: i32,
    pub rng: &'a mut Rng,
}

/// A value's place in a table of all 256.
fn slot(value: i8) -> usize {
    usize::from(value as u8 ^ 0x80)
}

impl Hunt<'_> {
    /// Starts from the faces of `cube`, which the seed must pass. `None` if no feature tells the
    /// seed from some barred example.
    pub fn run(&mut self, mut cube: Vec<Face>) -> Option<Vec<Face>> {
        self.grow(&mut cube)?;
        for _ in 0..3 {
            if !self.improve(&mut cube) {
                break;
            }
        }
        Some(cube)
    }

    fn price(&self, test: Test) -> f32 {
        self.prices[test.feature] + test.own_cost(&self.study.pool)
    }

    fn cost(&self, cube: &[Face]) -> f32 {
        LINE_COST + cube.iter().map(|face| self.price(face.test)).sum::<f32>()
    }

    fn merit(&self, cube: &[Face]) -> f32 {
        let share = inside(self.wanted, cube).count() as f32 / self.wanted.count() as f32;
        // Leaving nothing over saves a whole line.
        share.powi(self.greed) * if share == 1.0 { 2.0 } else { 1.0 } / self.cost(cube)
    }

    /// Adds faces until nothing barred is left inside.
    fn grow(&mut self, cube: &mut Vec<Face>) -> Option<()> {
        let (mut wanted, mut barred) = (inside(self.wanted, &*cube), inside(self.barred, &*cube));
        while let Some(intruder) = { barred.iter().next() } {
            let sharpest = self.sharpest(&wanted, &barred).filter(|_| cube.len() < MOST_TESTS);
            let test = sharpest.or_else(|| {
                let only = Set::from_fn(self.study.examples.len(), |index| index == intruder);
                self.closing(&wanted, &only, LINE_COST, &[])
            })?;
            let face = Face::new(self.study, test);
            wanted.keep(&face.passing);
            barred.keep(&face.passing);
            cube.push(face);
        }
        Some(())
    }

    /// The test of the vocabulary that gains the most information for its price.
    fn sharpest(&mut self, wanted: &Set, barred: &Set) -> Option<Test> {
        const SAMPLE: usize = 128;
        let samples = [wanted, barred].map(|set| set.spread(SAMPLE, self.rng));
        let [goods, bads] = [0, 1].map(|side| samples[side].len() as f32);
        let odds = barred.count() as f32 / bads / (wanted.count() as f32 / goods);
        let impurity = |good: f32, bad: f32| (odds * (bad + 0.3) / good).ln_1p();
        let before = impurity(goods, bads);
        let mut best = (0.0, None);
        for &feature in self.vocabulary {
            let column = self.study.column(feature);
            let own = column[self.seed];
            let (mut counts, mut least, mut most) = ([[0u8; 2]; 256], own, own);
            for (side, sample) in samples.iter().enumerate() {
                for value in sample.iter().map(|&index| column[index]) {
                    counts[slot(value)][side] += 1;
                    (least, most) = (least.min(value), most.max(value));
                }
            }
            let luck = 0.8 + 0.4 * self.rng.f32();
            let mut offer = |low: i8, high: i8, negated: bool, [good, bad]: [f32; 2]| {
                let good = good.max(0.5);
                if bad < bads && luck * good * before > best.0 && (low != high || low.abs() != FAR)
                {
                    let test = Test { feature, low, high, negated };
                    let score = luck * good * (before - impurity(good, bad)) / self.price(test);
                    if score > best.0 {
                        best = (score, Some(test));
                    }
                }
            };
            let at = |value: i8| counts[slot(value)].map(f32::from);
            offer(own, own, false, at(own));
            let mut below = [0.0; 2];
            for value in least..=most {
                let here = at(value);
                if here[1] > 0.0 && value != own {
                    let through = [below[0] + here[0], below[1] + here[1]];
                    match value > own {
                        true if value - 1 > -FAR => offer(-FAR, value - 1, false, below),
                        false if value + 1 < FAR => {
                            offer(value + 1, FAR, false, [goods - through[0], bads - through[1]]);
                        }
                        _ => (),
                    }
                    if 4.0 * here[1] > bads {
                        offer(value, value, true, [goods - here[0], bads - here[1]]);
                    }
                }
                below = [below[0] + here[0], below[1] + here[1]];
            }
        }
        best.1
    }

    /// Tries to do without each face, and to put one in place of one, two or three.
    fn improve(&mut self, cube: &mut Vec<Face>) -> bool {
        let (mut merit, mut improved) = (self.merit(cube), false);
        self.rng.shuffle(cube);
        let singles = cube.len();
        let groups = [0, 0, 1, 4, 7].get(singles).copied().unwrap_or(2 * singles);
        for attempt in 0..singles + groups {
            let count = if attempt < singles { 1 } else { 2 + usize::from(attempt % 4 == 2) };
            if count > cube.len() {
                continue;
            }
            match count {
                1 => cube.rotate_left(1),
                _ => self.rng.shuffle(cube),
            }
            let (dropped, mut rest) = (&cube[..count], cube[count..].to_vec());
            let (wanted, barred) = (inside(self.wanted, &rest), inside(self.barred, &rest));
            let mut rivals = Vec::new();
            if !barred.is_empty() {
                let dropped: Vec<usize> = dropped.iter().map(|face| face.test.feature).collect();
                let (kept, at_most) = (inside(&wanted, &cube[..count]).count(), wanted.count());
                let is_plain = self.price(cube[0].test) < PLAIN_PRICE;
                if count == 1 && kept == at_most && is_plain {
                    continue;
                }
                if count == 1 && kept * 10 < at_most * 9 {
                    let mut regrown = rest.clone();
                    rivals.extend(self.grow(&mut regrown).map(|()| regrown));
                }
                if let Some(test) = self.closing(&wanted, &barred, self.cost(&rest), &dropped) {
                    rest.push(Face::new(self.study, test));
                    rivals.push(rest);
                }
            } else {
                rivals.push(rest);
            }
            for rival in rivals {
                let rival_merit = self.merit(&rival);
                if rival_merit > merit * 1.0001 {
                    (*cube, merit, improved) = (rival, rival_merit, true);
                }
            }
        }
        improved
    }

    /// The best single test of the whole pool that shuts out all of `barred`. The `likely`
    /// features are tried in any case.
    fn closing(
        &mut self,
        wanted: &Set,
        barred: &Set,
        rest_cost: f32,
        likely: &[usize],
    ) -> Option<Test> {
        const SCREENED: usize = 40;
        const FEW: usize = 10;
        const PLAINEST: usize = 384;
        const TRIED: usize = 20;
        const COMPARED: usize = 4;
        let study = self.study;
        let rows = |indices: Vec<usize>| -> Vec<&[i8]> {
            indices.into_iter().map(|index| study.row(index)).collect()
        };
        // Among thousands of features, some odd one fits any handful of examples.
        let width =
            if wanted.count() < FEW { study.pool.len().min(PLAINEST) } else { study.pool.len() };
        let own = &study.row(self.seed)[..width];
        let (up, down) = free_arcs(own, &rows(barred.spread(SCREENED, self.rng)));
        let mut some_wanted = rows(wanted.spread(SCREENED, self.rng));
        some_wanted.push(own);
        let worth: Vec<f32> =
            (0..=some_wanted.len()).map(|count| count.pow(self.greed as u32) as f32).collect();
        let (mut ranked, mut bar) = (Vec::new(), 0.0f32);
        for (feature, count) in count_within(own, &up, &down, &some_wanted).into_iter().enumerate()
        {
            let (worth, cost) = (worth[usize::from(count)], rest_cost + self.prices[feature]);
            if up[feature] > 0 && worth > bar * cost {
                let (up, down) = (i32::from(up[feature]), 256 - i32::from(down[feature]));
                let bound = i32::from(own[feature]) + if up < down { up - 1 } else { 1 - down };
                let rank = worth
                    / (cost + number_cost(bound.abs().min(i32::from(own[feature]).abs() + 1)));
                ranked.push((rank, feature));
                bar = bar.max(0.7 * rank);
            }
        }
        let by_rank = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if ranked.len() > TRIED {
            ranked.select_nth_unstable_by(TRIED, by_rank);
            ranked.truncate(TRIED);
        }
        ranked.sort_unstable_by(by_rank);
        let (wanted, barred) = (wanted.spread(1000, self.rng), Vec::from_iter(barred.iter()));
        let exact = |feature: usize| self.closing_on(feature, &wanted, &barred, rest_cost);
        let screened = ranked.iter().filter_map(|&(_, feature)| exact(feature)).take(COMPARED);
        let found = screened.chain(likely.iter().filter_map(|&feature| exact(feature)));
        found.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, test)| test)
    }

    /// The best test on one feature that shuts out all of `barred`, and its merit.
    fn closing_on(
        &self,
        feature: usize,
        wanted: &[usize],
        barred: &[usize],
        rest_cost: f32,
    ) -> Option<(f32, Test)> {
        let column = self.study.column(feature);
        let own = column[self.seed];
        let (mut low, mut high, mut least, mut most) = (-FAR, FAR, FAR, -FAR);
        for value in barred.iter().map(|&index| column[index]) {
            match value.cmp(&own) {
                std::cmp::Ordering::Less => low = low.max(value + 1),
                std::cmp::Ordering::Greater => high = high.min(value - 1),
                std::cmp::Ordering::Equal => return None,
            }
            (least, most) = (least.min(value), most.max(value));
        }
        let values = || wanted.iter().map(|&index| column[index]);
        let within = values().filter(|value| (low..=high).contains(value));
        let (first, last) =
            within.fold((own, own), |(first, last), value| (first.min(value), last.max(value)));
        // Between the last wanted value and the first barred one, the smallest number is the best.
        let is_residue = self.study.pool.features[feature].modulus.is_some();
        let test = |low, high, negated| Test { feature, low, high, negated };
        let plain = test(
            if least > own {
                -FAR
            } else if is_residue {
                low
            } else {
                0.clamp(low, first)
            },
            if most < own {
                FAR
            } else if is_residue {
                high
            } else {
                0.clamp(last, high)
            },
            false,
        );
        let is_exact = |test: &Test| {
            let is_open = *test == plain && (least > own || most < own);
            let bounds = [test.low, test.high].iter().filter(|bound| bound.abs() != FAR).count();
            bounds == 2 - usize::from(is_open) && test.passes(own)
        };
        let rated = |test: Test| {
            let count = values().filter(|&value| test.passes(value)).count();
            let bonus = if count == wanted.len() { 1.5 } else { 1.0 };
            ((count as f32).powi(self.greed) * bonus / (rest_cost + self.price(test)), test)
        };
        let tests = [plain, test(own, own, false), test(least, most, true)];
        tests.into_iter().filter(is_exact).map(rated).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

vectorised! {
    /// By feature, how far above `own` the first and the last of the rows lie, counting round from
    /// 127 to -128. Values beyond the last or before the first are free of rows.
    fn free_arcs(own: &[i8], rows: &[&[i8]]) -> (Vec<u8>, Vec<u8>) {
        let (mut first, mut last) = (vec![u8::MAX; own.len()], vec![0; own.len()]);
        for row in rows {
            for (((first, last), own), value) in first.iter_mut().zip(&mut last).zip(own).zip(*row) {
                let above = value.wrapping_sub(*own) as u8;
                (*first, *last) = (above.min(*first), above.max(*last));
            }
        }
        (first, last)
    }
}

vectorised! {
    /// By feature, how many of at most 255 rows lie in the arcs that [`free_arcs`] gave.
    fn count_within(own: &[i8], first: &[u8], last: &[u8], rows: &[&[i8]]) -> Vec<u8> {
        let mut counts = vec![0u8; own.len()];
        for row in rows {
            let arcs = first.iter().zip(last).zip(own);
            for ((count, ((first, last), own)), value) in counts.iter_mut().zip(arcs).zip(*row) {
                let above = value.wrapping_sub(*own) as u8;
                *count = count.wrapping_add(u8::from((above < *first) | (above > *last)));
            }
        }
        counts
    }
}
