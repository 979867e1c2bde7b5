//! A fix as a small diff, for under its finding.

use std::fmt::{self, Write};
use std::ops::Range;

use miette::GraphicalTheme;
use shadelog_facts::{Edit, Fix, Safety, abridge};

use crate::text::{LineIndex, Lines, count, escape};

/// The lines that are shown of one fix, and the unchanged ones between two changes.
const MOST_LINES: usize = 14;
const MOST_BETWEEN: usize = 2;
/// The characters that are shown of a line, and before the first edit in it.
const WIDTH: usize = 160;
const LEAD: usize = 60;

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
    let (mut changed, mut next) = (Vec::new(), None);
    for hunk in hunks.map(|edits| changed_lines(edits, index)) {
        let between = next.map_or(0..0, |next| next..hunk.lines.start);
        if between.len() <= MOST_BETWEEN {
            let text = |line| &fix.edits[0].at.source.text[index.span(line).unwrap_or_default()];
            changed.extend(between.map(|line| (Some(line), ' ', abridge(text(line), WIDTH))));
        }
        next = Some(hunk.lines.end);
        changed.extend((hunk.lines.zip(hunk.old)).map(|(line, code)| (Some(line), '-', code)));
        changed.extend(hunk.new.into_iter().map(|code| (None, '+', code)));
    }
    let shown = &changed[..changed.len().min(MOST_LINES)];
    let number = |line: Option<usize>| line.map_or(String::new(), |it| (it + 1).to_string());
    let width = shown.iter().map(|it| number(it.0).len()).max().unwrap_or(0);
    for (line, sign, code) in shown {
        let style = match sign {
            '-' => styles.error,
            '+' => styles.advice,
            _ => styles.linum,
        };
        let (number, code) = (number(*line), format!("{sign} {}", escape(code)));
        writeln!(out, "    {number:>width$} {}", style.style(code.trim_end()))?;
    }
    match changed.len() - shown.len() {
        0 => Ok(()),
        more => writeln!(out, "    … {}", count(more, "more line")),
    }
}

/// Lines that follow each other, before and after a change.
struct Hunk {
    lines: Range<usize>,
    old: Vec<String>,
    new: Vec<String>,
}

fn changed_lines(edits: &[Edit], index: &LineIndex) -> Hunk {
    let text = &edits[0].at.source.text;
    let hull = edits[0].at.span.start..edits[edits.len() - 1].at.span.end;
    let line = |offset| index.span(index.line(offset)).unwrap_or(offset..offset);
    let whole = line(hull.start).start..line(hull.end).end.max(hull.end);
    let is_long = hull.start - whole.start > WIDTH - LEAD;
    let (lead, start) = match is_long {
        true => ("…", text.floor_char_boundary(hull.start - LEAD)),
        false => ("", whole.start),
    };
    let end = whole.end.min(text.ceil_char_boundary(hull.end + 4 * WIDTH));
    let (mut new, mut copied) = (lead.to_owned(), start);
    for edit in edits {
        new.extend([&text[copied..edit.at.span.start], &edit.text]);
        copied = edit.at.span.end;
    }
    new += &text[copied..end];
    let [old, new] = [lead.to_owned() + &text[start..end], new].map(|it| it.replace("\r\n", "\n"));
    let [old, new] = [&old, &new].map(|it| Vec::from_iter(it.split(['\n', '\r'])));
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    let [old, new] = [old, new].map(|lines| {
        let changed = lines[head..lines.len() - tail].iter();
        Vec::from_iter(changed.map(|line| abridge(line, WIDTH)))
    });
    let first = index.line(start) + head;
    Hunk {
        lines: first..first + old.len(),
        old,
        new,
    }
}
