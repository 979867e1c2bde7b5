//! Turns the steps of a plan into a pipeline.

mod filters;
mod joins;

use std::ops::Range;

use super::pipeline::{Need, Operation, Pipeline, Search, Segment, Slot, Source, Structure, Test};
use crate::eval::Database;
use crate::plan::{Action, Register, Shape, Step};

/// Longer plans, and those that need more columns, stay with the machine.
const MOST_STEPS: usize = 100;
const MOST_SLOTS: usize = 1000;

/// The columns of the batches between one expansion and the next.
#[derive(Clone, Default)]
struct Scope {
    bound: Vec<(Register, Slot)>,
    /// In a search or an aggregate, which of the outer rows each row comes of.
    origin: Option<Slot>,
    /// In a search, the outer rows that have their answer.
    found: Option<Slot>,
    /// The steps from here on are not its concern.
    end: usize,
}

impl Scope {
    fn search(&self) -> Option<Search> {
        let (origin, found) = self.origin.zip(self.found)?;
        Some(Search { origin, found })
    }
}

struct Compiler<'a, 'p> {
    database: &'a mut Database<'p>,
    shape: Shape<'a>,
    constants: Vec<(Register, Slot)>,
    slots: usize,
    needs: Vec<Need>,
    is_pure: bool,
}

/// `None` if the outermost loop of the plan is not one over many rows of a table.
pub fn compile(database: &mut Database, shape: Shape) -> Option<Pipeline> {
    let first = shape.driver().filter(|_| shape.steps.len() <= MOST_STEPS)?;
    let driver = shape.steps[first];
    let mut compiler = Compiler {
        database,
        shape,
        constants: Vec::new(),
        slots: 0,
        needs: Vec::new(),
        is_pure: true,
    };
    let operations = compiler.drive(first);
    (compiler.slots <= MOST_SLOTS).then(|| Pipeline {
        prelude: segment(shape, 0..first),
        driver,
        operations,
        head: shape.head(),
        constants: compiler.constants,
        slots: compiler.slots,
        needs: compiler.needs,
        is_pure: compiler.is_pure,
    })
}

impl Compiler<'_, '_> {
    /// All the operations. If the step at `first` is a lookup, every row is tested instead.
    fn drive(&mut self, first: usize) -> Vec<Operation> {
        let (step, mut scope) = (&self.shape.steps[first], Scope::default());
        scope.end = self.shape.steps.len();
        let mut scan = self.expand(first, Source::Morsel, &mut scope);
        let mut tests = Vec::new();
        for key in self.shape.keys_of(step) {
            let pair = [self.allocate(), self.slot(key.register, &scope)];
            scan.loaded.push((key.column as usize, pair[0]));
            tests.push(Test::Compare(Action::Equal, pair));
        }
        if let Some((need, column)) = self.sieve(first) {
            let slot = self.slot(step.out.cell(column), &scope);
            tests.push(Test::Member(need, slot));
        }
        let live: Vec<_> = scan.loaded.iter().map(|&(_, slot)| slot).collect();
        let mut operations = vec![Operation::Expand(scan)];
        operations.extend(tests.into_iter().map(|test| Operation::Keep {
            test,
            negated: false,
            live: live.clone(),
        }));
        self.sequence(first + 1, &mut scope, &mut operations);
        operations
    }

    /// The sieve of the scan at `position`, unless the next step does its work anyway.
    fn sieve(&mut self, position: usize) -> Option<(Need, usize)> {
        let [scan, next] = [position, position + 1].map(|it| &self.shape.steps[it]);
        let sieves = &self.database.program.code.indexes;
        let (relation, column) = sieves.get(scan.index as usize)?.lead();
        let rows = |relation: crate::RelationId| self.database.tables[relation.index()].len;
        let is_next = next.action.is_lookup() && next.relation == relation;
        if scan.action.is_lookup() || is_next || rows(relation) / 2 > rows(scan.relation) {
            return None;
        }
        let need = self.members(&Step {
            relation,
            detail: column,
            ..*scan
        });
        Some((need?, scan.detail as usize))
    }

    /// Adds the operations for the steps from `position` to the end of `scope`.
    fn sequence(&mut self, mut position: usize, scope: &mut Scope, into: &mut Vec<Operation>) {
        while position < scope.end {
            let (step, end) = (&self.shape.steps[position], self.shape.end_of(position));
            let [a, b, _] = step.inputs;
            let (operation, next) = match step.action {
                Action::Insert => (Operation::Insert(self.slots_of(step, scope)), end),
                // The aggregate adds it.
                Action::Fold => return,
                Action::Arithmetic => {
                    let (inputs, out) = ([a, b].map(|it| self.slot(it, scope)), self.allocate());
                    scope.bound.push((step.out, out));
                    let compute = Operation::Compute {
                        operator: step.operator,
                        inputs,
                        out,
                        literal: step.detail,
                    };
                    (compute, end)
                }
                action if action.reads_table() && end == scope.end && end > position + 1 => {
                    self.expansion(position, scope)
                }
                _ => {
                    let test = self.test(position..end, scope);
                    let negated = step.negated.is_set() && !matches!(test, Test::Machine { .. });
                    scope
                        .bound
                        .retain(|&(register, _)| self.shape.is_read(register, end..scope.end));
                    let live = scope.bound.iter().map(|&(_, slot)| slot);
                    let keep = Operation::Keep {
                        test,
                        negated,
                        live: live.chain(scope.origin).collect(),
                    };
                    (keep, end)
                }
            };
            into.push(operation);
            position = next;
        }
    }

    /// `None` if the values of the column are too far apart for a bit each.
    fn members(&mut self, step: &Step) -> Option<Need> {
        let column = step.detail;
        let need = self.need(step, Structure::Members { column });
        self.database.provide(&need);
        let index = self.database.indexes.get(step.index)?;
        (!index.members.is_blank()).then_some(need)
    }

    fn need(&mut self, step: &Step, kind: Structure) -> Need {
        let need = Need {
            relation: step.relation,
            index: step.index,
            kind,
        };
        self.needs.push(need.clone());
        need
    }

    /// Whether `step` sees all the rows of a relation that has a set, and that the plan does not add to.
    fn is_lower(&self, step: &Step) -> bool {
        let relations = &self.database.program.data.relations;
        let (relation, head) = (&relations[step.relation.0], &relations[self.shape.head().0]);
        relation.stratum != head.stratum && !relation.equivalence.is_set() && !step.old.is_set()
    }

    fn arity(&self, step: &Step) -> usize {
        self.database.tables[step.relation.index()].arity
    }

    fn slots_of(&mut self, step: &Step, scope: &Scope) -> Vec<Slot> {
        let keys = self.shape.keys_of(step).iter();
        keys.map(|key| self.slot(key.register, scope)).collect()
    }

    /// A register that no loop has bound holds a constant, or a value from the prelude.
    fn slot(&mut self, register: Register, scope: &Scope) -> Slot {
        let mut known = scope.bound.iter().chain(&self.constants);
        if let Some(&(_, slot)) = known.find(|&&(other, _)| other == register) {
            return slot;
        }
        let slot = self.allocate();
        self.constants.push((register, slot));
        slot
    }

    fn allocate(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }
}

fn segment(shape: Shape, range: Range<usize>) -> Segment {
    let (steps, keys) = shape.extract(range);
    Segment { steps, keys }
}
