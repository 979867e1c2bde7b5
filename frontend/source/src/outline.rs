//! The words and signs of shader text that may not parse, without its comments.

use std::ops::Range;

/// Yields each word, and each other character that is not blank.
#[derive(Clone)]
pub(crate) struct Outline<'a> {
    text: &'a str,
    pub at: usize,
}

pub(crate) fn in_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

/// The length of the word that `text` starts with.
pub(crate) fn word_length(text: &str) -> usize {
    text.find(|c| !in_word(c)).unwrap_or(text.len())
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn skip_line(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    fn skip_block_comment(&mut self) {
        let (bytes, mut depth) = (self.text.as_bytes(), 0_usize);
        while self.at < bytes.len() {
            match bytes[self.at..] {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                _ => self.at += 1,
            }
            if depth == 0 {
                return;
            }
        }
    }
}

impl Iterator for Outline<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            if rest.starts_with("//") {
                self.skip_line();
            } else if rest.starts_with("/*") {
                self.skip_block_comment();
            } else {
                let start = self.at;
                self.at += word_length(rest).max(rest.chars().next()?.len_utf8());
                return Some(start..self.at);
            }
        }
    }
}
