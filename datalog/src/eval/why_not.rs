//! Says how far each rule gets toward a row that does not hold.

use super::proof::Prover;
use super::{Database, Fact, Stopped};
use crate::program::{Literal, LiteralKind, Operand};
use crate::{Pattern, RuleId, Span, demand};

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
}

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
                return Ok(Some(Attempt {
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
            let known = plan.variables.iter();
            let known = known.map(|&(at, since)| (since <= end).then(|| self.registers[at]));
            variables = known.collect();
        }
        Ok(None)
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
