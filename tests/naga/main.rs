//! naga IR, from files and from memory.

mod api;
mod compact;
mod damage;
mod emits;
mod facts;
mod files;
mod handles;
mod support;
mod uniformity;
