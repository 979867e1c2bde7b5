//! Splits assembly text into tokens, and those into instructions.

use std::iter::Peekable;
use std::ops::Range;

/// A word, an `=` or a quoted string.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The name of the instruction, if the token is an opcode. `OpenCL` and `OptNone` are not.
    pub fn opcode(&self) -> Option<&str> {
        let name = self.text.strip_prefix("Op")?;
        name.starts_with(|c: char| c.is_ascii_uppercase())
            .then_some(name)
    }

    /// The bytes of a string, if the token is one that is closed.
    pub fn string(self) -> Option<Vec<u8>> {
        let (mut bytes, mut value) = (self.text.strip_prefix('"')?.bytes(), Vec::new());
        loop {
            match bytes.next()? {
                b'"' => return Some(value),
                b'\\' => value.push(bytes.next()?),
                byte => value.push(byte),
            }
        }
    }
}

/// The tokens of a text. As in `spirv-as`, line breaks only end comments.
pub struct Statements<'a> {
    tokens: Peekable<Tokens<'a>>,
    /// The result id that ended the last instruction.
    held: Option<Token<'a>>,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = Tokens { text, at: 0 }.peekable();
        Self { tokens, held: None }
    }

    /// Replaces `statement` with the tokens of the next instruction, or with none at the end.
    pub fn next_into(&mut self, statement: &mut Vec<Token<'a>>) {
        statement.clear();
        statement.extend(self.held.take().or_else(|| self.tokens.next()));
        if let Some(equals) = self.tokens.next_if(|token| token.text == "=") {
            statement.push(equals);
            statement.extend(self.tokens.next());
        }
        while let Some(token) = self.tokens.next_if(|token| token.opcode().is_none()) {
            if self.tokens.peek().is_some_and(|next| next.text == "=") {
                self.held = Some(token);
                return;
            }
            statement.push(token);
        }
    }
}

struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        let until = |from: usize, stop: fn(u8) -> bool| {
            let length = bytes[from..].iter().position(|&byte| stop(byte));
            length.map_or(bytes.len(), |length| from + length)
        };
        let mut start = until(self.at, |byte| !byte.is_ascii_whitespace());
        while *bytes.get(start)? == b';' {
            let line_end = until(start, |byte| matches!(byte, b'\n' | b'\r'));
            start = until(line_end, |byte| !byte.is_ascii_whitespace());
        }
        self.at = match bytes[start] {
            b'=' => start + 1,
            b'"' => {
                let mut end = start + 1;
                while bytes.get(end).is_some_and(|&byte| byte != b'"') {
                    end += if bytes[end] == b'\\' { 2 } else { 1 };
                }
                bytes.len().min(end + 1)
            }
            _ => until(start, |byte| {
                byte.is_ascii_whitespace() || b";=\"".contains(&byte)
            }),
        };
        let text = &self.text[start..self.at];
        Some(Token { text, start })
    }
}
