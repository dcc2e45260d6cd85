//! Solved positions as the search sees them: a column of values for each term.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use crate::discover::language::{ClassLabel, DecisionList, Feature, Head, LinearForm, Literal};
use crate::position::{Bits, Outcome, Side};
use crate::simd::vectorised;

/// What an example is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct GroundTruth {
    pub turn: Side,
    pub outcome: Outcome,
    /// The depth, Grundy value or score that is sought, if there is one.
    pub amount: Option<i32>,
}

impl GroundTruth {
    pub fn suits(&self, head: Head) -> bool {
        match head {
            Head::Winner(winner) => winner.outcome(self.turn) == self.outcome,
            Head::Grundy | Head::Score => true,
        }
    }
}

/// Features are held as bytes, so anything beyond this looks the same as this.
pub const FAR: i8 = 127;

/// The examples of which a decision list says something true, and something false.
pub struct Judgement {
    pub right: Bits,
    pub wrong: Bits,
}

#[derive(Debug, Clone)]
pub struct Examples {
    terms: Vec<Vec<i32>>,
    pub truths: Vec<GroundTruth>,
}

impl Examples {
    pub fn new(term_count: usize) -> Examples {
        Examples { terms: vec![Vec::new(); term_count], truths: Vec::new() }
    }

    /// `terms` has a column of values for each term.
    pub fn from_columns(terms: Vec<Vec<i32>>, truths: Vec<GroundTruth>) -> Examples {
        Examples { terms, truths }
    }

    pub fn len(&self) -> usize {
        self.truths.len()
    }

    /// What one example takes, if it has so many terms.
    pub fn bytes_each(term_count: usize) -> usize {
        term_count * size_of::<i32>() + size_of::<GroundTruth>()
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    pub fn term(&self, term: usize) -> &[i32] {
        &self.terms[term]
    }

    pub fn append(&mut self, more: &Examples) {
        self.terms.iter_mut().zip(&more.terms).for_each(|(values, more)| values.extend(more));
        self.truths.extend(&more.truths);
    }

    pub fn select(&self, indices: &[usize]) -> Examples {
        let column = |values: &Vec<i32>| indices.iter().map(|&index| values[index]).collect();
        Examples {
            terms: self.terms.iter().map(column).collect(),
            truths: indices.iter().map(|&index| self.truths[index]).collect(),
        }
    }

    /// Without repeats.
    pub fn distinct(&self) -> Examples {
        let mut hashers = vec![FxHasher::default(); self.len()];
        for values in &self.terms {
            hashers.iter_mut().zip(values).for_each(|(hasher, value)| value.hash(hasher));
        }
        let mut seen = FxHashSet::default();
        let is_first = |&index: &usize| seen.insert((hashers[index].finish(), self.truths[index]));
        self.select(&Vec::from_iter((0..self.len()).filter(is_first)))
    }

    pub fn value_at(&self, form: LinearForm, example: usize) -> i32 {
        form.parts().map(|(term, times)| times * self.terms[term][example]).sum()
    }

    pub fn values(&self, form: LinearForm) -> Vec<i32> {
        form_values(form, &self.terms, self.len())
    }

    /// A feature's value at each example, with anything beyond [`FAR`] cut to that.
    pub fn column(&self, feature: Feature) -> Vec<i8> {
        let values = self.values(feature.form);
        feature
            .modulus
            .map_or_else(|| cut(&values, feature.origin), |modulus| residues(&values, modulus))
    }

    pub fn judge(&self, list: &DecisionList) -> Judgement {
        let mut left = Bits::full(self.len());
        let mut right = Bits::empty(self.len());
        let mut claim = |label: &ClassLabel, literals: &[Literal]| {
            let mut caught = left.clone();
            for literal in literals {
                let values = self.values(literal.feature.form);
                caught.retain(|index| literal.holds(values[index]));
            }
            left.subtract(&caught);
            right.copy_within(&self.accepting(label), &caught);
        };
        list.clauses.iter().for_each(|clause| claim(&clause.label, &clause.literals));
        list.default.iter().for_each(|label| claim(label, &[]));
        Judgement { wrong: &(&Bits::full(self.len()) - &left) - &right, right }
    }

    /// Whether the list has a large bound that the examples do not go well past. Larger tables would
    /// probably call for another.
    pub fn has_bound_at_edge(&self, list: &DecisionList) -> bool {
        const WELL_PAST: f64 = 1.6;
        list.literals().filter(|literal| literal.feature.modulus.is_none()).any(|literal| {
            let bound =
                literal.low.into_iter().chain(literal.high).map(i32::abs).max().unwrap_or(0);
            let is_well_past = |value: &i32| f64::from(value.abs()) >= WELL_PAST * f64::from(bound);
            bound >= FAR.into() && !self.values(literal.feature.form).iter().any(is_well_past)
        })
    }

    /// Whether the decision list is wrong for some example.
    pub fn refute(&self, list: &DecisionList) -> bool {
        !self.judge(list).wrong.is_empty()
    }

    /// The examples of which the label is true, and says all that is known.
    pub fn accepting(&self, label: &ClassLabel) -> Bits {
        let counted = label.amount.as_ref().map(|count| (count, self.values(count.form)));
        Bits::from_fn(self.len(), |index| {
            let truth = self.truths[index];
            truth.suits(label.head)
                && truth.amount == counted.as_ref().map(|(count, values)| count.at(values[index]))
        })
    }
}

/// The form's value at each of the `count` positions for which the `terms` have values.
pub fn form_values(form: LinearForm, terms: &[Vec<i32>], count: usize) -> Vec<i32> {
    let mut sums = vec![0; count];
    form.parts().for_each(|(term, times)| add_multiples(&mut sums, &terms[term], times));
    sums
}

vectorised! {
    fn add_multiples(sums: &mut [i32], values: &[i32], times: i32) {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += times * value);
    }
}

vectorised! {
    fn cut(values: &[i32], origin: i32) -> Vec<i8> {
        let mut bytes = vec![0; values.len()];
        for (byte, &value) in bytes.iter_mut().zip(values) {
            *byte = (value - origin).clamp((-FAR).into(), FAR.into()) as i8;
        }
        bytes
    }
}

vectorised! {
    /// Floating point is exact for these numbers, and unlike integer division it has vector
    /// instructions.
    fn residues(values: &[i32], modulus: i32) -> Vec<i8> {
        // After this is added, a whole number lies in the lowest bits.
        const SHIFT: f64 = (3u64 << 51) as f64;
        let modulus = f64::from(modulus);
        let inverse = modulus.recip();
        let mut bytes = vec![0; values.len()];
        for (byte, &value) in bytes.iter_mut().zip(values) {
            let quotient = ((f64::from(value) + 0.5) * inverse).floor();
            *byte = (f64::from(value) - modulus * quotient + SHIFT).to_bits() as i8;
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn residues_are_those_of_integer_division() {
        let mut rng = fastrand::Rng::with_seed(2);
        let far = (0..2000).map(|_| rng.i32(..));
        let values = Vec::from_iter((-300..300).chain(far).chain([i32::MIN, i32::MAX]));
        for modulus in 2..=FAR.into() {
            let expected = values.iter().map(|value| value.rem_euclid(modulus) as i8);
            assert!(residues(&values, modulus).into_iter().eq(expected), "{modulus}");
        }
    }
}
