//! A second learner, for values that are eventually periodic in one term.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::examples::Examples;
use super::sequence::{eventual_period, leading_sequence};
use crate::discover::language::{
    AmountFormula, ClassLabel, DecisionClause, DecisionList, Feature, Head, LinearForm, Literal,
};

const MOST_CLAUSES: usize = 1500;
/// A term is bounded if it has this many times fewer values than the periodic one.
const BOUNDED_RATIO: usize = 3;
const MOST_LINES: usize = 512;

/// The rule that lists an irregular start and then one period, if some term alone decides the
/// value in that way. `labels` has the commonest first.
pub fn periodic_list(examples: &Examples, labels: &[ClassLabel]) -> Option<DecisionList> {
    let classes = Classes::of(examples, labels)?;
    let is_periodic = |list: &DecisionList| list.literals().any(|it| it.feature.modulus.is_some());
    let mut lists = (0..examples.term_count()).filter_map(|term| classes.list(term, &[]));
    lists.find(is_periodic)
}

/// The same with a start and a period for each choice of some terms that have few values.
pub fn grouped_periodic_list(examples: &Examples, labels: &[ClassLabel]) -> Option<DecisionList> {
    let classes = Classes::of(examples, labels)?;
    let terms = 0..examples.term_count();
    let count_values = |term| FxHashSet::from_iter(examples.term(term)).len();
    let counts = Vec::from_iter(terms.clone().map(count_values));
    terms.clone().find_map(|term| {
        let is_bounded =
            |&key: &usize| counts[key] > 1 && BOUNDED_RATIO * counts[key] <= counts[term];
        let mut keys = Vec::from_iter(terms.clone().filter(is_bounded));
        if !classes.follow_from(term, &keys) {
            return None;
        }
        // The later terms are made of the earlier ones.
        for spare in (0..keys.len()).rev() {
            let others = [&keys[..spare], &keys[spare + 1..]].concat();
            if classes.follow_from(term, &others) {
                keys = others;
            }
        }
        classes.list(term, &keys)
    })
}

/// Examples, each with one label that is right for it.
struct Classes<'a> {
    examples: &'a Examples,
    /// The first is the default.
    labels: Vec<ClassLabel>,
    /// By example, an index among those.
    classes: Vec<usize>,
}

/// By a term's value, the class wherever it has that value.
type ClassByValue = BTreeMap<i32, usize>;

impl<'a> Classes<'a> {
    /// Each Grundy value or score is a class of its own. `None` where the depth is sought.
    fn of(examples: &'a Examples, labels: &[ClassLabel]) -> Option<Self> {
        let truths = examples.truths.iter();
        let head = labels.first()?.head;
        if matches!(head, Head::Winner(_)) {
            let classes = truths.map(|truth| {
                let class = labels.iter().position(|label| truth.suits(label.head));
                class.filter(|&class| truth.amount.is_none() && labels[class].amount.is_none())
            });
            return Some(Self {
                examples,
                labels: labels.to_vec(),
                classes: classes.collect::<Option<_>>()?,
            });
        }
        let amounts: Vec<i32> = truths.map(|truth| truth.amount).collect::<Option<_>>()?;
        let mut distinct = amounts.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let classes = amounts.iter().map(|amount| distinct.partition_point(|it| it < amount));
        let label = |&amount| ClassLabel { head, amount: Some(AmountFormula::constant(amount)) };
        Some(Self {
            examples,
            classes: classes.collect(),
            labels: distinct.iter().map(label).collect(),
        })
    }

    fn key_of(&self, example: usize, keys: &[usize]) -> Vec<i32> {
        keys.iter().map(|&key| self.examples.term(key)[example]).collect()
    }

    /// Whether these terms decide the class.
    fn follow_from(&self, term: usize, keys: &[usize]) -> bool {
        let mut known = FxHashMap::default();
        self.classes.iter().enumerate().all(|(example, class)| {
            let place = (self.key_of(example, keys), self.examples.term(term)[example]);
            *known.entry(place).or_insert(class) == class
        })
    }

    fn lines(&self, term: usize, keys: &[usize]) -> Option<BTreeMap<Vec<i32>, ClassByValue>> {
        let mut lines: BTreeMap<Vec<i32>, ClassByValue> = BTreeMap::new();
        for (example, &class) in self.classes.iter().enumerate() {
            let line = lines.entry(self.key_of(example, keys)).or_default();
            let known = *line.entry(self.examples.term(term)[example]).or_insert(class);
            if known != class || lines.len() > MOST_LINES {
                return None;
            }
        }
        Some(lines)
    }

    fn list(&self, term: usize, keys: &[usize]) -> Option<DecisionList> {
        let lines = self.lines(term, keys)?;
        let longest = lines.values().map(ClassByValue::len).max()?;
        let mut clauses = Vec::new();
        for (values, line) in &lines {
            let is = |(&key, &value): (&usize, &i32)| {
                between(Feature::plain(LinearForm::of(key)), value, value)
            };
            let guards = Vec::from_iter(keys.iter().zip(values).map(is));
            let cycle = match cycle_of(line) {
                Some(cycle) => cycle,
                // Other lines go on far longer, so this one has ended.
                None if BOUNDED_RATIO * line.len() <= longest => vec![0],
                None => return None,
            };
            let own = self.clauses(LinearForm::of(term), line, &cycle).into_iter();
            clauses.extend(own.map(|clause| DecisionClause {
                literals: [&guards[..], &clause.literals].concat(),
                ..clause
            }));
        }
        // A last clause with no literal is the default.
        let default =
            clauses.pop_if(|last| last.literals.is_empty()).map_or(self.labels[0], |it| it.label);
        (clauses.len() <= MOST_CLAUSES).then_some(DecisionList { clauses, default: Some(default) })
    }

    /// The exceptions to the cycle, and then the cycle. One of numbers is listed whole, since it is
    /// printed as a table.
    fn clauses(
        &self,
        form: LinearForm,
        line: &ClassByValue,
        cycle: &[usize],
    ) -> Vec<DecisionClause> {
        let period = cycle.len() as i32;
        let is_odd =
            |&(value, class): &(i32, usize)| cycle[value.rem_euclid(period) as usize] != class;
        let exceptions = line.iter().map(|(&value, &class)| (value, class)).filter(is_odd);
        let mut clauses = self.runs(exceptions.collect(), Feature::plain(form));
        match *cycle {
            [0] => (),
            [class] => {
                clauses.push(DecisionClause { label: self.labels[class], literals: Vec::new() })
            }
            _ => {
                let is_listed =
                    |&(_, class): &(i32, usize)| class != 0 || self.labels[0].amount.is_some();
                let residues = (0..).zip(cycle.iter().copied()).filter(is_listed);
                clauses.extend(self.runs(residues.collect(), Feature::residue(form, period)));
            }
        }
        clauses
    }

    /// Clauses that give each value of the feature its class, with runs of values as ranges.
    fn runs(&self, mut classed: Vec<(i32, usize)>, feature: Feature) -> Vec<DecisionClause> {
        classed.sort_unstable_by_key(|&(value, class)| (class, value));
        let runs = classed.chunk_by(|a, b| (a.0 + 1, a.1) == *b);
        let runs = runs.flat_map(|run| {
            run.chunks(if run.len() == 2 && run[0].0 != 0 { 1 } else { run.len() })
        });
        let clause = |run: &[(i32, usize)]| DecisionClause {
            label: self.labels[run[0].1],
            literals: vec![between(feature, run[0].0, run[run.len() - 1].0)],
        };
        runs.map(clause).collect()
    }
}

fn between(feature: Feature, low: i32, high: i32) -> Literal {
    Literal { feature, low: Some(low), high: Some(high), negated: false }
}

/// By residue, the class that the line settles on.
fn cycle_of(line: &ClassByValue) -> Option<Vec<usize>> {
    let first = *line.keys().next()?;
    let sequence = leading_sequence(line);
    let period = eventual_period(&sequence)?;
    let residue = |value: i32| value.rem_euclid(period as i32) as usize;
    let end = first + sequence.len() as i32;
    let mut cycle = vec![0; period];
    line.range(..end).for_each(|(&value, &class)| cycle[residue(value)] = class);
    line.range(end..).all(|(&value, &class)| cycle[residue(value)] == class).then_some(cycle)
}
