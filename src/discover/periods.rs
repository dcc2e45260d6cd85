//! Periods, read off the tables.

use std::collections::BTreeMap;

use super::domain::Domain;
use super::effort::{Effort, Luck};
use super::examples::Examples;
use super::sketch::{Feature, Form, Label, Line, Literal, Sketch};
use super::survey::Axis;
use crate::error::Result;
use crate::position::Side;

/// How many times a pattern must repeat to count as a period.
const REPEATS: usize = 3;

/// The least period of the whole sequence.
fn period<T: PartialEq>(values: &[T]) -> Option<usize> {
    (1..=values.len() / REPEATS).find(|&period| values[period..] == values[..values.len() - period])
}

/// For some long boards: the parameters, and the periods above 1 that show as one chip is carried
/// along the axis, away from both ends.
pub fn periods_along(
    domain: &Domain,
    axis: Axis,
    effort: &Effort,
) -> Result<Vec<(Vec<i64>, Vec<i32>)>> {
    const LINES: usize = 24;
    let mut rng = effort.rng(Luck::Periods, axis as usize);
    let mut seen = Vec::new();
    for board in domain.long_boards(axis) {
        let params = board.params.clone();
        let solution = domain.solve(board, effort)?;
        let length = axis.length(solution.arena.grid.size);
        let mut periods = Vec::new();
        for _ in 0..LINES {
            let place = rng.usize(..solution.layout.per_side());
            let mut position = solution.layout.at_place(Side::Alice, place);
            let chip = rng.usize(..solution.arena.chips());
            let outcome_at = |at| {
                position.place(chip, axis.moved(position.cells()[chip], at));
                solution.value(&position).map(|value| value.outcome)
            };
            let outcomes: Vec<_> = (length / 4..length - length / 4).map(outcome_at).collect();
            periods
                .extend(period(&outcomes).filter(|&period| period > 1).map(|period| period as i32));
        }
        seen.push((params, periods));
    }
    Ok(seen)
}

/// Simple formulas in the swept parameters, each of which gives periods that the others miss.
pub fn varying_periods(domain: &Domain, seen: &[(Vec<i64>, Vec<i32>)]) -> Vec<String> {
    let name = |param: usize| &domain.game.params[param].name;
    let swept: Vec<usize> = domain.swept_params().collect();
    let mut sums: Vec<(String, Vec<usize>)> = Vec::new();
    for (at, &param) in swept.iter().enumerate() {
        sums.push((name(param).clone(), vec![param]));
        sums.extend(
            (2..=4).map(|times| (format!("{times} * {}", name(param)), vec![param; times])),
        );
        let with =
            |&other: &usize| (format!("{} + {}", name(other), name(param)), vec![other, param]);
        sums.extend(swept[..at].iter().map(with));
    }
    let mut left: Vec<_> = seen.iter().collect();
    let mut found = Vec::new();
    for (sum, params) in &sums {
        for more in [0, 1, -1, 2, -2, 3, 4] {
            let value = |setting: &[i64]| {
                params.iter().fold(more, |sum: i64, &param| sum.saturating_add(setting[param]))
            };
            let fits = |(setting, periods): &(Vec<i64>, Vec<i32>)| {
                periods.iter().any(|&period| i64::from(period) == value(setting))
            };
            let mut values: Vec<i64> =
                left.iter().filter(|one| fits(one)).map(|one| value(&one.0)).collect();
            values.sort_unstable();
            values.dedup();
            if values.len() > 1 && domain.settings.iter().all(|setting| value(setting) > 0) {
                left.retain(|one| !fits(one));
                found.push(match more {
                    0 if params.len() == 1 => sum.clone(),
                    0 => format!("({sum})"),
                    1.. => format!("({sum} + {more})"),
                    _ => format!("({sum} - {})", -more),
                });
            }
        }
    }
    found
}

/// The rule that lists an irregular start and then one period, if some term alone decides the
/// outcome in that way. `labels` has the commonest first.
pub fn periodic_sketch(examples: &Examples, labels: &[Label]) -> Option<Sketch> {
    const LONGEST: usize = 1500;
    let accepted: Vec<_> = labels.iter().map(|label| examples.accepting(label)).collect();
    (0..examples.term_count()).find_map(|term| {
        // By the term's value, a bit for each label that is right wherever it has that value.
        let mut fitting = BTreeMap::new();
        for (index, &value) in examples.term(term).iter().enumerate() {
            let mask = accepted
                .iter()
                .rev()
                .fold(0u32, |mask, set| mask << 1 | u32::from(set.contains(index)));
            let known = fitting.entry(value).or_insert(mask);
            *known &= mask;
            if *known == 0 {
                return None;
            }
        }
        let first = *fitting.keys().next()?;
        let unbroken = fitting.iter().zip(first..).take_while(|&((&value, _), next)| value == next);
        let sequence: Vec<usize> =
            unbroken.map(|((_, mask), _)| mask.trailing_zeros() as usize).collect();
        let period = period(&sequence[sequence.len() / 4..]).filter(|&period| period <= LONGEST)?;
        let settled = |at: usize| sequence[at + (sequence.len() - 1 - at) / period * period];
        let value = |at: usize| first + at as i32;
        let start = (0..sequence.len())
            .filter(|&at| sequence[at] != settled(at))
            .map(|at| (sequence[at], value(at)));
        let cycle = (0..period).map(|at| (settled(at), value(at).rem_euclid(period as i32)));
        let feature = |modulus| Feature { modulus, ..Feature::plain(Form::of(term)) };
        let mut lines = lines_for(start.collect(), feature(None), labels);
        lines.extend(lines_for(
            cycle.filter(|&(label, _)| label != 0).collect(),
            feature(Some(period as i32)),
            labels,
        ));
        let sketch = Sketch { lines, otherwise: Some(labels[0]) };
        let holds_far_out = fitting.iter().all(|(value, mask)| {
            let at = (value - first) as usize;
            at < sequence.len() || mask >> settled(at % period) & 1 == 1
        });
        (period > 1 && holds_far_out && sketch.lines.len() <= LONGEST).then_some(sketch)
    })
}

/// Lines that give each value of the feature its label, with runs of values as ranges.
fn lines_for(mut labelled: Vec<(usize, i32)>, feature: Feature, labels: &[Label]) -> Vec<Line> {
    labelled.sort_unstable();
    let runs = labelled.chunk_by(|a, b| (a.0, a.1 + 1) == *b);
    let runs = runs
        .flat_map(|run| run.chunks(if run.len() == 2 && run[0].1 != 0 { 1 } else { run.len() }));
    let line = |run: &[(usize, i32)]| {
        let (low, high) = (Some(run[0].1), Some(run[run.len() - 1].1));
        let literal = Literal { feature, low, high, negated: false };
        Line { label: labels[run[0].0], literals: vec![literal] }
    };
    runs.map(line).collect()
}
