//! Formulas for a depth, a Grundy value or a score, by consensus fitting: each is the one that most
//! of a sample agrees with.

use fastrand::Rng;
use rayon::prelude::*;

use super::examples::Examples;
use crate::discover::context::SearchContext;
use crate::discover::language::{
    AmountFormula, ClassLabel, Division, Head, Vocabulary, form_cost, forms, number_cost,
};
use crate::error::Result;
use crate::position::Bits;

/// The search gives up on an amount that needs more formulas.
const MOST_LABELS: usize = 60;
/// The examples that choose one formula; their votes are counted in a byte.
const SAMPLE: usize = 150;
/// Each unit of a formula's cost scales its votes by this.
const COST_DISCOUNT: f32 = 0.93;
const LONGEST_PERIOD: i32 = 64;

/// Labels for some examples.
pub struct Labelling {
    pub labels: Vec<ClassLabel>,
    /// Whether each example now has one that is right for it.
    pub is_complete: bool,
}

/// Finds formulas that give the amounts of examples.
pub struct AmountFitter {
    /// Each with its cost, and with 0 for its offset.
    shapes: Vec<(f32, AmountFormula)>,
    heads: Vec<Head>,
}

impl AmountFitter {
    pub fn new(
        terms: &Vocabulary,
        periods: &[i32],
        heads: Vec<Head>,
        context: &SearchContext,
    ) -> Result<AmountFitter> {
        let periods = periods.iter().copied().filter(|&period| period <= LONGEST_PERIOD);
        let mut shapes = vec![(0.0, AmountFormula::constant(0))];
        let is_depth = matches!(heads[0], Head::Winner(_));
        let is_small = terms.terms.len() < 8;
        for form in forms(terms, &Vec::from_iter(terms.numbers()), if is_small { 4 } else { 2 }) {
            context.check_memory(size_of_val(&shapes[..]))?;
            let is_single = form.len() == 1;
            let greatest = if is_small { 8 } else { 4 - form.len() as i32 / 3 * 2 };
            let mut divisors: Vec<i32> =
                (1..=greatest).chain(periods.clone().filter(|_| is_single)).collect();
            divisors.sort_unstable();
            divisors.dedup();
            let is_signed = !is_depth
                || form.parts().any(|(term, times)| times < 0 || terms[term].floor.is_none());
            for form in [Some(form), is_signed.then(|| form.negated())].into_iter().flatten() {
                let plain = AmountFormula { form, ..AmountFormula::constant(0) };
                for &divisor in &divisors {
                    for scale in 1..=if is_single { (2 * divisor).max(4) } else { 2 } {
                        let cost = form_cost(form, terms)
                            + number_cost(divisor - 1) * 2.0
                            + number_cost(scale - 1);
                        let count = |shift| AmountFormula { shift, divisor, scale, ..plain };
                        shapes.extend((0..divisor).map(|shift| (cost, count(shift))));
                    }
                    if !is_depth && divisor > 1 {
                        let cost = form_cost(form, terms) + number_cost(divisor - 1);
                        let residue =
                            AmountFormula { division: Division::Remainder, divisor, ..plain };
                        let shifted =
                            |shift| (cost + number_cost(shift), AmountFormula { shift, ..residue });
                        shapes.extend((0..divisor).map(shifted));
                    }
                }
            }
        }
        Ok(AmountFitter { shapes, heads })
    }

    /// Further labels, until each example has one that is right for it or there are too many.
    pub fn more_labels(
        &self,
        examples: &Examples,
        known: &[ClassLabel],
        rng: &mut Rng,
        context: &SearchContext,
    ) -> Result<Labelling> {
        let all = Bits::full(examples.len());
        let mut left = known.iter().fold(all, |left, label| &left - &examples.accepting(label));
        let mut labels = Vec::new();
        while !left.is_empty() && known.len() + labels.len() < MOST_LABELS {
            context.check_time()?;
            // Many formulas fit the shallow positions by chance.
            let mut sample = left.sample(4 * SAMPLE, rng);
            sample.sort_by_cached_key(|&index| {
                examples.truths[index]
                    .amount
                    .map_or(i32::MIN, |amount| -amount.abs().min(1000) * rng.i32(1..100))
            });
            sample.truncate(SAMPLE);
            let sample = examples.select(&sample);
            let label = self.best_label(&sample);
            left = &left - &examples.accepting(&label);
            labels.push(label);
        }
        let commonest = labels.iter().position(|label| label.head == self.heads[0]);
        if let Some(commonest) = commonest {
            labels[..=commonest].rotate_right(1);
        }
        Ok(Labelling { labels, is_complete: left.is_empty() })
    }

    /// The label that is right for most of the sample, for its cost. It is right for one at least.
    fn best_label(&self, sample: &Examples) -> ClassLabel {
        let mut best = (0.0, ClassLabel { head: self.heads[0], amount: None });
        for &head in &self.heads {
            let support = (0..sample.len()).filter(|&index| sample.truths[index].suits(head));
            let (counted, endless): (Vec<_>, Vec<_>) =
                support.partition(|&index| sample.truths[index].amount.is_some());
            let plain = (endless.len() as f32, ClassLabel { head, amount: None });
            let counted = self.best_formula(&sample.select(&counted));
            let counted = counted.map(|(score, it)| (score, ClassLabel { head, amount: Some(it) }));
            for candidate in [plain].into_iter().chain(counted) {
                best = if candidate.0 > best.0 { candidate } else { best };
            }
        }
        best.1
    }

    fn best_formula(&self, sample: &Examples) -> Option<(f32, AmountFormula)> {
        const SPAN: i32 = 128;
        let amounts: Vec<i32> = sample.truths.iter().filter_map(|truth| truth.amount).collect();
        let constant = AmountFormula::constant(*amounts.first()?);
        let best_of_form = |shapes: &[(f32, AmountFormula)]| {
            let values = sample.values(shapes[0].1.form);
            let rated = |(cost, shape): &(f32, AmountFormula)| {
                let mut votes = [0u8; SPAN as usize];
                // An offset beyond the span counts if it is the first example's.
                let far_offset = amounts[0].wrapping_sub(shape.at(values[0]));
                let mut far_votes = 0;
                for (&value, amount) in values.iter().zip(&amounts) {
                    let offset = amount.wrapping_sub(shape.at(value));
                    match votes.get_mut(offset.wrapping_add(SPAN / 2) as usize) {
                        Some(count) => *count += 1,
                        None => far_votes += u8::from(offset == far_offset),
                    }
                }
                let offsets = votes.into_iter().zip(-SPAN / 2..).chain([(far_votes, far_offset)]);
                let offsets = offsets.filter(|&(count, _)| count > 0);
                let score = |(count, offset)| {
                    (f32::from(count) * COST_DISCOUNT.powf(cost + number_cost(offset)), offset)
                };
                let (score, offset) = offsets
                    .max_by_key(|&(count, offset)| (count, -offset.saturating_abs()))
                    .map(score)?;
                Some((score, AmountFormula { offset, ..*shape }))
            };
            shapes.iter().filter_map(rated).min_by(|a, b| b.0.total_cmp(&a.0))
        };
        let best: Vec<_> = self
            .shapes
            .par_chunk_by(|a, b| a.1.form == b.1.form)
            .filter_map(best_of_form)
            .collect();
        best.into_iter().chain([(0.01, constant)]).min_by(|a, b| b.0.total_cmp(&a.0))
    }
}
