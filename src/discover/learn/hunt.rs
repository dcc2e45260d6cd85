//! The search for one line's condition: a cube around a seed example.

use fastrand::Rng;

use super::closing::Closing;
use super::face::{Face, LINE_COST, Market, Offer, inside};
use super::invent;
use super::sharpest::sharpest;
use super::test::Test;
use crate::discover::set::Set;

const MOST_TESTS: usize = 14;
/// No test is worth replacing by a cheaper one if it costs less than this.
const PLAIN_PRICE: f32 = 3.2;

/// Seeks a cheap cube that has the seed, as much of `wanted` as it can, and nothing of `barred`.
pub struct Hunt<'a> {
    pub market: &'a Market<'a>,
    pub seed: usize,
    pub wanted: &'a Set,
    pub barred: &'a Set,
    /// The features to grow a cube from. Any other comes in only in place of some of these.
    pub vocabulary: &'a [Offer],
    /// The power to which coverage is raised before it is set against cost.
    pub greed: i32,
    /// Whether it may go beyond the pool and the features in use.
    pub invents: bool,
    pub rng: &'a mut Rng,
}

impl Hunt<'_> {
    /// Starts from the faces of `cube`, which the seed must pass. `None` if no feature tells the
    /// seed from some barred example.
    pub fn run(&mut self, mut cube: Vec<Face>) -> Option<Vec<Face>> {
        self.grow(&mut cube, &[])?;
        for _ in 0..3 {
            if !self.improve(&mut cube) {
                break;
            }
        }
        Some(cube)
    }

    fn price(&self, test: Test) -> f32 {
        self.market.price(test.feature) + test.own_cost()
    }

    fn cost(&self, cube: &[Face]) -> f32 {
        LINE_COST + cube.iter().map(|face| self.price(face.test)).sum::<f32>()
    }

    fn merit(&self, cube: &[Face]) -> f32 {
        let share = inside(self.wanted, cube).count() as f32 / self.wanted.count() as f32;
        // Leaving nothing over saves a whole line.
        share.powi(self.greed) * if share == 1.0 { 2.0 } else { 1.0 } / self.cost(cube)
    }

    fn closing(
        &mut self,
        wanted: &Set,
        barred: &Set,
        rest: &[Face],
        likely: &[Offer],
    ) -> Option<Test> {
        let Hunt { market, seed, greed, .. } = *self;
        Closing { market, seed, greed, rest_cost: self.cost(rest) }
            .best(wanted, barred, likely, self.rng)
    }

    /// Adds faces, of the vocabulary or of some `more`, until nothing barred is left inside.
    fn grow(&mut self, cube: &mut Vec<Face>, more: &[Offer]) -> Option<()> {
        let study = self.market.study;
        let (mut wanted, mut barred) = (inside(self.wanted, &*cube), inside(self.barred, &*cube));
        while let Some(intruder) = { barred.iter().next() } {
            let offers = self.vocabulary.iter().chain(more);
            let sharpest = sharpest((self.seed, &wanted, &barred), offers, self.rng);
            let test = sharpest.filter(|_| cube.len() < MOST_TESTS).or_else(|| {
                let only = Set::from_fn(study.examples.len(), |index| index == intruder);
                self.closing(&wanted, &only, &[], &[])
            })?;
            let face = Face::new(study, test);
            wanted.keep(&face.passing);
            barred.keep(&face.passing);
            cube.push(face);
        }
        Some(())
    }

    /// Tries to do without each face, and to put others in place of one, two or three.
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
            for rival in self.rivals(&cube[..count], &cube[count..]) {
                let rival_merit = self.merit(&rival);
                if rival_merit > merit * 1.0001 {
                    (*cube, merit, improved) = (rival, rival_merit, true);
                }
            }
        }
        improved
    }

    /// Cubes that have the `rest` of one, and not its `dropped` faces.
    fn rivals(&mut self, dropped: &[Face], rest: &[Face]) -> Vec<Vec<Face>> {
        let (market, study) = (self.market, self.market.study);
        let (wanted, barred) = (inside(self.wanted, rest), inside(self.barred, rest));
        if barred.is_empty() {
            return vec![rest.to_vec()];
        }
        let (kept, at_most) = (inside(&wanted, dropped).count(), wanted.count());
        if matches!(dropped, [only] if kept == at_most && self.price(only.test) < PLAIN_PRICE) {
            return Vec::new();
        }
        let is_cramped = kept * 10 < at_most * 9;
        let mut likely = Vec::new();
        if self.invents && (is_cramped || dropped.len() > 1) && self.rng.u8(..3) == 0 {
            let task = (self.seed, &wanted, &barred);
            let invented = invent::features(study, task, (dropped, rest), self.rng);
            likely.extend(invented.into_iter().map(|feature| market.offer(feature)));
        }
        let mut rivals = Vec::new();
        if is_cramped && (dropped.len() == 1 || !likely.is_empty()) {
            let mut regrown = rest.to_vec();
            rivals.extend(self.grow(&mut regrown, &likely).map(|()| regrown));
        }
        likely.extend(dropped.iter().map(|face| market.offer(face.test.feature)));
        if let Some(test) = self.closing(&wanted, &barred, rest, &likely) {
            rivals.push([rest, &[Face::new(study, test)]].concat());
        }
        rivals
    }
}
