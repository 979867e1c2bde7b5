//! The line that closes a report for people.

use std::fmt::Write;

use crate::analysis::Run;
use crate::baseline::Known;
use crate::diagnostic::{Diagnostic, Severity};
use crate::fix::{Safety, Tally};
use crate::text::{count, escape};

/// How many files `run` analysed, and what it found.
pub fn summary(run: &Run) -> String {
    if run.files == 0 {
        return "Found no shaders.".to_owned();
    }
    let tally = |(severity, noun)| {
        let found = run.diagnostics.iter();
        let number = found.filter(|one| one.severity == severity).count();
        (number > 0).then(|| count(number, noun))
    };
    let nouns = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Info, "info message"),
    ];
    let tallies = nouns.into_iter().filter_map(tally);
    let tallies = tallies.reduce(|a, b| a + ", " + &b);
    let analysed = match run.refused {
        0 => count(run.files, "file"),
        refused => format!("{} of {}", run.files - refused, count(run.files, "file")),
    };
    let mut line = format!(
        "Analysed {analysed}: {}.",
        tallies.as_deref().unwrap_or("no findings")
    );
    for sentence in run.tallies.sentences() {
        _ = write!(line, " {}", escape(&sentence));
    }
    let Known { hidden, gone } = run.known;
    if hidden + gone > 0 {
        _ = write!(line, " The baseline hides {}", count(hidden, "finding"));
        if gone > 0 {
            _ = write!(line, ", and can lose {gone} that went away");
        }
        line.push('.');
    }
    line + &fixes(run)
}

/// What was fixed, and what could be.
fn fixes(run: &Run) -> String {
    let mut words = String::new();
    let done = run.fixed.unwrap_or_default();
    if done.findings > 0 {
        let (findings, files) = (count(done.findings, "finding"), count(done.files, "file"));
        _ = write!(words, " Fixed {findings} in {files}.");
    }
    words += &unfixed(done);
    let fixable = |safety| {
        let safest = |one: &Diagnostic| one.fixes.iter().map(|fix| fix.safety).min();
        let found = run.diagnostics.iter();
        found.filter(|one| safest(one) == Some(safety)).count()
    };
    _ = match (fixable(Safety::Safe), fixable(Safety::Unsafe)) {
        (0, 0) => Ok(()),
        (safe, 0) => write!(words, " {safe} fixable with `--fix`."),
        (0, risky) => write!(words, " {risky} fixable with `--fix --unsafe-fixes`."),
        (safe, risky) => write!(
            words,
            " {safe} fixable with `--fix`, and {risky} more with `--unsafe-fixes`."
        ),
    };
    words
}

/// The sentences on what could not be fixed, each after a space.
pub fn unfixed(done: Tally) -> String {
    let mut words = String::new();
    if done.refused > 0 {
        let findings = count(done.refused, "finding");
        _ = write!(words, " No fix passed its check for {findings}.");
    }
    if done.cut_short > 0 {
        let files = count(done.cut_short, "file");
        _ = write!(words, " Fixing stopped at its limit in {files}.");
    }
    words
}
