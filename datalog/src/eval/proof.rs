//! Says why a row holds.
//!
//! Nothing is stored for a row: its number tells its round. Its rules are run again with the head
//! fixed, seeing only the rows of earlier rounds, so every proof is finite and as shallow as its
//! stratum allows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fixpoint::Readiness;
use super::{Database, Fact, Stopped};
use crate::plan::{self, Action, Code, Goal, Key, Plan, Step};
use crate::program::Operand;
use crate::{Annotation, RelationId, RuleId, Span};

/// The last step of a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Derivation {
    /// What kind of step it is.
    pub reason: Reason,
    /// The facts that it rests on, in written order.
    pub premises: Vec<Fact>,
    /// For a rule, the cell of each variable, by [`Variable::index`](crate::Variable::index).
    pub variables: Vec<u32>,
    /// For a rule, the first cell of its head.
    pub subject: Option<u32>,
}

/// Why a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It was given.
    Input,
    /// The program states it there.
    Stated(Span),
    /// This rule gives it.
    Rule(RuleId),
    /// Its relation is an `eqrel`.
    Closure(Closure),
}

/// A law of equivalence relations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    /// Whatever is related is related to itself.
    Reflexivity,
    /// A pair holds both ways.
    Symmetry,
    /// Pairs chain.
    Transitivity,
}

/// A rule, planned for some given columns of its head.
pub struct Prover {
    pub(super) plan: Plan,
    pub(super) code: Code,
}

pub type Provers = FxHashMap<(RuleId, u64), Arc<Prover>>;

impl Derivation {
    fn new(reason: Reason, premises: Vec<Fact>) -> Self {
        Self {
            reason,
            premises,
            variables: Vec::new(),
            subject: None,
        }
    }
}

impl Database<'_> {
    /// The step that gives `fact`. Following premises always ends at given or stated facts.
    pub fn derive(&mut self, fact: Fact) -> Result<Derivation, Stopped> {
        if let Some(derivation) = self
            .derive_by_closure(fact)
            .or_else(|| self.derive_as_given(fact))
        {
            return Ok(derivation);
        }
        self.put_in_order(fact)?;
        let row = self.demands.row_of(fact);
        let given: Vec<_> = self.cells(fact).iter().copied().map(Some).collect();
        let history = self.tables[fact.relation.index()].history.as_deref();
        let rounds = history.map_or(&[][..], |history| &history.rounds);
        let round = rounds
            .get(rounds.partition_point(|&(_, end)| end <= row))
            .map(|&(round, _)| round);
        for rule in self.program.relation(fact.relation).rules() {
            if !matches!(self.readiness(rule.id()), Readiness::Ready) {
                continue;
            }
            self.rewind(rule.id(), round);
            let outcome = self.prove(rule.id(), &given);
            self.rewind(rule.id(), None);
            if let Some(derivation) = outcome? {
                return Ok(derivation);
            }
        }
        unreachable!("the rule that added a row can give it again")
    }

    /// Answers an `@[ask]` on the rule of `step`: the first rule of the asked relation that holds
    /// for the values of `step`. That relation is not computed, only what its rules read.
    pub fn ask(
        &mut self,
        ask: Annotation,
        step: &Derivation,
    ) -> Result<Option<Derivation>, Stopped> {
        let data = &self.program.data;
        let Some(atom) = data.literals[ask.data.asked].first() else {
            return Ok(None);
        };
        let cell = |operand: &Operand| match operand.constant() {
            Some(constant) => Some(self.registers[plan::Register(constant)]),
            None => operand.variable().map(|variable| step.variables[variable]),
        };
        let given: Vec<_> = data.operands[atom.operands].iter().map(cell).collect();
        if data.relations[atom.relation.0].grows() {
            self.compute_for(atom.relation, &given)?;
        }
        for rule in self.program.relation(atom.relation).rules() {
            if self.prepare(rule.id())? {
                self.request(rule.id())?;
                if let Some(derivation) = self.prove(rule.id(), &given)? {
                    return Ok(Some(derivation));
                }
            }
        }
        Ok(None)
    }

    /// Computes what `rule` reads, and says whether it can hold at all.
    pub(super) fn prepare(&mut self, rule: RuleId) -> Result<bool, Stopped> {
        loop {
            match self.readiness(rule) {
                Readiness::Needs(relation) => self.compute(relation)?,
                Readiness::Ready => return Ok(true),
                Readiness::Dead => return Ok(false),
            }
        }
    }

    /// Hides from the recursive atoms of `rule` the rows added in `round` and later, or none.
    fn rewind(&mut self, rule: RuleId, round: Option<u32>) {
        let (rule, relations) = (self.program.rule(rule), &self.program.data.relations);
        let stratum = relations[rule.head().id().0].stratum;
        for relation in rule
            .premises()
            .filter(|relation| relations[relation.0].stratum == stratum)
        {
            let table = &mut self.tables[relation.index()];
            table.visible = match (round, &table.history) {
                (Some(round), Some(history)) => {
                    let earlier = &history.rounds
                        [..history.rounds.partition_point(|&(other, _)| other < round)];
                    earlier.last().map_or(0, |&(_, end)| end)
                }
                _ => table.len,
            };
        }
    }

    /// The plan of `rule` for the `given` columns, whose values it puts in their registers.
    pub(super) fn prover(&mut self, rule: RuleId, given: &[Option<u32>]) -> Arc<Prover> {
        let columns = given
            .iter()
            .rev()
            .fold(0, |bits, cell| bits << 1 | u64::from(cell.is_some()));
        let prover = self.provers.entry((rule, columns)).or_insert_with(|| {
            let mut code = Code::default();
            let plan = plan::plan(
                self.program,
                rule,
                Goal::Prove(columns),
                &mut code,
                &mut self.catalog,
            );
            self.indexes.cover(self.catalog.len(self.program));
            Arc::new(Prover { plan, code })
        });
        for (column, cell) in given.iter().enumerate() {
            self.registers[prover.plan.given.cell(column)] = cell.unwrap_or(0);
        }
        Arc::clone(prover)
    }

    fn prove(
        &mut self,
        rule: RuleId,
        given: &[Option<u32>],
    ) -> Result<Option<Derivation>, Stopped> {
        let prover = self.prover(rule, given);
        let Prover { plan, code } = &*prover;
        if !self.run_for(rule, &code.steps[plan.steps], &code.keys)? {
            return Ok(None);
        }
        let rows = self.program.rule(rule).premises().zip(&plan.rows);
        Ok(Some(Derivation {
            reason: Reason::Rule(rule),
            premises: rows
                .map(|(relation, &row)| Fact {
                    relation,
                    row: self.registers[row],
                })
                .map(|place| self.demands.fact_at(place))
                .collect(),
            variables: plan
                .variables
                .iter()
                .map(|&(register, _)| self.registers[register])
                .collect(),
            subject: plan.subject.map(|register| self.registers[register]),
        }))
    }

    fn derive_as_given(&self, fact: Fact) -> Option<Derivation> {
        let history = self.tables[fact.relation.index()].history.as_deref();
        if self.program.relation(fact.relation).is_input() || history?.given > fact.row {
            return Some(Derivation::new(Reason::Input, Vec::new()));
        }
        let stated = &history?.stated;
        let (_, written) = stated[stated
            .binary_search_by_key(&fact.row, |&(row, _)| row)
            .ok()?];
        Some(Derivation::new(
            Reason::Stated(self.program.data.facts[written].span),
            Vec::new(),
        ))
    }

    /// Explains a pair that came of merging two classes, by the edge that merged them.
    fn derive_by_closure(&mut self, fact: Fact) -> Option<Derivation> {
        let edges = &self.equivalences.get(&fact.relation)?.edges;
        let edge = Fact {
            row: edges[edges.binary_search(&fact.row).err()? - 1],
            ..fact
        };
        let previous = Fact {
            row: fact.row - 1,
            ..fact
        };
        let (&[x, y], &[a, b]) = (self.cells(fact), self.cells(edge)) else {
            return None;
        };
        let (law, premises) = if x == y {
            (Closure::Reflexivity, vec![edge])
        } else if self.cells(previous) == [y, x] {
            (Closure::Symmetry, vec![previous])
        } else {
            let chain = [
                self.pair(fact.relation, [x, a]),
                Some(edge),
                self.pair(fact.relation, [b, y]),
            ];
            (Closure::Transitivity, chain.into_iter().flatten().collect())
        };
        Some(Derivation::new(Reason::Closure(law), premises))
    }

    /// The fact for two different values of an equivalence relation.
    fn pair(&mut self, relation: RelationId, values: [u32; 2]) -> Option<Fact> {
        let first = plan::Register::FIRST_FREE;
        let keys = [0, 1].map(|column| Key {
            column,
            register: first.cell(column as usize),
        });
        keys.iter()
            .zip(values)
            .for_each(|(key, value)| self.registers[key.register] = value);
        let mut step = Step {
            relation,
            out: first.cell(3),
            keys: crate::program::List::new(0..2),
            ..Step::new(Action::Probe)
        };
        (step.index, step.inputs[0]) = (
            self.catalog.index(self.program, relation, &keys),
            keys[0].register,
        );
        self.indexes.cover(self.catalog.len(self.program));
        let found = values[0] != values[1] && self.run(&[step], &keys).ok()?;
        found.then(|| Fact {
            relation,
            row: self.registers[step.out],
        })
    }
}
