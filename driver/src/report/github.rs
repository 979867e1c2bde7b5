//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::text::{Lines, escape, escape_lines};

pub fn write(out: &mut dyn Write, diagnostics: &[&Diagnostic]) -> io::Result<()> {
    let mut lines = Lines::default();
    for found in diagnostics {
        let command = match found.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "notice",
        };
        write!(out, "::{command} title={}", property(&found.rule))?;
        if let Some(file) = found.place.file() {
            write!(out, ",file={}", property(file))?;
        }
        if let Some(Range { start, end }) = lines.range(&found.place) {
            write!(out, ",line={},endLine={}", start.line, end.line)?;
            // GitHub takes columns only for an annotation on one line.
            if start.line == end.line {
                write!(out, ",col={},endColumn={}", start.column, end.column)?;
            }
        }
        writeln!(out, "::{}", data(&text(found, &mut lines)))?;
    }
    Ok(())
}

/// The log shows only this text, so it repeats the place.
fn text(found: &Diagnostic, lines: &mut Lines) -> String {
    let mut line = |place: &Place, message: &str| match lines.address(place) {
        Some(address) => format!("{address}: {}", escape(message)),
        None => escape(message).into_owned(),
    };
    let mut text = line(&found.place, &found.headline());
    for (place, words) in found.chain() {
        text.extend(["\n  ", &line(place, &words)]);
    }
    if let Some(help) = &found.help {
        text += "\nhelp: ";
        text += &escape_lines(help);
    }
    text
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&escape(text)).replace(':', "%3A").replace(',', "%2C")
}
