//! From delimited text to rows.

use std::borrow::Cow;
use std::sync::Arc;

use shadelog_datalog::{Database, Primitive, Relation};
use shadelog_driver::diagnostic::{Diagnostic, Place};
use shadelog_driver::outcome::Failure;
use shadelog_driver::text::count;
use shadelog_facts::Source;

use super::{Layout, Quoting};
use crate::datalog::failure;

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
        let mut offset = 0;
        while offset < text.len() {
            let start = offset;
            let fault = |at: usize, length: usize, message: String| {
                Diagnostic::invalid(Place::span(source, at..at + length), message)
            };
            offset = self.split(text, start, &mut fields).map_err(|at| {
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
                row.push(match column.of.primitive() {
                    Primitive::Symbol => database.intern(field).0,
                    Primitive::Number => {
                        field.trim().parse().map(i32::cast_unsigned).map_err(|_| {
                            fault(
                                *at,
                                field.len(),
                                format!("`{}` must be a number of 32 bits", column.name),
                            )
                        })?
                    }
                });
            }
            database
                .add(relation.id(), &row)
                .map_err(|error| failure(database.program(), *error))?;
        }
        Ok(())
    }

    /// Splits the row at `offset` into fields with their offsets. Gives where the next row starts,
    /// or else where a quoted field goes wrong.
    fn split<'t>(
        &self,
        text: &'t str,
        mut offset: usize,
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
            let (field, more) = rest
                .split_once(&self.delimiter)
                .map_or((rest, false), |(field, _)| (field, true));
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
