//! Remainders by a number that is open but that no move changes. They are not linear, so each is a
//! new variable, tied to the others by facts that the true remainders satisfy. A query may so gain
//! answers, and never loses one.

use super::store::{OpenRemainder, TermStore};
use super::term::{Bool, Int, LinearSum, SmtTerm};

/// Two remainders are tied where their dividends are at most this many moduli apart.
const MOST_LAPS: i128 = 2;
/// The same in a query that has a bound remainder. Two that are both near that one are then tied,
/// and so cannot give it two values.
const WIDE_LAPS: i128 = 2 * MOST_LAPS + 1;
const MOST_REMAINDERS: usize = 200;

impl TermStore {
    /// A variable that may be a modulus.
    pub fn parameter(&self, name: String) -> Int {
        let parameter = self.variable(name);
        self.parameters.borrow_mut().insert(parameter);
        parameter
    }

    /// Stands for `dividend % modulus` where the modulus is positive. `None` unless that is a sum of
    /// parameters.
    pub fn open_remainder(&self, dividend: Int, modulus: Int) -> Option<Int> {
        let is_fixed =
            self.as_sum(modulus).parts.keys().all(|it| self.parameters.borrow().contains(it));
        if !is_fixed || self.as_constant(modulus).is_some() {
            return None;
        }
        if !self.is_bound(dividend) {
            return self.free_remainder(dividend, modulus);
        }
        // No one variable can stand for it, but it is mostly near the remainder of its free part.
        if let Some(free) = self.free_part(dividend) {
            self.free_remainder(free, modulus)?;
        }
        Some(Int(self.intern(SmtTerm::BoundRemainder(dividend, modulus))))
    }

    /// The part of a sum that no quantifier binds; `None` if that says nothing of the position.
    fn free_part(&self, sum: Int) -> Option<Int> {
        let LinearSum { constant, mut parts } = self.as_sum(sum);
        parts.retain(|&part, _| !self.is_bound(part));
        let is_fixed = parts.keys().all(|it| self.parameters.borrow().contains(it));
        (!is_fixed).then(|| self.sum(parts, constant))
    }

    /// Whether it has the variable of a quantifier.
    fn is_bound(&self, number: Int) -> bool {
        let is_variable = |id| matches!(self.term(id), SmtTerm::BoundVariable(_));
        self.below(number.0).into_iter().any(is_variable)
    }

    fn free_remainder(&self, dividend: Int, modulus: Int) -> Option<Int> {
        let mut known = self.open_remainders.borrow_mut();
        if let Some(same) = known.iter().find(|it| (it.dividend, it.modulus) == (dividend, modulus))
        {
            return Some(same.value);
        }
        if known.len() == MOST_REMAINDERS {
            return None;
        }
        let value = self.variable(format!("m{}", known.len()));
        known.push(OpenRemainder { dividend, modulus, value });
        Some(value)
    }

    /// Whether a query may have answers that the true remainders would not give.
    pub fn has_open_remainders(&self) -> bool {
        !self.open_remainders.borrow().is_empty() || self.has_bound_remainders()
    }

    pub(super) fn has_bound_remainders(&self) -> bool {
        let is_such = |term: &SmtTerm| matches!(term, SmtTerm::BoundRemainder(..));
        !self.parameters.borrow().is_empty() && self.list.borrow().iter().any(is_such)
    }

    pub(super) fn is_remainder_by(&self, modulus: Int, number: Int) -> Bool {
        self.all([self.at_most(self.constant(0), number), self.less(number, modulus)])
    }

    /// Those of the `known` remainders that are by this modulus, and that of 0.
    fn anchors(&self, modulus: Int, known: &[OpenRemainder]) -> Vec<OpenRemainder> {
        let zero = self.constant(0);
        let alike = known.iter().filter(|other| other.modulus == modulus).copied();
        alike.chain([OpenRemainder { dividend: zero, modulus, value: zero }]).collect()
    }

    /// Numbers that leave the same remainder as `dividend`. Any that is in range is that remainder.
    fn congruents(
        &self,
        dividend: Int,
        anchors: Vec<OpenRemainder>,
        most_laps: i128,
    ) -> impl Iterator<Item = Int> {
        anchors.into_iter().flat_map(move |OpenRemainder { dividend: anchor, modulus, value }| {
            (-most_laps..=most_laps).map(move |laps| {
                self.sum([(value, 1), (dividend, 1), (anchor, -1), (modulus, laps)], 0)
            })
        })
    }

    /// For a bound remainder: numbers congruent to `value`, by way of the free part of the
    /// `dividend` that it stands for, or failing that of any free remainder.
    pub(super) fn candidates(&self, dividend: Int, value: Int, modulus: Int) -> Vec<Int> {
        let mut anchors = self.anchors(modulus, &self.open_remainders.borrow());
        if let Some(free) = self.free_part(dividend) {
            anchors.retain(|anchor| anchor.dividend == free);
        }
        self.congruents(value, anchors, MOST_LAPS).collect()
    }

    /// What must be asserted beside a term that has such remainders.
    pub fn facts_of_remainders(&self) -> Bool {
        let known = self.open_remainders.borrow();
        if known.is_empty() {
            return Bool::TRUE;
        }
        let most_laps = if self.has_bound_remainders() { WIDE_LAPS } else { MOST_LAPS };
        let zero = self.constant(0);
        self.all(known.iter().enumerate().map(|(index, own)| {
            let is_remainder = |it: Int| self.is_remainder_by(own.modulus, it);
            let anchors = self.anchors(own.modulus, &known[..index]);
            let ties = self.congruents(own.dividend, anchors, most_laps).map(|congruent| {
                self.any([self.not(is_remainder(congruent)), self.equal(own.value, congruent)])
            });
            self.any([
                self.at_most(own.modulus, zero),
                self.all(ties.chain([is_remainder(own.value)])),
            ])
        }))
    }
}
