//! Reads the loops of a finished plan back from its steps.

use std::ops::Range;

use super::{Action, Code, Key, Register, Step};
use crate::Program;
use crate::operator::Operator;
use crate::program::{List, RelationId};

/// A plan that adds rows.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub steps: &'a [Step],
    keys: &'a [Key],
    program: &'a Program,
}

impl<'a> Shape<'a> {
    pub fn new(program: &'a Program, code: &'a Code, plan: List<Step>) -> Self {
        Self {
            steps: &code.steps[plan],
            keys: &code.keys,
            program,
        }
    }

    pub fn head(self) -> RelationId {
        self.steps[self.steps.len() - 1].relation
    }

    pub fn keys_of(self, step: &Step) -> &'a [Key] {
        &self.keys[step.keys.range()]
    }

    /// The step that reads the rows of the last round.
    pub fn delta(self) -> Option<&'a Step> {
        self.steps.iter().find(|step| step.action == Action::Delta)
    }

    /// The first step after those that lie within the loop or the aggregate at `position`.
    pub fn end_of(self, position: usize) -> usize {
        if self.steps[position].action == Action::Begin {
            return self.steps[position].index as usize + 1;
        }
        let within = position..self.steps.len();
        let is_within = |step: &&Step| within.contains(&(step.back as usize));
        position
            + 1
            + self.steps[position + 1..]
                .iter()
                .take_while(is_within)
                .count()
    }

    /// The steps that are in no aggregate, with their positions.
    pub fn outer(self, from: usize) -> impl Iterator<Item = (usize, &'a Step)> {
        let next = move |&position: &usize| match self.steps.get(position)?.action {
            Action::Begin => Some(self.end_of(position)),
            _ => Some(position + 1),
        };
        let positions = std::iter::successors(Some(from), next);
        positions.map_while(move |position| Some((position, self.steps.get(position)?)))
    }

    /// The outermost loop around the head, if it is over a table: the new rows, where there are any.
    pub fn driver(self) -> Option<usize> {
        let mut position = 0;
        while self.end_of(position) < self.steps.len() {
            position = self.end_of(position);
        }
        let action = self.steps[position].action;
        (action == Action::Delta || action.reads_table() && self.delta().is_none())
            .then_some(position)
    }

    pub fn is_read(self, register: Register, by: Range<usize>) -> bool {
        self.steps[by].iter().any(|step| {
            let mut keys = self.keys_of(step).iter();
            step.inputs.contains(&register) || keys.any(|key| key.register == register)
        })
    }

    /// Whether `step` may stop the program, or make a symbol or a term.
    pub fn has_effect(self, step: &Step) -> bool {
        let operator = step.operator;
        let divisor = self.program.data.constants.get(step.inputs[1].index());
        match step.action {
            Action::Arithmetic if operator.can_fail() => divisor.is_none_or(|it| it.cell == 0),
            Action::Arithmetic => operator == Operator::Power,
            Action::Text => operator.can_fail() || operator.makes_symbol(),
            action => action == Action::Pack,
        }
    }

    /// Whether the aggregate at `steps` only folds cells of tables, in any order.
    pub fn is_plain_aggregate(self, steps: Range<usize>) -> bool {
        let is_special = |step: &Step| {
            step.action == Action::Generate
                || step.action.reads_table() && self.is_read(step.out, steps.clone())
        };
        !self.steps[steps.start].operator.is_float_sum()
            && !self.steps[steps.clone()].iter().any(is_special)
    }

    /// Whether the head tells apart all the rows that each loop goes through.
    pub fn is_distinct(self) -> bool {
        let Some(insert) = self.steps.last().filter(|it| it.action == Action::Insert) else {
            return false;
        };
        let head = self.keys_of(insert);
        let outward = |step: &&Step| self.steps.get(step.back as usize);
        let mut loops = std::iter::successors(Some(insert), outward).skip(1);
        loops.all(|step| {
            let columns = self.program.data.relations[step.relation.0].columns.len();
            let is_told = |column| {
                let mut keys = self.keys_of(step).iter();
                keys.any(|key| key.column as usize == column)
                    || head.iter().any(|key| key.register == step.out.cell(column))
            };
            step.action.reads_table() && (0..columns).all(is_told)
        })
    }

    /// The steps in `range` and their keys, as a plan that fails where they would go back further.
    pub fn extract(self, range: Range<usize>) -> (Vec<Step>, Vec<Key>) {
        let (mut steps, mut keys) = (self.steps[range.clone()].to_vec(), Vec::new());
        for step in &mut steps {
            let first = keys.len();
            keys.extend(self.keys_of(step));
            step.keys = List::new(first..keys.len());
            step.back = match range.contains(&(step.back as usize)) {
                true => step.back - range.start as u32,
                false => u32::MAX,
            };
            if step.action == Action::Begin {
                step.index -= range.start as u32;
            }
        }
        (steps, keys)
    }
}
