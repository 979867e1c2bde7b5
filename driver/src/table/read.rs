//! From delimited text to rows.

use std::borrow::Cow;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place};
use crate::outcome::Failure;
use crate::text::count;
use shadelog_datalog::{Column, Database, Primitive, Relation};
use shadelog_facts::Source;

use super::{Layout, Quoting, failure};

impl Layout {
    /// Adds the rows in `source` to `relation`. Fields beyond its columns are passed over.
    pub fn read(
        &self,
        source: &Arc<Source>,
        relation: Relation,
        database: &mut Database,
    ) -> Result<(), Failure> {
        let text = source.text.as_str();
        let (mut fields, mut row) = (Vec::new(), Vec::new());
        let mut columns = relation.columns();
        let blank_is_a_row =
            columns.len() <= 1 && columns.all(|column| column.of.primitive() == Primitive::Symbol);
        let placed = relation.columns().zip(&self.fields);
        let is_term =
            |column: Column| column.of.primitive() == Primitive::Record && self.delimiter != "\t";
        let terms: Vec<_> = placed
            .filter_map(|(column, &field)| is_term(column).then_some(field))
            .collect();
        let mut offset = 0;
        while offset < text.len() {
            let start = offset;
            let fault = |at: usize, length: usize, message: String| {
                Diagnostic::invalid(Place::span(source, at..at + length), message)
            };
            offset = self.split(text, start, &terms, &mut fields).map_err(|at| {
                fault(at, 1, "a quoted field must end at its closing quote".into())
            })?;
            let blank = matches!(&fields[..], [(_, only)] if only.is_empty());
            if (self.headers && start == 0) || (blank && !blank_is_a_row) {
                continue;
            }
            let columns = relation.columns().zip(&self.fields);
            if let Some((column, _)) = columns.clone().find(|&(_, &field)| field >= fields.len()) {
                let message = format!(
                    "this row has {}, and none for `{}`",
                    count(fields.len(), "field"),
                    column.name
                );
                let fault = fault(start, text[start..offset].trim_end().len(), message);
                return Err(fault
                    .with_help(format!("fields are separated by {:?}", self.delimiter))
                    .into());
            }
            row.clear();
            for (column, &field) in columns {
                let (at, field) = &fields[field];
                row.push(database.read(column.of, field).map_err(|misread| {
                    let (name, expected) = (column.name, misread.expected);
                    if column.of.primitive() != Primitive::Record {
                        return fault(*at, field.len(), format!("`{name}` must be {expected}"));
                    }
                    // The offsets in a quoted field are not those of the file.
                    let offset = if text[*at..].starts_with(&**field) {
                        misread.offset
                    } else {
                        0
                    };
                    fault(at + offset, 0, format!("expected {expected} in `{name}`"))
                })?);
            }
            database
                .add(relation.id(), &row)
                .map_err(|error| failure(database.program(), *error))?;
        }
        Ok(())
    }

    /// Splits the row at `offset` into fields with their offsets. Gives where the next row starts,
    /// or else where a quoted field goes wrong. The fields `terms` may hold the delimiter in brackets.
    fn split<'t>(
        &self,
        text: &'t str,
        mut offset: usize,
        terms: &[usize],
        fields: &mut Vec<(usize, Cow<'t, str>)>,
    ) -> Result<usize, usize> {
        let line_end = |from: usize| {
            text[from..]
                .find('\n')
                .map_or(text.len(), |length| from + length)
        };
        let mut end = line_end(offset);
        fields.clear();
        loop {
            let start = offset;
            let quoted = self.quoting != Quoting::Never && text[start..].starts_with('"');
            if quoted {
                while text[offset..].starts_with('"') {
                    offset += text[offset + 1..].find('"').ok_or(start)? + 2;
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
            let length = rest[skipped..]
                .find(&self.delimiter)
                .map(|length| skipped + length);
            let (field, more) = (&rest[..length.unwrap_or(rest.len())], length.is_some());
            if !quoted {
                fields.push((start, field.into()));
            } else if !field.is_empty() {
                return Err(start);
            }
            if !more {
                return Ok(text.len().min(end + 1));
            }
            offset += field.len() + self.delimiter.len();
        }
    }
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
