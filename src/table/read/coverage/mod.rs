//! Which positions a table holds: its settings, its gaps and its repeats.

mod gaps;
mod keys;
mod seen;

pub use seen::SeenPositions;

use super::TableFile;
use super::allowance::Allowance;
use crate::error::Result;
use crate::game::{Arena, Game, Setting};
use crate::position::Side;
use crate::table::Selection;
use crate::text::{counted, grouped};
use gaps::{GapCounter, Share};

/// A setting and turn of which a table holds only a part.
#[derive(Debug, Clone)]
pub struct Gap {
    pub setting: Setting,
    pub turn: Side,
    pub held: u64,
    /// `None` if they are too many to count.
    pub legal: Option<u128>,
    /// Whether the selection may take in a position that is missing.
    is_selected: bool,
}

impl Gap {
    fn place(&self, game: &Game) -> String {
        let has_settings = game.has_board() || !game.params.is_empty();
        if has_settings { self.setting.describe(game) } else { game.name.clone() }
    }
}

/// What a scan went through.
#[derive(Debug, Clone, Default)]
pub struct Coverage {
    /// By [`Batch::setting_index`](crate::game::Batch::setting_index).
    pub settings: Vec<Setting>,
    /// Rows whose position an earlier row had.
    pub repeats: u64,
    pub first_repeat: Option<u64>,
    /// Wins whose depth the table does not tell.
    pub untold_depths: u64,
    /// Sentences on how the file was read, where that may surprise.
    pub notes: Vec<String>,
    gaps: Vec<Gap>,
    /// By turn: whether any row has it.
    has_turn: [bool; 2],
    /// Whether the boards or the window, and the turns, were asked for by name.
    names_boards: bool,
    names_turns: bool,
    /// A parameter's value that was asked for and is in no setting, as in `k=3`.
    pub(super) absent_setting: Option<String>,
}

impl Coverage {
    pub fn whole(settings: Vec<Setting>) -> Self {
        Self { settings, ..Self::default() }
    }

    pub(super) fn of(
        table: &TableFile,
        found: impl Iterator<Item = (Arena, SeenPositions)>,
        absent: Vec<Setting>,
        selection: &Selection,
        allowance: &Allowance,
    ) -> Result<Self> {
        let mut coverage = Self { names_boards: table.names_extent(), ..Self::default() };
        let mut counter = GapCounter::new(selection, table.names_window, allowance);
        for (arena, seen) in found {
            coverage.add(&arena.setting, &seen, counter.shares(&arena, &seen)?, selection);
            coverage.settings.push(arena.setting);
        }
        let nothing = SeenPositions::default();
        for setting in absent {
            let arena = Arena::new(&table.game, setting)?;
            coverage.add(&arena.setting, &nothing, counter.shares(&arena, &nothing)?, selection);
        }
        Ok(coverage)
    }

    fn add(
        &mut self,
        setting: &Setting,
        seen: &SeenPositions,
        shares: [Share; 2],
        selection: &Selection,
    ) {
        for turn in selection.turns() {
            let Share { held, legal, lacks_selected: is_selected } = shares[turn as usize];
            self.has_turn[turn as usize] |= seen.distinct[turn as usize] > 0;
            if legal != Some(held.into()) {
                self.gaps.push(Gap { setting: setting.clone(), turn, held, legal, is_selected });
            }
        }
        self.repeats += seen.repeats;
        self.first_repeat = self.first_repeat.into_iter().chain(seen.first_repeat).min();
    }

    /// Takes the selected turns as asked for by name, so that every setting must have them.
    pub fn require_turns(&mut self) {
        self.names_turns = true;
    }

    /// A turn that the table never has is no gap, unless it was asked for.
    pub fn gaps(&self) -> impl Iterator<Item = &Gap> {
        self.gaps.iter().filter(|gap| self.names_turns || self.has_turn[gap.turn as usize])
    }

    /// The first thing that was asked for and is not there, in words. Unless the turns were asked
    /// for by name, only those count that `matter`.
    pub fn shortfall(&self, game: &Game, matter: impl Fn(Side) -> bool) -> Option<String> {
        let is_asked_for = |gap: &&Gap| {
            self.names_turns && (self.names_boards || gap.held == 0)
                || self.names_boards && matter(gap.turn)
        };
        let gap = self.gaps().filter(|gap| gap.is_selected).find(is_asked_for);
        gap.map(|gap| format!("positions of {} with {} to move", gap.place(game), gap.turn))
            .or_else(|| self.absent_setting.as_ref().map(|it| format!("positions with {it}")))
    }

    /// The positions that are missing from the table's settings, as far as they can be counted.
    pub fn missing(&self) -> u128 {
        self.gaps()
            .filter_map(|gap| Some(gap.legal? - u128::from(gap.held)))
            .fold(0, u128::saturating_add)
    }

    /// A sentence for gaps and one for repeats, where there are any.
    pub fn remarks(&self, game: &Game) -> Vec<String> {
        let all: Vec<&Gap> = self.gaps().collect();
        let gaps = all.first().map(|gap| {
            let noun = if game.has_board() { "other board" } else { "other setting" };
            let others = match all.chunk_by(|a, b| a.setting == b.setting).count() as u64 - 1 {
                0 => String::new(),
                others => format!("; it has gaps on {} too", counted(others, noun)),
            };
            format!(
                "The table covers only part of {}: {} of {} positions with {} to move{others}.",
                gap.place(game),
                grouped(gap.held),
                gap.legal.map_or("its".to_owned(), grouped),
                gap.turn,
            )
        });
        let repeats = self.first_repeat.map(|line| {
            format!(
                "The table repeats a position in {}, first on line {line}; every row is counted.",
                counted(self.repeats, "row")
            )
        });
        let setting =
            self.absent_setting.iter().map(|it| format!("The table has no row with {it}."));
        gaps.into_iter().chain(setting).chain(repeats).collect()
    }
}
