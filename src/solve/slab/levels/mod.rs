//! Retrograde analysis, cycles and all: the attractor of each player's wins is found level by
//! level, a level being one turn further from the end.
//!
//! Each turn has three bit planes. `open` marks what is undecided. `good` and `safe` are offers:
//! whether moving into a position is known to win, and whether it is not known to lose. A position
//! is won once a move is good, which makes it unsafe; it is lost once no move is safe, which makes
//! it good. So Alice's wins and Bob's use different planes, and are found one after the other.
//!
//! A removed chip has a place like a cell, so a table holds all that its captures lead to. Like
//! chips are solved in every order, and listed in one.

mod parts;
mod pass;
mod planes;
mod shared;
mod sizes;
mod start;
mod step;

pub use sizes::{inner_chip, memory, plane_words};

use super::kernel::Kernel;
use super::site::SlabContext;
use crate::error::{Result, bail};
use crate::parallel::PerThread;
use crate::position::Side;
use crate::solve::{Progress, Solver};
use parts::Parts;
use pass::{Frontier, HalfLevel};
use planes::{SolvedPlanes, TurnPlanes};
use shared::Levels;
use sizes::{MAX_DEPTH_PLANES, depth_planes, few, plane_bytes};

/// Planes of up to so many bytes are not worth waking other threads for.
const MOST_ON_ONE_THREAD: u128 = 8 << 10;

/// What is wanted of the depths, where the solver asks for any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depths {
    Each,
    Longest,
}

/// The context's inner chip must be the [`inner_chip`].
pub fn solve(
    context: SlabContext,
    solver: &Solver,
    depths: Depths,
    spare_memory: u128,
    progress: Progress,
) -> Result<SolvedPlanes> {
    let SlabContext { arena, layout, .. } = context;
    let affordable = u128::from(depth_planes(arena)) + spare_memory / (2 * plane_bytes(arena));
    let levels = Levels {
        context,
        kernel: Kernel::new(context, |_, _| true),
        workers: PerThread::default(),
        parallel: solver.parallel && layout.slabs() > 1 && plane_bytes(arena) > MOST_ON_ONE_THREAD,
        deadline: solver.deadline,
        parts: Parts::new(layout.words()),
        keeps_depths: solver.depth && depths == Depths::Each,
        few: few(arena),
        most_depth_planes: affordable.min(MAX_DEPTH_PLANES.into()) as u32,
        progress,
    };
    let mut planes = [TurnPlanes::new(context)?, TurnPlanes::new(context)?];
    let mut longest = levels.start(&mut planes)?.map(|has_ends| has_ends.then_some(0));
    let favoured = arena.game.endless.winner();
    for winner in Side::BOTH.into_iter().filter(|&winner| solver.depth || Some(winner) != favoured)
    {
        let last = levels.attractor(&mut planes, winner, winner, solver.depth)?;
        longest = [0, 1].map(|turn| longest[turn].max(last[turn]).filter(|_| solver.depth));
    }
    if let Some(favoured) = favoured {
        // What is left goes to the side that endless play favours, until the other shows that it
        // can force a drawn end: the same search, taking back from the favoured side's wins.
        for turn in Side::BOTH {
            planes[turn as usize].award_open(turn == favoured);
        }
        levels.attractor(&mut planes, favoured.other(), favoured, false)?;
    }
    Ok(SolvedPlanes { layout: layout.clone(), planes, longest })
}

impl Levels<'_> {
    /// Decides every open position from which `forcer` can force play into a decided one that
    /// suits it, in the planes that hold `owner`'s wins. Gives by turn the last level that decided
    /// any, which is their depth if it `is_exact`.
    fn attractor(
        &self,
        planes: &mut [TurnPlanes; 2],
        forcer: Side,
        owner: Side,
        is_exact: bool,
    ) -> Result<[Option<u64>; 2]> {
        let layout = self.context.layout;
        let mut frontiers = Side::BOTH.map(|_| Frontier::Many(vec![u64::MAX; layout.slabs()]));
        let mut last = [None; 2];
        for depth in 1u64.. {
            if frontiers.iter().all(Frontier::is_empty) {
                break;
            }
            self.deadline.check()?;
            let turns = if is_exact && self.keeps_depths { depth + 1 } else { 0 };
            if turns >> self.most_depth_planes != 0 {
                bail!(
                    "games on {} last over {depth} turns, and longer depths do not fit; use --no-depth, or allow more with --max-memory",
                    self.context.arena.describe()
                );
            }
            let steps = Side::BOTH.map(|turn| HalfLevel {
                turn,
                needs_one: turn == forcer,
                reads_good: turn == owner,
                turns,
            });
            frontiers = self.level(planes, steps, &frontiers, is_exact)?;
            for (last, _) in last.iter_mut().zip(&frontiers).filter(|(_, it)| !it.is_empty()) {
                *last = Some(depth);
            }
        }
        Ok(last)
    }
}
