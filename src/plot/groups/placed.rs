//! A batch whose lanes have been given their groups, and what each adds to its own.

use super::group::Group;
use super::store::{PanelKey, STRIP, StripKey};
use crate::game::{ABSENT, Batch, IN_DOUBT, UNKNOWN};
use crate::position::Outcome;
use crate::rule::Mark;

/// What is counted beside outcomes, by lane.
#[derive(Clone, Copy)]
pub enum Measured<'b> {
    Outcomes,
    /// These two are negative where there is none.
    Depths(&'b [i32]),
    Grundy(&'b [i32]),
    /// `certain` is [`ABSENT`] where the value is in doubt.
    Numbers {
        values: &'b [i64],
        certain: &'b [i32],
    },
    Marks(&'b [i16]),
}

/// A batch, and the group of each lane.
pub struct Placed<'b> {
    pub batch: &'b Batch<'b>,
    pub rows: &'b [i64],
    pub cols: &'b [i64],
    pub facets: Option<&'b [i64]>,
    pub shown: Measured<'b>,
}

impl Placed<'_> {
    /// A lane's strip, and its place in that.
    #[inline(always)]
    pub fn group(&self, lane: usize) -> (StripKey, usize) {
        let facet = self.facets.map_or(0, |facets| facets[lane]);
        let panel = PanelKey { setting: self.batch.setting_index, facet };
        let col = self.cols[lane];
        let at = col.rem_euclid(STRIP as i64);
        (StripKey { panel, row: self.rows[lane], first_col: col - at }, at as usize)
    }

    /// Whether a lane may hold doubt or a number of 64 bits, for which counters have no room.
    pub fn is_wide(&self) -> bool {
        self.batch.has_doubt || matches!(self.shown, Measured::Numbers { .. })
    }

    pub fn add_to(&self, group: &mut Group, lane: usize) {
        let outcome = self.batch.outcomes[lane];
        group.outcomes[outcome as usize] += 1;
        let mut add_amount = |range, amount: i32| match amount {
            0.. => group.measure(range, amount.into()),
            _ => group.doubted += u64::from(amount == IN_DOUBT || outcome == UNKNOWN),
        };
        match self.shown {
            Measured::Outcomes => {}
            Measured::Depths(depths) => add_amount(range_of_depth(outcome), depths[lane]),
            Measured::Grundy(values) => add_amount(0, values[lane]),
            Measured::Numbers { certain, .. } if certain[lane] == ABSENT => group.doubted += 1,
            Measured::Numbers { values, .. } => group.measure(0, values[lane]),
            Measured::Marks(marks) if Mark(marks[lane]).is_in_doubt() => group.doubted += 1,
            Measured::Marks(marks) => {
                group.measured += u64::from(Mark(marks[lane]).is_claimed());
                group.wrong += u64::from(Mark(marks[lane]).is_wrong());
            }
        }
    }
}

/// Which of a group's ranges takes a depth with this outcome.
#[inline(always)]
pub fn range_of_depth(outcome: i32) -> usize {
    usize::from(outcome == Outcome::Bob as i32)
}
