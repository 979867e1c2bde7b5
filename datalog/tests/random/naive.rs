//! The slow and obvious evaluator: every rule against every row, until nothing is added.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Atom, Literal, Model, Term};

pub type Rows = Vec<BTreeSet<Vec<i32>>>;
pub type Bindings = BTreeMap<usize, i32>;

pub fn evaluate(model: &Model) -> Rows {
    let mut rows: Rows = model
        .relations
        .iter()
        .map(|r| r.given.iter().chain(&r.stated).cloned().collect())
        .collect();
    for level in 0..=model
        .relations
        .iter()
        .map(|relation| relation.level)
        .max()
        .unwrap()
    {
        loop {
            let before = rows.clone();
            for rule in model
                .rules
                .iter()
                .filter(|rule| model.relations[rule.head.relation].level == level)
            {
                for bindings in solve(&rule.body, Bindings::new(), &before) {
                    let row = rule
                        .head
                        .arguments
                        .iter()
                        .map(|term| value(term, &bindings).unwrap());
                    rows[rule.head.relation].insert(row.collect());
                }
            }
            for (index, _) in model
                .relations
                .iter()
                .enumerate()
                .filter(|(_, relation)| relation.equivalence)
            {
                for pair in &before[index] {
                    rows[index].insert(vec![pair[1], pair[0]]);
                    let onward = before[index].iter().filter(|next| next[0] == pair[1]);
                    rows[index].extend(onward.map(|next| vec![pair[0], next[1]]));
                }
            }
            if rows == before {
                break;
            }
        }
    }
    rows
}

/// The ways for `body` to hold, one for each choice of rows.
pub fn solve(body: &[Literal], bindings: Bindings, rows: &Rows) -> Vec<Bindings> {
    let mut left: Vec<_> = body.iter().collect();
    let mut solutions = vec![bindings];
    while let (Some(sample), false) = (solutions.first(), left.is_empty()) {
        let literal = left.remove(
            left.iter()
                .position(|literal| is_ready(literal, sample))
                .unwrap(),
        );
        solutions = solutions
            .into_iter()
            .flat_map(|bindings| extend(literal, bindings, rows))
            .collect();
    }
    solutions
}

fn is_ready(literal: &Literal, bindings: &Bindings) -> bool {
    let known = |term: &Term| value(term, bindings).is_some();
    match literal {
        Literal::Atom(atom) => atom
            .arguments
            .iter()
            .all(|term| known(term) || !matches!(term, Term::Binary(..))),
        Literal::Not(atom) => atom
            .arguments
            .iter()
            .all(|term| known(term) || matches!(term, Term::Any)),
        Literal::Compare(Term::Variable(_), "=", b) => known(b),
        Literal::Compare(a, _, b) => known(a) && known(b),
        Literal::Aggregate { shared, .. } => shared
            .iter()
            .all(|variable| bindings.contains_key(variable)),
    }
}

fn extend(literal: &Literal, bindings: Bindings, rows: &Rows) -> Vec<Bindings> {
    let matches = |atom: &Atom| -> Vec<_> {
        rows[atom.relation]
            .iter()
            .filter_map(|row| unify(atom, row, &bindings))
            .collect()
    };
    let holds = match literal {
        Literal::Atom(atom) => return matches(atom),
        Literal::Not(atom) => matches(atom).is_empty(),
        Literal::Compare(a, operator, b) => {
            let b = value(b, &bindings).unwrap();
            match (*operator, value(a, &bindings)) {
                ("=", _) => return Vec::from_iter(bind(a, b, bindings)),
                ("!=", Some(a)) => a != b,
                ("<", Some(a)) => a < b,
                (">=", Some(a)) => a >= b,
                _ => unreachable!(),
            }
        }
        Literal::Aggregate {
            result,
            operator,
            target,
            body,
            ..
        } => {
            let mut solutions = solve(body, bindings.clone(), rows);
            if *operator == "sum" && !is_one_plain_atom(body) {
                solutions.sort();
                solutions.dedup();
            }
            let values = solutions.iter().map(|solution| solution[target]);
            let total = match *operator {
                "count" => Some(solutions.len() as i32),
                "sum" => Some(values.fold(0, i32::wrapping_add)),
                "min" => values.min(),
                _ => values.max(),
            };
            return Vec::from_iter(
                total.and_then(|total| bind(&Term::Variable(*result), total, bindings)),
            );
        }
    };
    Vec::from_iter(holds.then_some(bindings))
}

fn is_one_plain_atom(body: &[Literal]) -> bool {
    let atoms: Vec<_> = body.iter().filter_map(Literal::positive).collect();
    let variables = atoms[0].arguments.iter().filter_map(|term| {
        if let Term::Variable(v) = term {
            Some(v)
        } else {
            None
        }
    });
    atoms.len() == 1 && variables.clone().count() == BTreeSet::from_iter(variables).len()
}

pub fn unify(atom: &Atom, row: &[i32], bindings: &Bindings) -> Option<Bindings> {
    let mut columns = atom.arguments.iter().zip(row);
    if columns
        .clone()
        .any(|(term, &cell)| value(term, bindings).is_some_and(|known| known != cell))
    {
        return None;
    }
    columns.try_fold(bindings.clone(), |bindings, (term, &cell)| {
        bind(term, cell, bindings)
    })
}

fn bind(term: &Term, cell: i32, mut bindings: Bindings) -> Option<Bindings> {
    match term {
        Term::Any => true,
        Term::Variable(variable) => *bindings.entry(*variable).or_insert(cell) == cell,
        _ => value(term, &bindings) == Some(cell),
    }
    .then_some(bindings)
}

fn value(term: &Term, bindings: &Bindings) -> Option<i32> {
    match term {
        Term::Any => None,
        Term::Number(number) => Some(*number),
        Term::Variable(variable) => bindings.get(variable).copied(),
        Term::Binary(a, operator, b) => {
            let (a, b) = (value(a, bindings)?, value(b, bindings)?);
            Some(match *operator {
                "+" => a.wrapping_add(b),
                "-" => a.wrapping_sub(b),
                "*" => a.wrapping_mul(b),
                _ => a & b,
            })
        }
    }
}
