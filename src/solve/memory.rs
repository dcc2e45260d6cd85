//! How much memory a solve needs, and how much there is.

use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::tuned::Method;
use super::{Solver, Usage, grundy, plain};
use crate::error::{Result, bail};
use crate::game::{Arena, Board};
use crate::position::{Side, Size};
use crate::text::{bytes, grouped};

/// The program itself.
const PROGRAM: u128 = 12 << 20;
/// A thread's stack, and its buffers for formulas, text and compression.
const THREAD: u128 = 6 << 20;
/// Cells, slabs and depths are counted in 32 bits.
const MAX_CELLS: u128 = i32::MAX as u128;

impl Solver {
    /// An upper bound on the process's peak, in bytes; `None` if the board is too large to index.
    pub fn estimate(&self, arena: &Arena, usage: Usage) -> Option<u128> {
        Some(self.overhead() + self.table_bytes(arena, usage)?)
    }

    /// The part of that which is needed whatever the board.
    pub fn overhead(&self) -> u128 {
        PROGRAM + self.threads() * THREAD + self.beside
    }

    fn threads(&self) -> u128 {
        if self.parallel { rayon::current_num_threads() as u128 } else { 1 }
    }

    /// The part of that which is the board's.
    pub(super) fn table_bytes(&self, arena: &Arena, usage: Usage) -> Option<u128> {
        let (area, places) = (arena.grid.size.area(), arena.places());
        if area > MAX_CELLS || places / area > MAX_CELLS {
            return None;
        }
        let streams = usage == Usage::Stream && self.streaming_order(arena).is_some();
        let solver = match self.plain {
            true => 2 * places * plain::BYTES_PER_PLACE,
            false => Method::of(arena, self).memory(arena, self, streams, self.threads()),
        };
        let grundy = if self.grundy { grundy::memory(arena, self.plain) } else { 0 };
        let rays = Side::BOTH.into_iter().flat_map(|side| arena.rays(side));
        let multiples = rays.filter(|ray| !ray.is_unbroken()).map(|ray| 9 * ray.reach as u128);
        let survey = area / 4 + multiples.sum::<u128>();
        Some(survey + solver + grundy)
    }
}

/// The bytes that a solve leaves of its allowance, or the refusal if it would not fit.
pub(super) fn spare(solver: &Solver, arena: &Arena, usage: Usage) -> Result<u128> {
    let needed = solver.estimate(arena, usage);
    if let Some(spare) = needed.and_then(|needed| solver.memory.checked_sub(needed)) {
        return Ok(spare);
    }
    let positions = match arena.places().checked_mul(2) {
        Some(positions) => format!("about {}", grouped(positions)),
        None => "more than 10^38".to_owned(),
    };
    let need = match needed {
        Some(needed) => {
            format!("needs {} of memory, and {} is available", bytes(needed), bytes(solver.memory))
        }
        None => "is too large to fit in any memory".to_owned(),
    };
    let more = if needed.is_some() { ", or allow more with --max-memory" } else { "" };
    let remedy = match largest_that_fits(solver, arena, usage) {
        Some(size) => {
            format!("the largest board of that shape that fits is {size}. Use a smaller board")
        }
        None if solver.beside > solver.threads() * THREAD => {
            "not even a 1x1 board fits. Use a shorter sweep or a smaller --batch".to_owned()
        }
        None => "not even a 1x1 board fits. Use fewer --threads".to_owned(),
    };
    let (game, board) = (&arena.game.name, arena.describe());
    bail!("the table of {game} on {board} has {positions} positions and {need}; {remedy}{more}")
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
    let fits = |size| {
        let smaller =
            Arena::new(&arena.game, Board { size, params: arena.board.params.clone(), map: None });
        smaller
            .ok()
            .and_then(|arena| solver.estimate(&arena, usage))
            .is_some_and(|needed| needed <= solver.memory)
    };
    let (mut fitting, mut too_large) = (0, h.max(w));
    while too_large - fitting > 1 {
        let middle = fitting + (too_large - fitting) / 2;
        *(if fits(scaled(middle)) { &mut fitting } else { &mut too_large }) = middle;
    }
    (fitting > 0).then(|| scaled(fitting))
}

/// The bytes that are free, within the limits of the control group and the address space.
pub fn available_memory() -> u128 {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let free = Some(System::new_with_specifics(memory).available_memory()).filter(|&free| free > 0);
    [free, free_in_cgroup(), free_address_space()]
        .into_iter()
        .flatten()
        .min()
        .unwrap_or(u64::MAX)
        .into()
}

/// The least room in this process's control group and those above it, in either version.
fn free_in_cgroup() -> Option<u64> {
    let membership = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let room = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, files) = match controllers {
            "" => ("/sys/fs/cgroup", ["memory.max", "memory.current"]),
            "memory" => {
                ("/sys/fs/cgroup/memory", ["memory.limit_in_bytes", "memory.usage_in_bytes"])
            }
            _ => return None,
        };
        Path::new(group)
            .ancestors()
            .filter_map(|group| room_in(&Path::new(root).join(group), files))
            .min()
    };
    membership.lines().filter_map(room).min()
}

fn room_in(group: &Path, files: [&str; 2]) -> Option<u64> {
    let read = |file: &str| std::fs::read_to_string(group.join(file)).ok();
    let [limit, used] = files.map(|file| read(file)?.trim().parse::<u64>().ok());
    // The kernel gives up cached files before it enforces the limit.
    let statistics = read("memory.stat").unwrap_or_default();
    let cached =
        statistics.lines().find_map(|line| line.strip_prefix("inactive_file ")?.parse().ok());
    Some(limit?.saturating_sub(used?.saturating_sub(cached.unwrap_or(0))))
}

#[cfg(unix)]
fn free_address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    // Address space that is reserved but never touched: the allocator's heaps and the stacks.
    let reserved = (rayon::current_num_threads() as u64 + 2) * (80 << 20);
    let limit = [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|kind| getrlimit(kind).current)
        .min()?;
    Some(limit - reserved.min(limit / 4 * 3))
}

#[cfg(not(unix))]
fn free_address_space() -> Option<u64> {
    None
}
