//! The bit planes of one turn, and blocks of them that threads can have to themselves.

use crate::error::Result;
use crate::position::{Layout, Outcome, Side, common_ones, flip_bit, set_bit};
use crate::solve::Tally;
use crate::solve::buffer::Buffer;
use crate::solve::slab::lanes::{BitPlanes, Offers};
use crate::solve::slab::run::Run;
use crate::solve::slab::site::SlabContext;
use crate::solve::slab::values::{Planes, SlabStore, SlabValues};

pub type OnePlane = BitPlanes<1>;

pub struct TurnPlanes {
    pub open: Buffer<u64>,
    pub good: Buffer<u64>,
    pub safe: Buffer<u64>,
    /// The positions that the table lists. Empty for plain chips, whose cells tell.
    pub listed: Buffer<u64>,
    /// By slab: at least the parts that have an open lane.
    open_parts: Vec<u64>,
    /// One for each binary digit of the most turns so far.
    depth: Vec<Buffer<u64>>,
}

/// Consecutive slabs of every plane that a pass writes.
pub struct PlaneBlock<'p> {
    pub slabs: std::ops::Range<usize>,
    pub open: &'p mut [u64],
    pub good: &'p mut [u64],
    pub safe: &'p mut [u64],
    pub listed: &'p mut [u64],
    pub open_parts: &'p mut [u64],
    /// The planes in which the number of turns has a one.
    pub digits: Vec<&'p mut [u64]>,
}

/// A plane as the other turn reads it.
pub struct PlaneOffers<'p> {
    pub plane: &'p [u64],
    /// The words in a slab.
    pub length: usize,
}

impl Offers<OnePlane> for PlaneOffers<'_> {
    #[inline(always)]
    fn of(&self, slab: usize) -> &[u64] {
        &self.plane[slab * self.length..][..self.length]
    }
}

impl TurnPlanes {
    pub fn new(context: SlabContext) -> Result<Self> {
        let SlabContext { arena, layout, .. } = context;
        let plane = || Buffer::zeroed(layout.slabs() * layout.words());
        Ok(Self {
            open: plane()?,
            good: plane()?,
            safe: plane()?,
            listed: if arena.is_plain() { Buffer::default() } else { plane()? },
            open_parts: vec![0; layout.slabs()],
            depth: Vec::new(),
        })
    }

    pub fn offers(&self, good: bool) -> &[u64] {
        if good { &self.good } else { &self.safe }
    }

    /// Makes sure that there are enough planes to record `turns`.
    pub fn make_room(&mut self, turns: u64) -> Result<()> {
        while turns >> self.depth.len() != 0 {
            self.depth.push(Buffer::zeroed(self.open.len())?);
        }
        Ok(())
    }

    /// Splits the planes for a pass that records `turns`.
    pub fn blocks(
        &mut self,
        layout: &Layout,
        slabs_each: usize,
        turns: u64,
    ) -> Vec<PlaneBlock<'_>> {
        let words = slabs_each * layout.words();
        let ones = self.depth.iter_mut().enumerate().filter(|(digit, _)| turns >> digit & 1 == 1);
        let mut digits: Vec<_> = ones.map(|(_, plane)| plane.chunks_mut(words)).collect();
        let mut listed = self.listed.chunks_mut(words);
        let mut open_parts = self.open_parts.chunks_mut(slabs_each);
        let planes = self
            .open
            .chunks_mut(words)
            .zip(self.good.chunks_mut(words))
            .zip(self.safe.chunks_mut(words));
        let block = |(first, ((open, good), safe))| PlaneBlock {
            slabs: first..layout.slabs().min(first + slabs_each),
            open,
            good,
            safe,
            listed: listed.next().unwrap_or_default(),
            open_parts: open_parts.next().unwrap_or_default(),
            digits: digits.iter_mut().filter_map(Iterator::next).collect(),
        };
        (0..).step_by(slabs_each).zip(planes).map(block).collect()
    }

    /// Flips one position's offer in the `good` plane or else the `safe` one, and records `turns`.
    pub fn decide(&mut self, index: usize, good: bool, turns: u64) {
        flip_bit(if good { &mut self.good } else { &mut self.safe }, index);
        for (digit, plane) in self.depth.iter_mut().enumerate() {
            if turns >> digit & 1 == 1 {
                set_bit(plane, index, true);
            }
        }
    }

    /// Marks every open position as `won` by the side to move, or else lost, and leaves it open.
    pub fn award_open(&mut self, won: bool) {
        let plane = if won { &mut self.safe } else { &mut self.good };
        plane.iter_mut().zip(self.open.iter()).for_each(|(offers, open)| *offers ^= open);
    }
}

/// One turn's planes to write, and the other's to read.
pub fn split(planes: &mut [TurnPlanes; 2], turn: Side) -> (&mut TurnPlanes, &TurnPlanes) {
    let [alice, bob] = planes;
    if turn == Side::Alice { (alice, bob) } else { (bob, alice) }
}

pub struct SolvedPlanes {
    pub layout: Layout,
    pub planes: [TurnPlanes; 2],
    /// By turn: the greatest depth, if depths were asked for, whether or not they were kept.
    pub longest: [Option<u64>; 2],
}

impl SolvedPlanes {
    pub fn tally(&self, context: SlabContext, turn: Side) -> Tally {
        let TurnPlanes { good, safe, listed, .. } = &self.planes[turn as usize];
        let mut tally = Tally::default();
        if listed.is_empty() {
            let sites = (0..self.layout.slabs()).map(|slab| context.site(slab));
            for site in sites.filter(|site| site.is_legal()) {
                let values = self.values(turn, site.index);
                let lanes = 0..self.layout.lanes();
                tally.merge(
                    &Run { turn, lanes, grundy: None, context, site: &site, values }.tally(),
                );
            }
        } else {
            let [lost, not_won, all] =
                [good, safe, listed].map(|it| common_ones(it, listed) as u64);
            tally.counts[turn as usize] = all - not_won;
            tally.counts[turn.other() as usize] = lost;
            tally.counts[Outcome::Draw as usize] = not_won - lost;
        }
        Tally { longest: self.longest[turn as usize], ..tally }
    }
}

impl SlabStore for SolvedPlanes {
    fn values(&self, turn: Side, slab: usize) -> SlabValues<'_> {
        let TurnPlanes { good, safe, listed, depth, .. } = &self.planes[turn as usize];
        let words = self.layout.plane_words(slab);
        SlabValues::Planes(Planes {
            good: &good[words.clone()],
            safe: &safe[words.clone()],
            listed: listed.get(words.clone()),
            depth,
            first_word: words.start,
        })
    }
}
