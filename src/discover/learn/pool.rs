//! The features that the search may use, and what each costs a reader.

use std::collections::{BTreeSet, HashSet};

use num_integer::Integer;

use crate::discover::examples::Examples;
use crate::discover::sketch::{Feature, Form};
use crate::discover::survey::Survey;
use crate::discover::terms::Terms;

/// The most features that are there from the start, the cheapest, and the most that are bred later.
const MOST_FIXED: usize = 2560;
const MOST_BRED: usize = 1024;
/// Moduli that are tried whatever periods were seen.
const USUAL_MODULI: [i32; 5] = [2, 3, 4, 5, 6];
/// Features are held as bytes, so anything beyond this looks the same as this.
pub const FAR: i8 = 127;

#[derive(Clone)]
pub struct Pool {
    /// The `fixed` ones, the cheapest first, and then those that were bred.
    pub features: Vec<Feature>,
    pub costs: Vec<f32>,
    /// The features that are one term, or a simple residue of one.
    pub basics: Vec<usize>,
    fixed: usize,
    terms: Terms,
    periods: Vec<i32>,
}

/// What a number other than 0 adds to a comparison.
pub fn number_cost(number: i32) -> f32 {
    const SMALL: [f32; 8] = [0.0, 0.4, 0.8, 1.1, 1.4, 1.7, 2.0, 2.2];
    let size = number.unsigned_abs();
    SMALL.get(size as usize).copied().unwrap_or(1.2 + 0.16 * size as f32)
}

pub fn form_cost(form: &Form, terms: &Terms) -> f32 {
    let part = |&(term, times): &(usize, i32)| {
        terms.terms[term].cost + 1.1 * (times.unsigned_abs() as f32).log2()
    };
    form.0.iter().map(part).sum::<f32>() + form.0.len().saturating_sub(1) as f32
}

/// Forms of one to three terms, without a common factor, the first coefficient positive.
pub fn forms(terms: &Terms, greatest_coefficient: i32) -> Vec<Form> {
    let numbers: Vec<usize> = (0..terms.terms.len()).filter(|&term| !terms.is_turn(term)).collect();
    let mut forms: Vec<Form> = numbers.iter().map(|&term| Form::of(term)).collect();
    for (at, &first) in numbers.iter().enumerate() {
        for (at, &second) in numbers.iter().enumerate().skip(at + 1) {
            let range = 1..=greatest_coefficient;
            let pairs = range.clone().flat_map(|a| range.clone().map(move |b| (a, b)));
            for (a, b) in pairs.filter(|(a, b)| a.gcd(b) == 1) {
                forms.extend([-b, b].map(|b| Form(vec![(first, a), (second, b)])));
            }
            // Three terms of one axis are mostly some other term again.
            let axis = |term: usize| terms.terms[term].axis;
            let is_mixed = |&&third: &&usize| {
                numbers.len() < 10 || axis(first) != axis(second) || axis(first) != axis(third)
            };
            for &third in numbers[at + 1..].iter().filter(is_mixed) {
                let signs = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
                forms.extend(signs.map(|(b, c)| Form(vec![(first, 1), (second, b), (third, c)])));
            }
        }
    }
    forms
}

impl Pool {
    pub fn new(terms: &Terms, survey: &Survey) -> Pool {
        let periods: Vec<i32> =
            survey.axes.iter().flat_map(|axis| &axis.periods).copied().collect();
        let (features, costs, basics) = Default::default();
        let mut pool = Pool { features, costs, basics, fixed: 0, terms: terms.clone(), periods };
        let is_tried =
            |modulus: &i32| USUAL_MODULI.contains(modulus) || pool.divides_a_period(*modulus);
        let moduli: Vec<i32> = (2..FAR.into()).filter(is_tried).collect();
        let turn = (0..terms.terms.len()).filter(|&term| terms.is_turn(term));
        let mut features: Vec<_> =
            turn.map(|term| Feature { form: Form::of(term), modulus: None }).collect();
        for form in forms(terms, if terms.terms.len() < 8 { 6 } else { 4 }) {
            let moduli =
                moduli.iter().copied().filter(|&modulus| is_reduced(&form, modulus)).map(Some);
            features.extend(
                [None]
                    .into_iter()
                    .chain(moduli)
                    .map(|modulus| Feature { form: form.clone(), modulus }),
            );
        }
        let mut priced: Vec<_> =
            features.into_iter().map(|feature| (pool.cost_of(&feature), feature)).collect();
        priced.sort_by(|a, b| a.0.total_cmp(&b.0));
        priced.truncate(MOST_FIXED);
        (pool.costs, pool.features) = priced.into_iter().unzip();
        let is_basic = |&index: &usize| {
            let Feature { form, modulus } = &pool.features[index];
            form.0.len() == 1
                && modulus.is_none_or(|modulus| modulus == 2 || pool.periods.contains(&modulus))
        };
        Pool { basics: (0..pool.len()).filter(is_basic).collect(), fixed: pool.len(), ..pool }
    }

    fn divides_a_period(&self, modulus: i32) -> bool {
        self.periods.iter().any(|period| period % modulus == 0)
    }

    fn cost_of(&self, Feature { form, modulus }: &Feature) -> f32 {
        let residue = |modulus: i32| {
            let strangeness = if self.divides_a_period(modulus) { 0.4 } else { 0.9 };
            0.3 + strangeness * (modulus as f32).log2() + 1.3 * (form.0.len() - 1) as f32
        };
        let cost = form_cost(form, &self.terms) + modulus.map_or(0.0, residue);
        // Many simple comparisons read better than a few odd ones.
        cost + 0.5 * (cost - 1.5).max(0.0)
    }

    /// This pool with some of the `newcomers` in place of earlier ones that are not `in_use`.
    pub fn renewed(&self, newcomers: Vec<Feature>, in_use: &BTreeSet<usize>) -> Pool {
        let mut pool = self.clone();
        let kept = (0..self.fixed).chain(in_use.iter().copied());
        let mut known: HashSet<Feature> = kept.map(|index| self.features[index].clone()).collect();
        let slots = (self.fixed..self.fixed + MOST_BRED).filter(|slot| !in_use.contains(slot));
        for (slot, feature) in
            slots.zip(newcomers.into_iter().filter(|feature| known.insert(feature.clone())))
        {
            let length = pool.len().max(slot + 1);
            pool.costs.resize(length, 0.0);
            pool.features.resize(length, feature.clone());
            (pool.costs[slot], pool.features[slot]) = (self.cost_of(&feature), feature);
        }
        pool
    }

    pub fn is_turn(&self, feature: usize) -> bool {
        self.features[feature].form.terms().any(|term| self.terms.is_turn(term))
    }

    pub fn len(&self) -> usize {
        self.features.len()
    }

    /// A feature's value at each example.
    pub fn column(&self, feature: usize, examples: &Examples) -> Vec<i8> {
        let Feature { form, modulus } = &self.features[feature];
        let values = examples.values(form).into_iter();
        match *modulus {
            Some(modulus) => values.map(|value| value.rem_euclid(modulus) as i8).collect(),
            None => values.map(|value| value.clamp((-FAR).into(), FAR.into()) as i8).collect(),
        }
    }
}

/// Whether the form's residues are worth having, and not those of a simpler form.
fn is_reduced(form: &Form, modulus: i32) -> bool {
    match form.0[..] {
        [_] => true,
        [(_, 1), (_, times)] | [(_, times @ 2..), (_, 1 | -1)] => {
            -modulus < 2 * times && 2 * times <= modulus
        }
        _ => false,
    }
}
