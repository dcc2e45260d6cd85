//! How large the planes will be, for a board of any size.

use super::parts::Parts;
use crate::game::Arena;
use crate::position::{Side, WORD};
use crate::solve::Solver;
use crate::solve::slab::kernel;

const WORD_BYTES: u128 = size_of::<u64>() as u128;
/// Depths are handed on as 32-bit signed numbers.
pub const MAX_DEPTH_PLANES: u32 = 31;
const USUAL_DEPTH_PLANES: u32 = 16;

/// A chip that is never removed saves a lane, and the last one gives the table's order.
pub fn inner_chip(arena: &Arena) -> usize {
    (0..arena.chips()).rfind(|&chip| !arena.is_removable(chip)).unwrap_or(arena.chips() - 1)
}

/// The cells of a chip, and one more if it can be removed.
fn places_of(arena: &Arena, chip: usize) -> u128 {
    arena.grid.size.area() + u128::from(arena.is_removable(chip))
}

fn slabs(arena: &Arena) -> u128 {
    let outer = (0..arena.chips()).filter(|&chip| chip != inner_chip(arena));
    outer.fold(1, |slabs, chip| places_of(arena, chip).saturating_mul(slabs))
}

fn slab_words(arena: &Arena) -> u128 {
    places_of(arena, inner_chip(arena)).div_ceil(WORD as u128)
}

/// The words in one plane of one turn; saturating.
pub fn plane_words(arena: &Arena) -> u128 {
    slabs(arena).saturating_mul(slab_words(arena))
}

pub fn plane_bytes(arena: &Arena) -> u128 {
    WORD_BYTES * plane_words(arena)
}

/// The planes of depth that memory is set aside for. A lone chip may visit every cell, but a game
/// of several that outlasts the usual planes is so rare that it draws on whatever is spare.
pub fn depth_planes(arena: &Arena) -> u32 {
    let most = if arena.chips() == 1 { MAX_DEPTH_PLANES } else { USUAL_DEPTH_PLANES };
    ((2 * arena.places() + 2).ilog2() + 1).min(most)
}

/// Weighs a pass against following one position, both roughly in nanoseconds. Only plain chips
/// have the un-moves for that.
pub fn few(arena: &Arena) -> usize {
    const PASS: u128 = 2500;
    const SLAB: u128 = 15;
    const WORD_OF_SPAN: u128 = 2;
    const MOVE: u128 = 50;
    const MOST: u128 = 1 << 14;
    let moves = |side| arena.rays(side).iter().map(|ray| ray.reach as u128).sum::<u128>();
    let position = MOVE * (1 + moves(Side::Alice).max(moves(Side::Bob)));
    let span = WORD_OF_SPAN * Parts::new(slab_words(arena) as usize).least_span() as u128;
    let words = if span < position { 0 } else { WORD_OF_SPAN * plane_words(arena) };
    let pass = PASS + SLAB * slabs(arena) + words;
    if arena.is_plain() { (pass / position).min(MOST) as usize } else { 0 }
}

pub fn memory(arena: &Arena, solver: &Solver, threads: u128) -> u128 {
    let slabs = slabs(arena);
    let slab_bytes = WORD_BYTES * slab_words(arena);
    let threads = threads.min(slabs);
    let of_outcomes = if arena.is_plain() { 3 } else { 4 };
    // Exact depths also need a copy of one plane as it was before the level.
    let of_depths = if solver.depth { 2 * u128::from(depth_planes(arena)) + 1 } else { 0 };
    let planes = 2 * of_outcomes + of_depths;
    let working =
        kernel::memory(arena, inner_chip(arena), threads, slab_bytes) + 3 * threads * slab_bytes;
    let frontiers =
        6 * WORD_BYTES * slabs + 16 * (size_of::<(usize, usize)>() * few(arena)) as u128;
    planes * plane_bytes(arena) + working + frontiers
}
