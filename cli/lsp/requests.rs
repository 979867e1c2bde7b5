//! The answers to what an editor asks about a place.

use std::sync::Arc;

use lsp_types::{
    Hover, HoverContents, Location, MarkupContent, MarkupKind, TextDocumentPositionParams,
};
use shadelog_datalog::{Layer, Program, Relation};
use shadelog_driver::diagnostic::Place;
use shadelog_driver::session::{Role, Session};
use shadelog_driver::text::{escape_lines, word_at};
use shadelog_facts::Source;
use shadelog_rules::Places;

use super::convert::{self, Converter};
use super::hover;
use crate::commands::rules;

/// Answers from a session, in the protocol's terms.
pub struct Answerer<'a> {
    pub session: &'a mut Session,
    pub converter: Converter<'a>,
}

impl Answerer<'_> {
    pub fn hover(&mut self, at: &TextDocumentPositionParams, kind: MarkupKind) -> Option<Hover> {
        let (source, role, offset) = self.cursor(at)?;
        let (value, span) = if role == Role::Rules {
            let word = word_at(&source.text, offset, is_in_rule_name)?;
            let rules = self.session.rules_around(&source.name);
            let (program, name) = (rules.program(), source.text[word.clone()].trim_matches('.'));
            let page = match relation_at(program, &source, offset) {
                Some(relation) => rules::relation_page(program, relation),
                None => rules::type_page(program.types().find(|it| it.name() == name)?),
            };
            (escape_lines(&rules::join(page)), word)
        } else {
            let found = self.session.hover(&source.name, offset)?;
            (
                hover::text(&found, &kind, &mut self.converter.lines),
                found.at.span,
            )
        };
        Some(Hover {
            contents: HoverContents::Markup(MarkupContent { kind, value }),
            range: Some(convert::range(self.converter.lines.index(&source), &span)),
        })
    }

    pub fn definition(&mut self, at: &TextDocumentPositionParams) -> Option<Location> {
        let (source, role, offset) = self.cursor(at)?;
        let declared = if role == Role::Rules {
            let rules = self.session.rules_around(&source.name);
            // The built-in rules are in no file of the user's.
            let relation = relation_at(rules.program(), &source, offset)
                .filter(|it| it.layer() == Layer::User)?;
            Places::new(rules.program().sources()).locate(relation.span())
        } else {
            self.session.definition(&source.name, offset)?
        };
        self.converter.location(&Place::At(declared))
    }

    fn cursor(&mut self, at: &TextDocumentPositionParams) -> Option<(Arc<Source>, Role, usize)> {
        let (source, role) = self.session.text(&convert::name(&at.text_document.uri))?;
        let offset = convert::offset(self.converter.lines.index(source), at.position);
        Some((Arc::clone(source), role, offset))
    }
}

fn is_in_rule_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.?".contains(character)
}

/// The relation that is named at `offset`. Without brackets after it, a name is a variable's.
fn relation_at<'p>(program: &'p Program, source: &Source, offset: usize) -> Option<Relation<'p>> {
    let word = word_at(&source.text, offset, is_in_rule_name)?;
    source.text[word.end..].trim_start().strip_prefix('(')?;
    let name = source.text[word].trim_start_matches('.');
    let is_own =
        |it: &Relation| it.name() == name && program.source(it.span().file).name == source.name;
    program
        .relations()
        .find(is_own)
        .or_else(|| program.relation_named(name))
}
