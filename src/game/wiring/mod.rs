//! The rules of an arena as wires of a circuit, whose inputs are a position's integers. They say
//! for a batch of positions what the [`Referee`](super::Referee) and the
//! [`MoveGenerator`](super::MoveGenerator) say for one, and wherever those fail a `fault` wire is set.
//! `None` means that a circuit cannot say it.

mod actions;
mod chips;
mod referee;
mod sorting;
mod wires;

pub use wires::{WiredMove, Wiring};

use crate::position::Side;

impl Wiring<'_> {
    pub fn moves(&self, turn: Side) -> Option<Vec<WiredMove>> {
        let mut moves = self.chip_moves(turn)?;
        let code = &self.arena.programs()[turn as usize];
        for (_, instance) in &code.actions {
            moves.push(self.action(code, instance)?);
        }
        Some(moves)
    }
}
