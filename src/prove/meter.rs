//! The time and the memory that a run may take, and a meter that holds long work to them.

use std::cell::{Cell, OnceCell};

use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::memory::resident_bytes;

/// The units of work between two looks at the clock and the memory. One is about the work of
/// storing one part of a term.
const WORK_BETWEEN_CHECKS: usize = 1 << 14;
/// What a position that is played out counts for.
const WORK_OF_A_POSITION: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Memory,
}

#[derive(Debug, Clone, Copy)]
pub struct ProofBudget {
    pub deadline: Deadline,
    /// The most bytes that this process and its SMT solver may hold together.
    pub memory: u128,
}

impl ProofBudget {
    #[cfg(test)]
    pub const UNLIMITED: ProofBudget = ProofBudget { deadline: Deadline::NEVER, memory: u128::MAX };

    /// The bytes that this process leaves of the memory.
    pub fn room(self) -> u128 {
        self.memory.saturating_sub(resident_bytes())
    }

    pub fn meter(self) -> Meter {
        Meter {
            budget: self,
            ceiling: OnceCell::new(),
            unchecked_work: Cell::new(0),
            work_left: Cell::new(usize::MAX),
            exhausted: Cell::new(None),
        }
    }
}

/// Watches one piece of work. Once it has failed, it always does.
pub struct Meter {
    pub budget: ProofBudget,
    /// The work may take half of the room that it found, since a table that grows doubles at once.
    ceiling: OnceCell<u128>,
    unchecked_work: Cell<usize>,
    work_left: Cell<usize>,
    exhausted: Cell<Option<Exhausted>>,
}

impl Meter {
    /// Counts more work than this as lack of time. Unlike a deadline, that is the same on every
    /// machine.
    pub fn with_most_work(self, work: usize) -> Meter {
        Meter { work_left: Cell::new(work), ..self }
    }

    pub fn spend(&self, work: usize) -> Result<(), Exhausted> {
        self.unchecked_work.set(self.unchecked_work.get().saturating_add(work));
        if self.unchecked_work.get() >= WORK_BETWEEN_CHECKS && self.exhausted.get().is_none() {
            self.work_left.set(self.work_left.get().saturating_sub(self.unchecked_work.take()));
            self.exhausted.set(self.check().err());
        }
        self.exhausted.get().map_or(Ok(()), Err)
    }

    /// A user's formulas can take any time at one position, so this always looks at the clock.
    pub fn spend_on_position(&self) -> Result<()> {
        self.budget.deadline.check()?;
        self.spend(WORK_OF_A_POSITION).map_err(|exhausted| match exhausted {
            Exhausted::Time => Error::timeout(),
            Exhausted::Memory => {
                Error::out_of_memory("memory ran out; allow more with --max-memory")
            }
        })
    }

    fn check(&self) -> Result<(), Exhausted> {
        if self.budget.deadline.has_passed() || self.work_left.get() == 0 {
            return Err(Exhausted::Time);
        }
        let resident = resident_bytes();
        let ceiling = *self.ceiling.get_or_init(|| resident.midpoint(self.budget.memory));
        if resident > ceiling { Err(Exhausted::Memory) } else { Ok(()) }
    }
}
