//! Remainders of sums of variables as truth values, with the facts that tie them to the numbers: a
//! one-hot encoding, split into powers of primes by the Chinese remainder theorem.
//!
//! A sum has a *flag* for each remainder by a power of a prime. Every fact is true when each flag
//! and each quotient has the value that it stands for, so no answer to a query is lost. The
//! flags that the query asks about are tied to true division, so none is gained. The other flags
//! and facts only spare the solver a long search in the integers.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::store::TermStore;
use super::term::{Bool, Int, LinearSum};

/// Adding remainders takes facts in proportion to the square of this.
const GREATEST_POWER: i128 = 32;
const GREATEST_MODULUS: i128 = 128;
/// A sum that lies between two bounds at most this far apart has its remainders spelt out.
const WIDEST_BAND: i128 = 32;

pub struct Residues<'t> {
    t: &'t TermStore,
    /// By sum and modulus, the flag of each remainder.
    flags: BTreeMap<(Int, i128), Vec<Bool>>,
    quotients: FxHashMap<(Int, i128), Int>,
    /// By sum, the numbers that it is compared with.
    bounds: BTreeMap<Int, BTreeSet<i128>>,
    facts: Vec<Bool>,
}

/// Each prime that divides a small number, with its greatest power that does.
fn prime_powers(whole: i128) -> Vec<(i128, i128)> {
    let mut powers = Vec::new();
    let mut number = whole;
    for prime in 2..=whole {
        let mut power = 1;
        while number % prime == 0 {
            number /= prime;
            power *= prime;
        }
        powers.extend((power > 1).then_some((prime, power)));
    }
    powers
}

impl<'t> Residues<'t> {
    pub fn new(t: &'t TermStore) -> Self {
        Residues {
            t,
            flags: BTreeMap::new(),
            quotients: FxHashMap::default(),
            bounds: BTreeMap::new(),
            facts: Vec::new(),
        }
    }

    pub fn has_flags_for(modulus: i128) -> bool {
        modulus <= GREATEST_MODULUS
            && prime_powers(modulus).iter().all(|&(_, power)| power <= GREATEST_POWER)
    }

    /// For a sum with no constant.
    pub fn at_least(&mut self, sum: Int, bound: i128) -> Bool {
        self.bounds.entry(sum).or_default().insert(bound);
        self.t.at_most(self.t.constant(bound), sum)
    }

    /// A variable that is `sum / divisor`, rounded down.
    pub fn quotient(&mut self, sum: Int, divisor: i128) -> Int {
        if let Some(&known) = self.quotients.get(&(sum, divisor)) {
            return known;
        }
        let t = self.t;
        let quotient = t.variable(format!("q{}", self.quotients.len()));
        self.quotients.insert((sum, divisor), quotient);
        let left = t.sum([(sum, 1), (quotient, -divisor)], 0);
        let reaches = |value: i128| t.at_most(t.constant(value), left);
        self.facts.extend([reaches(0), t.not(reaches(divisor))]);
        for value in (0..divisor).take_while(|_| Self::has_flags_for(divisor)) {
            let flag = self.is(sum, divisor, value);
            self.facts.push(t.any([t.not(flag), reaches(value)]));
            self.facts.push(t.any([t.not(flag), t.not(reaches(value + 1))]));
            self.facts.push(t.any([flag, t.not(reaches(value)), reaches(value + 1)]));
        }
        quotient
    }

    /// Whether the remainder of `sum`, by a modulus that has flags, is one of the `values`.
    pub fn is_among(
        &mut self,
        sum: Int,
        modulus: i128,
        values: impl Iterator<Item = i128>,
    ) -> Bool {
        let t = self.t;
        self.quotient(t.plus(sum, -t.as_sum(sum).constant), modulus);
        t.any(values.map(|value| self.is(sum, modulus, value)))
    }

    fn is(&mut self, sum: Int, modulus: i128, value: i128) -> Bool {
        let t = self.t;
        let powers = prime_powers(modulus).into_iter();
        t.all(powers.map(|(prime, power)| self.is_by_power(sum, prime, power, value)))
    }

    /// Brings the sum to lowest terms, so that its multiples share its flags.
    fn is_by_power(&mut self, sum: Int, prime: i128, power: i128, value: i128) -> Bool {
        let LinearSum { constant, parts } = self.t.as_sum(sum);
        let value = (value - constant).rem_euclid(power);
        let common = parts.values().fold(power, |common, factor| factor.gcd(&common));
        let power = power / common;
        let reduced = |factor: i128| (factor / common).rem_euclid(power);
        let unit = parts.values().map(|&factor| reduced(factor)).find(|it| it % prime != 0);
        let Some(unit) = unit.filter(|_| value % common == 0) else { return (value == 0).into() };
        let inverse = unit.extended_gcd(&power).x;
        let scaled = |number: i128| (reduced(number) * inverse).rem_euclid(power);
        let sum = self.t.sum(parts.into_iter().map(|(part, factor)| (part, scaled(factor))), 0);
        self.flags_of(sum, prime, power)[scaled(value) as usize]
    }

    fn flags_of(&mut self, sum: Int, prime: i128, power: i128) -> Vec<Bool> {
        if let Some(known) = self.flags.get(&(sum, power)) {
            return known.clone();
        }
        let t = self.t;
        let number = self.flags.len();
        let flags = Vec::from_iter((0..power).map(|value| t.flag(format!("r{number}_{value}"))));
        self.flags.insert((sum, power), flags.clone());
        self.facts.push(t.any(flags.iter().copied()));
        for (at, &flag) in flags.iter().enumerate() {
            self.facts.extend(flags[..at].iter().map(|&other| t.not(t.all([flag, other]))));
            let coarser = self.is_by_power(sum, prime, power / prime, at as i128);
            self.facts.push(t.any([t.not(flag), coarser]));
        }
        if let [.., _, (last, factor)] = Vec::from_iter(t.as_sum(sum).parts)[..] {
            let addends = [t.sum([(sum, 1), (last, -factor)], 0), t.times(last, factor)];
            let [firsts, seconds] = addends.map(|addend| {
                Vec::from_iter(
                    (0..power).map(|value| self.is_by_power(addend, prime, power, value)),
                )
            });
            for (a, &first) in firsts.iter().enumerate() {
                for (b, &second) in seconds.iter().enumerate() {
                    let total = flags[(a + b) % flags.len()];
                    self.facts.push(t.not(t.all([first, second, t.not(total)])));
                }
            }
        }
        flags
    }

    /// All that is known of the flags and quotients that were given out.
    pub fn facts(mut self) -> Bool {
        let t = self.t;
        let mut moduli: BTreeMap<Int, BTreeSet<i128>> = BTreeMap::new();
        for &(sum, power) in self.flags.keys() {
            for variable in t.as_sum(sum).parts.into_keys() {
                moduli.entry(variable).or_default().insert(power);
            }
        }
        for (sum, bounds) in std::mem::take(&mut self.bounds) {
            let of_part = |part: &Int| moduli.get(part).cloned().unwrap_or_default();
            let shared = t.as_sum(sum).parts.keys().map(of_part).reduce(|a, b| &a & &b);
            self.spell_out_bands(sum, &Vec::from_iter(bounds), &shared.unwrap_or_default());
        }
        t.all(self.facts)
    }

    fn spell_out_bands(&mut self, sum: Int, bounds: &[i128], moduli: &BTreeSet<i128>) {
        let t = self.t;
        let reaches = |value: i128| t.at_most(t.constant(value), sum);
        let bands = bounds.windows(2).filter(|band| band[1] - band[0] <= WIDEST_BAND);
        for value in bands.flat_map(|band| band[0]..band[1]) {
            for &modulus in moduli {
                let flag = self.is(sum, modulus, value);
                self.facts.push(t.any([t.not(reaches(value)), reaches(value + 1), flag]));
            }
        }
    }
}
