//! Diagnostics for people: an excerpt of the source, with the chain of causes as numbered labels.

use std::collections::HashMap;
use std::fmt::{self, Write as _};
use std::io::{self, Write};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::{Excerpt, Label};
use super::{preview, short};
use crate::diagnostic::{Diagnostic, Note};
use crate::text::{Lines, count, escape, escape_lines};
use crate::workers::{self, Workers};

/// A file's further findings of one rule get a line each.
const IN_FULL: usize = 10;
/// The steps kept at each end of a long chain.
pub const CHAIN_END: usize = 5;

/// Prints `diagnostics`, which are in order of place.
pub fn write(
    out: &mut dyn Write,
    diagnostics: &[&Diagnostic],
    theme: GraphicalTheme,
    workers: &dyn Workers,
) -> io::Result<()> {
    if diagnostics.is_empty() {
        return Ok(());
    }
    let handler = GraphicalReportHandler::new_themed(theme.clone())
        .without_primary_span_start()
        .with_wrap_lines(false);
    let files = diagnostics.chunk_by(|a, b| a.place.file() == b.place.file());
    let texts = workers::map(workers, &Vec::from_iter(files), |found| {
        of_file(found, &theme, &handler)
    });
    for text in texts {
        out.write_all(text.map_err(io::Error::other)?.as_bytes())?;
    }
    Ok(())
}

fn of_file(
    diagnostics: &[&Diagnostic],
    theme: &GraphicalTheme,
    handler: &GraphicalReportHandler,
) -> Result<String, fmt::Error> {
    let mut seen = HashMap::new();
    let mut entries = Vec::new();
    for &diagnostic in diagnostics {
        let kind = (&diagnostic.rule, diagnostic.severity);
        let so_far = seen.entry(kind).or_insert(0);
        *so_far += 1;
        entries.push((diagnostic, *so_far > IN_FULL));
    }
    // Errors come last, where the terminal stops scrolling.
    entries.sort_by_key(|&(diagnostic, brief)| (diagnostic.severity, brief));
    let (mut text, mut lines) = (String::new(), Lines::default());
    for run in entries.chunk_by(|(_, a), (_, b)| *a && *b) {
        for &(diagnostic, brief) in run {
            if brief {
                writeln!(text, "{}", short::line(diagnostic, &mut lines, theme))?;
            } else {
                text += &in_full(diagnostic, &mut lines, theme, handler)?;
            }
        }
        text.push('\n');
    }
    Ok(text)
}

fn in_full(
    found: &Diagnostic,
    lines: &mut Lines,
    theme: &GraphicalTheme,
    handler: &GraphicalReportHandler,
) -> Result<String, fmt::Error> {
    let mut labels = Vec::new();
    let mut text = match found.place.location() {
        Some(_) => short::headline(found, theme),
        None => short::line(found, lines, theme),
    };
    let label = found
        .label
        .as_deref()
        .map(|label| escape(label).into_owned());
    labels.extend(Label::new(&found.place, label));
    for (words, note) in story(found) {
        match note.place.shown().location() {
            Some(_) => labels.extend(Label::new(&note.place, Some(words))),
            None => text.extend(["\n  ", &words]),
        }
    }

    let (excerpt, spans) = Excerpt::new(&labels, lines);
    let body = Body {
        excerpt,
        spans,
        help: found.help.as_deref().map(escape_lines),
    };
    handler.render_report(&mut text, &body)?;
    if let Some(fix) = found.fixes.first() {
        preview::write(&mut text, fix, lines, theme)?;
    }
    Ok(text)
}

/// What miette draws. The headline is ours, so miette's is empty and only ends the line. A
/// `miette::Report` would do, but making one asks the terminal a dozen questions.
#[derive(Debug, thiserror::Error)]
#[error("")]
struct Body {
    excerpt: Excerpt,
    spans: Vec<LabeledSpan>,
    help: Option<String>,
}

impl miette::Diagnostic for Body {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.spans.iter().cloned()))
    }
}

/// The notes to show, each with its words. They are numbered, as excerpts follow the order of
/// lines while the story does not.
fn story(found: &Diagnostic) -> Vec<(String, &Note)> {
    let notes = &found.notes;
    let total = notes.len().saturating_add(found.omitted);
    let head = CHAIN_END.min(notes.len().div_ceil(2));
    let tail = CHAIN_END.min(notes.len() - head);
    let numbers = (1..=head).chain(total - tail + 1..=total);
    let shown = notes[..head].iter().chain(&notes[notes.len() - tail..]);
    let words = |number: usize, note: &Note| {
        let message = escape(&note.message);
        match total - head - tail {
            _ if total == 1 => message.into_owned(),
            omitted @ 1.. if number == head => {
                let steps = count(omitted, "more step");
                format!("{number}. {message}\n… {steps}, which `--format json` lists")
            }
            _ => format!("{number}. {message}"),
        }
    };
    numbers
        .zip(shown)
        .map(|(number, note)| (words(number, note), note))
        .collect()
}
