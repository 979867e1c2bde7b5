//! From rows to delimited text.

use std::io::{self, Write};

use shadelog_datalog::{Database, Relation, Value};

use super::{Layout, Quoting};

impl Layout {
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
        let mut line = Vec::new();
        for fact in database.sorted_facts(relation.id()) {
            line.clear();
            for (column, value) in database.values(fact).enumerate() {
                line.extend(self.delimiter.bytes().filter(|_| column > 0));
                match value {
                    Value::Symbol(text) => self.write_text(&mut line, text)?,
                    Value::Number(number) => write!(line, "{number}")?,
                    Value::Unsigned(number) => write!(line, "{number}")?,
                    Value::Float(float) => line.extend(float.in_file().bytes()),
                    Value::Record(term) => {
                        let text = term.in_file(|symbol| self.inner_symbol(symbol));
                        let refuse =
                            |why| io::Error::other(format!("in `{}`, {why}", relation.name()));
                        self.write_text(&mut line, &text.map_err(refuse)?)?
                    }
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

    fn write_text(&self, line: &mut Vec<u8>, text: &str) -> io::Result<()> {
        match self.quotes(text) {
            true => write!(line, "\"{}\"", text.replace('"', "\"\"")),
            false => line.write_all(text.as_bytes()),
        }
    }

    /// A symbol inside a term. Soufflé escapes no backslash there, though it reads one as an escape.
    fn inner_symbol(&self, text: &str) -> String {
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\\\""));
        match self.quoting {
            Quoting::Never => text.into(),
            Quoting::Always => quoted(text),
            Quoting::WhereNeeded => quoted(&text.replace('\\', "\\\\")),
        }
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
