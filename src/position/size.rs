//! Board sizes, and the notation for sweeps of them.

use std::fmt;
use std::ops::RangeInclusive;

use crate::error::{Result, bail, excerpt};
use crate::text::grouped;

/// The most settings in a sweep: each board, with each value of the parameters.
pub const MAX_SETTINGS: usize = 1_000_000;

/// Rows and columns, both at least 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    pub h: i64,
    pub w: i64,
}

impl Size {
    pub fn new(h: i64, w: i64) -> Result<Self> {
        if h < 1 || w < 1 {
            bail!("a {h}x{w} board has no cells; rows and columns must each be at least 1");
        }
        Ok(Self { h, w })
    }

    pub fn area(self) -> u128 {
        self.h as u128 * self.w as u128
    }

    /// Reads `8x6`, `8`, `1..12x1..12` (all those sizes) or `2..20` (those squares).
    pub fn parse_sweep(text: &str) -> Result<Vec<Size>> {
        let parts: Vec<_> = text.split(['x', 'X', '×']).map(parse_range).collect();
        let (rows, columns) = match parts.as_slice() {
            [Some(sides)] => (sides, None),
            [Some(rows), Some(columns)] => (rows, Some(columns)),
            _ => bail!(
                "`{}` is not a board; write 8x6, 8, 1..12x1..12 or 2..20, with the smaller number first",
                excerpt(text)
            ),
        };
        Size::new(*rows.start(), *columns.unwrap_or(rows).start())?;
        let length = |range: &RangeInclusive<i64>| (range.end() - range.start()) as u128 + 1;
        let count = length(rows) * columns.map_or(1, length);
        if count > MAX_SETTINGS as u128 {
            bail!(
                "`{text}` is {} boards, and the limit for a sweep is {}; narrow the range",
                grouped(count),
                grouped(MAX_SETTINGS as u64)
            );
        }
        let row = |h| columns.cloned().unwrap_or(h..=h).map(move |w| Size { h, w });
        Ok(rows.clone().flat_map(row).collect())
    }

    /// Every size that fits inside this one, in sweep order.
    pub fn and_smaller(self) -> Result<Vec<Size>> {
        Size::parse_sweep(&format!("1..{}x1..{}", self.h, self.w))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.h, self.w)
    }
}

/// Reads `3` or `3..9`, which includes both ends and may not be empty.
pub fn parse_range(text: &str) -> Option<RangeInclusive<i64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = first.trim().parse().ok()?..=last.trim_start_matches('=').trim().parse().ok()?;
    (!range.is_empty()).then_some(range)
}
