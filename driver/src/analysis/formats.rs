//! Says which of the lints that were asked for cannot apply to an input.

use shadelog_datalog::Layer;
use shadelog_facts::Format;
use shadelog_rules::{Formats, Lint, Rules, title};

use super::Subject;
use crate::diagnostic::{Diagnostic, Extent, Place};
use crate::input::Document;

impl Document {
    /// The format of its modules.
    pub fn format(&self) -> Format {
        match self {
            Self::Wgsl(_) | Self::Host(..) => Format::Wgsl,
            Self::Naga(..) => Format::Naga,
            Self::SpirvText(_) | Self::SpirvBinary { .. } => Format::Spirv,
        }
    }
}

impl Subject<'_> {
    /// A notice for each lint that runs by its name or from a user's file, and has no meaning here.
    pub(super) fn inapplicable_lints(&self) -> Vec<Diagnostic> {
        let levels = &self.workspace.levels;
        let ruleset = self.workspace.ruleset(&self.project);
        let (Ok(ruleset), false) = (ruleset, levels.as_declared) else {
            return Vec::new();
        };
        let options = levels.enable.iter().chain(&levels.warn).chain(&levels.deny);
        let named = options.chain(self.project.config.requests.iter().map(|it| &it.lint));
        let is_asked = |lint: &Lint| {
            lint.relation().layer() == Layer::User || named.clone().any(|name| name == lint.name())
        };
        let enabled = ruleset.enabled().chain(ruleset.enabled_across());
        let asked = enabled.map(|(lint, _)| lint).filter(is_asked);
        asked
            .filter_map(|lint| notice(&ruleset.rules, lint, &self.document))
            .collect()
    }
}

fn notice(rules: &Rules, lint: Lint, document: &Document) -> Option<Diagnostic> {
    let (relation, format) = (lint.relation(), document.format());
    let formats = rules.formats(relation);
    if formats.contains(format) {
        return None;
    }
    let (name, here) = (lint.name(), title(format));
    let is_inferred = relation.layer() == Layer::User && Formats::declared(relation).is_none();
    let help = match rules.obstacle(relation, format).filter(|_| is_inferred) {
        Some(it) => format!("it reads `{}`, which has no rows for {here}", it.name()),
        None => format!("it applies to {formats}"),
    };
    let reason = format!("`{name}` was not checked: it does not apply to {here}");
    let place = Place::File(document.name().to_owned());
    Some(Diagnostic::not_analysed(place, Extent::Part, reason).with_help(help))
}
