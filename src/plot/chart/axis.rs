//! An axis: the values along it, the tiles that they fall into, and its ticks.

use crate::plot::span::Span;

const MOST_SHORT_TILES: usize = 30;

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

    /// Whether it is read by its steps rather than tile by tile, so that its ticks can be few.
    pub fn is_long(self) -> bool {
        self.tiles() > MOST_SHORT_TILES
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
