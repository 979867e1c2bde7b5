//! From rows to delimited text.

use std::io::{self, IsTerminal, Write};

use shadelog_datalog::{Database, Relation, Value};
use shadelog_driver::text::escape;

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
