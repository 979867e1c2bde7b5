//! The JSON report, and the printing of any JSON document.

use std::borrow::Cow;
use std::io::{self, Write};
use std::num::NonZero;

use serde::{Serialize, Serializer as _};
use serde_json::ser::{Formatter, Serializer};

use crate::diagnostic::{Diagnostic, Note};
use crate::fix::{Edit, Fix};
use crate::text::{Lines, is_hazard};

pub(super) fn write(out: &mut dyn Write, diagnostics: &[&Diagnostic]) -> io::Result<()> {
    let mut lines = Lines::default();
    let entries = diagnostics.iter().map(|found| entry(found, &mut lines));
    write!(out, r#"{{"diagnostics":"#)?;
    write_array(out, entries)?;
    writeln!(out, "}}")
}

/// Writes `document` on one line, with no character that a terminal would act on.
pub fn write_document(out: &mut dyn Write, document: &impl Serialize) -> io::Result<()> {
    write_value(out, document)?;
    writeln!(out)
}

/// Writes a part of a document in the same way.
pub fn write_value(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, Inert))?)
}

/// Writes `items` as an array, holding only one at a time.
pub(super) fn write_array(
    out: &mut dyn Write,
    items: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    Ok(Serializer::with_formatter(out, Inert).collect_seq(items)?)
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: &'a str,
    message: Cow<'a, str>,
    help: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
    entity: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<&'a str>,
    notes: Vec<Step<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted_notes: Option<NonZero<usize>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fixes: Vec<Remedy<'a>>,
}

#[derive(Serialize)]
struct Remedy<'a> {
    title: &'a str,
    safety: &'a str,
    edits: Vec<Replacement<'a>>,
}

#[derive(Serialize)]
struct Replacement<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    text: &'a str,
}

#[derive(Serialize)]
struct Step<'a> {
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
    entity: Option<&'a str>,
}

fn entry<'a>(found: &'a Diagnostic, lines: &mut Lines) -> Entry<'a> {
    let range = lines.range(&found.place);
    let (start, end) = range.map(|range| (range.start, range.end)).unzip();
    Entry {
        rule: &found.rule,
        severity: found.severity.word(),
        message: found.headline(),
        help: found.help.as_deref(),
        file: found.place.file(),
        line: start.map(|start| start.line),
        column: start.map(|start| start.column),
        end_line: end.map(|end| end.line),
        end_column: end.map(|end| end.column),
        entity: found.place.entity(),
        module: found
            .place
            .compiled_from()
            .and(found.place.in_module().file()),
        notes: found.notes.iter().map(|note| step(note, lines)).collect(),
        omitted_notes: NonZero::new(found.omitted),
        fixes: found.fixes.iter().map(|fix| remedy(fix, lines)).collect(),
    }
}

fn remedy<'a>(fix: &'a Fix, lines: &mut Lines) -> Remedy<'a> {
    let each = fix.edits.iter().map(|Edit { at, text }| {
        let index = lines.index(&at.source);
        let [start, end] = [at.span.start, at.span.end].map(|offset| index.position(offset));
        Replacement {
            file: &at.source.name,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            text,
        }
    });
    Remedy {
        title: &fix.title,
        safety: fix.safety.word(),
        edits: each.collect(),
    }
}

fn step<'a>(note: &'a Note, lines: &mut Lines) -> Step<'a> {
    let range = lines.range(&note.place);
    let (start, end) = range.map(|range| (range.start, range.end)).unzip();
    Step {
        message: &note.message,
        file: note.place.file(),
        line: start.map(|start| start.line),
        column: start.map(|start| start.column),
        end_line: end.map(|end| end.line),
        end_column: end.map(|end| end.column),
        entity: note.place.entity(),
    }
}

/// Escapes the hazards that JSON itself allows in a string.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W>(&mut self, out: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        let mut done = 0;
        for (offset, hazard) in fragment.char_indices().filter(|&(_, c)| is_hazard(c)) {
            write!(out, "{}\\u{:04x}", &fragment[done..offset], hazard as u32)?;
            done = offset + hazard.len_utf8();
        }
        out.write_all(&fragment.as_bytes()[done..])
    }
}
