//! Turns a file into shader texts, each with a map back to what its author typed.

mod builder;
pub mod holes;
mod mapped;
mod outline;
mod skipped;
pub mod strings;
pub mod templates;

pub use builder::Builder;
pub use mapped::{Fit, Mapped};
pub use skipped::{Extent, Skipped};
