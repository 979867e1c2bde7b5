//! Why a fact does not hold, as text and as JSON.

use std::io::{self, Write};

use serde_json::json;
use shadelog_driver::explain::{Attempt, WhyNot};
use shadelog_driver::report::json;
use shadelog_driver::text::escape;

pub fn write_text(why_not: &WhyNot, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} does not hold.", why_not.fact)?;
    if why_not.attempts.is_empty() {
        let name = &why_not.relation;
        writeln!(
            out,
            "It is not among the facts, and no rule gives `{name}`."
        )?;
    }
    for attempt in &why_not.attempts {
        let (file, rule) = (escape(&attempt.file), escape(&attempt.rule));
        writeln!(out, "\n{file}:{}: {rule}", attempt.line)?;
        for held in &attempt.holds {
            writeln!(out, "  holds  {}", escape(held))?;
        }
        let Some(failed) = &attempt.fails else {
            writeln!(out, "  fails  its head does not fit")?;
            continue;
        };
        writeln!(out, "  fails  {}", escape(failed))?;
        for (index, [name, _, shown]) in attempt.variables.iter().enumerate() {
            let lead = if index == 0 { "with" } else { "" };
            writeln!(out, "  {lead:5}  {name} = {shown}")?;
        }
    }
    Ok(())
}

pub fn write_json(why_not: &WhyNot, out: &mut dyn Write) -> io::Result<()> {
    let attempt = |attempt: &Attempt| {
        let variables = attempt.variables.iter();
        let variables = variables.map(|[name, value, _]| (name.clone(), value.clone().into()));
        json!({
            "rule": {"file": attempt.file, "line": attempt.line},
            "holds": attempt.holds,
            "fails": attempt.fails,
            "variables": serde_json::Map::from_iter(variables),
        })
    };
    let attempts: Vec<_> = why_not.attempts.iter().map(attempt).collect();
    json::write_document(out, &json!({"proofs": [], "attempts": attempts}))
}
