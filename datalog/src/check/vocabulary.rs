//! The strings that a type can hold, and the warning for any other.

use regex_lite::Regex;

use super::Checker;
use crate::program::{AnnotationData, List, Text, TypeId};
use crate::regex::{search, whole_match};
use crate::syntax::ast::{Annotation, Kind, Name, Preamble, Term};
use crate::{Diagnostic, Span, quote};

/// A longer list of a type's values is no help in a message.
const VALUES_SHOWN: usize = 40;

impl<'s> Checker<'s> {
    /// The strings of a type's `@[values(…)]`. Those of a subtype become symbols at once, so that
    /// whoever writes its rows can know their cells. An alias only lists them for the warning.
    pub(super) fn listed_values(&mut self, preamble: &Preamble, is_alias: bool) -> List<Text> {
        let mut values = Vec::new();
        for list in preamble
            .annotations
            .iter()
            .filter(|it| it.key.text == "values")
        {
            for term in list.arguments.iter().flatten() {
                let Kind::String(text) = &term.kind else {
                    self.error(term.span, "`values` takes only strings");
                    continue;
                };
                if !is_alias {
                    self.program.symbols.intern(text);
                }
                values.push(self.program.add_text(text));
            }
            if values.is_empty() {
                self.error(list.span, "expected `@[values(\"…\", …)]`");
            }
        }
        self.program.data.texts.add(values)
    }

    /// A type's `@[others("pattern")]` and `@[respell("pattern", "replacement")]`.
    pub(super) fn hints(&mut self, preamble: &Preamble) -> List<AnnotationData> {
        let stored = self
            .annotations(preamble)
            .into_iter()
            .zip(&preamble.annotations);
        let hints: Vec<_> = stored
            .filter_map(|(data, written)| self.is_hint(written).then_some(data))
            .collect();
        self.program.data.annotations.add(hints)
    }

    /// The alias of `of` that a column's `@[like(Type)]` names, or else `of`.
    pub(super) fn like(&mut self, preamble: &Preamble<'s>, of: TypeId) -> TypeId {
        let Some(like) = preamble.annotations.iter().find(|it| it.key.text == "like") else {
            return of;
        };
        let alias = match like.arguments.as_deref() {
            Some(
                &[
                    Term {
                        kind: Kind::Variable(text),
                        span,
                        ..
                    },
                ],
            ) => self.type_named(Name { text, span }),
            _ => None,
        };
        alias
            .filter(|&alias| self.types.values(alias) == self.types.values(of))
            .unwrap_or_else(|| {
                self.error(
                    like.span,
                    format!("`like` takes an alias of `{}`", self.type_name(of)),
                );
                of
            })
    }

    fn is_hint(&mut self, annotation: &Annotation) -> bool {
        let (count, form) = match annotation.key.text {
            "others" => (1, r#"`@[others("pattern")]`"#),
            "respell" => (2, r#"`@[respell("pattern", "replacement")]`"#),
            _ => return false,
        };
        let arguments = annotation.arguments.iter().flatten();
        let strings = arguments.map(|term| {
            if let Kind::String(text) = &term.kind {
                Some(text)
            } else {
                None
            }
        });
        let mistake = match strings
            .collect::<Option<Vec<_>>>()
            .filter(|it| it.len() == count)
        {
            Some(strings) => search(strings[0])
                .err()
                .map(|error| format!("this pattern is invalid: {error}")),
            None => Some(format!("expected {form}")),
        };
        mistake
            .map(|mistake| self.error(annotation.span, mistake))
            .is_none()
    }

    /// A warning, if no value of the type `of` can be `text`.
    pub(super) fn unlisted(&self, text: &str, of: TypeId, span: Span) -> Option<Diagnostic> {
        let (program, name) = (&self.program, self.type_name(of));
        let (data, declared) = (&program.data, &program.data.types[of.0]);
        let values = data.texts[declared.values]
            .iter()
            .map(|&value| program.str(value));
        if !declared.has_vocabulary() || values.clone().any(|value| value == text) {
            return None;
        }
        let hints = |key| {
            let all = data.annotations[declared.hints].iter();
            all.filter(move |it| program.str(it.key) == key)
                .map(|it| &data.arguments[it.arguments])
        };
        let respelled = hints("respell").fold(text.to_owned(), |text, hint| {
            let replace = |pattern: Regex| {
                pattern
                    .replace_all(&text, program.str(hint[1].text))
                    .into_owned()
            };
            search(program.str(hint[0].text))
                .map(replace)
                .unwrap_or(text)
        });
        let mut others = hints("others").flat_map(|hint| whole_match(program.str(hint[0].text)));
        if respelled == text && (values.len() == 0 || others.any(|it| it.is_match(text))) {
            return None;
        }
        let near = (respelled != text).then_some(&*respelled);
        // Among short strings such as operators, many are as near. Then the start says most.
        let alike = values
            .clone()
            .filter(|value| value.chars().next() == text.chars().next());
        let near = near.or_else(|| {
            crate::nearest(
                text,
                values.clone().filter(|it| it.eq_ignore_ascii_case(text)),
            )
        });
        let help = match near
            .or_else(|| crate::nearest(text, alike))
            .or_else(|| crate::nearest(text, values.clone()))
        {
            Some(near) => format!("did you mean {}?", quote(near)),
            None if values.len() > VALUES_SHOWN => format!("the page of `{name}` lists its values"),
            None => format!(
                "its values are {}",
                values.map(quote).collect::<Vec<_>>().join(", ")
            ),
        };
        let message = format!("{} is not a value of `{name}`", quote(text));
        Some(Diagnostic::warning(span, message).help(help))
    }
}
