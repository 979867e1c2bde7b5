//! The steps that give each row one way on at most: tests, searches and aggregates.

use std::ops::Range;

use super::{Compiler, Scope, segment};
use crate::eval::bulk::pipeline::{Aggregate, Fold, Operation, Search, Structure, Test};
use crate::plan::{Action, Register};

impl Compiler<'_, '_> {
    /// The test for `steps`, which give each row one way on at most.
    pub(super) fn test(&mut self, steps: Range<usize>, scope: &mut Scope) -> Test {
        let step = &self.shape.steps[steps.start];
        let [a, b, _] = step.inputs;
        let keys = self.shape.keys_of(step).len();
        if step.action.is_comparison() {
            return Test::Compare(step.action, [a, b].map(|it| self.slot(it, scope)));
        }
        if step.action == Action::Member
            && let Some(need) = self.members(step)
        {
            return Test::Member(need, self.slot(a, scope));
        }
        if step.action == Action::Begin && self.shape.is_plain_aggregate(steps.clone()) {
            return Test::Aggregate(self.aggregate(steps, scope));
        }
        // A search may try rows that the machine would not come to, so it must have no effects.
        let inner = &self.shape.steps[steps.clone()];
        if !step.action.reads_table() || inner.iter().any(|it| self.shape.has_effect(it)) {
            return self.machine(steps, scope);
        }
        if keys > 1 && keys == self.arity(step) && self.is_lower(step) {
            return Test::Row(self.need(step, Structure::Set), self.slots_of(step, scope));
        }
        let search = Search {
            origin: self.allocate(),
            found: self.allocate(),
        };
        let mut inner = Scope {
            bound: scope.bound.clone(),
            origin: Some(search.origin),
            found: Some(search.found),
            end: steps.end,
        };
        let (first, next) = self.expansion(steps.start, &mut inner);
        let mut body = vec![first];
        self.sequence(next, &mut inner, &mut body);
        body.extend(inner.search().map(Operation::Found));
        Test::Exists(search, body)
    }

    fn aggregate(&mut self, steps: Range<usize>, scope: &mut Scope) -> Aggregate {
        // It remembers costly values in the database.
        self.is_pure = false;
        let (begin, folding) = (&self.shape.steps[steps.start], steps.end - 2);
        let (keys, outer) = (self.shape.keys_of(begin), self.slots_of(begin, scope));
        let shared: Vec<_> = outer.into_iter().map(|it| (it, self.allocate())).collect();
        let [firsts, origin, total, exists] = [(); 4].map(|()| self.allocate());
        let copies = keys.iter().zip(&shared);
        let mut inner = Scope {
            bound: copies.map(|(key, &(_, it))| (key.register, it)).collect(),
            origin: Some(origin),
            found: None,
            end: folding + 1,
        };
        let fold = Fold {
            operator: begin.operator,
            origin,
            total,
            exists,
        };
        let mut body = Vec::new();
        self.sequence(steps.start + 1, &mut inner, &mut body);
        let value = self.slot(self.shape.steps[folding].inputs[0], &inner);
        let origin = inner.origin.unwrap_or(origin);
        body.push(Operation::Fold(Fold { origin, ..fold }, value));
        scope.bound.push((begin.out, total));
        Aggregate {
            literal: begin.detail,
            shared,
            firsts,
            body,
            fold,
        }
    }

    fn machine(&mut self, steps: Range<usize>, scope: &mut Scope) -> Test {
        self.is_pure = false;
        let mut inputs = scope.bound.clone();
        inputs.retain(|&(register, _)| self.shape.is_read(register, steps.clone()));
        let mut outputs = Vec::new();
        // The ends of an aggregate write to the registers of its start.
        let mut later = self.shape.steps[steps.end..].iter();
        if let Some(next) = later.find(|it| !matches!(it.action, Action::Fold | Action::End)) {
            for register in (self.shape.steps[steps.start].out.0..next.out.0).map(Register) {
                if self.shape.is_read(register, steps.end..scope.end) {
                    outputs.push((register, self.allocate()));
                }
            }
        }
        scope.bound.extend(&outputs);
        Test::Machine {
            segment: segment(self.shape, steps),
            inputs,
            outputs,
        }
    }
}
