//! A fix as a small diff, for under its finding.

use std::fmt::{self, Write};
use std::ops::Range;

use miette::GraphicalTheme;
use shadelog_facts::{Edit, Fix, Safety, abridge};
use similar::{ChangeTag, TextDiff};

use crate::text::{LineIndex, Lines, count, escape};

/// The lines that are shown of one fix.
const MOST_LINES: usize = 10;
/// The characters that are shown of a line, and before the first edit in it.
const WIDTH: usize = 160;
const LEAD: usize = 60;
/// Longer stretches are shown as all removed and all added, which takes no search.
const MOST_COMPARED: usize = 16 << 10;

/// Writes the title of `fix`, and the lines that it changes.
pub(super) fn write(
    out: &mut String,
    fix: &Fix,
    lines: &mut Lines,
    theme: &GraphicalTheme,
) -> fmt::Result {
    let styles = &theme.styles;
    let kind = match fix.safety {
        Safety::Safe => "fix:",
        Safety::Unsafe => "unsafe fix:",
    };
    writeln!(out, "  {} {}", styles.help.style(kind), escape(&fix.title))?;
    let index = lines.index(&fix.edits[0].at.source);
    let is_near = |a: &Edit, b: &Edit| index.line(b.at.span.start) <= index.line(a.at.span.end) + 1;
    let hunks = fix.edits.chunk_by(is_near);
    let changed = Vec::from_iter(hunks.flat_map(|edits| changed_lines(edits, index)));
    let shown = &changed[..changed.len().min(MOST_LINES)];
    let digits = |(number, ..): &(Option<usize>, _)| number.unwrap_or(0).to_string().len();
    let width = shown.iter().map(digits).max().unwrap_or(0);
    for (number, code) in shown {
        let (number, sign, style) = match number {
            Some(number) => (number.to_string(), '-', styles.error),
            None => (String::new(), '+', styles.advice),
        };
        let line = format!("{sign} {}", escape(code));
        writeln!(out, "    {number:>width$} {}", style.style(line.trim_end()))?;
    }
    match changed.len() - shown.len() {
        0 => Ok(()),
        more => writeln!(out, "    … {}", count(more, "more line")),
    }
}

/// The lines that `edits` remove, each with its number, and those that they add.
fn changed_lines(edits: &[Edit], index: &LineIndex) -> Vec<(Option<usize>, String)> {
    let text = &edits[0].at.source.text;
    let hull = edits[0].at.span.start..edits[edits.len() - 1].at.span.end;
    let line = |offset| index.span(index.line(offset)).unwrap_or(offset..offset);
    let whole = line(hull.start).start..line(hull.end).end.max(hull.end);
    let is_long = hull.start - whole.start > WIDTH - LEAD;
    let Range { start, end } = Range {
        start: match is_long {
            true => text.floor_char_boundary(hull.start - LEAD),
            false => whole.start,
        },
        end: whole.end.min(text.ceil_char_boundary(hull.end + 4 * WIDTH)),
    };
    let lead = if is_long { "…" } else { "" };
    let (mut new, mut copied) = (lead.to_owned(), start);
    for edit in edits {
        new.extend([&text[copied..edit.at.span.start], &edit.text]);
        copied = edit.at.span.end;
    }
    new += &text[copied..end];
    let [old, new] = [lead.to_owned() + &text[start..end], new].map(|it| it.replace("\r\n", "\n"));
    let [old, new] = [&old, &new].map(|it| Vec::from_iter(it.split(['\n', '\r'])));
    let first = index.line(start) + 1;
    let entry = |removed: Option<usize>, code| (removed.map(|it| first + it), abridge(code, WIDTH));
    if hull.len() > MOST_COMPARED {
        let removed = old.iter().enumerate().map(|(at, it)| entry(Some(at), it));
        return removed
            .chain(new.iter().map(|it| entry(None, it)))
            .collect();
    }
    let changes = TextDiff::from_slices(&old, &new);
    let changes = changes.iter_all_changes();
    let changes = changes.filter(|change| change.tag() != ChangeTag::Equal);
    changes
        .map(|it| entry(it.old_index(), it.value()))
        .collect()
}
