//! Makes programs that are stratified, grounded and finite.

use crate::model::{Atom, Literal, Model, Relation, Rule, Term};

/// SplitMix64, so that a seed means the same program on every machine.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}

pub fn shuffle(model: &mut Model, random: &mut Random) {
    random.shuffle(&mut model.rules);
    for rule in &mut model.rules {
        random.shuffle(&mut rule.body);
        for literal in &mut rule.body {
            if let Literal::Aggregate { body, .. } = literal {
                random.shuffle(body);
            }
        }
    }
    for relation in &mut model.relations {
        random.shuffle(&mut relation.given);
        random.shuffle(&mut relation.stated);
    }
}

pub fn model(random: &mut Random) -> Model {
    // Values far apart take other indexes and sets than dense ones do.
    let values: Vec<i32> = match random.below(3) {
        0 => (0..4).collect(),
        1 => (0..7).collect(),
        _ => vec![0, 1, -1, 70, 5_000_000, i32::MAX, i32::MIN],
    };
    let mut generator = Generator {
        random,
        values,
        relations: Vec::new(),
        variables: 0,
    };
    for level in [0, 0, 0, 1, 1, 1, 2, 2] {
        generator.relation(level);
    }
    let rules = (0..10).map(|_| generator.rule()).collect();
    Model {
        relations: generator.relations,
        rules,
    }
}

struct Generator<'a> {
    random: &'a mut Random,
    values: Vec<i32>,
    relations: Vec<Relation>,
    variables: usize,
}

impl Generator<'_> {
    fn relation(&mut self, level: usize) {
        let wide = if self.values.len() > 4 && level > 0 {
            2
        } else {
            3
        };
        let arity =
            self.random
                .pick(&[0, 1, 1, 2, 2, 2, 2, wide, if level == 0 { 5 } else { wide }]);
        let mut rows = |counts: &[usize]| -> Vec<Vec<i32>> {
            let count = self.random.pick(counts);
            (0..count)
                .map(|_| (0..arity).map(|_| self.random.pick(&self.values)).collect())
                .collect()
        };
        let (mut given, stated) = (
            rows(if level == 0 {
                &[0, 10, 14, 14]
            } else {
                &[0, 0, 3]
            }),
            rows(&[0, 0, 4]),
        );
        given.retain(|row| !row.is_empty());
        given.sort();
        given.dedup();
        let equivalence = arity == 2 && self.random.below(8) == 0;
        self.relations.push(Relation {
            arity,
            level,
            equivalence,
            given,
            stated,
        });
    }

    fn rule(&mut self) -> Rule {
        let relation = 3 + self.random.below(5);
        let level = self.relations[relation].level;
        let (mut body, mut bound) = (Vec::new(), Vec::new());
        for _ in 0..1 + self.random.below(3) {
            body.push(Literal::Atom(self.atom(level + 1, &mut bound, true)));
        }
        for _ in 0..self.random.below(3) {
            body.extend(self.condition(level, &mut bound));
        }
        let arguments = (0..self.relations[relation].arity).map(|_| match self.random.below(8) {
            0 => self.small(&bound),
            _ => self.known(&bound),
        });
        Rule {
            head: Atom {
                relation,
                arguments: arguments.collect(),
            },
            body,
        }
    }

    fn condition(&mut self, level: usize, bound: &mut Vec<usize>) -> Vec<Literal> {
        match self.random.below(6) {
            0 | 1 => vec![Literal::Not(self.atom(level, bound, false))],
            2 => vec![self.comparison(bound)],
            3 => {
                let value = self.small(bound);
                vec![Literal::Compare(
                    Term::Variable(self.fresh(bound)),
                    "=",
                    value,
                )]
            }
            _ => {
                let (mut inner, shared) = (bound.clone(), bound.clone());
                let mut body: Vec<_> = (0..1 + self.random.below(2))
                    .map(|_| Literal::Atom(self.atom(level, &mut inner, true)))
                    .collect();
                body.extend((self.random.below(3) == 0).then(|| self.comparison(&inner)));
                let Some(&target) = inner[bound.len()..].last() else {
                    return Vec::new();
                };
                let (result, operator) = (
                    self.fresh(&mut Vec::new()),
                    self.random.pick(&["count", "sum", "min", "max"]),
                );
                let kept = Literal::Compare(
                    Term::Variable(self.fresh(bound)),
                    "=",
                    low_bits(Term::Variable(result)),
                );
                vec![
                    Literal::Aggregate {
                        result,
                        operator,
                        target,
                        body,
                        shared,
                    },
                    kept,
                ]
            }
        }
    }

    fn comparison(&mut self, bound: &[usize]) -> Literal {
        Literal::Compare(
            self.known(bound),
            self.random.pick(&["=", "!=", "!=", "<", ">="]),
            self.known(bound),
        )
    }

    /// An atom of a relation below `level`. If it `binds`, its new variables join `bound`.
    fn atom(&mut self, level: usize, bound: &mut Vec<usize>, binds: bool) -> Atom {
        let relation = self.random.below(
            self.relations
                .iter()
                .filter(|relation| relation.level < level)
                .count(),
        );
        let earlier = bound.clone();
        let arguments = (0..self.relations[relation].arity).map(|_| match self.random.below(12) {
            0 | 1 => Term::Any,
            2 => self.arithmetic(&earlier),
            3..=6 if !earlier.is_empty() => self.known(bound),
            // More would give the naive evaluator too many combinations.
            _ if binds && bound.len() < 5 => Term::Variable(self.fresh(bound)),
            _ => self.known(bound),
        });
        Atom {
            relation,
            arguments: arguments.collect(),
        }
    }

    fn fresh(&mut self, bound: &mut Vec<usize>) -> usize {
        self.variables += 1;
        bound.push(self.variables);
        self.variables
    }

    fn known(&mut self, bound: &[usize]) -> Term {
        if bound.is_empty() || self.random.below(10) == 0 {
            return Term::Number(self.random.pick(&self.values));
        }
        Term::Variable(self.random.pick(bound))
    }

    fn arithmetic(&mut self, bound: &[usize]) -> Term {
        Term::Binary(
            self.known(bound).into(),
            self.random.pick(&["+", "-", "*"]),
            self.known(bound).into(),
        )
    }

    /// Arithmetic with few results, so that recursion through it ends.
    fn small(&mut self, bound: &[usize]) -> Term {
        low_bits(self.arithmetic(bound))
    }
}

fn low_bits(term: Term) -> Term {
    Term::Binary(term.into(), "band", Term::Number(3).into())
}
