//! Analyses many inputs at once.

use std::sync::Arc;

use shadelog_rules::Detail;

use super::progress::Progress;
use super::{Phase, Subject, Timings};
use crate::diagnostic::Diagnostic;
use crate::input::{Form, Input, Provenance};
use crate::outcome::Failure;
use crate::project::{Project, Workspace};
use crate::{report, workers};

/// A module with entry points may be a library too, which only a run over its importers can show.
const UNUSED_ITEMS: [&str; 4] = [
    "unused_function",
    "unused_global",
    "unused_type",
    "unused_binding",
];

/// Loads the rules of each input's project, tells of their warnings, and checks the lint names on
/// the command line. A project that fails to load is left for its inputs to report.
pub fn load_rules(workspace: &Workspace, inputs: &[Input]) -> Result<(), Failure> {
    let project = |input: &Input| workspace.project(&workspace.files.locate(&input.path).folder());
    let mut projects: Vec<Arc<Project>> = Vec::new();
    let mut complete = !inputs.is_empty();
    for found in inputs.iter().map(project) {
        match found {
            Ok(new) if !projects.iter().any(|old| Arc::ptr_eq(old, &new)) => projects.push(new),
            other => complete &= other.is_ok(),
        }
    }
    let (mut lints, mut warnings) = (Vec::new(), Vec::new());
    for project in &projects {
        match workspace.ruleset(project) {
            Ok(ruleset) => {
                lints.extend(ruleset.lint_names());
                warnings.extend_from_slice(&ruleset.warnings);
            }
            Err(_) => complete = false,
        }
    }
    if !warnings.is_empty() {
        report::aside(&merge(warnings));
    }
    match workspace.levels.unknown(&lints) {
        unknown if complete && !unknown.is_empty() => Err(unknown.into()),
        _ => Ok(()),
    }
}

/// The diagnostics of each input, or `None` for a walked file that turns out to be no module.
pub fn analyse_all(
    workspace: &Workspace,
    inputs: &[Input],
    detail: Option<Detail>,
    timings: &Timings,
) -> Vec<Option<Vec<Diagnostic>>> {
    if let [input] = inputs {
        return vec![analyse(workspace, input, detail, timings)];
    }
    let progress = Progress::new(inputs.len());
    let mut found = workers::map(inputs, |input| {
        let found = analyse(workspace, input, detail, timings);
        progress.advance();
        found
    });
    progress.finish();
    let has_other_users = |one: &Diagnostic| {
        UNUSED_ITEMS.contains(&one.rule.as_str())
            && one
                .place
                .file()
                .is_some_and(|file| workspace.files.is_imported(file))
    };
    for diagnostics in found.iter_mut().flatten() {
        diagnostics.retain(|one| !has_other_users(one));
    }
    found
}

fn analyse(
    workspace: &Workspace,
    input: &Input,
    detail: Option<Detail>,
    timings: &Timings,
) -> Option<Vec<Diagnostic>> {
    let document = timings.time(Phase::Read, || input.read());
    let doubtful = input.provenance == Provenance::Walked
        && Form::of(&input.path).is_some_and(Form::is_shared);
    if doubtful && !document.as_ref().is_ok_and(|document| document.is_module()) {
        return None;
    }
    let file = workspace.files.locate(&input.path);
    match document.and_then(|document| Subject::new(workspace, file, document)) {
        Ok(subject) => Some(subject.diagnostics(detail, timings)),
        Err(failure) => Some(failure.0),
    }
}

/// `diagnostics` in order of place, each once however many modules reach it.
pub fn merge(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    // The one that is kept is the most severe, and then the one with the shortest story.
    diagnostics.sort_by(|a, b| {
        let preference = |d: &Diagnostic| (std::cmp::Reverse(d.severity), d.omitted, d.notes.len());
        (a.key(), preference(a)).cmp(&(b.key(), preference(b)))
    });
    diagnostics.dedup_by(|repeat, kept| {
        let same = repeat.key() == kept.key();
        if same && repeat.flag_sets.is_empty() {
            kept.flag_sets.clear();
        } else if same && !kept.flag_sets.is_empty() {
            kept.flag_sets.append(&mut repeat.flag_sets);
        }
        same
    });
    diagnostics
}
