//! From delimited text to rows.

use std::borrow::Cow;
use std::io::Read;

use shadelog_datalog::{Column, Database, Misread, Primitive, Relation};

use super::stream::Stream;
use super::{Layout, Quoting, failure};
use crate::diagnostic::Diagnostic;
use crate::outcome::Failure;
use crate::text::count;

/// The rows of one file so far.
struct Rows<'p> {
    /// Each with the field that holds it.
    columns: Vec<(Column<'p>, usize)>,
    cells: Vec<u32>,
    is_empty: bool,
    awaits_header: bool,
}

/// What is wrong with the quoted field at an offset.
enum Unsplit {
    Open(usize),
    Trailing(usize),
}

impl Layout {
    /// Adds the rows in `input`, which diagnostics call `name`, to `relation`. Fields beyond its
    /// columns are passed over.
    pub fn read(
        &self,
        name: &str,
        input: &mut dyn Read,
        relation: Relation,
        database: &mut Database,
    ) -> Result<(), Failure> {
        let mut rows = Rows {
            columns: relation.columns().zip(self.fields.clone()).collect(),
            cells: Vec::new(),
            is_empty: true,
            awaits_header: self.headers,
        };
        let (mut stream, mut used) = (Stream::new(name, input), 0);
        while !stream.is_over() {
            stream.advance(used)?;
            used = self.read_lines(&stream, &mut rows, database)?;
        }
        let added = match rows {
            Rows { is_empty: true, .. } => Ok(()),
            _ if rows.columns.is_empty() => database.add(relation.id(), &[]),
            _ => database.add_all(relation.id(), rows.cells),
        };
        added.map_err(|error| failure(database.program(), *error))
    }

    /// Reads the whole rows that `stream` has, and counts their bytes.
    fn read_lines(
        &self,
        stream: &Stream,
        rows: &mut Rows,
        database: &mut Database,
    ) -> Result<usize, Failure> {
        let (text, columns) = (stream.lines(), &rows.columns);
        let is = |column: &Column, primitive| column.of.primitive() == primitive;
        let blank_is_a_row =
            columns.len() <= 1 && columns.iter().all(|(it, _)| is(it, Primitive::Symbol));
        let terms = columns.iter().filter(|(it, _)| is(it, Primitive::Record));
        let terms = terms.filter_map(|&(_, field)| (self.delimiter != "\t").then_some(field));
        let (terms, mut fields, mut offset) = (Vec::from_iter(terms), Vec::new(), 0);
        while offset < text.len() {
            let start = offset;
            offset = match self.split(text, start, &terms, &mut fields) {
                Ok(next) => next,
                // A quoted field may go on in the next block.
                Err(Unsplit::Open(_)) if !stream.is_over() => break,
                Err(Unsplit::Open(at) | Unsplit::Trailing(at)) => {
                    let message = "a quoted field must end at its closing quote";
                    return Err(stream.fault(at..at + 1, message.into()).into());
                }
            };
            let blank = matches!(&fields[..], [(_, only)] if only.is_empty());
            if std::mem::take(&mut rows.awaits_header) || (blank && !blank_is_a_row) {
                continue;
            }
            if let Some((column, _)) = columns.iter().find(|&&(_, field)| field >= fields.len()) {
                let (found, name) = (count(fields.len(), "field"), column.name);
                let row = start..start + text[start..offset].trim_end().len();
                let fault =
                    stream.fault(row, format!("this row has {found}, and none for `{name}`"));
                let help = format!("fields are separated by {:?}", self.delimiter);
                return Err(fault.with_help(help).into());
            }
            for (column, field) in columns {
                let (at, field) = &fields[*field];
                let cell = database.read(column.of, field);
                rows.cells
                    .push(cell.map_err(|why| misread(stream, column, *at, field, why))?);
            }
            rows.is_empty = false;
        }
        Ok(offset)
    }

    /// Splits the row at `offset` into fields with their offsets. Gives where the next row starts.
    /// The fields `terms` may hold the delimiter in brackets.
    fn split<'t>(
        &self,
        text: &'t str,
        mut offset: usize,
        terms: &[usize],
        fields: &mut Vec<(usize, Cow<'t, str>)>,
    ) -> Result<usize, Unsplit> {
        let line_end = |from: usize| {
            memchr::memchr(b'\n', &text.as_bytes()[from..])
                .map_or(text.len(), |length| from + length)
        };
        let mut end = line_end(offset);
        fields.clear();
        loop {
            let start = offset;
            let quoted = self.quoting != Quoting::Never && text[start..].starts_with('"');
            if quoted {
                while text[offset..].starts_with('"') {
                    offset += text[offset + 1..].find('"').ok_or(Unsplit::Open(start))? + 2;
                }
                fields.push((
                    start,
                    text[start + 1..offset - 1].replace("\"\"", "\"").into(),
                ));
                end = if offset > end { line_end(offset) } else { end };
            }
            let rest = text[offset..end]
                .strip_suffix('\r')
                .unwrap_or(&text[offset..end]);
            let skipped = if !quoted && terms.contains(&fields.len()) {
                bracketed(rest, &self.delimiter)
            } else {
                0
            };
            let length = match *self.delimiter.as_bytes() {
                // Setting up a search costs more than a short field does.
                [byte] => rest.as_bytes()[skipped..].iter().position(|&it| it == byte),
                _ => rest[skipped..].find(&self.delimiter),
            };
            let length = length.map(|length| skipped + length);
            let (field, more) = (&rest[..length.unwrap_or(rest.len())], length.is_some());
            if !quoted {
                fields.push((start, field.into()));
            } else if !field.is_empty() {
                return Err(Unsplit::Trailing(start));
            }
            if !more {
                return Ok(text.len().min(end + 1));
            }
            offset += field.len() + self.delimiter.len();
        }
    }
}

/// Says why the `field` at this offset is no value for `column`.
#[cold]
fn misread(stream: &Stream, column: &Column, at: usize, field: &str, why: Misread) -> Diagnostic {
    let (name, expected) = (column.name, why.expected);
    if column.of.primitive() != Primitive::Record {
        return stream.fault(at..at + field.len(), format!("`{name}` must be {expected}"));
    }
    // The offsets in a quoted field are not those of the file.
    let at = at + usize::from(stream.lines()[at..].starts_with(field)) * why.offset;
    stream.fault(at..at, format!("expected {expected} in `{name}`"))
}

/// How far the brackets reach that open in `text` before any `delimiter`.
fn bracketed(text: &str, delimiter: &str) -> usize {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            _ if quoted => {}
            '[' | '(' => depth += 1,
            ']' | ')' if depth <= 1 => return at,
            ']' | ')' => depth -= 1,
            _ if depth == 0 && text[at..].starts_with(delimiter) => return at,
            _ => {}
        }
    }
    text.len()
}
