//! What the driver needs of an operating system: files and threads.

mod disk;
mod threads;

pub use disk::Disk;
pub use threads::{Threads, thread_count};
