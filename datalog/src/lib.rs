//! A Datalog engine with proofs.

mod suggest;
mod symbols;

pub use suggest::nearest;
pub use symbols::{Symbol, Symbols};
