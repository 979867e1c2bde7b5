//! JavaScript and TypeScript, by the tokenizer of `ress`. What a token means can depend on the
//! grammar, so this decides where a regular expression, a template's rest or a JSX element starts.

use std::ops::Range;

use memchr::memmem;
use ress::Tokenizer;
use rustc_hash::FxHashSet;

use crate::strings::expression::is_keyword;
use crate::strings::tokens::{Bracket, Kind, Literal, Tokens};

/// A line with more names than this is a minifier's, and so is its script.
const MOST_NAMES_IN_LINE: usize = 400;

/// What the lexer is within.
enum Mode {
    Braces,
    /// The hole that starts at this byte, of the template that is this token.
    Hole(usize, usize),
    /// The opening tag of a JSX element with the name at these bytes.
    Tag(Range<usize>),
    Children,
}

struct Lexer<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    /// The script as `ress` is to see it.
    script: String,
    /// The script's offset in the file.
    base: usize,
    at: usize,
    modes: Vec<Mode>,
    /// The names in `</…>`, if there may be JSX.
    closing_tags: Option<FxHashSet<&'a str>>,
    names_in_line: usize,
}

pub(super) fn lex(tokens: &mut Tokens, range: Range<usize>, has_jsx: bool) {
    let (text, first) = (&tokens.text[range.clone()], tokens.len());
    // In ASCII, `ress` cannot stop within a character; nor does it find the end of a bad `\u{`.
    let ascii = |byte: u8| {
        if byte.is_ascii() {
            char::from(byte)
        } else {
            '_'
        }
    };
    let script = text.bytes().map(ascii).collect::<String>();
    let closing = memmem::find_iter(text.as_bytes(), "</").map(|at| tag_name(&text[at + 2..]));
    let mut lexer = Lexer {
        script: script.replace("\\u", "\\n"),
        base: range.start,
        at: 0,
        modes: Vec::new(),
        closing_tags: has_jsx.then(|| closing.collect()),
        names_in_line: 0,
        tokens,
    };
    while lexer.at < text.len() {
        match lexer.modes.last() {
            Some(Mode::Tag(_)) => lexer.tag(),
            Some(Mode::Children) => lexer.children(),
            _ => lexer.code(),
        }
        if lexer.names_in_line > MOST_NAMES_IN_LINE {
            return tokens.truncate(first);
        }
    }
}

fn tag_name(text: &str) -> &str {
    let in_name = |c: char| c.is_alphanumeric() || "_$.:-".contains(c);
    &text[..text.find(|c| !in_name(c)).unwrap_or(text.len())]
}

impl Lexer<'_, '_> {
    fn rest(&self) -> &str {
        &self.script[self.at..]
    }

    /// Moves `length` bytes on, and gives their place in the file.
    fn take(&mut self, length: usize) -> Range<usize> {
        let start = self.at;
        self.at = self.script.len().min(start + length);
        self.base + start..self.base + self.at
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let span = self.take(length);
        // A broken token may end within a character.
        let [start, end] =
            [span.start, span.end].map(|at| self.tokens.text.floor_char_boundary(at));
        self.tokens.push(kind, start..end);
    }

    /// The distance to the first of `stops` that is at least `from` bytes on, or to the end.
    fn distance(&self, from: usize, stops: &[char]) -> usize {
        let rest = self.rest();
        let from = from.min(rest.len());
        rest[from..].find(stops).map_or(rest.len(), |at| from + at)
    }

    fn code(&mut self) {
        let first = self.rest().as_bytes()[0];
        match (first, self.modes.last()) {
            (b'\n' | b'\r', _) => (self.at, self.names_in_line) = (self.at + 1, 0),
            (..=b' ', _) => self.at += 1,
            (b'`', _) => self.template(None),
            (b'}', Some(&Mode::Hole(start, template))) => {
                self.modes.pop();
                self.template(Some((start, template)));
            }
            (b'}', _) => {
                self.modes.pop();
                self.push(Kind::Close, 1);
            }
            (b'{', _) => self.open_braces(),
            (b'<', _) if self.starts_element() => self.open_tag(),
            _ => self.token(first),
        }
    }

    fn token(&mut self, first: u8) {
        let mut tokenizer = Tokenizer::new(self.rest());
        let item = tokenizer.next(false).and_then(|item| {
            if item.ty.is_div_punct() && self.expects_operand() {
                tokenizer.next_regex(item.end)
            } else {
                Ok(item)
            }
        });
        let item = match item {
            Ok(item) => item,
            Err(error) => {
                let length = match first {
                    _ if self.rest().starts_with("/*") => self.rest().len(),
                    b'"' | b'\'' | b'/' => self.distance(error.idx.max(1), &['\n', '\r']),
                    _ => tag_name(self.rest()).len().max(1),
                };
                return self.push(Kind::Other, length);
            }
        };
        let length = item.end.clamp(1, self.rest().len());
        match first {
            _ if item.ty.is_comment() => {
                let span = self.take(length);
                self.tokens.comment(span);
            }
            _ if item.ty.is_punct() => {
                let span = self.take(length);
                self.tokens.push_sign(span);
            }
            b'"' | b'\'' => {
                let start = self.base + self.at;
                let literal = Literal::new(start + 1..start + length - 1, false);
                self.push(Kind::Text(literal.into()), length);
            }
            b'0'..=b'9' | b'.' => self.push(Kind::Number, length),
            b'/' => self.push(Kind::Other, length),
            _ => {
                self.names_in_line += 1;
                self.push(Kind::Word, length);
            }
        }
    }

    fn expects_operand(&self) -> bool {
        let (tokens, next) = (&*self.tokens, self.tokens.len());
        let (last, text) = (next.wrapping_sub(1), tokens.before(next, 1));
        match tokens.kind(last) {
            Kind::Word => is_keyword(text) && tokens.before(next, 2) != ".",
            Kind::Close if text == ")" => {
                let head = tokens.partner(last).map(|open| tokens.before(open, 1));
                matches!(head, Some("if" | "while" | "for"))
            }
            Kind::Close => text == "}",
            // TypeScript's `x!` ends an operand.
            Kind::Sign if text == "!" => {
                let before = last.wrapping_sub(1);
                !matches!(tokens.kind(before), Kind::Word | Kind::Close)
                    || tokens.span(before).end != tokens.span(last).start
            }
            Kind::Sign => !matches!(text, "++" | "--"),
            Kind::Open(_) | Kind::End => true,
            Kind::Number | Kind::Text(_) | Kind::Other => false,
        }
    }

    fn open_braces(&mut self) {
        self.modes.push(Mode::Braces);
        self.push(Kind::Open(Bracket::Scope), 1);
    }

    /// Reads a template literal up to its next hole, from its start or from the end of `hole`.
    fn template(&mut self, hole: Option<(usize, usize)>) {
        // Each call of the tokenizer starts afresh, so the rest of a template must look like one.
        self.script.replace_range(self.at..=self.at, "`");
        let Ok(item) = Tokenizer::new(self.rest()).next(false) else {
            return self.push(Kind::Other, self.rest().len());
        };
        let goes_on = !self.rest()[..item.end].ends_with('`');
        let (start, end) = (self.base + self.at, self.base + self.at + item.end);
        let template = hole.map_or(self.tokens.len(), |(_, template)| template);
        if hole.is_none() {
            let literal = Literal::new(start + 1..start + 1, false);
            self.tokens.push(Kind::Text(literal.into()), start..end);
        }
        self.tokens.amend(template, end, |literal| {
            literal.holes.extend(hole.map(|(open, _)| open..start + 1));
            literal.content.end = end - if goes_on { "${".len() } else { "`".len() };
        });
        self.at += item.end;
        match (hole, goes_on) {
            (None, true) => self.tokens.push(Kind::Open(Bracket::Holes), end..end),
            (Some(_), true) => self.tokens.push(Kind::End, end..end),
            (Some(_), false) => self.tokens.push(Kind::Close, end..end),
            (None, false) => {}
        }
        if goes_on {
            self.modes.push(Mode::Hole(end - "${".len(), template));
        }
    }

    fn starts_element(&self) -> bool {
        let starts_name = |c: char| c.is_ascii_alphabetic() || c == '>';
        self.closing_tags.is_some()
            && self.rest()[1..].starts_with(starts_name)
            && self.expects_operand()
    }

    fn open_tag(&mut self) {
        let (start, length) = (self.base + self.at + 1, tag_name(&self.rest()[1..]).len());
        self.modes.push(Mode::Tag(start..start + length));
        self.push(Kind::Other, 1 + length);
    }

    fn tag(&mut self) {
        self.at += self.distance(0, &['"', '\'', '{', '>', '/', ',', '(']);
        match self.rest().as_bytes() {
            [b'{', ..] => self.open_braces(),
            &[quote @ (b'"' | b'\''), ..] => _ = self.take(self.distance(1, &[quote.into()]) + 1),
            [b'/', b'/' | b'*', ..] => self.token(b'/'),
            [b'>', ..] => {
                // `<T>(x: T) => x` has no closing tag.
                if let (Some(Mode::Tag(name)), Some(closing)) =
                    (self.modes.pop(), &self.closing_tags)
                    && self
                        .tokens
                        .text
                        .get(name)
                        .is_some_and(|name| closing.contains(name))
                {
                    self.modes.push(Mode::Children);
                }
                self.push(Kind::Other, 1);
            }
            [b'/', b'>', ..] => {
                self.modes.pop();
                self.push(Kind::Other, 2);
            }
            // It was a list of type parameters.
            _ => _ = self.modes.pop(),
        }
    }

    fn children(&mut self) {
        self.at += self.distance(0, &['{', '<']);
        match self.rest().as_bytes() {
            [b'{', ..] => self.open_braces(),
            [b'<', b'/', ..] => {
                self.modes.pop();
                self.push(Kind::Other, self.distance(0, &['>']) + 1);
            }
            [_, ..] => self.open_tag(),
            [] => {}
        }
    }
}
