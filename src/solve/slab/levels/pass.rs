//! One turn's pass over the slabs, in just the words whose successors changed.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::parts::Parts;
use super::planes::{PlaneBlock, PlaneOffers, TurnPlanes};
use super::shared::{LevelWorker, Levels};
use crate::error::Result;
use crate::parallel::each;
use crate::position::{Side, WORD, ones};
use crate::simd::vectorised;
use crate::solve::slab::site::Site;

/// A slab and a lane.
pub type SlabAndLane = (usize, usize);

/// The positions of one turn that the last level decided.
pub enum Frontier {
    Few(Vec<SlabAndLane>),
    /// By slab, the [`Parts`] that have any.
    Many(Vec<u64>),
}

impl Frontier {
    pub fn is_empty(&self) -> bool {
        matches!(self, Frontier::Few(places) if places.is_empty())
    }
}

/// One turn's part of a level.
#[derive(Clone, Copy)]
pub struct HalfLevel {
    pub turn: Side,
    /// Whether a position is decided once one move has the bit that is read, or else once none has.
    pub needs_one: bool,
    /// Whether the other turn's `good` is read and this turn's `safe` flipped, or the reverse.
    pub reads_good: bool,
    /// One more than the depth, as the planes hold it; 0 to record none.
    pub turns: u64,
}

/// What the blocks of a pass share.
struct Pass<'p> {
    levels: &'p Levels<'p>,
    step: HalfLevel,
    offers: &'p [u64],
    changed: &'p [u64],
    decided: AtomicUsize,
}

/// What a pass has decided in one block.
struct Decided {
    count: usize,
    /// All of the places, for as long as there is room.
    places: Vec<SlabAndLane>,
    room: usize,
}

impl Levels<'_> {
    pub(super) fn pass(
        &self,
        own: &mut TurnPlanes,
        step: HalfLevel,
        offers: &[u64],
        changed: &[u64],
    ) -> Result<Frontier> {
        let layout = self.context.layout;
        let pass = Pass { levels: self, step, offers, changed, decided: 0.into() };
        let slabs = self.slabs_per_block();
        let mut changed = vec![0; layout.slabs()];
        own.make_room(step.turns)?;
        let blocks = own.blocks(layout, slabs, step.turns).into_iter();
        let places =
            each(self.parallel, blocks.zip(changed.chunks_mut(slabs)), |(block, parts)| {
                self.deadline.check()?;
                Ok(self.with_worker(|worker| pass_block(&pass, worker, block, parts)))
            })?;
        let decided = pass.decided.into_inner();
        self.report(decided);
        Ok(if decided <= self.few {
            Frontier::Few(places.concat())
        } else {
            Frontier::Many(changed)
        })
    }
}

vectorised! {
    /// Gives the places that it decided, for as long as the whole pass has decided few.
    fn pass_block(pass: &Pass<'_>, worker: &mut LevelWorker, mut block: PlaneBlock<'_>, changed: &mut [u64]) -> Vec<SlabAndLane> {
        let Levels { context, kernel, few, .. } = pass.levels;
        let room = few.saturating_sub(pass.decided.load(Relaxed));
        let mut decided = Decided { count: 0, places: Vec::new(), room };
        let mut site = context.legal_site(block.slabs.start);
        for ((rank, slab), changed) in block.slabs.clone().enumerate().zip(changed) {
            if rank > 0 {
                site.index = slab;
                context.layout.advance(&mut site.lanes, slab);
            }
            if block.open_parts[rank] == 0 {
                continue;
            }
            if kernel.length > 1 {
                let mut stale = pass.stale_parts(&site, kernel.length, worker) & block.open_parts[rank];
                while stale != 0 {
                    let span = (kernel.length, pass.levels.parts.take_span(&mut stale));
                    *changed |= pass.decide(&site, span, worker, &mut block, &mut decided);
                }
            } else if kernel.moves_outer_chips(pass.step.turn) || pass.stale_parts(&site, 1, worker) != 0 {
                // To read a word of many slabs costs no more than to ask whether they changed. With
                // the length known, this copy of the kernel has no loops over words.
                *changed = pass.decide(&site, (1, 0..1), worker, &mut block, &mut decided);
            }
        }
        pass.decided.fetch_add(decided.count, Relaxed);
        decided.places
    }
}

impl Pass<'_> {
    /// The parts of a slab of so many words in which some successor may have changed.
    #[inline(always)]
    fn stale_parts(&self, site: &Site, length: usize, worker: &mut LevelWorker) -> u64 {
        let parts = Parts::new(length);
        let mut stale = 0;
        self.levels.kernel.for_each_read(
            (site, self.step.turn),
            &mut worker.scratch,
            #[inline(always)]
            |slab, spread| stale |= parts.widened(self.changed[slab], spread.min(length - 1)),
        );
        stale
    }

    /// Decides what can be in a span of a slab of so many words, and gives the parts that changed.
    #[inline(always)]
    fn decide(
        &self,
        site: &Site,
        (length, span): (usize, Range<usize>),
        worker: &mut LevelWorker,
        block: &mut PlaneBlock,
        decided: &mut Decided,
    ) -> u64 {
        let HalfLevel { turn, needs_one, reads_good, .. } = self.step;
        let kernel = &self.levels.kernel;
        let parts = Parts::new(length);
        let in_register = &mut [0];
        let found = if length == 1 { in_register } else { &mut worker.found[..length] };
        kernel.gather(
            (site, turn),
            span.clone(),
            &PlaneOffers { plane: self.offers, length },
            &mut worker.scratch,
            found,
        );

        let found = &mut found[span.clone()];
        let rank = site.index - block.slabs.start;
        let words = rank * length + span.start..rank * length + span.end;
        let negate = if needs_one { 0 } else { u64::MAX };
        let mut changed = 0;
        let mut still_open = 0;
        let mut count = 0;
        let open = &mut block.open[words.clone()][..found.len()];
        for (word, (found, open)) in (span.start..).zip(found.iter_mut().zip(open)) {
            *found = (*found ^ negate) & *open;
            *open ^= *found;
            let part = 1u64.wrapping_shl((word >> parts.scale) as u32);
            changed |= if *found != 0 { part } else { 0 };
            still_open |= if *open != 0 { part } else { 0 };
            count += found.count_ones() as usize;
        }
        // A span may start inside a part, but ends with one.
        let covered = parts.at_or_after(span.start) & !parts.at_or_after(span.end);
        block.open_parts[rank] &= still_open | !covered;
        if count == 0 {
            return 0;
        }
        let flipped = if reads_good { &mut *block.safe } else { &mut *block.good };
        flip(&mut flipped[words.clone()], found);
        for plane in &mut block.digits {
            flip(&mut plane[words.clone()], found);
        }
        decided.count += count;
        if decided.count <= decided.room {
            decided.places.extend(ones(found).map(|lane| (site.index, span.start * WORD + lane)));
        }
        changed
    }
}

#[inline(always)]
fn flip(words: &mut [u64], lanes: &[u64]) {
    for (word, lanes) in words.iter_mut().zip(lanes) {
        *word ^= lanes;
    }
}
