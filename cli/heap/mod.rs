//! Where memory comes from. This is the project's only unsafe code; `docs/performance.md` says what
//! each half gains.

#![allow(unsafe_code)]

mod cache;
mod pages;

pub use pages::{prepare_main_thread, prepare_worker};

#[global_allocator]
static ALLOCATOR: cache::Cached = cache::Cached;
