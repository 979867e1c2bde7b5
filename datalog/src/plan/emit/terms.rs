//! The steps for terms and ranges, which run in whichever direction their known operands allow.

use super::Emitter;
use crate::operator::Operator;
use crate::plan::{Action, Register, Step};
use crate::program::{Data, List, Literal, LiteralKind, Operand};

/// What a term's literal can do with the values known so far.
#[derive(Clone, Copy)]
pub enum Way {
    Unpack,
    /// Finds it by its fields. A row is to hold it, so it need not be made.
    Seek,
    Pack,
    /// Goes through the terms that have this field, for the same reason.
    ByField(usize),
}

/// Adds to `held` the terms of `body` that one of its atoms holds, as a column or inside one.
pub fn held_terms(data: &Data, body: List<Literal>, held: &mut Vec<Operand>) {
    let body = &data.literals[body];
    body.iter()
        .for_each(|literal| held_terms(data, literal.body, held));
    if body
        .iter()
        .all(|literal| literal.operator != Operator::Record)
    {
        return;
    }
    let (mut stored, mut waiting) = (Vec::new(), body.iter().collect::<Vec<_>>());
    loop {
        let before = waiting.len();
        waiting.retain(|literal| {
            let operands = &data.operands[literal.operands];
            let is_stored =
                |operand: &Operand| operand.variable().is_some() && stored.contains(operand);
            let spreads = match (literal.kind, literal.operator) {
                (LiteralKind::Atom, _) => true,
                (LiteralKind::Test, Operator::Equal) | (_, Operator::Cast) => {
                    operands.iter().any(is_stored)
                }
                (_, Operator::Record) => is_stored(&operands[0]),
                _ => false,
            };
            if spreads {
                stored.extend(operands);
                held.extend((literal.operator == Operator::Record).then(|| operands[0]));
            }
            !spreads
        });
        if waiting.len() == before {
            return;
        }
    }
}

impl Emitter<'_, '_> {
    /// `None` if the term lacks a value that it needs.
    pub fn way(&self, term: &Literal) -> Option<Way> {
        let [whole, _, fields @ ..] = self.operands(term) else {
            return None;
        };
        let held = self.held.contains(whole);
        if !self.is_free(*whole) {
            Some(Way::Unpack)
        } else if fields.iter().all(|&field| self.register(field).is_some()) {
            Some(if held { Way::Seek } else { Way::Pack })
        } else {
            let is_joined = |&field: &Operand| field.variable().is_some() && !self.is_free(field);
            fields
                .iter()
                .position(is_joined)
                .filter(|_| held)
                .map(Way::ByField)
        }
    }

    pub(super) fn term(&mut self, term: &Literal) {
        let ([whole, constructor, fields @ ..], Some(way)) = (self.operands(term), self.way(term))
        else {
            unreachable!("a literal is placed once its inputs are bound");
        };
        let constructor = self.bound(*constructor);
        let step = |action| Step {
            operator: Operator::Record,
            ..Step::new(action)
        };
        match way {
            Way::Seek | Way::Pack => {
                let action = if matches!(way, Way::Seek) {
                    Action::Seek
                } else {
                    Action::Pack
                };
                let made = self.push(step(action), &[constructor], &self.keys(fields), 1);
                return self.unify(*whole, made);
            }
            Way::ByField(field) => {
                let step = Step {
                    detail: field as u32,
                    ..step(Action::Generate)
                };
                let found = self.push(step, &[constructor, self.bound(fields[field])], &[], 1);
                self.last().choice = true;
                self.unify(*whole, found);
            }
            Way::Unpack => {}
        }
        let inputs = [self.bound(*whole), constructor];
        let out = self.push(step(Action::Unpack), &inputs, &[], 1 + fields.len());
        for (index, &field) in fields.iter().enumerate() {
            self.unify(field, out.cell(index));
        }
    }

    pub(super) fn range(&mut self, operator: Operator, operands: &[Operand]) {
        let step = |action| Step {
            operator,
            ..Step::new(action)
        };
        let bounds = self.keys(&operands[1..]);
        match self.register(operands[0]) {
            Some(value) if operator != Operator::FloatRange => {
                _ = self.push(step(Action::Within), &[value], &bounds, 0)
            }
            _ => {
                let value = self.push(step(Action::Generate), &[], &bounds, 1);
                self.last().choice = true;
                self.unify(operands[0], value);
            }
        }
    }

    /// Where the values are that the steps from `first` on offer, but for those of inner aggregates.
    pub(super) fn generated(&self, first: usize) -> Vec<Register> {
        let mut depth = 0;
        let steps = self.drafts[first..].iter().map(|draft| &draft.step);
        let own = steps.filter(|step| {
            depth +=
                i32::from(step.action == Action::Begin) - i32::from(step.action == Action::End);
            depth == 0 && step.action == Action::Generate
        });
        own.map(|step| step.out).collect()
    }
}
