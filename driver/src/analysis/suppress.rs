//! Applies the levels that a shader sets for itself.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use shadelog_facts::{Location, Suppression};

use crate::diagnostic::{Diagnostic, Place, Severity, UNKNOWN_LINT};
use crate::project::{Level, Ruleset, unknown_lint};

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
            .sort_by_key(|next| Reverse(next.range.span.start));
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
    /// For each lint, those that have started.
    open: HashMap<&'a str, BinaryHeap<Open<'a>>>,
}

/// The length, end and level of a suppression. The shortest sorts highest.
type Open<'a> = Reverse<(usize, usize, &'a str)>;

impl Sweep<'_> {
    /// The level of `lint` where `at` starts, which is not before any place asked about earlier.
    fn level(&mut self, lint: &str, at: &Location) -> Option<Level> {
        let offset = at.span.start;
        while let Some(next) = self.ahead.pop_if(|next| next.range.span.start <= offset) {
            let Suppression {
                lint,
                severity,
                range,
            } = next;
            let open = self.open.entry(lint.text()).or_default();
            open.push(Reverse((range.span.len(), range.span.end, severity)));
        }
        let open = self.open.get_mut(lint)?;
        loop {
            match *open.peek()? {
                Reverse((_, end, severity)) if end > offset => return Level::from_word(severity),
                _ => open.pop(),
            };
        }
    }
}
