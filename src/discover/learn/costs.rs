//! What features cost a reader, given those that a list uses already.

use std::collections::BTreeSet;

use super::dataset::{Dataset, FeatureValues};
use super::examples::FAR;
use crate::discover::language::Feature;
use crate::position::Bits;

/// What a clause costs before its tests.
pub const CLAUSE_COST: f32 = 3.0;
/// The share of a feature's cost that is paid at each use, and not just the first.
pub const REUSE: f32 = 0.6;

/// A feature, ready to be tried.
#[derive(Clone)]
pub struct CandidateFeature {
    pub feature: Feature,
    pub price: f32,
    pub column: FeatureValues,
}

/// What features cost while a list has the `familiar` ones in use.
pub struct FeatureCosts<'a> {
    pub data: &'a Dataset,
    familiar: BTreeSet<Feature>,
    /// For the features of the pool.
    pub prices: Vec<f32>,
    pub basics: Vec<CandidateFeature>,
    /// The familiar features that are more than a term: those of the pool, and those that were
    /// invented.
    pub usual: Vec<CandidateFeature>,
    pub invented: Vec<CandidateFeature>,
}

impl<'a> FeatureCosts<'a> {
    pub fn new(data: &'a Dataset, familiar: BTreeSet<Feature>) -> FeatureCosts<'a> {
        let pool = &data.pool;
        let mut prices = pool.costs.clone();
        let places = familiar.iter().filter_map(|&feature| pool.place_of(feature));
        places.for_each(|place| prices[place] *= REUSE);
        let costs = FeatureCosts {
            data,
            familiar,
            prices,
            basics: Vec::new(),
            usual: Vec::new(),
            invented: Vec::new(),
        };
        let basics = pool.basics.iter().map(|&feature| costs.candidate(feature)).collect();
        let is_plain =
            |feature: &Feature| *feature == Feature::plain(feature.form) && feature.form.len() == 1;
        let others = costs.familiar.iter().filter(|feature| !is_plain(feature));
        let (usual, invented) = others
            .map(|&feature| costs.candidate(feature))
            .partition(|candidate| pool.place_of(candidate.feature).is_some());
        FeatureCosts { basics, usual, invented, ..costs }
    }

    pub fn price(&self, feature: Feature) -> f32 {
        let share = if self.familiar.contains(&feature) { REUSE } else { 1.0 };
        share * self.data.pool.cost_of(feature)
    }

    /// Where the seed and its nearest negative example both lie beyond a byte: features that look
    /// at the stretch around that example.
    pub fn far_candidates(&self, seed: usize, negatives: &Bits) -> Vec<CandidateFeature> {
        /// Origins are multiples of this, so that clauses share their features.
        const SPACING: i32 = 64;
        let examples = &self.data.examples;
        let is_far = |value: i32| value.abs() >= FAR.into();
        let mut candidates = Vec::new();
        for &form in &self.data.pool.lengths {
            let own = examples.value_at(form, seed);
            if !is_far(own) {
                continue;
            }
            let values = negatives.iter().map(|index| examples.value_at(form, index));
            let (below, above): (Vec<_>, Vec<_>) =
                values.filter(|&value| value != own).partition(|&value| value < own);
            let nearest = [below.into_iter().max(), above.into_iter().min()];
            for value in
                nearest.into_iter().flatten().filter(|&value| is_far(value + value.signum()))
            {
                let origin = value / SPACING * SPACING;
                candidates.push(self.candidate(Feature { origin, ..Feature::plain(form) }));
            }
        }
        candidates
    }

    pub fn candidate(&self, feature: Feature) -> CandidateFeature {
        CandidateFeature { feature, price: self.price(feature), column: self.data.column(feature) }
    }
}
