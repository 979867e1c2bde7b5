//! Checks the annotations that make relations into lints, and proofs into notes.

#[path = "contract/fixes.rs"]
pub mod fixes;

use std::collections::HashMap;

use shadelog_datalog::{
    Annotation, Argument, ArgumentKind, Diagnostic, Level, Primitive, Program, Relation, Rule,
    Span, Type,
};

use crate::severity::Severity;
use crate::template::{Piece, pieces};

const ON_DECLARATIONS: &[&str] = &[
    "lint",
    "public",
    "quiet",
    "demand",
    "given",
    "summary",
    "tally",
    "formats",
    "fix",
    "unsafe_fix",
    "replace",
    "delete",
    "rename",
    "insert",
];
const ON_RULES: &[&str] = &[
    "message", "note", "help", "ask", "replace", "delete", "rename", "insert",
];
const LINT_KEYS: [&str; 12] = [
    "severity",
    "message",
    "help",
    "label",
    "default",
    "flag_sets",
    "libraries",
    "vetoes",
    "basis",
    "since",
    "scope",
    "tag",
];
/// Names that mean something else wherever a lint can be named.
const RESERVED: [&str; 2] = ["all", "invalid_input"];

/// The schema's `Node`. The schema is the first source, so no other type of that name precedes it.
pub fn node_type(program: &Program) -> Type<'_> {
    program
        .types()
        .find(|of| of.name() == "Node")
        .expect("the schema declares `Node`")
}

/// Every mistake in the annotations of `program`.
pub fn check(program: &Program) -> Vec<Diagnostic> {
    let mut checker = Checker {
        node: node_type(program),
        errors: Vec::new(),
    };
    let mut lints = HashMap::new();
    for relation in program.relations() {
        (checker.errors).extend(crate::tally::check(program, relation, checker.node));
        for annotation in relation.annotations() {
            if checker.is_known(annotation, ON_DECLARATIONS, ON_RULES) && annotation.key() == "lint"
            {
                checker.lint(relation, annotation);
                checker.unique(relation, &mut lints);
            }
        }
        checker.fixes(program, relation);
    }
    for annotation in program
        .relations()
        .filter_map(|it| it.annotation("formats"))
    {
        checker.formats(annotation);
    }
    for rule in program.rules() {
        for annotation in rule.annotations() {
            if checker.is_known(annotation, ON_RULES, ON_DECLARATIONS)
                && annotation.key() != "ask"
                && !fixes::is_edit(&annotation)
            {
                checker.remark(rule, annotation);
            }
        }
    }
    checker.errors.extend(crate::scopes::check(program));
    checker.errors
}

struct Checker<'p> {
    node: Type<'p>,
    errors: Vec<Diagnostic>,
}

impl<'p> Checker<'p> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(Diagnostic::error(span, message));
    }

    fn is_known(&mut self, annotation: Annotation, here: &[&str], elsewhere: &[&str]) -> bool {
        let (key, span) = (annotation.key(), annotation.span());
        if elsewhere.contains(&key) && !here.contains(&key) {
            let place = if elsewhere == ON_RULES {
                "a rule"
            } else {
                "a `.decl`"
            };
            self.error(span, format!("`@[{key}]` belongs before {place}"));
        } else if !here.contains(&key) {
            let error = Diagnostic::error(span, format!("unknown annotation `{key}`"));
            self.errors.push(
                error
                    .help(format!("here it can be `{}`", here.join("`, `")))
                    .suggest(key, here.iter().copied()),
            );
        } else if !annotation.is_readable() {
            let error = Diagnostic::error(span, format!("cannot read the arguments of `{key}`"));
            self.errors.push(error.help(
                "they go in parentheses, with commas between them and text in double quotes",
            ));
        } else {
            return true;
        }
        false
    }

    fn unique(&mut self, lint: Relation<'p>, lints: &mut HashMap<&'p str, Relation<'p>>) {
        let name = lint.name();
        if RESERVED.contains(&name) {
            self.error(lint.span(), format!("a lint cannot be called `{name}`"));
        } else if let Some(first) = lints.insert(name, lint) {
            // A user's lint may be older than the built-in one, and must go on working.
            let since = first.annotation("lint").and_then(|it| it.argument("since"));
            if since.is_some() && first.layer() != lint.layer() {
                let message = format!("this hides the built-in lint `{name}`");
                let warning = Diagnostic {
                    level: Level::Warning,
                    ..Diagnostic::error(lint.span(), message)
                };
                return self.errors.push(warning.help("rename it to have both"));
            }
            let error = Diagnostic::error(
                lint.span(),
                format!("there is already a lint called `{name}`"),
            );
            self.errors
                .push(error.related(first.span(), "declared here"));
        }
    }

    fn lint(&mut self, relation: Relation, annotation: Annotation) {
        if !relation
            .columns()
            .next()
            .is_some_and(|first| first.of.is_within(self.node))
        {
            let error = Diagnostic::error(
                relation.span(),
                "the first column of a lint must be a `Node`",
            );
            self.errors
                .push(error.help("that is where its findings point"));
        }
        if relation
            .columns()
            .any(|column| column.name == "severity" && column.of.primitive() != Primitive::Symbol)
        {
            self.error(
                relation.span(),
                "the `severity` column of a lint must hold symbols",
            );
        }
        for key in ["severity", "message"]
            .into_iter()
            .filter(|key| annotation.argument(key).is_none())
        {
            self.error(
                annotation.span(),
                format!("this lint needs `{key} = \"…\"`"),
            );
        }
        let columns: Vec<_> = relation.columns().map(|column| column.name).collect();
        for argument in annotation.arguments() {
            let Argument {
                name, text, span, ..
            } = argument;
            match name {
                "" => self.error(span, "expected `key = \"…\"`"),
                _ if !LINT_KEYS.contains(&name) => {
                    let error = Diagnostic::error(span, format!("a lint has no `{name}`"));
                    self.errors.push(
                        error
                            .help(format!("it has `{}`", LINT_KEYS.join("`, `")))
                            .suggest(name, LINT_KEYS),
                    );
                }
                _ if annotation
                    .argument(name)
                    .is_some_and(|first| first.span != span) =>
                {
                    self.error(span, format!("`{name}` is given twice"));
                }
                _ if argument.kind != ArgumentKind::String => {
                    self.error(span, format!("`{name}` takes text in double quotes"))
                }
                "severity" if Severity::from_word(text).is_none() => {
                    self.error(
                        span,
                        "the severity must be \"error\", \"warning\" or \"info\"",
                    );
                }
                "default" if !matches!(text, "on" | "off") => {
                    self.error(span, "the default must be \"on\" or \"off\"")
                }
                "flag_sets" if !matches!(text, "any" | "all") => {
                    self.error(span, "`flag_sets` must be \"any\" or \"all\"")
                }
                "vetoes" if text != "fixes" => self.error(span, "`vetoes` must be \"fixes\""),
                "libraries" if !matches!(text, "check" | "skip") => {
                    self.error(span, "`libraries` must be \"check\" or \"skip\"")
                }
                "basis" if !matches!(text, "validity" | "directive" | "sizes") => self.error(
                    span,
                    "`basis` must be \"validity\", \"directive\" or \"sizes\"",
                ),
                "scope" if !matches!(text, "module" | "project") => {
                    self.error(span, "`scope` must be \"module\" or \"project\"")
                }
                "tag" if text != "unnecessary" => self.error(span, "`tag` must be \"unnecessary\""),
                _ => self.placeholders(argument, "column", &columns),
            }
        }
    }

    fn formats(&mut self, annotation: Annotation) {
        let is_format = |it: Argument| {
            it.name.is_empty()
                && it.kind == ArgumentKind::String
                && shadelog_facts::Format::from_word(it.text).is_some()
        };
        if annotation.is_readable()
            && (annotation.arguments().next().is_none() || !annotation.arguments().all(is_format))
        {
            let message = "`formats` takes one or more of \"wgsl\", \"naga\" and \"spirv\"";
            self.error(annotation.span(), message);
        }
    }

    /// A `message`, a `note` or a `help`.
    fn remark(&mut self, rule: Rule, annotation: Annotation) {
        let (key, span) = (annotation.key(), annotation.span());
        let arguments: Vec<_> = annotation.arguments().collect();
        let (text, at) = match (key, &arguments[..]) {
            (
                _,
                &[
                    text @ Argument {
                        name: "",
                        kind: ArgumentKind::String,
                        ..
                    },
                ],
            ) => (text, None),
            (
                "note",
                &[
                    text @ Argument {
                        name: "",
                        kind: ArgumentKind::String,
                        ..
                    },
                    at @ Argument {
                        name: "at",
                        kind: ArgumentKind::Word,
                        ..
                    },
                ],
            ) => (text, Some(at)),
            ("note", _) => {
                return self.error(
                    span,
                    "expected `@[note(\"…\")]` or `@[note(\"…\", at = variable)]`",
                );
            }
            _ => return self.error(span, format!("expected `@[{key}(\"…\")]`")),
        };
        if key == "message" && rule.head().annotation("lint").is_none() {
            return self.error(span, "`@[message]` belongs before a rule of a lint");
        }
        let names: Vec<_> = rule.variables().map(|variable| variable.name).collect();
        self.placeholders(text, "variable", &names);
        if let Some(at) = at {
            match rule.variables().find(|variable| variable.name == at.text) {
                None => self.unknown(at.span, "variable", at.text, &names),
                Some(variable) if variable.of.is_within(self.node) => {}
                Some(_) => self.error(
                    at.span,
                    format!("a note points at a `Node`, which `{}` is not", at.text),
                ),
            }
        } else if key == "note"
            && !rule
                .head()
                .columns()
                .next()
                .is_some_and(|first| first.of.is_within(self.node))
        {
            let error = Diagnostic::error(
                span,
                "the head's first column is not a `Node`, so this note points nowhere",
            );
            self.errors
                .push(error.help("name a place with `at = variable`"));
        }
    }

    fn placeholders(&mut self, template: Argument, what: &str, names: &[&str]) {
        for piece in pieces(template.text) {
            match piece {
                Piece::Placeholder(name) if !names.contains(&name) => {
                    self.unknown(template.span, what, name, names)
                }
                Piece::Unclosed => self.unclosed(template.span),
                _ => {}
            }
        }
    }

    fn unclosed(&mut self, span: Span) {
        let error = Diagnostic::error(span, "a `{` in this text is never closed");
        self.errors.push(error.help("write `{{` for a brace"));
    }

    fn unknown(&mut self, span: Span, what: &str, name: &str, names: &[&str]) {
        let error = Diagnostic::error(span, format!("there is no {what} `{name}` here"));
        let error = error.help(format!("the {what}s are `{}`", names.join("`, `")));
        self.errors.push(error.suggest(name, names.iter().copied()));
    }
}
