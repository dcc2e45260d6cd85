//! Bounds on the values of a formula, from bounds on its variables.

use super::{Binary, Formula, LaneInt, Node, Unary, Var};

/// The whole numbers from `low` to `high`. Wider than `i64`, so that overflow shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const I64: Interval = Interval::new(i64::MIN, i64::MAX);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low: low as i128, high: high as i128 }
    }

    pub fn covers(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Both ends, cut to 64 bits.
    pub fn as_i64(self) -> (i64, i64) {
        let Interval { low, high } = self.clamped();
        (low as i64, high as i64)
    }

    pub(super) fn fits_i64(self) -> bool {
        Self::I64.covers(self)
    }

    pub fn fits<T: LaneInt>(self) -> bool {
        Interval::new(T::min_value().into(), T::max_value().into()).covers(self)
    }

    fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// Without the values that would be a fault.
    fn clamped(self) -> Interval {
        let clamp = |value: i128| value.clamp(Self::I64.low, Self::I64.high);
        Interval { low: clamp(self.low), high: clamp(self.high) }
    }

    fn corners(self, other: Interval, op: impl Fn(i128, i128) -> i128) -> Interval {
        let values = [self.low, self.high].map(|a| [op(a, other.low), op(a, other.high)]);
        let [[a, b], [c, d]] = values;
        Interval { low: a.min(b).min(c).min(d), high: a.max(b).max(c).max(d) }
    }
}

impl Formula {
    /// Bounds that hold wherever the formula has a value.
    pub fn range(&self, range_of: impl Fn(Var) -> Interval) -> Interval {
        ranges(self.nodes(), range_of)[self.nodes().len() - 1].clamped()
    }
}

/// Bounds for every node.
pub(super) fn ranges(nodes: &[Node], range_of: impl Fn(Var) -> Interval) -> Vec<Interval> {
    let mut ranges: Vec<Interval> = Vec::with_capacity(nodes.len());
    for &node in nodes {
        let of = |id: super::NodeId| ranges[id.index()].clamped();
        ranges.push(match node {
            Node::Const(value) => Interval::new(value, value),
            Node::Var(var) => range_of(var),
            Node::Unary(op, a) => unary(op, of(a)),
            Node::Binary(op, a, b) => binary(op, of(a), of(b)),
            Node::Select(_, then, otherwise) => of(then).hull(of(otherwise)),
            Node::List(_) => Interval::I64,
        });
    }
    ranges
}

pub(super) fn unary(op: Unary, a: Interval) -> Interval {
    match op {
        Unary::Negate => Interval { low: -a.high, high: -a.low },
        Unary::Not => Interval::new(0, 1),
        Unary::Abs => Interval { low: 0, high: a.magnitude() },
        Unary::Isqrt => Interval { low: 0, high: a.high.max(0).isqrt() },
        Unary::Popcount | Unary::Ilog2 => {
            Interval::new(0, (u128::BITS - a.high.max(0).leading_zeros()).into())
        }
        Unary::Golden => Interval { low: 0, high: 2 * a.high.max(0) },
    }
}

pub(super) fn binary(op: Binary, a: Interval, b: Interval) -> Interval {
    let shift = |by: i128| by.clamp(0, 63);
    match op {
        Binary::Add => a.corners(b, |a, b| a + b),
        Binary::Subtract => a.corners(b, |a, b| a - b),
        Binary::Multiply => a.corners(b, |a, b| a * b),
        Binary::Divide if b.low > 0 => a.corners(b, i128::div_euclid),
        Binary::Divide => Interval { low: -a.magnitude(), high: a.magnitude() },
        Binary::Modulo => Interval { low: (b.low + 1).min(0), high: (b.high - 1).max(0) },
        Binary::BitAnd if a.low >= 0 || b.low >= 0 => {
            let masks = [a, b].into_iter().filter(|it| it.low >= 0);
            Interval { low: 0, high: masks.fold(i128::MAX, |least, it| least.min(it.high)) }
        }
        Binary::BitAnd | Binary::BitOr | Binary::BitXor => {
            let both = a.hull(b);
            let span = (both.magnitude() as u128 + 1).next_power_of_two() as i128;
            Interval { low: if both.low < 0 { -span } else { 0 }, high: span - 1 }
        }
        Binary::ShiftLeft => a.corners(b, |a, by| a << shift(by)),
        Binary::ShiftRight => a.corners(b, |a, by| a >> shift(by)),
        Binary::Min => a.corners(b, i128::min),
        Binary::Max => a.corners(b, i128::max),
        Binary::Gcd => Interval { low: 0, high: a.hull(b).magnitude() },
        Binary::Power => {
            let exponent = b.high.clamp(0, 64) as u32;
            let most = a.magnitude().max(1).saturating_pow(exponent).min(1 << 64);
            Interval { low: if a.low < 0 { -most } else { 0 }, high: most }
        }
        Binary::Less
        | Binary::LessOrEqual
        | Binary::Equal
        | Binary::NotEqual
        | Binary::And
        | Binary::Or => Interval::new(0, 1),
    }
}
