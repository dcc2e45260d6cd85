//! The fast path for chips. It values a whole slab at a time, with one [`kernel`] for the
//! moves and three ways to drive it: [`backward`] induction in one pass where moves go one way,
//! the same [`by_cell`] where a slab depends on itself, and otherwise retrograde analysis by
//! [`levels`].

mod backward;
mod batcher;
mod by_cell;
mod cell_order;
mod ends;
mod grundy;
mod kernel;
mod lanes;
mod levels;
mod long_slide;
mod method;
mod mex_sets;
mod negamax;
mod order;
mod run;
mod site;
mod slope;
mod stage;
mod table;
mod valued;
mod values;
mod waves;

pub use batcher::Batcher;
pub use method::Method;
pub use table::{DenseTable, SlabRange};

use super::solver::{Progress, SOLVING, Solver, Usage};
use super::tally::Tally;
use crate::error::Result;
use crate::game::Arena;
use crate::parallel::PerThread;
use crate::position::{MAX_CHIPS, Side};
use levels::Depths;
use run::VisitRun;
use site::SlabLayout;

/// Whether this engine can solve a setting, and is the one to.
pub fn takes(arena: &Arena, solver: &Solver) -> bool {
    // Like chips have a place in every order, which must not outweigh the positions. And a graph
    // stores only what is legal, which may fit where the planes do not.
    let may_be_sparse = arena.game.illegal.is_some() || arena.may_have_walls();
    let fits = || {
        arena.places() <= u64::MAX.into()
            && solver.overhead() + levels::memory(arena, solver, 1) <= solver.memory
    };
    let suits_planes = || {
        arena.game.has_only_chip_rules()
            && (2..=MAX_CHIPS).contains(&arena.chips())
            && 2.0 * levels::plane_words(arena) as f64 <= arena.root_count().0
            && (!may_be_sparse || fits())
    };
    (arena.is_plain() || suits_planes()) && (!solver.grundy || grundy::has_grundy(arena))
}

/// By turn: counts of a surveyed board's table. This needs no batches, and keeps no depths.
pub fn tally(
    arena: &Arena,
    solver: &Solver,
    spare_memory: u128,
    progress: Progress,
) -> Result<[Tally; 2]> {
    if let method @ Method::Levels = Method::of(arena, solver) {
        let slabs = SlabLayout::new(arena, method.inner(arena));
        let context = slabs.context(arena);
        let planes = levels::solve(context, solver, Depths::Longest, spare_memory, progress)?;
        return Ok(Side::BOTH.map(|turn| planes.tally(context, turn)));
    }
    let tallies: PerThread<[Tally; 2]> = PerThread::default();
    stream(arena, solver, spare_memory, progress, &|run| {
        let more = run.tally();
        tallies.with(Default::default, |it| it[run.turn as usize].merge(&more));
        Ok(())
    })?;
    Ok(Tally::sum(tallies.into_values()))
}

/// Whether backward induction can forget a slab once it is shown.
fn can_stream(arena: &Arena, solver: &Solver) -> bool {
    arena.chips() > 1 && !solver.grundy
}

/// Solves a surveyed board and shows `visit` every run, keeping as little as it can.
pub fn stream(
    arena: &Arena,
    solver: &Solver,
    spare_memory: u128,
    progress: Progress,
    visit: VisitRun,
) -> Result<()> {
    match Method::of(arena, solver) {
        Method::Backward(order) if can_stream(arena, solver) => {
            let slabs = SlabLayout::new(arena, order.inner);
            backward::solve(slabs.context(arena), &order, solver, progress, Some(visit)).map(drop)
        }
        _ => {
            let table =
                DenseTable::solve(arena, solver, spare_memory, &|it| progress(SOLVING * it))?;
            table.for_each_run(arena, solver, &|share| progress((1.0 - SOLVING) * share), visit)
        }
    }
}

/// An upper bound on the bytes that a solve holds.
pub fn memory(arena: &Arena, solver: &Solver, usage: Usage) -> u128 {
    let threads = solver.threads();
    let streams = usage == Usage::Stream && can_stream(arena, solver);
    let values = match Method::of(arena, solver) {
        Method::Backward(order) => backward::memory(arena, &order, solver, streams, threads),
        Method::Levels => levels::memory(arena, solver, threads),
    };
    let grundy = if solver.grundy { grundy::memory(arena) } else { 0 };
    let rays = Side::BOTH.into_iter().flat_map(|side| arena.rays(side));
    // A survey has the floor, perhaps in two layouts, and a set and a list of what `only` allows.
    const BYTES_PER_MULTIPLE: u128 = 9;
    let multiples =
        rays.filter(|ray| !ray.is_unbroken()).map(|ray| BYTES_PER_MULTIPLE * ray.reach as u128);
    let survey = arena.grid.size.area() / 4 + multiples.sum::<u128>();
    survey + values + grundy
}
