//! The memory for what is kept of a table while it is read.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::memory::is_granted;
use crate::position::Position;
use crate::text::bytes;

/// The system is asked for so many bytes beyond those that are wanted.
const ASKED_AHEAD: u128 = 32 << 20;

/// A budget that may be more than the system grants. Running out of either is an error in words.
pub struct Allowance {
    limit: u128,
    budget: Budget,
    /// What may be held before the system is asked again.
    granted: u128,
}

impl Allowance {
    pub fn new(limit: u128) -> Self {
        Self { limit, budget: Budget::new(limit), granted: ASKED_AHEAD }
    }

    /// What is left, for work that frees all that it takes.
    pub fn lend(&self) -> Self {
        Self { budget: Budget::new(self.budget.left()), ..Self::new(self.limit) }
    }

    /// Comes before the bytes are allocated.
    pub fn charge(&mut self, wanted: usize) -> Result<()> {
        self.budget.charge(wanted).map_err(|_| {
            Error::out_of_memory(format!(
                "the table needs more than the {} of memory that are left for it; split it, or allow more with --max-memory",
                bytes(self.limit)
            ))
        })?;
        if self.budget.held() > self.granted {
            // A charge is an estimate, so the system must have room to spare.
            if !is_granted(wanted as u128 + 2 * ASKED_AHEAD) {
                return Err(Self::refused());
            }
            self.granted = self.budget.held() + ASKED_AHEAD;
        }
        Ok(())
    }

    pub fn refund(&mut self, freed: usize) {
        self.budget.refund(freed);
        self.granted = self.granted.min(self.budget.held() + ASKED_AHEAD);
    }

    pub fn refused() -> Error {
        Error::out_of_memory("the table needs more memory than the system grants; split it")
    }
}

/// What a position takes as part of a `T`, in a list that grows by doubling.
pub fn listed_bytes<T>(position: &Position) -> usize {
    2 * size_of::<T>() + size_of_val(position.values())
}
