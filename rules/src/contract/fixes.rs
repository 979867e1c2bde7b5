//! Checks the annotations that make relations into fixes.

use shadelog_datalog::{
    Annotation, Argument, ArgumentKind, Diagnostic, Layer, Program, Relation, Span, Type,
};

use super::Checker;
use crate::scopes::is_project_lint;
use crate::template::{Piece, pieces};

/// What makes a relation a fix.
const FIXES: [&str; 2] = ["fix", "unsafe_fix"];
/// What a row of a fix does.
const EDITS: [&str; 4] = ["replace", "delete", "rename", "insert"];

/// The columns of a relation, or the variables of a rule.
struct Scope<'p> {
    noun: &'static str,
    names: Vec<(&'p str, Type<'p>)>,
}

pub fn is_fix(annotation: &Annotation) -> bool {
    FIXES.contains(&annotation.key())
}

pub fn is_edit(annotation: &Annotation) -> bool {
    EDITS.contains(&annotation.key())
}

impl<'p> Checker<'p> {
    pub(super) fn fixes(&mut self, program: &'p Program, relation: Relation<'p>) {
        let columns = Scope {
            noun: "column",
            names: relation.columns().map(|it| (it.name, it.of)).collect(),
        };
        let mut edits = Vec::new();
        for edit in relation.annotations().filter(is_edit) {
            self.edit(edit, &columns);
            edits.push(edit.span());
        }
        for rule in relation.rules() {
            for edit in rule.annotations().filter(is_edit) {
                let names = rule.variables().map(|it| (it.name, it.of)).collect();
                let noun = "variable";
                self.edit(edit, &Scope { noun, names });
                edits.push(edit.span());
            }
        }
        let mut all = relation.annotations().filter(is_fix);
        match (all.next(), all.next(), edits.first()) {
            (None, _, None) => {}
            (None, _, Some(&edit)) => self.advise(
                edit,
                "this edit belongs to no fix",
                "put `@[fix(\"what it does\")]` before the `.decl`",
            ),
            (Some(fix), None, None) => self.advise(
                fix.span(),
                "this fix changes nothing",
                "add `@[replace]`, `@[insert]`, `@[delete]` or `@[rename]`",
            ),
            (Some(fix), None, Some(_)) => self.fix(program, relation, fix, &columns),
            (Some(_), Some(second), _) => self.advise(
                second.span(),
                "a relation is one fix",
                "declare another for this one, with `for = LINT`",
            ),
        }
    }

    fn fix(&mut self, program: &Program, relation: Relation, fix: Annotation, columns: &Scope) {
        let arguments: Vec<_> = fix.arguments().collect();
        let is_lint = |it: &Argument| it.name == "for" && it.kind == ArgumentKind::Word;
        let (title, lints) = match arguments.split_first() {
            Some((title, lints)) if is_text(title) && lints.iter().all(is_lint) => (title, lints),
            _ if !fix.is_readable() => return,
            _ => {
                let key = fix.key();
                let message =
                    format!("expected `@[{key}(\"…\")]` or `@[{key}(\"…\", for = LINT)]`");
                return self.error(fix.span(), message);
            }
        };
        let names = Vec::from_iter(columns.names.iter().map(|&(name, _)| name));
        self.placeholders(*title, "column", &names);
        if !(columns.names.first()).is_some_and(|(_, of)| of.is_within(self.node)) {
            let message = "the first column of a fix must be a `Node`";
            self.advise(relation.span(), message, "that is where the finding points");
        }
        if lints.is_empty() && relation.annotation("lint").is_none() {
            let help = "name the lint whose findings it mends, with `for = LINT`";
            self.advise(fix.span(), "this fix belongs to no lint", help);
        }
        let is_named = |it: &Relation| lints.iter().any(|lint| lint.text == it.name());
        if (program.relations().filter(is_named).chain([relation])).any(is_project_lint) {
            let help = "a fix is checked by analysing its module again";
            self.advise(fix.span(), "a lint of the whole project has no fixes", help);
        }
        let is_in_reach = |it: &Relation| {
            it.annotation("lint").is_some()
                && (relation.layer() != Layer::BuiltIn || it.layer() == Layer::BuiltIn)
        };
        let known = || program.relations().filter(is_in_reach).map(Relation::name);
        for lint in lints
            .iter()
            .filter(|it| known().all(|name| name != it.text))
        {
            let error = Diagnostic::error(lint.span, format!("there is no lint `{}`", lint.text));
            self.errors.push(error.suggest(lint.text, known()));
        }
    }

    fn edit(&mut self, edit: Annotation, scope: &Scope) {
        let arguments: Vec<_> = edit.arguments().collect();
        let shape = |it: &Argument<'_>| match (it.name, it.kind) {
            ("", ArgumentKind::Word) => "node",
            ("", ArgumentKind::String) => "text",
            ("through", ArgumentKind::Word) => "through",
            ("before" | "after", ArgumentKind::Word) => "beside",
            _ => "",
        };
        let usage = match (edit.key(), &Vec::from_iter(arguments.iter().map(shape))[..]) {
            ("replace", ["node", "text"] | ["node", "text", "through"])
            | ("delete", ["node"] | ["node", "through"])
            | ("rename", ["node", "text"])
            | ("insert", ["text"] | ["text", "beside"]) => None,
            ("replace", _) => Some("`@[replace(node, \"…\")]`, perhaps with `through = node`"),
            ("delete", _) => Some("`@[delete(node)]`, perhaps with `through = node`"),
            ("rename", _) => Some("`@[rename(node, \"…\")]`"),
            _ => Some("`@[insert(\"…\")]`, perhaps with `before = node` or `after = node`"),
        };
        if let Some(usage) = usage.filter(|_| edit.is_readable()) {
            return self.error(edit.span(), format!("expected {usage}"));
        }
        for argument in arguments {
            if !is_text(&argument) {
                self.named(argument.span, argument.text, scope, true);
                continue;
            }
            for piece in pieces(argument.text) {
                match piece {
                    Piece::Placeholder(name) => match name.split_once("..") {
                        Some((first, last)) => {
                            self.named(argument.span, first, scope, true);
                            self.named(argument.span, last, scope, true);
                        }
                        None => self.named(argument.span, name, scope, false),
                    },
                    Piece::Unclosed => self.unclosed(argument.span),
                    Piece::Text(_) => {}
                }
            }
        }
    }

    fn named(&mut self, span: Span, name: &str, scope: &Scope, needs_node: bool) {
        match scope.names.iter().find(|(other, _)| *other == name) {
            None => {
                let names = Vec::from_iter(scope.names.iter().map(|&(name, _)| name));
                self.unknown(span, scope.noun, name, &names);
            }
            Some((_, of)) if needs_node && !of.is_within(self.node) => {
                self.error(span, format!("this takes a `Node`, which `{name}` is not"));
            }
            Some(_) => {}
        }
    }

    fn advise(&mut self, span: Span, message: &str, help: &str) {
        self.errors
            .push(Diagnostic::error(span, message).help(help));
    }
}

fn is_text(argument: &Argument) -> bool {
    argument.name.is_empty() && argument.kind == ArgumentKind::String
}
