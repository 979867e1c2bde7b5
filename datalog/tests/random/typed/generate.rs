//! Makes typed programs that are stratified, grounded and finite.

use super::model::{Atom, Literal, Model, Relation, Term, Type, Value};
use crate::generate::Random;

pub fn model(random: &mut Random) -> Model {
    let relation = |level| {
        let columns = (0..1 + random.below(2))
            .map(|_| random.pick(&Type::ALL))
            .collect();
        Relation { columns, level }
    };
    let relations = [0, 0, 0, 0, 1, 1, 1, 2, 2].map(relation).into();
    let mut generator = Generator {
        random,
        relations,
        bound: Vec::new(),
        variables: 0,
    };
    let mut rules: Vec<_> = (0..24).map(|index| generator.rule(index % 4, 0)).collect();
    for index in 0..10 {
        let size = 1 + generator.random.below(4);
        rules.push(generator.rule(4 + index % 5, size));
    }
    Model {
        relations: generator.relations,
        rules,
    }
}

struct Generator<'a> {
    random: &'a mut Random,
    relations: Vec<Relation>,
    bound: Vec<(usize, Type)>,
    variables: usize,
}

impl Generator<'_> {
    fn rule(&mut self, relation: usize, size: usize) -> (Atom, Vec<Literal>) {
        self.bound.clear();
        let level = self.relations[relation].level;
        let body = (0..size)
            .map(|position| self.literal(level, position == 0))
            .collect();
        let columns = self.relations[relation].columns.clone();
        let arguments = columns.into_iter().map(|of| self.known(of)).collect();
        (
            Atom {
                relation,
                arguments,
            },
            body,
        )
    }

    fn literal(&mut self, level: usize, first: bool) -> Literal {
        let of = match self.bound.len() {
            0 => Type::Number,
            count => self.bound[self.random.below(count)].1,
        };
        match if first { 0 } else { self.random.below(9) } {
            0..=2 => Literal::Atom(self.atom(level + 1, true)),
            3 => Literal::Not(self.atom(level, false)),
            4 => {
                let end = Term::Mix(
                    Type::Number,
                    [(); 2].map(|()| self.known(Type::Number)).into(),
                );
                let old = self
                    .variable(Type::Number)
                    .filter(|_| self.random.below(2) == 0);
                Literal::Range(old.unwrap_or_else(|| self.fresh(Type::Number)), end)
            }
            5 => self.aggregate(level),
            6 if of.constructors().is_empty() => Literal::Less(self.known(of), self.known(of)),
            choice => {
                let known = self
                    .variable(of)
                    .map_or(Term::Constant(Value::Number(1)), Term::Variable);
                let positive = choice != 7;
                match self.pattern(of, positive) {
                    Term::Any => Literal::Matches(known, self.known(of), positive),
                    pattern => Literal::Matches(known, pattern, positive),
                }
            }
        }
    }

    fn aggregate(&mut self, level: usize) -> Literal {
        let outer = self.bound.len();
        let atom = self.atom(level, true);
        let Some(&(target, of)) = self.bound.split_off(outer).last() else {
            return Literal::Not(atom);
        };
        let operator = self.random.pick(match of {
            Type::Float => &["sum", "mean", "min", "max"][..],
            Type::Number | Type::Unsigned => &["count", "min", "max"],
            _ => &["count"],
        });
        let result = self.fresh(if matches!(operator, "count" | "mean") {
            Type::Number
        } else {
            of
        });
        Literal::Aggregate(result, operator, target, atom)
    }

    fn atom(&mut self, below: usize, binds: bool) -> Atom {
        let relation = self
            .random
            .below(self.relations.iter().filter(|it| it.level < below).count());
        let columns = self.relations[relation].columns.clone();
        let arguments = columns
            .into_iter()
            .map(|of| self.pattern(of, binds))
            .collect();
        Atom {
            relation,
            arguments,
        }
    }

    /// If it `binds`, it may hold new variables.
    fn pattern(&mut self, of: Type, binds: bool) -> Term {
        match (self.random.below(8), self.variable(of)) {
            (0, _) => Term::Any,
            (1..=4, _) if !of.constructors().is_empty() => {
                let (name, fields) = self.random.pick(of.constructors());
                Term::Build(
                    name,
                    fields.iter().map(|&of| self.pattern(of, binds)).collect(),
                )
            }
            (2..=5, Some(variable)) => Term::Variable(variable),
            _ if binds => Term::Variable(self.fresh(of)),
            (_, None) => Term::Any,
            _ => self.known(of),
        }
    }

    fn known(&mut self, of: Type) -> Term {
        match (self.random.below(6), self.variable(of), of) {
            (0..=3, Some(variable), _) => Term::Variable(variable),
            (4, Some(variable), Type::Number | Type::Unsigned | Type::Float) => {
                Term::Mix(of, [Term::Variable(variable), self.known(of)].into())
            }
            (_, _, Type::Number) => Term::Constant(Value::Number(self.random.pick(&[-1, 0, 1, 2]))),
            (_, _, Type::Unsigned) => {
                Term::Constant(Value::Unsigned(self.random.pick(&[0, 1, u32::MAX])))
            }
            (_, _, Type::Float) => Term::Constant(Value::Halves(self.random.pick(&[-3, -1, 0, 2]))),
            (5, _, Type::Pair) => Term::Constant(Value::Nil),
            _ => {
                let (name, fields) = self.random.pick(of.constructors());
                Term::Build(name, fields.iter().map(|&of| self.known(of)).collect())
            }
        }
    }

    fn variable(&mut self, of: Type) -> Option<usize> {
        let fitting: Vec<_> = self.bound.iter().filter(|(_, it)| *it == of).collect();
        (!fitting.is_empty()).then(|| self.random.pick(&fitting).0)
    }

    fn fresh(&mut self, of: Type) -> usize {
        self.variables += 1;
        self.bound.push((self.variables, of));
        self.variables
    }
}
