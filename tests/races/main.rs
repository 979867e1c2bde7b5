//! The race analysis, against an interpreter that runs every invocation.

mod interpreter;
mod repairs;
mod verdicts;
mod witness;

#[path = "../common/mod.rs"]
mod common;

use shadelog::{Analyzer, Diagnostic};
use shadelog_interpreter::{Kernel, Race, random};

const RACES: [&str; 4] = [
    "workgroup_race",
    "storage_race",
    "wrong_barrier",
    "non_atomic_shared_update",
];

/// The seeds of random kernels. `PROPTEST_CASES` asks for more.
fn seeds(count: u32) -> std::ops::Range<u64> {
    0..common::seeded(count).cases.into()
}

/// What keeps a kernel from being proved.
fn objections(analyzer: &Analyzer, text: &str) -> Vec<Diagnostic> {
    let report = analyzer.analyze_text("kernel.wgsl", text);
    let objects = |it: &&Diagnostic| {
        assert_ne!(
            it.severity(),
            shadelog::Severity::Error,
            "{text}\n{}",
            it.message()
        );
        RACES.contains(&it.rule()) || matches!(it.rule(), "race_unproven" | "not_analysed")
    };
    report
        .diagnostics()
        .iter()
        .filter(objects)
        .cloned()
        .collect()
}

fn analyzer() -> Analyzer {
    Analyzer::new().enable("race_unproven")
}

/// A race of a random kernel, for one of several hosts.
fn race_in(text: &str) -> Option<Race> {
    let kernel = Kernel::new(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    let mut outcomes =
        random::outcomes(&kernel).map(|it| it.unwrap_or_else(|fault| panic!("{text}\n{fault:?}")));
    outcomes.find_map(|it| it.races.into_iter().next())
}
