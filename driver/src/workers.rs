//! Where work runs: on which threads, and with how much stack.

use std::sync::OnceLock;

/// The stack that one module's analysis may need, within the limits on nesting.
pub const STACK_BYTES: usize = 8 << 20;

/// Does jobs that are independent of each other.
pub trait Workers: Sync {
    /// Calls `work` once with each number below `count`, in any order and on any thread.
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync));
}

/// The calling thread alone.
pub struct Serial;

impl Workers for Serial {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }
}

/// What `work` gives for each of `items`, in order.
pub fn map<T: Sync, U: Send + Sync>(
    workers: &dyn Workers,
    items: &[T],
    work: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    workers.each(items.len(), &|at| _ = results[at].set(work(&items[at])));
    let done = |result: OnceLock<U>| result.into_inner().expect("the workers do every job");
    results.into_iter().map(done).collect()
}

/// Runs `work` with about [`STACK_BYTES`] of stack, however little its thread was given.
pub fn with_full_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 8 * 7, STACK_BYTES, work)
}
