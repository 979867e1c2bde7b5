//! Questions about the rows of one input: which there are, why one holds, and why one does not.

mod answers;
mod places;
mod proof;
mod why_not;
mod words;

use shadelog_datalog::{
    Database, Fact, Layer, Level, Pattern, Program, Relation, RelationId, Source, Stopped,
};
use shadelog_facts::Node;
use shadelog_rules::{Analysis, Places, Rules, Selection};

use self::places::{Asked, Choice};
use crate::analysis::across::Whole;
use crate::analysis::{Subject, Timings};
use crate::diagnostic::{Diagnostic, Extent, Place};
use crate::input::{Document, Input};
use crate::outcome::Failure;
use crate::project::{Across, Ruleset, Workspace};
use crate::text::{LineIndex, Lines};
use crate::workers::Serial;
pub use answers::Answers;
pub use proof::{Proofs, Shape, Step, Visit};
pub use why_not::{Attempt, Goal, Obstacle, WhyNot, Words};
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
        /// Whether the rows are those of the file's whole project.
        is_across: bool,
    },
}

/// What will be asked of a module, which decides the facts that it is lowered to.
#[derive(Clone, Copy)]
pub enum Topic<'a> {
    /// The findings of the enabled lints, and their proofs.
    Findings,
    /// A fact such as `path(1, _)` or `uniform(3:16)`.
    Fact(&'a str),
    /// The answers to a rule body.
    Query(&'a str),
    /// Every relation.
    Everything,
}

/// What there is to say of a fact.
pub enum Verdict<'r> {
    /// These rows match it.
    Holds(Vec<Fact>),
    /// No row does.
    Fails(WhyNot<'r>),
}

/// What a relation is to the reader of a proof.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The user wrote it.
    Own,
    /// It is a fact of the schema, a part of a built-in lint, or what the library offers.
    BuiltIn,
    /// The library keeps it to itself.
    Internal,
}

impl<'a> Topic<'a> {
    /// The query that the rules must be compiled with.
    pub fn query(self) -> Option<&'a str> {
        match self {
            Self::Query(body) => Some(body),
            _ => None,
        }
    }

    /// What must be computed, and the one relation that is asked about, if there is one.
    fn select(self, ruleset: &Ruleset) -> (Selection, Option<RelationId>) {
        let rules = &ruleset.rules;
        let (relation, needs) = match self {
            Self::Findings => return ((*ruleset.selection).clone(), None),
            Self::Everything => return (rules.select_all(), None),
            Self::Query(_) => (rules.program().query().map(Relation::id), Vec::new()),
            Self::Fact(fact) => {
                // A fact that cannot be read selects nothing, and is refused when it is asked.
                let asked = Asked::new(fact);
                let pattern = Pattern::parse(&asked.blanked, &mut Database::new(rules.program()));
                (pattern.ok().map(|it| it.relation), asked.needs(rules))
            }
        };
        (rules.select(relation.into_iter().chain(needs)), relation)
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
        let (selection, asked) = topic.select(ruleset);
        if let Some(asked) = asked
            && let Some(summaries) = ruleset.rules.summaries_for_project(asked).transpose()
        {
            let summaries = summaries.map_err(|error| Failure::refusal("", vec![*error]))?;
            let across = Across {
                selection,
                summaries,
            };
            return Ok(Self::of_summaries(workspace, subject, ruleset, &across));
        }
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
            is_across: false,
        };
        Ok(Self {
            notices,
            ..Self::new(ruleset.rules.program(), rows)
        })
    }

    /// The rows of the enabled lints that see the whole project of `subject`, if there are any.
    pub fn of_project(
        workspace: &Workspace,
        subject: &Subject,
        ruleset: &'r Ruleset,
    ) -> Option<Self> {
        let across = ruleset.across.as_ref()?;
        Some(Self::of_summaries(workspace, subject, ruleset, across))
    }

    /// Without a configuration, the folder of `subject` is taken for its project.
    fn of_summaries(
        workspace: &Workspace,
        subject: &Subject,
        ruleset: &'r Ruleset,
        across: &Across,
    ) -> Self {
        let (project, timings) = (&subject.project, &Timings::default());
        let whole = Whole {
            workspace,
            project,
            ruleset,
            across,
            timings,
        };
        let folder = (project.config.folder.clone()).unwrap_or_else(|| subject.file.folder());
        let file = subject.document.name().to_owned();
        let others = whole.others(Some(&folder), &[Input::named(&file)], &Serial);
        let mut members = Vec::from_iter(others.iter().map(|it| whole.contribution(it)));
        members.push(whole.summarise(subject));
        members.sort_by(|a, b| a.files.cmp(&b.files));
        let summaries = Vec::from_iter(members.iter().flat_map(|it| it.under(0)));
        let mut analysis = Analysis::of_project(&ruleset.rules, &across.selection, &summaries);
        let notices = members.into_iter().flat_map(|it| it.notices).collect();
        analysis
            .database_mut()
            .set_row_limit(workspace.options.row_limit);
        let analysis = Box::new(analysis);
        let rows = Rows::Module {
            analysis,
            ruleset,
            file,
            is_across: true,
        };
        Self {
            notices,
            ..Self::new(ruleset.rules.program(), rows)
        }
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

    /// Gives `relation` all of its rows.
    pub fn compute(&mut self, relation: RelationId) -> Result<(), Failure> {
        self.evaluate(|database| database.compute(relation))
    }

    /// The rows that match `fact`, such as `path(1, _)`, or else why there is none, down to `depth`.
    pub fn verdict(&mut self, fact: &str, depth: Option<usize>) -> Result<Verdict<'r>, Failure> {
        let refuse = |error: Stopped| {
            let (name, layer) = ("<fact>", Layer::Query);
            diagnostic(
                &Places::new([Source {
                    name,
                    text: fact,
                    layer,
                }]),
                *error,
            )
        };
        let (mut pattern, choices) = self.read(&Asked::new(fact)).map_err(refuse)?;
        let facts = self.matching(pattern.clone(), &choices)?;
        if !facts.is_empty() {
            return Ok(Verdict::Holds(facts));
        }
        // Of the nodes that share a place, the one with which the rules get furthest is meant.
        for Choice { column, nodes } in choices {
            let reach = |&node: &u32| {
                pattern.cells[column] = Some(node);
                self.reach(pattern.clone())
            };
            pattern.cells[column] = nodes.into_iter().rev().max_by_key(reach);
        }
        WhyNot::of(self, &pattern, depth).map(Verdict::Fails)
    }

    /// The rows that match `pattern` with any of the `choices`.
    fn matching(&mut self, mut pattern: Pattern, choices: &[Choice]) -> Result<Vec<Fact>, Failure> {
        let Some((first, others)) = choices.split_first() else {
            return self.evaluate(|database| database.matching(&pattern));
        };
        let mut facts = Vec::new();
        for &node in &first.nodes {
            pattern.cells[first.column] = Some(node);
            facts.extend(self.evaluate(|database| database.matching(&pattern))?);
        }
        facts.retain(|&fact| {
            let cells = self.database().cells(fact);
            others.iter().all(|it| it.nodes.contains(&cells[it.column]))
        });
        Ok(facts)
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
            is_across,
        } = &mut self.rows
        else {
            return Err(Failure::message(
                "a `.dl` program has no findings: name a fact instead of `--line`",
            ));
        };
        let mut facts = Vec::new();
        let enabled = ruleset
            .enabled()
            .chain(ruleset.enabled_across())
            .map(|(lint, _)| lint);
        let enabled = enabled.filter(|it| it.sees_project() == *is_across);
        for lint in enabled.filter(|it| lint.is_none_or(|name| name == it.name())) {
            let findings = analysis.findings(lint);
            for finding in findings.map_err(|error| Failure::refusal(file, vec![*error]))? {
                let place = Place::of(file, analysis.module(), finding.at).nameable();
                let start = self.lines.range(&place).map(|range| range.start);
                let here = start
                    .is_some_and(|at| at.line == line && column.is_none_or(|n| n == at.column));
                facts.extend(
                    (here && place.in_module().file() == Some(file)).then_some(finding.fact),
                );
            }
        }
        Ok(facts)
    }

    /// The name of the input, if it is a module.
    fn file(&self) -> Option<&str> {
        match &self.rows {
            Rows::Plain(_) => None,
            Rows::Module { file, .. } => Some(file),
        }
    }

    fn rules(&self) -> Option<&'r Rules> {
        match self.rows {
            Rows::Plain(_) => None,
            Rows::Module { ruleset, .. } => Some(&ruleset.rules),
        }
    }

    fn place(&self, node: Node) -> Place {
        let location = self.analysis().and_then(|it| it.module().locate(node));
        location.map_or(Place::Nowhere, Place::At)
    }

    fn role(&self, relation: RelationId) -> Role {
        let relation = self.program().relation(relation);
        let file = self.program().source(relation.span().file);
        match file.layer {
            Layer::BuiltIn if file.name.starts_with("rules/lib/") && !relation.is_public() => {
                Role::Internal
            }
            Layer::BuiltIn => Role::BuiltIn,
            _ => Role::Own,
        }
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
