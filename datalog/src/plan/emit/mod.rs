//! Writes the steps for one rule.

mod atoms;
mod terms;

use super::cuts::{self, Draft};
use super::order::Pending;
use super::{Action, Catalog, Code, Key, Register, Step, sieves};
use crate::Program;
use crate::operator::Operator;
use crate::program::{List, Literal, LiteralKind, Operand, RelationId, RuleData, RuleId};
pub(super) use terms::Way;

/// What a plan is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Adds every row that the rule gives.
    All,
    /// Adds the rows that need a new row of the atom at this position.
    Delta(usize),
    /// Finds one way for the body to hold, given the columns of the head that have these bits.
    Prove(u64),
}

pub struct Plan {
    pub steps: List<Step>,
    /// The columns of the head that [`Goal::Prove`] is given lie after this register.
    pub given: Register,
    /// Where each variable is, with the number of steps that it takes to get there.
    pub variables: Vec<(Register, usize)>,
    /// Where the first column of the head is.
    pub subject: Option<Register>,
    /// For each positive atom in written order, where its row's number is.
    pub rows: Vec<Register>,
    /// For each literal in planned order, its position in the body and the number of steps up to
    /// its end. The first, which has no position, is the check of the head.
    pub stages: Vec<(Option<usize>, usize)>,
}

pub fn plan(
    program: &Program,
    rule: RuleId,
    goal: Goal,
    code: &mut Code,
    catalog: &mut Catalog,
) -> Plan {
    plan_in_order(program, rule, goal, &[], code, catalog)
}

/// Like [`plan`], but joins the atoms at the positions in `order` in that order.
pub fn plan_in_order(
    program: &Program,
    rule: RuleId,
    goal: Goal,
    order: &[usize],
    code: &mut Code,
    catalog: &mut Catalog,
) -> Plan {
    let rule = &program.data.rules[rule.0];
    let (head, body) = (
        &program.data.operands[rule.arguments],
        &program.data.literals[rule.body],
    );
    let mut emitter = Emitter::new(program, rule, goal, code, catalog);
    let given = emitter.allocate(1 + head.len());
    if let Goal::Prove(columns) = goal {
        for (column, &operand) in head
            .iter()
            .enumerate()
            .filter(|(column, _)| columns >> column & 1 == 1)
        {
            emitter.unify(operand, given.cell(column));
        }
    }

    let mut stages = vec![(None, emitter.drafts.len())];
    let mut rows = vec![None; body.len()];
    let delta = if let Goal::Delta(position) = goal {
        Some(position)
    } else {
        None
    };
    let kept = if matches!(goal, Goal::Prove(_)) {
        &[]
    } else {
        head
    };
    for left in emitter.parts(body, kept, delta) {
        let mut pending = Pending {
            body,
            left,
            written: rule.written as usize,
            delta,
            order,
        };
        while let Some(position) = emitter.choose(&mut pending) {
            let literal = &body[position];
            let view = match delta {
                Some(delta) if position == delta => View::Delta,
                // A pair of new rows is found from the earlier of its atoms, and only from there.
                Some(delta) if position < delta && emitter.is_recursive(literal) => View::Old,
                _ => View::All,
            };
            let first = emitter.drafts.len();
            rows[position] = emitter.literal(rule.body.indices().start + position as u32, view);
            if rows[position].is_some() {
                emitter.drafts[first].step.place = position as u32;
            }
            stages.push((Some(position), emitter.drafts.len()));
        }
        debug_assert!(
            pending.left.is_empty(),
            "the checker lets only grounded rules through"
        );
    }
    if !matches!(goal, Goal::Prove(_)) {
        emitter.insert(head);
    }

    let subject = head.first().map(|&operand| emitter.bound(operand));
    let Emitter {
        mut drafts,
        variables,
        code,
        catalog,
        ..
    } = emitter;
    // A proof has to say which step fails, so it skips none.
    if !matches!(goal, Goal::Prove(_)) {
        let stratum = |relation: RelationId| program.data.relations[relation.0].stratum;
        let is_complete = |relation: RelationId| {
            stratum(relation) != stratum(rule.head) && !program.data.relations[relation.0].grows()
        };
        sieves::add(&mut drafts, &code.keys, program, catalog, is_complete);
    }
    cuts::link(&mut drafts);
    Plan {
        steps: code.steps.add(drafts.iter().map(|draft| draft.step)),
        given,
        subject,
        variables: variables
            .into_iter()
            .map(|found| found.unwrap_or((given, usize::MAX)))
            .collect(),
        rows: rows.into_iter().flatten().collect(),
        stages,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum View {
    All,
    Old,
    Delta,
}

pub(super) struct Emitter<'p, 'a> {
    pub program: &'p Program,
    pub goal: Goal,
    /// Whether the body being planned is counted or summed, so that every row matters.
    pub counting: bool,
    rule: &'p RuleData,
    code: &'a mut Code,
    catalog: &'a mut Catalog,
    drafts: Vec<Draft>,
    variables: Vec<Option<(Register, usize)>>,
    /// How often the rule mentions each variable.
    mentions: Vec<u32>,
    /// The terms that an atom holds, so that they exist already.
    held: Vec<Operand>,
    next: Register,
}

impl<'p, 'a> Emitter<'p, 'a> {
    fn new(
        program: &'p Program,
        rule: &'p RuleData,
        goal: Goal,
        code: &'a mut Code,
        catalog: &'a mut Catalog,
    ) -> Self {
        let data = &program.data;
        let mut mentions = vec![0; rule.variables.len()];
        let (mut lists, mut bodies) = (vec![rule.arguments], vec![rule.body]);
        while let Some(body) = bodies.pop() {
            lists.extend(data.literals[body].iter().map(|literal| literal.operands));
            bodies.extend(
                data.literals[body]
                    .iter()
                    .map(|literal| literal.body)
                    .filter(|body| !body.is_empty()),
            );
        }
        let operands = lists.into_iter().flat_map(|list| &data.operands[list]);
        operands
            .filter_map(|operand| operand.variable())
            .for_each(|variable| mentions[variable] += 1);
        let mut held = Vec::new();
        terms::held_terms(data, rule.body, &mut held);
        let (variables, next) = (vec![None; mentions.len()], Register::FIRST_FREE);
        Self {
            program,
            goal,
            counting: false,
            rule,
            code,
            catalog,
            drafts: Vec::new(),
            variables,
            mentions,
            held,
            next,
        }
    }

    pub fn operands(&self, literal: &Literal) -> &'p [Operand] {
        &self.program.data.operands[literal.operands]
    }

    /// Where the operand's value is, if it has one by now.
    pub fn register(&self, operand: Operand) -> Option<Register> {
        operand
            .constant()
            .map(Register)
            .or_else(|| Some(self.variables[operand.variable()?]?.0))
    }

    fn bound(&self, operand: Operand) -> Register {
        self.register(operand)
            .expect("a literal is placed once its inputs are bound")
    }

    pub fn is_free(&self, operand: Operand) -> bool {
        operand
            .variable()
            .is_some_and(|variable| self.variables[variable].is_none())
    }

    pub fn is_shared(&self, operand: Operand) -> bool {
        operand
            .variable()
            .is_some_and(|variable| self.mentions[variable] > 1)
    }

    pub fn is_recursive(&self, literal: &Literal) -> bool {
        let relations = &self.program.data.relations;
        literal.kind == LiteralKind::Atom
            && relations[literal.relation.0].stratum == relations[self.rule.head.0].stratum
    }

    fn allocate(&mut self, count: usize) -> Register {
        let after = Register(self.next.0 + count as u32);
        std::mem::replace(&mut self.next, after)
    }

    /// Adds `step`, which reads `inputs` and `keys`, and gives the first of its own `registers`.
    fn push(
        &mut self,
        mut step: Step,
        inputs: &[Register],
        keys: &[Key],
        registers: usize,
    ) -> Register {
        let writes_from = self.allocate(registers);
        step.out = writes_from;
        step.inputs[..inputs.len()].copy_from_slice(inputs);
        step.keys = self.code.keys.add(keys.iter().copied());
        let reads = inputs
            .iter()
            .copied()
            .chain(keys.iter().map(|key| key.register))
            .collect();
        self.drafts.push(Draft {
            step,
            choice: false,
            reads,
            writes_from,
        });
        writes_from
    }

    fn last(&mut self) -> &mut Draft {
        self.drafts.last_mut().expect("a step has just been added")
    }

    /// Binds `operand` to the value in `register`, or checks that it has that value.
    fn unify(&mut self, operand: Operand, register: Register) {
        match (self.register(operand), operand.variable()) {
            (Some(known), _) => {
                self.push(Step::new(Action::Equal), &[known, register], &[], 0);
            }
            (None, Some(variable)) => {
                self.variables[variable] = Some((register, self.drafts.len()))
            }
            (None, None) => {}
        }
    }

    /// Adds the steps of a literal. For a positive atom, gives where its row's number is.
    fn literal(&mut self, id: u32, view: View) -> Option<Register> {
        let literal = &self.program.data.literals[id];
        match (literal.kind, literal.operator, self.operands(literal)) {
            (LiteralKind::Atom, ..) => return Some(self.atom(literal, view)),
            (LiteralKind::Negation, ..) => _ = self.atom(literal, view),
            (LiteralKind::Test, Operator::Equal, &[a, b]) | (_, Operator::Cast, &[a, b]) => {
                let (known, other) = if self.is_free(a) { (b, a) } else { (a, b) };
                self.unify(other, self.bound(known));
            }
            // A symbol's cell is its number.
            (_, Operator::Ordinal, &[number, symbol]) => self.unify(number, self.bound(symbol)),
            (_, Operator::Record, _) => self.term(literal),
            (_, operator, operands) if operator.is_range() => self.range(operator, operands),
            (LiteralKind::Test, operator, operands) => _ = self.operate(id, operator, operands),
            (LiteralKind::Compute, operator, operands) => self.compute(id, operator, operands),
            (LiteralKind::Aggregate, ..) => self.aggregate(id),
        }
        None
    }

    fn operate(&mut self, literal: u32, operator: Operator, inputs: &[Operand]) -> Register {
        let action = match operator {
            Operator::NotEqual => Action::NotEqual,
            Operator::Less => Action::Less,
            Operator::LessOrEqual => Action::LessOrEqual,
            _ if operator.is_arithmetic() => Action::Arithmetic,
            _ => Action::Text,
        };
        let inputs: Vec<_> = inputs.iter().map(|&operand| self.bound(operand)).collect();
        self.push(
            Step {
                operator,
                detail: literal,
                ..Step::new(action)
            },
            &inputs,
            &[],
            1,
        )
    }

    fn compute(&mut self, literal: u32, operator: Operator, operands: &[Operand]) {
        // Sums wrap, so they can be solved for either side exactly.
        let (operator, solved) = match (operator, operands) {
            (Operator::Add, &[sum, a, b]) if self.is_free(a) => {
                (Operator::Subtract, &[a, sum, b][..])
            }
            (Operator::Add, &[sum, a, b]) if self.is_free(b) => {
                (Operator::Subtract, &[b, sum, a][..])
            }
            (Operator::Subtract, &[rest, a, b]) if self.is_free(a) => {
                (Operator::Add, &[a, rest, b][..])
            }
            (Operator::Subtract, &[rest, a, b]) if self.is_free(b) => {
                (Operator::Subtract, &[b, a, rest][..])
            }
            other => other,
        };
        let result = self.operate(literal, operator, &solved[1..]);
        self.unify(solved[0], result);
    }

    fn insert(&mut self, head: &[Operand]) {
        let relation = self.rule.head;
        let equivalence = self.program.data.relations[relation.0].equivalence.is_set();
        let action = if equivalence {
            Action::Merge
        } else {
            Action::Insert
        };
        let keys = self.keys(head);
        let first: Vec<_> = keys.iter().take(3).map(|key| key.register).collect();
        self.push(
            Step {
                relation,
                ..Step::new(action)
            },
            &first,
            &keys,
            0,
        );
    }
}
