//! Solved settings that stay in memory, to be scanned again and again.

use crate::error::Result;
use crate::game::Batch;
use crate::parallel::{PerThread, each};
use crate::position::Side;
use crate::solve::{Job, Plan, Progress, Scratch, Settings, Solution, Solver, Usage, Visit};

/// Past this many places, slabs are solved again about as fast as they are read.
const MOST_PLACES: f64 = (1 << 24) as f64;
/// A larger sweep is not kept, since each of its settings may take all the memory allowed.
const MOST_PLACES_IN_SWEEP: f64 = (1 << 22) as f64;

/// A solution for each setting of a sweep, with depths.
pub struct Kept {
    pub solutions: Vec<Solution>,
    pub has_grundy: bool,
}

impl Kept {
    /// `None` where keeping the values would gain little or not fit.
    pub fn solve(settings: &Settings, progress: Progress) -> Result<Option<Kept>> {
        let solver = Solver { depth: true, ..settings.solver };
        let settings = Settings { solver, ..settings.clone() };
        settings.check(Usage::Stream)?;
        let is_worth_it = match &settings.settings[..] {
            [only] if solver.plan(&settings.arena(only)?) == Plan::Graph => true,
            [_] => settings.total_cost() <= MOST_PLACES,
            _ => settings.total_cost() <= MOST_PLACES_IN_SWEEP,
        };
        if !is_worth_it || settings.check(Usage::Keep).is_err() {
            return Ok(None);
        }
        let mut solutions = Vec::new();
        let solve = |job: Job| job.solver.solve(&job.arena, job.progress);
        settings.for_each(Usage::Keep, progress, solve, |solution| {
            solutions.push(solution);
            Ok(())
        })?;
        Ok(Some(Kept { solutions, has_grundy: solver.grundy }))
    }

    /// As [`Solver::stream`], for every setting.
    pub(super) fn stream(&self, solver: &Solver, turns: &[Side], visit: Visit) -> Result<()> {
        let scratch: PerThread<Scratch> = PerThread::default();
        let blocks = self.solutions.iter().enumerate().flat_map(|(index, solution)| {
            turns.iter().flat_map(|&turn| solution.blocks(turn)).map(move |block| (index, block))
        });
        let visit_block = |(setting_index, block): (usize, _)| {
            solver.deadline.check()?;
            scratch.with(Scratch::default, |scratch| {
                let solution = &self.solutions[setting_index];
                solution.visit(&block, scratch, &mut |it| visit(&Batch { setting_index, ..*it }))
            })
        };
        each(solver.parallel, blocks, visit_block).map(drop)
    }
}
