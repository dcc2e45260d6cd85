//! How much memory the machine can give, and how much this process holds.

use std::path::Path;

use memmap2::MmapMut;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// Address space that is reserved but never touched: an allocator's heap and a stack.
const RESERVED_PER_THREAD: u64 = 80 << 20;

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

/// The memory that this process holds now.
pub fn resident_bytes() -> u128 {
    let Ok(pid) = sysinfo::get_current_pid() else { return 0 };
    let mut system = System::new();
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map_or(0, |process| process.memory().into())
}

/// Whether the system would grant this many bytes. Asking first turns the abort of a failed
/// allocation into an error; memory that is never touched costs nothing.
pub fn is_granted(bytes: u128) -> bool {
    free_address_space().is_none_or(|free| bytes <= free.into())
        && usize::try_from(bytes).is_ok_and(|bytes| MmapMut::map_anon(bytes).is_ok())
}

/// How many threads a pool may have. One that starts as the address space runs out aborts the
/// process, so a pool gets only a quarter, which leaves room for tables and for other pools.
pub fn most_threads() -> usize {
    let most = address_space_limit().map_or(u64::MAX, |limit| limit / 4 / RESERVED_PER_THREAD);
    usize::try_from(most).unwrap_or(usize::MAX).max(1)
}

/// Where one version of control groups tells of memory.
struct Controller {
    root: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The counters in `memory.stat` of the cached files, those of subgroups included.
    cache: [&'static str; 2],
}

const VERSION_1: Controller = Controller {
    root: "/sys/fs/cgroup/memory",
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cache: ["total_inactive_file", "total_active_file"],
};

const VERSION_2: Controller = Controller {
    root: "/sys/fs/cgroup",
    limit: "memory.max",
    usage: "memory.current",
    cache: ["inactive_file", "active_file"],
};

/// The least room in this process's control group and those above it, in either version.
fn free_in_cgroup() -> Option<u64> {
    let membership = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let room = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let controller = match controllers {
            "" => VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        Path::new(group)
            .ancestors()
            .filter_map(|group| controller.room_in(&Path::new(controller.root).join(group)))
            .min()
    };
    membership.lines().filter_map(room).min()
}

impl Controller {
    fn room_in(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| std::fs::read_to_string(group.join(file)).ok();
        let number = |file: &str| read(file)?.trim().parse::<u64>().ok();
        // The kernel gives up cached files before it enforces the limit.
        let statistics = read("memory.stat").unwrap_or_default();
        let cached: u64 = statistics
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter(|(name, _)| self.cache.contains(name))
            .filter_map(|(_, bytes)| bytes.parse::<u64>().ok())
            .sum();
        Some(number(self.limit)?.saturating_sub(number(self.usage)?.saturating_sub(cached)))
    }
}

fn free_address_space() -> Option<u64> {
    const THREADS_OUTSIDE_POOL: u64 = 2;
    let reserved =
        (rayon::current_num_threads() as u64 + THREADS_OUTSIDE_POOL) * RESERVED_PER_THREAD;
    let limit = address_space_limit()?;
    Some(limit - reserved.min(limit / 4 * 3))
}

#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_files_count_as_free_in_a_full_control_group() {
        let version_1 = "inactive_file 1\nactive_file 2\ntotal_rss 100\ntotal_inactive_file 200\ntotal_active_file 700\n";
        let version_2 = "anon 100\nfile 900\ninactive_file 200\nactive_file 700\n";
        for (controller, statistics) in [(VERSION_1, version_1), (VERSION_2, version_2)] {
            let group = tempfile::tempdir().unwrap();
            let write = |name, text| std::fs::write(group.path().join(name), text).unwrap();
            write(controller.limit, "1000\n");
            write(controller.usage, "1000\n");
            write("memory.stat", statistics);
            assert_eq!(controller.room_in(group.path()), Some(900));
        }
    }
}
