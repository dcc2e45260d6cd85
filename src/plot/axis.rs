//! An axis: the values along it, the tiles that they fall into, and its ticks.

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

/// How values become lengths: so many of them are merged into a tile, which is so long.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scale {
    pub merged: u128,
    /// In pixels or characters.
    pub tile: i32,
}

impl Scale {
    /// The largest that fits `values` into `room` with tiles of at least `least`, if one tile fits.
    pub fn fitting(values: u128, room: i32, least: i32) -> Option<Scale> {
        let most_tiles = u128::try_from(room / least).ok().filter(|&tiles| tiles > 0)?;
        let merged = values.div_ceil(most_tiles);
        Some(Scale { merged, tile: room / values.div_ceil(merged) as i32 })
    }

    pub fn length(self, values: u128) -> i32 {
        values.div_ceil(self.merged) as i32 * self.tile
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Axis {
    pub span: Span,
    pub scale: Scale,
}

impl Axis {
    pub fn tiles(self) -> usize {
        self.span.len().div_ceil(self.scale.merged) as usize
    }

    pub fn length(self) -> i32 {
        self.scale.length(self.span.len())
    }

    pub fn tile_of(self, value: i64) -> usize {
        // Dividing 128 bits is slow, and a divisor that needs them leaves one tile.
        let offset = value.abs_diff(self.span.low);
        u64::try_from(self.scale.merged).map_or(0, |merged| (offset / merged) as usize)
    }

    /// The first value in a tile.
    pub fn value_in(self, tile: usize) -> i64 {
        (i128::from(self.span.low) + tile as i128 * self.scale.merged as i128) as i64
    }

    /// All the values in a tile.
    pub fn values_in(self, tile: usize) -> Span {
        let high =
            if tile + 1 < self.tiles() { self.value_in(tile + 1) - 1 } else { self.span.high };
        Span { low: self.value_in(tile), high }
    }

    /// How far along the axis the middle of a value lies.
    pub fn centre(self, value: i64) -> i32 {
        let halves = 2 * self.span.offset(value) + 1;
        (halves * self.scale.tile as u128 / (2 * self.scale.merged)) as i32
    }

    /// The same for a real number.
    pub fn place_of(self, value: f64) -> f64 {
        (value - self.span.low as f64 + 0.5) * f64::from(self.scale.tile) / self.scale.merged as f64
    }

    /// The real number that lies this far along.
    pub fn value_at(self, place: f64) -> f64 {
        place * self.scale.merged as f64 / f64::from(self.scale.tile) + self.span.low as f64 - 0.5
    }

    /// Round values that lie at least `spacing` apart; never none.
    pub fn ticks(self, spacing: i32) -> Vec<i64> {
        let least = (spacing as u128 * self.scale.merged).div_ceil(self.scale.tile as u128);
        let mut ticks = self.span.round_values(least);
        // A board's first row or column is worth naming too.
        if ticks.first().is_none_or(|&next| self.span.low == 1 && self.span.offset(next) >= least) {
            ticks.insert(0, self.span.low);
        }
        ticks
    }
}
