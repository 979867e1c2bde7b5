//! Each thread keeps the small blocks that it frees, for its next module. The system's allocator
//! keeps too few, and takes a lock for the rest.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};

/// The alignment of every small block, and the size of the smallest.
const GRAIN: usize = 16;
/// Small blocks come in this many sizes, each twice the one before.
const CLASSES: usize = 12;
/// The bytes that a thread keeps of each size. They are lost when it ends, and few ever do.
const KEPT_BYTES: usize = 128 << 10;

/// The system's allocator, behind the caches.
pub struct Cached;

/// Free blocks of one size. Each starts with the address of the next.
struct Shelf {
    first: Cell<*mut u8>,
    bytes: Cell<usize>,
}

thread_local! {
    // With no destructor, it can be used until the thread is gone.
    static SHELVES: [Shelf; CLASSES] = const {
        [const { Shelf { first: Cell::new(null_mut()), bytes: Cell::new(0) } }; CLASSES]
    };
}

/// For a small block, its class, and what the system is asked for.
#[inline]
fn class(size: usize, align: usize) -> Option<(usize, Layout)> {
    let class = (usize::BITS - (size.wrapping_sub(1) / GRAIN).leading_zeros()) as usize;
    if class >= CLASSES || align > GRAIN {
        return None;
    }
    Some((class, Layout::from_size_align(GRAIN << class, GRAIN).ok()?))
}

// SAFETY: every block comes from `System` and goes back to it with the same layout, which `class`
// derives from the caller's and which is at least as large and as aligned. A block on a shelf has
// been freed, so its first bytes are ours; there is room for an address, aligned, in `GRAIN`.
unsafe impl GlobalAlloc for Cached {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((class, whole)) = class(layout.size(), layout.align()) else {
            return unsafe { System.alloc(layout) };
        };
        SHELVES.with(|shelves| {
            let Shelf { first, bytes } = &shelves[class];
            if first.get().is_null() {
                return unsafe { System.alloc(whole) };
            }
            bytes.set(bytes.get() - whole.size());
            first.replace(unsafe { first.get().cast::<*mut u8>().read() })
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((class, whole)) = class(layout.size(), layout.align()) else {
            return unsafe { System.dealloc(block, layout) };
        };
        SHELVES.with(|shelves| {
            let Shelf { first, bytes } = &shelves[class];
            if bytes.get() >= KEPT_BYTES {
                return unsafe { System.dealloc(block, whole) };
            }
            bytes.set(bytes.get() + whole.size());
            unsafe { block.cast::<*mut u8>().write(first.replace(block)) }
        })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if class(layout.size(), layout.align()).is_none() {
            return unsafe { System.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| class(size, layout.align())) {
            [None, None] => unsafe { System.realloc(block, layout, size) },
            [old, new] if old == new => block,
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_is_the_least_that_holds_its_block() {
        let largest = GRAIN << (CLASSES - 1);
        for size in 1..=largest {
            let (_, whole) = class(size, 1).unwrap();
            assert_eq!(whole.size(), size.next_power_of_two().max(GRAIN));
        }
        assert_eq!(class(largest + 1, 1), None);
        assert_eq!(class(2 * GRAIN, 2 * GRAIN), None);
    }

    /// The tests of this program run on the allocator too.
    #[test]
    fn blocks_keep_their_bytes_through_every_class_and_come_back_zeroed() {
        let mut bytes = Vec::new();
        for length in (0..18).map(|power| (1 << power) + 1) {
            drop(std::hint::black_box(vec![0xff_u8; length]));
            assert!(vec![0_u8; length].iter().all(|&byte| byte == 0));
            bytes.extend((bytes.len()..length).map(|at| at as u8));
        }
        while !bytes.is_empty() {
            bytes.truncate(bytes.len() / 3);
            bytes.shrink_to_fit();
            assert!(bytes.iter().enumerate().all(|(at, &it)| it == at as u8));
        }
    }
}
