//! One table of the search.

use std::sync::Arc;

use crate::game::{Arena, Setting};
use crate::position::{Evaluation, Position};

/// Positions of one setting, with what is sought of each, in table order.
#[derive(Debug)]
pub struct Rows {
    pub arena: Arena,
    pub rows: Vec<(Position, Evaluation)>,
}

#[derive(Debug, Clone)]
pub struct SolvedTable {
    pub setting: Setting,
    /// Where a setting's positions are spread over several tables, later ones have the larger.
    pub rung: usize,
    /// Roughly how many positions it has.
    pub places: u128,
    /// `None` where it is solved anew whenever it is needed.
    pub kept: Option<Arc<Rows>>,
    /// Whether a rule may only be checked on it, and never learns from it.
    pub is_held_out: bool,
}

impl PartialEq for SolvedTable {
    fn eq(&self, other: &SolvedTable) -> bool {
        self.rung == other.rung && self.setting == other.setting
    }
}

impl SolvedTable {
    pub fn of_rows(rung: usize, rows: Rows) -> SolvedTable {
        SolvedTable {
            setting: rows.arena.setting.clone(),
            rung,
            places: rows.rows.len() as u128,
            kept: Some(rows.into()),
            is_held_out: false,
        }
    }

    pub fn total_places(tables: &[SolvedTable]) -> u128 {
        tables.iter().map(|table| table.places).sum()
    }

    /// The smallest first, without repeats.
    pub fn sort(tables: &mut Vec<SolvedTable>) {
        tables
            .sort_by(|a, b| (a.rung, a.setting.smallness()).cmp(&(b.rung, b.setting.smallness())));
        tables.dedup();
    }

    /// Splits sorted tables into ever larger stages, so that a wrong rule is found out cheaply.
    pub fn stages(tables: &[SolvedTable]) -> Vec<&[SolvedTable]> {
        const FIRST_PLACES: u128 = 1 << 19;
        const GROWTH: u128 = 8;
        const MOST_PLACES: u128 = 1 << 27;
        let mut stages = Vec::new();
        let mut limit = FIRST_PLACES;
        let mut first = 0;
        let mut places = 0;
        for (index, table) in tables.iter().enumerate() {
            places += table.places;
            if places >= limit || index + 1 == tables.len() {
                stages.push(&tables[first..=index]);
                limit = (limit * GROWTH).min(MOST_PLACES);
                first = index + 1;
                places = 0;
            }
        }
        stages
    }
}

/// Positions of one table to learn from.
pub struct Counterexamples {
    pub table: SolvedTable,
    /// Those that a hypothesis got wrong.
    pub misses: Vec<Position>,
    /// Others that its clauses spoke of.
    pub others: Vec<Position>,
}
