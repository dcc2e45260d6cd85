//! The slabs sorted into waves, and the memory that holds the waves still needed.

use bytemuck::Pod;

use super::order::Order;
use crate::error::Result;
use crate::parallel::each;
use crate::position::{Layout, Side};
use crate::solve::buffer::Buffer;

/// The bytes for each slab while a schedule is made, if each is a wave of its own.
pub const BYTES_PER_SLAB: u128 = 16 + 4 + 8;
pub const BYTES_PER_WAVE: u128 = 2 * 16 + size_of::<Wave<u8>>() as u128 + 64;

/// Which slabs are in which wave.
pub struct Schedule {
    slabs: Vec<u32>,
    /// By wave: its height, and where its slabs end in `slabs`.
    waves: Vec<(i64, usize)>,
    /// By slab: its wave, and its rank within it.
    homes: Vec<(u32, u32)>,
}

impl Schedule {
    pub fn new(layout: &Layout, order: &Order) -> Self {
        let height = |slab| {
            let lanes = layout.outer_lanes(slab);
            layout
                .outer_chips()
                .map(|chip| order.slopes[chip].height(layout.cell(lanes[chip])))
                .sum()
        };
        let mut by_height: Vec<(i64, u32)> =
            (0..layout.slabs()).map(|slab| (height(slab), slab as u32)).collect();
        by_height.sort_unstable();
        let mut waves = Vec::new();
        let mut homes = vec![(0, 0); layout.slabs()];
        let mut end = 0;
        for wave in by_height.chunk_by(|a, b| a.0 == b.0) {
            for (rank, &(_, slab)) in wave.iter().enumerate() {
                homes[slab as usize] = (waves.len() as u32, rank as u32);
            }
            end += wave.len();
            waves.push((wave[0].0, end));
        }
        Self { slabs: by_height.iter().map(|&(_, slab)| slab).collect(), waves, homes }
    }

    pub fn count(&self) -> usize {
        self.waves.len()
    }

    pub fn height(&self, wave: usize) -> i64 {
        self.waves[wave].0
    }

    pub fn slabs(&self, wave: usize) -> &[u32] {
        let start = wave.checked_sub(1).map_or(0, |before| self.waves[before].1);
        &self.slabs[start..self.waves[wave].1]
    }

    #[inline(always)]
    fn home(&self, slab: usize) -> (usize, usize) {
        let (wave, rank) = self.homes[slab];
        (wave as usize, rank as usize)
    }
}

/// By turn, a *record* for each slab: its offers, then what long slides keep.
pub type Wave<W> = [Buffer<W>; 2];

/// The waves that have been solved and are still needed.
pub struct Window<W> {
    pub schedule: Schedule,
    /// By turn, the slabs in a record.
    pub channels: [usize; 2],
    /// The words in a slab.
    pub length: usize,
    /// By wave, up to the one in progress; empty once dropped.
    pub waves: Vec<Wave<W>>,
    /// The waves before this one have been dropped.
    pub oldest: usize,
}

impl<W: Pod> Window<W> {
    pub fn record_length(&self, turn: Side) -> usize {
        self.channels[turn as usize] * self.length
    }

    /// A slab's offers for channel 0, and what a slide keeps for the others.
    #[inline(always)]
    pub fn read(&self, turn: Side, slab: usize, channel: usize) -> &[W] {
        let (wave, rank) = self.schedule.home(slab);
        let start = (rank * self.channels[turn as usize] + channel) * self.length;
        &self.waves[wave][turn as usize][start..start + self.length]
    }

    /// Memory for the next wave. With `reach`, waves further below it than that are dropped, and
    /// one is used again if it is large enough, since fresh memory costs far more than old.
    pub fn next_wave(&mut self, reach: Option<u128>) -> Result<Wave<W>> {
        let next = self.waves.len();
        let slabs = self.schedule.slabs(next).len();
        let mut spare = None;
        let depth_below = |wave| self.schedule.height(next).abs_diff(self.schedule.height(wave));
        while reach.is_some_and(|reach| u128::from(depth_below(self.oldest)) > reach) {
            spare = Some(std::mem::take(&mut self.waves[self.oldest]));
            self.oldest += 1;
        }
        let lengths = Side::BOTH.map(|turn| slabs * self.record_length(turn));
        match spare.filter(|spare| spare[0].len() >= lengths[0]) {
            Some(spare) => Ok(spare),
            None => Ok([Buffer::zeroed(lengths[0])?, Buffer::zeroed(lengths[1])?]),
        }
    }

    /// The same window with every word converted.
    pub fn converted<V: Pod + Send>(
        self,
        parallel: bool,
        convert: impl Fn(W) -> V + Sync,
    ) -> Result<Window<V>>
    where
        W: Sync,
    {
        const PIECE: usize = 1 << 18;
        let Window { schedule, channels, length, waves, oldest } = self;
        let buffer = |old: Buffer<W>| -> Result<Buffer<V>> {
            let mut new = Buffer::zeroed(old.len())?;
            let pieces = new.chunks_mut(PIECE).zip(old.chunks(PIECE));
            each(parallel && old.len() > PIECE, pieces, |(new, old)| {
                new.iter_mut().zip(old).for_each(|(new, &old)| *new = convert(old));
                Ok(())
            })?;
            Ok(new)
        };
        let waves = waves
            .into_iter()
            .map(|[alice, bob]| Ok([buffer(alice)?, buffer(bob)?]))
            .collect::<Result<_>>()?;
        Ok(Window { schedule, channels, length, waves, oldest })
    }
}
