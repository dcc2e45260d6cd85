//! Grows one clause around a seed example, from general to specific, and improves it by local
//! search.

use fastrand::Rng;

use super::costs::{CLAUSE_COST, CandidateFeature, FeatureCosts};
use super::cover::{CoveredLiteral, inside};
use super::gain::best_by_gain;
use super::invent;
use super::last_literal::LastLiteralSearch;
use super::literal::ByteLiteral;
use crate::position::Bits;

const MOST_LITERALS: usize = 14;
/// No test is worth replacing by a cheaper one if it costs less than this.
const PLAIN_PRICE: f32 = 3.2;
/// The most rounds of local search.
const ROUNDS: usize = 3;
/// By the length of a conjunction, how many groups of its literals a round replaces: about as many
/// as it has pairs and triples. A longer one gets twice its length.
const GROUPS_TRIED: [usize; 5] = [0, 0, 1, 4, 7];
/// A neighbour must be better by this factor, lest rounding look like progress.
const BETTER: f32 = 1.0001;
/// Features are invented at one chance in this many.
const INVENTION_ODDS: u8 = 3;

/// Seeks a cheap conjunction that covers the seed, many `positives` and no `negatives`.
pub struct ClauseGrower<'a> {
    pub costs: &'a FeatureCosts<'a>,
    pub seed: usize,
    pub positives: &'a Bits,
    pub negatives: &'a Bits,
    /// The features to grow a conjunction from. Any other comes in only in place of some of these.
    pub vocabulary: &'a [CandidateFeature],
    /// The power to which coverage is raised before it is set against cost.
    pub greed: i32,
    /// Whether it may go beyond the pool and the features in use.
    pub invents: bool,
    pub rng: &'a mut Rng,
}

impl ClauseGrower<'_> {
    /// Starts from a `conjunction` that the seed passes. `None` if no feature tells the seed from
    /// some negative example.
    pub fn run(&mut self, mut conjunction: Vec<CoveredLiteral>) -> Option<Vec<CoveredLiteral>> {
        self.grow(&mut conjunction, &[])?;
        for _ in 0..ROUNDS {
            if !self.improve(&mut conjunction) {
                break;
            }
        }
        Some(conjunction)
    }

    fn price(&self, test: ByteLiteral) -> f32 {
        self.costs.price(test.feature) + test.own_cost()
    }

    fn cost(&self, conjunction: &[CoveredLiteral]) -> f32 {
        CLAUSE_COST + conjunction.iter().map(|literal| self.price(literal.test)).sum::<f32>()
    }

    fn merit(&self, conjunction: &[CoveredLiteral]) -> f32 {
        let share =
            inside(self.positives, conjunction).count() as f32 / self.positives.count() as f32;
        // Leaving nothing over saves a whole clause.
        share.powi(self.greed) * if share == 1.0 { 2.0 } else { 1.0 } / self.cost(conjunction)
    }

    fn last_literal(
        &mut self,
        positives: &Bits,
        negatives: &Bits,
        rest: &[CoveredLiteral],
        likely: &[CandidateFeature],
    ) -> Option<ByteLiteral> {
        let ClauseGrower { costs, seed, greed, .. } = *self;
        LastLiteralSearch { costs, seed, greed, rest_cost: self.cost(rest) }
            .best(positives, negatives, likely, self.rng)
    }

    /// Adds literals, of the vocabulary or of some `more`, until no negative example is left
    /// inside.
    fn grow(
        &mut self,
        conjunction: &mut Vec<CoveredLiteral>,
        more: &[CandidateFeature],
    ) -> Option<()> {
        let data = self.costs.data;
        let mut positives = inside(self.positives, &*conjunction);
        let mut negatives = inside(self.negatives, &*conjunction);
        while let Some(intruder) = { negatives.iter().next() } {
            let candidates = self.vocabulary.iter().chain(more);
            let best = best_by_gain(self.seed, &positives, &negatives, candidates, self.rng);
            let test = best.filter(|_| conjunction.len() < MOST_LITERALS).or_else(|| {
                let only = Bits::from_fn(data.examples.len(), |index| index == intruder);
                self.last_literal(&positives, &only, &[], &[])
            })?;
            let literal = CoveredLiteral::new(data, test);
            positives.intersect(&literal.cover);
            negatives.intersect(&literal.cover);
            conjunction.push(literal);
        }
        Some(())
    }

    /// Tries to do without each literal, and to put others in place of one, two or three.
    fn improve(&mut self, conjunction: &mut Vec<CoveredLiteral>) -> bool {
        let mut merit = self.merit(conjunction);
        let mut improved = false;
        self.rng.shuffle(conjunction);
        let singles = conjunction.len();
        let groups = GROUPS_TRIED.get(singles).copied().unwrap_or(2 * singles);
        for attempt in 0..singles + groups {
            // Every fourth group is a triple, and the others are pairs.
            let count = if attempt < singles { 1 } else { 2 + usize::from(attempt % 4 == 2) };
            if count > conjunction.len() {
                continue;
            }
            match count {
                1 => conjunction.rotate_left(1),
                _ => self.rng.shuffle(conjunction),
            }
            for neighbour in self.neighbours(&conjunction[..count], &conjunction[count..]) {
                let neighbour_merit = self.merit(&neighbour);
                if neighbour_merit > merit * BETTER {
                    *conjunction = neighbour;
                    merit = neighbour_merit;
                    improved = true;
                }
            }
        }
        improved
    }

    /// Conjunctions that have the `rest` of one, and not its `dropped` literals.
    fn neighbours(
        &mut self,
        dropped: &[CoveredLiteral],
        rest: &[CoveredLiteral],
    ) -> Vec<Vec<CoveredLiteral>> {
        let costs = self.costs;
        let data = self.costs.data;
        let positives = inside(self.positives, rest);
        let negatives = inside(self.negatives, rest);
        if negatives.is_empty() {
            return vec![rest.to_vec()];
        }
        let kept = inside(&positives, dropped).count();
        let at_most = positives.count();
        if matches!(dropped, [only] if kept == at_most && self.price(only.test) < PLAIN_PRICE) {
            return Vec::new();
        }
        let is_cramped = kept * 10 < at_most * 9;
        let mut likely = Vec::new();
        if self.invents && (is_cramped || dropped.len() > 1) && self.rng.u8(..INVENTION_ODDS) == 0 {
            let invented =
                invent::features(data, self.seed, &positives, &negatives, dropped, rest, self.rng);
            likely.extend(invented.into_iter().map(|feature| costs.candidate(feature)));
        }
        let mut neighbours = Vec::new();
        if is_cramped && (dropped.len() == 1 || !likely.is_empty()) {
            let mut regrown = rest.to_vec();
            neighbours.extend(self.grow(&mut regrown, &likely).map(|()| regrown));
        }
        likely.extend(dropped.iter().map(|literal| costs.candidate(literal.test.feature)));
        if let Some(test) = self.last_literal(&positives, &negatives, rest, &likely) {
            neighbours.push([rest, &[CoveredLiteral::new(data, test)]].concat());
        }
        neighbours
    }
}
