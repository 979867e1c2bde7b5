//! Turns a file into shader texts, each with a map back to what its author typed.

mod builder;
mod mapped;
mod skipped;

pub use builder::Builder;
pub use mapped::{Fit, Mapped};
pub use skipped::{Extent, Skipped};
