//! The truth: settings to solve, or a table in a file.

use std::sync::Arc;

use super::{Coverage, Filter, Kept, Needs, Selection, TableFile};
use crate::error::Result;
use crate::game::{Batch, Game, VisitBatch};
use crate::parallel::PerThread;
use crate::solve::{Job, Progress, Scratch, Settings, Solver, Usage};

#[derive(Clone)]
pub enum Source {
    Solve(Settings),
    /// The same, with values that have been found already.
    Kept(Settings, Arc<Kept>),
    File(TableFile),
}

impl Source {
    pub fn game(&self) -> &Arc<Game> {
        match self {
            Source::Solve(settings) | Source::Kept(settings, _) => &settings.game,
            Source::File(table) => &table.game,
        }
    }

    /// `None` for a file, which tells its settings only as it is read.
    pub fn settings(&self) -> Option<&Settings> {
        match self {
            Source::Solve(settings) | Source::Kept(settings, _) => Some(settings),
            Source::File(_) => None,
        }
    }

    /// What is left of `memory` while a file is being read.
    pub fn beside_reading(&self, memory: u128) -> u128 {
        match self {
            Source::Solve(_) | Source::Kept(..) => memory,
            Source::File(table) => memory.saturating_sub(table.memory),
        }
    }

    /// The bytes that a scan leaves of what `solver` allows, or the refusal if it would not fit.
    pub fn spare_memory(
        &self,
        selection: &Selection,
        needs: Needs,
        solver: Solver,
    ) -> Result<u128> {
        match self {
            Source::Solve(settings) | Source::Kept(settings, _) => {
                selection.served(settings, needs).check(Usage::Stream)
            }
            Source::File(_) => {
                Ok(self.beside_reading(solver.memory).saturating_sub(solver.overhead()))
            }
        }
    }

    /// Shows `visit` each selected position once, from any thread and in any order. It must not
    /// use rayon. A file may lack what `needs` asks for, which its batches show.
    pub fn scan(
        &self,
        selection: &Selection,
        needs: Needs,
        progress: Progress,
        visit: &(dyn Fn(&Batch) -> Result<()> + Sync),
    ) -> Result<Coverage> {
        let settings = match self {
            Source::Solve(settings) | Source::Kept(settings, _) => {
                selection.served(settings, needs)
            }
            Source::File(table) => {
                return table.scan(selection, progress, &mut |batch| visit(batch));
            }
        };
        let filters = PerThread::default();
        let turns = Vec::from_iter(selection.turns());
        let sift = |batch: &Batch| {
            filters.with(|| Filter::new(selection), |filter| filter.apply(batch, visit))
        };
        let solve = |job: Job| {
            job.solver.stream(&job.arena, &turns, job.progress, &|batch| {
                sift(&Batch { setting_index: job.index, ..*batch })
            })
        };
        match self {
            Source::Kept(_, kept) if kept.has_grundy || !settings.solver.grundy => {
                kept.stream(&settings.solver, &turns, &sift)?;
            }
            _ => settings.for_each(Usage::Stream, progress, solve, Ok)?,
        }
        Ok(Coverage::whole(settings.settings))
    }

    /// As [`Source::scan`], on one thread and in the order of the table. It needs more memory.
    pub fn scan_in_order(
        &self,
        selection: &Selection,
        needs: Needs,
        progress: Progress,
        visit: VisitBatch,
    ) -> Result<Coverage> {
        let settings = match self {
            Source::Solve(settings) | Source::Kept(settings, _) => {
                selection.served(settings, needs)
            }
            Source::File(table) => return table.scan(selection, progress, visit),
        };
        settings.check(Usage::Keep)?;
        let total = settings.total_cost();
        let mut filter = Filter::new(selection);
        let mut scratch = Scratch::default();
        for index in 0..settings.settings.len() {
            settings.run(index, false, &|cost| progress(cost / total), |job| {
                let solution = job.solver.solve(&job.arena, &|_| ())?;
                let turns = selection.turns().count() as f64;
                for block in selection.turns().flat_map(|turn| solution.blocks(turn)) {
                    job.solver.deadline.check()?;
                    solution.visit(&block, &mut scratch, &mut |batch| {
                        filter.apply(&Batch { setting_index: index, ..*batch }, &mut *visit)
                    })?;
                    (job.progress)(block.share / turns);
                }
                Ok(())
            })?;
        }
        Ok(Coverage::whole(settings.settings))
    }
}
