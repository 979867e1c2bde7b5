//! Gives a module's findings their fixes.

use shadelog_facts::{Edit, Location, Node};
use shadelog_rules::Analysis;

use super::findings::{Job, stopped_on};
use crate::diagnostic::Diagnostic;

/// Gives the findings, which point at `nodes`, their fixes. This comes last, so that no fix takes
/// from the budget of a lint. Returns the faults of the rules for fixes.
pub(super) fn add<'r>(
    job: &Job<'r>,
    analysis: &mut Analysis<'r>,
    mut nodes: &[Node],
    found: &mut [Diagnostic],
) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    // What a line with an error seems to say is a guess.
    let errors = analysis.module().errors.iter();
    let broken = Vec::from_iter(
        errors
            .filter_map(|it| it.location.as_ref())
            .map(whole_lines),
    );
    let is_sound = |edit: &Edit| {
        let Location { source, span, .. } = &edit.at;
        let meets = |it: &Location| {
            it.span.start <= span.start.max(span.end.saturating_sub(1)) && span.start <= it.span.end
        };
        !(broken.iter()).any(|it| it.source.name == source.name && meets(it))
    };
    for alike in found.chunk_by_mut(|a, b| a.rule == b.rule) {
        let own;
        (own, nodes) = nodes.split_at(alike.len());
        let Some(lint) = job.ruleset.rules.lint(&alike[0].rule) else {
            continue;
        };
        match analysis.fixes(lint, own) {
            Ok(fixes) if fixes.is_empty() => {}
            Ok(fixes) => {
                for (one, node) in alike.iter_mut().zip(own) {
                    let all = fixes.get(node).into_iter().flatten();
                    let here = all.filter(|fix| one.place.file() == Some(fix.file()));
                    let sound = here.filter(|fix| fix.edits.iter().all(is_sound));
                    one.fixes = sound.cloned().collect();
                }
            }
            Err(_) if analysis.database().ran_out() => {
                analysis.database_mut().set_row_limit(job.row_limit);
            }
            Err(stopped) => faults.push(stopped_on(job.file, *stopped)),
        }
    }
    faults
}

fn whole_lines(at: &Location) -> Location {
    let text = &at.source.text;
    let start = text[..at.span.start]
        .rfind(['\n', '\r'])
        .map_or(0, |it| it + 1);
    let rest = text[at.span.end..].find(['\n', '\r']);
    Location {
        span: start..rest.map_or(text.len(), |it| at.span.end + it),
        ..at.clone()
    }
}
