//! Programs over every type of value, with the slow and obvious way to run them.

use std::collections::{BTreeMap, BTreeSet};

/// No type holds itself, so rules can make only so many terms.
pub const TYPES: &str = "
.type Pair = [n: number, u: unsigned]
.type Shape = Dot {} | Box {p: Pair, f: float} | Line {n: number}
.type Tree = One {s: Shape} | Two {l: Shape, r: Shape}";

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Unsigned,
    Float,
    Pair,
    Shape,
    Tree,
}

/// A branch's name, or nothing for a record, and its fields.
pub type Constructor = (&'static str, &'static [Type]);

impl Type {
    pub const ALL: [Self; 6] = [
        Self::Number,
        Self::Unsigned,
        Self::Float,
        Self::Pair,
        Self::Shape,
        Self::Tree,
    ];

    pub fn name(self) -> &'static str {
        ["number", "unsigned", "float", "Pair", "Shape", "Tree"][self as usize]
    }

    pub fn constructors(self) -> &'static [Constructor] {
        use Type::*;
        match self {
            Pair => &[("", &[Number, Unsigned])],
            Shape => &[("Dot", &[]), ("Box", &[Pair, Float]), ("Line", &[Number])],
            Tree => &[("One", &[Shape]), ("Two", &[Shape, Shape])],
            _ => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Number(i32),
    Unsigned(u32),
    /// A float, in halves. All that rules do with one is exact.
    Halves(i32),
    Nil,
    Term(&'static str, Vec<Value>),
}

#[derive(Clone)]
pub enum Term {
    Any,
    Constant(Value),
    Variable(usize),
    Build(&'static str, Vec<Term>),
    /// The sum of two numbers of this type, brought back into a few values.
    Mix(Type, Box<[Term; 2]>),
}

pub struct Atom {
    pub relation: usize,
    pub arguments: Vec<Term>,
}

/// Each needs only the variables of those before it.
pub enum Literal {
    Atom(Atom),
    Not(Atom),
    /// A known value, and a pattern that it has or must not have.
    Matches(Term, Term, bool),
    Less(Term, Term),
    /// A variable, from zero toward a small number.
    Range(usize, Term),
    /// The result, the operator, the target and the body.
    Aggregate(usize, &'static str, usize, Atom),
}

pub struct Relation {
    pub columns: Vec<Type>,
    /// It may negate and aggregate only relations of a lower level, and join none of a higher.
    pub level: usize,
}

pub struct Model {
    pub relations: Vec<Relation>,
    pub rules: Vec<(Atom, Vec<Literal>)>,
}

pub type Rows = Vec<BTreeSet<Vec<Value>>>;
type Bindings = BTreeMap<usize, Value>;

impl Model {
    pub fn evaluate(&self) -> Rows {
        let mut rows = vec![BTreeSet::new(); self.relations.len()];
        let mut level = 0;
        while self
            .relations
            .iter()
            .any(|relation| relation.level >= level)
        {
            let before = rows.clone();
            for (head, body) in &self.rules {
                if self.relations[head.relation].level != level {
                    continue;
                }
                let step = |all: Vec<Bindings>, literal| {
                    all.iter()
                        .flat_map(|it| extend(literal, it, &before))
                        .collect()
                };
                for bindings in body.iter().fold(vec![Bindings::new()], step) {
                    rows[head.relation].insert(
                        head.arguments
                            .iter()
                            .map(|it| value(it, &bindings))
                            .collect(),
                    );
                }
            }
            level += usize::from(rows == before);
        }
        rows
    }
}

fn extend(literal: &Literal, bindings: &Bindings, rows: &Rows) -> Vec<Bindings> {
    let matches = |atom: &Atom| -> Vec<_> {
        let all = rows[atom.relation].iter();
        all.filter_map(|row| unify_all(&atom.arguments, row, bindings.clone()))
            .collect()
    };
    let bind = |variable, value| unify(&Term::Variable(variable), &value, bindings.clone());
    let holds = match literal {
        Literal::Atom(atom) => return matches(atom),
        Literal::Not(atom) => matches(atom).is_empty(),
        Literal::Matches(known, pattern, positive) => {
            let outcome = unify(pattern, &value(known, bindings), bindings.clone());
            if *positive {
                return Vec::from_iter(outcome);
            }
            outcome.is_none()
        }
        Literal::Less(a, b) => value(a, bindings) < value(b, bindings),
        Literal::Range(variable, end) => {
            let Value::Number(end) = value(end, bindings) else {
                unreachable!()
            };
            let values = (0..end.abs()).map(|step| Value::Number(step * end.signum()));
            return values.filter_map(|it| bind(*variable, it)).collect();
        }
        Literal::Aggregate(result, operator, target, atom) => {
            let values: Vec<_> = matches(atom).iter().map(|it| it[target].clone()).collect();
            return Vec::from_iter(aggregate(operator, values).and_then(|it| bind(*result, it)));
        }
    };
    Vec::from_iter(holds.then(|| bindings.clone()))
}

/// A sum or a mean is of floats, and a mean is then cut to a whole number.
fn aggregate(operator: &str, values: Vec<Value>) -> Option<Value> {
    let halves = values.iter().map(|value| {
        if let Value::Halves(it) = value {
            *it
        } else {
            0
        }
    });
    let (sum, count) = (halves.sum::<i32>(), values.len() as i32);
    match operator {
        "count" => Some(Value::Number(count)),
        "sum" => Some(Value::Halves(sum)),
        "mean" => sum.checked_div(2 * count).map(Value::Number),
        "min" => values.into_iter().min(),
        _ => values.into_iter().max(),
    }
}

fn unify_all(terms: &[Term], values: &[Value], bindings: Bindings) -> Option<Bindings> {
    (terms.iter().zip(values)).try_fold(bindings, |bindings, (term, value)| {
        unify(term, value, bindings)
    })
}

fn unify(term: &Term, found: &Value, mut bindings: Bindings) -> Option<Bindings> {
    match (term, found) {
        (Term::Any, _) => true,
        (Term::Variable(variable), _) => {
            bindings.entry(*variable).or_insert(found.clone()) == found
        }
        (Term::Build(name, fields), Value::Term(other, values)) if name == other => {
            return unify_all(fields, values, bindings);
        }
        (Term::Build(..), _) => false,
        _ => value(term, &bindings) == *found,
    }
    .then_some(bindings)
}

fn value(term: &Term, bindings: &Bindings) -> Value {
    match term {
        Term::Any => unreachable!("it stands only in patterns"),
        Term::Constant(value) => value.clone(),
        Term::Variable(variable) => bindings[variable].clone(),
        Term::Build(name, fields) => {
            Value::Term(name, fields.iter().map(|it| value(it, bindings)).collect())
        }
        Term::Mix(_, terms) => match terms.each_ref().map(|it| value(it, bindings)) {
            [Value::Number(a), Value::Number(b)] => Value::Number((a + b) % 3),
            [Value::Unsigned(a), Value::Unsigned(b)] => Value::Unsigned(a.wrapping_add(b) % 3),
            [Value::Halves(a), Value::Halves(b)] => Value::Halves((a + b).clamp(-1, 2)),
            _ => unreachable!(),
        },
    }
}
