//! The choice between one pass and a pass for each depth.

use super::backward;
use super::levels::{self, Depths};
use super::order::Order;
use super::site::SlabContext;
use super::values::SlabStore;
use crate::error::Result;
use crate::game::Arena;
use crate::position::MAX_CHIPS;
use crate::solve::{Progress, Solver};

/// How a board will be solved.
pub enum Method {
    Backward(Order),
    Levels,
}

impl Method {
    pub fn of(arena: &Arena, solver: &Solver) -> Method {
        // Grundy values are in table order, and the outcomes beside them must be too.
        let inner = (0..arena.chips()).rev().take(if solver.grundy { 1 } else { MAX_CHIPS });
        let order = arena.is_plain().then(|| Order::find(arena, inner));
        order.flatten().map_or(Method::Levels, Method::Backward)
    }

    pub fn inner(&self, arena: &Arena) -> usize {
        match self {
            Method::Backward(order) => order.inner,
            Method::Levels => levels::inner_chip(arena),
        }
    }

    pub fn solve(
        &self,
        context: SlabContext,
        solver: &Solver,
        spare_memory: u128,
        progress: Progress,
    ) -> Result<Box<dyn SlabStore>> {
        match self {
            Method::Backward(order) => backward::solve(context, order, solver, progress, None),
            Method::Levels => {
                Ok(Box::new(levels::solve(context, solver, Depths::Each, spare_memory, progress)?))
            }
        }
    }
}
