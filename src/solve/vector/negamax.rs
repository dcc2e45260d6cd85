//! The offers of a batch of positions that do not depend on one another.

use super::context::{Setback, Tried};
use super::kernel::{Branch, Runner};
use super::offer::{Negation, Offer, OfferKind, consider, negate, worth};
use crate::deadline::Deadline;
use crate::formula::circuit::Machine;
use crate::game::MAX_LANES;

/// Fills the lanes whose status is `MADE` with the offers that a move leads to.
pub type Fetch<'f, A, C> = &'f mut dyn FnMut(&Machine, &A, &[C], &mut [C]);

/// One thread's room for that.
pub struct BatchNegamax<C> {
    kind: OfferKind,
    deadline: Deadline,
    statuses: Vec<C>,
    offers: Vec<C>,
    points: Vec<C>,
}

impl<C: Offer> BatchNegamax<C> {
    pub fn new(kind: OfferKind, deadline: Deadline) -> Self {
        let lanes = vec![C::zero(); MAX_LANES];
        Self { kind, deadline, statuses: lanes.clone(), offers: lanes.clone(), points: lanes }
    }

    /// Looks up a move in its first lanes.
    fn fetch<A>(
        &mut self,
        machine: &Machine,
        branch: &Branch<A>,
        lanes: usize,
        fetch: Fetch<A, C>,
    ) {
        machine.read(branch.status, &mut self.statuses[..lanes]);
        if self.kind == OfferKind::Score {
            machine.read(branch.points, &mut self.points[..lanes]);
        }
        fetch(machine, &branch.address, &self.statuses[..lanes], &mut self.offers[..lanes]);
    }

    /// Keeps a move wherever it is the best so far.
    pub fn consider<A>(
        &mut self,
        machine: &Machine,
        branch: &Branch<A>,
        best: &mut [C],
        fetch: Fetch<A, C>,
    ) {
        self.fetch(machine, branch, best.len(), fetch);
        consider(best, &self.statuses, &self.offers, &self.points);
    }

    /// Tries the loops too, and then replaces the best moves by offers.
    pub fn finish<A>(
        &mut self,
        runner: &mut Runner<A>,
        columns: &[Vec<i64>],
        best: &mut [C],
        fetch: Fetch<A, C>,
    ) -> Tried<()> {
        let lanes = best.len();
        runner.for_each_loop(columns, 0..lanes, &mut |machine, branch, owners| {
            self.fetch(machine, branch, owners.len(), fetch);
            let moves = self.statuses.iter().zip(&self.offers).zip(&self.points);
            for (&owner, ((&status, &offer), &points)) in owners.iter().zip(moves) {
                let best = &mut best[usize::from(owner)];
                *best = (*best).max(worth(status, offer, points));
            }
            Ok(self.deadline.check()?)
        })?;
        let states = &mut self.statuses[..lanes];
        let results = &mut self.offers[..lanes];
        runner.machine.read(runner.kernel.state, states);
        runner.machine.read(runner.kernel.result, results);
        if negate(Negation::new(self.kind, runner.kernel.stuck), states, results, best) {
            return Err(Setback::TooNarrow);
        }
        Ok(())
    }
}
