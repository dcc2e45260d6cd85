//! New features from those in use. A slanted border that the pool lacks shows in the list as a
//! staircase, many lines that bound the same two features; some sum of the two is the border.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use num_integer::Integer;

use super::list::List;
use super::pool::Pool;
use crate::discover::sketch::{Feature, Form};

const MOST_TERMS: usize = 4;
const GREATEST_COEFFICIENT: i32 = 12;

/// Features worth trying, the likeliest first.
pub fn offspring(pool: &Pool, list: &List, rng: &mut Rng) -> Vec<Feature> {
    let is_form =
        |&feature: &usize| pool.features[feature].modulus.is_none() && !pool.is_turn(feature);
    let tests: BTreeSet<_> =
        list.rows.iter().flat_map(|row| &row.faces).map(|face| face.test).collect();
    let mut bounds: BTreeMap<usize, u32> = BTreeMap::new();
    for feature in tests.iter().map(|test| test.feature).filter(is_form) {
        *bounds.entry(feature).or_default() += 1;
    }
    let mut pairs: BTreeMap<(usize, usize), u32> = BTreeMap::new();
    for row in &list.rows {
        let features: Vec<usize> =
            row.faces.iter().map(|face| face.test.feature).filter(is_form).collect();
        for (at, &one) in features.iter().enumerate() {
            for &other in &features[..at] {
                *pairs.entry((one.min(other), one.max(other))).or_default() +=
                    2 * bounds[&one].min(bounds[&other]);
            }
        }
    }
    for (&one, &count) in &bounds {
        for other in pool.basics.iter().copied().filter(is_form) {
            *pairs.entry((one.min(other), one.max(other))).or_default() += count;
        }
    }
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_by_cached_key(|(_, weight)| std::cmp::Reverse(weight * rng.u32(10..40)));

    let form = |feature: usize| &pool.features[feature].form;
    let residues = bounds.keys().flat_map(|&feature| {
        (2..=8).map(move |modulus| Feature { form: form(feature).clone(), modulus: Some(modulus) })
    });
    let ratios = (1..=6).flat_map(|a| (1..=6).map(move |b| (a, b)));
    let ratios = ratios
        .filter(|&(a, b): &(i32, i32)| a.gcd(&b) == 1 && a + b <= 7)
        .flat_map(|(a, b)| [(a, b), (a, -b)]);
    let sums = pairs.into_iter().flat_map(|((one, other), _)| {
        ratios.clone().filter_map(move |(a, b)| combined([(form(one), a), (form(other), b)]))
    });
    let is_telling = |feature: &Feature| {
        feature
            .modulus
            .is_none_or(|modulus| feature.form.0.iter().all(|(_, times)| times % modulus != 0))
    };
    residues.filter(is_telling).chain(sums.map(|form| Feature { form, modulus: None })).collect()
}

/// A weighted sum in lowest terms, unless it is nothing or too much to read.
fn combined(parts: [(&Form, i32); 2]) -> Option<Form> {
    let mut sum: BTreeMap<usize, i32> = BTreeMap::new();
    for (form, weight) in parts {
        form.0.iter().for_each(|&(term, times)| *sum.entry(term).or_default() += weight * times);
    }
    sum.retain(|_, times| *times != 0);
    let divisor =
        sum.values().fold(0, |divisor, times| times.gcd(&divisor)) * sum.values().next()?.signum();
    let form = Form(sum.into_iter().map(|(term, times)| (term, times / divisor)).collect());
    let is_small = form.0.iter().all(|(_, times)| times.abs() <= GREATEST_COEFFICIENT);
    (form.0.len() <= MOST_TERMS && is_small).then_some(form)
}
