//! Feature selection. Every term slows the search and is one more way to fit by chance. So a
//! candidate becomes a term only if one comparison on it tells much more of the outcome than any on
//! the terms in hand, or if it mostly is the amount that is sought.

use super::heaps::HeapTerm;
use super::periods::is_long;
use crate::discover::context::SearchContext;
use crate::discover::language::{Expression, Feature, LinearForm, Vocabulary, forms};
use crate::discover::learn::{Examples, GroundTruth, USUAL_MODULI};
use crate::discover::tables::Teacher;
use crate::error::Result;
use crate::formula::Binary;
use crate::position::Outcome;

const EXAMPLES: usize = 4000;
const FEWEST_EXAMPLES: usize = 40;
/// A candidate must leave at most this share of the entropy that its best rival leaves.
const ADVANTAGE: f64 = 0.5;
/// Comparisons are with numbers up to this size.
const REACH: i8 = 8;
/// The rivals are made of at most this many terms, the first.
const MOST_RIVAL_TERMS: usize = 20;
const TERM_COST: f32 = 1.3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separation {
    /// One comparison on a new term gives the outcome of every example.
    Wholly,
    Partly,
}

/// The best comparison on a feature.
#[derive(Clone, Copy)]
struct Split {
    /// Of the outcomes on its two sides, in all.
    entropy: f64,
    low: i8,
    high: i8,
}

/// Adds to the `terms` those of the `candidates` that earn their place.
pub fn select_terms(
    teacher: &dyn Teacher,
    candidates: Vec<HeapTerm>,
    periods: &[i32],
    terms: &mut Vocabulary,
    context: &SearchContext,
) -> Result<Separation> {
    if candidates.is_empty() {
        return Ok(Separation::Partly);
    }
    let mut formulas = terms.formulas();
    formulas.extend(candidates.iter().map(|candidate| value_of(candidate).formula));
    let examples = teacher.examples(&teacher.glance(context)?, &formulas, EXAMPLES, context)?;
    let Some(turn) = examples.truths.iter().map(|truth| truth.turn).min() else {
        return Ok(Separation::Partly);
    };
    let examples = examples.select(&Vec::from_iter(
        (0..examples.len()).filter(|&at| examples.truths[at].turn == turn),
    ));
    let known = terms.terms.len();
    let column = |term: usize| {
        Vec::from_iter(
            examples.term(term).iter().map(|&it| it.clamp((-REACH).into(), REACH.into()) as i8),
        )
    };
    let mut columns =
        Vec::from_iter(rivals(terms, periods).map(|feature| examples.column(feature)));
    let rival_count = columns.len();
    columns.extend((known..formulas.len()).map(column));
    context.check_time()?;

    let mut winners = Vec::from_iter(matching_amounts(&examples, known).map(|term| term - known));
    let mut explained = Separation::Partly;
    let all = Vec::from_iter(0..examples.len());
    if let Some((best, split)) = best_column(&columns, rival_count, &all, &examples.truths) {
        winners.extend(best.checked_sub(rival_count));
        if best >= rival_count && split.entropy == 0.0 {
            explained = Separation::Wholly;
        }
        // A candidate may decide only one branch of the game.
        let (inside, outside): (Vec<_>, Vec<_>) = all.iter().partition(|&&at| {
            (split.low..=split.high).contains(&columns[best][at].clamp(-REACH, REACH))
        });
        for branch in [inside, outside].iter().filter(|branch| 8 * branch.len() >= all.len()) {
            let best = best_column(&columns, rival_count, branch, &examples.truths);
            winners.extend(best.and_then(|(best, _)| best.checked_sub(rival_count)));
        }
    }
    winners.into_iter().for_each(|winner| admit(&candidates[winner], terms));
    Ok(explained)
}

fn value_of(HeapTerm { parts, modulus, .. }: &HeapTerm) -> Expression {
    let sum =
        Expression::fold(Binary::Add, parts.iter().map(|(part, times)| part.scaled(*times)), 0);
    modulus.map_or(sum.clone(), |modulus| sum.binary(Binary::Modulo, &Expression::number(modulus)))
}

fn admit(candidate: &HeapTerm, terms: &mut Vocabulary) {
    let intern = |(part, times): &(Expression, i32)| {
        Some((terms.intern_apart(part.clone(), TERM_COST, candidate.floor)?, *times))
    };
    let parts: Option<Vec<_>> = candidate.parts.iter().map(intern).collect();
    let Some(form) = parts.and_then(LinearForm::sum) else { return };
    let feature = Feature { modulus: candidate.modulus, ..Feature::plain(form) };
    if form.len() > 1 || feature.modulus.is_some() {
        terms.add_landmark(feature);
    }
}

/// The terms in hand, their sums and differences, and the residues of those.
fn rivals(terms: &Vocabulary, periods: &[i32]) -> impl Iterator<Item = Feature> + use<> {
    let among = Vec::from_iter(terms.numbers().take(MOST_RIVAL_TERMS));
    let periods = periods.iter().copied().filter(|&period| !is_long(period));
    let moduli = Vec::from_iter(USUAL_MODULI.into_iter().chain(periods));
    forms(terms, &among, 1).into_iter().filter(|form| form.len() <= 2).flat_map(move |form| {
        let residues =
            moduli.clone().into_iter().map(move |modulus| Feature::residue(form, modulus));
        [Feature::plain(form)].into_iter().chain(residues)
    })
}

/// The term that most often is the amount or its negative, if that is mostly so and it is new.
fn matching_amounts(examples: &Examples, known: usize) -> Option<usize> {
    let matches = |term: usize| {
        let pairs = || examples.term(term).iter().zip(&examples.truths);
        let count = |sign: i32| {
            pairs().filter(|(value, truth)| truth.amount == Some(sign * **value)).count()
        };
        count(1).max(count(-1))
    };
    let best = (0..examples.term_count()).rev().max_by_key(|&term| matches(term))?;
    (best >= known && 2 * matches(best) > examples.len()).then_some(best)
}

/// The column that tells most of the outcome `among` some examples. The first so many are `rivals`,
/// which the others must beat clearly.
fn best_column(
    columns: &[Vec<i8>],
    rivals: usize,
    among: &[usize],
    truths: &[GroundTruth],
) -> Option<(usize, Split)> {
    if among.len() < FEWEST_EXAMPLES {
        return None;
    }
    let best_of = |range: std::ops::Range<usize>| {
        let splits = range.map(|at| (at, best_split(&columns[at], among, truths)));
        splits.min_by(|a, b| a.1.entropy.total_cmp(&b.1.entropy))
    };
    let rival = best_of(0..rivals)?;
    let newcomer = best_of(rivals..columns.len());
    Some(newcomer.filter(|(_, split)| split.entropy < ADVANTAGE * rival.1.entropy).unwrap_or(rival))
}

fn best_split(column: &[i8], among: &[usize], truths: &[GroundTruth]) -> Split {
    type OutcomeCounts = [u32; Outcome::ALL.len()];
    let mut by_value = [OutcomeCounts::default(); 2 * REACH as usize + 1];
    let mut all = OutcomeCounts::default();
    for &example in among {
        let outcome = truths[example].outcome as usize;
        by_value[(column[example].clamp(-REACH, REACH) + REACH) as usize][outcome] += 1;
        all[outcome] += 1;
    }
    let entropy = |counts: OutcomeCounts| -> f64 {
        let total = f64::from(counts.iter().sum::<u32>());
        let each = counts.into_iter().filter(|&count| count > 0).map(f64::from);
        each.map(|count| count * (total / count).ln()).sum()
    };
    let split = |inside: OutcomeCounts, low, high| {
        let outside = std::array::from_fn(|outcome| all[outcome] - inside[outcome]);
        Split { entropy: entropy(inside) + entropy(outside), low, high }
    };
    let mut best = split(all, -REACH, REACH);
    let mut up_to = OutcomeCounts::default();
    for (value, at) in (-REACH..).zip(by_value).filter(|(_, at)| *at != OutcomeCounts::default()) {
        up_to = std::array::from_fn(|outcome| up_to[outcome] + at[outcome]);
        for other in [split(at, value, value), split(up_to, -REACH, value)] {
            best = if other.entropy < best.entropy { other } else { best };
        }
    }
    best
}
