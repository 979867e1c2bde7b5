//! Words and places for cells, rows and rules.

use std::path::Path;

use serde::{Serialize, Serializer};
use shadelog_datalog::{Fact, Span, Type, Value, quote};
use shadelog_facts::Node;

use super::Explainer;
use crate::diagnostic::Place;
use crate::outcome::Failure;
use crate::text::escape;

/// A value of a row, in the form that JSON gives it.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// A `number` or an `unsigned`.
    Integer(i64),
    /// A `float`, as text.
    Float(#[serde(serialize_with = "number_if_finite")] String),
    /// A symbol, or a term as a fact file has it.
    Text(String),
    /// A node.
    Node(NodeCell),
}

/// A node, with as much of a place as it has. Lines and columns count from 1, in characters.
#[derive(Serialize)]
pub struct NodeCell {
    id: u32,
    text: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
    entity: Option<String>,
}

/// Where something is written in the rules.
#[derive(Clone, Copy, Serialize)]
pub struct RuleLine<'r> {
    /// The name of the rule file.
    pub file: &'r str,
    /// From 1.
    pub line: usize,
}

/// JSON has no number for an infinity or a NaN.
fn number_if_finite<S: Serializer>(text: &str, out: S) -> Result<S::Ok, S::Error> {
    match text.parse::<serde_json::Number>() {
        Ok(number) => number.serialize(out),
        Err(_) => out.serialize_str(text),
    }
}

impl<'r> Explainer<'r> {
    /// Each cell of `fact`, as `word` gives it.
    pub fn row<T>(
        &mut self,
        fact: Fact,
        mut word: impl FnMut(&mut Self, Type, u32) -> T,
    ) -> Vec<T> {
        let columns = self.program().relation(fact.relation).columns();
        let cells = columns.zip(self.database().cells(fact).to_vec());
        cells.map(|(it, cell)| word(self, it.of, cell)).collect()
    }

    /// `fact` as an atom, with each cell as `word` writes it.
    pub fn atom(&mut self, fact: Fact, word: impl FnMut(&mut Self, Type, u32) -> String) -> String {
        let name = self.program().relation(fact.relation).name();
        format!("{name}({})", self.row(fact, word).join(", "))
    }

    /// A cell as a rule would write it.
    pub fn constant(&mut self, of: Type, cell: u32) -> String {
        self.database().value(of.primitive(), cell).constant()
    }

    /// A cell for people: a node comes with its text and its place.
    pub fn shown(&mut self, of: Type, cell: u32) -> String {
        self.shown_within(None, of, cell)
    }

    /// The same, without naming the file `implied`.
    pub fn shown_within(&mut self, implied: Option<&str>, of: Type, cell: u32) -> String {
        let Some((words, place)) = self.placed(of, cell) else {
            return escape(&self.placeless(of, cell)).into_owned();
        };
        let path = Path::new(place.file().unwrap_or_default());
        let file = path.file_name().unwrap_or_default().display();
        let address = match (self.lines.range(&place).map(|it| it.start), place.entity()) {
            (Some(at), _) if place.file() == implied => format!("{}:{}", at.line, at.column),
            (Some(at), _) => format!("{file}:{}:{}", at.line, at.column),
            (None, Some(entity)) if entity == words => return format!("{cell} `{entity}`"),
            (None, Some(entity)) => entity.to_owned(),
            (None, None) => file.to_string(),
        };
        escape(&format!("{cell} `{words}` {address}")).into_owned()
    }

    /// A cell for programs. Fails for a term that is too long to write.
    pub fn cell(&mut self, of: Type, cell: u32) -> Result<Cell, Failure> {
        if let Some(node) = self.node(of, cell) {
            return Ok(Cell::Node(node));
        }
        Ok(match self.database().value(of.primitive(), cell) {
            Value::Number(number) => Cell::Integer(number.into()),
            Value::Unsigned(number) => Cell::Integer(number.into()),
            Value::Symbol(text) => Cell::Text(text.to_owned()),
            Value::Float(float) => Cell::Float(float.to_string()),
            Value::Record(term) => Cell::Text(term.in_file(quote).map_err(Failure::message)?),
        })
    }

    /// The cell as a node, if it is one that has words or a place.
    pub(super) fn node(&mut self, of: Type, cell: u32) -> Option<NodeCell> {
        let placeless = || Some((self.words(of, cell)?, Place::Nowhere));
        let (text, place) = self.placed(of, cell).or_else(placeless)?;
        let (start, end) = self
            .lines
            .range(&place)
            .map(|it| (it.start, it.end))
            .unzip();
        Some(NodeCell {
            id: cell,
            text,
            file: place.file().map(str::to_owned),
            line: start.map(|it| it.line),
            column: start.map(|it| it.column),
            end_line: end.map(|it| it.line),
            end_column: end.map(|it| it.column),
            entity: place.entity().map(str::to_owned),
        })
    }

    /// The file of the first node of `fact`.
    pub fn file_of(&mut self, fact: Fact) -> Option<String> {
        let nodes = self.row(fact, Self::node);
        nodes.into_iter().find_map(|node| node?.file)
    }

    /// The file and the line of a place in the program.
    pub(super) fn written_at(&mut self, span: Span) -> RuleLine<'r> {
        let source = self.places.locate(span).source;
        RuleLine {
            file: self.program().source(span.file).name,
            line: self.lines.index(&source).line(span.start as usize) + 1,
        }
    }

    /// The program's text at `span`, on one line.
    pub(super) fn excerpt(&self, span: Span) -> String {
        Vec::from_iter(self.program().text(span).lines().map(str::trim)).join(" ")
    }

    /// The words for a cell and its place, if it is a node that has one.
    fn placed(&self, of: Type, cell: u32) -> Option<(String, Place)> {
        let module = self.analysis().filter(|it| it.is_node(of))?.module();
        let file = &module.locate(Node(cell))?.source.name;
        let place = Place::of(file, module, Node(cell)).nameable();
        Some((module.describe(Node(cell)), place))
    }

    /// A cell that has no place of its own. A type comes with its name, and a node in a term with its text.
    fn placeless(&self, of: Type, cell: u32) -> String {
        let value = self.database().value(of.primitive(), cell);
        match (value, self.words(of, cell)) {
            (Value::Record(term), _) => term.shown(|of, cell| self.placeless(of, cell)),
            (_, Some(words)) => format!("{cell} `{words}`"),
            (value, None) => value.constant(),
        }
    }

    /// The name or the text of a cell, if it is a node that has one.
    fn words(&self, of: Type, cell: u32) -> Option<String> {
        let module = self.analysis().filter(|it| it.is_node(of))?.module();
        // A node that has no words is described by its id.
        Some(module.describe(Node(cell))).filter(|words| *words != cell.to_string())
    }
}
