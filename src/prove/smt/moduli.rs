//! Remainders by a number that is open but that no move changes. They are not linear, so each is a
//! new variable, tied to the others by facts that the true remainders satisfy. A query may so gain
//! answers, and never loses one.

use super::store::{OpenRemainder, TermStore};
use super::term::{Bool, Int, SmtTerm};

/// Two remainders are tied where their dividends are at most this many moduli apart.
const MOST_LAPS: i128 = 2;
const MOST_REMAINDERS: usize = 200;

impl TermStore {
    /// A variable that may be a modulus.
    pub fn parameter(&self, name: String) -> Int {
        let parameter = self.variable(name);
        self.parameters.borrow_mut().insert(parameter);
        parameter
    }

    /// Stands for `dividend % modulus` where the modulus is positive. `None` unless that is a sum of
    /// parameters, and no quantifier binds a variable of the dividend.
    pub fn open_remainder(&self, dividend: Int, modulus: Int) -> Option<Int> {
        let is_fixed =
            self.as_sum(modulus).parts.keys().all(|it| self.parameters.borrow().contains(it));
        if !is_fixed || self.as_constant(modulus).is_some() {
            return None;
        }
        let mut known = self.open_remainders.borrow_mut();
        if let Some(same) = known.iter().find(|it| (it.dividend, it.modulus) == (dividend, modulus))
        {
            return Some(same.value);
        }
        let is_bound = |id| matches!(self.term(id), SmtTerm::BoundVariable(_));
        if self.below(dividend.0).into_iter().any(is_bound) || known.len() == MOST_REMAINDERS {
            return None;
        }
        let value = self.variable(format!("m{}", known.len()));
        known.push(OpenRemainder { dividend, modulus, value });
        Some(value)
    }

    /// What must be asserted beside a term that has such remainders.
    pub fn facts_of_remainders(&self) -> Bool {
        let known = self.open_remainders.borrow();
        if known.is_empty() {
            return Bool::TRUE;
        }
        let zero = self.constant(0);
        self.all(known.iter().enumerate().map(|(index, own)| {
            let is_remainder =
                |it: Int| self.all([self.at_most(zero, it), self.less(it, own.modulus)]);
            let earlier = known[..index].iter().filter(|other| other.modulus == own.modulus);
            let anchors = earlier.map(|other| (other.dividend, other.value)).chain([(zero, zero)]);
            let ties = anchors.flat_map(|(dividend, value)| {
                (-MOST_LAPS..=MOST_LAPS).map(move |laps| {
                    let congruent = self.sum(
                        [(value, 1), (own.dividend, 1), (dividend, -1), (own.modulus, laps)],
                        0,
                    );
                    self.any([self.not(is_remainder(congruent)), self.equal(own.value, congruent)])
                })
            });
            self.any([
                self.at_most(own.modulus, zero),
                self.all(ties.chain([is_remainder(own.value)])),
            ])
        }))
    }
}
