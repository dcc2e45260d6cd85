//! The periods of sequences.

use std::collections::BTreeMap;

/// How many times a pattern must repeat to count as a period.
const REPEATS: usize = 3;
/// The share of a sequence that may come before its period sets in.
const LONGEST_START: f64 = 0.4;
/// A term's values make a sequence up to the first gap that is longer than this.
const LONGEST_GAP: usize = 16;

/// The least period of the whole sequence.
pub fn least_period<T: PartialEq>(values: &[T]) -> Option<usize> {
    (1..=values.len() / REPEATS).find(|&period| values[period..] == values[..values.len() - period])
}

/// The least period of a sequence's later part. `None` stands for a value that is not known.
pub fn eventual_period<T: PartialEq + Copy>(values: &[Option<T>]) -> Option<usize> {
    let tail = &values[(values.len() as f64 * LONGEST_START) as usize..];
    let is_period = |&period: &usize| {
        (0..period).all(|residue| {
            let mut known = tail[residue..].iter().step_by(period).flatten();
            known.next().is_none_or(|first| known.all(|value| value == first))
        })
    };
    (1..=tail.len() / REPEATS).find(is_period)
}

/// What goes with each value of a term from the least up, as far as the first long gap.
pub fn leading_sequence<T: Copy>(by_value: &BTreeMap<i32, T>) -> Vec<Option<T>> {
    let first = by_value.keys().next().copied().unwrap_or(0);
    let mut sequence = Vec::new();
    for (&value, &item) in by_value {
        let place = (value - first) as usize;
        if place > sequence.len() + LONGEST_GAP {
            break;
        }
        sequence.resize(place, None);
        sequence.push(Some(item));
    }
    sequence
}
