//! Errors that may come of how we put a shader together, and not of the shader.

use shadelog_facts::Location;
use shadelog_rules::{Basis, Detail};
use shadelog_source::Value;

use super::{Subject, Timings};
use crate::diagnostic::{Diagnostic, Extent, INVALID_INPUT, Place};
use crate::input::Document;
use crate::outcome::Failure;
use crate::project::assembly::is_macro_like;
use crate::project::{Defines, ProjectHost};

const HOW_TO_SET: &str =
    "list the flags under [flag_sets] in shadelog.toml, or run `shadelog init`";

impl Subject<'_> {
    /// If the file is part of other shaders, lets those say whether it is valid, in place of what
    /// was `found` of it alone.
    pub(super) fn judge_within_wholes(
        &self,
        found: &mut Vec<Diagnostic>,
        detail: Option<Detail>,
        timings: &Timings,
    ) {
        /// Each of the others is analysed as an input of its own.
        const MOST_WHOLES: usize = 3;
        let (workspace, name) = (self.workspace, self.document.name());
        let wholes = workspace.wholes(&self.project, &self.file);
        let open = |file| {
            let document = Document::Wgsl(workspace.files.text(&file).ok()?);
            Subject::new(workspace, file, document).ok()
        };
        let wholes: Vec<_> = wholes
            .into_iter()
            .take(MOST_WHOLES)
            .filter_map(open)
            .collect();
        let needs_no_whole =
            |it: &Diagnostic| !(it.is_refusal() || it.extent.is_some() || it.needs_all_flag_sets());
        let Some(first) = wholes.first() else {
            if let Some(template) = workspace.template_around(&self.file) {
                found.retain(needs_no_whole);
                let reason =
                    format!("this file is not validated: it is part of the template `{template}`");
                found.push(Diagnostic::not_analysed(
                    Place::File(name.to_owned()),
                    Extent::Part,
                    reason,
                ));
            }
            return;
        };
        found.retain(needs_no_whole);
        for whole in &wholes {
            let (theirs, _) = whole.alone(detail, timings);
            found.extend(
                theirs
                    .into_iter()
                    .filter(|it| it.place.file() == Some(name)),
            );
        }
        if !workspace.files.is_imported(name) {
            let reason = format!(
                "this file is not validated: it is part of `{}`, which leaves it out under these flags",
                first.document.name()
            );
            let notice =
                Diagnostic::not_analysed(Place::File(name.to_owned()), Extent::Part, reason);
            found.push(notice.with_help(HOW_TO_SET));
        }
    }

    /// Takes back the syntax errors at words that a program replaces, as it may with any text.
    pub(super) fn doubt_placeholders(&self, found: &mut Vec<Diagnostic>) {
        let mut has_any = false;
        for error in found.iter_mut().filter(|it| it.rule == INVALID_INPUT) {
            let word = error.place.location().map_or("", Location::text);
            let is_word = word.chars().all(|c| c == '_' || c.is_alphanumeric());
            if is_word
                && is_macro_like(word)
                && error.message.starts_with("expected ")
                && let Some(host) = self.workspace.evidence(&self.file, word).host
            {
                let reason = format!("this is not analysed: `{host}` seems to replace `{word}`");
                *error = Diagnostic::not_analysed(error.place.clone(), Extent::Part, reason);
                has_any = true;
            }
        }
        // The text may be an `enable`.
        found.retain(|it| !(has_any && it.basis() == Some(Basis::Directive)));
    }

    /// Takes back the errors that go away when the flags that nobody has configured are on: the
    /// host may never build the shader without them.
    pub(super) fn doubt_errors(
        &self,
        nth: usize,
        defines: &Defines,
        host: &ProjectHost,
        found: &mut [Diagnostic],
    ) {
        let unset = host.unset_flags();
        if unset.is_empty() || !found.iter().any(Diagnostic::is_refusal) {
            return;
        }
        let all_on = with_all_on(defines, unset.into_iter().map(|(name, _)| name));
        let (Ok(then) | Err(Failure(then)), host) =
            self.run(nth, &all_on, None, &Timings::default());
        let log = host.log();
        for error in found.iter_mut().filter(|it| it.is_refusal()) {
            let is_read = |at: &Location| log.shaders.iter().any(|it| it.text.draws_on(at));
            let is_same = |other: &Diagnostic| other.is_refusal() && other.place == error.place;
            if error.place.location().is_some_and(is_read) && !then.iter().any(is_same) {
                let reason = format!(
                    "this is not analysed, as it needs a flag that is not set: {}",
                    error.message
                );
                *error = Diagnostic::not_analysed(error.place.clone(), Extent::Part, reason)
                    .with_help(HOW_TO_SET);
            }
        }
    }

    /// The errors that arise once the flags that nobody has configured are on. A fix must not add
    /// to those, as the host may well build the shader so.
    pub(super) fn errors_with_all_on(
        &self,
        nth: usize,
        defines: &Defines,
        host: &ProjectHost,
    ) -> Vec<Diagnostic> {
        let mut unset = Vec::from_iter(host.unset_flags().into_iter().map(|(name, _)| name));
        unset.extend(host.log().off.iter().cloned());
        unset.retain(|name| !(defines.contains_key(name) || self.project.config.sets(name)));
        if unset.is_empty() {
            return Vec::new();
        }
        let all_on = with_all_on(defines, unset);
        let (Ok(mut found) | Err(Failure(mut found)), _) =
            self.run(nth, &all_on, None, &Timings::default());
        found.retain(Diagnostic::is_refusal);
        for error in &mut found {
            error.fixes.clear();
            error.flag_sets.insert(String::new());
        }
        found
    }

    /// Says which of the flags that the file tests were never tried.
    pub(super) fn untried_flags(&self, mut unset: Vec<(String, Location)>) -> Option<Diagnostic> {
        const MOST_NAMED: usize = 4;
        unset.retain(|(_, at)| at.source.name == self.document.name());
        let first = unset
            .iter()
            .map(|(_, at)| at)
            .min_by_key(|at| at.span.start)?;
        let mut names: Vec<_> = unset.iter().map(|(name, _)| format!("`{name}`")).collect();
        names.sort();
        names.dedup();
        let others = names.len().saturating_sub(MOST_NAMED);
        names.truncate(MOST_NAMED);
        names.extend((others > 0).then(|| format!("{others} more")));
        let reason = format!(
            "the branches for flags that nothing sets are not analysed: {}",
            names.join(", ")
        );
        let notice = Diagnostic::not_analysed(Place::At(first.clone()), Extent::Part, reason);
        Some(notice.with_help(HOW_TO_SET))
    }
}

fn with_all_on(defines: &Defines, flags: impl IntoIterator<Item = String>) -> Defines {
    let mut all_on = defines.clone();
    all_on.extend(flags.into_iter().map(|name| (name, Value::Bool(true))));
    all_on
}
