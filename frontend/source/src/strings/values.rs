//! The text that a host expression makes, with the file's constants filled in.

use std::ops::Range;
use std::rc::Rc;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::escapes::{printed, unescape};
use super::expression::{Argument, Expression};
use super::names::{Declaration, Names};
use super::tokens::{Kind, Tokens};
use crate::rewrite::Quoting;
use crate::{Builder, Mapped, holes};

/// The bytes that filling in may copy for one file. Constants can double at each step.
pub(super) const MOST_FILLED: usize = 32 << 20;

/// What a piece of a map counts for among those bytes.
const PIECE: usize = 48;

/// Constants that each need the next.
const DEEPEST: usize = 32;

/// What is known of a value besides its text.
#[derive(Default)]
pub(super) struct Traits {
    /// Whether a string is part of it. A sum of numbers is not their digits in a row.
    pub is_string: bool,
    pub is_tagged: bool,
    /// Whether the host goes on to change it in ways that are not followed.
    pub is_changed: bool,
    /// The constants that are filled in, without those that they have themselves.
    pub filled: Vec<Declaration>,
}

pub(super) struct Value {
    pub text: Mapped,
    pub traits: Traits,
}

pub(super) struct Values<'t, 'a> {
    file: &'t Mapped,
    tokens: &'t Tokens<'a>,
    names: &'t Names<'t, 'a>,
    /// `None` also while it is being worked out.
    pub constants: FxHashMap<Declaration, Option<Rc<Value>>>,
    depth: usize,
    budget: usize,
    /// The first hole that a limit left unknown.
    pub cut_short: Option<Range<usize>>,
}

/// A text under way.
#[derive(Default)]
struct Draft {
    text: Builder,
    traits: Traits,
}

impl<'t, 'a> Values<'t, 'a> {
    pub fn new(file: &'t Mapped, tokens: &'t Tokens<'a>, names: &'t Names<'t, 'a>) -> Self {
        Self {
            file,
            tokens,
            names,
            constants: FxHashMap::default(),
            depth: 0,
            budget: MOST_FILLED,
            cut_short: None,
        }
    }

    pub fn of(&mut self, expression: &Expression) -> Value {
        let mut draft = Draft::default();
        self.write(&mut draft, expression);
        Value {
            text: draft.text.finish(self.file),
            traits: draft.traits,
        }
    }

    fn write(&mut self, out: &mut Draft, expression: &Expression) {
        let (file, tokens) = (self.file, self.tokens);
        match expression {
            &Expression::Text {
                token,
                is_raw,
                is_tagged,
            } => {
                out.traits.is_string = true;
                out.traits.is_tagged |= is_tagged;
                self.literal(out, token, is_raw);
            }
            Expression::Number(range) => {
                match printed(&file.text()[range.clone()], tokens.language) {
                    Some(digits) => out.text.replace(file, range.clone(), &digits),
                    None => out.text.unknown(file, range.clone()),
                }
            }
            &Expression::Name(token) => {
                self.fill(out, tokens.at(token), token, file, tokens.span(token))
            }
            Expression::Unknown(range) => out.text.unknown(file, range.clone()),
            Expression::Join(parts, separator) => {
                let mut inner = Draft::default();
                let separator = separator.as_ref().map(|separator| {
                    (self.of(separator).text).marked(|piece| piece.is_repeated = true)
                });
                for (index, part) in parts.iter().enumerate() {
                    if let Some(separator) = separator.as_ref().filter(|_| index > 0)
                        && self.spend(separator, &separator.locate(0..0).span)
                    {
                        inner.text.append(separator);
                    }
                    self.write(&mut inner, part);
                }
                let text = inner.text.finish(file);
                if inner.traits.is_string {
                    out.add(&text, inner.traits);
                } else {
                    out.text.unknown(&text, 0..text.text().len());
                }
            }
            Expression::Format(template, arguments, captures) => {
                self.format(out, template, arguments, *captures);
            }
            Expression::Replace(inner, needles) => {
                let Value { mut text, traits } = self.of(inner);
                for needle in needles {
                    text = with_holes(&text, self.of(needle).text.text());
                }
                out.add(&text, traits);
            }
            Expression::Changed(inner) => {
                self.write(out, inner);
                out.traits.is_changed = true;
            }
        }
    }

    fn literal(&mut self, out: &mut Draft, token: usize, is_raw: bool) {
        let (file, tokens) = (self.file, self.tokens);
        let Kind::Text(literal) = tokens.kind(token) else {
            return;
        };
        let quoting = Quoting::of(file.text(), literal.content.clone(), is_raw);
        let file = &file.marked(|piece| piece.quoting = Some(quoting));
        let copy = |out: &mut Draft, range: Range<usize>| match is_raw {
            true => out.text.copy(file, range),
            false => unescape(&mut out.text, file, range, tokens.language),
        };
        let mut at = literal.content.start;
        for hole in &literal.holes {
            copy(out, at..hole.start);
            let code = &file.text()[hole.start + "${".len()..hole.end - "}".len()];
            self.fill(out, code.trim(), token, file, hole.clone());
            at = hole.end;
        }
        copy(out, at..literal.content.end);
    }

    fn format(
        &mut self,
        out: &mut Draft,
        template: &Expression,
        arguments: &[Argument],
        captures: Option<usize>,
    ) {
        let Value { text, mut traits } = self.of(template);
        let tokens = self.tokens;
        let named = arguments
            .iter()
            .filter_map(|(name, value)| Some((tokens.at((*name)?), value)));
        let (named, mut position) = (named.collect::<FxHashMap<_, _>>(), 0);
        let formatted = holes::format(&text, |builder, field, code| {
            let index = if code.is_empty() || code.starts_with([':', '!']) {
                position += 1;
                Some(position - 1).filter(|_| code.is_empty())
            } else {
                code.parse().ok()
            };
            let argument = index.and_then(|index| Some(&arguments.get(index)?.1));
            let mut draft = Draft {
                text: std::mem::take(builder),
                traits: std::mem::take(&mut traits),
            };
            match (argument.or(named.get(code).copied()), captures) {
                (Some(&Expression::Name(token)), _) => {
                    self.fill(&mut draft, tokens.at(token), token, &text, field);
                }
                (Some(Expression::Unknown(_)), _) | (None, None) => {
                    draft.text.unknown(&text, field)
                }
                (Some(argument), _) if self.budget > 0 => {
                    let value = self.of(argument);
                    self.insert(&mut draft, &value, false, &text, field);
                    draft.traits.filled.extend(value.traits.filled);
                }
                (Some(_), _) => draft.text.unknown(&text, field),
                (None, Some(token)) => self.fill(&mut draft, code.trim(), token, &text, field),
            }
            (*builder, traits) = (draft.text, draft.traits);
        });
        out.add(&formatted, traits);
    }

    /// Adds the constant `name`, as seen from `token`, for the bytes `hole` of `from`.
    fn fill(
        &mut self,
        out: &mut Draft,
        name: &str,
        token: usize,
        from: &Mapped,
        hole: Range<usize>,
    ) {
        const LONGEST_NAME: usize = 256;
        let found = (name.len() <= LONGEST_NAME)
            .then(|| self.names.find(name, token))
            .flatten();
        let Some((declaration, value)) = found.and_then(|it| Some((it, self.constant(it)?))) else {
            return out.text.unknown(from, hole);
        };
        let binding = self.names.binding(declaration);
        let is_shared = binding.is_none_or(|binding| binding.is_exported || binding.uses != 1);
        if self.insert(out, &value, is_shared, from, hole) {
            out.traits.filled.push(declaration);
        }
    }

    /// Adds `value` for the bytes `hole` of `from`, if it is known and the budget allows.
    fn insert(
        &mut self,
        out: &mut Draft,
        value: &Value,
        is_shared: bool,
        from: &Mapped,
        hole: Range<usize>,
    ) -> bool {
        let (text, site) = (&value.text, from.locate(hole.clone()));
        let is_known = match value.traits.is_string {
            true => !value.traits.is_changed,
            false => text.holes().next().is_none(),
        };
        if !is_known || !self.spend(text, &site.span) {
            out.text.unknown(from, hole);
            return false;
        }
        match (value.traits.is_string, is_shared) {
            (false, _) => out.text.replace(from, hole, text.text()),
            (true, true) => out.text.append(&text.borrowed(&site)),
            (true, false) => out.text.append(text),
        }
        out.traits.is_string |= value.traits.is_string;
        true
    }

    /// Whether the budget allows another copy of `text`, for what stands at `place`.
    fn spend(&mut self, text: &Mapped, place: &Range<usize>) -> bool {
        let bytes = text.text().len() + PIECE * text.pieces.len();
        self.budget = self.budget.saturating_sub(bytes);
        if self.budget == 0 {
            self.cut_short.get_or_insert_with(|| place.clone());
        }
        self.budget > 0
    }

    fn constant(&mut self, declaration: Declaration) -> Option<Rc<Value>> {
        if let Some(known) = self.constants.get(&declaration) {
            return known.clone();
        }
        if self.depth == DEEPEST {
            return None;
        }
        self.constants.insert(declaration, None);
        let binding = self
            .names
            .binding(declaration)
            .filter(|it| it.is_constant)?;
        let (expression, next) = self.tokens.sum(binding.value?, 0)?;
        if !self.tokens.ends_at(next) {
            return None;
        }
        self.depth += 1;
        let value = Rc::new(self.of(&expression));
        self.depth -= 1;
        self.constants.insert(declaration, Some(Rc::clone(&value)));
        Some(value)
    }
}

impl Draft {
    fn add(&mut self, text: &Mapped, traits: Traits) {
        self.text.append(text);
        self.traits.is_string |= traits.is_string;
        self.traits.is_tagged |= traits.is_tagged;
        self.traits.is_changed |= traits.is_changed;
        self.traits.filled.extend(traits.filled);
    }
}

/// `from` with a hole for each `needle`. Blanks and single signs are replaced for other reasons.
pub(super) fn with_holes(from: &Mapped, needle: &str) -> Mapped {
    if needle.trim().len() < 2 || !from.text().contains(needle) {
        return from.clone();
    }
    let (mut out, mut at) = (Builder::default(), 0);
    for start in memmem::find_iter(from.text().as_bytes(), needle) {
        let end = start + needle.len();
        // A stand-in is not part of the host's string.
        if from.fit(start..end) != crate::Fit::Hole {
            out.copy(from, at..start);
            out.unknown(from, start..end);
            at = end;
        }
    }
    out.copy(from, at..from.text().len());
    out.finish(from)
}
