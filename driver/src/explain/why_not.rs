//! Says how far each rule gets toward a fact that does not hold.

use shadelog_datalog::{Pattern, Span, Type};

use super::Explainer;
use crate::outcome::Failure;

/// Why no row matches a fact.
pub struct WhyNot {
    /// The fact, for people.
    pub fact: String,
    /// The name of its relation.
    pub relation: String,
    /// One for each rule that could give it.
    pub attempts: Vec<Attempt>,
}

/// How far one rule gets.
pub struct Attempt {
    /// The rule's file.
    pub file: String,
    /// Its line.
    pub line: usize,
    /// Its text.
    pub rule: String,
    /// The literals that hold together.
    pub holds: Vec<String>,
    /// The literal that cannot hold with them, or `None` if the head does not fit.
    pub fails: Option<String>,
    /// The name of each variable that has a value by then, and that value for a rule and for people.
    pub variables: Vec<[String; 3]>,
}

impl WhyNot {
    pub(super) fn of(explainer: &mut Explainer, pattern: &Pattern) -> Result<Self, Failure> {
        let attempts = explainer.evaluate(|database| database.why_not(pattern))?;
        let relation = explainer.program().relation(pattern.relation);
        let cells = relation.columns().zip(&pattern.cells);
        let cells: Vec<_> = cells
            .map(|(column, cell)| cell.map_or("_".into(), |cell| explainer.shown(column.of, cell)))
            .collect();
        Ok(Self {
            fact: format!("{}({})", relation.name(), cells.join(", ")),
            relation: relation.name().to_owned(),
            attempts: attempts
                .iter()
                .map(|it| Attempt::of(explainer, it))
                .collect(),
        })
    }
}

impl Attempt {
    fn of(explainer: &mut Explainer, attempt: &shadelog_datalog::Attempt) -> Self {
        let rule = explainer.program().rule(attempt.rule);
        let at = explainer.written_at(rule.span());
        let mut value = |name: &str, of: Type, cell| {
            [
                name.to_owned(),
                explainer.constant(of, cell),
                explainer.shown(of, cell),
            ]
        };
        let variables = rule.variables();
        let variables =
            variables.filter_map(|it| Some(value(it.name, it.of, attempt.variables[it.index]?)));
        let variables = variables.collect();
        let excerpt = |span: &Span| explainer.excerpt(*span);
        Self {
            file: at.file.to_owned(),
            line: at.line,
            rule: excerpt(&rule.span()),
            holds: attempt.held.iter().map(excerpt).collect(),
            fails: attempt.failed.as_ref().map(excerpt),
            variables,
        }
    }
}
