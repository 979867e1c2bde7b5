//! Checks that a lint of the whole project meets its modules only in their summaries.

use std::collections::HashSet;

use shadelog_datalog::{Diagnostic, Program, Relation};

/// Whether `relation` is a lint that sees the whole project.
pub fn is_project_lint(relation: Relation) -> bool {
    let scope = relation
        .annotation("lint")
        .and_then(|it| it.argument("scope"));
    scope.is_some_and(|it| it.text == "project")
}

/// Whether each module's rows of `relation` go to its project.
pub fn is_summary(relation: Relation) -> bool {
    relation.annotation("summary").is_some()
}

/// What `start` reads, short of what only the relations that pass `is_end` do. Each comes with the
/// relation that reads it.
pub fn reads<'p>(
    start: Relation<'p>,
    is_end: impl Fn(Relation) -> bool,
) -> Vec<(Relation<'p>, Relation<'p>)> {
    let (mut seen, mut pending, mut found) = (HashSet::new(), vec![start], Vec::new());
    while let Some(reader) = pending.pop() {
        for read in reader.reads().filter(|it| seen.insert(it.id())) {
            found.push((read, reader));
            pending.extend((!is_end(read)).then_some(read));
        }
    }
    found
}

/// Every mistake in how the summaries and the lints of `program` read one another.
pub fn check(program: &Program) -> Vec<Diagnostic> {
    let has_project_lints = program.relations().any(is_project_lint);
    let mut errors = Vec::new();
    for relation in program.relations() {
        if is_summary(relation) {
            errors.extend(plain(relation));
        }
        if is_project_lint(relation) {
            errors.extend(reads_only_summaries(relation));
        }
        let is_lint = relation.annotation("lint").is_some() && !is_project_lint(relation);
        if has_project_lints && (is_lint || is_summary(relation)) {
            errors.extend(reads_no_project(relation));
        }
    }
    errors
}

/// A project is given the rows of a summary, and must have no cause to add to them.
fn plain(summary: Relation) -> Option<Diagnostic> {
    let what = match () {
        () if summary.is_recursive() => "recursive",
        () if summary.is_equivalence() => "an `eqrel`",
        () if ["demand", "given"]
            .iter()
            .any(|it| summary.annotation(it).is_some()) =>
        {
            "on demand"
        }
        () if is_project_lint(summary) => "a lint of the project",
        () => return None,
    };
    let error = Diagnostic::error(summary.span(), format!("a summary cannot be {what}"));
    Some(error.help("derive its rows in another relation, and copy them to the summary"))
}

/// The error if `lint`, or a query of a project, reads the facts of a module.
pub fn reads_only_summaries(lint: Relation) -> Option<Diagnostic> {
    // The schema is the first source.
    let is_fact = |relation: Relation| relation.span().file == 0;
    let is_local = |it: Relation| !is_summary(it) && it.layer() != lint.layer();
    let has_facts =
        |it: Relation| is_fact(it) || reads(it, is_summary).iter().any(|it| is_fact(it.0));
    let found = reads(lint, |it| is_summary(it) || is_local(it));
    let (read, reader) =
        (found.into_iter()).find(|&(it, _)| is_fact(it) || (is_local(it) && has_facts(it)))?;
    let (name, read) = (lint.name(), read.name());
    let message = format!("`{name}` sees the whole project, but `{read}` is about one module");
    let error = Diagnostic::error(lint.span(), message).help(format!(
        "read `{read}` in a relation that is marked `@[summary]`"
    ));
    Some(match reader.id() == lint.id() {
        true => error,
        false => error.related(reader.span(), "this reads it"),
    })
}

fn reads_no_project(relation: Relation) -> Option<Diagnostic> {
    let found = reads(relation, |it| it.layer() != relation.layer());
    let (lint, _) = found.into_iter().find(|&(it, _)| is_project_lint(it))?;
    let (name, lint) = (relation.name(), lint.name());
    let message = format!("`{name}` is about one module, but `{lint}` sees the whole project");
    Some(Diagnostic::error(relation.span(), message))
}
