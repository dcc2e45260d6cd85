//! Feature invention. A slanted border or a lattice shows as a staircase of clauses, each of which
//! pins down the same few numbers. Some linear combination of those says it all at once.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use fastrand::Rng;
use num_integer::Integer;

use super::cover::CoveredLiteral;
use super::dataset::Dataset;
use super::examples::FAR;
use super::screen::{MOST_ROWS, count_between, count_free, free_arcs, leaders, spans};
use crate::discover::language::{Feature, LinearForm, coefficient_cost};
use crate::position::Bits;
use crate::simd::vectorised;

/// The greatest weight and the greatest modulus in a combination of two forms, and of three.
const GREATEST_WEIGHT: [i32; 2] = [12, 5];
const GREATEST_MODULUS: [i32; 2] = [24, 13];
/// In a finished feature.
const GREATEST_COEFFICIENT: i32 = 24;
/// Among so many combinations, some fit any fewer examples.
const FEWEST_POSITIVES: usize = 10;

/// The numbers that are combined.
type FormTriple = [LinearForm; 3];

/// The ways to combine three numbers, in columns.
#[derive(Default)]
struct Combinations {
    weights: [Vec<f32>; 3],
    /// Both are 0 where there is no modulus.
    moduli: Vec<f32>,
    inverses: Vec<f32>,
    costs: Vec<f32>,
}

fn triples(range: RangeInclusive<i32>) -> Vec<[i32; 3]> {
    let pairs = Vec::from_iter(range.clone().flat_map(|a| range.clone().map(move |b| (a, b))));
    range.flat_map(|c| pairs.iter().map(move |&(a, b)| [a, b, c])).collect()
}

fn is_lowest(weights: [i32; 3]) -> bool {
    weights > [0; 3] && weights.iter().fold(0, |common, weight| weight.gcd(&common)) == 1
}

static COMBINATIONS: LazyLock<Combinations> = LazyLock::new(|| {
    let limit = |limits: [i32; 2], weights: [i32; 3]| limits[usize::from(weights[2] != 0)];
    let mut combinations = Combinations::default();
    for weights in triples(-GREATEST_WEIGHT[0]..=GREATEST_WEIGHT[0]) {
        if is_lowest(weights)
            && weights.iter().all(|it| it.abs() <= limit(GREATEST_WEIGHT, weights))
        {
            combinations.add(weights, 0);
        }
    }
    for modulus in 2..=GREATEST_MODULUS[0] {
        for weights in triples(-(modulus - 1) / 2..=modulus / 2) {
            let first_unit = weights.into_iter().find(|weight| weight.gcd(&modulus) == 1);
            if first_unit == Some(1) && modulus <= limit(GREATEST_MODULUS, weights) {
                combinations.add(weights, modulus);
            }
        }
    }
    combinations
});

impl Combinations {
    fn add(&mut self, weights: [i32; 3], modulus: i32) {
        self.weights.iter_mut().zip(weights).for_each(|(all, weight)| all.push(weight as f32));
        self.moduli.push(modulus as f32);
        self.inverses.push(if modulus == 0 { 0.0 } else { (modulus as f32).recip() });
        let used = weights.into_iter().chain([modulus]).filter(|&number| number != 0);
        self.costs.push(used.map(|number| 2.0 + coefficient_cost(number)).sum::<f32>() + 6.0);
    }

    /// In lowest terms; `None` if that is nothing, or too much to read.
    fn feature(&self, combination: usize, basis: FormTriple) -> Option<Feature> {
        let weighted = basis.into_iter().zip(&self.weights).flat_map(|(form, weights)| {
            form.parts().map(move |(term, times)| (term, times * weights[combination] as i32))
        });
        let form = LinearForm::sum(weighted)?;
        let modulus = self.moduli[combination] as i32;
        let common = form.parts().fold(modulus, |common, (_, times)| times.gcd(&common));
        let modulus = (modulus != 0).then(|| modulus / common);
        let scaled = |form: LinearForm, by: i32| {
            LinearForm::sum(form.parts().map(|(term, times)| (term, times / by)))?.reduced(modulus)
        };
        let form = scaled(form, common.max(1))?;
        let form = scaled(form, form.parts().next()?.1.signum())?;
        is_readable(form).then_some(Feature { form, modulus, origin: 0 })
    }
}

fn is_readable(form: LinearForm) -> bool {
    form.parts().all(|(_, times)| times.abs() <= GREATEST_COEFFICIENT)
}

vectorised! {
    fn combine(combinations: &Combinations, values: [f32; 3], row: &mut [i8]) {
        // After this is added, a whole number lies in the lowest bits.
        const SHIFT: f32 = (3 << 22) as f32;
        let [a, b, c] = &combinations.weights;
        let [x, y, z] = values;
        let weights = a.iter().zip(b).zip(c);
        let moduli = combinations.moduli.iter().zip(&combinations.inverses);
        for ((value, ((a, b), c)), (modulus, inverse)) in row.iter_mut().zip(weights).zip(moduli) {
            let sum = a * x + b * y + c * z;
            let left = sum - modulus * ((sum + 0.5) * inverse).floor();
            *value = (left.clamp(-f32::from(FAR), f32::from(FAR)) + SHIFT).to_bits() as i8;
        }
    }
}

/// What the `dropped` literals are about, whole or term by term, and others to make up three.
fn choose_basis(
    data: &Dataset,
    dropped: &[CoveredLiteral],
    rest: &[CoveredLiteral],
    rng: &mut Rng,
) -> Option<FormTriple> {
    let is_whole = rng.bool();
    let pieces = |literals: &[CoveredLiteral], rng: &mut Rng| {
        let forms = literals.iter().map(|literal| literal.test.feature.form);
        let mut pieces: Vec<LinearForm> = if is_whole {
            forms.collect()
        } else {
            forms.flat_map(LinearForm::terms).map(LinearForm::of).collect()
        };
        rng.shuffle(&mut pieces);
        pieces
    };
    let mut all = pieces(dropped, rng);
    all.extend(pieces(rest, rng).into_iter().filter(|_| rng.u8(..3) == 0));
    let mut useful = data.pool.useful.clone();
    rng.shuffle(&mut useful);
    all.extend(useful.into_iter().map(LinearForm::of));
    let mut chosen = Vec::new();
    let adds_up = |term| !data.pool.terms.is_turn(term) && data.pool.terms[term].adds_up;
    for form in all.into_iter().filter(|form| form.terms().all(adds_up)) {
        if !chosen.contains(&form) {
            chosen.push(form);
        }
    }
    let first = *chosen.first()?;
    Some(std::array::from_fn(|at| chosen.get(at).copied().unwrap_or(first)))
}

/// A few features that may tell the seed and many `positives` from the `negatives`, in place of
/// the `dropped` literals of a conjunction.
pub fn features(
    data: &Dataset,
    seed: usize,
    positives: &Bits,
    negatives: &Bits,
    dropped: &[CoveredLiteral],
    rest: &[CoveredLiteral],
    rng: &mut Rng,
) -> Vec<Feature> {
    let Some(basis) = choose_basis(data, dropped, rest, rng) else { return Vec::new() };
    let points = |indices: Vec<usize>| {
        let point = |index: usize| basis.map(|form| data.examples.value_at(form, index));
        let mut points = Vec::from_iter(indices.into_iter().map(point));
        points.sort_unstable();
        points.dedup();
        points
    };
    let seed = points(vec![seed]);
    let positives = points(positives.sample(MOST_ROWS / 3, rng));
    let negatives = points(negatives.sample(MOST_ROWS * 2 / 3, rng));
    if positives.len() < FEWEST_POSITIVES {
        return Vec::new();
    }
    let combinations = &*COMBINATIONS;
    let width = combinations.costs.len();
    let table = |points: &[[i32; 3]]| {
        let mut table = vec![0; width * points.len()];
        for (row, point) in table.chunks_mut(width).zip(points) {
            combine(combinations, point.map(|value| value as f32), row);
        }
        table
    };
    let tables = [&seed, &positives, &negatives].map(|points| table(points));
    let [seed, positives, negatives] =
        tables.each_ref().map(|table| Vec::from_iter(table.chunks(width)));
    let mut features = Vec::new();
    for combination in promising(seed[0], &positives, &negatives, &combinations.costs) {
        features
            .extend(combinations.feature(combination, basis).filter(|it| !features.contains(it)));
    }
    features
}

/// The best at excluding every negative, at keeping every positive, and at being what the seed has
/// in common with the positives.
fn promising(seed: &[i8], positives: &[&[i8]], negatives: &[&[i8]], costs: &[f32]) -> Vec<usize> {
    let share = |count: u8, of: &[&[i8]]| (f32::from(count) + 1.0) / (of.len() as f32 + 1.0);
    let best = |count: usize, score: &dyn Fn(usize) -> Option<f32>| {
        let rated =
            |(combination, cost): (usize, &f32)| Some((score(combination)? / cost, combination));
        leaders(costs.iter().enumerate().filter_map(rated).collect(), count)
    };
    let is_plenty = |count: u8| usize::from(count) >= FEWEST_POSITIVES;
    let free = count_free(seed, &free_arcs(seed, negatives), positives);
    let excluding = best(4, &|at| is_plenty(free[at]).then(|| share(free[at], positives).powi(3)));
    let (least, most) = spans(seed, positives);
    let inside = count_between(&least, &most, negatives);
    let keeping = best(2, &|at| Some(1.0 - share(inside[at], negatives)).filter(|&cut| cut > 0.3));
    let [good, bad] = [positives, negatives].map(|rows| count_between(seed, seed, rows));
    let sharing = best(2, &|at| {
        let lead = share(good[at], positives) - 2.0 * share(bad[at], negatives);
        (is_plenty(good[at]) && lead > 0.0).then_some(lead)
    });
    excluding.chain(keeping).chain(sharing).collect()
}
