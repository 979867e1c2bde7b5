//! Applies the levels that a shader sets for itself.

use std::collections::HashMap;

use shadelog_facts::{Location, Suppression};

use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::project::{Level, Ruleset, UNKNOWN_LINT, unknown_lint};

/// `findings` as `suppressions` leave them, and a warning for each that names no lint.
pub fn apply(
    suppressions: &[Suppression],
    mut findings: Vec<Diagnostic>,
    ruleset: &Ruleset,
) -> Vec<Diagnostic> {
    if suppressions.is_empty() {
        return findings;
    }
    let known = ruleset.lint_names();
    let severity = ruleset.unknown_lint.apply(Severity::Warning);
    let mut sweeps: HashMap<_, Sweep> = HashMap::new();
    for suppression in suppressions {
        let Suppression { lint, range, .. } = suppression;
        let unknown = unknown_lint(lint.text(), &Place::At(lint.clone()), &known);
        findings.extend(unknown.zip(severity).map(|(fault, severity)| Diagnostic {
            rule: UNKNOWN_LINT.to_owned(),
            severity,
            ..fault
        }));
        let sweep = sweeps.entry(range.source.name.as_str()).or_default();
        sweep.ahead.push(suppression);
    }
    for sweep in sweeps.values_mut() {
        sweep
            .ahead
            .sort_by_key(|next| std::cmp::Reverse(next.range.span.start));
    }

    findings.sort_by(|a, b| a.key().cmp(&b.key()));
    findings.retain_mut(|finding| {
        let level = finding.place.location().and_then(|at| {
            let sweep = sweeps.get_mut(at.source.name.as_str())?;
            sweep.level(&finding.rule, at)
        });
        let severity = level.unwrap_or(Level::On).apply(finding.severity);
        severity
            .map(|severity| finding.severity = severity)
            .is_some()
    });
    findings
}

/// Moves through one file's suppressions in step with its findings, so as not to compare all pairs.
#[derive(Default)]
struct Sweep<'a> {
    /// Those that start later, the next one last.
    ahead: Vec<&'a Suppression>,
    open: Vec<&'a Suppression>,
}

impl Sweep<'_> {
    /// The level of `lint` where `at` starts, which is not before any place asked about earlier.
    fn level(&mut self, lint: &str, at: &Location) -> Option<Level> {
        let offset = at.span.start;
        while let Some(next) = self.ahead.pop_if(|next| next.range.span.start <= offset) {
            self.open.push(next);
        }
        self.open.retain(|open| open.range.span.end > offset);
        let about_lint = self.open.iter().filter(|open| open.lint.text() == lint);
        let innermost = about_lint.min_by_key(|open| open.range.span.len())?;
        Level::from_word(innermost.severity)
    }
}
