//! Proofs, with each step once. Nothing here recurses, as proofs can be very deep.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use serde::Serialize;
use shadelog_datalog::{Closure, Fact, Reason};

use super::{Explainer, NodeCell, RuleLine};
use crate::outcome::Failure;

/// The proofs of some facts, with each step once.
pub struct Proofs {
    roots: Vec<usize>,
    steps: Vec<Step>,
    /// The levels of premises to show.
    depth: usize,
}

/// A fact, and what it rests on.
pub struct Step {
    /// What is proved.
    pub fact: Fact,
    reason: Reason,
    /// Their positions among the steps, or `None` if they are not shown.
    pub premises: Option<Vec<usize>>,
}

/// One line of a tree.
pub struct Visit<'a> {
    /// What it shows.
    pub step: &'a Step,
    /// 0 for a root.
    pub depth: usize,
    /// Whether no premise of the same step follows.
    pub last: bool,
    /// What becomes of its premises.
    pub shape: Shape,
}

/// What a tree shows of a step's premises.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// They follow it.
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
        explainer: &mut Explainer,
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
            let derivation = explainer.evaluate(|database| database.derive(fact))?;
            let relation = explainer.program().relation(fact.relation);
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
    pub fn visits(&self, repeat: bool) -> impl Iterator<Item = Visit<'_>> {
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

    /// Every step, at the position that [`Step::premises`] gives it.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// `{"roots": [N], "steps": [STEP]}`, for a client that draws the tree itself.
    pub fn document<'r>(&self, explainer: &mut Explainer<'r>) -> impl Serialize + use<'r> {
        let entry = |step: &Step| Described {
            relation: explainer.program().relation(step.fact.relation).name(),
            cells: explainer.row(step.fact, |explainer, of, cell| {
                match explainer.node(of, cell) {
                    Some(node) => Part::Node(node),
                    None => Part::Value(explainer.shown(of, cell)),
                }
            }),
            reason: step.reason(explainer),
            rule: step.rule(explainer),
            premises: step.premises.clone(),
        };
        Document {
            roots: self.roots.clone(),
            steps: self.steps.iter().map(entry).collect(),
        }
    }
}

#[derive(Serialize)]
struct Document<'r> {
    roots: Vec<usize>,
    steps: Vec<Described<'r>>,
}

#[derive(Serialize)]
struct Described<'r> {
    relation: &'r str,
    cells: Vec<Part>,
    reason: String,
    rule: Option<RuleLine<'r>>,
    premises: Option<Vec<usize>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Part {
    Node(NodeCell),
    Value(String),
}

impl Step {
    /// The rule that gives it, or the declaration of its `eqrel`.
    pub fn rule<'r>(&self, explainer: &mut Explainer<'r>) -> Option<RuleLine<'r>> {
        let span = match self.reason {
            Reason::Rule(rule) => explainer.program().rule(rule).span(),
            Reason::Closure(_) => explainer.program().relation(self.fact.relation).span(),
            Reason::Input | Reason::Stated(_) => return None,
        };
        Some(explainer.written_at(span))
    }

    /// Where a step comes from, with the conditions that are not among its premises.
    pub fn reason(&self, explainer: &mut Explainer) -> String {
        let (span, conditions) = match self.reason {
            Reason::Input => return "input".to_owned(),
            Reason::Closure(Closure::Reflexivity) => return "reflexivity".to_owned(),
            Reason::Closure(Closure::Symmetry) => return "symmetry".to_owned(),
            Reason::Closure(Closure::Transitivity) => return "transitivity".to_owned(),
            Reason::Stated(span) => (span, Vec::new()),
            Reason::Rule(rule) => (
                explainer.program().rule(rule).span(),
                explainer.program().rule(rule).conditions(),
            ),
        };
        let RuleLine { file, line } = explainer.written_at(span);
        let conditions: Vec<_> = conditions
            .into_iter()
            .map(|span| explainer.excerpt(span))
            .collect();
        let joint = if conditions.is_empty() { "" } else { ", as " };
        format!("{file}:{line}{joint}{}", conditions.join(", "))
    }
}
