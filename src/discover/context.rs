//! What a search may spend, and its random numbers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;

use crate::error::{Error, Result};
use crate::position::{Amount, Evaluation};
use crate::prove::Procedures;
use crate::solve::Solver;
use crate::table::Needs;

/// What a rule is to tell of each position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    Outcome,
    /// The outcome, and the depth where there is one.
    Depth,
    Grundy,
    Score,
}

impl Sought {
    pub fn noun(self) -> &'static str {
        match self {
            Sought::Outcome => "outcome",
            Sought::Depth => "depth",
            Sought::Grundy => "Grundy value",
            Sought::Score => "score",
        }
    }

    /// What a table must tell.
    pub(super) fn needs(self) -> Needs {
        Needs { depth: self == Sought::Depth, grundy: self == Sought::Grundy }
    }

    /// The part of an evaluation that is sought; `None` if that is in doubt or is not told.
    pub(super) fn part_of(self, whole: &Evaluation) -> Option<Evaluation> {
        let bare = Evaluation { outcome: Some(whole.outcome?), ..Evaluation::default() };
        match self {
            Sought::Outcome => Some(bare),
            Sought::Depth if whole.depth == Amount::InDoubt => None,
            Sought::Depth => Some(Evaluation { depth: whole.depth, ..bare }),
            Sought::Grundy => {
                whole.grundy.known().map(|_| Evaluation { grundy: whole.grundy, ..bare })
            }
            Sought::Score => whole.score.known().map(|_| Evaluation { score: whole.score, ..bare }),
        }
    }
}

/// Why a search ended with nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    TimeLimit,
    MemoryLimit,
    Exhausted,
}

/// What random numbers are for. Each use has its own sequence, so that none disturbs another.
#[derive(Clone, Copy)]
pub enum RngStream {
    Mirror,
    Periods,
    FirstBoards,
    FurtherBoards,
    FreshBoards,
    Sample,
    Tempo,
    Search,
    Glance,
}

#[derive(Clone)]
pub struct SearchContext<'a> {
    /// It has the deadline, and the memory for tables.
    pub solver: Solver,
    /// The bytes that one learner may hold.
    pub learner_memory: usize,
    pub procedures: &'a Procedures,
    /// Told what the search is doing.
    pub progress: &'a (dyn Fn(&str) + Sync),
    goal: Sought,
    seed: u64,
    lacked_memory: Arc<AtomicBool>,
}

impl<'a> SearchContext<'a> {
    /// Half of the solver's memory goes to learners, of which two can be alive at once.
    pub fn new(
        solver: Solver,
        seed: u64,
        procedures: &'a Procedures,
        progress: &'a (dyn Fn(&str) + Sync),
    ) -> Self {
        let for_learners = solver.memory.saturating_sub(solver.overhead()) / 2;
        SearchContext {
            solver: Solver {
                memory: solver.memory - for_learners,
                depth: false,
                grundy: false,
                ..solver
            },
            learner_memory: (for_learners / 2).try_into().unwrap_or(usize::MAX),
            procedures,
            progress,
            goal: Sought::Outcome,
            seed,
            lacked_memory: Arc::default(),
        }
    }

    pub fn rng(&self, stream: RngStream, index: usize) -> Rng {
        let stream = (stream as u64) << 32 | index as u64;
        Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ stream).fork()
    }

    pub fn time_left(&self) -> Duration {
        self.solver.deadline.remaining()
    }

    pub fn check_time(&self) -> Result<()> {
        self.solver.deadline.check()
    }

    /// Fails if a learner would hold more than it may.
    pub fn check_memory(&self, needed: usize) -> Result<()> {
        if needed > self.learner_memory {
            let message = "the search needs more memory; allow more with --max-memory";
            return Err(Error::out_of_memory(message));
        }
        Ok(())
    }

    /// `None` if the work ran out of time or memory. Any other error stays one.
    pub fn within_limits<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.is_timeout() => Ok(None),
            Err(error) if error.is_out_of_memory() => {
                self.lacked_memory.store(true, Relaxed);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    pub fn stop_reason(&self) -> StopReason {
        if self.solver.deadline.has_passed() {
            StopReason::TimeLimit
        } else if self.lacked_memory.load(Relaxed) {
            StopReason::MemoryLimit
        } else {
            StopReason::Exhausted
        }
    }

    /// The same, ending this much sooner.
    pub fn sparing(&self, time: Duration) -> Self {
        let deadline = self.solver.deadline.within(self.time_left().saturating_sub(time));
        Self { solver: Solver { deadline, ..self.solver }, ..self.clone() }
    }

    /// For one of so many `parts` of the work that go on at once.
    pub fn shared_by(&self, parts: usize) -> Self {
        let spare = self.solver.memory.saturating_sub(self.solver.overhead());
        let memory = self.solver.memory - spare + spare / parts as u128;
        Self {
            solver: Solver { memory, ..self.solver },
            learner_memory: self.learner_memory / parts,
            ..self.clone()
        }
    }

    pub fn goal(&self) -> Sought {
        self.goal
    }

    pub fn with_goal(&self, goal: Sought) -> Self {
        let Needs { depth, grundy } = goal.needs();
        Self { solver: Solver { depth, grundy, ..self.solver }, goal, ..self.clone() }
    }

    pub fn with_progress(&self, progress: &'a (dyn Fn(&str) + Sync)) -> Self {
        Self { progress, ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::deadline::Deadline;

    #[test]
    fn an_error_after_the_deadline_is_still_an_error() {
        let deadline = Deadline::NEVER.within(Duration::ZERO);
        let context = SearchContext::new(
            Solver { deadline, ..Solver::new() },
            0,
            &Procedures::Automata,
            &|_| (),
        );
        assert!(matches!(context.within_limits(context.check_time()), Ok(None)));
        assert!(context.within_limits::<()>(Err(Error::new("division by zero"))).is_err());
    }
}
