//! Proofs, with each step once. Nothing here recurses, as proofs can be very deep.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::Serialize;
use shadelog_datalog::{Closure, Derivation, Fact, Reason};

use super::{Explainer, NodeCell, Role, RuleLine};
use crate::outcome::Failure;
use crate::text::count;

/// The rows of a step's aggregates that a folded proof shows.
const AGGREGATED: usize = 100;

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
    /// The steps internal to the library whose own premises stand among these in their place.
    folded: usize,
    /// The rows of its aggregates that are left out.
    uncounted: usize,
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
    /// Derives `depth` levels of premises. With no `depth` it goes all the way, but folds what is
    /// `@[quiet]`, the library's proofs below a user's rule, and the library's internals.
    pub fn of(
        explainer: &mut Explainer,
        facts: &[Fact],
        depth: Option<usize>,
    ) -> Result<Self, Failure> {
        let (is_folded, depth) = (depth.is_none(), depth.unwrap_or(usize::MAX));
        let (mut numbers, mut queue) = (HashMap::new(), VecDeque::new());
        let mut number = |fact, level, above: Role, queue: &mut VecDeque<_>| {
            let next = numbers.len();
            *numbers.entry(fact).or_insert_with(|| {
                queue.push_back((fact, level, above));
                next
            })
        };
        let root = |&fact| number(fact, 0, Role::BuiltIn, &mut queue);
        let roots = facts.iter().map(root).collect();
        let (mut steps, mut passed) = (Vec::new(), HashSet::new());
        while let Some((fact, level, above)) = queue.pop_front() {
            let Derivation {
                reason,
                mut premises,
                ..
            } = explainer.evaluate(|it| it.derive(fact))?;
            let role = explainer.role(fact.relation);
            let is_hushed = explainer.is_quiet(fact) || (above == Role::Own && role != Role::Own);
            let mut step = Step {
                fact,
                reason,
                premises: None,
                folded: 0,
                uncounted: 0,
            };
            if level < depth && !(is_folded && level > 0 && is_hushed) {
                let mut rows = explainer.evaluate(|it| it.aggregated(fact))?;
                rows.retain(|row| !premises.contains(row));
                if is_folded && rows.len() > AGGREGATED {
                    step.uncounted = rows.drain(AGGREGATED..).len();
                }
                premises.extend(rows);
                if is_folded && role == Role::BuiltIn {
                    step.folded = explainer.open_internals(&mut premises, &mut passed)?;
                }
                let each = premises
                    .iter()
                    .map(|&it| number(it, level + 1, role, &mut queue));
                step.premises = Some(each.collect());
            } else if premises.is_empty()
                && explainer.evaluate(|it| it.aggregated(fact))?.is_empty()
            {
                step.premises = Some(Vec::new());
            }
            steps.push(step);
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
        let mut text = format!("{file}:{line}{joint}{}", conditions.join(", "));
        if self.folded > 0 {
            text += &format!(" ({} folded)", count(self.folded, "step"));
        }
        if self.uncounted > 0 {
            text += &format!(" ({} not shown)", count(self.uncounted, "more row"));
        }
        text
    }
}

impl Explainer<'_> {
    /// Replaces each of `premises` that is internal to the library by what it rests on, unless it
    /// has been `passed` before, and counts those that it replaces.
    fn open_internals(
        &mut self,
        premises: &mut Vec<Fact>,
        passed: &mut HashSet<Fact>,
    ) -> Result<usize, Failure> {
        let mut pending = Vec::from_iter(premises.drain(..).rev());
        let (mut folded, mut seen) = (0, HashSet::new());
        while let Some(fact) = pending.pop() {
            if !seen.insert(fact) {
                continue;
            }
            if self.role(fact.relation) != Role::Internal {
                premises.push(fact);
                continue;
            }
            folded += 1;
            if !self.is_quiet(fact) && passed.insert(fact) {
                let derivation = self.evaluate(|database| database.derive(fact))?;
                pending.extend(derivation.premises.into_iter().rev());
            }
        }
        Ok(folded)
    }

    fn is_quiet(&self, fact: Fact) -> bool {
        let relation = self.program().relation(fact.relation);
        relation.annotation("quiet").is_some()
    }
}
