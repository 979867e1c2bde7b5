//! The command line, driven as a real process.

mod configuration;
mod docs;
mod formats;
mod inputs;
mod levels;
mod lint_tests;
mod lsp;
mod sandbox;
mod wesl;
