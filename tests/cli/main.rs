//! The command line, driven as a real process.

mod across;
mod api;
mod baselines;
mod built_in_lints;
#[path = "../common/mod.rs"]
mod common;
mod configuration;
mod docs;
mod explain;
mod fixes;
mod fixes_in_sources;
mod fixes_keep_meaning;
mod formats;
mod helps;
mod inputs;
mod kernels;
mod language;
mod later_lints;
mod levels;
mod lint_tests;
mod lsp;
mod machine;
mod programs;
mod races;
mod releases;
mod sandbox;
mod sarif;
mod skipped;
mod sources;
mod strings;
mod wesl;
