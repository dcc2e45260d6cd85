//! How a rule fared on whole tables, and the positions there that are worth learning from.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::formula::Input;
use crate::game::Board;
use crate::position::Position;
use crate::table::Batch;

/// The most wrong positions that one check brings back, and the most of one kind.
const MOST_MISSES: usize = 2000;
const MOST_ALIKE: u32 = 4;
/// The positions kept for a line that was wrong somewhere, and for any other.
const WITNESSES: [usize; 2] = [400, 60];

/// *Tickets* choose the positions that are kept, so that the order in which they were met does not
/// matter. The least are kept.
pub struct Report {
    pub positions: u64,
    pub claimed: u64,
    pub wrong: u64,
    /// By kind, so that a rare mistake is not lost among a common one.
    misses: BTreeMap<u64, Pick>,
    /// By line, positions that it spoke of. A line for a rare case may rest on a handful of
    /// examples, and only whole tables have more.
    witnesses: Vec<Vec<Pick>>,
    /// By line, the greatest ticket that can still be kept.
    bars: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pick {
    ticket: u32,
    board: usize,
    position: Position,
    line: usize,
}

fn ticket(of: impl Hash) -> u32 {
    let hash = FxBuildHasher.hash_one(of);
    ((hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// No position of the batch has a lesser ticket, so most batches need no closer look.
pub fn least_ticket(batch: &Batch) -> u32 {
    let fixed = |input: &Input| if let Input::Same(value) = *input { value } else { 0 };
    ticket((
        batch.board_index,
        batch.turn,
        batch.cells.each_ref().map(|[x, y]| [fixed(x), fixed(y)]),
    ))
}

impl Pick {
    /// Misses are alike if one line makes them on one board, with the chips about as far apart.
    fn kind(&self) -> u64 {
        let roughly = |steps: i64| steps.signum() * i64::from((steps * steps).max(1).ilog2());
        let (first, last) = (self.position.cells()[0], self.position.cells().last());
        let apart = match last.filter(|&&last| last != first) {
            Some(last) => [last.x - first.x, last.y - first.y],
            None => [first.x, first.y],
        };
        FxBuildHasher.hash_one((
            self.line,
            self.board,
            apart.map(roughly),
            ticket(self.position.cells()) % MOST_ALIKE,
        ))
    }
}

impl Report {
    pub fn new(lines: usize) -> Report {
        let (witnesses, bars) = (vec![Vec::new(); lines], vec![u32::MAX; lines]);
        Report { positions: 0, claimed: 0, wrong: 0, misses: BTreeMap::new(), witnesses, bars }
    }

    pub fn holds(&self) -> bool {
        self.wrong == 0
    }

    /// Whether a batch with this [`least_ticket`] may have a witness for the line.
    #[inline]
    pub fn has_room(&self, line: usize, least_ticket: u32) -> bool {
        least_ticket <= self.bars[line]
    }

    /// The `line` spoke of a lane in a batch that has this [`least_ticket`].
    pub fn note(
        &mut self,
        (batch, least_ticket): (&Batch, u32),
        lane: usize,
        line: usize,
        is_wrong: bool,
    ) {
        let fold = |hash: u32, [x, y]: &[Input; 2]| ticket((hash, x.at(lane), y.at(lane)));
        let own = batch.cells[..batch.arena.chips()].iter().fold(least_ticket, fold);
        let ticket = own.max(least_ticket);
        let pick =
            || Pick { ticket, board: batch.board_index, position: batch.position(lane), line };
        if ticket <= self.bars[line] {
            self.note_witness(pick());
        }
        if is_wrong {
            self.wrong += 1;
            self.note_miss(pick());
        }
    }

    fn note_miss(&mut self, miss: Pick) {
        let (kind, is_full) = (miss.kind(), self.misses.len() == MOST_MISSES);
        if !is_full || self.misses.last_key_value().is_some_and(|(&last, _)| kind <= last) {
            self.misses.entry(kind).and_modify(|known| *known = miss.min(*known)).or_insert(miss);
        }
        if self.misses.len() > MOST_MISSES {
            self.misses.pop_last();
        }
    }

    fn note_witness(&mut self, witness: Pick) {
        let kept = &mut self.witnesses[witness.line];
        kept.push(witness);
        if kept.len() == 2 * WITNESSES[0] {
            self.bars[witness.line] = kept.select_nth_unstable(WITNESSES[0]).1.ticket;
            kept.truncate(WITNESSES[0]);
        }
    }

    pub fn merge(&mut self, other: Report) {
        self.positions += other.positions;
        self.claimed += other.claimed;
        self.wrong += other.wrong;
        other.misses.into_values().for_each(|miss| self.note_miss(miss));
        other.witnesses.into_iter().flatten().for_each(|witness| self.note_witness(witness));
    }

    /// What there is to learn from, on those of the checked `boards` that have any.
    pub fn lessons(&self, boards: &[Board]) -> Vec<Lesson> {
        let mut by_board: BTreeMap<usize, Lesson> = BTreeMap::new();
        let erring = BTreeSet::from_iter(self.misses.values().map(|miss| miss.line));
        let witnesses = self.witnesses.iter().enumerate().flat_map(|(line, kept)| {
            let mut kept = Vec::from_iter(kept);
            kept.sort_unstable();
            kept.into_iter().take(WITNESSES[usize::from(!erring.contains(&line))])
        });
        let misses = self.misses.values().map(|miss| (miss, true));
        for (pick, is_miss) in misses.chain(witnesses.map(|witness| (witness, false))) {
            let new = || Lesson {
                board: boards[pick.board].clone(),
                misses: Vec::new(),
                others: Vec::new(),
            };
            let lesson = by_board.entry(pick.board).or_insert_with(new);
            if is_miss { &mut lesson.misses } else { &mut lesson.others }.push(pick.position);
        }
        by_board.into_values().collect()
    }
}

pub struct Lesson {
    pub board: Board,
    pub misses: Vec<Position>,
    pub others: Vec<Position>,
}
