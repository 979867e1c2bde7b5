//! Puts the heap on huge pages. Otherwise a third of the time on a large shader goes to the kernel,
//! which supplies fresh memory 4 KiB at a time.

/// Has `malloc` serve this thread's first megabytes from huge pages, where the kernel gives them on
/// request. Each call is only advice, so none can fail in a way that matters.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn prefer_huge_pages() {
    const HUGE_PAGE: usize = 2 << 20;
    const ROOM: usize = 8 * HUGE_PAGE;
    // SAFETY: no block is read or written, and the one that is resized came from `malloc`. The advice
    // changes how pages are backed, never what they hold.
    unsafe {
        // The heap itself must grow by the block, and keep the room that it leaves.
        libc::mallopt(libc::M_MMAP_THRESHOLD, (ROOM + HUGE_PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * ROOM as i32);
        let block = libc::malloc(ROOM);
        if block.is_null() {
            return;
        }
        // What lies before the first huge page stays taken and unused.
        let skipped = HUGE_PAGE - block.addr() % HUGE_PAGE;
        let first = block.wrapping_byte_add(skipped);
        libc::madvise(first, ROOM - HUGE_PAGE, libc::MADV_HUGEPAGE);
        std::hint::black_box(libc::realloc(block, skipped));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn prefer_huge_pages() {}
