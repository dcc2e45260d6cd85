//! The terms that are numbers, with constant folding.

use super::store::TermStore;
use super::term::{BitOp, Bool, Int, LinearSum, MAX_BITS, SmtTerm};

impl TermStore {
    pub fn constant(&self, value: impl Into<i128>) -> Int {
        self.sum([], value)
    }

    pub fn as_sum(&self, a: Int) -> LinearSum {
        match &self.list.borrow()[a.0] {
            SmtTerm::LinearSum(sum) => sum.clone(),
            _ => LinearSum { constant: 0, parts: [(a, 1)].into() },
        }
    }

    /// Each term times its factor, plus a constant.
    pub fn sum(
        &self,
        multiples: impl IntoIterator<Item = (Int, i128)>,
        constant: impl Into<i128>,
    ) -> Int {
        let add = |total: &mut i128, a: i128, b: i128| {
            let sum = a.checked_mul(b).and_then(|product| total.checked_add(product));
            match sum.filter(|sum| sum.unsigned_abs() < 1 << MAX_BITS) {
                Some(sum) => *total = sum,
                None => self.unsupported(format!("a constant has more than {MAX_BITS} bits")),
            }
        };
        let mut total = LinearSum::default();
        add(&mut total.constant, constant.into(), 1);
        for (term, factor) in multiples {
            let LinearSum { constant, parts } = self.as_sum(term);
            if !self.spend(parts.len()) {
                break;
            }
            add(&mut total.constant, constant, factor);
            for (part, times) in parts {
                add(total.parts.entry(part).or_default(), times, factor);
            }
        }
        total.parts.retain(|_, factor| *factor != 0);
        match total.parts.first_key_value() {
            Some((&part, 1)) if total.parts.len() == 1 && total.constant == 0 => part,
            _ => Int(self.intern(SmtTerm::LinearSum(total))),
        }
    }

    pub fn plus(&self, a: Int, constant: impl Into<i128>) -> Int {
        self.sum([(a, 1)], constant)
    }

    pub fn times(&self, a: Int, factor: i128) -> Int {
        self.sum([(a, factor)], 0)
    }

    pub fn add(&self, a: Int, b: Int) -> Int {
        self.sum([(a, 1), (b, 1)], 0)
    }

    pub fn subtract(&self, a: Int, b: Int) -> Int {
        self.sum([(a, 1), (b, -1)], 0)
    }

    /// A chain of one operator gets one form, whatever the order of its operands.
    pub fn bitwise(&self, op: BitOp, a: Int, b: Int) -> Int {
        let mut operands = Vec::new();
        let mut pending = vec![a, b];
        while let Some(operand) = pending.pop().filter(|_| self.spend(1)) {
            match self.term(operand.0) {
                SmtTerm::Bitwise(inner, a, b) if inner == op => pending.extend([a, b]),
                _ => operands.push(operand),
            }
        }
        operands.sort();
        let runs = operands.chunk_by(Int::eq).filter(|run| op != BitOp::Xor || run.len() % 2 == 1);
        let joined = |a: Int, b: Int| Int(self.intern(SmtTerm::Bitwise(op, a.min(b), a.max(b))));
        runs.map(|run| run[0]).reduce(joined).unwrap_or_else(|| self.constant(0))
    }

    pub fn golden(&self, a: Int) -> Int {
        Int(self.intern(SmtTerm::Golden(a)))
    }

    pub fn choose(&self, condition: Bool, then: Int, otherwise: Int) -> Int {
        match condition {
            Bool::TRUE => then,
            _ if condition == Bool::FALSE || then == otherwise => otherwise,
            _ => Int(self.intern(SmtTerm::Ite(condition, then, otherwise))),
        }
    }
}
