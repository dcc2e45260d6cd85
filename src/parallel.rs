//! Small helpers on top of rayon.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::error::Result;

/// Does every task, on all threads if `parallel`. The results, and so the error, are in task order.
pub fn each<T: Send, R: Send>(
    parallel: bool,
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if !parallel {
        return tasks.into_iter().map(work).collect();
    }
    let tasks: Vec<T> = tasks.into_iter().collect();
    let results: Vec<Result<R>> = tasks.into_par_iter().with_max_len(1).map(&work).collect();
    results.into_iter().collect()
}

/// Locks a mutex. A panic elsewhere is already ending the run, so poison is ignored.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On a cache line of its own.
#[repr(align(128))]
struct Slot<T>(Mutex<Option<T>>);

/// A value for each thread that asks for one.
pub struct PerThread<T>(Vec<Slot<T>>);

impl<T> Default for PerThread<T> {
    fn default() -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Slot(Mutex::new(None))).collect())
    }
}

impl<T> PerThread<T> {
    /// Lends this thread's value, which `make` gives the first time. `work` must not use rayon,
    /// or the thread could take up a task that asks for the value again.
    #[inline]
    pub fn with<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let slot = &self.0[rayon::current_thread_index().unwrap_or(0) % self.0.len()];
        work(lock(&slot.0).get_or_insert_with(make))
    }

    pub fn into_values(self) -> impl Iterator<Item = T> {
        self.0.into_iter().filter_map(|slot| slot.0.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
