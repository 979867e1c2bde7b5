//! The threads that work on many files at once.

use std::iter::{from_fn, successors};
use std::sync::LazyLock;
use std::{env, hint, thread};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use shadelog_driver::workers::{STACK_BYTES, Workers};

/// The addresses that a thread may take: its stack, a heap of its own, and a large module's rows.
const ROOM_BYTES: usize = 256 << 20;

/// `None` if the calling thread must do the work.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let counts = successors(Some(thread_count()), |count| Some(count / 2));
    counts.take_while(|&count| count > 1).find_map(|count| {
        let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        builder.num_threads(count).build().ok()
    })
});

/// As many threads as the system gives, which may be none. They start when first needed.
pub struct Threads;

impl Workers for Threads {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        match (count > 1).then(|| POOL.as_ref()).flatten() {
            Some(pool) => {
                pool.install(|| (0..count).into_par_iter().with_max_len(1).for_each(work))
            }
            None => (0..count).for_each(work),
        }
    }
}

/// One thread for each core, or `RAYON_NUM_THREADS`, as far as there is room for them.
pub fn thread_count() -> usize {
    let asked = env::var("RAYON_NUM_THREADS").ok();
    let asked = asked.and_then(|text| text.parse().ok()).filter(|&n| n > 0);
    let wanted = asked.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    // Under a limit on addresses a thread may start and then fail to allocate, which aborts. So the
    // room is tried first, where a refusal is harmless. It is never touched.
    let room = || {
        let mut room = Vec::<u8>::new();
        room.try_reserve_exact(ROOM_BYTES).ok().map(|()| room)
    };
    let rooms: Vec<_> = from_fn(room).take(wanted).collect();
    hint::black_box(rooms).len().max(1)
}
