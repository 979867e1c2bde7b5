//! The answers to what an editor asks about a place.

use std::collections::HashMap;
use std::sync::Arc;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionTriggerKind, Hover, HoverContents,
    Location, MarkupContent, MarkupKind, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use shadelog_datalog::{Layer, Program, Relation};
use shadelog_driver::diagnostic::Place;
use shadelog_driver::fix::{Edit, Safety};
use shadelog_driver::session::{Action, Purpose, Role, Session};
use shadelog_driver::text::{escape_lines, word_at};
use shadelog_facts::Source;
use shadelog_rules::Places;

use super::convert::{self, Converter};
use super::hover;
use crate::commands::rules;

/// The kind of the action that makes all safe fixes.
pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.shadelog");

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
                Some(relation) => rules::relation_page(&rules, relation),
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

    pub fn code_actions(&mut self, asked: &CodeActionParams) -> Option<Vec<CodeAction>> {
        let name = convert::name(&asked.text_document.uri);
        let index = self.converter.lines.index(self.session.text(&name)?.0);
        let [start, end] =
            [asked.range.start, asked.range.end].map(|it| convert::offset(index, it));
        let is_asked = |kind: &CodeActionKind| {
            let holds = |outer: &CodeActionKind| {
                let rest = kind.as_str().strip_prefix(outer.as_str());
                rest.is_some_and(|it| {
                    it.is_empty() || it.starts_with('.') || outer.as_str().is_empty()
                })
            };
            (asked.context.only.as_ref()).map(|only| only.iter().any(holds))
        };
        let mut actions = Vec::new();
        if is_asked(&CodeActionKind::QUICKFIX).unwrap_or(true) {
            let found = self.session.actions(&name, start..end).into_iter();
            actions.extend(found.filter_map(|it| self.quick_fix(it)));
        }
        // Some editors ask at each move of the cursor, for which this is too much work.
        let is_automatic = asked.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
        if is_asked(&FIX_ALL).unwrap_or(!is_automatic)
            && let Some(edit) = self.session.fix_all(&name)
        {
            actions.push(CodeAction {
                title: "Apply all safe fixes".to_owned(),
                kind: Some(FIX_ALL),
                edit: Some(self.workspace_edit(vec![edit])?),
                ..CodeAction::default()
            });
        }
        Some(actions)
    }

    fn quick_fix(&mut self, action: Action) -> Option<CodeAction> {
        let mut letters = action.title.chars();
        let mut title = String::from_iter(letters.next()?.to_uppercase().chain(letters));
        if action.purpose == Purpose::Fix(Safety::Unsafe) {
            title += " (unsafe)";
        }
        Some(CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![self.converter.diagnostic(&action.finding)?]),
            edit: Some(self.workspace_edit(action.edits)?),
            is_preferred: Some(action.purpose == Purpose::Fix(Safety::Safe)),
            ..CodeAction::default()
        })
    }

    fn workspace_edit(&mut self, edits: Vec<Edit>) -> Option<WorkspaceEdit> {
        let mut changes: HashMap<_, Vec<_>> = HashMap::new();
        for Edit { at, text } in edits {
            let Location { uri, range } = self.converter.location(&Place::At(at))?;
            changes
                .entry(uri)
                .or_default()
                .push(TextEdit::new(range, text));
        }
        Some(WorkspaceEdit::new(changes))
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
