//! The counts of one strip's groups, laid out for vector instructions.

use std::ops::Range;

use super::group::Group;
use super::placed::{Measured, Placed, range_of_depth};
use super::store::STRIP;
use crate::game::ABSENT;
use crate::plot::span::Span;
use crate::rule::Mark;

/// The fields of a strip's groups, each side by side.
#[repr(C, align(64))]
pub struct Counters {
    outcomes: [[u32; STRIP]; 3],
    measured: [u32; STRIP],
    wrong: [u32; STRIP],
    least: [[u32; STRIP]; 2],
    greatest: [[i32; STRIP]; 2],
    /// For the lanes that are wide.
    pub others: Option<Box<[Group; STRIP]>>,
}

/// `values` from `first` on, amid `absent`. Loops of a fixed length become vector code with no tail.
#[inline(always)]
pub fn padded<T: Copy>(values: &[T], first: usize, absent: T) -> [T; STRIP] {
    let mut strip = [absent; STRIP];
    strip[first..first + values.len()].copy_from_slice(values);
    strip
}

impl Counters {
    pub const EMPTY: Counters = Counters {
        outcomes: [[0; STRIP]; 3],
        measured: [0; STRIP],
        wrong: [0; STRIP],
        least: [[u32::MAX; STRIP]; 2],
        greatest: [[-1; STRIP]; 2],
        others: None,
    };

    #[inline(always)]
    fn add_value(&mut self, at: usize, range: usize, value: i32) {
        self.measured[at] += u32::from(value >= 0);
        self.least[range][at] = self.least[range][at].min(value as u32);
        self.greatest[range][at] = self.greatest[range][at].max(value);
    }

    #[inline(always)]
    fn add_mark(&mut self, at: usize, mark: Mark) {
        self.measured[at] += u32::from(mark.is_claimed());
        self.wrong[at] += u32::from(mark.is_wrong());
    }

    /// Adds a lane to the group at this place in the strip.
    #[inline(always)]
    pub fn add_lane(&mut self, at: usize, placed: &Placed, lane: usize) {
        let outcome = placed.batch.outcomes[lane];
        self.outcomes[outcome as usize][at] += 1;
        match placed.shown {
            Measured::Outcomes | Measured::Numbers { .. } => {}
            Measured::Depths(all) => self.add_value(at, range_of_depth(outcome), all[lane]),
            Measured::Grundy(all) => self.add_value(at, 0, all[lane]),
            Measured::Marks(marks) => self.add_mark(at, Mark(marks[lane])),
        }
    }

    /// Adds each of the `lanes` to a group of its own, from `first` on; `outcomes` are padded.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "the index serves several arrays")]
    pub fn add_stretch(
        &mut self,
        outcomes: &[i32; STRIP],
        first: usize,
        lanes: Range<usize>,
        shown: Measured,
    ) {
        for at in 0..STRIP {
            self.outcomes[0][at] += u32::from(outcomes[at] == 0);
            self.outcomes[1][at] += u32::from(outcomes[at] == 1);
            self.outcomes[2][at] += u32::from(outcomes[at] == 2);
        }
        match shown {
            Measured::Outcomes | Measured::Numbers { .. } => {}
            Measured::Depths(depths) => {
                let depths = padded(&depths[lanes], first, -1);
                for at in 0..STRIP {
                    self.add_value(at, 0, if outcomes[at] == 0 { depths[at] } else { -1 });
                    self.add_value(at, 1, if outcomes[at] == 1 { depths[at] } else { -1 });
                }
            }
            Measured::Grundy(values) => {
                let values = padded(&values[lanes], first, -1);
                for at in 0..STRIP {
                    self.add_value(at, 0, if outcomes[at] == ABSENT { -1 } else { values[at] });
                }
            }
            Measured::Marks(marks) => {
                let marks = padded(&marks[lanes], first, -1);
                for at in 0..STRIP {
                    self.add_mark(at, Mark(marks[at]));
                }
            }
        }
    }

    pub fn groups(&self) -> [Group; STRIP] {
        let [alice, bob, draw] = &self.outcomes;
        let range = |range: usize, at: usize| {
            let high = self.greatest[range][at].into();
            (high >= 0).then_some(Span { low: self.least[range][at].into(), high })
        };
        let mut groups = std::array::from_fn(|at| Group {
            outcomes: [alice[at].into(), bob[at].into(), draw[at].into(), 0],
            measured: self.measured[at].into(),
            wrong: self.wrong[at].into(),
            doubted: 0,
            ranges: [range(0, at), range(1, at)],
        });
        if let Some(others) = &self.others {
            groups.iter_mut().zip(others.iter()).for_each(|(group, more)| group.merge(more));
        }
        groups
    }
}
