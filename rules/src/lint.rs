//! A relation whose rows are findings.

use shadelog_datalog::{Relation, RelationId};

use crate::Severity;

/// A relation with an `@[lint]`.
#[derive(Clone, Copy)]
pub struct Lint<'r> {
    pub(crate) relation: Relation<'r>,
}

impl<'r> Lint<'r> {
    /// `relation` as a lint, if it is one.
    pub fn of(relation: Relation<'r>) -> Option<Self> {
        let is_lint = relation.is_public() && relation.annotation("lint").is_some();
        is_lint.then_some(Self { relation })
    }

    /// Its relation's id.
    pub fn id(self) -> RelationId {
        self.relation.id()
    }

    /// Its relation.
    pub fn relation(self) -> Relation<'r> {
        self.relation
    }

    /// Its name, which no other lint has.
    pub fn name(self) -> &'r str {
        self.relation.name()
    }

    /// Its page, in Markdown.
    pub fn doc(self) -> &'r str {
        self.relation.doc()
    }

    /// The first paragraph of its page, on one line.
    pub fn summary(self) -> String {
        summary(self.doc())
    }

    /// The severity that it declares.
    pub fn severity(self) -> Severity {
        self.setting("severity")
            .and_then(Severity::from_word)
            .unwrap_or(Severity::Warning)
    }

    /// Whether it runs without being asked for.
    pub fn is_on_by_default(self) -> bool {
        self.setting("default") != Some("off")
    }

    /// The text of `key = "…"` in its annotation, placeholders and all.
    pub fn setting(self, key: &str) -> Option<&'r str> {
        Some(self.relation.annotation("lint")?.argument(key)?.text)
    }
}

/// The first paragraph of a doc comment, on one line.
pub fn summary(doc: &str) -> String {
    let lines = doc.lines().take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}
