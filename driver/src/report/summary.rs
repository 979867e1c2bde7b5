//! The line that closes a report for people.

use std::fmt::Write;

use crate::analysis::Run;
use crate::baseline::Known;
use crate::diagnostic::Severity;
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
    line
}
