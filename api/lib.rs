#![doc = include_str!("../docs/api.md")]

mod analyzer;
mod naga_module;
mod report;

pub use analyzer::Analyzer;
pub use naga_module::{Unsound, check};
pub use report::{Diagnostic, Note, Place, Report, Severity};
