//! When long work gives up: at a time, or once nobody waits for it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::parallel::lock;

/// Cooperative cancellation: long loops call [`Deadline::check`], and its error unwinds them.
#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    end: Option<Instant>,
    ticket: Option<Ticket>,
}

/// It is valid while the counter has its number.
#[derive(Debug, Clone, Copy)]
struct Ticket {
    counter: &'static AtomicU64,
    number: u64,
}

/// Dropping it makes its deadline pass.
pub struct Lease(Ticket);

/// A deadline is `Copy`, so its counter can never be freed. It is used again instead.
static IDLE_COUNTERS: Mutex<Vec<&'static AtomicU64>> = Mutex::new(Vec::new());

impl Deadline {
    pub const NEVER: Deadline = Deadline { end: None, ticket: None };

    /// This deadline, or the end of `duration` from now if that is sooner.
    pub fn within(self, duration: Duration) -> Deadline {
        let end = [self.end, Instant::now().checked_add(duration)].into_iter().flatten().min();
        Deadline { end, ..self }
    }

    /// Whether its [`Lease`] has been dropped.
    pub fn is_cancelled(self) -> bool {
        self.ticket.is_some_and(|ticket| ticket.counter.load(Relaxed) != ticket.number)
    }

    pub fn remaining(self) -> Duration {
        if self.is_cancelled() {
            return Duration::ZERO;
        }
        self.end.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn has_passed(self) -> bool {
        self.remaining().is_zero()
    }

    /// Fails, with an error that [`Error::is_timeout`], once the deadline has passed.
    pub fn check(self) -> Result<()> {
        if self.has_passed() { Err(Error::timeout()) } else { Ok(()) }
    }
}

impl Lease {
    pub fn take() -> Lease {
        let counter = lock(&IDLE_COUNTERS).pop().unwrap_or_else(|| Box::leak(Box::default()));
        Lease(Ticket { counter, number: counter.load(Relaxed) })
    }

    pub fn deadline(&self) -> Deadline {
        Deadline { end: None, ticket: Some(self.0) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.0.counter.fetch_add(1, Relaxed);
        lock(&IDLE_COUNTERS).push(self.0.counter);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_passes_with_its_own_lease_and_no_other() {
        let first = Lease::take();
        let other = Lease::take();
        let deadline = first.deadline().within(Duration::from_secs(3600));
        assert!(!deadline.has_passed());
        drop(first);
        let next = Lease::take();
        assert!(deadline.check().is_err_and(|error| error.is_timeout()));
        assert!(!other.deadline().has_passed() && !next.deadline().has_passed());
    }
}
