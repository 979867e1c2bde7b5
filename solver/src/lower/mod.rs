//! Restates terms as linear constraints on unbounded integers.
//!
//! Sums and products are kept exact, and wrap only where their bits are read. A quotient by a
//! constant is an atom between two rows, and masks are made of quotients. All else is an atom that
//! may be anything in its range, until a lemma or a case says more.

mod arithmetic;
mod bits;
mod conditions;
mod formula;
mod loops;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::linear::{Atom, Interval, Linear};
use crate::operator::{Operator, Sign, Unary, WRAP};
use crate::term::{List, Node, Term};
use crate::{Budget, Solver};
pub use formula::{Formula, Formulas, Shape};

const UNSIGNED: Interval = Interval::new(0, WRAP - 1);
/// The largest number and the most atoms in a value, so that no arithmetic on a few overflows.
const MAGNITUDE: i64 = 1 << 44;
const PARTS: usize = 48;

/// What a term is, modulo 2³².
#[derive(Clone, Debug)]
pub struct Value {
    pub form: Linear,
    pub range: Interval,
    /// Whether it is the term's exact value too.
    is_exact: bool,
}

/// The atoms of a product, in order. None is a product itself.
pub type Factors = SmallVec<[Atom; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Binary(Operator),
    Unary(Unary),
    /// Its argument, as a formula says.
    Itself,
    /// That many low bits, in the opposite order.
    Reversed(u32),
    Entry(u32),
    /// By its body.
    Loop(List),
    /// The lesser or the greater, which formulas define.
    Chosen {
        least: bool,
    },
}

/// What an atom stands for, beyond what the constraints say of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Plain,
    Floor(Linear, i64),
    Product(Factors),
    Applied(Function, Vec<Linear>),
}

/// A condition as formulas on atoms.
#[derive(Default)]
pub struct Problem {
    pub formulas: Formulas,
    /// What must hold: the condition's parts, and the definitions of atoms.
    pub required: Vec<Formula>,
    /// These three are by atom.
    pub ranges: Vec<Interval>,
    pub meanings: Vec<Meaning>,
    /// The term that each was made for.
    pub sources: Vec<Option<Term>>,
    pub values: FxHashMap<Term, Value>,
    pub unknowns: Vec<Term>,
    /// Each entry of a table, inner ones first.
    pub entries: Vec<Term>,
    /// Each `Always`, with the atom that is 1 if it holds.
    pub loops: Vec<(Term, Atom)>,
    /// Each `First` and `State` that is an atom.
    pub runs: Vec<Term>,
    /// Each `State` whose rounds were written out, with the result.
    pub unrolled: FxHashMap<Term, Term>,
    /// The operands and the result of each exclusive or that is not linear.
    pub xors: Vec<[Linear; 3]>,
    atoms: FxHashMap<Meaning, Atom>,
}

pub struct Lowering<'a> {
    solver: &'a mut Solver,
    budget: &'a mut Budget,
    cases: &'a [(Term, i64)],
    problem: Problem,
    conditions: FxHashMap<(Term, bool), Formula>,
    current: Option<Term>,
}

impl Value {
    fn new(form: impl Into<Linear>, range: Interval) -> Self {
        let (form, is_exact) = (form.into(), true);
        match form
            .as_constant()
            .or((range.width() == 0).then_some(range.low))
        {
            Some(constant) if constant.abs() <= MAGNITUDE => Self::constant(constant),
            _ => Self {
                form,
                range,
                is_exact,
            },
        }
    }

    fn constant(value: i64) -> Self {
        let (form, range, is_exact) = (value.into(), Interval::point(value), true);
        Self {
            form,
            range,
            is_exact,
        }
    }

    /// `self + factor * other`.
    fn plus(&self, factor: i64, other: &Self) -> Self {
        let range = self.range + Interval::point(factor) * other.range;
        Self::new(self.form.plus(factor, &other.form), range)
    }

    fn within(self, range: Interval) -> Self {
        let range = self.range.narrowed(range);
        Self { range, ..self }
    }

    fn is_small(&self) -> bool {
        self.form.magnitude() <= MAGNITUDE && self.form.parts.len() <= PARTS
    }
}

impl Problem {
    /// That all of `conditions` hold, while each term of `cases` has its value.
    pub(crate) fn new(
        solver: &mut Solver,
        conditions: &[Term],
        cases: &[(Term, i64)],
        budget: &mut Budget,
    ) -> Self {
        let mut lowering = Lowering {
            solver,
            budget,
            cases,
            problem: Self::default(),
            conditions: FxHashMap::default(),
            current: None,
        };
        lowering.problem.values.reserve(48);
        let mut cases = cases.to_vec();
        cases.sort_unstable();
        cases
            .into_iter()
            .for_each(|(term, value)| lowering.fix(term, value));
        lowering.require_all(conditions);
        lowering.problem
    }

    fn atom(&mut self, meaning: Meaning, range: Interval, source: Option<Term>) -> Atom {
        let atom = Atom(self.ranges.len() as u32);
        if meaning != Meaning::Plain {
            let known = *self.atoms.entry(meaning.clone()).or_insert(atom);
            if known != atom {
                return known;
            }
        }
        self.ranges.push(range);
        self.meanings.push(meaning);
        self.sources.push(source);
        atom
    }

    pub fn factors(&self, atom: Atom) -> Factors {
        match &self.meanings[atom.index()] {
            Meaning::Product(factors) => factors.clone(),
            _ => Factors::from_slice(&[atom]),
        }
    }

    /// The product of `factors`, or `None` for 1.
    pub fn product(&mut self, mut factors: Factors) -> Option<Atom> {
        if factors.len() < 2 {
            return factors.pop();
        }
        factors.sort_unstable();
        let ranges = factors.iter().map(|it| self.ranges[it.index()]);
        let range = ranges.fold(Interval::point(1), |all, it| all * it);
        Some(self.atom(Meaning::Product(factors), range, None))
    }

    pub fn range(&self, form: &Linear) -> Interval {
        let part = |&(atom, it): &(Atom, i64)| Interval::point(it) * self.ranges[atom.index()];
        (form.parts.iter().map(part)).fold(Interval::point(form.constant), |all, it| all + it)
    }
}

impl Lowering<'_> {
    fn fresh(&mut self, range: Interval) -> Value {
        let atom = self.problem.atom(Meaning::Plain, range, self.current);
        Value::new(atom, range)
    }

    /// The result of a function of which only the range is known.
    fn applied(&mut self, function: Function, arguments: &[&Value], range: Interval) -> Value {
        let meaning = Meaning::Applied(
            function,
            arguments.iter().map(|it| it.form.clone()).collect(),
        );
        let atom = self.problem.atom(meaning, range, self.current);
        Value::new(atom, range)
    }

    fn fix(&mut self, term: Term, value: i64) {
        let mut fixed = Value::constant(value);
        if let Node::Unknown(_) = self.solver.terms.node(term) {
            self.problem.unknowns.push(term);
        } else {
            let free = self.value(term);
            fixed.is_exact = free.is_exact;
            let equal = self.equal(&free, &fixed, true);
            self.problem.required.push(equal);
            self.conditions.retain(|key, _| key.0 != term);
        }
        self.problem.values.insert(term, fixed);
    }

    fn value(&mut self, term: Term) -> Value {
        if let Some(known) = self.problem.values.get(&term) {
            return match known.form.parts.len() {
                1 => known.clone().within(self.problem.range(&known.form)),
                _ => known.clone(),
            };
        }
        let outer = self.current.replace(term);
        let value = self.compute(term);
        self.current = outer;
        self.problem.values.insert(term, value.clone());
        value
    }

    fn compute(&mut self, term: Term) -> Value {
        match self.solver.terms.node(term) {
            Node::Number(number) => Value::constant(number.into()),
            Node::Unknown(range) => {
                self.problem.unknowns.push(term);
                self.fresh(range)
            }
            Node::Entry(table, _) => {
                let entry = self.uninterpreted(Function::Entry(table), term);
                self.problem.entries.push(term);
                entry
            }
            Node::First(of) => self.first(term, of),
            Node::State(of, rounds) => self.carried(term, of, rounds),
            Node::Select(condition, a, b) => {
                self.select(condition, |it| it.value(a), |it| it.value(b))
            }
            Node::Binary(operator, a, b) if !self.solver.terms.is_condition(term) => {
                let (a, b) = (self.value(a), self.value(b));
                self.binary(operator, a, b)
            }
            Node::Unary(unary, a) if !self.solver.terms.is_condition(term) => {
                let a = self.value(a);
                self.unary(unary, a)
            }
            _ => self.select(term, |_| Value::constant(1), |_| Value::constant(0)),
        }
    }

    /// Some function of the operands of `term`.
    fn uninterpreted(&mut self, function: Function, term: Term) -> Value {
        let operands = self.solver.terms.operands(self.solver.terms.node(term));
        let values: Vec<_> = operands.into_iter().map(|it| self.value(it)).collect();
        self.applied(function, &Vec::from_iter(&values), UNSIGNED)
    }

    fn reading(&mut self, term: Term, sign: Sign) -> Value {
        let value = self.value(term);
        self.wrap(value, sign.base())
    }

    fn select(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let cases = [true, false].map(|holds| self.condition(condition, holds));
        let values = match cases {
            [_, Formula::FALSE] => return then(self),
            [Formula::FALSE, _] => return otherwise(self),
            _ => [then(self), otherwise(self)],
        };
        // What both have stays outside the choice, so that rows know of it before any is made.
        let [a, b] = values.each_ref().map(|it| &it.form);
        let shared = Linear::sum(a.parts.iter().copied().filter(|it| b.parts.contains(it)), 0);
        let rests = values.each_ref().map(|it| match shared.parts.is_empty() {
            true => it.clone(),
            false => {
                let rest = &it.form - &shared;
                Value::new(rest.clone(), self.problem.range(&rest))
            }
        });
        let chosen = self.fresh(rests[0].range.hull(rests[1].range));
        let ways = [0, 1].map(|way| {
            let equal = self.equal(&chosen, &rests[way], true);
            self.problem.formulas.all([cases[way], equal])
        });
        self.require_any(ways);
        let mut value = Value::new(
            shared.plus(1, &chosen.form),
            values[0].range.hull(values[1].range),
        );
        if value.form.parts.len() > PARTS / 2 {
            value = self.named(&value);
        }
        Value {
            is_exact: values.iter().all(|it| it.is_exact),
            ..value
        }
    }

    /// The same value as one atom.
    fn named(&mut self, value: &Value) -> Value {
        let count = self.problem.ranges.len();
        let named = self.applied(Function::Itself, &[value], value.range);
        if self.problem.ranges.len() > count {
            let equal = self.equal(&named, value, true);
            self.problem.required.push(equal);
        }
        named
    }
}
