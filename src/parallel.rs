//! Small helpers on top of rayon.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::error::{Error, Result};

/// How many tasks of [`in_order`] may be begun and not yet consumed, for each thread.
const HELD_PER_THREAD: usize = 2;

/// Does every task, on all threads if `parallel`. The results, and so the error, are in task order.
pub fn each<T: Send, R: Send>(
    parallel: bool,
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if !parallel {
        return tasks.into_iter().map(work).collect();
    }
    let tasks = Vec::from_iter(tasks);
    let first_failed = AtomicUsize::new(usize::MAX);
    let attempt = |(index, task)| {
        let note = |_: &Error| _ = first_failed.fetch_min(index, Relaxed);
        (index < first_failed.load(Relaxed)).then(|| work(task).inspect_err(note))
    };
    let results: Vec<Option<Result<R>>> =
        tasks.into_par_iter().with_max_len(1).enumerate().map(attempt).collect();
    results.into_iter().flatten().collect()
}

/// Does every task, on all threads if `parallel`, and hands on the results in task order as they
/// come. Only a few are held at a time. Neither `work` nor `consume` may use rayon in that case.
pub fn in_order<T: Send, R: Send>(
    parallel: bool,
    mut tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<R> + Sync,
    mut consume: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    let threads = rayon::current_num_threads();
    if !parallel || threads == 1 {
        return tasks.try_for_each(|task| consume(work(task)?));
    }
    let queue = Mutex::new(Queue {
        tasks: tasks.fuse(),
        begun: 0,
        consumed: 0,
        done: BTreeMap::new(),
        failure: None,
    });
    let consume = Mutex::new(consume);
    let advanced = Condvar::new();
    let take_tasks = || {
        let mut state = lock(&queue);
        loop {
            let is_far_ahead = |state: &mut Queue<_, R>| {
                state.failure.is_none() && state.begun >= state.consumed + HELD_PER_THREAD * threads
            };
            state =
                advanced.wait_while(state, is_far_ahead).unwrap_or_else(PoisonError::into_inner);
            let Some((index, task)) = state.begin() else { return };
            drop(state);
            let result = work(task);
            state = lock(&queue);
            state.done.insert(index, result);
            while let Some(result) = state.next_result() {
                drop(state);
                let consumed = result.and_then(&mut *lock(&consume));
                state = lock(&queue);
                state.failure = state.failure.take().or(consumed.err());
                state.consumed += 1;
                advanced.notify_all();
            }
        }
    };
    // The other threads would wait for ever for the result of a task that panics.
    let take_tasks_or_stop_all = || {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(take_tasks)) {
            lock(&queue).failure = Some(Error::new("a task panicked"));
            advanced.notify_all();
            resume_unwind(panic);
        }
    };
    rayon::scope(|scope| (0..threads).for_each(|_| scope.spawn(|_| take_tasks_or_stop_all())));
    lock(&queue).failure.take().map_or(Ok(()), Err)
}

struct Queue<I, R> {
    tasks: I,
    begun: usize,
    consumed: usize,
    done: BTreeMap<usize, Result<R>>,
    failure: Option<Error>,
}

impl<I: Iterator, R> Queue<I, R> {
    fn begin(&mut self) -> Option<(usize, I::Item)> {
        let task = self.tasks.next().filter(|_| self.failure.is_none())?;
        self.begun += 1;
        Some((self.begun - 1, task))
    }

    fn next_result(&mut self) -> Option<Result<R>> {
        self.done.remove(&self.consumed).filter(|_| self.failure.is_none())
    }
}

/// Locks a mutex. A panic elsewhere is already ending the run, so poison is ignored.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The value of a mutex that no thread holds any longer.
pub fn into_inner<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// On a cache line of its own.
#[repr(align(128))]
struct Padded<T>(Mutex<Option<T>>);

/// A value for each thread that asks for one.
pub struct PerThread<T>(Vec<Padded<T>>);

impl<T> Default for PerThread<T> {
    fn default() -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Padded(Mutex::new(None))).collect())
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
        self.0.into_iter().filter_map(|slot| into_inner(slot.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "task 3")]
    fn a_panic_in_one_task_ends_them_all() {
        let work = |task: u32| {
            assert!(task != 3, "task {task}");
            Ok(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        pool.install(|| in_order(true, 0..100, work, Ok)).unwrap();
    }
}
