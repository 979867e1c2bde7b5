//! From a name in a shader to its declaration.

use shadelog_facts::{Location, Mention, Module, Wanted};

use super::Session;
use crate::analysis::Subject;
use crate::input::Document;
use crate::text::word_at;

impl Session {
    /// Where the name at `offset` in the open shader `name` is declared.
    pub fn definition(&self, name: &str, offset: usize) -> Option<Location> {
        let (subject, source) = self.subject(name).ok()?;
        // The cursor may stand just after the name.
        let word = word_at(&source.text, offset, |it| it == '_' || it.is_alphanumeric())?;
        let module = lower(&subject, word.start)?;
        let declared = |module: &Module, offset| {
            let mentions = mentions_at(module, name, offset);
            let named = mentions.filter_map(|it| Some((it.at.span.len(), it.declared?)));
            named
                .min_by_key(|&(length, _)| length)
                .map(|(_, declared)| declared)
        };
        let found = declared(&module, word.start);
        let line = source.text[..word.start].rsplit(['\n', '\r', ';']).next()?;
        if found.is_some()
            || !line.contains("import")
            || !matches!(subject.document, Document::Wgsl(_))
        {
            return found;
        }
        // An import is followed only when its name is used, so use it.
        let text = format!("{}\nconst_assert {};", source.text, &source.text[word]);
        let used_at = text.rfind(' ')? + 1;
        declared(
            &lower(&self.subject_with(name, text).ok()?, used_at)?,
            used_at,
        )
    }
}

fn lower(subject: &Subject, offset: usize) -> Option<Module> {
    let lower = || subject.lower_despite_errors(Some(offset..offset), Wanted::NONE);
    subject.shielded(lower).ok()
}

/// The mentions of `module` that hold the byte at `offset` of `file`.
pub(super) fn mentions_at(
    module: &Module,
    file: &str,
    offset: usize,
) -> impl Iterator<Item = Mention> {
    let all = module.origin.mentions().into_iter();
    all.filter(move |it| it.at.span.contains(&offset) && it.at.source.name == file)
}
