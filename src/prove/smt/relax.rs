//! Rids a query of its [bound remainders](SmtTerm::BoundRemainder), in Kleene's logic of three
//! values. Such a remainder is known only near a free one. Each truth value becomes two, whether it
//! may hold and whether it must, and the query asks the first: so it may gain answers, and never
//! loses one.

use rustc_hash::FxHashMap;

use super::store::TermStore;
use super::term::{Bool, Int, LinearSum, SmtTerm, TermId};

/// A number that is `value` wherever it `is_known`, and may be anything elsewhere.
#[derive(Clone, Copy)]
struct PartlyKnown {
    value: Int,
    is_known: Bool,
}

/// `must` implies a truth value, which implies `may`.
#[derive(Clone, Copy)]
struct TruthBounds {
    must: Bool,
    may: Bool,
}

impl TermStore {
    /// A term with no bound remainder that holds wherever `root` does.
    pub fn relaxed(&self, root: Bool) -> Bool {
        if !self.has_bound_remainders() || self.poison().is_some() {
            return root;
        }
        let mut relaxer =
            Relaxer { t: self, numbers: FxHashMap::default(), truths: FxHashMap::default() };
        for id in self.under(root) {
            relaxer.restate(id);
        }
        relaxer.truth(root).may
    }
}

/// Holds only the terms that have a bound remainder in them. The others stand for themselves.
struct Relaxer<'t> {
    t: &'t TermStore,
    numbers: FxHashMap<TermId, PartlyKnown>,
    truths: FxHashMap<TermId, TruthBounds>,
}

impl Relaxer<'_> {
    fn number(&self, a: Int) -> PartlyKnown {
        self.numbers.get(&a.0).copied().unwrap_or(PartlyKnown { value: a, is_known: Bool::TRUE })
    }

    fn truth(&self, a: Bool) -> TruthBounds {
        self.truths.get(&a.0).copied().unwrap_or(TruthBounds { must: a, may: a })
    }

    /// The term's parts have been restated.
    fn restate(&mut self, id: TermId) {
        let term = self.t.term(id);
        let is_restated = |it| self.numbers.contains_key(it) || self.truths.contains_key(it);
        if !matches!(term, SmtTerm::BoundRemainder(..)) && !term.parts().iter().any(is_restated) {
            return;
        }
        match self.restated_truth(&term) {
            Some(truth) => _ = self.truths.insert(id, truth),
            None => _ = self.numbers.insert(id, self.restated_number(&term)),
        }
    }

    /// `None` for a number.
    fn restated_truth(&self, term: &SmtTerm) -> Option<TruthBounds> {
        let t = self.t;
        let comparison = |a: Int, compare: fn(&TermStore, Int, Int) -> Bool| {
            let PartlyKnown { value, is_known } = self.number(a);
            let holds = compare(t, t.constant(0), value);
            TruthBounds { must: t.all([is_known, holds]), may: t.any([t.not(is_known), holds]) }
        };
        Some(match *term {
            SmtTerm::NonNegative(a) => comparison(a, TermStore::at_most),
            SmtTerm::Zero(a) => comparison(a, TermStore::equal),
            SmtTerm::Not(a) => {
                let TruthBounds { must, may } = self.truth(a);
                TruthBounds { must: t.not(may), may: t.not(must) }
            }
            SmtTerm::All(ref all) => TruthBounds {
                must: t.all(all.iter().map(|&one| self.truth(one).must)),
                may: t.all(all.iter().map(|&one| self.truth(one).may)),
            },
            SmtTerm::Exists(level, body) => {
                let TruthBounds { must, may } = self.truth(body);
                TruthBounds { must: t.quantified(level, must), may: t.quantified(level, may) }
            }
            _ => return None,
        })
    }

    fn restated_number(&self, term: &SmtTerm) -> PartlyKnown {
        let t = self.t;
        let value_of = |a: Int| self.number(a).value;
        let value = match *term {
            SmtTerm::BoundRemainder(dividend, modulus) => return self.remainder(dividend, modulus),
            SmtTerm::Ite(condition, a, b) => return self.choice(condition, a, b),
            SmtTerm::LinearSum(LinearSum { constant, ref parts }) => {
                t.sum(parts.iter().map(|(&part, &factor)| (value_of(part), factor)), constant)
            }
            SmtTerm::Quotient(a, divisor) => t.divide(value_of(a), divisor).0,
            SmtTerm::Remainder(a, divisor) => t.divide(value_of(a), divisor).1,
            SmtTerm::Bitwise(op, a, b) => t.bitwise(op, value_of(a), value_of(b)),
            SmtTerm::Golden(a) => t.golden(value_of(a)),
            _ => unreachable!("any other number has no parts"),
        };
        let is_known = t.all(term.parts().into_iter().map(|it| self.number(Int(it)).is_known));
        PartlyKnown { value, is_known }
    }

    fn choice(&self, condition: Bool, then: Int, otherwise: Int) -> PartlyKnown {
        let t = self.t;
        let TruthBounds { must, may } = self.truth(condition);
        let then = self.number(then);
        let otherwise = self.number(otherwise);
        PartlyKnown {
            value: t.choose(must, then.value, otherwise.value),
            is_known: t.either(must, then.is_known, t.all([t.not(may), otherwise.is_known])),
        }
    }

    fn remainder(&self, dividend: Int, modulus: Int) -> PartlyKnown {
        let t = self.t;
        let restated = self.number(dividend);
        let mut value = t.constant(0);
        let mut cases = Vec::new();
        for congruent in t.candidates(dividend, restated.value, modulus) {
            let is_in_range = t.is_remainder_by(modulus, congruent);
            value = t.choose(is_in_range, congruent, value);
            cases.push(is_in_range);
        }
        PartlyKnown { value, is_known: t.all([restated.is_known, t.any(cases)]) }
    }
}
