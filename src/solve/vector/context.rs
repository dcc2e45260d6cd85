//! What the vector engines share: their task, their limits, and the ways in which they give up.

use super::offer::{Offer, OfferKind};
use crate::error::Error;
use crate::formula::Interval;
use crate::game::Arena;
use crate::solve::solver::{Progress, Solver};

/// Why an attempt failed.
pub enum Setback {
    /// The game is not for this engine, or not in this box.
    Unfit,
    /// The values need a wider type.
    TooNarrow,
    /// It needs so many bytes, beside the overhead.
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

/// What a plan needs, whatever the type of its offers.
pub struct Demands {
    /// Bounds on all points and results.
    pub stakes: Interval,
    pub bytes_per_thread: usize,
    /// How many offers are held at once.
    pub offers: usize,
    pub other_bytes: usize,
}

impl Demands {
    /// With offers of this type, unless the points do not fit those.
    fn bytes<C: Offer>(&self, threads: u128) -> Option<u128> {
        let shared = self.offers * size_of::<C>() + self.other_bytes;
        C::holds_points(self.stakes)
            .then(|| shared as u128 + self.bytes_per_thread as u128 * threads)
    }

    /// With the narrowest offers that the points fit. The values may turn out to need wider ones.
    pub fn least_bytes(&self, threads: u128) -> Option<u128> {
        let by_width =
            [Self::bytes::<i8>, Self::bytes::<i16>, Self::bytes::<i32>, Self::bytes::<i64>];
        by_width.into_iter().find_map(|bytes| bytes(self, threads))
    }
}

impl<'a> Context<'a> {
    pub fn new(arena: &'a Arena, solver: &'a Solver, progress: Progress<'a>) -> Self {
        let kind = if arena.game.is_scoring() {
            OfferKind::Score
        } else if solver.depth && arena.game.has_depth() {
            OfferKind::Depth
        } else {
            OfferKind::Outcome
        };
        Self { arena, solver, kind, progress }
    }

    pub fn wants_nimbers(&self) -> bool {
        self.solver.grundy || self.arena.game.has_sums()
    }

    /// Checks that the points fit the offers and a table fits the memory, and gives the bytes left.
    pub fn admit<C: Offer>(&self, demands: &Demands) -> Tried<usize> {
        let needed = demands.bytes::<C>(self.solver.threads()).ok_or(Setback::TooNarrow)?;
        let spare = self.solver.spare_beside(needed).ok_or(Setback::TooLarge(needed))?;
        Ok(spare.try_into().unwrap_or(usize::MAX))
    }

    /// A thread of the pool hands out many small tasks far faster than one outside it.
    pub fn within_pool<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if self.solver.parallel { rayon::scope(|_| work()) } else { work() }
    }
}
