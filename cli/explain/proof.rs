//! Proofs as a tree, as JSON, and as a graph.

use std::io::{self, Write};

use shadelog_driver::explain::{Explainer, Proofs, Shape, Visit};
use shadelog_driver::report::json;
use shadelog_driver::text::escape;

/// The levels of a tree that are indented. Deeper ones are numbered, or its size would be quadratic.
const INDENTED: usize = 32;
/// JSON repeats shared subproofs as long as that takes no more steps than this.
const REPEATED_IN_JSON: usize = 10_000;

/// Each fact above its premises.
pub fn write_tree(
    proofs: &Proofs,
    out: &mut dyn Write,
    explainer: &mut Explainer,
) -> io::Result<()> {
    let mut rails = [""; INDENTED];
    // The file that the top of a tree names is not named again below it.
    let mut implied = None;
    for (index, visit) in proofs.visits(false).enumerate() {
        let Visit {
            step,
            depth,
            last,
            shape,
        } = visit;
        let branch = match depth {
            0 if index > 0 => "\n".to_owned(),
            0 => String::new(),
            1..=INDENTED => {
                rails[depth - 1] = if last { "   " } else { "│  " };
                rails[..depth - 1].concat() + if last { "└─ " } else { "├─ " }
            }
            _ => format!("{}[{depth}] ", rails.concat()),
        };
        let reason = match shape {
            Shape::Whole => step.reason(explainer),
            Shape::Repeated => "proved above".to_owned(),
            Shape::Truncated => step.reason(explainer) + " …",
        };
        let file = implied.as_deref().filter(|_| depth > 0);
        let fact = explainer.atom(step.fact, |explainer, of, cell| {
            explainer.shown_within(file, of, cell)
        });
        writeln!(out, "{branch}{fact}  ← {}", escape(&reason))?;
        if depth == 0 {
            implied = explainer.file_of(step.fact);
        }
    }
    Ok(())
}

pub fn write_json(
    proofs: &Proofs,
    out: &mut dyn Write,
    explainer: &mut Explainer,
) -> io::Result<()> {
    let repeat = proofs.visits(true).nth(REPEATED_IN_JSON).is_none();
    write!(out, "{{\"proofs\": [")?;
    let mut open = 0;
    for Visit {
        step, depth, shape, ..
    } in proofs.visits(repeat)
    {
        let separator = if open > depth { "," } else { "" };
        writeln!(out, "{}{separator}", "]}".repeat(open - depth))?;
        open = depth + 1;
        write!(out, "{{\"fact\": ")?;
        json::write_value(out, &explainer.atom(step.fact, Explainer::constant))?;
        write!(out, ", \"rule\": ")?;
        json::write_value(out, &step.rule(explainer))?;
        match shape {
            Shape::Whole => {}
            Shape::Repeated => write!(out, ", \"repeated\": true")?,
            Shape::Truncated => write!(out, ", \"truncated\": true")?,
        }
        write!(out, ", \"premises\": [")?;
    }
    writeln!(out, "{}]}}", "]}".repeat(open))
}

pub fn write_dot(
    proofs: &Proofs,
    out: &mut dyn Write,
    explainer: &mut Explainer,
) -> io::Result<()> {
    let quoted = |text: &str| {
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    };
    writeln!(
        out,
        "digraph proof {{\n  node [shape=box, fontname=monospace];"
    )?;
    for (number, step) in proofs.steps().iter().enumerate() {
        let fact = quoted(&explainer.atom(step.fact, Explainer::shown));
        let reason = quoted(&escape(&step.reason(explainer)));
        let style = if step.premises.is_some() {
            ""
        } else {
            ", style=dashed"
        };
        writeln!(out, "  n{number} [label=\"{fact}\\n{reason}\"{style}];")?;
        for premise in step.premises.iter().flatten() {
            writeln!(out, "  n{number} -> n{premise};")?;
        }
    }
    writeln!(out, "}}")
}
