//! Proofs as a tree, as JSON, and as a graph. Nothing here recurses, as proofs can be very deep.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};

use shadelog_datalog::{Closure, Fact, Reason};
use shadelog_driver::outcome::Failure;
use shadelog_driver::report::json;
use shadelog_driver::text::escape;

use super::Inquiry;

/// The levels of a tree that are indented. Deeper ones are numbered, or its size would be quadratic.
const INDENTED: usize = 32;
/// JSON repeats shared subproofs as long as that takes no more steps than this.
const REPEATED_IN_JSON: usize = 10_000;

/// The proofs of some facts, with each step once.
pub struct Proofs {
    roots: Vec<usize>,
    steps: Vec<Step>,
    /// The levels of premises to show.
    depth: usize,
}

struct Step {
    fact: Fact,
    reason: Reason,
    /// `None` if they are not shown.
    premises: Option<Vec<usize>>,
}

/// One line of a tree.
struct Visit<'a> {
    step: &'a Step,
    depth: usize,
    /// Whether no premise of the same step follows.
    last: bool,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Whole,
    /// Its premises have been shown before.
    Repeated,
    /// Its premises are left out.
    Truncated,
}

impl Proofs {
    /// Derives `depth` levels of premises. With no `depth`, it goes all the way but for the
    /// premises of `@[quiet]` relations.
    pub fn of(
        inquiry: &mut Inquiry,
        facts: &[Fact],
        depth: Option<usize>,
    ) -> Result<Self, Failure> {
        let (hush, depth) = (depth.is_none(), depth.unwrap_or(usize::MAX));
        let (mut numbers, mut queue) = (HashMap::new(), VecDeque::new());
        let mut number = |fact, level, queue: &mut VecDeque<_>| {
            let next = numbers.len();
            *match numbers.entry(fact) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    queue.push_back((fact, level));
                    new.insert(next)
                }
            }
        };
        let roots = facts
            .iter()
            .map(|&fact| number(fact, 0, &mut queue))
            .collect();
        let mut steps = Vec::new();
        while let Some((fact, level)) = queue.pop_front() {
            let derivation = inquiry.evaluate(|database| database.derive(fact))?;
            let relation = inquiry.program().relation(fact.relation);
            let hushed = hush && level > 0 && relation.annotation("quiet").is_some();
            let shown = (level < depth && !hushed) || derivation.premises.is_empty();
            let premises = derivation
                .premises
                .iter()
                .map(|&premise| number(premise, level + 1, &mut queue));
            steps.push(Step {
                fact,
                reason: derivation.reason,
                premises: shown.then(|| premises.collect()),
            });
        }
        Ok(Self {
            roots,
            steps,
            depth,
        })
    }

    /// The steps in pre-order. Unless told to `repeat` them, it shows each one's premises once.
    fn visits(&self, repeat: bool) -> impl Iterator<Item = Visit<'_>> {
        let mut expanded = vec![false; self.steps.len()];
        let mut pending: Vec<_> = self
            .roots
            .iter()
            .rev()
            .map(|&root| (root, 0, true))
            .collect();
        std::iter::from_fn(move || {
            let (number, depth, last) = pending.pop()?;
            let step = &self.steps[number];
            let shape = match step.premises.as_deref() {
                Some([]) => Shape::Whole,
                Some(_) if expanded[number] && !repeat => Shape::Repeated,
                Some(premises) if depth < self.depth => {
                    expanded[number] = true;
                    let backwards = premises.iter().rev().enumerate();
                    pending.extend(
                        backwards.map(|(index, &premise)| (premise, depth + 1, index == 0)),
                    );
                    Shape::Whole
                }
                _ => Shape::Truncated,
            };
            Some(Visit {
                step,
                depth,
                last,
                shape,
            })
        })
    }

    pub fn write_tree(&self, out: &mut dyn Write, inquiry: &mut Inquiry) -> io::Result<()> {
        let mut rails = [""; INDENTED];
        // The file that the top of a tree names is not named again below it.
        let mut implied = None;
        for (index, visit) in self.visits(false).enumerate() {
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
                Shape::Whole => reason(step.reason, inquiry),
                Shape::Repeated => "proved above".to_owned(),
                Shape::Truncated => reason(step.reason, inquiry) + " …",
            };
            let file = implied.as_deref().filter(|_| depth > 0);
            let fact = inquiry.atom(step.fact, |inquiry, of, cell| {
                inquiry.shown_within(file, of, cell)
            });
            writeln!(out, "{branch}{fact}  ← {}", escape(&reason))?;
            if depth == 0 {
                implied = inquiry.file_of(step.fact);
            }
        }
        Ok(())
    }

    pub fn write_json(&self, out: &mut dyn Write, inquiry: &mut Inquiry) -> io::Result<()> {
        let repeat = self.visits(true).nth(REPEATED_IN_JSON).is_none();
        write!(out, "{{\"proofs\": [")?;
        let mut open = 0;
        for Visit {
            step, depth, shape, ..
        } in self.visits(repeat)
        {
            let separator = if open > depth { "," } else { "" };
            writeln!(out, "{}{separator}", "]}".repeat(open - depth))?;
            open = depth + 1;
            let rule = match step.reason {
                Reason::Rule(rule) => Some(inquiry.program().rule(rule).span()),
                Reason::Closure(_) => Some(inquiry.program().relation(step.fact.relation).span()),
                Reason::Input | Reason::Stated(_) => None,
            };
            write!(out, "{{\"fact\": ")?;
            json::write_value(
                out,
                &inquiry.atom(step.fact, |inquiry, of, cell| inquiry.constant(of, cell)),
            )?;
            write!(out, ", \"rule\": ")?;
            json::write_value(
                out,
                &rule
                    .map(|span| inquiry.written_at(span))
                    .map(|(file, line)| serde_json::json!({"file": file, "line": line})),
            )?;
            match shape {
                Shape::Whole => {}
                Shape::Repeated => write!(out, ", \"repeated\": true")?,
                Shape::Truncated => write!(out, ", \"truncated\": true")?,
            }
            write!(out, ", \"premises\": [")?;
        }
        writeln!(out, "{}]}}", "]}".repeat(open))
    }

    pub fn write_dot(&self, out: &mut dyn Write, inquiry: &mut Inquiry) -> io::Result<()> {
        let quoted = |text: &str| {
            text.replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
        };
        writeln!(
            out,
            "digraph proof {{\n  node [shape=box, fontname=monospace];"
        )?;
        for (number, step) in self.steps.iter().enumerate() {
            let fact = quoted(&inquiry.atom(step.fact, Inquiry::shown));
            let reason = quoted(&escape(&reason(step.reason, inquiry)));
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
}

/// Where a step comes from, with the conditions that are not among its premises.
fn reason(reason: Reason, inquiry: &mut Inquiry) -> String {
    let (span, conditions) = match reason {
        Reason::Input => return "input".to_owned(),
        Reason::Closure(Closure::Reflexivity) => return "reflexivity".to_owned(),
        Reason::Closure(Closure::Symmetry) => return "symmetry".to_owned(),
        Reason::Closure(Closure::Transitivity) => return "transitivity".to_owned(),
        Reason::Stated(span) => (span, Vec::new()),
        Reason::Rule(rule) => (
            inquiry.program().rule(rule).span(),
            inquiry.program().rule(rule).conditions(),
        ),
    };
    let (file, line) = inquiry.written_at(span);
    let conditions: Vec<_> = conditions
        .into_iter()
        .map(|span| inquiry.excerpt(span))
        .collect();
    let joint = if conditions.is_empty() { "" } else { ", as " };
    format!("{file}:{line}{joint}{}", conditions.join(", "))
}
