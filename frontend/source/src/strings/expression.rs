//! The expressions that put strings together: sums, format calls, joins and replacements.

use std::ops::Range;

use super::Language;
use super::tokens::{Bracket, Kind, Tokens};

/// Brackets and calls deeper than this are unknown values.
const DEEPEST: usize = 16;

/// A host expression. Each `usize` is a token.
pub(super) enum Expression {
    Text {
        token: usize,
        is_raw: bool,
        is_tagged: bool,
    },
    Number(Range<usize>),
    Name(usize),
    Unknown(Range<usize>),
    /// Parts, with what stands between them.
    Join(Vec<Expression>, Option<Box<Expression>>),
    /// A format string and its arguments. With a token, other fields are names as seen from there.
    Format(Box<Expression>, Vec<Argument>, Option<usize>),
    /// A string in which the host replaces these others.
    Replace(Box<Expression>, Vec<Expression>),
    /// A string that the host changes in some other way.
    Changed(Box<Expression>),
}

/// An argument of a call, with its name if it has one.
pub(super) type Argument = (Option<usize>, Expression);

impl Expression {
    /// Calls `visit` with the token of each string and name in the value.
    pub fn leaves(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Text { token, .. } | Self::Name(token) => visit(*token),
            Self::Number(_) | Self::Unknown(_) => {}
            Self::Join(parts, _) => parts.iter().for_each(|part| part.leaves(visit)),
            Self::Format(inner, arguments, _) => {
                inner.leaves(visit);
                arguments.iter().for_each(|(_, value)| value.leaves(visit));
            }
            Self::Replace(inner, _) | Self::Changed(inner) => inner.leaves(visit),
        }
    }
}

/// Whether `word` is a keyword that an operand may follow.
pub(super) fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "and await case default define delete do elif else for if in \
        instanceof new not of or return throw typeof void while yield";
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// Whether the function, macro or method `name` leaves a shader as it is.
fn is_harmless(name: &str) -> bool {
    const NAMES: &str = "Borrowed Owned String as_ref as_str c_str cleandoc clone dedent from indoc \
        into lstrip rstrip str string string_view strip to_owned to_string toString trim trimEnd \
        trimStart trim_end trim_start wgsl";
    NAMES.split(' ').any(|harmless| harmless == name)
}

/// An expression, and the token after it.
type Parsed = (Expression, usize);

impl Tokens<'_> {
    /// The longest sum of operands that starts at the token `start`.
    pub fn sum(&self, start: usize, depth: usize) -> Option<Parsed> {
        let (first, mut next) = self.operand(start, depth)?;
        let mut parts = vec![first];
        loop {
            let is_text = |at| matches!(self.kind(at), Kind::Text(_));
            let at = match self.at(next) {
                "+" => next + 1,
                "<<" if self.language.is_c() => next + 1,
                // Literals in a row are one string, and in C so are macros among them.
                _ if self.language == Language::Python && is_text(next) => next,
                _ if self.language.is_c() && is_text(next) => next,
                _ if self.language.is_c()
                    && is_text(next - 1)
                    && *self.kind(next) == Kind::Word =>
                {
                    next
                }
                _ => break,
            };
            let Some((part, after)) = self.operand(at, depth) else {
                break;
            };
            parts.push(part);
            next = after;
        }
        match parts.len() {
            1 => parts.pop().map(|only| (only, next)),
            _ => Some((Expression::Join(parts, None), next)),
        }
    }

    /// Whether an expression that stops before the token `next` is complete.
    pub fn ends_at(&self, next: usize) -> bool {
        match self.kind(next) {
            Kind::End | Kind::Close => true,
            // JavaScript needs no semicolon.
            Kind::Word => {
                self.language.is_script() && !matches!(self.at(next), "in" | "instanceof")
            }
            _ => self.at(next) == ",",
        }
    }

    fn operand(&self, start: usize, depth: usize) -> Option<Parsed> {
        let (mut value, mut next) = self.primary(start, depth)?;
        for calls in depth.. {
            let method = (matches!(self.at(next), "." | "->")
                && *self.kind(next + 1) == Kind::Word)
                .then(|| self.at(next + 1));
            let open = next + if method.is_some() { 2 } else { 0 };
            let is_call = matches!(
                self.kind(open),
                Kind::Open(Bracket::Round | Bracket::Square)
            );
            if method.is_none() && !is_call {
                break;
            }
            next = if is_call { self.after(open) } else { open };
            let whole = self.stretch(start, next);
            value = match (value, method.filter(|_| is_call && calls < DEEPEST)) {
                (Expression::Unknown(_), _) => Expression::Unknown(whole),
                (value @ Expression::Changed(_), _) => value,
                (value, Some(name)) => self.method(value, name, open, whole, depth),
                (value, None) => changed(value, whole),
            };
        }
        Some((value, next))
    }

    fn method(
        &self,
        value: Expression,
        name: &str,
        open: usize,
        whole: Range<usize>,
        depth: usize,
    ) -> Expression {
        use Expression::{Format, Join, Replace, Text};
        if is_harmless(name) {
            return value;
        }
        let first = || {
            self.arguments(open, depth)
                .into_iter()
                .next()
                .map(|(_, it)| it)
        };
        match (name, value) {
            ("format", value) => Format(value.into(), self.arguments(open, depth), None),
            ("replace" | "replaceAll" | "replacen", value) => match (first(), value) {
                (Some(needle @ Text { .. }), Replace(inner, mut needles)) => {
                    needles.push(needle);
                    Replace(inner, needles)
                }
                (Some(needle @ Text { .. }), value) => Replace(value.into(), vec![needle]),
                (_, value) => changed(value, whole),
            },
            // Python has the separator first.
            ("join", value @ Text { .. })
                if self.after(open + 1) + 1 == self.after(open) && self.at(open + 1) == "[" =>
            {
                Join(self.elements(open + 1, depth), Some(value.into()))
            }
            (_, value) => changed(value, whole),
        }
    }

    fn primary(&self, start: usize, depth: usize) -> Option<Parsed> {
        let next = self.after(start);
        let unknown = |end| Some((Expression::Unknown(self.stretch(start, end)), end));
        match self.kind(start) {
            Kind::Text(_) => self.literal(start, ""),
            Kind::Number => Some((Expression::Number(self.span(start)), next)),
            Kind::Sign if self.at(start) == "-" && *self.kind(next) == Kind::Number => {
                Some((Expression::Number(self.stretch(start, next + 1)), next + 1))
            }
            Kind::Sign if self.at(start) == "&" && *self.kind(next) == Kind::Word => {
                self.named(next, depth)
            }
            Kind::Word => self.named(start, depth),
            Kind::Open(Bracket::Round) => match <[_; 1]>::try_from(self.elements(start, depth)) {
                Ok([only]) => Some((only, next)),
                Err(_) => unknown(next),
            },
            Kind::Open(Bracket::Square)
                if (self.at(next), self.at(next + 1), self.at(next + 2)) == (".", "join", "(") =>
            {
                let separator = self.elements(next + 2, depth).pop();
                let separator = separator.unwrap_or(Expression::Unknown(self.span(next + 1)));
                let parts = self.elements(start, depth);
                Some((
                    Expression::Join(parts, Some(separator.into())),
                    self.after(next + 2),
                ))
            }
            Kind::Open(Bracket::Square) => unknown(next),
            _ => None,
        }
    }

    /// The string at `token`, after the function `tag` if it is a tagged template.
    fn literal(&self, token: usize, tag: &str) -> Option<Parsed> {
        let Kind::Text(literal) = self.kind(token) else {
            return None;
        };
        let text = Expression::Text {
            token,
            is_raw: literal.is_raw || tag == "raw",
            is_tagged: literal.is_tagged || tag.eq_ignore_ascii_case("wgsl"),
        };
        Some(match self.kind(token + 1) {
            Kind::Open(Bracket::Holes) => (text, self.after(token + 1)),
            _ if literal.is_format => (
                Expression::Format(text.into(), Vec::new(), Some(token)),
                token + 1,
            ),
            _ => (text, token + 1),
        })
    }

    /// A name, a path, or the call of one.
    fn named(&self, start: usize, depth: usize) -> Option<Parsed> {
        let mut last = start;
        if is_keyword(self.at(start)) {
            return None;
        }
        while *self.kind(last + 2) == Kind::Word
            && matches!(
                (self.at(last + 1), self.at(last + 2)),
                ("::", _) | (".", "dedent" | "cleandoc" | "raw")
            )
        {
            last += 2;
        }
        let (name, next) = (self.at(last), last + 1);
        if self.language.is_script() && self.text[self.span(last).end..].starts_with('`') {
            return self.literal(next, name);
        }
        let is_macro = self.at(next) == "!" && matches!(self.kind(next + 1), Kind::Open(_));
        let open = next + usize::from(is_macro);
        if !is_macro && self.at(open) != "(" {
            let path = Expression::Unknown(self.stretch(start, next));
            return Some((
                if last == start {
                    Expression::Name(start)
                } else {
                    path
                },
                next,
            ));
        }
        let (end, writes) = (self.after(open), is_macro && name.starts_with("write"));
        let formats = name.contains("format") && (is_macro || self.language.is_c());
        let value = if formats || writes {
            let mut arguments = self.arguments(open, depth).into_iter().skip(writes.into());
            let captures = is_macro.then_some(start);
            let template = arguments.next();
            template.map(|(_, it)| Expression::Format(it.into(), arguments.collect(), captures))
        } else if is_macro && name.starts_with("concat") {
            Some(Expression::Join(self.elements(open, depth), None))
        } else if is_harmless(name) {
            let only = <[_; 1]>::try_from(self.elements(open, depth)).ok();
            only.map(|[mut only]| {
                if let Expression::Text { is_tagged, .. } = &mut only {
                    *is_tagged |= name == "wgsl";
                }
                only
            })
        } else {
            None
        };
        Some((
            value.unwrap_or(Expression::Unknown(self.stretch(start, end))),
            end,
        ))
    }

    fn elements(&self, open: usize, depth: usize) -> Vec<Expression> {
        let arguments = self.arguments(open, depth).into_iter();
        arguments.map(|(_, value)| value).collect()
    }

    /// What the commas part in the bracket `open`.
    fn arguments(&self, open: usize, depth: usize) -> Vec<Argument> {
        if depth >= DEEPEST {
            return vec![(
                None,
                Expression::Unknown(self.stretch(open, self.after(open))),
            )];
        }
        let (mut arguments, mut start, close) = (Vec::new(), open + 1, self.after(open) - 1);
        while start < close {
            let end = self
                .siblings(start)
                .find(|&at| self.at(at) == ",")
                .unwrap_or(close);
            let name = (self.at(start + 1) == "=").then_some(start);
            let value = self.sum(start + 2 * usize::from(name.is_some()), depth + 1);
            let value = value
                .filter(|&(_, next)| next == end)
                .map(|(value, _)| value);
            arguments.push((
                name,
                value.unwrap_or(Expression::Unknown(self.stretch(start, end))),
            ));
            start = end + 1;
        }
        arguments
    }
}

/// `value` after the member, index or call that ends with the bytes `whole`.
fn changed(value: Expression, whole: Range<usize>) -> Expression {
    match value {
        Expression::Name(_) | Expression::Number(_) => Expression::Unknown(whole),
        string => Expression::Changed(string.into()),
    }
}
