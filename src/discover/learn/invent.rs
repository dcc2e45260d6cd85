//! Features that the pool lacks. A slanted border or a lattice shows as a staircase of lines, each
//! of which pins down the same few numbers. Some blend of those numbers says it all at once.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use fastrand::Rng;
use num_integer::Integer;

use super::face::Face;
use super::screen::{MOST_ROWS, count_between, count_free, free_arcs, leaders, spans};
use super::study::Study;
use super::test::Test;
use crate::discover::examples::FAR;
use crate::discover::forms::coefficient_cost;
use crate::discover::set::Set;
use crate::discover::sketch::{Feature, Form, MOST_PARTS, Stair};
use crate::simd::vectorised;

/// The greatest weight and the greatest modulus in a blend of the first two ingredients, and in
/// one of all three.
const GREATEST_WEIGHT: [i32; 2] = [12, 5];
const GREATEST_MODULUS: [i32; 2] = [24, 13];
/// In a finished feature.
const GREATEST_COEFFICIENT: i32 = 24;
/// Among so many blends, some fit any fewer examples.
const FEWEST_WANTED: usize = 10;

/// A stair's form weighs at most this much, and its steps more than in other blends.
const GREATEST_BESIDE_STAIR: i32 = 3;

/// With a stair, that stands in for the second form.
#[derive(Clone, Copy)]
struct Ingredients {
    forms: [Form; 3],
    stair: Option<Stair>,
}

/// The ways to blend three numbers, in columns.
#[derive(Default)]
struct Recipes {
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

static RECIPES: LazyLock<Recipes> = LazyLock::new(|| {
    let limit = |limits: [i32; 2], weights: [i32; 3]| limits[usize::from(weights[2] != 0)];
    let mut recipes = Recipes::default();
    for weights in triples(-GREATEST_WEIGHT[0]..=GREATEST_WEIGHT[0]) {
        if is_lowest(weights)
            && weights.iter().all(|it| it.abs() <= limit(GREATEST_WEIGHT, weights))
        {
            recipes.add(weights, 0);
        }
    }
    for modulus in 2..=GREATEST_MODULUS[0] {
        for weights in triples(-(modulus - 1) / 2..=modulus / 2) {
            let first_unit = weights.into_iter().find(|weight| weight.gcd(&modulus) == 1);
            if first_unit == Some(1) && modulus <= limit(GREATEST_MODULUS, weights) {
                recipes.add(weights, modulus);
            }
        }
    }
    recipes
});

static STAIR_RECIPES: LazyLock<Recipes> = LazyLock::new(|| {
    let mut recipes = Recipes::default();
    for weights @ [a, steps, c] in triples(-GREATEST_COEFFICIENT..=GREATEST_COEFFICIENT) {
        if is_lowest(weights) && a > 0 && steps != 0 && a.max(c.abs()) <= GREATEST_BESIDE_STAIR {
            recipes.add(weights, 0);
        }
    }
    recipes
});

impl Recipes {
    fn add(&mut self, weights: [i32; 3], modulus: i32) {
        self.weights.iter_mut().zip(weights).for_each(|(all, weight)| all.push(weight as f32));
        self.moduli.push(modulus as f32);
        self.inverses.push(if modulus == 0 { 0.0 } else { (modulus as f32).recip() });
        let used = weights.into_iter().chain([modulus]).filter(|&number| number != 0);
        self.costs.push(used.map(|number| 2.0 + coefficient_cost(number)).sum::<f32>() + 6.0);
    }

    /// In lowest terms; `None` if that is nothing, or too much to read.
    fn feature(&self, recipe: usize, ingredients: Ingredients) -> Option<Feature> {
        let weighted =
            ingredients.forms.into_iter().zip(&self.weights).flat_map(|(form, weights)| {
                form.parts().map(move |(term, times)| (term, times * weights[recipe] as i32))
            });
        let (form, modulus) = (Form::sum(weighted)?, self.moduli[recipe] as i32);
        if let Some(stair) = ingredients.stair {
            let sign = form.parts().next()?.1.signum();
            let stair = Some(Stair { times: sign * self.weights[1][recipe] as i32, ..stair });
            let form = if sign < 0 { form.negated() } else { form };
            return (is_readable(form) && form.len() < MOST_PARTS)
                .then_some(Feature { stair, ..Feature::plain(form) });
        }
        let common = form.parts().fold(modulus, |common, (_, times)| times.gcd(&common));
        let modulus = (modulus != 0).then(|| modulus / common);
        let nearest = |times: i32| match modulus {
            Some(modulus) => (times + (modulus - 1) / 2).rem_euclid(modulus) - (modulus - 1) / 2,
            None => times,
        };
        let scaled = |form: Form, by: i32| {
            Form::sum(form.parts().map(|(term, times)| (term, nearest(times / by))))
        };
        let form = scaled(form, common.max(1))?;
        let form = scaled(form, form.parts().next()?.1.signum())?;
        is_readable(form).then_some(Feature { form, modulus, stair: None })
    }
}

fn is_readable(form: Form) -> bool {
    form.parts().all(|(_, times)| times.abs() <= GREATEST_COEFFICIENT)
}

vectorised! {
    fn blend(recipes: &Recipes, values: [f32; 3], row: &mut [i8]) {
        // After this is added, a whole number lies in the lowest bits.
        const SHIFT: f32 = (3 << 22) as f32;
        let ([a, b, c], [x, y, z]) = (&recipes.weights, values);
        let weights = a.iter().zip(b).zip(c);
        let moduli = recipes.moduli.iter().zip(&recipes.inverses);
        for ((value, ((a, b), c)), (modulus, inverse)) in row.iter_mut().zip(weights).zip(moduli) {
            let sum = a * x + b * y + c * z;
            let left = sum - modulus * ((sum + 0.5) * inverse).floor();
            *value = (left.clamp(-f32::from(FAR), f32::from(FAR)) + SHIFT).to_bits() as i8;
        }
    }
}

/// What the `dropped` faces are about, either whole or term by term, and others to make up three.
fn ingredients(
    study: &Study,
    dropped: &[Face],
    rest: &[Face],
    rng: &mut Rng,
) -> Option<Ingredients> {
    let stair = dropped.iter().find_map(|face| stair_from(face.test, rng)).filter(|_| rng.bool());
    let is_whole = rng.bool() || stair.is_some() && rng.bool();
    let pieces = |faces: &[Face], rng: &mut Rng| {
        let features = faces.iter().map(|face| face.test.feature);
        let forms = features.filter(|it| stair.is_none() || it.modulus.is_none()).map(|it| it.form);
        let mut pieces: Vec<Form> = match is_whole {
            true => forms.collect(),
            false => forms.flat_map(Form::terms).map(Form::of).collect(),
        };
        rng.shuffle(&mut pieces);
        pieces
    };
    let mut all = pieces(dropped, rng);
    all.extend(pieces(rest, rng).into_iter().filter(|_| rng.u8(..3) == 0));
    let mut useful = study.pool.useful.clone();
    rng.shuffle(&mut useful);
    all.extend(useful.into_iter().map(Form::of));
    let mut chosen = Vec::new();
    for form in all.into_iter().filter(|form| form.terms().all(|it| !study.pool.terms.is_turn(it)))
    {
        if !chosen.contains(&form) {
            chosen.push(form);
        }
    }
    let first = *chosen.first()?;
    if stair.is_some() {
        chosen.insert(1, Form::default());
    }
    Some(Ingredients {
        forms: std::array::from_fn(|at| chosen.get(at).copied().unwrap_or(first)),
        stair,
    })
}

/// The stair that a test has, or one whose first step is at an end of the test's range of residues.
fn stair_from(test: Test, rng: &mut Rng) -> Option<Stair> {
    let Some(modulus) = test.feature.modulus.filter(|&modulus| modulus > 2) else {
        return test.feature.stair;
    };
    let (low, high) = (i32::from(test.low).max(0), i32::from(test.high).min(modulus - 1));
    let (low, high) = if test.negated { (high + 1, low - 1) } else { (low, high) };
    let form = test.feature.form;
    let (form, shift) = if rng.bool() { (form, -low) } else { (form.negated(), high) };
    Some(Stair { form, shift: shift.rem_euclid(modulus), modulus, times: 1 })
}

/// A few features that may tell the seed and much of `wanted` from `barred`, in place of the
/// `dropped` faces of a cube.
pub fn features(
    study: &Study,
    (seed, wanted, barred): (usize, &Set, &Set),
    (dropped, rest): (&[Face], &[Face]),
    rng: &mut Rng,
) -> Vec<Feature> {
    let Some(ingredients) = ingredients(study, dropped, rest, rng) else { return Vec::new() };
    let points = |indices: Vec<usize>| {
        let value = |form: Form, index: usize| -> i32 {
            form.parts().map(|(term, times)| times * study.examples.term(term)[index]).sum()
        };
        let point = |index: usize| {
            let [a, b, c] = ingredients.forms.map(|form| value(form, index));
            [a, ingredients.stair.map_or(b, |stair| stair.step(value(stair.form, index))), c]
        };
        let mut points = Vec::from_iter(indices.into_iter().map(point));
        points.sort_unstable();
        points.dedup();
        points
    };
    let (seed, wanted) = (points(vec![seed]), points(wanted.spread(MOST_ROWS / 3, rng)));
    let barred = points(barred.spread(MOST_ROWS * 2 / 3, rng));
    if wanted.len() < FEWEST_WANTED {
        return Vec::new();
    }
    let recipes = if ingredients.stair.is_some() { &*STAIR_RECIPES } else { &*RECIPES };
    let width = recipes.costs.len();
    let table = |points: &[[i32; 3]]| {
        let mut table = vec![0; width * points.len()];
        for (row, point) in table.chunks_mut(width).zip(points) {
            blend(recipes, point.map(|value| value as f32), row);
        }
        table
    };
    let tables = [&seed, &wanted, &barred].map(|points| table(points));
    let [seed, wanted, barred] = tables.each_ref().map(|table| Vec::from_iter(table.chunks(width)));
    let mut features = Vec::new();
    for recipe in promising(seed[0], &wanted, &barred, &recipes.costs) {
        features.extend(recipes.feature(recipe, ingredients).filter(|it| !features.contains(it)));
    }
    features
}

/// The best at shutting out all that is barred, at keeping all that is wanted, and at being what
/// the seed has in common with the wanted.
fn promising(seed: &[i8], wanted: &[&[i8]], barred: &[&[i8]], costs: &[f32]) -> Vec<usize> {
    let share = |count: u8, of: &[&[i8]]| (f32::from(count) + 1.0) / (of.len() as f32 + 1.0);
    let best = |count: usize, score: &dyn Fn(usize) -> Option<f32>| {
        let rated = |(recipe, cost): (usize, &f32)| Some((score(recipe)? / cost, recipe));
        leaders(costs.iter().enumerate().filter_map(rated).collect(), count)
    };
    let is_plenty = |count: u8| usize::from(count) >= FEWEST_WANTED;
    let free = count_free(seed, &free_arcs(seed, barred), wanted);
    let closing = best(4, &|at| is_plenty(free[at]).then(|| share(free[at], wanted).powi(3)));
    let (least, most) = spans(seed, wanted);
    let inside = count_between(&least, &most, barred);
    let keeping = best(2, &|at| Some(1.0 - share(inside[at], barred)).filter(|&cut| cut > 0.3));
    let [good, bad] = [wanted, barred].map(|rows| count_between(seed, seed, rows));
    let sharing = best(2, &|at| {
        let lead = share(good[at], wanted) - 2.0 * share(bad[at], barred);
        (is_plenty(good[at]) && lead > 0.0).then_some(lead)
    });
    closing.chain(keeping).chain(sharing).collect()
}
