//! Texts go in, and texts with their places come out.

mod directives;
mod maps;
mod strings;
mod templates;
