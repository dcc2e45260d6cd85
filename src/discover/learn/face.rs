//! The parts of a line's condition, and what they cost.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::study::{Column, Study};
use super::test::Test;
use crate::discover::set::Set;
use crate::discover::sketch::Feature;

/// What a line costs before its tests.
pub const LINE_COST: f32 = 3.0;
/// The share of a feature's cost that is paid at each use, and not just the first.
pub const REUSE: f32 = 0.6;

/// A test and the examples that pass it. Some faces together make a *cube*.
#[derive(Clone)]
pub struct Face {
    pub test: Test,
    pub passing: Arc<Set>,
    /// Where its feature is in use anyway.
    pub cost: f32,
}

impl Face {
    pub fn new(study: &Study, test: Test) -> Face {
        let cost = REUSE * study.pool.cost_of(test.feature) + test.own_cost();
        Face { test, passing: study.passing(test), cost }
    }
}

/// The members of `set` that pass every face.
pub fn inside<'f>(set: &Set, faces: impl IntoIterator<Item = &'f Face>) -> Set {
    let mut set = set.clone();
    faces.into_iter().for_each(|face| set.keep(&face.passing));
    set
}

/// A feature, ready to be tried.
#[derive(Clone)]
pub struct Offer {
    pub feature: Feature,
    pub price: f32,
    pub column: Column,
}

/// What features cost while a list has the `familiar` ones in use.
pub struct Market<'a> {
    pub study: &'a Study,
    familiar: BTreeSet<Feature>,
    /// For the features of the pool.
    pub prices: Vec<f32>,
    pub basics: Vec<Offer>,
    /// The familiar features that are more than a term: those of the pool, and those that were invented.
    pub usual: Vec<Offer>,
    pub invented: Vec<Offer>,
}

impl<'a> Market<'a> {
    pub fn new(study: &'a Study, familiar: BTreeSet<Feature>) -> Market<'a> {
        let (pool, (basics, usual, invented)) = (&study.pool, Default::default());
        let mut prices = pool.costs.clone();
        let places = familiar.iter().filter_map(|&feature| pool.place_of(feature));
        places.for_each(|place| prices[place] *= REUSE);
        let market = Market { study, familiar, prices, basics, usual, invented };
        let basics = pool.basics.iter().map(|&feature| market.offer(feature)).collect();
        let is_plain =
            |feature: &Feature| feature.modulus.is_none() && feature.terms().count() == 1;
        let others = market.familiar.iter().filter(|feature| !is_plain(feature));
        let (usual, invented) = others
            .map(|&feature| market.offer(feature))
            .partition(|offer| pool.place_of(offer.feature).is_some());
        Market { basics, usual, invented, ..market }
    }

    pub fn price(&self, feature: Feature) -> f32 {
        let share = if self.familiar.contains(&feature) { REUSE } else { 1.0 };
        share * self.study.pool.cost_of(feature)
    }

    pub fn offer(&self, feature: Feature) -> Offer {
        Offer { feature, price: self.price(feature), column: self.study.column(feature) }
    }
}
