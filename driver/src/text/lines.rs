//! Turns byte offsets into lines and columns, at a cost that does not grow with the text.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use shadelog_facts::{Source, SourceKind};

use crate::diagnostic::Place;
use crate::text::escape;

/// The bytes between two running totals of a [`LineIndex`].
const STRIDE: usize = 256;

/// The line indexes of the sources met so far.
#[derive(Default)]
pub struct Lines(HashMap<*const Source, LineIndex>);

/// A place as people count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Lines {
    /// The index of `source`, made once.
    pub fn index(&mut self, source: &Arc<Source>) -> &LineIndex {
        // The index keeps its source alive, so no other source can take the address.
        let entry = self.0.entry(Arc::as_ptr(source));
        entry.or_insert_with(|| LineIndex::new(source))
    }

    /// Where `place` starts and ends, if it is in a text that the user wrote.
    pub fn range(&mut self, place: &Place) -> Option<Range<Position>> {
        if let Some(from) = place.compiled_from() {
            let length = from.text.as_ref().map_or(0, |at| at.text().chars().count());
            let line = from.line;
            let at = |column| Position { line, column };
            return Some(at(from.column)..at(from.column + length));
        }
        let at = place.location()?;
        (at.source.kind == SourceKind::Written).then(|| {
            let index = self.index(&at.source);
            index.position(at.span.start)..index.position(at.span.end)
        })
    }

    /// `file:line:column`, or as much of it as there is, fit for a terminal.
    pub fn address(&mut self, place: &Place) -> Option<String> {
        let file = escape(place.file()?);
        Some(match (self.range(place), place.entity()) {
            (Some(Range { start, .. }), _) => format!("{file}:{}:{}", start.line, start.column),
            (None, Some(entity)) => format!("{file}: {}", escape(entity)),
            (None, None) => file.into_owned(),
        })
    }
}

/// The lines of one text, counted from 0. As in editors, they end at LF, CR or CRLF.
pub struct LineIndex {
    source: Arc<Source>,
    starts: Vec<usize>,
    /// The length of the text before each multiple of [`STRIDE`].
    totals: Vec<Length>,
}

/// The length of some text, in the units that columns are counted in.
#[derive(Clone, Copy, Default)]
struct Length {
    characters: usize,
    utf16: usize,
}

impl Length {
    fn plus(mut self, utf8: &[u8]) -> Self {
        if utf8.is_ascii() {
            self.characters += utf8.len();
            self.utf16 += utf8.len();
            return self;
        }
        for &byte in utf8 {
            let first = usize::from(byte & 0xc0 != 0x80);
            self.characters += first;
            self.utf16 += first + usize::from(byte >= 0xf0);
        }
        self
    }
}

impl LineIndex {
    /// Finds the lines of `source`.
    pub fn new(source: &Arc<Source>) -> Self {
        let bytes = source.text.as_bytes();
        let mut starts = vec![0];
        for offset in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if !bytes[offset..].starts_with(b"\r\n") {
                starts.push(offset + 1);
            }
        }
        let mut totals = vec![Length::default()];
        for (number, chunk) in bytes.chunks_exact(STRIDE).enumerate() {
            totals.push(totals[number].plus(chunk));
        }
        Self {
            source: Arc::clone(source),
            starts,
            totals,
        }
    }

    /// The line that holds the byte at `offset`.
    pub fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of `line`, without its line break.
    pub fn span(&self, line: usize) -> Option<Range<usize>> {
        let text = &self.source.text;
        let start = *self.starts.get(line)?;
        let next = self.starts.get(line + 1).copied().unwrap_or(text.len());
        Some(start..start + text[start..next].trim_end_matches(['\r', '\n']).len())
    }

    /// The line and column of the byte at `offset`.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.line(offset);
        let before = self.before(offset).characters - self.before(self.starts[line]).characters;
        Position {
            line: line + 1,
            column: before + 1,
        }
    }

    /// The UTF-16 code units between the start of its line and `offset`.
    pub fn utf16_column(&self, offset: usize) -> usize {
        self.before(offset).utf16 - self.before(self.starts[self.line(offset)]).utf16
    }

    /// The offset of a column in UTF-16 code units. One past the end of its line, or of the
    /// text, means that end.
    pub fn utf16_offset(&self, line: usize, column: usize) -> usize {
        let Some(span) = self.span(line) else {
            return self.source.text.len();
        };
        let mut units = 0;
        let mut characters = self.source.text[span.clone()].char_indices();
        let found = characters.find(|(_, character)| {
            units += character.len_utf16();
            units > column
        });
        found.map_or(span.end, |(offset, _)| span.start + offset)
    }

    fn before(&self, offset: usize) -> Length {
        let stride = offset / STRIDE;
        self.totals[stride].plus(&self.source.text.as_bytes()[stride * STRIDE..offset])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn positions_match_a_plain_count(
            lines in prop::collection::vec(
                prop::collection::vec(prop::sample::select(&['a', 'é', '語', '😀'][..]), 0..200),
                1..4,
            ),
            line_break in prop::sample::select(&["\n", "\r", "\r\n"][..]),
        ) {
            let lines: Vec<String> = lines.iter().map(String::from_iter).collect();
            let index = LineIndex::new(&Source::written("a", lines.join(line_break)));
            let mut start = 0;
            for (line, text) in lines.iter().enumerate() {
                for (column, (offset, _)) in text.char_indices().enumerate() {
                    let expected = Position { line: line + 1, column: column + 1 };
                    prop_assert_eq!(index.position(start + offset), expected);
                    let units = text[..offset].encode_utf16().count();
                    prop_assert_eq!(index.utf16_column(start + offset), units);
                    prop_assert_eq!(index.utf16_offset(line, units), start + offset);
                }
                start += text.len() + line_break.len();
            }
        }
    }
}
