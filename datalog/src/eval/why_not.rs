//! Says how far each rule gets toward a row that does not hold.

use super::proof::Prover;
use super::{Database, Fact, Stopped};
use crate::plan::Plan;
use crate::program::{Literal, LiteralKind, Operand};
use crate::{Pattern, RuleId, Span, demand};

/// The ways to a failing atom that an attempt looks at.
const WITNESSES: usize = 8;

/// How far one rule gets toward a fact that does not hold.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// The rule.
    pub rule: RuleId,
    /// The literals that can hold together, in the order that they were tried.
    pub held: Vec<Span>,
    /// The literal that cannot hold with them, or `None` if the head does not fit the fact.
    pub failed: Option<Span>,
    /// The cells of the variables by then, by [`Variable::index`](crate::Variable::index).
    pub variables: Vec<Option<u32>>,
    /// Why that literal fails for these cells, if it is an atom.
    pub obstacle: Option<Obstacle>,
    /// A few other cells that get as far, each with another obstacle.
    pub others: Vec<Witness>,
}

/// The cells of a rule's variables, and why an atom fails for them.
type Witness = (Vec<Option<u32>>, Obstacle);

/// Why an atom fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// No row matches it.
    Absent(Pattern),
    /// It is negated, and this row matches it.
    Present(Fact),
}

impl Database<'_> {
    /// How far each rule gets toward a row that matches `pattern`, given that none does.
    pub fn why_not(&mut self, pattern: &Pattern) -> Result<Vec<Attempt>, Stopped> {
        self.compute_for(pattern.relation, &pattern.cells)?;
        let mut attempts = Vec::new();
        let given = self.program.data.relations[pattern.relation.0].given;
        if demand::select(given.bits(), &pattern.cells).any(|cell| cell.is_none()) {
            return Ok(attempts);
        }
        for rule in self.program.relation(pattern.relation).rules() {
            self.compute_atoms(rule.id(), &pattern.cells)?;
            attempts.extend(self.attempt(rule.id(), &pattern.cells)?);
        }
        Ok(attempts)
    }

    /// Computes every row that an atom of `rule` could match, with the `given` cells in its head.
    fn compute_atoms(&mut self, rule: RuleId, given: &[Option<u32>]) -> Result<(), Stopped> {
        let data = &self.program.data;
        let rule = &data.rules[rule.0];
        let cell = |operand: &Operand| match operand.constant() {
            Some(constant) => Some(data.constants[constant].cell),
            None => {
                let mut head = data.operands[rule.arguments].iter().zip(given);
                head.find_map(|(other, cell)| cell.filter(|_| other == operand))
            }
        };
        for atom in demand::atoms(data, rule.body) {
            let atom = &data.literals[atom];
            let cells: Vec<_> = data.operands[atom.operands].iter().map(cell).collect();
            self.compute_for(atom.relation, &cells)?;
        }
        Ok(())
    }

    fn attempt(&mut self, rule: RuleId, given: &[Option<u32>]) -> Result<Option<Attempt>, Stopped> {
        let data = &self.program.data;
        let body = &data.literals[data.rules[rule.0].body];
        let span_at = |position: Option<usize>| Some(body[position?].span);
        let prover = self.prover(rule, given);
        let Prover { plan, code } = &*prover;
        let (mut held, mut variables) = (Vec::new(), vec![None; plan.variables.len()]);
        for (stage, &(position, end)) in plan.stages.iter().enumerate() {
            let span = span_at(position);
            if !self.run_for(rule, &code.steps[plan.steps][..end], &code.keys)? {
                held.retain(|&held| Some(held) != span);
                let obstacle = position.and_then(|at| self.obstacle(&body[at], &variables));
                let mut others = Vec::new();
                if let (Some(at), Some(Obstacle::Absent(_))) = (position, &obstacle) {
                    others = self.witnesses(rule, &prover, plan.stages[stage - 1].1, &body[at])?;
                    others.retain(|(_, other)| Some(other) != obstacle.as_ref());
                }
                return Ok(Some(Attempt {
                    others,
                    rule,
                    held,
                    failed: span,
                    variables,
                    obstacle,
                }));
            }
            // A literal with operators has several stages, and holds only after the last.
            let mut later = plan.stages[stage + 1..].iter();
            held.extend(span.filter(|_| later.all(|&(other, _)| span_at(other) != span)));
            variables = self.known_after(plan, end);
        }
        Ok(None)
    }

    /// The first ways through the steps before `end`, with why `literal`, which starts there, fails.
    fn witnesses(
        &mut self,
        rule: RuleId,
        Prover { plan, code }: &Prover,
        end: usize,
        literal: &Literal,
    ) -> Result<Vec<Witness>, Stopped> {
        let (before, after) = code.steps[plan.steps].split_at(end);
        let mut found = Vec::new();
        let mut is_found = self.run_for(rule, before, &code.keys)?;
        while is_found && found.len() < WITNESSES {
            let variables = self.known_after(plan, end);
            let Some(obstacle) = self.obstacle(literal, &variables) else {
                break;
            };
            found.push((variables, obstacle));
            let again = self.run_again(before, &code.keys, after[0].back as usize);
            is_found = again.map_err(|halt| self.halted(halt, rule))?;
        }
        Ok(found)
    }

    /// The cell of each variable that has one once `steps` steps of `plan` have run.
    fn known_after(&self, plan: &Plan, steps: usize) -> Vec<Option<u32>> {
        let each = plan.variables.iter();
        each.map(|&(at, since)| (since <= steps).then(|| self.registers[at]))
            .collect()
    }

    fn obstacle(&self, literal: &Literal, variables: &[Option<u32>]) -> Option<Obstacle> {
        let data = &self.program.data;
        let operands = &data.operands[literal.operands];
        let cell = |operand: &Operand| match operand.constant() {
            Some(constant) => Some(data.constants[constant].cell),
            None => variables[operand.variable()?],
        };
        let pattern = Pattern {
            relation: literal.relation,
            cells: operands.iter().map(cell).collect(),
        };
        // An atom such as `edge(x, x)` can fail though its pattern has rows.
        let is_repeat = |(column, operand): (usize, &Operand)| {
            let is_free = operand.variable().is_some() && cell(operand).is_none();
            is_free && operands[..column].contains(operand)
        };
        match literal.kind {
            LiteralKind::Atom if operands.iter().enumerate().any(is_repeat) => None,
            LiteralKind::Atom => Some(Obstacle::Absent(pattern)),
            LiteralKind::Negation => {
                let mut facts = self.facts(pattern.relation);
                let found = facts.find(|&fact| pattern.matches(self.cells(fact)));
                found.map(Obstacle::Present)
            }
            _ => None,
        }
    }
}
