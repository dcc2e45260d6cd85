//! The unit in which solved positions are handed over.

use std::ops::Range;

use super::site::{Site, SlabContext};
use super::values::SlabValues;
use crate::error::Result;
use crate::game::{ABSENT, Arena};
use crate::position::{Outcome, Side, WORD, ones};
use crate::solve::Tally;

/// Given each run of a board's positions once, from any thread and in any order.
pub type VisitRun<'a> = &'a (dyn Fn(&Run) -> Result<()> + Sync);

/// Solved positions that differ only in the cell of one chip, the inner one.
pub struct Run<'a> {
    pub turn: Side,
    /// The inner chip's cell indices, from a multiple of 64.
    pub lanes: Range<usize>,
    /// By lane, if they were asked for.
    pub grundy: Option<&'a [u32]>,
    pub(super) context: SlabContext<'a>,
    pub(super) site: &'a Site,
    pub(super) values: SlabValues<'a>,
}

/// Splits a slab's lanes into those of its runs.
pub(super) fn run_lanes(lanes: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..lanes).step_by(most).map(move |first| first..lanes.min(first + most))
}

impl<'a> Run<'a> {
    pub fn arena(&self) -> &'a Arena {
        self.context.arena
    }

    /// The holes among `lanes`.
    fn holes(&self, lanes: Range<usize>) -> impl Iterator<Item = usize> {
        self.context.holes(self.site).map(|(lane, _)| lane).filter(move |lane| lanes.contains(lane))
    }

    /// Among `lanes`: the positions, or else those and the holes.
    fn floor_words(&self, lanes: &Range<usize>) -> &[u64] {
        let floor = self.values.listed().unwrap_or(self.context.floor.words());
        &floor[lanes.start / WORD..lanes.end.div_ceil(WORD)]
    }

    /// For plain chips.
    pub fn tally(&self) -> Tally {
        let mut tally = self.values.tally(self.turn, self.lanes.clone());
        if self.arena().may_have_walls() {
            let floor: u32 =
                self.floor_words(&self.lanes).iter().map(|word| word.count_ones()).sum();
            tally.counts[self.turn as usize] -= self.lanes.len() as u64 - u64::from(floor);
        }
        for hole in self.holes(self.lanes.clone()) {
            tally.counts[self.values.get(self.turn, hole).outcome as usize] -= 1;
        }
        if tally.counts[Outcome::Alice as usize] + tally.counts[Outcome::Bob as usize] == 0 {
            tally.longest = None;
        }
        tally
    }

    /// Writes the outcome, or [`ABSENT`], and the depth, or -1, of the lanes from `first`, which is
    /// a multiple of 64.
    pub fn decode(&self, first: usize, outcomes: &mut [i32], depths: &mut [i32]) {
        let lanes = first..first + outcomes.len();
        self.values.decode(self.turn, first, outcomes, depths);
        if self.arena().may_have_walls() || self.values.listed().is_some() {
            for (floor, outcomes) in self.floor_words(&lanes).iter().zip(outcomes.chunks_mut(WORD))
            {
                let count = outcomes.len();
                ones(&[!floor])
                    .take_while(|&wall| wall < count)
                    .for_each(|wall| outcomes[wall] = ABSENT);
            }
        }
        self.holes(lanes).for_each(|hole| outcomes[hole - first] = ABSENT);
    }
}
