//! Restates a long query, so that a solver's search over truth values does most of the work. Its
//! arithmetic alone can take minutes over a few remainders.
//!
//! Every choice between numbers becomes a choice between comparisons (if-then-else lifting), every
//! comparison is written in one normal form, and every remainder is told by [`Residues`]. The query
//! keeps its answers.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::residues::Residues;
use super::store::TermStore;
use super::term::{Bool, Int, LinearSum, SmtTerm, TermId};

/// Choices can multiply, so the work stops at this many, or this many within each other.
const MOST_CHOICES: usize = 100_000;
const DEEPEST: usize = 200;

/// `None` if `root` has a quantifier, or the new terms would be too many.
pub fn flattened(terms: &TermStore, root: Bool) -> Option<Bool> {
    let mut flattener = Flattener {
        t: terms,
        residues: Residues::new(terms),
        restated: FxHashMap::default(),
        comparisons: FxHashMap::default(),
        choices: 0,
        depth: 0,
    };
    for id in terms.under(root) {
        let new = flattener.restate(id)?;
        flattener.restated.insert(id, new);
    }
    let root = terms.all([Bool(flattener.restated[&root.0]), flattener.residues.facts()]);
    terms.poison().is_none().then_some(root)
}

struct Flattener<'t> {
    t: &'t TermStore,
    residues: Residues<'t>,
    restated: FxHashMap<TermId, TermId>,
    /// Whether a number is at least 0, restated.
    comparisons: FxHashMap<Int, Bool>,
    choices: usize,
    depth: usize,
}

impl Flattener<'_> {
    /// The term's parts have been restated.
    fn restate(&mut self, id: TermId) -> Option<TermId> {
        let t = self.t;
        t.spend(1).then_some(())?;
        let int = |a: Int| Int(self.restated[&a.0]);
        let bool = |a: Bool| Bool(self.restated[&a.0]);
        Some(match t.term(id) {
            SmtTerm::Variable(_) | SmtTerm::BoolVariable(_) => id,
            SmtTerm::BoundVariable(_)
            | SmtTerm::BoundRemainder(..)
            | SmtTerm::Exists(..)
            | SmtTerm::Bitwise(..)
            | SmtTerm::Golden(_) => return None,
            SmtTerm::LinearSum(LinearSum { constant, parts }) => {
                t.sum(parts.into_iter().map(|(part, factor)| (int(part), factor)), constant).0
            }
            SmtTerm::Ite(condition, a, b) => t.choose(bool(condition), int(a), int(b)).0,
            SmtTerm::Quotient(a, by) => self.each_case(int(a), &|a| t.division(a, by).0)?.0,
            SmtTerm::Remainder(a, by) => self.each_case(int(a), &|a| t.division(a, by).1)?.0,
            SmtTerm::Not(a) => t.not(bool(a)).0,
            SmtTerm::All(all) => t.all(all.into_iter().map(bool)).0,
            SmtTerm::NonNegative(a) => self.non_negative(int(a))?.0,
            SmtTerm::Zero(a) => {
                let a = int(a);
                t.all([self.non_negative(a)?, t.not(self.non_negative(t.plus(a, -1))?)]).0
            }
        })
    }

    /// If `a` has a choice in it: the condition, and `a` with either outcome.
    fn first_choice(&self, a: Int) -> Option<(Bool, [Int; 2])> {
        self.t.as_sum(a).parts.into_iter().rev().find_map(|(part, factor)| {
            let SmtTerm::Ite(condition, then, otherwise) = self.t.term(part.0) else { return None };
            let with = |chosen| self.t.sum([(a, 1), (part, -factor), (chosen, factor)], 0);
            Some((condition, [then, otherwise].map(with)))
        })
    }

    fn both<T>(
        &mut self,
        [then, otherwise]: [Int; 2],
        work: impl Fn(&mut Self, Int) -> Option<T>,
    ) -> Option<(T, T)> {
        self.choices += 1;
        self.depth += 1;
        if self.choices > MOST_CHOICES || self.depth > DEEPEST || !self.t.spend(1) {
            return None;
        }
        let both = (work(self, then)?, work(self, otherwise)?);
        self.depth -= 1;
        Some(both)
    }

    /// `apply` of `a`, with the choices in `a` made first.
    fn each_case(&mut self, a: Int, apply: &dyn Fn(Int) -> Int) -> Option<Int> {
        let Some((condition, cases)) = self.first_choice(a) else { return Some(apply(a)) };
        let (then, otherwise) = self.both(cases, |this, case| this.each_case(case, apply))?;
        Some(self.t.choose(condition, then, otherwise))
    }

    fn non_negative(&mut self, a: Int) -> Option<Bool> {
        if let Some(&known) = self.comparisons.get(&a) {
            return Some(known);
        }
        let holds = match self.first_choice(a) {
            Some((condition, cases)) => {
                let (then, otherwise) = self.both(cases, Self::non_negative)?;
                self.t.either(condition, then, otherwise)
            }
            None => self.plainly_non_negative(a)?,
        };
        self.comparisons.insert(a, holds);
        Some(holds)
    }

    /// For a number without choices.
    fn plainly_non_negative(&mut self, a: Int) -> Option<Bool> {
        let t = self.t;
        let LinearSum { constant, parts } = self.t.as_sum(a);
        if let [(part, factor)] = Vec::from_iter(parts)[..]
            && let SmtTerm::Remainder(dividend, divisor) = t.term(part.0)
            && Residues::has_flags_for(divisor)
            && let Ok(factor) = i64::try_from(factor)
            && let Ok(constant) = i64::try_from(constant)
        {
            let dividend = self.linear(dividend, 0)?;
            let passes = |value: &i128| i128::from(factor) * value + i128::from(constant) >= 0;
            return Some(self.residues.is_among(dividend, divisor, (0..divisor).filter(passes)));
        }
        let LinearSum { constant, parts } = t.as_sum(self.linear(a, 0)?);
        let Some(sign) = parts.values().next().map(|factor| factor.signum()) else {
            return Some((constant >= 0).into());
        };
        let common = parts.values().fold(0, |common, factor| factor.gcd(&common));
        let form = t.sum(parts.into_iter().map(|(part, factor)| (part, sign * factor / common)), 0);
        let slack = constant.div_euclid(common);
        Some(match sign {
            1 => self.residues.at_least(form, -slack),
            _ => t.not(self.residues.at_least(form, slack + 1)),
        })
    }

    /// A number without choices as a sum of variables, with a new one for each quotient.
    fn linear(&mut self, a: Int, depth: usize) -> Option<Int> {
        let t = self.t;
        let LinearSum { constant, parts } = self.t.as_sum(a);
        let mut multiples = Vec::new();
        for (part, factor) in parts {
            let term = t.term(part.0);
            let (SmtTerm::Quotient(dividend, by) | SmtTerm::Remainder(dividend, by)) = term else {
                multiples.push((part, factor));
                continue;
            };
            self.choices += 1;
            let is_within = depth < DEEPEST && self.choices <= MOST_CHOICES;
            let dividend = self.linear(is_within.then_some(dividend)?, depth + 1)?;
            let quotient = self.residues.quotient(dividend, by);
            multiples.push(match term {
                SmtTerm::Quotient(..) => (quotient, factor),
                _ => (t.sum([(dividend, 1), (quotient, -by)], 0), factor),
            });
        }
        Some(t.sum(multiples, constant))
    }
}
