//! Says how far each rule gets toward a fact that does not hold.

use std::io::{self, Write};

use serde_json::json;
use shadelog_datalog::{Attempt, Pattern, Type};
use shadelog_driver::outcome::Failure;
use shadelog_driver::report::json;
use shadelog_driver::text::escape;

use super::Inquiry;

pub struct WhyNot {
    pattern: Pattern,
    attempts: Vec<Attempt>,
}

impl WhyNot {
    pub fn of(inquiry: &mut Inquiry, pattern: Pattern) -> Result<Self, Failure> {
        let attempts = inquiry.evaluate(|database| database.why_not(&pattern))?;
        Ok(Self { pattern, attempts })
    }

    pub fn write_text(&self, out: &mut dyn Write, inquiry: &mut Inquiry) -> io::Result<()> {
        let relation = inquiry.program().relation(self.pattern.relation);
        let cells = relation.columns().zip(&self.pattern.cells);
        let cells: Vec<_> = cells
            .map(|(column, cell)| cell.map_or("_".into(), |cell| inquiry.shown(column.of, cell)))
            .collect();
        writeln!(
            out,
            "{}({}) does not hold.",
            relation.name(),
            cells.join(", ")
        )?;
        if self.attempts.is_empty() {
            writeln!(
                out,
                "It is not among the facts, and no rule gives `{}`.",
                relation.name()
            )?;
        }
        for attempt in &self.attempts {
            let span = inquiry.program().rule(attempt.rule).span();
            let (file, line) = inquiry.written_at(span);
            writeln!(
                out,
                "\n{}:{line}: {}",
                escape(file),
                escape(&inquiry.excerpt(span))
            )?;
            for &held in &attempt.held {
                writeln!(out, "  holds  {}", escape(&inquiry.excerpt(held)))?;
            }
            let Some(failed) = attempt.failed else {
                writeln!(out, "  fails  its head does not fit")?;
                continue;
            };
            writeln!(out, "  fails  {}", escape(&inquiry.excerpt(failed)))?;
            for (index, (name, of, cell)) in bindings(attempt, inquiry).into_iter().enumerate() {
                writeln!(
                    out,
                    "  {:5}  {name} = {}",
                    if index == 0 { "with" } else { "" },
                    inquiry.shown(of, cell)
                )?;
            }
        }
        Ok(())
    }

    pub fn write_json(&self, out: &mut dyn Write, inquiry: &mut Inquiry) -> io::Result<()> {
        let attempt = |attempt: &Attempt| {
            let (file, line) = inquiry.written_at(inquiry.program().rule(attempt.rule).span());
            let held: Vec<_> = attempt
                .held
                .iter()
                .map(|&span| inquiry.excerpt(span))
                .collect();
            let variables = bindings(attempt, inquiry).into_iter();
            let variables: serde_json::Map<_, _> = variables
                .map(|(name, of, cell)| (name.into(), inquiry.constant(of, cell).into()))
                .collect();
            json!({
                "rule": {"file": file, "line": line},
                "holds": held,
                "fails": attempt.failed.map(|span| inquiry.excerpt(span)),
                "variables": variables,
            })
        };
        let attempts: Vec<_> = self.attempts.iter().map(attempt).collect();
        json::write_document(out, &json!({"proofs": [], "attempts": attempts}))
    }
}

/// The variables that have values when `attempt` fails.
fn bindings<'r>(attempt: &Attempt, inquiry: &Inquiry<'r>) -> Vec<(&'r str, Type<'r>, u32)> {
    let variables = inquiry.program().rule(attempt.rule).variables();
    variables
        .filter_map(|variable| {
            Some((
                variable.name,
                variable.of,
                attempt.variables[variable.index]?,
            ))
        })
        .collect()
}
