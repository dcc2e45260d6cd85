//! What every engine is told: what to compute, within which limits, and for whom.

use std::sync::atomic::AtomicU64;

use crate::deadline::Deadline;
use crate::error::Result;
use crate::game::Batch;
use crate::memory::{available_memory, is_granted};

/// The bytes of the program itself.
const PROGRAM: u128 = 12 << 20;
/// A thread's stack, and its buffers for formulas, text and compression.
const THREAD: u128 = 6 << 20;
/// A smaller table is not worth asking the system about.
const LEAST_ASKED_FOR: u128 = 64 << 20;

/// Told of each further share of a setting's work that is done; the shares add up to at most 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// Given each batch of a table's positions once, from any thread and in any order. It must not use
/// rayon.
pub type Visit<'a> = &'a (dyn Fn(&Batch) -> Result<()> + Sync);

/// The share of the work on a table that is solving it, where it is then read.
pub const SOLVING: f64 = 0.8;

/// What to compute, and with what.
#[derive(Debug, Clone, Copy)]
pub struct Solver {
    /// Without this, a depth that is given anyway is right, but one may be missing.
    pub depth: bool,
    pub grundy: bool,
    /// Use the graph engines, whatever the game allows.
    pub plain: bool,
    /// Lets the tests try retrograde analysis of the graph on games without cycles too.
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

    /// The bytes that are needed whatever the setting.
    pub fn overhead(&self) -> u128 {
        PROGRAM + self.threads() * THREAD + self.beside
    }

    pub(super) fn threads(&self) -> u128 {
        if self.parallel { rayon::current_num_threads() as u128 } else { 1 }
    }

    /// Whether the threads make up more of the overhead than the rest of the run does.
    pub(super) fn is_overhead_mostly_threads(&self) -> bool {
        self.threads() * THREAD >= self.beside
    }

    /// The bytes that a table would leave, if it fits. The allowance may be more than the machine has.
    pub(super) fn spare_beside(&self, table_bytes: u128) -> Option<u128> {
        let needed = self.overhead().saturating_add(table_bytes);
        let spare = self.memory.checked_sub(needed)?;
        (table_bytes < LEAST_ASKED_FOR || is_granted(needed)).then_some(spare)
    }
}
