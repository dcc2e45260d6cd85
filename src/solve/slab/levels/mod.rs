//! Retrograde analysis, cycles and all: the attractor of each player's wins is found
//! level by level, a level being one turn further from the end.
//!
//! Each turn has three bit planes. `open` marks what is undecided. `good` and `safe` are offers:
//! whether moving into a position is known to win, and whether it is not known to lose. A position
//! is won once a move is good, which makes it unsafe; it is lost once no move is safe, which makes
//! it good. So Alice's wins and Bob's use different planes, and are found one after the other.
//!
//! A removed chip has a place like a cell, so a table holds all that its captures lead to. Like
//! chips are solved in every order, and listed in one.

mod pass;
mod planes;
mod start;
mod step;

use super::ends::Ends;
use super::kernel::{self, Kernel, KernelScratch};
use super::lanes::BitPlanes;
use crate::deadline::Deadline;
use crate::error::{Result, bail};
use crate::game::Arena;
use crate::parallel::PerThread;
use crate::position::{Side, WORD};
use crate::solve::slab::site::SlabContext;
use crate::solve::{Progress, Solver};
use pass::{Frontier, HalfLevel, Parts};
use planes::{SolvedPlanes, TurnPlanes};

type Plane = BitPlanes<1>;

/// Depths are handed on as 32-bit signed numbers.
const MAX_DEPTH_PLANES: u32 = 31;

struct Levels<'a> {
    context: SlabContext<'a>,
    kernel: Kernel<'a, Plane>,
    workers: PerThread<LevelWorker>,
    parallel: bool,
    deadline: Deadline,
    parts: Parts,
    keeps_depths: bool,
    /// The most positions that are cheaper to follow one by one than by a pass over the slabs.
    few: usize,
    /// How many planes of depth there is memory for.
    most_depth_planes: u32,
    progress: Progress<'a>,
}

struct LevelWorker {
    scratch: KernelScratch<Plane>,
    /// One slab: which lanes have a move of the kind sought, and then which are newly decided.
    found: Vec<u64>,
    ends: Ends,
    illegal: Ends,
}

/// What is wanted of the depths, where the solver asks for any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depths {
    Each,
    Longest,
}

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

fn plane_bytes(arena: &Arena) -> u128 {
    8 * plane_words(arena)
}

/// The planes of depth that memory is set aside for. A lone chip may visit every cell, but a game
/// of several that outlasts 16 planes is so rare that it draws on whatever is spare.
fn depth_planes(arena: &Arena) -> u32 {
    ((2 * arena.places() + 2).ilog2() + 1).min(if arena.chips() == 1 {
        MAX_DEPTH_PLANES
    } else {
        16
    })
}

/// Weighs a pass against following one position, both roughly in nanoseconds. Only plain chips
/// have the un-moves for that.
fn few(arena: &Arena) -> usize {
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
    let slab_bytes = 8 * slab_words(arena);
    let threads = threads.min(slabs);
    let planes = if arena.is_plain() { 6 } else { 8 }
        + if solver.depth { 1 + 2 * u128::from(depth_planes(arena)) } else { 0 };
    let working =
        kernel::memory(arena, inner_chip(arena), threads, slab_bytes) + 3 * threads * slab_bytes;
    let frontiers = 6 * 8 * slabs + 16 * (size_of::<(usize, usize)>() * few(arena)) as u128;
    planes * plane_bytes(arena) + working + frontiers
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
        parallel: solver.parallel && layout.slabs() > 1 && plane_bytes(arena) > 8 << 10,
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
    fn with_worker<R>(&self, work: impl FnOnce(&mut LevelWorker) -> R) -> R {
        let worker = || LevelWorker {
            scratch: self.kernel.scratch(),
            found: vec![0; self.kernel.length],
            ends: Ends::new(self.context.arena),
            illegal: Ends::illegal(self.context.arena),
        };
        self.workers.with(worker, work)
    }

    fn report(&self, decided: usize) {
        (self.progress)(decided as f64 / (2 * self.context.layout.per_side()) as f64);
    }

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
