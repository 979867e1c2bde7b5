//! A relation whose rows are findings.

use shadelog_datalog::{Relation, RelationId};

use crate::Severity;

/// A relation with an `@[lint]`.
#[derive(Clone, Copy)]
pub struct Lint<'r> {
    pub(crate) relation: Relation<'r>,
}

/// What a lint's findings rest on, where that matters to a shader whose text is partly guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A compiler refuses the shader.
    Validity,
    /// A compiler refuses the shader, as it lacks a directive.
    Directive,
    /// Sizes and counts, which the host may supply.
    Sizes,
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

    /// Whether a finding counts only if it arises under every set of flags.
    pub fn needs_all_flag_sets(self) -> bool {
        // Rule files of the first release could say so by their lint's name alone.
        let by_name = || self.name().starts_with("unused_");
        self.setting("flag_sets")
            .map_or_else(by_name, |sets| sets == "all")
    }

    /// Whether it is silent in a file that other modules import, as it cannot see all of them.
    pub fn skips_libraries(self) -> bool {
        self.setting("libraries") == Some("skip")
    }

    /// What its findings rest on.
    pub fn basis(self) -> Option<Basis> {
        match self.setting("basis")? {
            "validity" => Some(Basis::Validity),
            "directive" => Some(Basis::Directive),
            "sizes" => Some(Basis::Sizes),
            _ => None,
        }
    }

    /// Whether it runs once on the summaries of a project's modules, instead of on each module.
    pub fn sees_project(self) -> bool {
        crate::scopes::is_project_lint(self.relation)
    }

    /// Whether what it points at could be taken out, which an editor shows by dimming it.
    pub fn marks_unnecessary(self) -> bool {
        self.setting("tag") == Some("unnecessary")
    }

    /// Whether a fix is refused if it brings a new finding of this lint.
    pub fn vetoes_fixes(self) -> bool {
        self.severity() == Severity::Error || self.setting("vetoes") == Some("fixes")
    }

    /// The release that added it, unless that was the first.
    pub fn since(self) -> Option<&'r str> {
        self.setting("since")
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
