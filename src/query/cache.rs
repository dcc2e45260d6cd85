//! What has been solved for earlier questions: whole tables, and what forward searches reached.

use std::collections::{HashMap, VecDeque};

use crate::budget::Budget;
use crate::error::Result;
use crate::formula::Datum;
use crate::game::Arena;
use crate::position::{Evaluation, Position, Side, Size};
use crate::solve::{Plan, RowTable, Solution, Solver, Tablebase, Usage};

/// Searching one move costs about as much as this many places of a dense table.
const PLACES_PER_MOVE: u128 = 200;
/// The most moves that are searched before a dense table is made or refused.
const MOST_MOVES: u128 = 4_000_000;
/// A table that costs no more than searching this many moves is made at once.
const LEAST_MOVES: u128 = 50_000;
/// What an entry is taken to hold beside its values, so that many small ones count too.
const ENTRY_BYTES: u128 = 16 << 10;

#[derive(Clone, PartialEq, Eq, Hash)]
struct SettingKey {
    size: Size,
    params: Vec<Datum>,
    has_grundy: bool,
}

enum Cached {
    Table {
        solution: Solution,
        bytes: u128,
    },
    /// The arena is kept for its specialised formulas.
    Search(Arena, Box<Tablebase>),
}

/// Solves nothing twice, unless memory runs short and the oldest setting must make room.
pub struct TableCache {
    solver: Solver,
    entries: HashMap<SettingKey, Cached>,
    /// From the oldest on.
    arrivals: VecDeque<SettingKey>,
    held: u128,
    moves_left: u64,
}

impl Cached {
    fn bytes(&self) -> u128 {
        ENTRY_BYTES
            + match self {
                Cached::Table { bytes, .. } => *bytes,
                Cached::Search(_, tablebase) => tablebase.bytes_held(),
            }
    }
}

impl TableCache {
    pub fn new(solver: Solver) -> Self {
        Self {
            solver,
            entries: HashMap::new(),
            arrivals: VecDeque::new(),
            held: 0,
            moves_left: u64::MAX,
        }
    }

    /// Makes solving fail as if out of memory, once it has done the work of this many more moves.
    /// Unlike a deadline, that stops at the same place on every machine.
    pub fn allow_moves(&mut self, moves: u64) {
        self.moves_left = moves;
    }

    pub fn moves_left(&self) -> u64 {
        self.moves_left
    }

    /// Frees all that has been solved.
    pub fn clear(&mut self) {
        *self = Self { moves_left: self.moves_left, ..Self::new(self.solver) };
    }

    /// The values of a legal position. The default horizon grows to suit it.
    pub fn evaluate(
        &mut self,
        arena: &Arena,
        position: &Position,
        grundy: bool,
    ) -> Result<Evaluation> {
        self.evaluate_within(arena, position, grundy, arena.horizon(arena.largest_open(position)))
    }

    /// The same with the horizon of the setting's earlier questions, if that is at least `horizon`.
    pub fn evaluate_within(
        &mut self,
        arena: &Arena,
        position: &Position,
        grundy: bool,
        horizon: i64,
    ) -> Result<Evaluation> {
        let key = SettingKey {
            size: arena.grid.size,
            params: arena.lists.params.clone(),
            has_grundy: grundy,
        };
        let known = match self.entries.get(&key) {
            Some(Cached::Table { solution, .. }) => solution.evaluate(position)?,
            Some(Cached::Search(arena, tablebase)) => {
                let is_final = |it: &Evaluation| !it.has_doubt() || tablebase.horizon() >= horizon;
                tablebase.evaluate(arena, position)?.filter(is_final)
            }
            None => None,
        };
        if let Some(evaluation) = known {
            return Ok(evaluation);
        }
        let solver = Solver { grundy, ..self.solver };
        solver.check_grundy(arena)?;
        let earlier = self.entries.remove(&key).inspect(|entry| self.held -= entry.bytes());
        let is_new = earlier.is_none();
        let entry = match self.solve(earlier, &solver, arena, position, horizon) {
            Err(error) if error.is_out_of_memory() && self.held > 0 && self.moves_left > 0 => {
                self.clear();
                return self.evaluate_within(arena, position, grundy, horizon);
            }
            entry => entry?,
        };
        self.held += entry.bytes();
        self.arrivals.extend(is_new.then(|| key.clone()));
        self.entries.insert(key, entry);
        self.evaluate_within(arena, position, grundy, horizon)
    }

    /// An entry that knows the position.
    fn solve(
        &mut self,
        earlier: Option<Cached>,
        solver: &Solver,
        arena: &Arena,
        position: &Position,
        horizon: i64,
    ) -> Result<Cached> {
        // Where the table is only a shortcut, a search goes on if that does not fit.
        let needs_table = arena.is_plain() && (!solver.grundy || arena.chips() == 1);
        let is_dense = solver.plan(arena) == Plan::Slab
            && (needs_table || solver.check(arena, Usage::Keep).is_ok());
        let (arena, mut tablebase) = match earlier {
            Some(Cached::Search(arena, tablebase)) if tablebase.horizon() >= horizon => {
                (arena, tablebase)
            }
            _ => {
                let Some(moves) = moves_worth_searching(arena, is_dense) else {
                    return self.table(solver, arena);
                };
                // Rounding up lets a run of growing questions start afresh only a few times.
                let rounded = (horizon as u64).next_power_of_two().try_into().unwrap_or(i64::MAX);
                let horizon = arena.setting.common.horizon.unwrap_or(rounded);
                let mut tablebase = Box::new(Tablebase::empty(arena, solver, horizon, 0));
                tablebase.allow_moves(moves);
                (arena.clone(), tablebase)
            }
        };
        let room = solver.memory.saturating_sub(solver.overhead());
        self.make_room(room / 2);
        tablebase.allow_bytes(room.saturating_sub(self.held + tablebase.bytes_held()));
        let own_moves = tablebase.moves_left();
        let allowed = own_moves.min(self.moves_left);
        tablebase.allow_moves(allowed);
        let extended = tablebase.extend(&arena, position);
        let spent = allowed - tablebase.moves_left();
        tablebase.allow_moves(own_moves - spent);
        self.moves_left -= spent;
        match extended {
            Ok(()) => Ok(Cached::Search(arena, tablebase)),
            Err(error) if error.is_out_of_memory() && is_dense => {
                drop(tablebase);
                self.table(solver, &arena)
            }
            Err(error) => Err(error),
        }
    }

    fn table(&mut self, solver: &Solver, arena: &Arena) -> Result<Cached> {
        let spare = solver.check(arena, Usage::Keep)?;
        let moves =
            u64::try_from(arena.places() / places_per_allowed_move(arena)).unwrap_or(u64::MAX);
        let left = self.moves_left.checked_sub(moves);
        self.moves_left = left.unwrap_or(0);
        left.ok_or_else(Budget::exhausted)?;
        self.make_room(spare);
        let solver = Solver { memory: solver.memory - self.held, ..*solver };
        let bytes = solver.table_bytes(arena, Usage::Keep).unwrap_or(0);
        Ok(Cached::Table { solution: solver.solve(arena, &|_| ())?, bytes })
    }

    /// Drops the oldest entries until at most `most` bytes are held.
    fn make_room(&mut self, most: u128) {
        while self.held > most
            && let Some(oldest) = self.arrivals.pop_front()
        {
            self.held -= self.entries.remove(&oldest).map_or(0, |entry| entry.bytes());
        }
    }
}

/// What an allowance of moves buys of a dense table, with its memory in mind. A lone chip is solved
/// cell by cell.
fn places_per_allowed_move(arena: &Arena) -> u128 {
    if arena.chips() == 1 { 2 } else { PLACES_PER_MOVE / 10 }
}

/// Where a dense table could be made, a search gets about the time that the table would take.
fn moves_worth_searching(arena: &Arena, is_dense: bool) -> Option<u64> {
    if !is_dense {
        return Some(u64::MAX);
    }
    let moves = (arena.places() / PLACES_PER_MOVE).min(MOST_MOVES);
    let mut rays = Side::BOTH.into_iter().flat_map(|side| arena.rays(side));
    let is_vast = rays.any(|ray| ray.may_skip_more_than(LEAST_MOVES as u64));
    (moves > LEAST_MOVES && !is_vast).then_some(moves as u64)
}
