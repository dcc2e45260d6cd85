//! Solving a game in one setting. The [`graph`] engines take any game. The [`slab`] engine is the
//! fast path for chips, and the [`vector`] engines for other games without cycles. A [`Plan`] picks
//! among them, and a [`Solution`] hides which it was.

mod buffer;
mod graph;
mod mex;
mod plan;
mod schedule;
mod shard;
mod slab;
mod solution;
mod solver;
mod tally;
#[cfg(test)]
mod tests;
mod vector;

pub use graph::Tablebase;
pub use plan::Plan;
pub use schedule::{Job, Settings};
pub use shard::Shard;
pub use solution::{Block, RowTable, Scratch, Solution};
pub use solver::{Progress, Solver, Usage, Visit};
pub use tally::Tally;

use crate::error::Result;
use crate::game::Arena;
use crate::parallel::{PerThread, each};
use crate::position::Side;
use solver::SOLVING;
use vector::{Audience, RowStream, Vectorised};

impl Solver {
    /// Solves a setting and keeps every value.
    pub fn solve(&self, arena: &Arena, progress: Progress) -> Result<Solution> {
        let spare_memory = self.check(arena, Usage::Keep)?;
        self.deadline.check()?;
        if self.plan(arena) == Plan::Slab {
            let arena = arena.surveyed()?;
            let table = slab::DenseTable::solve(&arena, self, spare_memory, progress)?;
            return Ok(Solution::dense(arena, table));
        }
        Ok(self.solve_rows(arena, None, progress)?.expect("with no stream, a table is kept"))
    }

    /// By the vector engines, or else the graph engines. `None` if the stream has had every position.
    fn solve_rows(
        &self,
        arena: &Arena,
        stream: Option<&mut RowStream>,
        progress: Progress,
    ) -> Result<Option<Solution>> {
        let usage = if stream.is_some() { Usage::Stream } else { Usage::Keep };
        let arena = arena.surveyed_if_small()?;
        let largest = arena.largest_listed(self.deadline)?;
        let table = match vector::solve(&arena, self, arena.horizon(largest), stream, progress)? {
            Vectorised::Table(table) => table,
            Vectorised::Streamed => return Ok(None),
            Vectorised::GivenUp(needed) => {
                self.check_fallback(&arena, usage, needed)?;
                Box::new(Tablebase::of_table(&arena, self, largest, usage, progress)?)
            }
        };
        Ok(Some(Solution::of_rows(arena, table)))
    }

    /// Solves a setting and shows `visit` the table's positions with one of these sides to move.
    pub fn stream(
        &self,
        arena: &Arena,
        turns: &[Side],
        progress: Progress,
        visit: Visit,
    ) -> Result<()> {
        let scratch: PerThread<Scratch> = PerThread::default();
        if self.plan(arena) == Plan::Slab {
            let spare_memory = self.check(arena, Usage::Stream)?;
            return slab::stream(&arena.surveyed()?, self, spare_memory, progress, &|run| {
                if !turns.contains(&run.turn) {
                    return Ok(());
                }
                scratch.with(Scratch::default, |it| it.batcher.split(run, &mut &*visit))
            });
        }
        self.stream_rows(arena, RowStream::new(turns, Audience::Batches(visit)), progress)
    }

    fn stream_rows(&self, arena: &Arena, mut stream: RowStream, progress: Progress) -> Result<()> {
        self.check(arena, Usage::Stream)?;
        self.deadline.check()?;
        let turns = stream.turns;
        let scratch: PerThread<Scratch> = PerThread::default();
        let solution = self.solve_rows(arena, Some(&mut stream), &|it| progress(SOLVING * it))?;
        let Some(solution) = solution else { return Ok(()) };
        let blocks = turns.iter().flat_map(|&turn| solution.blocks(turn));
        let visit_block = |block: Block| {
            self.deadline.check()?;
            scratch.with(Scratch::default, |it| {
                solution.visit(&block, it, &mut |it| stream.show_rest(it))
            })?;
            progress((1.0 - SOLVING) * block.share / turns.len() as f64);
            Ok(())
        };
        each(self.parallel, blocks, visit_block).map(drop)
    }

    /// By turn: counts of the whole table, at least for these sides to move.
    pub fn tally(&self, arena: &Arena, turns: &[Side], progress: Progress) -> Result<[Tally; 2]> {
        if self.plan(arena) == Plan::Slab {
            let spare_memory = self.check(arena, Usage::Stream)?;
            return slab::tally(&arena.surveyed()?, self, spare_memory, progress);
        }
        let tallies: PerThread<[Tally; 2]> = PerThread::default();
        let add = |turn: Side, more: Tally| {
            tallies.with(Default::default, |it| it[turn as usize].merge(&more));
        };
        self.stream_rows(arena, RowStream::new(turns, Audience::Tallies(&add)), progress)?;
        Ok(Tally::sum(tallies.into_values()))
    }
}
