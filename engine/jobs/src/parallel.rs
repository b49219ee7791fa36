//! Work done on many threads, with its results taken in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use tafl_records::{Error, Result};

/// How far each thread may run ahead of the slowest item. This bounds memory.
const LEAD_PER_THREAD: u64 = 256;

struct Queue<T, F> {
    next_to_start: u64,
    next_to_take: u64,
    waiting: BTreeMap<u64, T>,
    take: F,
    /// Set once the work is to stop.
    outcome: Option<Result<()>>,
}

struct Shared<T, F> {
    queue: Mutex<Queue<T, F>>,
    advanced: Condvar,
}

impl<T, F> Shared<T, F> {
    fn lock(&self) -> MutexGuard<'_, Queue<T, F>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Wakes the other threads when one leaves, so that a panic in it does not leave them waiting.
struct Leaving<'a, T, F>(&'a Shared<T, F>);

impl<T, F> Drop for Leaving<'_, T, F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().outcome = Some(Ok(()));
        }
        self.0.advanced.notify_all();
    }
}

/// Runs `work` on each of `items`, with a `state` for each thread, and hands the results to `take`
/// in order until it breaks or anything fails.
pub fn in_order<S, T: Send>(
    items: Range<u64>,
    threads: usize,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, u64) -> Result<T> + Sync,
    take: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let threads = (threads as u64).min(items.end.saturating_sub(items.start)).max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build();
    let pool = pool.map_err(|error| Error::System(format!("could not start {threads} threads: {error}")))?;
    let queue =
        Queue { next_to_start: items.start, next_to_take: items.start, waiting: BTreeMap::new(), take, outcome: None };
    let shared = Shared { queue: Mutex::new(queue), advanced: Condvar::new() };
    let is_far_ahead = |queue: &mut Queue<T, _>| {
        queue.outcome.is_none() && queue.next_to_start >= queue.next_to_take + threads * LEAD_PER_THREAD
    };
    pool.broadcast(|_| {
        let _leaving = Leaving(&shared);
        let mut state = state();
        let mut queue = shared.lock();
        loop {
            queue = shared.advanced.wait_while(queue, is_far_ahead).unwrap_or_else(PoisonError::into_inner);
            let item = queue.next_to_start;
            if queue.outcome.is_some() || item >= items.end {
                return;
            }
            queue.next_to_start += 1;
            drop(queue);
            let result = work(&mut state, item);
            queue = shared.lock();
            let was_far_ahead = is_far_ahead(&mut queue);
            queue.hand_over(item, result);
            if was_far_ahead {
                shared.advanced.notify_all();
            }
        }
    });
    shared.lock().outcome.take().unwrap_or(Ok(()))
}

impl<T, F: FnMut(T) -> Result<ControlFlow<()>>> Queue<T, F> {
    fn hand_over(&mut self, item: u64, result: Result<T>) {
        match result {
            Ok(value) => drop(self.waiting.insert(item, value)),
            Err(error) => drop(self.outcome.get_or_insert(Err(error))),
        }
        while self.outcome.is_none()
            && let Some(value) = self.waiting.remove(&self.next_to_take)
        {
            self.next_to_take += 1;
            self.outcome = match (self.take)(value) {
                Ok(ControlFlow::Continue(())) => None,
                stop => Some(stop.map(drop)),
            };
        }
    }
}
