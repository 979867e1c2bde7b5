//! Applies fixes in memory, and keeps only those that an analysis of the result bears out.

mod check;
mod diff;
mod edits;
mod files;
mod rounds;
mod subject;

pub use diff::diff;
pub use edits::apply;
pub use files::{Fixer, Rewritten, Tally};
pub use rounds::Fixed;
pub use shadelog_facts::{Edit, Fix, Safety};
