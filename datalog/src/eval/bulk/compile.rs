//! Turns the steps of a plan into a pipeline.

use std::ops::Range;

use super::pipeline::*;
use crate::eval::Database;
use crate::eval::set::Bits;
use crate::plan::{Action, Key, Register, Shape, Step};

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

    /// The test for `steps`, which give each row one way on at most.
    fn test(&mut self, steps: Range<usize>, scope: &mut Scope) -> Test {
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

    /// The operation for the loop at `position`, and the next step that it leaves to be done.
    fn expansion(&mut self, position: usize, scope: &mut Scope) -> (Operation, usize) {
        let step = &self.shape.steps[position];
        if let Some(intersect) = self.intersect(position, scope) {
            return (Operation::Intersect(intersect), position + 2);
        }
        let source = match self.shape.keys_of(step) {
            [] => Source::Scan,
            keys => Source::Lookup(self.lookup(step, keys, scope)),
        };
        let expand = self.expand(position, source, scope);
        (Operation::Expand(expand), position + 1)
    }

    fn expand(&mut self, position: usize, source: Source, scope: &mut Scope) -> Expand {
        let (step, search) = (&self.shape.steps[position], scope.search());
        let carried = self.carry(position + 1, scope);
        let mut loaded = Vec::new();
        for column in 0..self.arity(step) {
            let register = step.out.cell(column);
            if self.shape.is_read(register, position + 1..scope.end) {
                let slot = self.allocate();
                loaded.push((column, slot));
                scope.bound.push((register, slot));
            }
        }
        Expand {
            source,
            relation: step.relation,
            old: step.old.is_set(),
            carried,
            loaded,
            cursors: [(); 3].map(|()| self.allocate()),
            search,
        }
    }

    /// A loop over the values of a key, then a test of each against those of another key.
    fn intersect(&mut self, position: usize, scope: &mut Scope) -> Option<Intersect> {
        let [offer, check] = self.shape.steps[position..scope.end].first_chunk()?;
        let (&[key], &[a, b]) = (self.shape.keys_of(offer), self.shape.keys_of(check)) else {
            return None;
        };
        let suits = |step: &Step| {
            let program = self.database.program;
            step.action.is_lookup()
                && !step.negated.is_set()
                && self.arity(step) == 2
                && self.is_lower(step)
                && !program.data.relations[step.relation.0].grows()
        };
        if !suits(offer) || !suits(check) {
            return None;
        }
        let value = offer.out.cell(1 - key.column as usize);
        let other = match (a.register == value, b.register == value) {
            (true, false) => b,
            (false, true) => a,
            _ => return None,
        };
        let mut largest = 0;
        let mut side = |step, key| {
            let lookup = self.lookup(step, &[key], scope);
            self.database.provide(&lookup.need);
            let index = self.database.indexes.open(lookup.need.index, step.relation);
            let values = &index.groups.sorted()?.entries;
            largest = values.iter().copied().fold(largest, u32::max);
            Bits::suit(largest, values.len() as u32).then_some(lookup)
        };
        let sides = [side(offer, key)?, side(check, other)?];
        let (carried, out) = (self.carry(position + 2, scope), self.allocate());
        scope.bound.push((value, out));
        Some(Intersect {
            sides,
            largest,
            carried,
            out,
            spans: [[(); 2]; 2].map(|span| span.map(|()| self.allocate())),
        })
    }

    /// Gives new columns to the values that the steps from `position` on read.
    fn carry(&mut self, position: usize, scope: &mut Scope) -> Vec<(Slot, Slot)> {
        let steps = position..scope.end;
        (scope.bound).retain(|&(register, _)| self.shape.is_read(register, steps.clone()));
        let origin = scope.origin.as_mut();
        let slots = scope.bound.iter_mut().map(|(_, slot)| slot).chain(origin);
        let renew = |slot: &mut Slot| (std::mem::replace(slot, self.allocate()), *slot);
        slots.map(renew).collect()
    }

    fn lookup(&mut self, step: &Step, keys: &[Key], scope: &Scope) -> Lookup {
        let Database {
            program,
            catalog,
            indexes,
            ..
        } = &mut *self.database;
        let index = catalog.index(program, step.relation, keys);
        indexes.cover(catalog.len(program));
        let groups = Structure::Groups {
            columns: keys.iter().map(|key| key.column).collect(),
            old: step.old.is_set(),
        };
        Lookup {
            need: self.need(&Step { index, ..*step }, groups),
            keys: keys
                .iter()
                .map(|it| self.slot(it.register, scope))
                .collect(),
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
