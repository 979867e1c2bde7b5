//! Lines, indentation and comments, as far as an edit has to respect them.

use std::ops::Range;

use crate::syntax::trivia::{block_comment_end, line_end, skip_trivia};

const BLANK: [char; 2] = [' ', '\t'];
const BREAK: [char; 2] = ['\n', '\r'];
/// How far back a line is sought, so that edits of a file that is all one line stay cheap.
const NEAR: usize = 4096;

/// The offset of the next token from `at` on.
pub(super) fn next_token(text: &str, at: usize) -> usize {
    skip_trivia(text, at, 0, &mut Vec::new()).unwrap_or(text.len())
}

/// The comments within `range`, which starts outside any.
pub(super) fn comments(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (text, mut at) = (&text[..range.end], range.start);
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].find('/')?;
            at = match text.as_bytes().get(start + 1)? {
                b'/' => line_end(text, start),
                b'*' => block_comment_end(text.as_bytes(), start)?,
                _ => start + 1,
            };
            if at > start + 1 {
                return Some(start..at);
            }
        }
    })
}

/// The stretches of `range` that are no comments.
pub(super) fn code(text: &str, range: Range<usize>) -> impl Iterator<Item = &str> {
    let mut at = range.start;
    let ends = comments(text, range.clone()).chain(std::iter::once(range.end..range.end));
    ends.map(move |comment| &text[std::mem::replace(&mut at, comment.end)..comment.start])
}

/// The start of the line of `at`, if only blanks precede it there.
pub(super) fn line_start(text: &str, at: usize) -> Option<usize> {
    let before = text[..at].trim_end_matches(BLANK);
    (before.is_empty() || before.ends_with(BREAK)).then_some(before.len())
}

/// The start of the next line, if only blanks follow `at` on its own.
fn next_line(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..].trim_start_matches(BLANK);
    let next = rest.strip_prefix("\r\n").or(rest.strip_prefix(BREAK));
    (next.or(rest.is_empty().then_some(rest))).map(|next| text.len() - next.len())
}

/// The end of the line of `at`, if only blanks and a comment follow there.
pub(super) fn end_of_line(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..].trim_start_matches(BLANK);
    let is_over = rest.is_empty() || rest.starts_with(BREAK) || rest.starts_with("//");
    is_over.then(|| line_end(text, at))
}

/// The starts of the lines within `range` that are not blank, but for the first.
pub(super) fn later_lines(text: &str, range: Range<usize>) -> impl Iterator<Item = usize> {
    let breaks = text[range.clone()].match_indices(BREAK);
    let starts = breaks.map(move |(at, _)| range.start + at + 1);
    starts.filter(|&start| next_line(text, start).is_none())
}

/// The indentation of the lines up to `at`, the nearest first.
fn indents(text: &str, at: usize) -> impl Iterator<Item = &str> {
    let start = text.floor_char_boundary(at.saturating_sub(NEAR));
    let mut lines = text[start..at].rsplit(BREAK);
    let own = lines.next().into_iter();
    let lines = own.chain(lines.filter(|line| !line.trim().is_empty()));
    lines.map(|line| &line[..line.len() - line.trim_start_matches(BLANK).len()])
}

/// The indentation of the line of `at`.
pub(super) fn indent(text: &str, at: usize) -> &str {
    indents(text, at).next().unwrap_or_default()
}

/// What the author indents a block by, near `at`.
pub(super) fn indent_step(text: &str, at: usize) -> &str {
    let own = indent(text, at);
    let mut earlier = indents(text, at).take_while(|_| !own.is_empty());
    let outer = earlier.find(|outer| outer.len() < own.len());
    match outer.and_then(|outer| own.strip_prefix(outer)) {
        Some(step) => step,
        None if own.starts_with('\t') => "\t",
        None if own.len().is_multiple_of(4) => "    ",
        None => "  ",
    }
}

/// `range`, with the blanks and the lines that would be left over without it.
pub(super) fn with_its_space(text: &str, range: Range<usize>) -> Range<usize> {
    let (start, end) = match (line_start(text, range.start), next_line(text, range.end)) {
        (Some(start), Some(end)) => (start, end),
        (None, Some(_)) => return text[..range.start].trim_end_matches(BLANK).len()..range.end,
        (_, None) => {
            return range.start..text.len() - text[range.end..].trim_start_matches(BLANK).len();
        }
    };
    let above = &text[..start];
    let above = (above.strip_suffix("\r\n")).unwrap_or(above.strip_suffix(BREAK).unwrap_or(above));
    let blank_above = line_start(text, above.len()).filter(|_| !above.is_empty());
    let is_first = start == 0 || above.trim_end_matches(BLANK).ends_with('{');
    let is_last = end == text.len() || text[end..].trim_start_matches(BLANK).starts_with('}');
    match (blank_above, next_line(text, end)) {
        (Some(blank), _) if is_last => blank..end,
        (_, Some(next)) if is_first || blank_above.is_some() => start..next,
        _ => start..end,
    }
}

/// Where directives go in a text that has none: below a heading, but above the comment of the first
/// declaration.
pub(super) fn below_heading(text: &str) -> usize {
    let code = next_token(text, 0);
    let is_heading = |comment: Range<usize>| {
        let blank = next_line(text, comment.end).and_then(|next| next_line(text, next))?;
        Some(text.len() - text[blank..].trim_start().len())
    };
    let first = text.len() - text.trim_start().len();
    comments(text, 0..code)
        .find_map(is_heading)
        .unwrap_or(first)
}
