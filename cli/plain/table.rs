//! Relations as delimited text, laid out as Soufflé lays them out.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use shadelog_datalog::{Argument, Database, Direction, Directive, Primitive, Relation, Value};
use shadelog_facts::Source;

use crate::diagnostic::{Diagnostic, Place};
use crate::outcome::Failure;
use crate::terminal::{count, escape};

type Mistake = Box<shadelog_datalog::Diagnostic>;

const PARAMETERS: [&str; 6] = [
    "IO",
    "filename",
    "delimiter",
    "headers",
    "rfc4180",
    "columns",
];

/// Where a relation's rows are, and how they are written.
pub struct Layout {
    /// `None` for a standard stream.
    pub file: Option<String>,
    delimiter: String,
    headers: bool,
    quoting: Quoting,
    /// For each column of the relation, the field of a line that holds it.
    fields: Vec<usize>,
}

/// Which symbols are written in double quotes, with those inside them doubled.
#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Never,
    WhereNeeded,
    Always,
}

impl Layout {
    /// The parameters of an `.input` that reads what [`Layout::exact`] writes.
    pub const EXACT: &str = r#"rfc4180=true, delimiter="\t""#;

    /// Tab-separated rows that keep any symbol intact.
    pub fn exact() -> Self {
        Self {
            file: None,
            delimiter: "\t".into(),
            headers: false,
            quoting: Quoting::WhereNeeded,
            fields: Vec::new(),
        }
    }

    /// The layout that the parameters of `directive` ask for.
    pub fn of(directive: &Directive) -> Result<Self, Mistake> {
        let (relation, reads) = (directive.relation, directive.direction == Direction::Input);
        let mut layout = Self {
            file: Some(format!(
                "{}.{}",
                relation.name(),
                if reads { "facts" } else { "csv" }
            )),
            quoting: Quoting::Never,
            fields: (0..relation.columns().len()).collect(),
            ..Self::exact()
        };
        let mut delimiter = None;
        for &Argument {
            name, text, span, ..
        } in &directive.parameters
        {
            let error = |message: String| shadelog_datalog::Diagnostic::error(span, message);
            let refuse = |expected: &str| Err(error(format!("`{name}` must be {expected}")).into());
            match (name, text) {
                ("IO", "file") => {}
                ("IO", "stdin") if reads => layout.file = None,
                ("IO", "stdout") if !reads => layout.file = None,
                ("IO", _) => {
                    return refuse(if reads {
                        "`file` or `stdin`"
                    } else {
                        "`file` or `stdout`"
                    });
                }
                ("filename", _) => layout.file = layout.file.and(Some(text.to_owned())),
                ("delimiter", "") => return refuse("some text"),
                ("delimiter", _) => delimiter = Some(text),
                ("headers", "true" | "false") => layout.headers = text == "true",
                ("rfc4180", "true") => layout.quoting = Quoting::Always,
                ("rfc4180", "false") => {}
                ("headers" | "rfc4180", _) => return refuse("`true` or `false`"),
                ("columns", _) => match text
                    .split(':')
                    .map(str::parse)
                    .collect::<Result<Vec<usize>, _>>()
                {
                    Ok(fields) if fields.len() == layout.fields.len() => layout.fields = fields,
                    _ => return refuse("a field's number for each column, as in \"1:0\""),
                },
                _ => {
                    let unknown = error(format!("unknown parameter `{name}`"));
                    return Err(unknown
                        .help(format!("there are `{}`", PARAMETERS.join("`, `")))
                        .suggest(name, PARAMETERS)
                        .into());
                }
            }
        }
        let usual = if layout.quoting == Quoting::Never {
            "\t"
        } else {
            ","
        };
        layout.delimiter = delimiter.unwrap_or(usual).to_owned();
        Ok(layout)
    }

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
                .map_err(|error| super::failure(database.program(), *error))?;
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

    /// Writes the rows that `relation` has, in the order of their cells.
    pub fn write(
        &self,
        out: &mut dyn Write,
        relation: Relation,
        database: &Database,
    ) -> io::Result<()> {
        if self.headers {
            let names: Vec<_> = relation.columns().map(|column| column.name).collect();
            writeln!(out, "{}", names.join(&self.delimiter))?;
        }
        let signed = |fact| database.cells(fact).iter().map(|cell| cell.cast_signed());
        let mut facts: Vec<_> = database.facts(relation.id()).collect();
        facts.sort_unstable_by(|&a, &b| signed(a).cmp(signed(b)));
        let mut line = Vec::new();
        for fact in facts {
            line.clear();
            for (column, value) in database.values(fact).enumerate() {
                line.extend(self.delimiter.bytes().filter(|_| column > 0));
                match value {
                    Value::Symbol(text) if self.quotes(text) => {
                        write!(line, "\"{}\"", text.replace('"', "\"\""))?
                    }
                    Value::Symbol(text) => line.extend(text.bytes()),
                    Value::Number(number) => write!(line, "{number}")?,
                }
            }
            line.extend(if relation.columns().len() == 0 {
                &b"()\n"[..]
            } else {
                b"\n"
            });
            out.write_all(&line)?;
        }
        Ok(())
    }

    /// Like [`Layout::write`] to standard output, which gets no control characters if it is a terminal.
    pub fn print(
        &self,
        out: &mut dyn Write,
        relation: Relation,
        database: &Database,
    ) -> io::Result<()> {
        if !io::stdout().is_terminal() {
            return self.write(out, relation, database);
        }
        let mut rows = Vec::new();
        self.write(&mut rows, relation, database)?;
        String::from_utf8_lossy(&rows)
            .lines()
            .try_for_each(|row| writeln!(out, "{}", escape(row)))
    }

    fn quotes(&self, text: &str) -> bool {
        match self.quoting {
            Quoting::WhereNeeded => {
                text.starts_with(['"', '\u{feff}']) || text.contains(['\t', '\r', '\n'])
            }
            quoting => quoting == Quoting::Always,
        }
    }
}
