//! What `query`, `explain` and `facts` share: an input's rows, and words for them.

mod proof;
mod target;
mod why_not;

use std::path::Path;

use shadelog_datalog::{Database, Fact, Program, Relation, Span, Stopped, Type, Value};
use shadelog_driver::diagnostic::Place;
use shadelog_driver::outcome::Failure;
use shadelog_driver::project::Ruleset;
use shadelog_driver::text::{Lines, escape};
use shadelog_facts::Node;
use shadelog_rules::{Analysis, Places};

use crate::datalog;
pub use proof::Proofs;
pub use target::{Target, open_module};
pub use why_not::WhyNot;

/// The rows of one input.
pub struct Inquiry<'r> {
    rows: Rows<'r>,
    places: Places<'r>,
    lines: Lines,
}

enum Rows<'r> {
    Plain(Box<Database<'r>>),
    Module(Box<Analysis<'r>>, &'r Ruleset),
}

impl<'r> Inquiry<'r> {
    fn new(program: &'r Program, rows: Rows<'r>) -> Self {
        Self {
            rows,
            places: Places::new(program.sources()),
            lines: Lines::default(),
        }
    }

    pub fn program(&self) -> &'r Program {
        self.database().program()
    }

    pub fn database(&self) -> &Database<'r> {
        match &self.rows {
            Rows::Plain(database) => database,
            Rows::Module(analysis, _) => analysis.database(),
        }
    }

    pub fn database_mut(&mut self) -> &mut Database<'r> {
        match &mut self.rows {
            Rows::Plain(database) => database,
            Rows::Module(analysis, _) => analysis.database_mut(),
        }
    }

    /// Does `work` on the database, and gives a rule that is stopped its place.
    pub fn evaluate<T>(
        &mut self,
        work: impl FnOnce(&mut Database<'r>) -> Result<T, Stopped>,
    ) -> Result<T, Failure> {
        work(self.database_mut())
            .map_err(|stopped| datalog::diagnostic(&self.places, *stopped).into())
    }

    /// The rows of the enabled lints that point at `line` of `file`.
    pub fn findings_at(&mut self, file: &str, line: usize) -> Result<Vec<Fact>, Failure> {
        let Rows::Module(analysis, ruleset) = &mut self.rows else {
            return Err(Failure::message(
                "a `.dl` program has no findings: name a fact instead of `--line`",
            ));
        };
        let mut facts = Vec::new();
        for (lint, _) in ruleset.enabled() {
            for finding in analysis
                .findings(lint)
                .map_err(|error| Failure::refusal(file, vec![*error]))?
            {
                let place = Place::within(file, analysis.module().locate(finding.at));
                let here = self
                    .lines
                    .range(&place)
                    .is_some_and(|range| range.start.line == line);
                facts.extend((here && place.file() == Some(file)).then_some(finding.fact));
            }
        }
        Ok(facts)
    }

    /// The words for a cell and its place, if it is a node that has one.
    pub fn node(&self, of: Type, cell: u32) -> Option<(String, Place)> {
        let Rows::Module(analysis, _) = &self.rows else {
            return None;
        };
        let location = analysis
            .is_node(of)
            .then(|| analysis.module().locate(Node(cell)))??;
        Some((analysis.module().describe(Node(cell)), Place::At(location)))
    }

    /// The line and the column of `place`, if it is in a text that the user wrote.
    pub fn position(&mut self, place: &Place) -> Option<(usize, usize)> {
        self.lines
            .range(place)
            .map(|range| (range.start.line, range.start.column))
    }

    /// A cell as a rule would write it.
    pub fn constant(&self, of: Type, cell: u32) -> String {
        self.database().value(of.primitive(), cell).constant()
    }

    /// A cell for people: a node comes with its text and its place.
    pub fn shown(&mut self, of: Type, cell: u32) -> String {
        self.shown_within(None, of, cell)
    }

    /// The same, without naming the file `implied`.
    fn shown_within(&mut self, implied: Option<&str>, of: Type, cell: u32) -> String {
        let Some((words, place)) = self.node(of, cell) else {
            return escape(&self.placeless(of, cell)).into_owned();
        };
        let file = Path::new(place.file().unwrap_or_default())
            .file_name()
            .unwrap_or_default()
            .display();
        let address = match (self.position(&place), place.entity()) {
            (Some((line, column)), _) if place.file() == implied => format!("{line}:{column}"),
            (Some((line, column)), _) => format!("{file}:{line}:{column}"),
            (None, Some(entity)) if entity == words => return format!("{cell} `{entity}`"),
            (None, Some(entity)) => entity.to_owned(),
            (None, None) => file.to_string(),
        };
        escape(&format!("{cell} `{words}` {address}")).into_owned()
    }

    /// A cell that has no place of its own. A type comes with its name, and a node in a term with its text.
    fn placeless(&self, of: Type, cell: u32) -> String {
        match (
            self.database().value(of.primitive(), cell),
            self.words(of, cell),
        ) {
            (Value::Record(term), _) => term.shown(|of, cell| self.placeless(of, cell)),
            (_, Some(words)) => format!("{cell} `{words}`"),
            (value, None) => value.constant(),
        }
    }

    /// The name or the text of a cell, if it is a node that has one.
    pub fn words(&self, of: Type, cell: u32) -> Option<String> {
        let Rows::Module(analysis, _) = &self.rows else {
            return None;
        };
        let words = analysis
            .is_node(of)
            .then(|| analysis.module().describe(Node(cell)));
        // A node that has no words is described by its id.
        words.filter(|words| *words != cell.to_string())
    }

    /// The file of the first node of `fact`.
    fn file_of(&self, fact: Fact) -> Option<String> {
        let mut cells = self
            .program()
            .relation(fact.relation)
            .columns()
            .zip(self.database().cells(fact));
        let (_, place) = cells.find_map(|(column, &cell)| self.node(column.of, cell))?;
        place.file().map(str::to_owned)
    }

    /// `fact` as an atom, with each cell as `word` writes it.
    fn atom(&mut self, fact: Fact, mut word: impl FnMut(&mut Self, Type, u32) -> String) -> String {
        let (relation, cells) = (
            self.program().relation(fact.relation),
            self.database().cells(fact).to_vec(),
        );
        let words: Vec<_> = relation
            .columns()
            .zip(cells)
            .map(|(column, cell)| word(self, column.of, cell))
            .collect();
        format!("{}({})", relation.name(), words.join(", "))
    }

    /// The file and the line of a place in the program.
    fn written_at(&mut self, span: Span) -> (&'r str, usize) {
        let source = self.places.locate(span).source;
        (
            self.program().source(span.file).name,
            self.lines.index(&source).line(span.start as usize) + 1,
        )
    }

    /// The program's text at `span`, on one line.
    fn excerpt(&self, span: Span) -> String {
        self.program()
            .text(span)
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Whether `relation` holds facts about a module. The schema is the first file of the rules.
pub fn is_in_schema(relation: Relation) -> bool {
    relation.span().file == 0
}
