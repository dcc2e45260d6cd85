//! Solved positions as the search sees them: a column of values for each term.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::set::Set;
use super::sketch::{Form, Label, Sketch};
use crate::error::Result;
use crate::formula::{BatchEvaluator, Formula, Input, Interval, Var};
use crate::game::Board;
use crate::position::{Outcome, Position, Side, Value};

/// Solved positions of one board.
pub struct Sample {
    pub board: Board,
    pub positions: Vec<(Position, Value)>,
}

/// What an example is worth.
#[derive(Debug, Clone, Copy, Hash)]
pub struct Truth {
    pub turn: Side,
    pub outcome: Outcome,
    /// `None` where there is none, or it is not sought.
    pub depth: Option<i32>,
}

/// Terms are cut to this, so that sums of them cannot overflow.
const GREATEST_TERM: i64 = 1 << 24;

#[derive(Debug, Clone)]
pub struct Examples {
    terms: Vec<Vec<i32>>,
    pub truths: Vec<Truth>,
}

impl Examples {
    pub fn new(term_count: usize) -> Examples {
        Examples { terms: vec![Vec::new(); term_count], truths: Vec::new() }
    }

    /// `formulas` are those of the terms.
    pub fn of(sample: &Sample, formulas: &[Formula]) -> Result<Examples> {
        let Sample { board, positions } = sample;
        let chips = positions.first().map_or(0, |(position, _)| position.cells().len());
        let vars =
            (0..chips).flat_map(|chip| [Var::Row(chip), Var::Column(chip)]).chain([Var::Turn]);
        let column = |var| positions.iter().map(|(at, _)| board.value_at(at, var) as i32).collect();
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
                .map_err(|(lane, fault)| board.fault(fault, formula, &positions[lane].0))?;
            Ok(values
                .into_iter()
                .map(|value| value.clamp(-GREATEST_TERM, GREATEST_TERM) as i32)
                .collect())
        };
        let truth = |(position, value): &(Position, Value)| Truth {
            turn: position.turn,
            outcome: value.outcome,
            depth: value.depth.map(|depth| depth as i32),
        };
        Ok(Examples {
            terms: formulas.iter().map(term).collect::<Result<_>>()?,
            truths: positions.iter().map(truth).collect(),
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

    /// Without those that look the same as an earlier one.
    pub fn distinct(&self) -> Examples {
        let mut hashers = vec![DefaultHasher::new(); self.len()];
        for values in &self.terms {
            hashers.iter_mut().zip(values).for_each(|(hasher, value)| value.hash(hasher));
        }
        hashers.iter_mut().zip(&self.truths).for_each(|(hasher, truth)| truth.hash(hasher));
        let mut seen = HashSet::new();
        self.select(&Vec::from_iter(
            (0..self.len()).filter(|&index| seen.insert(hashers[index].finish())),
        ))
    }

    pub fn values(&self, form: &Form) -> Vec<i32> {
        let mut sums = vec![0; self.len()];
        for &(term, times) in &form.0 {
            sums.iter_mut().zip(&self.terms[term]).for_each(|(sum, value)| *sum += times * value);
        }
        sums
    }

    /// Whether the sketch is wrong for some example.
    pub fn refute(&self, sketch: &Sketch) -> bool {
        let mut left = Set::from_fn(self.len(), |_| true);
        for line in &sketch.lines {
            let mut caught = left.clone();
            for literal in &line.literals {
                let values = self.values(&literal.feature.form);
                caught.keep(&Set::from_fn(self.len(), |index| literal.holds(values[index])));
            }
            if !(&caught - &self.accepting(&line.label)).is_empty() {
                return true;
            }
            left = &left - &caught;
        }
        sketch.otherwise.as_ref().is_some_and(|label| !(&left - &self.accepting(label)).is_empty())
    }

    /// The examples of which the label is true, and says all that is known.
    pub fn accepting(&self, label: &Label) -> Set {
        let counted = label.depth.as_ref().map(|count| (count, self.values(&count.form)));
        Set::from_fn(self.len(), |index| {
            let truth = self.truths[index];
            label.winner.outcome(truth.turn) == truth.outcome
                && truth.depth == counted.as_ref().map(|(count, values)| count.at(values[index]))
        })
    }
}
