//! Takes inputs through their front end and their project's rules, to diagnostics.

pub mod across;
mod batch;
mod doubts;
pub mod findings;
mod fixes;
mod flag_sets;
mod formats;
mod linking;
mod source_text;
mod subject;
mod suppress;
mod tallies;
mod timings;

pub use batch::{Batch, Run, load_rules, merge};
pub use linking::{Link, Product};
pub(crate) use subject::Aim;
pub use subject::Subject;
pub use tallies::Tallies;
pub use timings::{Phase, Timings};
