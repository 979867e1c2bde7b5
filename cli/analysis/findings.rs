//! Runs the enabled lints on a module, and gives their findings places.

use shadelog_facts::InputError;
use shadelog_rules::{Analysis, Detail, Lint, Story};

use super::Timings;
use crate::diagnostic::{Diagnostic, Note, Place};
use crate::project::Level;

/// The findings of `lints` in `file`, with as much of their stories as `detail` asks for, if any.
pub fn collect<'r>(
    lints: impl Iterator<Item = (Lint<'r>, Level)>,
    analysis: &mut Analysis<'r>,
    file: &str,
    detail: Option<Detail>,
) -> Result<Vec<Diagnostic>, Box<InputError>> {
    let mut diagnostics = Vec::new();
    for (lint, level) in lints {
        for finding in analysis.findings(lint)? {
            let story = match detail {
                Some(detail) => analysis.story(finding.fact, detail)?,
                None => Story::default(),
            };
            let place = |node| Place::within(file, analysis.module().locate(node));
            let note = |note: shadelog_rules::Note| Note {
                place: place(note.at),
                message: note.message,
            };
            diagnostics.push(Diagnostic {
                rule: finding.lint.to_owned(),
                severity: level.apply(finding.severity).unwrap_or(finding.severity),
                label: finding.label,
                help: story.help.or(finding.help),
                notes: story.notes.into_iter().map(note).collect(),
                omitted: story.omitted,
                ..Diagnostic::invalid(place(finding.at), finding.message)
            });
        }
    }
    Ok(diagnostics)
}

/// Charges `timings` with each rule that has run.
pub fn charge(database: &shadelog_datalog::Database, timings: &Timings) {
    let program = database.program();
    for (id, cost) in database.costs() {
        let rule = program.rule(id);
        let file = program.source(rule.span().file);
        let (line, _) = file.position(rule.span().start);
        let words = format!("{} ({}:{line})", rule.head().name(), file.name);
        timings.charge(words, cost.time, cost.rows);
    }
}
