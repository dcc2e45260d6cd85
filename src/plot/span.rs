//! A range of whole numbers: of an axis, or of the values in a group.

use serde::{Deserialize, Serialize};

/// The whole numbers from `low` to `high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    pub fn at(value: i64) -> Span {
        Span { low: value, high: value }
    }

    pub fn len(self) -> u128 {
        self.offset(self.high) + 1
    }

    pub fn offset(self, value: i64) -> u128 {
        value.abs_diff(self.low).into()
    }

    /// Its multiples of the least round step, such as 20 or 500, that is at least `least`.
    pub fn round_values(self, least: u128) -> Vec<i64> {
        let steps = (0..30).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power)));
        let step = steps.into_iter().find(|&step| step as u128 >= least).unwrap_or(i128::MAX);
        let multiples =
            -(-i128::from(self.low)).div_euclid(step)..=i128::from(self.high).div_euclid(step);
        multiples.map(|multiple| (multiple * step) as i64).collect()
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Moved, and if need be cut, so that it lies within `whole`.
    pub fn slid_into(self, whole: Span) -> Span {
        let reach = self.high.abs_diff(self.low).min(whole.high.abs_diff(whole.low));
        let low = self.low.clamp(whole.low, whole.high.wrapping_sub_unsigned(reach));
        Span { low, high: low.wrapping_add_unsigned(reach) }
    }

    /// Moved as little as it takes to contain the value.
    pub fn reaching(self, value: i64) -> Span {
        let reach = self.high.abs_diff(self.low);
        let low = self.low.clamp(value.saturating_sub_unsigned(reach), value);
        Span { low, high: low.saturating_add_unsigned(reach) }
    }

    pub fn is_exact_as_float(self) -> bool {
        self.low.unsigned_abs().max(self.high.unsigned_abs()) < 1 << f64::MANTISSA_DIGITS
    }

    /// The least that covers both.
    #[inline]
    pub fn hull(one: Option<Span>, other: Option<Span>) -> Option<Span> {
        let (Some(a), Some(b)) = (one, other) else { return one.or(other) };
        Some(Span { low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    /// The same for rows and columns.
    pub fn hulls(one: Option<[Span; 2]>, other: Option<[Span; 2]>) -> Option<[Span; 2]> {
        let along = |axis: usize| Span::hull(one.map(|it| it[axis]), other.map(|it| it[axis]));
        Some([along(0)?, along(1)?])
    }
}
