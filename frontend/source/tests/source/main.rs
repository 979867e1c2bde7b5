//! Texts go in, and texts with their places come out.

mod maps;
mod strings;
mod templates;
