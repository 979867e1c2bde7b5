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
        let declared = |subject: &Subject, offset| {
            subject.find_at(offset, Wanted::NONE, |module| {
                let mentions =
                    mentions_at(&module, name, offset).filter(|it| it.declared.is_some());
                mentions.min_by_key(|it| it.at.span.len())?.declared
            })
        };
        let found = declared(&subject, word.start);
        let statement = source.text[..word.start].rsplit(';').next()?;
        let is_wgsl = matches!(subject.document, Document::Wgsl(_));
        if found.is_some() || !is_wgsl || !statement.contains("import") {
            return found;
        }
        // An import is followed only when its name is used, so use it.
        let text = format!("{}\nconst_assert {};", source.text, &source.text[word]);
        let used_at = text.rfind(' ')? + 1;
        declared(&self.subject_with(name, text).ok()?, used_at)
    }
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
