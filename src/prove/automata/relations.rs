//! Relations between integers as automata.
//!
//! Every automaton here accepts only *valid* words: those that spell numbers on all of its tracks.

use std::collections::{BTreeMap, BTreeSet};

use super::dfa::{Dfa, Letter, Track};
use super::gave_up::GaveUp;
use super::numeration::Numeration;
use crate::prove::meter::Meter;
use crate::prove::smt::BitOp;

/// Past this, a coefficient alone would need too many states.
const MAX_FACTOR: i128 = 1 << 20;
/// A greater constant gets a track of its own: that costs a state for each digit, not each value.
const MAX_PLAIN_CONSTANT: i128 = 64;
/// Scratch tracks, which no caller uses, count down from here.
const SCRATCH: Track = Track::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Comparison {
    IsZero,
    IsNonNegative,
}

pub struct Relations<'m> {
    pub numeration: Numeration,
    /// The tracks on which a negative number is not valid.
    pub naturals: BTreeSet<Track>,
    pub meter: &'m Meter,
}

/// What the digits so far add up to, each times its factor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PartialSum {
    Start,
    Rejected,
    Accepted,
    /// `lower` is the same sum with each digit one place lower, which Zeckendorf's numeration needs.
    Digits {
        signs: Letter,
        sum: i128,
        lower: i128,
    },
}

/// The state of an automaton that remembers one letter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Remembered {
    BeforeSigns,
    Rejected,
    Letter(Letter),
}

impl Relations<'_> {
    /// The automaton that remembers a letter: what `of_signs` makes of the first one, and then what
    /// `of_digits` makes of that and each later one. Where they give `None`, it rejects.
    fn remembering(
        &self,
        tracks: &[Track],
        of_signs: impl Fn(Letter) -> Option<Letter>,
        of_digits: impl Fn(Letter, Letter) -> Option<Letter>,
        accepts: impl Fn(Letter) -> bool,
    ) -> Result<Dfa, GaveUp> {
        let step = |state: &Remembered, letter: Letter| {
            let next = match *state {
                Remembered::BeforeSigns => of_signs(letter),
                Remembered::Rejected => None,
                Remembered::Letter(kept) => of_digits(kept, letter),
            };
            next.map_or(Remembered::Rejected, Remembered::Letter)
        };
        let accepts = |state: &Remembered| matches!(*state, Remembered::Letter(it) if accepts(it));
        Dfa::explore(tracks.to_vec(), Remembered::BeforeSigns, step, accepts, self.meter)
    }

    /// All valid words.
    pub fn universe(&self, tracks: &[Track]) -> Result<Dfa, GaveUp> {
        let unsigned = self.unsigned(tracks);
        let has_gaps = self.numeration == Numeration::Zeckendorf;
        // It remembers the tracks that may not have a 1 next.
        self.remembering(
            tracks,
            |signs| (signs & unsigned == 0).then_some(0),
            |barred, digits| (digits & barred == 0).then_some(if has_gaps { digits } else { 0 }),
            |_| true,
        )
    }

    fn unsigned(&self, tracks: &[Track]) -> Letter {
        let is_natural =
            |(at, track): (usize, &Track)| usize::from(self.naturals.contains(track)) << at;
        tracks.iter().enumerate().map(is_natural).sum()
    }

    pub fn and(&self, one: &Dfa, other: &Dfa) -> Result<Dfa, GaveUp> {
        one.restricted(other, true, self.meter)
    }

    pub fn not(&self, relation: &Dfa) -> Result<Dfa, GaveUp> {
        self.universe(relation.tracks())?.restricted(relation, false, self.meter)
    }

    pub fn or(&self, one: &Dfa, other: &Dfa) -> Result<Dfa, GaveUp> {
        self.not(&self.and(&self.not(one)?, &self.not(other)?)?)
    }

    /// Whether both hold for some number on `track`.
    pub fn exists_both(&self, track: Track, one: &Dfa, other: &Dfa) -> Result<Dfa, GaveUp> {
        self.and(one, other)?.projected(track, self.meter)
    }

    /// Compares the sum of the constant and each track's number times its factor with 0.
    pub fn linear(
        &self,
        factors: &BTreeMap<Track, i128>,
        constant: i128,
        comparison: Comparison,
    ) -> Result<Dfa, GaveUp> {
        if constant.abs() <= MAX_PLAIN_CONSTANT {
            return self.linear_by_value(factors, constant, comparison);
        }
        let mut factors = factors.clone();
        factors.insert(SCRATCH, constant.signum());
        // Without signs on that track, there are half as many sums to follow.
        let naturals = self.naturals.iter().copied().chain([SCRATCH]).collect();
        let relations = Relations { naturals, ..*self };
        let sum = relations.linear_by_value(&factors, 0, comparison)?;
        self.exists_both(SCRATCH, &sum, &self.constant(SCRATCH, constant.abs())?)
    }

    fn linear_by_value(
        &self,
        factors: &BTreeMap<Track, i128>,
        constant: i128,
        comparison: Comparison,
    ) -> Result<Dfa, GaveUp> {
        if factors.values().any(|factor| factor.abs() > MAX_FACTOR) {
            return Err(GaveUp::TooManyStates);
        }
        let tracks = Vec::from_iter(factors.keys().copied());
        let universe = self.universe(&tracks)?;
        let unsigned = self.unsigned(&tracks);
        // By letter: the sum of the factors of its tracks, and of their absolute values.
        let mut totals = vec![(0, 0)];
        for &factor in factors.values() {
            let with = |&(total, size): &(i128, i128)| (total + factor, size + factor.abs());
            totals.extend(Vec::from_iter(totals.iter().map(with)));
        }
        let (all, size) = totals[totals.len() - 1];
        // A negative number is -digits - 1, so its factor changes sign and the constant loses it.
        let constant_for = |signs: Letter| constant - totals[signs].0;
        let step = |partial: &PartialSum, letter: Letter| match *partial {
            PartialSum::Start if letter & unsigned != 0 => PartialSum::Rejected,
            PartialSum::Start => PartialSum::Digits { signs: letter, sum: 0, lower: 0 },
            PartialSum::Digits { signs, sum, lower } => {
                let digit = totals[letter & !signs].0 - totals[letter & signs].0;
                let (sum, lower) = match self.numeration {
                    Numeration::Binary => (2 * sum + digit, 0),
                    Numeration::Zeckendorf => (sum + lower + digit, sum + digit),
                };
                // Once the sum outweighs all the factors of the other sign, the digits to come can
                // only take it further from 0, since no valid string is worth its next place.
                let (least, most) = match self.numeration {
                    Numeration::Binary => (sum, sum),
                    Numeration::Zeckendorf => (sum.min(lower), sum.max(lower)),
                };
                let positives = (size + all - 2 * totals[signs].0) / 2;
                let total = sum + constant_for(signs);
                if least >= size - positives && total > 0 {
                    if comparison == Comparison::IsZero {
                        PartialSum::Rejected
                    } else {
                        PartialSum::Accepted
                    }
                } else if most <= -positives && total < 0 {
                    PartialSum::Rejected
                } else {
                    PartialSum::Digits { signs, sum, lower }
                }
            }
            settled => settled,
        };
        let accepts = |partial: &PartialSum| match *partial {
            PartialSum::Digits { signs, sum, .. } => match comparison {
                Comparison::IsZero => sum + constant_for(signs) == 0,
                Comparison::IsNonNegative => sum + constant_for(signs) >= 0,
            },
            other => other == PartialSum::Accepted,
        };
        self.and(&Dfa::explore(tracks, PartialSum::Start, step, accepts, self.meter)?, &universe)
    }

    /// Whether the track holds this number.
    pub fn constant(&self, track: Track, number: i128) -> Result<Dfa, GaveUp> {
        let word = self.numeration.spell(number);
        // How much of the word has been read; `None` after a mismatch.
        let step = |read: &Option<usize>, letter: Letter| match (*read)? {
            1 if letter == 0 => Some(1),
            read => (word.get(read) == Some(&(letter == 1))).then_some(read + 1),
        };
        let spelled =
            Dfa::explore(vec![track], Some(0), step, |&read| read == Some(word.len()), self.meter)?;
        self.and(&spelled, &self.universe(&[track])?)
    }

    /// Whether `result` is `op` of the other two, in two's complement. The numeration is binary.
    pub fn bitwise(&self, op: BitOp, [a, b, result]: [Track; 3]) -> Result<Dfa, GaveUp> {
        let tracks = Vec::from_iter(BTreeSet::from([a, b, result]));
        let holds = |letter: Letter| {
            let bit = |track| letter >> tracks.partition_point(|&it| it < track) & 1;
            op.apply(bit(a) as i128, bit(b) as i128) == bit(result) as i128
        };
        let digit_by_digit = self.remembering(
            &tracks,
            |signs| holds(signs).then_some(signs),
            |signs, digits| holds(digits ^ signs).then_some(signs),
            |_| true,
        )?;
        self.and(&digit_by_digit, &self.universe(&tracks)?)
    }

    /// Whether `result` is `n` times the golden ratio, rounded down, or 0 for a negative `n`. The
    /// numeration is Zeckendorf's, in which that is one more than `n - 1` with a 0 appended.
    pub fn golden(&self, n: Track, result: Track) -> Result<Dfa, GaveUp> {
        let shifted = SCRATCH - 2;
        let less = SCRATCH - 1;
        // It remembers the digit that `less` must have next.
        let shift = self.remembering(
            &[shifted, less],
            |signs| (signs == 0).then_some(0),
            |next, digits| (digits >> 1 == next).then_some(digits & 1),
            |next| next == 0,
        )?;
        let is_next = |number: Track, before: Track| {
            self.linear(&[(number, 1), (before, -1)].into(), -1, Comparison::IsZero)
        };
        let positive = self.exists_both(less, &shift, &is_next(n, less)?)?;
        let positive = self.exists_both(shifted, &positive, &is_next(result, shifted)?)?;
        let is_not_positive = self.linear(&[(n, -1)].into(), 0, Comparison::IsNonNegative)?;
        self.or(&positive, &self.and(&is_not_positive, &self.constant(result, 0)?)?)
    }

    /// Whether `result` is the quotient, rounded down, by a positive divisor.
    pub fn quotient(&self, dividend: Track, divisor: i128, result: Track) -> Result<Dfa, GaveUp> {
        let left = [(dividend, 1), (result, -divisor)];
        let at_least = self.linear(&left.into(), 0, Comparison::IsNonNegative)?;
        let reaches = self.linear(&left.into(), -divisor, Comparison::IsNonNegative)?;
        at_least.restricted(&reaches, false, self.meter)
    }

    /// Whether `result` is the remainder by a positive divisor.
    pub fn remainder(&self, dividend: Track, divisor: i128, result: Track) -> Result<Dfa, GaveUp> {
        if self.numeration == Numeration::Binary && divisor.count_ones() == 1 {
            // Masking takes a state for each digit, where dividing takes one for each remainder.
            let masked = self.bitwise(BitOp::And, [dividend, SCRATCH, result])?;
            return self.exists_both(SCRATCH, &masked, &self.constant(SCRATCH, divisor - 1)?);
        }
        let quotient = SCRATCH - 1;
        let is_left = [(dividend, 1), (quotient, -divisor), (result, -1)];
        let is_left = self.linear(&is_left.into(), 0, Comparison::IsZero)?;
        let at_least = self.linear(&[(result, 1)].into(), 0, Comparison::IsNonNegative)?;
        let below = self.linear(&[(result, -1)].into(), divisor - 1, Comparison::IsNonNegative)?;
        self.exists_both(quotient, &is_left, &self.and(&at_least, &below)?)
    }
}
