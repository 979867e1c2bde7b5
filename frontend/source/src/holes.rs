//! Stand-ins for holes, and the fields of format strings.

use std::ops::Range;

use shadelog_facts::HOLE;

use crate::rewrite::Quoting;
use crate::{Builder, Mapped};

/// The name that stands for the hole `typed`. Holes that read alike get the same one, so what is
/// declared under a hole is found under it.
pub fn stand_in(typed: &str) -> String {
    const LONGEST: usize = 48;
    let words = typed.split(|c: char| !c.is_ascii_alphanumeric());
    let mut name = (words.filter(|word| !word.is_empty()).take(LONGEST))
        .collect::<Vec<_>>()
        .join("_");
    name.truncate(LONGEST);
    let name = if name.is_empty() { "_" } else { &name };
    format!("{HOLE}{name}{HOLE}")
}

impl Builder {
    /// Adds a stand-in for the hole at the bytes `range` of `from`.
    pub(crate) fn unknown(&mut self, from: &Mapped, range: Range<usize>) {
        let text = from.text();
        let head = range.start..text.floor_char_boundary(range.end.min(range.start + 200));
        self.hole(from, range, &stand_in(&text[head]));
    }
}

/// Reads `from` as a format string of Rust, Python or C++. `field` adds what stands for each
/// `{…}`, given its bytes and what is between the braces.
pub(crate) fn format(
    from: &Mapped,
    mut field: impl FnMut(&mut Builder, Range<usize>, &str),
) -> Mapped {
    let from = &from.marked(|piece| piece.quoting.get_or_insert(Quoting::NONE).is_format = true);
    let (text, mut out) = (from.text(), Builder::default());
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(found) = memchr::memchr2(b'{', b'}', &bytes[at..]) {
        let start = at + found;
        out.copy(from, at..start);
        if bytes.get(start + 1) == Some(&bytes[start]) {
            at = start + 2;
            out.escape(from, start..at, &text[start..=start]);
        } else if bytes[start] == b'}' {
            at = start + 1;
            out.copy(from, start..at);
        } else if let Some(length) = field_length(&bytes[start..]) {
            at = start + length;
            field(&mut out, start..at, &text[start + 1..at - 1]);
        } else {
            at = start;
            break;
        }
    }
    out.copy(from, at..text.len());
    out.finish(from)
}

/// The length of the field that `bytes` start with. An f-string's holds braces and strings.
pub(crate) fn field_length(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    for (at, &byte) in bytes.iter().enumerate() {
        match (quote, byte) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), b'\\') => is_escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') if depth <= 1 => return Some(at + 1),
            (None, b'}') => depth -= 1,
            (None, _) => {}
        }
    }
    None
}
