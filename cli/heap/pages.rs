//! Puts the heap on huge pages. Otherwise a third of the time on a large shader goes to the kernel,
//! which supplies fresh memory 4 KiB at a time.

/// Has `malloc` serve its first megabytes from huge pages, where the kernel gives them on request.
/// Each call is only advice, so none can fail in a way that matters.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn prefer_huge_pages() {
    const HUGE_PAGE: usize = 2 << 20;
    const ROOM: usize = 12 * HUGE_PAGE;
    const FIRST: usize = 256 << 10;
    // SAFETY: no block is read or written, and the one that is resized came from `malloc`. The advice
    // changes how pages are backed, never what they hold.
    unsafe {
        // Blocks up to this size come from the heap, which then keeps what they leave free.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 * HUGE_PAGE as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * ROOM as i32);
        libc::mallopt(libc::M_TOP_PAD, ROOM as i32);
        // Too large for the heap so far, which therefore grows.
        let top = libc::malloc(FIRST);
        // `malloc` has written just past the block, and a page that is touched stays small.
        let start = (top.addr() + FIRST + 64).next_multiple_of(HUGE_PAGE);
        libc::madvise(top.with_addr(start), ROOM, libc::MADV_HUGEPAGE);
        // What lies before the first huge page is left unused.
        std::hint::black_box(libc::realloc(top, start - top.addr()));
        libc::mallopt(libc::M_TOP_PAD, HUGE_PAGE as i32);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn prefer_huge_pages() {}
