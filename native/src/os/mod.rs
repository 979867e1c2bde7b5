//! The machine, from an operating system.

mod disk;
mod process;
#[cfg(feature = "write")]
mod staged;
mod threads;

pub use disk::Disk;
pub use process::{leave, stdin, variable};
#[cfg(feature = "write")]
pub use staged::Staged;
pub use threads::{Threads, thread_count};
