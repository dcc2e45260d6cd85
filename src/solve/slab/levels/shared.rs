//! What every level of one solve works with.

use super::parts::Parts;
use super::planes::OnePlane;
use crate::deadline::Deadline;
use crate::parallel::PerThread;
use crate::solve::Progress;
use crate::solve::slab::ends::Ends;
use crate::solve::slab::kernel::{Kernel, KernelScratch};
use crate::solve::slab::site::SlabContext;

/// Every thread waits for the last block of a pass, so blocks are short.
const BLOCKS_PER_THREAD: usize = 16;

pub struct Levels<'a> {
    pub context: SlabContext<'a>,
    pub kernel: Kernel<'a, OnePlane>,
    pub workers: PerThread<LevelWorker>,
    pub parallel: bool,
    pub deadline: Deadline,
    pub parts: Parts,
    pub keeps_depths: bool,
    /// The most positions that are cheaper to follow one by one than by a pass over the slabs.
    pub few: usize,
    /// How many planes of depth there is memory for.
    pub most_depth_planes: u32,
    pub progress: Progress<'a>,
}

pub struct LevelWorker {
    pub scratch: KernelScratch<OnePlane>,
    /// One slab: which lanes have a move of the kind sought, and then which are newly decided.
    pub found: Vec<u64>,
    pub ends: Ends,
    pub illegal: Ends,
}

impl Levels<'_> {
    pub fn with_worker<R>(&self, work: impl FnOnce(&mut LevelWorker) -> R) -> R {
        let worker = || LevelWorker {
            scratch: self.kernel.scratch(),
            found: vec![0; self.kernel.length],
            ends: Ends::new(self.context.arena),
            illegal: Ends::illegal(self.context.arena),
        };
        self.workers.with(worker, work)
    }

    pub fn slabs_per_block(&self) -> usize {
        let blocks =
            if self.parallel { BLOCKS_PER_THREAD * rayon::current_num_threads() } else { 1 };
        self.context.layout.slabs().div_ceil(blocks)
    }

    pub fn report(&self, decided: usize) {
        (self.progress)(decided as f64 / (2 * self.context.layout.per_side()) as f64);
    }
}
