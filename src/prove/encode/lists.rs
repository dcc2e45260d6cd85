//! Lists whose items are terms.

use std::rc::Rc;

use super::operators::{Encoded, FormulaEncoder, Linear};
use crate::formula::{Binary, Datum, Reduction};
use crate::prove::smt::{Bool, Int, SmtTerm};

/// The most items of a list that is written out.
const MOST_ITEMS: usize = 10_000;
/// A move's loop over a longer range of constants is a quantifier.
const MOST_UNROLLED: i128 = 128;
const MOST_FACTORS: usize = 32;
const TOO_LONG: &str = "a list so long";

/// An item, after what must hold for it to be in its list.
pub type GuardedTerm = (Bool, Symbolic);

/// As a [`Datum`], but in terms.
#[derive(Clone)]
pub enum Symbolic {
    Number(Encoded),
    Items(Rc<[GuardedTerm]>),
    /// With both ends.
    Range(Int, Int),
    Product(Rc<[Symbolic]>),
}

impl From<Encoded> for Symbolic {
    fn from(number: Encoded) -> Self {
        Symbolic::Number(number)
    }
}

impl Symbolic {
    pub fn list(items: impl IntoIterator<Item = Symbolic>) -> Symbolic {
        Symbolic::Items(items.into_iter().map(|item| (Bool::TRUE, item)).collect())
    }

    pub fn number(&self) -> Linear {
        match *self {
            Symbolic::Number(number) => Ok(number),
            _ => Err("a list in place of a number"),
        }
    }
}

/// A value that counts only where there is no fault.
#[derive(Clone)]
pub struct PartialValue {
    pub value: Symbolic,
    /// True wherever the evaluator faults, overflow apart. It may be true elsewhere too.
    pub fault: Bool,
}

impl FormulaEncoder<'_> {
    /// Also stops work on a store that is poisoned.
    pub(super) fn check_length(&self, length: usize) -> Linear<()> {
        (length <= MOST_ITEMS && self.0.poison().is_none()).then_some(()).ok_or(TOO_LONG)
    }

    pub(super) fn listed(&self, items: Vec<GuardedTerm>) -> Linear<Symbolic> {
        self.check_length(items.len())?;
        Ok(Symbolic::Items(items.into()))
    }

    pub(super) fn datum(&self, datum: &Datum) -> Linear<Symbolic> {
        let each = |items: &[Datum]| -> Linear<Vec<Symbolic>> {
            self.check_length(items.len())?;
            items.iter().map(|item| self.datum(item)).collect()
        };
        Ok(match datum {
            Datum::Number(number) => Encoded::Int(self.0.constant(*number)).into(),
            Datum::Items(items) => Symbolic::list(each(items)?),
            Datum::Range(first, last) => {
                Symbolic::Range(self.0.constant(*first), self.0.constant(*last))
            }
            Datum::Product(factors) => Symbolic::Product(each(factors)?.into()),
        })
    }

    /// The list written out.
    pub(super) fn items(&self, list: &Symbolic) -> Linear<Vec<GuardedTerm>> {
        let t = self.0;
        match list {
            Symbolic::Number(_) => Err("a number in place of a list"),
            Symbolic::Items(items) => Ok(items.to_vec()),
            &Symbolic::Range(first, last) => {
                let spread = t.bounds(t.subtract(last, first));
                let (_, most) = spread.ok_or("a loop over a range of unknown length")?;
                self.check_length(most.max(0).try_into().unwrap_or(usize::MAX))?;
                let items = (0..=most).map(|offset| t.plus(first, offset));
                Ok(items.map(|it| (t.at_most(it, last), Encoded::Int(it).into())).collect())
            }
            Symbolic::Product(factors) => {
                let mut tuples = vec![(Bool::TRUE, Vec::new())];
                for factor in factors.iter() {
                    let items = self.items(factor)?;
                    self.check_length(tuples.len() * items.len())?;
                    let pairs =
                        tuples.iter().flat_map(|tuple| items.iter().map(move |it| (tuple, it)));
                    let longer = pairs.map(|((holds, tuple), (guard, item))| {
                        (t.all([*holds, *guard]), tuple.iter().chain([item]).cloned().collect())
                    });
                    tuples = longer.collect();
                }
                Ok(tuples
                    .into_iter()
                    .map(|(guard, tuple)| (guard, Symbolic::list(tuple)))
                    .collect())
            }
        }
    }

    /// The items of a list that is empty unless the `condition` holds.
    pub(super) fn items_if(&self, condition: Bool, list: &Symbolic) -> Linear<Vec<GuardedTerm>> {
        let items = self.items(list)?.into_iter();
        let guarded = items.map(|(guard, item)| (self.0.all([condition, guard]), item));
        Ok(guarded.filter(|(guard, _)| *guard != Bool::FALSE).collect())
    }

    /// The items of a list whose length is the same at every position.
    pub(super) fn sure_items(&self, list: &Symbolic) -> Linear<Vec<Symbolic>> {
        let sure = |(guard, item)| (guard == Bool::TRUE).then_some(item);
        let items: Option<_> = self.items(list)?.into_iter().map(sure).collect();
        items.ok_or("a list of unknown length")
    }

    pub(super) fn numbers(&self, list: &Symbolic, length: usize) -> Linear<Vec<Int>> {
        let items = self.sure_items(list)?;
        if items.len() != length {
            return Err("a list of the wrong length");
        }
        items.iter().map(|item| Ok(self.int(item.number()?))).collect()
    }

    pub(super) fn select(
        &self,
        holds: Bool,
        then: &Symbolic,
        otherwise: &Symbolic,
    ) -> Linear<Symbolic> {
        let t = self.0;
        match (then, otherwise) {
            (&Symbolic::Number(a), &Symbolic::Number(b)) => Ok(self.choose(holds, a, b).into()),
            (&Symbolic::Range(first, last), &Symbolic::Range(other_first, other_last)) => {
                Ok(Symbolic::Range(
                    t.choose(holds, first, other_first),
                    t.choose(holds, last, other_last),
                ))
            }
            _ => self.listed(
                [self.items_if(holds, then)?, self.items_if(t.not(holds), otherwise)?].concat(),
            ),
        }
    }

    pub(super) fn item(&self, list: &Symbolic, index: Int) -> Linear<PartialValue> {
        let t = self.0;
        let is_negative = t.less(index, t.constant(0));
        if let &Symbolic::Range(first, last) = list {
            let item = t.add(first, index);
            let fault = t.any([is_negative, t.less(last, item)]);
            return Ok(PartialValue { value: Encoded::Int(item).into(), fault });
        }
        let mut found: Option<Symbolic> = None;
        let mut length = t.constant(0);
        for (guard, item) in self.items(list)? {
            let is_wanted = t.all([guard, t.equal(index, length)]);
            if is_wanted != Bool::FALSE {
                found =
                    Some(found.map_or(Ok(item.clone()), |it| self.select(is_wanted, &item, &it))?);
            }
            length = t.add(length, self.int(Encoded::Bool(guard)));
        }
        let value = found.unwrap_or(Encoded::Bool(Bool::FALSE).into());
        Ok(PartialValue { value, fault: t.any([is_negative, t.at_most(length, index)]) })
    }

    pub(super) fn contains(&self, list: &Symbolic, wanted: Int) -> Linear<Bool> {
        let t = self.0;
        if let &Symbolic::Range(first, last) = list {
            return Ok(t.all([t.at_most(first, wanted), t.at_most(wanted, last)]));
        }
        let is_wanted = |(guard, item): GuardedTerm| {
            Ok(t.all([guard, t.equal(self.int(item.number()?), wanted)]))
        };
        Ok(t.any(self.items(list)?.into_iter().map(is_wanted).collect::<Linear<Vec<_>>>()?))
    }

    pub(super) fn reduce(&self, op: Reduction, list: &Symbolic) -> Linear<PartialValue> {
        let t = self.0;
        let zero = t.constant(0);
        let total = |value: Encoded| Ok(PartialValue { value: value.into(), fault: Bool::FALSE });
        let count = |truths: &mut dyn Iterator<Item = Bool>| {
            total(Encoded::Int(t.sum(truths.map(|it| (self.int(Encoded::Bool(it)), 1)), 0)))
        };
        if let (Reduction::Len, &Symbolic::Range(first, last)) = (op, list) {
            let length = t.sum([(last, 1), (first, -1)], 1);
            return total(Encoded::Int(t.choose(t.at_most(zero, length), length, zero)));
        }
        let items = self.items(list)?;
        if op == Reduction::Len {
            return count(&mut items.iter().map(|(guard, _)| *guard));
        }
        let numbers = items.iter().map(|(guard, item)| Ok((*guard, item.number()?)));
        let numbers: Vec<(Bool, Encoded)> = numbers.collect::<Linear<_>>()?;
        let mut truths = numbers.iter().map(|&(guard, it)| t.all([guard, self.bool(it)]));
        let mut terms = numbers.iter().map(|&(guard, it)| t.choose(guard, self.int(it), zero));
        match op {
            Reduction::Len | Reduction::Count => count(&mut truths),
            Reduction::Any => total(Encoded::Bool(t.any(truths))),
            Reduction::All => {
                let passes =
                    numbers.iter().map(|&(guard, it)| t.any([t.not(guard), self.bool(it)]));
                total(Encoded::Bool(t.all(passes)))
            }
            Reduction::Sum => total(Encoded::Int(t.sum(terms.map(|it| (it, 1)), 0))),
            Reduction::Xor => {
                let first = Encoded::Int(terms.next().unwrap_or(zero));
                total(terms.try_fold(first, |all, it| {
                    self.binary(Binary::BitXor, all, Encoded::Int(it))
                })?)
            }
            Reduction::Min => self.extreme(Binary::Min, &numbers),
            Reduction::Max => self.extreme(Binary::Max, &numbers),
        }
    }

    fn extreme(&self, op: Binary, numbers: &[(Bool, Encoded)]) -> Linear<PartialValue> {
        let t = self.0;
        let mut best = Encoded::Bool(Bool::FALSE);
        let mut is_empty = Bool::TRUE;
        for &(guard, number) in numbers {
            let with = self.choose(is_empty, number, self.binary(op, best, number)?);
            best = self.choose(guard, with, best);
            is_empty = t.all([is_empty, t.not(guard)]);
        }
        Ok(PartialValue { value: best.into(), fault: is_empty })
    }

    /// Whether some item passes the test. A range need not be written out for that.
    pub(super) fn any_item(
        &self,
        list: &Symbolic,
        passes: &dyn Fn(Symbolic) -> Bool,
    ) -> Linear<Bool> {
        let t = self.0;
        match list {
            &Symbolic::Range(first, last)
                if t.bounds(t.subtract(last, first))
                    .is_none_or(|(_, most)| most >= MOST_UNROLLED) =>
            {
                // What is taken from a heap is best told by what it leaves, which is then a variable.
                let counts_down =
                    matches!(t.term(last.id()), SmtTerm::Variable(_) | SmtTerm::BoundVariable(_));
                Ok(t.exists(|n| {
                    let item = if counts_down { t.subtract(last, n) } else { n };
                    t.all([
                        t.at_most(first, item),
                        t.at_most(item, last),
                        passes(Encoded::Int(item).into()),
                    ])
                }))
            }
            Symbolic::Product(factors) if factors.len() <= MOST_FACTORS => {
                self.any_tuple(factors, &[], passes)
            }
            _ => {
                let items = self.items(list)?.into_iter();
                Ok(t.any(items.map(|(guard, item)| t.and_then(guard, || passes(item)))))
            }
        }
    }

    fn any_tuple(
        &self,
        factors: &[Symbolic],
        chosen: &[Symbolic],
        passes: &dyn Fn(Symbolic) -> Bool,
    ) -> Linear<Bool> {
        let Some((factor, others)) = factors.split_first() else {
            return Ok(passes(Symbolic::list(chosen.iter().cloned())));
        };
        let lacking = std::cell::Cell::new(None);
        let found = self.any_item(factor, &|item| {
            let found = self.any_tuple(others, &[chosen, &[item]].concat(), passes);
            found.inspect_err(|&what| lacking.set(Some(what))).unwrap_or(Bool::FALSE)
        });
        lacking.get().map_or(found, Err)
    }
}
