//! Why a fact does not hold, as text and as JSON.

use std::collections::HashSet;
use std::io::{self, Write};

use serde_json::{Value, json};
use shadelog_datalog::Span;
use shadelog_driver::explain::{Attempt, Goal, Obstacle, WhyNot, Words};
use shadelog_driver::report::json;
use shadelog_driver::text::{count, escape};

/// Unless all is asked for, a list shows this many entries, and the goals as many from each end.
const SHOWN: usize = 20;

pub fn write_text(why_not: &WhyNot, is_whole: bool, out: &mut dyn Write) -> io::Result<()> {
    let shown = if is_whole { usize::MAX } else { SHOWN };
    let middle = shown..why_not.goals.len().saturating_sub(shown);
    let mut printed = HashSet::new();
    for (index, goal) in why_not.goals.iter().enumerate() {
        if !middle.contains(&index) {
            let gap = if index == 0 { "" } else { "\n" };
            writeln!(out, "{gap}{} does not hold.", goal.fact.shown)?;
            write_attempts(goal, &mut printed, out)?;
        } else if index == middle.start {
            writeln!(out, "\n… nor do {}.", count(middle.len(), "more fact"))?;
        }
    }
    if why_not.goals[0].attempts.is_empty() {
        let name = why_not.goals[0].relation.name();
        return writeln!(
            out,
            "It is not among the facts, and no rule gives `{name}`."
        );
    }
    for (heading, facts) in [
        ("Not followed", &why_not.unfollowed),
        ("Missing from the input", &why_not.missing),
    ] {
        if !facts.is_empty() {
            writeln!(out, "\n{heading}:")?;
        }
        for fact in facts.iter().take(shown) {
            writeln!(out, "  {}", fact.shown)?;
        }
        if facts.len() > shown {
            writeln!(out, "  … and {} more", facts.len() - shown)?;
        }
    }
    Ok(())
}

/// The text of a rule is left out once it has been `printed`.
fn write_attempts(goal: &Goal, printed: &mut HashSet<Span>, out: &mut dyn Write) -> io::Result<()> {
    for alternatives in goal.attempts.chunk_by(|a, b| a.span == b.span) {
        let Attempt { at, span, rule, .. } = &alternatives[0];
        let rule = if printed.insert(*span) {
            rule
        } else {
            "as above"
        };
        writeln!(out, "\n{}:{}: {}", escape(at.file), at.line, escape(rule))?;
        let fits = alternatives.iter().any(|it| it.fails.is_some());
        let mut told = HashSet::new();
        for attempt in alternatives.iter().filter(|it| it.fails.is_some() == fits) {
            if told.insert((&attempt.holds, &attempt.fails)) {
                if told.len() > 1 {
                    writeln!(out, "  or")?;
                }
                write_attempt(attempt, out)?;
            }
        }
    }
    Ok(())
}

fn write_attempt(attempt: &Attempt, out: &mut dyn Write) -> io::Result<()> {
    for held in &attempt.holds {
        writeln!(out, "  holds  {}", escape(held))?;
    }
    let Some(failed) = &attempt.fails else {
        return writeln!(out, "  fails  its head does not fit");
    };
    writeln!(out, "  fails  {}", escape(failed))?;
    for (index, (name, value)) in attempt.variables.iter().enumerate() {
        let lead = if index == 0 { "with" } else { "" };
        writeln!(out, "  {lead:5}  {name} = {}", value.shown)?;
    }
    match &attempt.obstacle {
        Some((Obstacle::Missing, fact)) => {
            writeln!(out, "  needs  {}, which is not among the facts", fact.shown)
        }
        Some((Obstacle::Underived, fact)) => writeln!(out, "  needs  {}", fact.shown),
        Some((Obstacle::Present, fact)) => writeln!(out, "  as     {} holds", fact.shown),
        None => Ok(()),
    }
}

pub fn write_json(why_not: &WhyNot, out: &mut dyn Write) -> io::Result<()> {
    let attempts = |goal: &Goal| Value::from_iter(goal.attempts.iter().map(attempt));
    let goal = |goal: &Goal| json!({"fact": goal.fact.constant, "attempts": attempts(goal)});
    let facts = |facts: &[Words]| Value::from_iter(facts.iter().map(|it| it.constant.as_str()));
    let document = json!({
        "proofs": [],
        "attempts": attempts(&why_not.goals[0]),
        "below": Value::from_iter(why_not.goals[1..].iter().map(goal)),
        "missing": facts(&why_not.missing),
        "unfollowed": facts(&why_not.unfollowed),
    });
    json::write_document(out, &document)
}

fn attempt(attempt: &Attempt) -> Value {
    let variables = attempt.variables.iter();
    let obstacle = |is_present: bool| {
        let (kind, fact) = attempt.obstacle.as_ref()?;
        ((*kind == Obstacle::Present) == is_present).then_some(&fact.constant)
    };
    json!({
        "rule": attempt.at,
        "holds": attempt.holds,
        "fails": attempt.fails,
        "variables": Value::from_iter(variables.map(|(name, it)| (*name, it.constant.as_str()))),
        "needs": obstacle(false),
        "blocked_by": obstacle(true),
    })
}
