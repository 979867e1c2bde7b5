//! Cuts shader text into the few kinds of token that a preprocessor tells apart.

use std::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    /// Any other single character.
    Mark,
    Newline,
    Space,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }
}

impl Kind {
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Newline | Self::Space | Self::Comment)
    }
}

/// The tokens of a range of a text.
#[derive(Clone)]
pub(crate) struct Tokens<'t> {
    text: &'t str,
    pub at: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str, range: Range<usize>) -> Self {
        Self {
            text: &text[..range.end],
            at: range.start,
        }
    }

    pub fn all(text: &'t str) -> Self {
        Self { text, at: 0 }
    }

    /// The text that is yet to be read.
    pub fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// The next token that is not blank.
    pub fn next_solid(&mut self) -> Option<Token<'t>> {
        self.find(|token| !token.kind.is_blank())
    }

    /// Passes the next token that is not blank, if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        let mut ahead = self.clone();
        let is_next = ahead.next_solid().is_some_and(|token| token.text == text);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn solid(self) -> impl Iterator<Item = Token<'t>> + Clone {
        self.filter(|token| !token.kind.is_blank())
    }

    pub fn words(self) -> impl Iterator<Item = Token<'t>> {
        self.filter(|token| token.kind == Kind::Word)
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let rest = self.rest();
        let run = |goes_on: fn(char) -> bool| rest.find(|c| !goes_on(c)).unwrap_or(rest.len());
        let (kind, length) = match rest.chars().next()? {
            '\r' if rest.starts_with("\r\n") => (Kind::Newline, 2),
            '\n' | '\r' => (Kind::Newline, 1),
            '/' if rest.starts_with("//") => (Kind::Comment, run(|c| !matches!(c, '\n' | '\r'))),
            '/' if rest.starts_with("/*") => (Kind::Comment, block_comment(rest.as_bytes())),
            '0'..='9' => (Kind::Number, run(|c| c == '.' || is_xid_continue(c))),
            c if c == '_' || is_xid_start(c) => (Kind::Word, run(is_xid_continue)),
            c if is_space(c) => (Kind::Space, run(is_space)),
            c => (Kind::Mark, c.len_utf8()),
        };
        let start = self.at;
        self.at += length;
        let text = &rest[..length];
        Some(Token { kind, text, start })
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\n' | '\r')
}

/// The length of the comment that starts `bytes`. WGSL's comments nest.
fn block_comment(bytes: &[u8]) -> usize {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(pair) = bytes.get(at..at + 2) {
        match pair {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return at + 2,
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    bytes.len()
}
