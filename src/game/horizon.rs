//! How far play is followed at the open end of a range.

use std::ops::ControlFlow;

use super::Arena;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::position::Position;

/// The default horizon, as a multiple of the largest value that is listed or asked about.
const HORIZON_FACTOR: i64 = 4;

impl Arena {
    /// The largest absolute value of a variable with an open end.
    pub fn largest_open(&self, position: &Position) -> i64 {
        let open = self.game.variables.iter().filter(|variable| variable.is_open());
        let columns = open.flat_map(|variable| self.columns.all_of(variable.slot));
        columns.map(|column| position.values()[column].saturating_abs()).max().unwrap_or(0)
    }

    /// The largest value of an open range that the window allows.
    pub fn largest_upto(&self) -> i64 {
        let windows = self.game.variables.iter().zip(&self.setting.common.upto);
        windows.filter(|(variable, _)| variable.is_open()).map(|(_, &upto)| upto).max().unwrap_or(0)
    }

    /// The largest value at an open end among the roots, or in the window if that is more.
    pub fn largest_listed(&self, deadline: Deadline) -> Result<i64> {
        let mut largest = self.largest_upto();
        if self.game.variables.iter().any(|it| it.is_open() && self.game.is_given(it.slot)) {
            self.for_each_root(deadline, &mut |root| {
                largest = largest.max(self.largest_open(root));
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(largest)
    }

    /// How far play is followed, where `largest` is the largest value that is listed or asked about.
    pub fn horizon(&self, largest: i64) -> i64 {
        let default = || largest.max(self.largest_upto()).saturating_mul(HORIZON_FACTOR);
        self.setting.common.horizon.unwrap_or_else(default)
    }

    /// Whether a variable has passed the horizon at an open end.
    #[inline]
    pub fn is_beyond(&self, position: &Position, horizon: i64) -> bool {
        self.game.variables.iter().any(|variable| {
            let [open_below, open_above] = variable.open_ends();
            let mut values = self.columns.all_of(variable.slot).map(|it| position.values()[it]);
            (open_below || open_above)
                && values.any(|it| open_below && it < -horizon || open_above && it > horizon)
        })
    }
}
