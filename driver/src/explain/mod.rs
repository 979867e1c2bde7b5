//! Questions about the rows of one input: which there are, why one holds, and why one does not.

mod answers;
mod proof;
mod why_not;
mod words;

use shadelog_datalog::{Database, Fact, Layer, Level, Pattern, Program, Relation, Source, Stopped};
use shadelog_rules::{Analysis, Places, Selection};

use crate::analysis::Subject;
use crate::diagnostic::{Diagnostic, Extent, Place};
use crate::input::Document;
use crate::outcome::Failure;
use crate::project::{Ruleset, Workspace};
use crate::text::{LineIndex, Lines};
pub use answers::Answers;
pub use proof::{Proofs, Shape, Step, Visit};
pub use why_not::{Attempt, WhyNot};
pub use words::{Cell, NodeCell, RuleLine};

/// The rows of one input.
pub struct Explainer<'r> {
    rows: Rows<'r>,
    places: Places<'r>,
    lines: Lines,
    /// What the asker should know of the rows, such as that they are of one shader among several.
    pub notices: Vec<Diagnostic>,
}

enum Rows<'r> {
    Plain(Box<Database<'r>>),
    Module {
        analysis: Box<Analysis<'r>>,
        ruleset: &'r Ruleset,
        file: String,
    },
}

/// What will be asked of a module, which decides the facts that it is lowered to.
#[derive(Clone, Copy)]
pub enum Topic<'a> {
    /// The findings of the enabled lints, and their proofs.
    Findings,
    /// A fact such as `path(1, _)`.
    Fact(&'a str),
    /// The answers to a rule body.
    Query(&'a str),
    /// Every relation.
    Everything,
}

/// What there is to say of a fact.
pub enum Verdict {
    /// These rows match it.
    Holds(Vec<Fact>),
    /// No row does.
    Fails(WhyNot),
}

impl<'a> Topic<'a> {
    /// The query that the rules must be compiled with.
    pub fn query(self) -> Option<&'a str> {
        match self {
            Self::Query(body) => Some(body),
            _ => None,
        }
    }

    fn select(self, ruleset: &Ruleset) -> Selection {
        let rules = &ruleset.rules;
        match self {
            Self::Findings => (*ruleset.selection).clone(),
            Self::Fact(fact) => {
                // A fact that cannot be read selects nothing, and is refused when it is asked.
                let pattern = Pattern::parse(fact, &mut Database::new(rules.program()));
                rules.select(pattern.ok().map(|it| it.relation))
            }
            Self::Query(_) => rules.select(rules.program().query().map(Relation::id)),
            Self::Everything => rules.select_all(),
        }
    }
}

impl<'r> Explainer<'r> {
    /// The rows of a plain program.
    pub fn of_program(database: Database<'r>) -> Self {
        Self::new(database.program(), Rows::Plain(database.into()))
    }

    /// The rows of `subject` under `ruleset`, which must have the [query](Topic::query) of `topic`.
    /// Of the shaders in a program's strings, this takes the one on `line`, counted from 1.
    pub fn of_module(
        workspace: &Workspace,
        subject: &Subject,
        ruleset: &'r Ruleset,
        topic: Topic,
        line: Option<usize>,
    ) -> Result<Self, Failure> {
        let mut notices = Vec::new();
        let near = match (&subject.document, line) {
            (Document::Host(source, _), Some(line)) => {
                LineIndex::new(source).span(line.saturating_sub(1))
            }
            (Document::Host(_, strings), None) if strings.shaders.len() > 1 => {
                let place = Place::At(strings.shaders[1].locate(0..0));
                let reason =
                    "only the first shader of the file is looked at, not this or later ones";
                notices.push(Diagnostic::not_analysed(place, Extent::Part, reason));
                None
            }
            _ => None,
        };
        let selection = topic.select(ruleset);
        let mut module = subject.lower_at(near, selection.wanted())?;
        ruleset.state_enabled(&mut module.facts);
        let mut analysis = Box::new(Analysis::new(&ruleset.rules, &selection, module));
        analysis
            .database_mut()
            .set_row_limit(workspace.options.row_limit);
        let file = subject.document.name().to_owned();
        let rows = Rows::Module {
            analysis,
            ruleset,
            file,
        };
        Ok(Self {
            notices,
            ..Self::new(ruleset.rules.program(), rows)
        })
    }

    fn new(program: &'r Program, rows: Rows<'r>) -> Self {
        Self {
            rows,
            places: Places::new(program.sources()),
            lines: Lines::default(),
            notices: Vec::new(),
        }
    }

    /// The rules.
    pub fn program(&self) -> &'r Program {
        self.database().program()
    }

    /// The rows that have been computed.
    pub fn database(&self) -> &Database<'r> {
        match &self.rows {
            Rows::Plain(database) => database,
            Rows::Module { analysis, .. } => analysis.database(),
        }
    }

    /// The rows that match `fact`, such as `path(1, _)`, or else why there is none.
    pub fn verdict(&mut self, fact: &str) -> Result<Verdict, Failure> {
        let places = Places::new([Source {
            name: "<fact>",
            text: fact,
            layer: Layer::Query,
        }]);
        let pattern = Pattern::parse(fact, self.database_mut())
            .map_err(|error| diagnostic(&places, *error))?;
        let facts = self.evaluate(|database| database.matching(&pattern))?;
        Ok(match facts.is_empty() {
            true => Verdict::Fails(WhyNot::of(self, &pattern)?),
            false => Verdict::Holds(facts),
        })
    }

    /// The rows of the enabled lints that point at `line` of the input, counted from 1. With a
    /// `column` or a `lint`, only those that start there or are of that lint.
    pub fn findings_at(
        &mut self,
        line: usize,
        column: Option<usize>,
        lint: Option<&str>,
    ) -> Result<Vec<Fact>, Failure> {
        let Rows::Module {
            analysis,
            ruleset,
            file,
        } = &mut self.rows
        else {
            return Err(Failure::message(
                "a `.dl` program has no findings: name a fact instead of `--line`",
            ));
        };
        let mut facts = Vec::new();
        let enabled = ruleset.enabled().map(|(lint, _)| lint);
        for lint in enabled.filter(|it| lint.is_none_or(|name| name == it.name())) {
            let findings = analysis.findings(lint);
            for finding in findings.map_err(|error| Failure::refusal(file, vec![*error]))? {
                let place = Place::within(file, analysis.module().locate(finding.at));
                let start = self.lines.range(&place).map(|range| range.start);
                let here = start
                    .is_some_and(|at| at.line == line && column.is_none_or(|n| n == at.column));
                facts.extend((here && place.file() == Some(file)).then_some(finding.fact));
            }
        }
        Ok(facts)
    }

    fn analysis(&self) -> Option<&Analysis<'r>> {
        match &self.rows {
            Rows::Plain(_) => None,
            Rows::Module { analysis, .. } => Some(analysis),
        }
    }

    fn database_mut(&mut self) -> &mut Database<'r> {
        match &mut self.rows {
            Rows::Plain(database) => database,
            Rows::Module { analysis, .. } => analysis.database_mut(),
        }
    }

    /// Does `work` on the database, and gives a rule that is stopped its place.
    fn evaluate<T>(
        &mut self,
        work: impl FnOnce(&mut Database<'r>) -> Result<T, Stopped>,
    ) -> Result<T, Failure> {
        work(self.database_mut()).map_err(|stopped| diagnostic(&self.places, *stopped).into())
    }
}

/// What the engine says of a place in `places`, in the form that is printed.
pub fn diagnostic(places: &Places, said: shadelog_datalog::Diagnostic) -> Diagnostic {
    match said.level {
        Level::Error => Diagnostic::refusal("", places.error(said)),
        Level::Warning => Diagnostic::suspicious_rule(places.error(said)),
    }
}
