//! The engines for any game. They see it only through its move generator, and explore only the
//! positions that play reaches: [`acyclic`] first, and [`retrograde`] for what a cycle leaves.

mod acyclic;
mod explore;
mod retrograde;
mod valuation;
mod values;

use std::ops::{ControlFlow, Range};

use super::solution::RowTable;
use super::{Progress, Solver, Usage};
use crate::budget::Budget;
use crate::error::{Error, Result, bail};
use crate::game::{Arena, Batch, BatchBuffer, MAX_LANES, Referee, VisitBatch};
use crate::position::{Evaluation, Id, Index, Position, Side};
use crate::text::{bytes, grouped};
use acyclic::Cycle;
use explore::{Exploration, Explorer, Leaf};
use values::Values;

/// A key, its entry in the lookup, a value and a row, at the least.
pub const LEAST_BYTES_PER_POSITION: f64 = 24.0;
/// Enough for a place on the search's path too, or for a few dozen moves in a reversed graph.
pub const AMPLE_BYTES_PER_POSITION: f64 = 256.0;
/// The most positions of a cycle that are shown.
const LONGEST_CYCLE_SHOWN: usize = 8;

/// Positions and their values. It can be extended to further positions.
pub struct Tablebase {
    solver: Solver,
    horizon: i64,
    explored: Exploration,
    values: Values,
    /// By turn: the positions of the table.
    rows: [Vec<Id>; 2],
}

impl Tablebase {
    /// With no position yet. It can hold those within the horizon, and others up to `largest`.
    pub fn empty(arena: &Arena, solver: &Solver, horizon: i64, largest: i64) -> Self {
        let bounds = arena.column_bounds(|_| horizon.max(largest)).into_iter();
        Self {
            solver: *solver,
            horizon,
            explored: Exploration {
                index: Index::new(bounds),
                budget: Budget::new(solver.memory.saturating_sub(solver.overhead())),
                moves_left: u64::MAX,
                has_twins: false,
            },
            values: Values::for_game(&arena.game, solver.grundy),
            rows: Default::default(),
        }
    }

    /// The table: the window, or all that the starts reach. Its rows are in order if they are kept.
    /// `largest` is [`Arena::largest_listed`].
    pub fn of_table(
        arena: &Arena,
        solver: &Solver,
        largest: i64,
        usage: Usage,
        progress: Progress,
    ) -> Result<Self> {
        let mut table = Self::empty(arena, solver, arena.horizon(largest), largest);
        // Only then does the table hold both of two twins.
        table.explored.has_twins = arena.game.start.is_none() && arena.game.treats_players_alike();
        match table.fill(arena, usage, progress) {
            Ok(()) => Ok(table),
            Err(error) => Err(table.explained(arena, error)),
        }
    }

    fn fill(&mut self, arena: &Arena, usage: Usage, progress: Progress) -> Result<()> {
        let Exploration { index, budget, .. } = &mut self.explored;
        arena.for_each_root(self.solver.deadline, &mut |root| {
            index.insert(root, budget).map(|_| ControlFlow::Continue(()))
        })?;
        let roots = index.len() as Id;
        self.solve(arena, 0..roots, progress)?;

        let Exploration { index, budget, .. } = &mut self.explored;
        let has_starts = arena.game.start.is_some();
        for id in 0..if has_starts { index.len() as Id } else { roots } {
            budget.push(&mut self.rows[index.turn(id) as usize], id)?;
        }
        for rows in self.rows.iter_mut().filter(|_| has_starts && usage == Usage::Keep) {
            index.sort(rows, self.solver.parallel, budget)?;
        }
        Ok(())
    }

    /// Solves a legal position and all that it reaches. After an error the tablebase is of no use.
    pub fn extend(&mut self, arena: &Arena, position: &Position) -> Result<()> {
        if arena.is_beyond(position, self.horizon) || self.explored.index.find(position).is_some() {
            return Ok(());
        }
        let root = self.explored.index.insert(position, &mut self.explored.budget);
        let solved = root.and_then(|root| self.solve(arena, root..root + 1, &|_| ()));
        solved.map_err(|error| self.explained(arena, error))
    }

    fn solve(&mut self, arena: &Arena, roots: Range<Id>, progress: Progress) -> Result<()> {
        let explorer = &mut Explorer::new(arena, &self.solver, self.horizon, &mut self.explored);
        let cycle = match &mut self.values {
            #[cfg(test)]
            Values::Outcomes(values) if self.solver.retrograde_only => {
                return retrograde::solve(explorer, values, arena.game.endless);
            }
            Values::Outcomes(values) => acyclic::solve(explorer, values, roots, progress)?,
            Values::Scores(values) => acyclic::solve(explorer, values, roots, progress)?,
            Values::Nimbers(values) => acyclic::solve(explorer, values, roots, progress)?,
            Values::OutcomesAndNimbers(values) => {
                acyclic::solve(explorer, values, roots, progress)?
            }
        };
        let Some(cycle) = cycle else { return Ok(()) };
        let name = &arena.game.name;
        match &mut self.values {
            Values::Outcomes(values) => retrograde::solve(explorer, values, arena.game.endless),
            Values::Scores(_) => bail!(
                "{name} is a scoring game with a cycle, and so has no score; rule out one of these moves:\n{}",
                cycle.shown(arena, explorer.index)
            ),
            Values::Nimbers(_) | Values::OutcomesAndNimbers(_) => bail!(
                "{name} has no Grundy values: it has cycles, so play may never end, as in\n{}",
                cycle.shown(arena, explorer.index)
            ),
        }
    }

    fn explained(&self, arena: &Arena, error: Error) -> Error {
        if !error.is_out_of_memory() {
            return error;
        }
        let is_open = arena.game.variables.iter().any(|variable| variable.is_open());
        Error::out_of_memory(format!(
            "{} outgrew the {} of memory available after reaching {} positions; use smaller numbers{}, or allow more with --max-memory",
            arena.title(),
            bytes(self.solver.memory),
            grouped(self.explored.index.len() as u64),
            if is_open { " or a nearer --horizon" } else { "" }
        ))
    }

    pub fn horizon(&self) -> i64 {
        self.horizon
    }

    pub fn bytes_held(&self) -> u128 {
        self.explored.budget.held()
    }

    /// Says how much more it may hold.
    pub fn allow_bytes(&mut self, bytes: u128) {
        self.explored.budget.set_left(bytes);
    }

    /// Makes extending it fail as if out of memory, once it has looked at this many moves.
    pub fn allow_moves(&mut self, moves: u64) {
        self.explored.moves_left = moves;
    }

    pub fn moves_left(&self) -> u64 {
        self.explored.moves_left
    }

    #[inline]
    fn evaluation(&self, id: Id) -> Evaluation {
        self.values.at(id, self.explored.index.turn(id))
    }
}

impl RowTable for Tablebase {
    /// `None` for a legal position that is within the horizon and has not been reached.
    fn evaluate(&self, arena: &Arena, position: &Position) -> Result<Option<Evaluation>> {
        if let Some(id) = self.explored.index.find(position) {
            return Ok(Some(self.evaluation(id)));
        }
        if !arena.is_beyond(position, self.horizon) {
            return Ok(None);
        }
        let leaf = Referee::new(arena).ending(position)?.map_or(Leaf::PastHorizon, Leaf::Ended);
        Ok(Some(self.values.of_leaf(leaf, position.turn)))
    }

    fn places(&self, turn: Side) -> usize {
        self.rows[turn as usize].len()
    }

    fn visit(
        &self,
        arena: &Arena,
        turn: Side,
        rows: Range<usize>,
        visit: VisitBatch,
    ) -> Result<()> {
        let mut buffer = BatchBuffer::default();
        let mut position = Position::new(turn, vec![0; arena.columns.width()]);
        for ids in self.rows[turn as usize][rows].chunks(MAX_LANES) {
            for &id in ids {
                self.explored.index.unpack(id, &mut position);
                buffer.push(&position, &self.evaluation(id));
            }
            buffer.flush(arena, turn, |batch| {
                visit(&Batch {
                    depths: batch.depths.filter(|_| self.values.has_depths()),
                    grundy: batch.grundy.filter(|_| self.values.has_nimbers()),
                    scores: batch.scores.filter(|_| self.values.has_scores()),
                    ..batch
                })
            })?;
        }
        Ok(())
    }
}

impl Cycle {
    fn shown(&self, arena: &Arena, index: &Index) -> String {
        let line = |&id: &Id| format!("  {}", arena.at(&index.position(id)));
        let mut lines = Vec::from_iter(self.0.iter().take(LONGEST_CYCLE_SHOWN).map(line));
        if let Some(more @ 1..) = self.0.len().checked_sub(LONGEST_CYCLE_SHOWN) {
            lines.push(format!("  ... and {} more", grouped(more as u64)));
        }
        lines.push(line(&self.0[0]) + " again");
        lines.join("\n")
    }
}
