//! Which positions a table holds: its boards, its gaps and its repeats.

use std::collections::HashSet;

use crate::error::Result;
use crate::game::{Arena, Board, Game};
use crate::position::{Bits, Layout, Position, Side};
use crate::text::{counted, grouped};

/// A bit for every place is cheaper than a set once one place in this many is in it.
const SPARSEST_DENSE: u128 = 512;

/// The positions of one board and turn that have turned up.
enum Places {
    /// A few rows of what may be a vast board.
    Sparse(HashSet<u128>),
    Dense(Bits),
}

impl Default for Places {
    fn default() -> Self {
        Places::Sparse(HashSet::new())
    }
}

impl Places {
    /// Whether the position is new.
    fn insert(&mut self, arena: &Arena, position: &Position) -> bool {
        let place = Layout::wide_place(&arena.grid, position);
        match self {
            Places::Dense(bits) => {
                let is_new = !bits.contains(place as usize);
                bits.set(place as usize, true);
                is_new
            }
            Places::Sparse(places) => {
                let is_new = places.insert(place);
                if places.len() as u128 * SPARSEST_DENSE >= arena.places() {
                    let mut bits = Bits::empty(arena.places() as usize);
                    places.iter().for_each(|&place| bits.set(place as usize, true));
                    *self = Places::Dense(bits);
                }
                is_new
            }
        }
    }
}

/// What has turned up of one board.
#[derive(Default)]
pub struct Seen {
    places: [Places; 2],
    distinct: [u64; 2],
    repeats: u64,
    first_repeat: Option<u64>,
}

impl Seen {
    pub fn insert(&mut self, arena: &Arena, position: &Position, line: u64) {
        if self.places[position.turn as usize].insert(arena, position) {
            self.distinct[position.turn as usize] += 1;
        } else {
            self.repeats += 1;
            self.first_repeat.get_or_insert(line);
        }
    }
}

/// A board and turn of which a table holds only a part.
#[derive(Debug, Clone)]
pub struct Gap {
    pub board: Board,
    pub turn: Side,
    pub held: u64,
    /// `None` if they are too many to count.
    pub legal: Option<u128>,
}

/// What a scan went through.
#[derive(Debug, Clone, Default)]
pub struct Coverage {
    /// By [`Batch::board_index`](crate::table::Batch::board_index).
    pub boards: Vec<Board>,
    pub gaps: Vec<Gap>,
    /// Rows whose position an earlier row had.
    pub repeats: u64,
    pub first_repeat: Option<u64>,
    /// Sentences on how the file was read, where that may surprise.
    pub notes: Vec<String>,
}

impl Coverage {
    pub fn whole(boards: Vec<Board>) -> Self {
        Self { boards, ..Self::default() }
    }

    /// A turn that the table never has is no gap.
    pub(super) fn of(
        found: impl Iterator<Item = (Arena, Seen)>,
        absent: Vec<Arena>,
    ) -> Result<Self> {
        let (mut coverage, mut has_turn) = (Self::default(), [false; 2]);
        let absent = absent.into_iter().map(|arena| (arena, None));
        for (arena, seen) in found.map(|(arena, seen)| (arena, Some(seen))).chain(absent) {
            coverage.boards.extend(seen.is_some().then(|| arena.board.clone()));
            let seen = seen.unwrap_or_default();
            let legal = arena.legal_count()?;
            for (turn, held) in Side::BOTH.into_iter().zip(seen.distinct) {
                has_turn[turn as usize] |= held > 0;
                if legal != Some(held.into()) {
                    coverage.gaps.push(Gap { board: arena.board.clone(), turn, held, legal });
                }
            }
            coverage.repeats += seen.repeats;
            coverage.first_repeat =
                coverage.first_repeat.into_iter().chain(seen.first_repeat).min();
        }
        coverage.gaps.retain(|gap| has_turn[gap.turn as usize]);
        Ok(coverage)
    }

    /// The positions that are missing from the table's boards, as far as they can be counted.
    pub fn missing(&self) -> u128 {
        self.gaps
            .iter()
            .filter_map(|gap| Some(gap.legal? - u128::from(gap.held)))
            .fold(0, u128::saturating_add)
    }

    /// A sentence for gaps and one for repeats, where there are any.
    pub fn remarks(&self, game: &Game) -> Vec<String> {
        let gaps = self.gaps.first().map(|gap| {
            let others = self.gaps.chunk_by(|a, b| a.board == b.board).count() as u64 - 1;
            format!(
                "The table covers only part of {}: {} of {} positions with {} to move{}.",
                gap.board.describe(game),
                grouped(gap.held),
                gap.legal.map_or("its".to_owned(), grouped),
                gap.turn,
                if others > 0 {
                    format!("; it has gaps on {} too", counted(others, "other board"))
                } else {
                    String::new()
                }
            )
        });
        let repeats = self.first_repeat.map(|line| {
            format!(
                "The table repeats a position in {}, first on line {line}; every row is counted.",
                counted(self.repeats, "row")
            )
        });
        gaps.into_iter().chain(repeats).collect()
    }
}
