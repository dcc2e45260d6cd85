//! The one literal that finishes a clause, by excluding every negative example that is left.

use fastrand::Rng;

use super::costs::{CandidateFeature, FeatureCosts};
use super::examples::FAR;
use super::literal::ByteLiteral;
use super::screen::{count_free, free_arcs, leaders};
use crate::discover::language::number_cost;
use crate::position::Bits;
use crate::simd::vectorised;

/// The examples of each kind that the whole pool is screened on.
const SCREENED: usize = 40;
/// Among thousands of features, some odd one fits any handful of examples, so for fewer than
/// `FEW` only the `PLAINEST` are looked at.
const FEW: usize = 10;
const PLAINEST: usize = 384;
/// How many of the best at the screening are tried, and how many that succeed are enough.
const TRIED: usize = 20;
const COMPARED: usize = 4;
/// The positive examples on which a literal is rated.
const RATED: usize = 1000;
/// The screening skips features that cannot reach this share of the best rank so far.
const CONTENDING: f32 = 0.7;
/// The merit of a literal that keeps every positive is scaled by this.
const COMPLETE_BONUS: f32 = 1.5;

pub struct LastLiteralSearch<'a> {
    pub costs: &'a FeatureCosts<'a>,
    pub seed: usize,
    /// The power to which coverage is raised before it is set against cost.
    pub greed: i32,
    /// What the conjunction's other literals cost.
    pub rest_cost: f32,
}

impl LastLiteralSearch<'_> {
    /// The `likely` features are tried whatever the screening says.
    pub fn best(
        &self,
        positives: &Bits,
        negatives: &Bits,
        likely: &[CandidateFeature],
        rng: &mut Rng,
    ) -> Option<ByteLiteral> {
        let costs = self.costs;
        let some = [positives, negatives].map(|set| set.sample(SCREENED, rng));
        let screened = self.screen_pool(&some[0], &some[1]);
        let rated = costs.invented.iter().enumerate().filter(|_| some[0].len() >= FEW);
        let rated = rated
            .filter_map(|(at, candidate)| Some((self.on(candidate, &some[0], &some[1])?.0, at)));
        let invented = leaders(rated.collect(), 2).map(|at| &costs.invented[at]);

        let positives = positives.sample(RATED, rng);
        let negatives = Vec::from_iter(negatives.iter());
        let exact = |candidate: &CandidateFeature| self.on(candidate, &positives, &negatives);
        let pooled =
            screened.filter_map(|place| exact(&costs.candidate(costs.data.pool.features[place])));
        let found = pooled.take(COMPARED).chain(likely.iter().chain(invented).filter_map(exact));
        found.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, test)| test)
    }

    /// Places in the pool, the likeliest first.
    fn screen_pool(
        &self,
        positives: &[usize],
        negatives: &[usize],
    ) -> impl Iterator<Item = usize> + use<> {
        let FeatureCosts { data, prices, .. } = self.costs;
        let rows = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| data.row(index)));
        let width = if positives.len() < FEW { PLAINEST } else { usize::MAX }.min(data.pool.len());
        let own = &data.row(self.seed)[..width];
        let arcs = free_arcs(own, &rows(negatives));
        let mut positives = rows(positives);
        positives.push(own);
        let worth =
            Vec::from_iter((0..=positives.len()).map(|count| count.pow(self.greed as u32) as f32));
        let mut ranked = Vec::new();
        let mut bar = 0.0f32;
        for (place, count) in count_free(own, &arcs, &positives).into_iter().enumerate() {
            let worth = worth[usize::from(count)];
            let cost = self.rest_cost + prices[place];
            if arcs.first[place] > 0 && worth > bar * cost {
                let up = i32::from(arcs.first[place]);
                let down = 256 - i32::from(arcs.last[place]);
                let own = i32::from(own[place]);
                let bound = own + if up < down { up - 1 } else { 1 - down };
                let rank = worth / (cost + number_cost(bound.abs().min(own.abs() + 1)));
                ranked.push((rank, place));
                bar = bar.max(CONTENDING * rank);
            }
        }
        leaders(ranked, TRIED)
    }

    /// The best test on one feature, and its merit.
    fn on(
        &self,
        candidate: &CandidateFeature,
        positives: &[usize],
        negatives: &[usize],
    ) -> Option<(f32, ByteLiteral)> {
        let feature = candidate.feature;
        let column = &*candidate.column;
        let own = column[self.seed];
        let gather = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| column[index]));
        let mut margin = Margin { low: -FAR, high: FAR, least: FAR, most: -FAR };
        for some in negatives.chunks(256) {
            margin = narrowed(margin, own, &gather(some))?;
        }
        let Margin { low, high, least, most } = margin;
        let values = gather(positives);
        let (first, last) = span_within(&values, own, low, high);
        // Between the last positive value and the first negative one, the smallest number is the
        // best.
        let (low, high) = match feature.modulus {
            Some(_) => (low, high),
            None => (0.clamp(low, first), 0.clamp(last, high)),
        };
        let test = |low, high, negated| ByteLiteral { feature, low, high, negated };
        let plain =
            test(if least > own { -FAR } else { low }, if most < own { FAR } else { high }, false);
        let is_exact = |test: &ByteLiteral| {
            let is_open = *test == plain && (least > own || most < own);
            let bounds = [test.low, test.high].iter().filter(|bound| bound.abs() != FAR).count();
            bounds == 2 - usize::from(is_open) && test.passes(own)
        };
        let rated = |test: ByteLiteral| {
            let count = count_passing(&values, test);
            let bonus = if count == positives.len() { COMPLETE_BONUS } else { 1.0 };
            let cost = self.rest_cost + candidate.price + test.own_cost();
            ((count as f32).powi(self.greed) * bonus / cost, test)
        };
        let tests = [plain, test(own, own, false), test(least, most, true)];
        tests.into_iter().filter(is_exact).map(rated).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The values around the seed's that no negative example has, and the span of those that they do.
#[derive(Clone, Copy)]
struct Margin {
    low: i8,
    high: i8,
    least: i8,
    most: i8,
}

vectorised! {
    /// `None` if one of the `negatives` values is the seed's `own`.
    fn narrowed(margin: Margin, own: i8, negatives: &[i8]) -> Option<Margin> {
        let Margin { mut low, mut high, mut least, mut most } = margin;
        let mut clashes = false;
        for &value in negatives {
            low = low.max(if value < own { value.wrapping_add(1) } else { -FAR });
            high = high.min(if value > own { value.wrapping_sub(1) } else { FAR });
            least = least.min(value);
            most = most.max(value);
            clashes |= value == own;
        }
        (!clashes).then_some(Margin { low, high, least, most })
    }
}

vectorised! {
    fn span_within(values: &[i8], own: i8, low: i8, high: i8) -> (i8, i8) {
        let within = values.iter().map(|&value| if (low <= value) & (value <= high) { value } else { own });
        within.fold((own, own), |(first, last), value| (first.min(value), last.max(value)))
    }
}

vectorised! {
    fn count_passing(values: &[i8], test: ByteLiteral) -> usize {
        let ByteLiteral { low, high, negated, .. } = test;
        let within: u16 = values.iter().map(|&value| u16::from((low <= value) & (value <= high))).sum();
        if negated { values.len() - usize::from(within) } else { within.into() }
    }
}
