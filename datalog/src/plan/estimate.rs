//! Weighs orders of joins by the sizes of their tables.

use crate::Program;
use crate::operator::Operator;
use crate::program::{Literal, LiteralKind, Operand, RuleId};

/// Another order has to look this much cheaper, as an estimate knows less than an author may.
const MARGIN: f64 = 2.5;

/// What is known of an atom's rows.
pub struct Size {
    /// Its position in the body.
    pub place: usize,
    /// Those that have its constants.
    pub rows: f64,
    /// The different values in each column.
    pub values: Vec<f64>,
}

/// The places of `atoms` in a much cheaper order than the one that they have, if there is one.
pub fn better_order(
    program: &Program,
    rule: RuleId,
    atoms: &[Size],
    first_stays: bool,
) -> Option<Vec<usize>> {
    let rule = &program.data.rules[rule.0];
    let empty = Join {
        program,
        body: &program.data.literals[rule.body],
        head: &program.data.operands[rule.arguments],
        values: vec![None; rule.variables.len()],
        order: Vec::new(),
        rows: 1.0,
        cost: 0.0,
        enough: None,
    };
    let given = atoms.iter().fold(empty.clone(), Join::with);
    let starts = if first_stays { &atoms[..1] } else { atoms };
    let greedy = starts.iter().map(|start| {
        let mut join = empty.clone().with(start);
        while let Some(next) = join.narrowest(atoms) {
            join = join.with(next);
        }
        join
    });
    let best = greedy.min_by(|a, b| a.total().total_cmp(&b.total()))?;
    (best.total() * MARGIN < given.total()).then_some(best.order)
}

/// Some atoms, joined. Columns are taken to be independent.
#[derive(Clone)]
struct Join<'p> {
    program: &'p Program,
    body: &'p [Literal],
    head: &'p [Operand],
    /// For each variable that is bound, how many values it takes.
    values: Vec<Option<f64>>,
    order: Vec<usize>,
    rows: f64,
    cost: f64,
    /// The rows and the cost when the head was known. From there on, one match is enough.
    enough: Option<(f64, f64)>,
}

impl<'p> Join<'p> {
    fn total(&self) -> f64 {
        let (rows, cost) = self.enough.unwrap_or((self.rows, self.cost));
        cost + (self.cost - cost) * (rows / self.rows).min(1.0)
    }

    /// The atom that gives the fewest rows next. One that shares no variable comes last.
    fn narrowest<'a>(&self, atoms: &'a [Size]) -> Option<&'a Size> {
        let left = atoms.iter().filter(|it| !self.order.contains(&it.place));
        let ranked = left.map(|atom| ((self.keys(atom).count() == 0, self.matches(atom)), atom));
        let best = ranked.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        best.map(|(_, atom)| atom)
    }

    /// For each bound column of `atom`, one in how many of its rows has a given value.
    fn keys(&self, atom: &Size) -> impl Iterator<Item = f64> {
        let columns = self
            .operands(&self.body[atom.place])
            .iter()
            .zip(&atom.values);
        columns.filter_map(|(operand, own)| Some(self.values[operand.variable()?]?.max(*own)))
    }

    /// The rows of `atom` for each row so far.
    fn matches(&self, atom: &Size) -> f64 {
        let matches = atom.rows / self.keys(atom).product::<f64>();
        let is_used = |operand: &Operand| {
            let bodies = self.body.iter().flat_map(|it| self.operands(it));
            bodies.chain(self.head).filter(|&it| it == operand).count() > 1
        };
        let mut operands = self.operands(&self.body[atom.place]).iter();
        match operands.any(|operand| self.is_free(operand) && is_used(operand)) {
            true => matches,
            false => matches.min(1.0),
        }
    }

    fn with(mut self, atom: &Size) -> Self {
        let rows = self.rows * self.matches(atom);
        self.cost += self.rows + rows;
        self.rows = rows.max(f64::MIN_POSITIVE);
        self.order.push(atom.place);
        for (operand, &own) in self
            .operands(&self.body[atom.place])
            .iter()
            .zip(&atom.values)
        {
            if let Some(values) = operand.variable().map(|it| &mut self.values[it]) {
                *values = Some(values.map_or(own, |values| values.min(own)));
            }
        }
        while let Some((variable, values)) = self.body.iter().find_map(|it| self.solves(it)) {
            self.values[variable] = Some(values);
        }
        if !self.head.iter().any(|operand| self.is_free(operand)) {
            self.enough.get_or_insert((self.rows, self.cost));
        }
        self
    }

    /// The variable that `literal` can now give a value, and how many values it takes.
    fn solves(&self, literal: &Literal) -> Option<(usize, f64)> {
        let operands = match (literal.kind, self.operands(literal)) {
            (LiteralKind::Aggregate, &[result, _, ref shared @ ..]) => {
                &[&[result], shared].concat()
            }
            (_, operands) => operands,
        };
        let mut free = operands.iter().filter(|operand| self.is_free(operand));
        let (unknown, None) = (free.next()?, free.next()) else {
            return None;
        };
        let solvable = match (literal.kind, literal.operator) {
            (LiteralKind::Atom | LiteralKind::Negation, _) => false,
            (LiteralKind::Test, operator) => operator == Operator::Equal,
            (LiteralKind::Compute, Operator::Add | Operator::Subtract | Operator::Cast) => true,
            _ => *unknown == operands[0],
        };
        let known = operands.iter().filter_map(|it| self.values[it.variable()?]);
        solvable.then_some((unknown.variable()?, known.fold(1.0, f64::max)))
    }

    fn is_free(&self, operand: &Operand) -> bool {
        operand
            .variable()
            .is_some_and(|it| self.values[it].is_none())
    }

    fn operands(&self, literal: &Literal) -> &'p [Operand] {
        &self.program.data.operands[literal.operands]
    }
}
