//! The one test that finishes a cube, by shutting out every barred example that is left.

use fastrand::Rng;

use super::face::{Market, Offer};
use super::screen::{count_free, free_arcs, leaders};
use super::test::Test;
use crate::discover::examples::FAR;
use crate::discover::forms::number_cost;
use crate::discover::set::Set;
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

pub struct Closing<'a> {
    pub market: &'a Market<'a>,
    pub seed: usize,
    /// The power to which coverage is raised before it is set against cost.
    pub greed: i32,
    /// What the cube's other faces cost.
    pub rest_cost: f32,
}

impl Closing<'_> {
    /// The `likely` features are tried whatever the screening says.
    pub fn best(
        &self,
        wanted: &Set,
        barred: &Set,
        likely: &[Offer],
        rng: &mut Rng,
    ) -> Option<Test> {
        let market = self.market;
        let some = [wanted, barred].map(|set| set.spread(SCREENED, rng));
        let screened = self.screen_pool(&some[0], &some[1]);
        let rated = market.invented.iter().enumerate().filter(|_| some[0].len() >= FEW);
        let rated =
            rated.filter_map(|(at, offer)| Some((self.on(offer, &some[0], &some[1])?.0, at)));
        let invented = leaders(rated.collect(), 2).map(|at| &market.invented[at]);

        let (wanted, barred) = (wanted.spread(1000, rng), Vec::from_iter(barred.iter()));
        let exact = |offer: &Offer| self.on(offer, &wanted, &barred);
        let pooled =
            screened.filter_map(|place| exact(&market.offer(market.study.pool.features[place])));
        let found = pooled.take(COMPARED).chain(likely.iter().chain(invented).filter_map(exact));
        found.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, test)| test)
    }

    /// Places in the pool, the likeliest first.
    fn screen_pool(
        &self,
        wanted: &[usize],
        barred: &[usize],
    ) -> impl Iterator<Item = usize> + use<> {
        let Market { study, prices, .. } = self.market;
        let rows =
            |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| study.row(index)));
        let width = if wanted.len() < FEW { PLAINEST } else { usize::MAX }.min(study.pool.len());
        let own = &study.row(self.seed)[..width];
        let (arcs, mut wanted) = (free_arcs(own, &rows(barred)), rows(wanted));
        wanted.push(own);
        let worth =
            Vec::from_iter((0..=wanted.len()).map(|count| count.pow(self.greed as u32) as f32));
        let (mut ranked, mut bar) = (Vec::new(), 0.0f32);
        for (place, count) in count_free(own, &arcs, &wanted).into_iter().enumerate() {
            let (worth, cost) = (worth[usize::from(count)], self.rest_cost + prices[place]);
            if arcs.first[place] > 0 && worth > bar * cost {
                let (up, down) = (i32::from(arcs.first[place]), 256 - i32::from(arcs.last[place]));
                let own = i32::from(own[place]);
                let bound = own + if up < down { up - 1 } else { 1 - down };
                let rank = worth / (cost + number_cost(bound.abs().min(own.abs() + 1)));
                ranked.push((rank, place));
                bar = bar.max(0.7 * rank);
            }
        }
        leaders(ranked, TRIED)
    }

    /// The best test on one feature, and its merit.
    fn on(&self, offer: &Offer, wanted: &[usize], barred: &[usize]) -> Option<(f32, Test)> {
        let (feature, column) = (offer.feature, &*offer.column);
        let own = column[self.seed];
        let gather = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| column[index]));
        let mut room = Room { low: -FAR, high: FAR, least: FAR, most: -FAR };
        for some in barred.chunks(256) {
            room = narrowed(room, own, &gather(some))?;
        }
        let (Room { low, high, least, most }, values) = (room, gather(wanted));
        let (first, last) = span_within(&values, own, low, high);
        // Between the last wanted value and the first barred one, the smallest number is the best.
        let (low, high) = match feature.modulus {
            Some(_) => (low, high),
            None => (0.clamp(low, first), 0.clamp(last, high)),
        };
        let test = |low, high, negated| Test { feature, low, high, negated };
        let plain =
            test(if least > own { -FAR } else { low }, if most < own { FAR } else { high }, false);
        let is_exact = |test: &Test| {
            let is_open = *test == plain && (least > own || most < own);
            let bounds = [test.low, test.high].iter().filter(|bound| bound.abs() != FAR).count();
            bounds == 2 - usize::from(is_open) && test.passes(own)
        };
        let rated = |test: Test| {
            let count = count_passing(&values, test);
            let bonus = if count == wanted.len() { 1.5 } else { 1.0 };
            let cost = self.rest_cost + offer.price + test.own_cost();
            ((count as f32).powi(self.greed) * bonus / cost, test)
        };
        let tests = [plain, test(own, own, false), test(least, most, true)];
        tests.into_iter().filter(is_exact).map(rated).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The values around the seed's that no barred example has, and the span of those that they do.
#[derive(Clone, Copy)]
struct Room {
    low: i8,
    high: i8,
    least: i8,
    most: i8,
}

vectorised! {
    /// `None` if one of the `barred` values is the seed's `own`.
    fn narrowed(room: Room, own: i8, barred: &[i8]) -> Option<Room> {
        let (Room { mut low, mut high, mut least, mut most }, mut clashes) = (room, false);
        for &value in barred {
            low = low.max(if value < own { value.wrapping_add(1) } else { -FAR });
            high = high.min(if value > own { value.wrapping_sub(1) } else { FAR });
            (least, most, clashes) = (least.min(value), most.max(value), clashes | (value == own));
        }
        (!clashes).then_some(Room { low, high, least, most })
    }
}

vectorised! {
    fn span_within(values: &[i8], own: i8, low: i8, high: i8) -> (i8, i8) {
        let within = values.iter().map(|&value| if (low <= value) & (value <= high) { value } else { own });
        within.fold((own, own), |(first, last), value| (first.min(value), last.max(value)))
    }
}

vectorised! {
    fn count_passing(values: &[i8], test: Test) -> usize {
        let Test { low, high, negated, .. } = test;
        let within: u16 = values.iter().map(|&value| u16::from((low <= value) & (value <= high))).sum();
        if negated { values.len() - usize::from(within) } else { within.into() }
    }
}
