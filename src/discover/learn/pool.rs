//! The features that every step of the search looks through, and what any feature costs a reader.

use rustc_hash::FxHashMap;

use super::examples::{Examples, FAR};
use crate::discover::language::{Feature, LinearForm, Vocabulary, form_cost, forms};

/// Only so many are kept, the cheapest. Others have to be [invented](super::invent).
const MOST_FEATURES: usize = 2560;
const MOST_LENGTHS: usize = 24;
/// Moduli that are tried whatever periods were seen.
pub const USUAL_MODULI: [i32; 5] = [2, 3, 4, 5, 6];
const LANDMARK_COST: f32 = 2.5;
/// A residue costs this, more for each bit of its modulus, and more for each further term.
const RESIDUE_COST: f32 = 0.3;
const PERIOD_BIT_COST: f32 = 0.4;
const OTHER_BIT_COST: f32 = 0.9;
const RESIDUE_TERM_COST: f32 = 1.3;

/// Many simple comparisons read better than a few odd ones, so cost beyond this weighs half again.
const SIMPLE: f32 = 1.5;

pub struct FeaturePool {
    /// The cheapest first.
    pub features: Vec<Feature>,
    pub costs: Vec<f32>,
    /// The features that are one term, a simple residue of one, or a landmark.
    pub basics: Vec<Feature>,
    /// The plainest forms, which may be compared with numbers of any size.
    pub lengths: Vec<LinearForm>,
    /// The terms that are numbers, and tell something that no cheaper one does.
    pub useful: Vec<usize>,
    places: FxHashMap<Feature, usize>,
    pub terms: Vocabulary,
    periods: Vec<i32>,
}

impl FeaturePool {
    pub fn new(terms: &Vocabulary, periods: Vec<i32>, examples: &Examples) -> FeaturePool {
        let mut pool = FeaturePool {
            features: Vec::new(),
            costs: Vec::new(),
            basics: Vec::new(),
            lengths: Vec::new(),
            useful: useful_terms(terms, examples),
            places: FxHashMap::default(),
            terms: terms.clone(),
            periods,
        };
        let is_tried =
            |modulus: &i32| USUAL_MODULI.contains(modulus) || pool.divides_a_period(*modulus);
        let moduli: Vec<i32> = (2..FAR.into()).filter(is_tried).collect();
        let turn = (0..terms.terms.len()).filter(|&term| terms.is_turn(term));
        let mut features: Vec<_> = turn.map(|term| Feature::plain(LinearForm::of(term))).collect();
        for form in forms(terms, &pool.useful, if pool.useful.len() < 8 { 6 } else { 4 }) {
            let moduli = moduli.iter().copied().filter(|&modulus| is_reduced(form, modulus));
            features.push(Feature::plain(form));
            features.extend(moduli.map(|modulus| Feature::residue(form, modulus)));
        }
        let mut priced: Vec<_> =
            features.into_iter().map(|feature| (pool.cost_of(feature), feature)).collect();
        priced.sort_by(|a, b| a.0.total_cmp(&b.0));
        priced.truncate(MOST_FEATURES);
        (pool.costs, pool.features) = priced.into_iter().unzip();
        let is_basic = |Feature { form, modulus, .. }: &Feature| {
            form.len() == 1
                && modulus.is_none_or(|modulus| modulus == 2 || pool.periods.contains(&modulus))
        };
        let basics = pool.features.iter().copied().filter(is_basic);
        let basics = basics.chain(terms.landmarks.iter().copied()).collect();
        let is_length = |Feature { form, modulus, .. }: &Feature| {
            modulus.is_none() && form.len() <= 2 && form.parts().all(|(_, times)| times.abs() == 1)
        };
        let lengths = pool.features.iter().copied().filter(is_length).take(MOST_LENGTHS);
        pool.lengths = lengths.map(|feature| feature.form).collect();
        FeaturePool { basics, places: pool.features.iter().copied().zip(0..).collect(), ..pool }
    }

    fn divides_a_period(&self, modulus: i32) -> bool {
        self.periods.iter().any(|period| period % modulus == 0)
    }

    pub fn cost_of(&self, feature @ Feature { form, modulus, .. }: Feature) -> f32 {
        if self.terms.landmarks.contains(&feature) {
            return LANDMARK_COST;
        }
        let residue = |modulus: i32| {
            let strangeness =
                if self.divides_a_period(modulus) { PERIOD_BIT_COST } else { OTHER_BIT_COST };
            RESIDUE_COST
                + strangeness * (modulus as f32).log2()
                + RESIDUE_TERM_COST * (form.len() - 1) as f32
        };
        let cost = form_cost(form, &self.terms) + modulus.map_or(0.0, residue);
        cost + 0.5 * (cost - SIMPLE).max(0.0)
    }

    pub fn place_of(&self, feature: Feature) -> Option<usize> {
        self.places.get(&feature).copied()
    }

    pub fn len(&self) -> usize {
        self.features.len()
    }
}

/// On boards of one width, for example, `w` never changes and `right_a` follows from `left_a`.
fn useful_terms(terms: &Vocabulary, examples: &Examples) -> Vec<usize> {
    let is_constant =
        |among: &Examples, form| among.values(form).windows(2).all(|two| two[0] == two[1]);
    let some =
        examples.select(&Vec::from_iter((0..examples.len()).step_by(1 + examples.len() / 64)));
    let follows = |term: usize, other: usize| {
        let mut sums =
            [1, -1].into_iter().filter_map(|sign| LinearForm::sum([(term, 1), (other, sign)]));
        sums.any(|form| is_constant(&some, form) && is_constant(examples, form))
    };
    let mut by_cost = Vec::from_iter(terms.numbers());
    by_cost.sort_by(|&a, &b| terms[a].cost.total_cmp(&terms[b].cost));
    let mut useful = Vec::new();
    for term in by_cost {
        if !is_constant(examples, LinearForm::of(term))
            && !useful.iter().any(|&other| follows(term, other))
        {
            useful.push(term);
        }
    }
    useful.sort_unstable();
    useful
}

/// Whether the form's residues are worth having, and not those of a simpler form.
fn is_reduced(form: LinearForm, modulus: i32) -> bool {
    let mut coefficients = form.parts().map(|(_, times)| times);
    match [(); 3].map(|()| coefficients.next()) {
        [_, None, _] => true,
        [Some(1), Some(times), None] | [Some(times @ 2..), Some(1 | -1), None] => {
            -modulus < 2 * times && 2 * times <= modulus
        }
        _ => false,
    }
}
