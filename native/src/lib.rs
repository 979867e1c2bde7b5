//! What the driver and the commands need of a machine: files, threads and the standard streams.
//!
//! `os` has them from an operating system. `javascript` gives the same items in WebAssembly.

#[cfg_attr(target_family = "wasm", path = "javascript/mod.rs")]
mod os;

pub use os::*;

/// A standard stream that is written to.
#[derive(Clone, Copy)]
pub enum Stream {
    /// Standard output.
    Output = 1,
    /// Standard error.
    Error = 2,
}
