//! The kernels of the ply engine, which give the keys that moves lead to.

use crate::formula::circuit::Wire;
use crate::game::wiring::Wiring;
use crate::position::{KeyPiece, Packing, Side};
use crate::solve::vector::context::Context;
use crate::solve::vector::kernel::{Address, KernelBuilder, MoveKernel};

/// Pieces of a key that fit the narrowest lanes.
const PIECE_BITS: u32 = 15;
/// Smaller games take the graph engines less time than it takes to wire the moves.
const LEAST_POSITIONS: f64 = if cfg!(test) { 1.0 } else { 20_000.0 };

/// The pieces of a key, each with its shift.
#[derive(PartialEq)]
pub struct KeyWires(pub Vec<(Wire, u32)>);

impl Address for KeyWires {
    fn wires(&self) -> Vec<Wire> {
        self.0.iter().map(|piece| piece.0).collect()
    }
}

pub struct PlyPlan {
    pub packing: Packing,
    pub bounds: Vec<(i64, i64)>,
    pub horizon: i64,
    pub kernels: Vec<MoveKernel<KeyWires>>,
}

impl PlyPlan {
    /// `None` unless the table is one for this engine.
    pub fn new(context: &Context, horizon: i64) -> Option<Self> {
        let arena = context.arena;
        if context.solver.plain || arena.game.start.is_none() || context.wants_nimbers() {
            return None;
        }
        let bounds = arena.column_bounds(|_| horizon);
        let packing = Packing::new(bounds.iter().copied());
        if packing.words > 1 || bounds.is_empty() || arena.size_bound() < LEAST_POSITIONS {
            return None;
        }
        let wiring = &Wiring::new(arena, &bounds, horizon);
        let pieces = packing.pieces(PIECE_BITS);
        let kernels = MoveKernel::for_each_side(|turn| {
            let mut builder = KernelBuilder::of_positions(wiring, turn)?;
            for wired in wiring.moves(turn)? {
                builder
                    .add(&wired, |parts| (KeyWires::new(wiring, &pieces, &parts[0]), Wire::ZERO))?;
            }
            builder.build()
        })?;
        Some(Self { packing, bounds, horizon, kernels })
    }
}

impl KeyWires {
    fn new(wiring: &Wiring, pieces: &[KeyPiece], columns: &[Wire]) -> Self {
        let circuit = &wiring.circuit;
        let of_piece = |piece: &KeyPiece| {
            let field = |&(column, least, place): &(usize, i64, i64)| {
                (circuit.subtract(columns[column], circuit.constant(least)), place)
            };
            (circuit.sum(piece.fields.iter().map(field)), piece.shift)
        };
        Self(pieces.iter().map(of_piece).collect())
    }
}

/// The side to move after so many plies.
pub fn turn_at(ply: usize) -> Side {
    Side::BOTH[ply % 2]
}
