//! Users' text on its way to a reader: its lines, and what must be escaped in it.

mod lines;

use std::borrow::Cow;
use std::ops::Range;

pub use lines::{LineIndex, Lines, Position};

/// Whether a terminal would act on `character`, or reorder or break the line around it.
pub fn is_hazard(character: char) -> bool {
    match character {
        '\t' => false,
        '\u{61c}' | '\u{200e}' | '\u{200f}' => true,
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}

/// `text` on one line, with each hazard spelt out, as in `\u{1b}`.
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hazard) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hazard(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Like [`escape`], but `text` keeps its lines.
pub fn escape_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(escape)).join("\n")
}

/// A number with its noun: "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The run of characters that pass `is_in_word` at `offset`, or just before it.
pub fn word_at(text: &str, offset: usize, is_in_word: fn(char) -> bool) -> Option<Range<usize>> {
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.trim_end_matches(is_in_word).len();
    let end = text.len() - after.trim_start_matches(is_in_word).len();
    (start < end).then_some(start..end)
}
