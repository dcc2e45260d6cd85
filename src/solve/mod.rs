//! Solving a game in one setting. The [`graph`] engines take any game, and the [`slab`] engine is
//! the fast path for chips. A [`Plan`] picks one, and a [`Solution`] hides which it was.

mod buffer;
mod graph;
mod memory;
mod schedule;
mod shard;
mod slab;
mod solution;
mod tally;
#[cfg(test)]
mod tests;
mod vector;

use std::sync::atomic::AtomicU64;

pub use graph::Tablebase;
pub use schedule::{Job, Settings};
pub use shard::Shard;
pub use solution::{Block, RowTable, Scratch, Solution};
pub use tally::Tally;

use crate::deadline::Deadline;
use crate::error::{Result, bail};
use crate::game::{Arena, Batch};
use crate::memory::available_memory;
use crate::parallel::{PerThread, each};
use crate::position::Side;
use vector::{Audience, RowStream, Vectorised};

/// Told of each further share of a setting's work that is done; the shares add up to at most 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// Given each batch of a table's positions once, from any thread and in any order. It must not use
/// rayon.
pub type Visit<'a> = &'a (dyn Fn(&Batch) -> Result<()> + Sync);

/// The share of the work on a table that is solving it, where it is then read.
const SOLVING: f64 = 0.8;

/// What to compute, and with what.
#[derive(Debug, Clone, Copy)]
pub struct Solver {
    /// Without this, a depth that is given anyway is right, but one may be missing.
    pub depth: bool,
    pub grundy: bool,
    /// Use the graph engines, whatever the game allows.
    pub plain: bool,
    /// Lets the tests try that engine on games without cycles too.
    #[cfg(test)]
    pub retrograde_only: bool,
    /// The most bytes that the whole process may hold.
    pub memory: u128,
    /// What the rest of the run needs of those, if that is much.
    pub beside: u128,
    /// Use all of rayon's threads on one setting.
    pub parallel: bool,
    pub deadline: Deadline,
    /// Counts the positions that searches reach, since those cannot tell their share of the work.
    pub reached: Option<&'static AtomicU64>,
}

/// What becomes of the values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// They are all kept, to be probed or read in order.
    Keep,
    /// They are seen once as they come, which may need far less memory.
    Stream,
}

/// Which engine solves a setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Slab,
    Graph,
}

impl Solver {
    /// With depth, on all threads and in whatever memory is free.
    pub fn new() -> Self {
        Self::within(available_memory())
    }

    pub const fn within(memory: u128) -> Self {
        Self {
            depth: true,
            grundy: false,
            plain: false,
            #[cfg(test)]
            retrograde_only: false,
            memory,
            beside: 0,
            parallel: true,
            deadline: Deadline::NEVER,
            reached: None,
        }
    }

    pub fn plan(&self, arena: &Arena) -> Plan {
        if !self.plain && slab::takes(arena, self) { Plan::Slab } else { Plan::Graph }
    }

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
        let table = match vector::solve(&arena, self, stream, progress)? {
            Vectorised::Table(table) => table,
            Vectorised::Streamed => return Ok(None),
            Vectorised::GivenUp(needed) => {
                memory::admit_graph(self, &arena, usage, needed)?;
                Box::new(Tablebase::of_table(&arena, self, usage, progress)?)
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
            return self.stream_runs(arena, progress, &|run| {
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

    fn stream_runs(&self, arena: &Arena, progress: Progress, visit: slab::VisitRun) -> Result<()> {
        let spare_memory = self.check(arena, Usage::Stream)?;
        slab::stream(&arena.surveyed()?, self, spare_memory, progress, visit)
    }

    /// Refuses at once what cannot be done, and otherwise gives the bytes that will be left.
    pub fn check(&self, arena: &Arena, usage: Usage) -> Result<u128> {
        arena.game.require_moves("solving")?;
        self.check_grundy(arena)?;
        memory::spare(self, arena, usage)
    }

    pub fn check_grundy(&self, arena: &Arena) -> Result<()> {
        if let Some(why) = self.grundy.then(|| arena.game.why_not_impartial()).flatten() {
            bail!("{} has no Grundy values: {why}", arena.game.name);
        }
        Ok(())
    }
}
