//! Puts the heap on huge pages. Otherwise a quarter of the time on a large shader goes to the
//! kernel, which supplies fresh memory 4 KiB at a time.

/// Has `malloc` serve the main thread from huge pages. Call it before any other thread starts.
pub fn prepare_main_thread() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::prepare_main_heap();
}

/// The same for the first megabytes of another thread, which has a heap of its own.
pub fn prepare_worker() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::advise(glibc::WORKER_ROOM);
}

/// Each call here is only advice, so none can fail in a way that matters.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use libc::{M_MMAP_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, mallopt};

    const HUGE_PAGE: usize = 2 << 20;
    /// The addresses that are set aside. They cost no memory until they are used.
    const MAIN_ROOM: usize = 128 * HUGE_PAGE;
    pub const WORKER_ROOM: usize = 8 * HUGE_PAGE;
    const USUAL_MMAP_MAX: i32 = 65_536;

    pub fn prepare_main_heap() {
        // SAFETY: these only set numbers, and no other thread is running.
        unsafe {
            // A heap must itself grow by the room, rather than map it apart, and then keep it.
            mallopt(M_MMAP_THRESHOLD, (WORKER_ROOM + HUGE_PAGE) as i32);
            mallopt(M_TRIM_THRESHOLD, (MAIN_ROOM + HUGE_PAGE) as i32);
            mallopt(M_MMAP_MAX, 0);
            advise(MAIN_ROOM);
            mallopt(M_MMAP_MAX, USUAL_MMAP_MAX);
        }
    }

    /// Grows this thread's heap by `room`, and asks for huge pages there.
    pub fn advise(room: usize) {
        // SAFETY: the block is never read or written. The advice covers only the block, and changes
        // how its pages are backed, never what they hold.
        unsafe {
            let block = libc::malloc(room);
            if block.is_null() {
                return;
            }
            // What lies before the first huge page stays taken and unused.
            let skipped = HUGE_PAGE - block.addr() % HUGE_PAGE;
            libc::madvise(
                block.byte_add(skipped),
                room - HUGE_PAGE,
                libc::MADV_HUGEPAGE,
            );
            std::hint::black_box(libc::realloc(block, skipped));
        }
    }
}
