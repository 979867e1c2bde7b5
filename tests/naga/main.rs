//! naga IR, from files and from memory.

mod api;
#[path = "../common/mod.rs"]
mod common;
mod compact;
mod damage;
mod emits;
mod facts;
mod files;
mod handles;
mod support;
mod uniformity;
