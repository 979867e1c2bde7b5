//! The threads that work on many files at once.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::heap;

/// The stack of a worker is that of a main thread, so that no verdict depends on where it is reached.
const STACK_BYTES: usize = 8 << 20;

/// `None` if the system gives no more threads.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
    let builder = builder.start_handler(|_| heap::prepare_worker());
    builder.build().ok()
});

/// What `work` gives for each of `items`, in order. A single item starts no thread.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    match (items.len() > 1).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()),
        None => items.iter().map(work).collect(),
    }
}
