//! Runs the enabled lints on a module, and gives their findings places.

use std::sync::Arc;

use shadelog_facts::{InputError, Module, Node};
use shadelog_rules::{Analysis, Detail, Lint, Story};

use super::{Tallies, Timings, fixes, suppress};
use crate::diagnostic::{About, Diagnostic, Extent, Note, Place};
use crate::outcome::Failure;
use crate::project::{Level, Ruleset};

/// How a module is to be analysed.
pub(super) struct Job<'a> {
    pub ruleset: &'a Ruleset,
    /// The name of the file that it comes from.
    pub file: &'a str,
    pub row_limit: u32,
    pub detail: Option<Detail>,
    pub timings: &'a Timings,
    pub tallies: &'a Tallies,
}

/// The errors and the findings of `module`, as its suppressions leave them. A lint that is stopped
/// is named, and the others still run.
pub(super) fn of_module(job: &Job, mut module: Module) -> Vec<Diagnostic> {
    let ruleset = job.ruleset;
    ruleset.state_enabled(&mut module.facts);
    let analysis = Analysis::new(&ruleset.rules, &ruleset.selection, module);
    of_analysis(job, analysis, ruleset.enabled())
}

/// The same, for `lints` and rows that are ready for them.
pub(super) fn of_analysis<'r>(
    job: &Job<'r>,
    mut analysis: Analysis<'r>,
    lints: impl Iterator<Item = (Lint<'r>, Level)>,
) -> Vec<Diagnostic> {
    let Job {
        ruleset, timings, ..
    } = *job;
    analysis.database_mut().set_row_limit(job.row_limit);
    if timings.is_enabled() {
        analysis.database_mut().record_costs();
    }
    let (mut nodes, mut found, mut stops) = (Vec::new(), Vec::new(), Vec::new());
    for (lint, level) in lints {
        match of_lint(lint, level, &mut analysis, job.file, job.detail) {
            Ok(more) => {
                nodes.extend(more.iter().map(|&(node, _)| node));
                found.extend(more.into_iter().map(|(_, diagnostic)| diagnostic));
            }
            Err(stopped) => {
                let ran_out = analysis.database().ran_out();
                stops.push(stop(job.file, lint, *stopped, ran_out));
                // What it took must not starve the lints after it.
                analysis.database_mut().set_row_limit(job.row_limit);
            }
        }
        for tally in ruleset.rules.tallies(lint).filter(|_| !ruleset.is_bare) {
            job.tallies.add(tally, &mut analysis, job.file);
        }
    }
    if !ruleset.is_bare {
        stops.extend(fixes::add(job, &mut analysis, &nodes, &mut found));
    }
    timings.charge_rules(analysis.database());
    for (diagnostic, function) in found.iter_mut().zip(analysis.functions_around(&nodes)) {
        diagnostic.function = function.map(str::to_owned);
    }
    found.retain(|it| {
        let is_included = it
            .place
            .compiled_from()
            .is_some_and(|from| from.is_included);
        !(is_included && it.skips_libraries()) || ruleset.is_requested(&it.rule)
    });
    let module = analysis.module();
    let mut found = suppress::apply(&module.suppressions, found, ruleset);
    found.extend(Failure::refusal(job.file, module.errors.clone()).0);
    found.append(&mut stops);
    analysis.recycle();
    found
}

/// The findings of `lints` in `file`, with as much of their stories as `detail` asks for, if any.
/// For work that needs every verdict, this fails if a lint is stopped.
pub fn of_all<'r>(
    lints: impl Iterator<Item = (Lint<'r>, Level)>,
    analysis: &mut Analysis<'r>,
    file: &str,
    detail: Option<Detail>,
) -> Result<Vec<Diagnostic>, Box<InputError>> {
    let mut diagnostics = Vec::new();
    for (lint, level) in lints {
        let found = of_lint(lint, level, analysis, file, detail)?;
        diagnostics.extend(found.into_iter().map(|(_, diagnostic)| diagnostic));
    }
    Ok(diagnostics)
}

fn of_lint<'r>(
    lint: Lint<'r>,
    level: Level,
    analysis: &mut Analysis<'r>,
    file: &str,
    detail: Option<Detail>,
) -> Result<Vec<(Node, Diagnostic)>, Box<InputError>> {
    let (mut diagnostics, mut about) = (Vec::new(), None);
    for finding in analysis.findings(lint)? {
        let story = match detail {
            Some(detail) => analysis.story(finding.fact, detail)?,
            None => Story::default(),
        };
        let place = |node| Place::of(file, analysis.module(), node);
        let note = |note: shadelog_rules::Note| Note {
            place: place(note.at),
            message: note.message,
        };
        let about = about.get_or_insert_with(|| Arc::new(About::of(lint)));
        let diagnostic = Diagnostic {
            rule: finding.lint.to_owned(),
            lint: Some(Arc::clone(about)),
            severity: level.apply(finding.severity).unwrap_or(finding.severity),
            label: finding.label,
            help: story.help.or(finding.help),
            notes: story.notes.into_iter().map(note).collect(),
            omitted: story.omitted,
            ..Diagnostic::invalid(place(finding.at), finding.message)
        };
        diagnostics.push((finding.at, diagnostic));
    }
    Ok(diagnostics)
}

/// Says why `lint` has no verdict on `file`: it `ran_out` of its budget, or else a rule is faulty.
fn stop(file: &str, lint: Lint, stopped: InputError, ran_out: bool) -> Diagnostic {
    let fault = stopped_on(file, stopped);
    if !ran_out {
        return fault;
    }
    let reason = format!("`{}` was not checked: {}", lint.name(), fault.message);
    Diagnostic {
        help: fault.help,
        notes: fault.notes,
        ..Diagnostic::not_analysed(fault.place, Extent::Part, reason)
    }
}

/// A rule that was stopped, as a fault of the module `file`.
pub(super) fn stopped_on(file: &str, stopped: InputError) -> Diagnostic {
    let mut fault = Diagnostic::refusal(file, stopped);
    let place = std::mem::replace(&mut fault.place, Place::File(file.to_owned()));
    let message = "this rule was stopped".to_owned();
    fault.notes.insert(0, Note { message, place });
    fault
}
