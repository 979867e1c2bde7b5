//! Blank space and comments.

use crate::fault::Fault;
use crate::span::Span;

/// What starts a comment that is addressed to shadelog.
pub(crate) const MARKER: &str = "shadelog:";

/// The characters that the specification lets end a line.
pub(crate) fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The offset of the next token from `at` on. Comments with the [`MARKER`] go to `comments`.
#[inline]
pub(crate) fn skip_trivia(
    text: &str,
    mut at: usize,
    base: u32,
    comments: &mut Vec<Span>,
) -> Result<usize, Box<Fault>> {
    let bytes = text.as_bytes();
    let span = |start: usize, end: usize| Span::new(base + start as u32, base + end as u32);
    loop {
        match bytes[at..] {
            [b' ' | b'\t'..=b'\r', ..] => at += 1,
            [0xC2, 0x85, ..] => at += 2,
            [0xE2, 0x80, 0x8E | 0x8F | 0xA8 | 0xA9, ..] => at += 3,
            [b'/', b'/', ..] => {
                let end = line_end(text, at);
                if text[at + 2..end].trim_start().starts_with(MARKER) {
                    comments.push(span(at, end));
                }
                at = end;
            }
            [b'/', b'*', ..] => {
                let unclosed = || Fault::new(span(at, at + 2), "this comment has no closing `*/`");
                at = block_comment_end(bytes, at).ok_or_else(unclosed)?;
            }
            _ => return Ok(at),
        }
    }
}

/// The offset of the first line break from `at` on, or else of the end.
pub(crate) fn line_end(text: &str, at: usize) -> usize {
    // Whole blocks of printable ASCII are passed over at once.
    let is_plain = |block: &&[u8; 16]| {
        let each = block.iter().map(|byte| (b' '..0x80).contains(byte));
        each.fold(true, |all, plain| all & plain)
    };
    let (blocks, _) = text.as_bytes()[at..].as_chunks();
    let at = at + 16 * blocks.iter().take_while(is_plain).count();
    let length = text[at..].find(is_line_break);
    length.map_or(text.len(), |length| at + length)
}

/// The offset after the comment that starts `at` an offset.
pub(crate) fn block_comment_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        match bytes.get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}
