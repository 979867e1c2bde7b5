//! The command line, driven as a real process.

mod built_in_lints;
#[path = "../common/mod.rs"]
mod common;
mod configuration;
mod docs;
mod formats;
mod inputs;
mod inquiries;
mod kernels;
mod levels;
mod lint_tests;
mod lsp;
mod programs;
mod sandbox;
mod wesl;
