//! What the vector engines share: their task, their limits, and the ways in which they give up.

use super::offer::{Offer, OfferKind};
use crate::error::Error;
use crate::formula::Interval;
use crate::game::Arena;
use crate::solve::{Progress, Solver, memory};

/// Why an attempt failed.
pub enum Setback {
    /// The game is not for this engine, or not in this box.
    Unfit,
    /// The values need a wider type.
    TooNarrow,
    /// It needs so many bytes.
    TooLarge(u128),
    Failed(Error),
}

pub type Tried<T> = std::result::Result<T, Setback>;

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Setback::Failed(error)
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub arena: &'a Arena,
    pub solver: &'a Solver,
    pub kind: OfferKind,
    pub progress: Progress<'a>,
}

/// What some kernels need.
pub struct Demands {
    /// Bounds on all points and results.
    pub stakes: Interval,
    /// For each thread.
    pub register_bytes: usize,
}

impl Context<'_> {
    pub fn wants_nimbers(&self) -> bool {
        self.solver.grundy || self.arena.game.has_sums()
    }

    /// Checks that the points fit the offers and a table fits the memory, and gives the bytes left.
    pub fn admit<C: Offer>(&self, demands: Demands, table_bytes: usize) -> Tried<usize> {
        if !C::holds_points(demands.stakes) {
            return Err(Setback::TooNarrow);
        }
        let registers = demands.register_bytes as u128 * self.solver.threads();
        let needed = self.solver.overhead() + registers + table_bytes as u128;
        if !memory::fits(self.solver, needed) {
            return Err(Setback::TooLarge(needed));
        }
        Ok((self.solver.memory - needed).try_into().unwrap_or(usize::MAX))
    }

    /// A thread of the pool hands out many small tasks far faster than one outside it.
    pub fn within_pool<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if self.solver.parallel { rayon::scope(|_| work()) } else { work() }
    }
}
