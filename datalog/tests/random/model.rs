//! Programs over numbers, in a form that owes nothing to the engine.

use std::fmt::{Display, Formatter, Result};

pub struct Model {
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
}

pub struct Relation {
    pub arity: usize,
    /// It may negate and aggregate only relations of a lower level, and join none of a higher.
    pub level: usize,
    pub equivalence: bool,
    pub given: Vec<Vec<i32>>,
    pub stated: Vec<Vec<i32>>,
}

pub struct Rule {
    pub head: Atom,
    pub body: Vec<Literal>,
}

pub struct Atom {
    pub relation: usize,
    pub arguments: Vec<Term>,
}

pub enum Literal {
    Atom(Atom),
    Not(Atom),
    Compare(Term, &'static str, Term),
    Aggregate {
        result: usize,
        operator: &'static str,
        target: usize,
        body: Vec<Literal>,
        shared: Vec<usize>,
    },
}

#[derive(Clone)]
pub enum Term {
    Any,
    Number(i32),
    Variable(usize),
    Binary(Box<Term>, &'static str, Box<Term>),
}

impl Literal {
    pub fn positive(&self) -> Option<&Atom> {
        if let Self::Atom(atom) = self {
            Some(atom)
        } else {
            None
        }
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

impl Display for Model {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for rule in &self.rules {
            writeln!(f, "{} :- {}.", rule.head, list(&rule.body))?;
        }
        for (index, relation) in self.relations.iter().enumerate() {
            let columns = list((0..relation.arity).map(|column| format!("c{column}: number")));
            writeln!(
                f,
                ".decl r{index}({columns}) {}",
                if relation.equivalence { "eqrel" } else { "" }
            )?;
            writeln!(f, "// given {:?}", relation.given)?;
            relation
                .stated
                .iter()
                .try_for_each(|row| writeln!(f, "r{index}({}).", list(row)))?;
        }
        Ok(())
    }
}

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "r{}({})", self.relation, list(&self.arguments))
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Atom(atom) => write!(f, "{atom}"),
            Self::Not(atom) => write!(f, "!{atom}"),
            Self::Compare(a, operator, b) => write!(f, "{a} {operator} {b}"),
            Self::Aggregate {
                result,
                operator: "count",
                body,
                ..
            } => write!(f, "v{result} = count : {{ {} }}", list(body)),
            Self::Aggregate {
                result,
                operator,
                target,
                body,
                ..
            } => write!(f, "v{result} = {operator} v{target} : {{ {} }}", list(body)),
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Any => write!(f, "_"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Variable(variable) => write!(f, "v{variable}"),
            Self::Binary(a, operator, b) => write!(f, "({a} {operator} {b})"),
        }
    }
}
