//! Puts the rules of an `inline` relation in the place of each atom that reads it.
//!
//! That is done only where it matters: if a rule leaves some variables to its readers, so that the
//! relation has no rows of its own.

use rustc_hash::FxHashMap;

use super::Checker;
use super::clause::{Clause, Draft, Part, Variable};
use super::grounding::{check_grounding, is_grounded};
use crate::operator::Operator;
use crate::program::{LiteralKind, Operand, RelationId};
use crate::{Diagnostic, limits};

/// The clauses of each relation that is expanded. None of them reads such a relation.
type Templates<'s> = FxHashMap<RelationId, Vec<Clause<'s>>>;
type Waiting<'s> = FxHashMap<RelationId, Vec<Draft<'s>>>;

impl<'s> Checker<'s> {
    /// Settles the rules that have waited for those of the `inline` relations.
    pub(super) fn expand_inline(&mut self) {
        let (mut waiting, mut heads) = (Waiting::default(), Vec::new());
        for draft in std::mem::take(&mut self.drafts) {
            if let Some(head) = draft.clause.head.as_ref().map(|head| head.relation) {
                heads.push(head);
                waiting.entry(head).or_default().push(draft);
            }
        }
        // What is read or written as a whole, or asked, has to have rows.
        for directive in self.program.data.directives.iter() {
            self.inline.remove(&directive.relation);
        }
        for (_, ask) in waiting
            .values()
            .flatten()
            .flat_map(|draft| &draft.clause.asks)
        {
            self.inline.remove(&ask.relation);
        }
        let mut templates = Templates::default();
        for head in heads {
            self.expand_relation(head, &mut waiting, &mut templates, &mut Vec::new());
        }
    }

    /// The relations of `path` wait for this one.
    fn expand_relation(
        &mut self,
        relation: RelationId,
        waiting: &mut Waiting<'s>,
        templates: &mut Templates<'s>,
        path: &mut Vec<RelationId>,
    ) {
        let Some(drafts) = waiting.remove(&relation) else {
            return;
        };
        path.push(relation);
        let mut expanded = Vec::new();
        for draft in drafts {
            let parts = draft.clause.parts().into_iter();
            let others = parts.filter(|&part| {
                !draft
                    .clause
                    .head
                    .as_ref()
                    .is_some_and(|it| std::ptr::eq(it, part))
            });
            for read in others.filter_map(Part::relation) {
                if path.contains(&read) || path.len() == limits::NESTING as usize {
                    // Expanding it would never end.
                    self.inline.remove(&read);
                } else if self.inline.contains(&read) {
                    self.expand_relation(read, waiting, templates, path);
                }
            }
            self.expand(draft, templates, &mut expanded);
        }
        path.pop();
        let is_whole = self.program.relation(relation).is_public()
            || self.program.data.relations[relation.0].equivalence.is_set();
        if self.inline.contains(&relation)
            && !is_whole
            && !expanded.iter().all(|it| is_grounded(&it.clause))
        {
            templates.insert(relation, expanded.into_iter().map(|it| it.clause).collect());
            return;
        }
        for draft in expanded {
            if is_grounded(&draft.clause) {
                self.settle(draft);
            } else if !self.is_exhausted() {
                check_grounding(&draft.clause, &mut self.diagnostics);
            }
        }
    }

    /// Adds to `done` a draft for each choice among the clauses of the relations that `draft` reads.
    fn expand(&mut self, draft: Draft<'s>, templates: &Templates<'s>, done: &mut Vec<Draft<'s>>) {
        let read = |part: &Part| part.relation().and_then(|it| templates.get(&it));
        if !draft
            .clause
            .parts()
            .into_iter()
            .any(|part| read(part).is_some())
        {
            return done.push(draft);
        }
        let (mut pending, first) = (vec![draft], done.len());
        while let Some(mut draft) = pending.pop() {
            let size = draft.clause.parts().len();
            let Some((path, atom, clauses)) = find(&draft.clause.body, &read) else {
                done.push(draft);
                continue;
            };
            let (atom, added) = (
                atom.clone(),
                clauses.iter().map(|it| it.parts().len()).sum::<usize>(),
            );
            self.literals += size * clauses.len() + added;
            let alternatives = pending.len() + done.len() - first + clauses.len();
            if self.is_exhausted() || alternatives > limits::ALTERNATIVES {
                return self.error(draft.span, TOO_LARGE);
            }
            if atom.kind == LiteralKind::Negation {
                let deny = |template| {
                    let first_local = draft.clause.variables.len();
                    let body = instantiate(template, &atom, &mut draft.clause);
                    draft.clause.none_of(body, first_local, atom.span)
                };
                let parts = clauses.iter().map(deny).collect();
                splice(&mut draft.clause, &path, parts);
                pending.push(draft);
            } else if path.len() > 1 && clauses.len() > 1 {
                let error = Diagnostic::error(atom.span, "an aggregate cannot hold a disjunction");
                return self.report(error.help("this relation is `inline`, and has several rules"));
            } else {
                for template in clauses.iter().rev() {
                    let mut draft = draft.clone();
                    let parts = instantiate(template, &atom, &mut draft.clause);
                    splice(&mut draft.clause, &path, parts);
                    pending.push(draft);
                }
            }
            let mut made = pending.iter().rev().take(clauses.len());
            if let Some(large) = made.find(|it| it.clause.size() > limits::LITERALS) {
                return self.error(large.span, TOO_LARGE);
            }
        }
    }
}

const TOO_LARGE: &str = "this rule is too large once its `inline` relations are expanded";

/// The first part that `read` gives something for, and the positions that lead to it, the innermost first.
fn find<'a, T>(
    body: &'a [Part],
    read: &impl Fn(&Part) -> Option<T>,
) -> Option<(Vec<usize>, &'a Part, T)> {
    body.iter().enumerate().find_map(|(position, part)| {
        let own = read(part).map(|found| (Vec::new(), part, found));
        let (mut path, part, found) = own.or_else(|| find(&part.body, read))?;
        path.push(position);
        Some((path, part, found))
    })
}

fn splice(clause: &mut Clause, path: &[usize], parts: Vec<Part>) {
    if path.len() == 1 && path[0] < clause.written {
        clause.written = clause.written + parts.len() - 1;
    }
    let body = path[1..]
        .iter()
        .rfold(&mut clause.body, |body, &at| &mut body[at].body);
    body.splice(path[0]..=path[0], parts);
}

/// The body of `template` for the arguments of `atom`, with new variables of `clause`.
fn instantiate<'s>(template: &Clause<'s>, atom: &Part, clause: &mut Clause<'s>) -> Vec<Part> {
    let first = clause.variables.len();
    let hidden = |it: &Variable<'s>| Variable {
        outermost: false,
        ..it.clone()
    };
    clause
        .variables
        .extend(template.variables.iter().map(hidden));
    let rename = |operand: Operand| {
        operand
            .variable()
            .map_or(operand, |it| Operand::of_variable(first + it))
    };
    let mut parts = template.body.clone();
    for part in &mut parts {
        part.edit(&mut |part| {
            part.span = atom.span;
            part.operands
                .iter_mut()
                .for_each(|(it, _)| *it = rename(*it));
        });
    }
    let parameters = template.head.iter().flat_map(|head| &head.operands);
    let given = parameters
        .zip(&atom.operands)
        .filter(|(_, (it, _))| *it != Operand::ANY);
    parts.extend(given.map(|(&(parameter, span), &argument)| {
        let operands = vec![(rename(parameter), span), argument];
        Part::new(LiteralKind::Test, Operator::Equal, operands, atom.span)
    }));
    parts
}
