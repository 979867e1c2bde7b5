//! The steps that read relations: atoms, and aggregates over them.

use super::{Emitter, Goal, View};
use crate::plan::order::Pending;
use crate::plan::{Action, Key, Register, SHORT_ROW, Step};
use crate::program::{Literal, LiteralKind, Operand};

impl Emitter<'_, '_> {
    /// The columns of `atom` whose values are known.
    pub(super) fn keys(&self, operands: &[Operand]) -> Vec<Key> {
        let key = |(column, &operand)| {
            Some(Key {
                column,
                register: self.register(operand)?,
            })
        };
        (0..).zip(operands).filter_map(key).collect()
    }

    pub(super) fn atom(&mut self, atom: &Literal, view: View) -> Register {
        let operands = self.operands(atom);
        let relation = &self.program.data.relations[atom.relation.0];
        let keys = if view == View::Delta {
            Vec::new()
        } else {
            self.keys(operands)
        };
        let (whole, negated) = (
            keys.len() == operands.len(),
            atom.kind == LiteralKind::Negation,
        );
        let binds = operands
            .iter()
            .any(|&operand| self.is_free(operand) && self.is_shared(operand));
        let needs_row = binds || (self.counting && !whole) || matches!(self.goal, Goal::Prove(_));
        let action = match keys.len() {
            0 if view == View::Delta => Action::Delta,
            0 => Action::Scan,
            1 if relation.grows() && negated => Action::Probe,
            1 if relation.grows() => Action::ProbeOne,
            1 if negated || !(needs_row || self.is_recursive(atom)) => Action::Member,
            1 => Action::ProbeOne,
            _ if whole && !relation.is_input() && !relation.equivalence.is_set() => Action::Find,
            _ => Action::Probe,
        };
        let step = Step {
            relation: atom.relation,
            index: if matches!(action, Action::Member | Action::ProbeOne | Action::Probe) {
                self.catalog.index(self.program, atom.relation, &keys)
            } else {
                u32::MAX
            },
            detail: keys.first().map_or(0, |key| key.column),
            negated: negated.into(),
            old: (view == View::Old).into(),
            ..Step::new(action)
        };
        let first: Vec<_> = keys.iter().take(1).map(|key| key.register).collect();
        // The register before the row is for `Step::more`.
        self.allocate(1);
        let row = self.push(step, &first, &keys, 1 + operands.len().max(SHORT_ROW));
        self.last().choice = !negated && !whole && action != Action::Member;
        for (column, &operand) in operands.iter().enumerate() {
            if keys.iter().all(|key| key.column as usize != column) {
                self.unify(operand, row.cell(column));
            }
        }
        row
    }

    pub(super) fn aggregate(&mut self, id: u32) {
        let literal = &self.program.data.literals[id];
        let (operator, operands) = (literal.operator, self.operands(literal));
        let body = &self.program.data.literals[literal.body];
        let shared = self.keys(&operands[2..]);
        let step = |action| Step {
            operator,
            detail: id,
            ..Step::new(action)
        };
        let result = self.push(step(Action::Begin), &[], &shared, 3);

        let counting = !operator.is_extreme();
        let outer = std::mem::replace(&mut self.counting, counting);
        let (mut counted, first) = (Vec::new(), self.drafts.len());
        for left in self.parts(body, &operands[1..2], None) {
            let mut pending = Pending {
                body,
                left,
                written: body.len(),
                delta: None,
                order: &[],
            };
            while let Some(position) = self.choose(&mut pending) {
                let row = self.literal(literal.body.indices().start + position as u32, View::All);
                counted.extend(row.filter(|_| counting));
                if let Some(row) = row.filter(|_| operator.is_distinct_sum()) {
                    self.first_of_its_kind(&body[position], row);
                }
            }
        }
        self.counting = outer;
        counted.extend(self.generated(first));

        self.push(step(Action::Fold), &[self.bound(operands[1])], &[], 0);
        self.last().reads.extend(counted);
        self.last().step.out = result;
        self.push(step(Action::End), &[], &shared, 0);
        self.last().step.out = result;
        self.unify(operands[0], result);
    }

    /// Lets a row through only if no earlier one differs from it just where `atom` has `_`.
    fn first_of_its_kind(&mut self, atom: &Literal, row: Register) {
        if self.operands(atom).contains(&Operand::ANY) {
            let first = self.atom(atom, View::All);
            self.last().choice = false;
            self.push(Step::new(Action::Equal), &[row, first], &[], 0);
        }
    }
}
