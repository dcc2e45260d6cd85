//! A circuit, and the gates that are added to it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Wire, WireSum};
use crate::formula::{Binary, Interval, Unary, range};

const MOST_GATES: usize = 20_000;
/// A longer sum is shared as it is, and not spread into those that use it.
const LONGEST_SPREAD_SUM: usize = 4;
/// The shifts that are no fault.
const SHIFTS: (i64, i64) = (0, 63);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    /// Its number, and its least and greatest value.
    Input(usize, (i64, i64)),
    Sum(WireSum),
    Unary(Unary, Wire),
    Binary(Binary, Wire, Wire),
    Select(Wire, Wire, Wire),
    Lookup(Arc<[i64]>, Wire),
}

impl Gate {
    pub(super) fn operands(&self) -> Vec<Wire> {
        match *self {
            Gate::Input(..) => Vec::new(),
            Gate::Sum(ref sum) => sum.terms.iter().map(|term| term.0).collect(),
            Gate::Unary(_, a) | Gate::Lookup(_, a) => vec![a],
            Gate::Binary(_, a, b) => vec![a, b],
            Gate::Select(a, b, c) => vec![a, b, c],
        }
    }
}

/// It grows through shared references, so that calls can nest as expressions do.
#[derive(Debug)]
pub struct Circuit {
    gates: RefCell<Vec<(Gate, Interval)>>,
    known: RefCell<FxHashMap<Gate, Wire>>,
    /// Whether it has too many gates, or one that might overflow. It then cannot be compiled.
    is_spoilt: Cell<bool>,
}

impl Circuit {
    pub fn new() -> Self {
        let circuit =
            Self { gates: Vec::new().into(), known: <_>::default(), is_spoilt: false.into() };
        circuit.constant(0);
        circuit.constant(1);
        circuit
    }

    pub fn is_spoilt(&self) -> bool {
        self.is_spoilt.get()
    }

    fn spoil(&self) -> Wire {
        self.is_spoilt.set(true);
        Wire::ZERO
    }

    pub(super) fn gate(&self, wire: Wire) -> Gate {
        self.gates.borrow()[wire.index()].0.clone()
    }

    pub fn range(&self, wire: Wire) -> Interval {
        self.gates.borrow()[wire.index()].1
    }

    pub fn as_constant(&self, wire: Wire) -> Option<i64> {
        let (low, high) = self.range(wire).as_i64();
        (low == high).then_some(low)
    }

    fn push(&self, gate: Gate, range: Interval) -> Wire {
        if let Some(&wire) = self.known.borrow().get(&gate) {
            return wire;
        }
        let count = self.gates.borrow().len();
        if !range.fits_i64() || count >= MOST_GATES {
            return self.spoil();
        }
        if range.low == range.high && gate != Gate::Sum(WireSum::constant(range.low as i64)) {
            return self.constant(range.low as i64);
        }
        self.gates.borrow_mut().push((gate.clone(), range));
        self.known.borrow_mut().insert(gate, Wire(count as u32));
        Wire(count as u32)
    }

    pub fn constant(&self, value: i64) -> Wire {
        self.push(Gate::Sum(WireSum::constant(value)), Interval::new(value, value))
    }

    pub fn input(&self, number: usize, (low, high): (i64, i64)) -> Wire {
        self.push(Gate::Input(number, (low, high)), Interval::new(low, high))
    }

    pub fn linear(&self, wire: Wire) -> WireSum {
        match self.gate(wire) {
            Gate::Sum(sum) if sum.terms.len() <= LONGEST_SPREAD_SUM => sum,
            _ => WireSum::of(wire),
        }
    }

    pub(super) fn combined(&self, terms: impl IntoIterator<Item = (Wire, i64)>) -> Option<WireSum> {
        let add = |sum: WireSum, (wire, factor)| sum.plus(factor, &self.linear(wire));
        terms.into_iter().try_fold(WireSum::default(), add)
    }

    pub(super) fn range_of_sum(&self, sum: &WireSum) -> Interval {
        let add = |total: Interval, &(wire, factor): &(Wire, i64)| {
            let term =
                range::binary(Binary::Multiply, self.range(wire), Interval::new(factor, factor));
            Interval {
                low: total.low.saturating_add(term.low),
                high: total.high.saturating_add(term.high),
            }
        };
        sum.terms.iter().fold(Interval::new(sum.constant, sum.constant), add)
    }

    fn of_linear(&self, sum: WireSum) -> Wire {
        if let ([(wire, 1)], 0) = (&sum.terms[..], sum.constant) {
            return *wire;
        }
        let range = self.range_of_sum(&sum);
        self.push(Gate::Sum(sum), range)
    }

    /// The sum of each wire times its factor.
    pub fn sum(&self, terms: impl IntoIterator<Item = (Wire, i64)>) -> Wire {
        self.combined(terms).map_or_else(|| self.spoil(), |sum| self.of_linear(sum))
    }

    pub fn offset(&self, wire: Wire, by: i64) -> Wire {
        self.sum([(wire, 1), (Wire::ONE, by)])
    }

    pub fn subtract(&self, a: Wire, b: Wire) -> Wire {
        self.sum([(a, 1), (b, -1)])
    }

    pub fn less(&self, a: Wire, b: Wire) -> Wire {
        self.compare(Binary::Less, a, b)
    }

    pub fn equal(&self, a: Wire, b: Wire) -> Wire {
        self.compare(Binary::Equal, a, b)
    }

    fn compare(&self, op: Binary, a: Wire, b: Wire) -> Wire {
        let Some(gap) = self.combined([(a, 1), (b, -1)]) else { return self.spoil() };
        let Interval { low, high } = self.range_of_sum(&gap);
        let holds = |gap: i128| op.apply(gap.signum() as i64, 0) == Ok(1);
        if (low.signum()..=high.signum()).all(|gap| holds(gap) == holds(low)) {
            return self.constant(holds(low).into());
        }
        let Some([left, right]) = gap.sides() else { return self.spoil() };
        let gate = Gate::Binary(op, self.of_linear(left), self.of_linear(right));
        self.push(gate, Interval::new(0, 1))
    }

    pub fn is_outside(&self, wire: Wire, (low, high): (i64, i64)) -> Wire {
        self.or(self.less(wire, self.constant(low)), self.less(self.constant(high), wire))
    }

    pub fn clamp(&self, wire: Wire, (low, high): (i64, i64)) -> Wire {
        let raised = self.extreme(Binary::Max, wire, self.constant(low));
        self.extreme(Binary::Min, raised, self.constant(high))
    }

    fn extreme(&self, op: Binary, a: Wire, b: Wire) -> Wire {
        let Some(gap) = self.combined([(a, 1), (b, -1)]) else { return self.spoil() };
        let Interval { low, high } = self.range_of_sum(&gap);
        if low >= 0 || high <= 0 {
            return if (low >= 0) == (op == Binary::Max) { a } else { b };
        }
        // With a constant drawn out, `min(x - 1, y - 1)` is seen to be one less than `min(x, y)`.
        let varying =
            [a, b].map(|it| self.linear(it)).into_iter().filter(|it| !it.terms.is_empty());
        let common = varying.min_by_key(|it| it.terms.clone()).map_or(0, |it| it.constant);
        let [a, b] = [a, b].map(|it| self.subtract(it, self.constant(common)));
        self.offset(self.plain_binary(op, a.min(b), a.max(b)), common)
    }

    /// 1 where the wire is not 0.
    pub fn truth(&self, wire: Wire) -> Wire {
        if Interval::new(0, 1).covers(self.range(wire)) {
            return wire;
        }
        self.compare(Binary::NotEqual, wire, Wire::ZERO)
    }

    pub fn not(&self, wire: Wire) -> Wire {
        match self.gate(wire) {
            Gate::Binary(Binary::Less, a, b) => self.compare(Binary::LessOrEqual, b, a),
            Gate::Binary(Binary::Equal, a, b) => self.compare(Binary::NotEqual, a, b),
            _ => self.equal(wire, Wire::ZERO),
        }
    }

    pub fn and(&self, a: Wire, b: Wire) -> Wire {
        self.connective(Binary::And, Wire::ZERO, a, b)
    }

    pub fn or(&self, a: Wire, b: Wire) -> Wire {
        self.connective(Binary::Or, Wire::ONE, a, b)
    }

    pub fn all(&self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(Wire::ONE, |all, wire| self.and(all, wire))
    }

    pub fn any(&self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(Wire::ZERO, |any, wire| self.or(any, wire))
    }

    fn connective(&self, op: Binary, decisive: Wire, a: Wire, b: Wire) -> Wire {
        let mut truths = [self.truth(a), self.truth(b)];
        truths.sort();
        match truths {
            _ if truths.contains(&decisive) => decisive,
            [a, b] if a == b || self.as_constant(a).is_some() => b,
            [a, b] => self.push(Gate::Binary(op, a, b), Interval::new(0, 1)),
        }
    }

    pub fn select(&self, condition: Wire, then: Wire, otherwise: Wire) -> Wire {
        match self.as_constant(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None if then == otherwise => then,
            None => {
                let range = self.range(then).hull(self.range(otherwise));
                self.push(Gate::Select(condition, then, otherwise), range)
            }
        }
    }

    /// An item of a table that is not empty.
    pub fn lookup(&self, table: &Arc<[i64]>, index: Wire) -> Wire {
        let index = self.clamp(index, (0, table.len() as i64 - 1));
        let (first, last) = self.range(index).as_i64();
        let items = table[first as usize..=last as usize].iter().map(|&it| Interval::new(it, it));
        let range = items.reduce(Interval::hull).expect("an interval is not empty");
        self.push(Gate::Lookup(table.clone(), index), range)
    }

    pub fn unary(&self, op: Unary, a: Wire) -> Wire {
        let a = least_argument(op).map_or(a, |it| self.extreme(Binary::Max, a, self.constant(it)));
        match (op, self.as_constant(a)) {
            (_, Some(a)) => op.apply(a).map_or_else(|_| self.spoil(), |it| self.constant(it)),
            (Unary::Negate, _) => self.sum([(a, -1)]),
            (Unary::Not, _) => self.not(a),
            _ => self.push(Gate::Unary(op, a), range::unary(op, self.range(a))),
        }
    }

    pub fn binary(&self, op: Binary, a: Wire, b: Wire) -> Wire {
        let b = self.within_domain(op, b);
        match (op, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => {
                op.apply(a, b).map_or_else(|_| self.spoil(), |it| self.constant(it))
            }
            (Binary::Add, ..) => self.sum([(a, 1), (b, 1)]),
            (Binary::Subtract, ..) => self.subtract(a, b),
            (Binary::Multiply, Some(factor), _) => self.sum([(b, factor)]),
            (Binary::Multiply, _, Some(factor)) => self.sum([(a, factor)]),
            (Binary::ShiftLeft, _, Some(by @ ..63)) => self.sum([(a, 1 << by)]),
            (Binary::ShiftRight, _, Some(0)) | (Binary::Divide, _, Some(1)) => a,
            (Binary::Modulo, _, Some(by @ 1..))
                if Interval::new(0, by - 1).covers(self.range(a)) =>
            {
                a
            }
            (Binary::Less | Binary::LessOrEqual | Binary::Equal | Binary::NotEqual, ..) => {
                self.compare(op, a, b)
            }
            (Binary::And, ..) => self.and(a, b),
            (Binary::Or, ..) => self.or(a, b),
            (Binary::Min | Binary::Max, ..) => self.extreme(op, a, b),
            _ => self.plain_binary(op, a, b),
        }
    }

    fn plain_binary(&self, op: Binary, a: Wire, b: Wire) -> Wire {
        self.push(Gate::Binary(op, a, b), range::binary(op, self.range(a), self.range(b)))
    }

    /// A right operand that is the same wherever it is no fault.
    fn within_domain(&self, op: Binary, b: Wire) -> Wire {
        match op {
            Binary::Divide | Binary::Modulo if self.range(b).low >= 0 => {
                self.extreme(Binary::Max, b, Wire::ONE)
            }
            Binary::Divide | Binary::Modulo => self.select(self.truth(b), b, Wire::ONE),
            Binary::ShiftLeft | Binary::ShiftRight => self.clamp(b, SHIFTS),
            Binary::Power => self.extreme(Binary::Max, b, Wire::ZERO),
            _ => b,
        }
    }

    /// Where an operator has no value, for its right operand. No gate overflows.
    pub(super) fn fault(&self, op: Binary, b: Wire) -> Wire {
        match op {
            Binary::Divide | Binary::Modulo => self.not(b),
            Binary::ShiftLeft | Binary::ShiftRight => self.is_outside(b, SHIFTS),
            Binary::Power => self.less(b, Wire::ZERO),
            _ => Wire::ZERO,
        }
    }
}

/// Below it, the operator has no value.
pub(super) fn least_argument(op: Unary) -> Option<i64> {
    match op {
        Unary::Negate | Unary::Not | Unary::Abs => None,
        Unary::Isqrt | Unary::Popcount | Unary::Golden => Some(0),
        Unary::Ilog2 => Some(1),
    }
}
