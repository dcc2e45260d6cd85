//! Solved positions as the search sees them: a column of values for each term.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::set::Set;
use super::sketch::{Feature, Form, Label, Literal, Sketch, Stair};
use crate::error::Result;
use crate::formula::{BatchEvaluator, Formula, Input, Interval, Var};
use crate::game::Board;
use crate::position::{Outcome, Position, Side, Value};
use crate::simd::vectorised;

/// What an example is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Truth {
    pub turn: Side,
    pub outcome: Outcome,
    /// `None` where there is none, or it is not sought.
    pub depth: Option<i32>,
}

/// Terms are cut to this, so that sums of them cannot overflow.
const GREATEST_TERM: i64 = 1 << 22;
/// Features are held as bytes, so anything beyond this looks the same as this.
pub const FAR: i8 = 127;

/// The examples of which a sketch says something true, and something false.
pub struct Judgement {
    pub right: Set,
    pub wrong: Set,
}

#[derive(Debug, Clone)]
pub struct Examples {
    terms: Vec<Vec<i32>>,
    pub truths: Vec<Truth>,
}

impl Examples {
    pub fn new(term_count: usize) -> Examples {
        Examples { terms: vec![Vec::new(); term_count], truths: Vec::new() }
    }

    /// Solved positions of one board; `formulas` are those of the terms.
    pub fn of(
        board: &Board,
        solved: &[(Position, Value)],
        formulas: &[Formula],
    ) -> Result<Examples> {
        let positions = Vec::from_iter(solved.iter().map(|&(position, _)| position));
        let truth = |(position, value): &(Position, Value)| Truth {
            turn: position.turn,
            outcome: value.outcome,
            depth: value.depth.map(|depth| depth as i32),
        };
        Ok(Examples {
            terms: term_values(board, &positions, formulas)?,
            truths: solved.iter().map(truth).collect(),
        })
    }

    pub fn len(&self) -> usize {
        self.truths.len()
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

    /// By example, a hash of its terms, each cut to its `limit` either way.
    pub fn hashes(&self, limit: impl Fn(usize) -> i32) -> Vec<u64> {
        let mut hashers = vec![FxHasher::default(); self.len()];
        for (term, values) in self.terms.iter().enumerate() {
            let limit = limit(term);
            let cut = values.iter().map(|&value| value.clamp(-limit, limit));
            hashers.iter_mut().zip(cut).for_each(|(hasher, value)| value.hash(hasher));
        }
        hashers.iter().map(FxHasher::finish).collect()
    }

    /// The first example with each of the `keys` and each truth.
    pub fn one_for_each(&self, keys: &[u64]) -> Examples {
        let mut seen = FxHashSet::default();
        let firsts =
            (0..self.len()).filter(|&index| seen.insert((keys[index], self.truths[index])));
        self.select(&Vec::from_iter(firsts))
    }

    pub fn values(&self, form: Form) -> Vec<i32> {
        form_values(form, &self.terms, self.len())
    }

    /// The values of the feature's form, with any stair added.
    fn sums(&self, feature: Feature) -> Vec<i32> {
        let mut sums = self.values(feature.form);
        if let Some(Stair { form, shift, modulus, times }) = feature.stair {
            let shifted = Vec::from_iter(self.values(form).iter().map(|value| value + shift));
            let steps = Vec::from_iter(residues(&shifted, modulus).into_iter().map(i32::from));
            add_multiples(&mut sums, &steps, times);
        }
        sums
    }

    /// A feature's value at each example, with anything beyond [`FAR`] cut to that.
    pub fn column(&self, feature: Feature) -> Vec<i8> {
        let values = self.sums(feature);
        feature.modulus.map_or_else(|| cut(&values), |modulus| residues(&values, modulus))
    }

    pub fn judge(&self, sketch: &Sketch) -> Judgement {
        let mut left = Set::from_fn(self.len(), |_| true);
        let mut right = Set::from_fn(self.len(), |_| false);
        let mut claim = |label: &Label, literals: &[Literal]| {
            let mut caught = left.clone();
            for literal in literals {
                let values = self.sums(literal.feature);
                caught.retain(|index| literal.holds(values[index]));
            }
            left.remove(&caught);
            right.copy(&self.accepting(label), &caught);
        };
        sketch.lines.iter().for_each(|line| claim(&line.label, &line.literals));
        sketch.otherwise.iter().for_each(|label| claim(label, &[]));
        Judgement { wrong: &(&Set::from_fn(self.len(), |_| true) - &left) - &right, right }
    }

    /// Whether the sketch is wrong for some example.
    pub fn refute(&self, sketch: &Sketch) -> bool {
        !self.judge(sketch).wrong.is_empty()
    }

    /// The examples of which the label is true, and says all that is known.
    pub fn accepting(&self, label: &Label) -> Set {
        let counted = label.depth.as_ref().map(|count| (count, self.values(count.form)));
        Set::from_fn(self.len(), |index| {
            let truth = self.truths[index];
            label.winner.outcome(truth.turn) == truth.outcome
                && truth.depth == counted.as_ref().map(|(count, values)| count.at(values[index]))
        })
    }
}

/// By term, its value at each position.
pub fn term_values(
    board: &Board,
    positions: &[Position],
    formulas: &[Formula],
) -> Result<Vec<Vec<i32>>> {
    let chips = positions.first().map_or(0, |position| position.cells().len());
    let vars = (0..chips).flat_map(|chip| [Var::Row(chip), Var::Column(chip)]).chain([Var::Turn]);
    let column = |var| positions.iter().map(|at| board.value_at(at, var) as i32).collect();
    let columns: Vec<(Var, Vec<i32>)> = vars.map(|var| (var, column(var))).collect();
    let range = Interval::new(0, board.size.h.max(board.size.w));
    let input = |var| match columns.iter().find(|(known, _)| *known == var) {
        Some((_, values)) => Input::Each(values, range),
        None => Input::Same(board.value_of(var)),
    };
    let term = |formula: &Formula| {
        let mut values = vec![0i64; positions.len()];
        BatchEvaluator::new(formula)
            .eval(&input, &|_| true, &mut values)
            .map_err(|(lane, fault)| board.fault(fault, formula, &positions[lane]))?;
        Ok(values
            .into_iter()
            .map(|value| value.clamp(-GREATEST_TERM, GREATEST_TERM) as i32)
            .collect())
    };
    formulas.iter().map(term).collect()
}

/// The form's value at each of the `count` positions of some [`term_values`].
pub fn form_values(form: Form, terms: &[Vec<i32>], count: usize) -> Vec<i32> {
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
    fn cut(values: &[i32]) -> Vec<i8> {
        let mut bytes = vec![0; values.len()];
        for (byte, &value) in bytes.iter_mut().zip(values) {
            *byte = value.clamp((-FAR).into(), FAR.into()) as i8;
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
        let (modulus, inverse) = (f64::from(modulus), f64::from(modulus).recip());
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
