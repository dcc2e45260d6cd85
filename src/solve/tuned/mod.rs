//! The tuned solver. It values a whole slab at a time, with one [`kernel`] for the moves and two
//! ways to drive it: one ordered [`sweep`] where moves go one way, and [`levels`] otherwise.

mod cell_order;
mod ends;
mod kernel;
mod lanes;
mod levels;
mod order;
mod serial;
mod stage;
mod sweep;
mod valued;
mod waves;

pub use cell_order::CellOrder;
pub use order::Order;
pub use sweep::sweep;

use super::values::Store;
use super::{Progress, Solver};
use crate::error::Result;
use crate::game::Arena;
use crate::position::Layout;

/// How a board will be solved.
pub enum Method {
    Sweep(Order),
    Levels,
}

impl Method {
    pub fn of(arena: &Arena, solver: &Solver) -> Method {
        // Grundy values are kept in table order, and runs must match them.
        let candidates = (0..arena.chips()).rev().take(if solver.grundy { 1 } else { usize::MAX });
        Order::find(arena, candidates).map_or(Method::Levels, Method::Sweep)
    }

    pub fn solve(
        &self,
        arena: &Arena,
        solver: &Solver,
        spare_memory: u128,
        progress: Progress,
    ) -> Result<(Layout, Box<dyn Store>)> {
        match self {
            Method::Sweep(order) => sweep(arena, order, solver, progress, None),
            Method::Levels => levels::solve(arena, solver, spare_memory, progress),
        }
    }

    /// An upper bound on the bytes that the solver holds.
    pub fn memory(&self, arena: &Arena, solver: &Solver, streams: bool, threads: u128) -> u128 {
        match self {
            Method::Sweep(order) => sweep::memory(arena, order, solver, streams, threads),
            Method::Levels => levels::memory(arena, solver, threads),
        }
    }
}
