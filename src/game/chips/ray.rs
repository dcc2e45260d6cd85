//! One direction of a chip's moves.

use std::sync::Arc;

use crate::formula::Formula;
use crate::game::Capturing;
use crate::position::{Bits, Vector};

/// One direction in which one chip can go.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ray {
    pub chip: usize,
    /// Zero only for staying put.
    pub by: Vector,
    /// At least 1, and never so far that a slide must leave the board or come back.
    pub reach: i64,
    pub jump: bool,
    pub capturing: Capturing,
    /// Only for a move with `if`, `set` or `score`, so that the same ray of two others is kept once.
    pub(in crate::game) source: Option<RaySource>,
    pub(super) only: Option<Arc<Formula>>,
    /// The multiples that `only` allows, as a set and as a list, once surveyed.
    pub(super) playable: Option<Arc<(Bits, Vec<u32>)>>,
}

/// The place of a move among its chip's, and its vector as written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::game) struct RaySource {
    pub slide: usize,
    pub by: Vector,
}

impl Ray {
    /// The `dx` and `dy` of its formulas. On a board that wraps, `by` may be shorter.
    #[inline]
    pub(in crate::game) fn written_vector(&self) -> Vector {
        self.source.map_or(self.by, |source| source.by)
    }

    /// Whether every multiple up to the reach may be played.
    #[inline]
    pub fn is_unbroken(&self) -> bool {
        self.only.is_none()
    }

    /// Whether it may cross more than so many cells before it comes to a move, so that a limit on
    /// the moves does not limit the work of listing them.
    pub fn may_skip_more_than(&self, cells: u64) -> bool {
        !self.is_unbroken() && self.reach.unsigned_abs() > cells
    }
}
