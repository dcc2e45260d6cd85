//! Where a rule is wrong on whole tables, and other positions that are worth learning from. They
//! are kept by *bottom-k sampling*: each has a hash for its priority, and the least stay, so the
//! order in which threads meet them does not matter.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::table::{Counterexamples, SolvedTable};
use crate::formula::Input;
use crate::game::Batch;
use crate::position::Position;

/// The most wrong positions that one check brings back, and the most of one kind.
const MOST_MISSES: usize = 2000;
const MOST_ALIKE: u32 = 4;
/// The positions kept for a line that was wrong somewhere, and for any other.
const MOST_WITNESSES: usize = 400;
const FEW_WITNESSES: usize = 60;

pub struct CheckTally {
    pub positions: u64,
    pub claimed: u64,
    pub wrong: u64,
    /// By kind, so that a rare mistake is not lost among a common one.
    misses: BTreeMap<u64, Pick>,
    /// By line, positions that it spoke of. A line for a rare case may rest on a handful of
    /// examples, and only whole tables have more.
    witnesses: Vec<Vec<Pick>>,
    /// By line, the greatest priority that can still be kept.
    thresholds: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Pick {
    priority: u32,
    setting: usize,
    position: Position,
    line: usize,
}

fn priority(of: impl Hash) -> u32 {
    let hash = FxBuildHasher.hash_one(of);
    ((hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// No position of the batch has a lesser priority, so most batches need no closer look.
pub fn least_priority(batch: &Batch) -> u32 {
    if !batch.columns.iter().any(|column| matches!(column, Input::Same(_))) {
        return 0;
    }
    let fixed = |input: &Input| if let Input::Same(value) = *input { value } else { 0 };
    let shared = priority((batch.setting_index, batch.turn));
    batch.columns.iter().fold(shared, |hash, column| priority((hash, fixed(column))))
}

impl Pick {
    /// Misses are alike if one line makes them in one table, with the first two integers about as
    /// far from the last two.
    fn kind(&self) -> u64 {
        let roughly =
            |steps: i64| steps.signum() * i64::from(steps.saturating_mul(steps).max(1).ilog2());
        let values = self.position.values();
        let first = values.first_chunk().copied().unwrap_or([0; 2]);
        let last = values.last_chunk().copied().unwrap_or([0; 2]);
        let apart =
            if last == first { first } else { [0, 1].map(|at| last[at].saturating_sub(first[at])) };
        FxBuildHasher.hash_one((
            self.line,
            self.setting,
            apart.map(roughly),
            priority(self.position.values()) % MOST_ALIKE,
        ))
    }
}

impl CheckTally {
    pub fn new(lines: usize) -> CheckTally {
        let witnesses = vec![Vec::new(); lines];
        let thresholds = vec![u32::MAX; lines];
        CheckTally {
            positions: 0,
            claimed: 0,
            wrong: 0,
            misses: BTreeMap::new(),
            witnesses,
            thresholds,
        }
    }

    pub fn holds(&self) -> bool {
        self.wrong == 0
    }

    /// Whether a batch with this [`least_priority`] may have a witness for the line.
    #[inline]
    pub fn has_room(&self, line: usize, least_priority: u32) -> bool {
        least_priority <= self.thresholds[line]
    }

    /// The `line` spoke of a lane in a batch that has this [`least_priority`].
    pub fn note(
        &mut self,
        (batch, least_priority): (&Batch, u32),
        lane: usize,
        line: usize,
        is_wrong: bool,
    ) {
        let fold = |hash: u32, two: &[Input]| {
            priority((hash, two[0].at(lane), two[two.len() - 1].at(lane)))
        };
        let own = batch.columns.chunks(2).fold(least_priority, fold);
        let priority = own.max(least_priority);
        let pick = || Pick {
            priority,
            setting: batch.setting_index,
            position: batch.position(lane),
            line,
        };
        if priority <= self.thresholds[line] {
            self.note_witness(pick());
        }
        if is_wrong {
            self.wrong += 1;
            self.note_miss(pick());
        }
    }

    fn note_miss(&mut self, miss: Pick) {
        let kind = miss.kind();
        let is_full = self.misses.len() == MOST_MISSES;
        let has_room =
            !is_full || self.misses.last_key_value().is_some_and(|(&last, _)| kind <= last);
        if has_room && self.misses.get(&kind).is_none_or(|known| miss < *known) {
            self.misses.insert(kind, miss);
        }
        if self.misses.len() > MOST_MISSES {
            self.misses.pop_last();
        }
    }

    fn note_witness(&mut self, witness: Pick) {
        let line = witness.line;
        let kept = &mut self.witnesses[line];
        kept.push(witness);
        if kept.len() == 2 * MOST_WITNESSES {
            self.thresholds[line] = kept.select_nth_unstable(MOST_WITNESSES).1.priority;
            kept.truncate(MOST_WITNESSES);
        }
    }

    pub fn merge(&mut self, other: CheckTally) {
        self.positions += other.positions;
        self.claimed += other.claimed;
        self.wrong += other.wrong;
        other.misses.into_values().for_each(|miss| self.note_miss(miss));
        other.witnesses.into_iter().flatten().for_each(|witness| self.note_witness(witness));
    }

    /// What there is to learn from, on those of the checked `tables` that have any.
    pub fn counterexamples(&self, tables: &[SolvedTable]) -> Vec<Counterexamples> {
        let mut by_table: BTreeMap<usize, Counterexamples> = BTreeMap::new();
        let erring = BTreeSet::from_iter(self.misses.values().map(|miss| miss.line));
        let witnesses = self.witnesses.iter().enumerate().flat_map(|(line, kept)| {
            let mut kept = Vec::from_iter(kept);
            kept.sort_unstable();
            kept.into_iter().take(if erring.contains(&line) {
                MOST_WITNESSES
            } else {
                FEW_WITNESSES
            })
        });
        let misses = self.misses.values().map(|miss| (miss, true));
        for (pick, is_miss) in misses.chain(witnesses.map(|witness| (witness, false))) {
            let new = || Counterexamples {
                table: tables[pick.setting].clone(),
                misses: Vec::new(),
                others: Vec::new(),
            };
            let found_on = by_table.entry(pick.setting).or_insert_with(new);
            if is_miss { &mut found_on.misses } else { &mut found_on.others }
                .push(pick.position.clone());
        }
        by_table.into_values().collect()
    }
}
