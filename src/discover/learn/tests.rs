//! The learner, on examples that a planted decision list labels.

use fastrand::Rng;

use super::{
    Examples, FeaturePool, FitLimits, GroundTruth, Learner, MOST_CLAUSES, grouped_periodic_list,
    periodic_list,
};
use crate::discover::context::SearchContext;
use crate::discover::language::{ClassLabel, DecisionList, Head, Vocabulary};
use crate::formula::{Scope, Var};
use crate::game::Winner;
use crate::position::{Outcome, Side};
use crate::prove::Procedures;
use crate::testing::solver;

/// The first is the default.
const LABELS: [ClassLabel; 3] = [label(Outcome::Draw), label(Outcome::Alice), label(Outcome::Bob)];

const fn label(outcome: Outcome) -> ClassLabel {
    ClassLabel { head: Head::Winner(Winner::Fixed(outcome)), amount: None }
}

type Planted = fn([i32; 3]) -> Outcome;

fn labelled(points: impl Iterator<Item = [i32; 3]>, planted: Planted) -> Examples {
    let points = Vec::from_iter(points);
    let column = |term: usize| points.iter().map(|point| point[term]).collect();
    let truth = |&point| GroundTruth { turn: Side::Alice, outcome: planted(point), amount: None };
    Examples::from_columns((0..3).map(column).collect(), points.iter().map(truth).collect())
}

fn random_points(count: usize, side: i32, rng: &mut Rng) -> impl Iterator<Item = [i32; 3]> {
    (0..count).map(move |_| [(); 3].map(|()| rng.i32(0..side)))
}

fn learned(examples: &Examples, rng: Rng) -> DecisionList {
    let context = SearchContext::new(solver(), 0, &Procedures::Automata, &|_| ());
    let scope = Scope::default().with("a", Var::Slot(0)).with("b", Var::Slot(1));
    let mut terms = Vocabulary::new(scope.with("c", Var::Slot(2)));
    for slot in 0..3 {
        terms.add(terms.variable(Var::Slot(slot)), 1.0, None, Some(0));
    }
    let pool = FeaturePool::new(&terms, Vec::new(), examples);
    let mut learner = Learner::new(pool, examples, LABELS.to_vec(), None, rng, &context);
    assert!(learner.fit(FitLimits { revisions: 5000, clauses: MOST_CLAUSES }, &context).unwrap());
    learner.minimise(2000, &context).unwrap();
    learner.decision_list()
}

#[test]
fn a_planted_list_is_recovered() {
    let planted: Planted = |[a, b, c]| match () {
        _ if a % 3 == 1 && b > 2 * c => Outcome::Alice,
        _ if a == b => Outcome::Bob,
        _ if (b + c) % 2 == 0 && c >= a + 4 => Outcome::Bob,
        _ => Outcome::Draw,
    };
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        let examples = labelled(random_points(20_000, 30, &mut rng), planted);
        let list = learned(&examples, rng.fork());
        assert_eq!((list.clauses.len(), list.default), (3, Some(LABELS[0])), "{list:?}");
        // Far outside the examples, only the planted list itself can be right.
        assert!(!labelled(random_points(50_000, 400, &mut rng), planted).refute(&list), "{list:?}");
    }
}

#[test]
fn a_planted_period_is_recovered_with_its_irregular_start() {
    let planted: Planted = |[_, b, _]| match (b, b % 37) {
        (2 | 11, _) | (_, 5..=9 | 30) => Outcome::Bob,
        _ => Outcome::Draw,
    };
    let up_to = |end: i32| labelled((0..end).map(|b| [b % 2, b, 0]), planted);
    let list = periodic_list(&up_to(400), &LABELS).unwrap();
    assert!(!up_to(100_000).refute(&list), "{list:?}");
}

#[test]
fn a_planted_period_is_recovered_for_each_value_of_a_bounded_term() {
    let planted: Planted = |[a, b, _]| match a {
        0 if b % 131 == 7 => Outcome::Bob,
        1 if b == 40 || b > 60 && b % 2 == 0 => Outcome::Alice,
        2 if b != 3 => Outcome::Bob,
        _ => Outcome::Draw,
    };
    // A position is missing from each line, as where two heaps may not be equal.
    let up_to = |end: i32| {
        let points = (0..4).flat_map(|a| (0..end).map(move |b| [a, b, 0]));
        labelled(points.filter(|[a, b, _]| a != b), planted)
    };
    assert_eq!(periodic_list(&up_to(700), &LABELS), None);
    let list = grouped_periodic_list(&up_to(700), &LABELS).unwrap();
    assert!(!up_to(50_000).refute(&list), "{list:?}");
}

#[test]
fn bounds_beyond_a_byte_are_recovered() {
    let planted: Planted = |[a, b, c]| match () {
        _ if a >= 700 && c % 2 == 0 => Outcome::Alice,
        _ if b - a >= 300 => Outcome::Bob,
        _ => Outcome::Draw,
    };
    let mut rng = Rng::with_seed(0);
    let list = learned(&labelled(random_points(60_000, 1200, &mut rng), planted), rng.fork());
    assert!(!labelled(random_points(200_000, 3000, &mut rng), planted).refute(&list), "{list:?}");
}
