//! How much memory a solve needs.

use super::graph::LEAST_BYTES_PER_POSITION;
use super::{Plan, Solver, Usage, slab, vector};
use crate::error::{Error, Result};
use crate::game::{Arena, Setting};
use crate::memory::is_granted;
use crate::position::Size;
use crate::text::{bytes, grouped};

/// The program itself.
const PROGRAM: u128 = 12 << 20;
/// A thread's stack, and its buffers for formulas, text and compression.
const THREAD: u128 = 6 << 20;
/// Cells, slabs and depths are counted in 32 bits.
const MAX_CELLS: u128 = i32::MAX as u128;
/// A smaller table is not worth asking the system about.
const LEAST_ASKED_FOR: u128 = 64 << 20;

/// The most roots that the graph engines try.
const MAX_LISTED: f64 = 1e11;

impl Solver {
    /// The process's peak in bytes: at most this for slabs, and at least this for a graph, which
    /// checks as it grows. `None` if the setting is too large to index.
    pub fn estimate(&self, arena: &Arena, usage: Usage) -> Option<u128> {
        Some(self.overhead() + self.table_bytes(arena, usage)?)
    }

    /// The part of that which is needed whatever the board.
    pub fn overhead(&self) -> u128 {
        PROGRAM + self.threads() * THREAD + self.beside
    }

    pub(super) fn threads(&self) -> u128 {
        if self.parallel { rayon::current_num_threads() as u128 } else { 1 }
    }

    /// The part of that which is the board's.
    pub fn table_bytes(&self, arena: &Arena, usage: Usage) -> Option<u128> {
        if self.plan(arena) == Plan::Graph {
            let is_dense = vector::may_be_dense(arena, self);
            return graph_bytes(arena).map(|bytes| if is_dense { 0 } else { bytes });
        }
        let area = arena.grid.size.area();
        let is_indexable = area <= MAX_CELLS && arena.places() / area <= MAX_CELLS;
        is_indexable.then(|| slab::memory(arena, self, usage, self.threads()))
    }
}

fn graph_bytes(arena: &Arena) -> Option<u128> {
    let (count, are_ranges_fixed) = arena.root_count();
    let count = count * arena.root_turns().len() as f64;
    if !are_ranges_fixed {
        return Some(0);
    }
    // Otherwise few of those that are tried may turn out to be positions.
    let are_most_legal = arena.game.illegal.is_none() && !arena.may_have_walls();
    (count <= MAX_LISTED).then_some(if are_most_legal {
        (count * LEAST_BYTES_PER_POSITION) as u128
    } else {
        0
    })
}

/// The bytes that a solve leaves of its allowance, or the refusal if it would not fit.
pub(super) fn spare(solver: &Solver, arena: &Arena, usage: Usage) -> Result<u128> {
    spare_after(solver, arena, usage, solver.estimate(arena, usage))
}

/// Refuses a table that the vector engines gave up, unless the graph engines may hold it.
/// `dense` is what the former needed, if that was too much.
pub(super) fn admit_graph(
    solver: &Solver,
    arena: &Arena,
    usage: Usage,
    dense: Option<u128>,
) -> Result<()> {
    let as_graph = graph_bytes(arena).map(|bytes| solver.overhead() + bytes);
    spare_after(solver, arena, usage, as_graph.into_iter().chain(dense).min()).map(drop)
}

fn spare_after(solver: &Solver, arena: &Arena, usage: Usage, needed: Option<u128>) -> Result<u128> {
    if let Some(needed) = needed.filter(|&needed| fits(solver, needed)) {
        return Ok(solver.memory - needed);
    }
    let count = match solver.plan(arena) {
        Plan::Slab => arena.places(),
        Plan::Graph => arena.root_count().0 as u128,
    };
    let positions =
        match count.checked_mul(arena.root_turns().len() as u128).filter(|&it| it < u128::MAX) {
            Some(positions) => format!("about {}", grouped(positions)),
            None => "more than 10^38".to_owned(),
        };
    let limit = grouped(MAX_CELLS);
    let (cause, more) = match needed {
        None if solver.plan(arena) == Plan::Graph => {
            (format!("is too large: the limit for listing is {}", grouped(MAX_LISTED as u64)), "")
        }
        None if arena.grid.size.area() > MAX_CELLS => {
            (format!("is too large: the limit for a board that is solved is {limit} cells"), "")
        }
        None => (format!("is too large: the limit is {limit} ways to place all chips but one"), ""),
        Some(needed) if needed <= solver.memory => {
            (format!("needs {} of memory, which the system refuses", bytes(needed)), "")
        }
        Some(needed) => (
            format!("needs {} of memory, and {} is available", bytes(needed), bytes(solver.memory)),
            ", or allow more with --max-memory",
        ),
    };
    let remedy = match largest_that_fits(solver, arena, usage) {
        _ if !arena.game.variables.is_empty() => {
            "lower --upto or the parameters, or give a [start] so that only what play reaches is stored".to_owned()
        }
        Some(size) => {
            format!("the largest board of that shape that fits is {size}. Use a smaller board")
        }
        None if solver.beside > solver.threads() * THREAD => {
            "not even a 1x1 board fits. Use a shorter sweep or a smaller --batch".to_owned()
        }
        None => "not even a 1x1 board fits. Use fewer --threads".to_owned(),
    };
    Err(Error::out_of_memory(format!(
        "the table of {} has {positions} positions and {cause}; {remedy}{more}",
        arena.title()
    )))
}

/// The allowance may be more than the machine has.
pub(super) fn fits(solver: &Solver, needed: u128) -> bool {
    needed <= solver.memory && (needed - solver.overhead() < LEAST_ASKED_FOR || is_granted(needed))
}

/// Shrinks both sides in proportion.
fn largest_that_fits(solver: &Solver, arena: &Arena, usage: Usage) -> Option<Size> {
    let Size { h, w } = arena.grid.size;
    let scaled = |longer: i64| {
        let side = |side: i64| {
            (i128::from(side) * i128::from(longer) / i128::from(h.max(w))).max(1) as i64
        };
        Size { h: side(h), w: side(w) }
    };
    let size_fits = |size| {
        let smaller = Arena::new(&arena.game, Setting { size, map: None, ..arena.setting.clone() });
        smaller
            .ok()
            .and_then(|arena| solver.estimate(&arena, usage))
            .is_some_and(|needed| fits(solver, needed))
    };
    let mut fitting = 0;
    let mut too_large = h.max(w);
    while too_large - fitting > 1 {
        let middle = fitting + (too_large - fitting) / 2;
        if size_fits(scaled(middle)) {
            fitting = middle;
        } else {
            too_large = middle;
        }
    }
    (fitting > 0).then(|| scaled(fitting))
}
