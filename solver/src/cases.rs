//! Fixes the terms that keep a condition from being linear.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::evaluate::{Evaluator, Scan, Witness};
use crate::linear::{Atom, Interval, Linear};
use crate::lower::{Function, Meaning, Problem};
use crate::operator::{Operator, Unary};
use crate::search::{self, Stop};
use crate::term::{Node, Term, Terms};
use crate::{Answer, Budget, Obstacle, Proof, Solver};

/// The most cases that an operand may take to become a constant.
const CASES: i64 = 1024;
/// What the count of a shift is taken to cost, as few of its values are ever in use.
const SHIFT: i64 = 2;
/// So few cases are worth fixing an inner term, which other terms may have too.
const FEW: i64 = 66;
/// The most values to try of terms that have too many, in all.
const GUESSES: u32 = 12;
/// The least that all strides are set to, in each try to find a witness before any lemma.
const DIVES: [i64; 2] = [1, 4];
/// The most terms that may be fixed, or rounds learnt, on top of one another.
const NESTING: usize = 48;

/// What to do about a model that the terms do not have.
pub enum Step {
    /// Try each value of the term.
    Enumerate(Cost),
    /// Try a few, from this one on.
    Guess(Term, i64),
    /// Try small values for all of these at once, from the given ones on.
    Dive(Vec<(Term, i64)>),
    /// Add a condition that always holds.
    Learn(Term),
}

/// How many cases make a term constant, and the term in it to start with.
#[derive(Clone, Copy)]
pub struct Cost {
    cases: i64,
    first: Term,
}

impl Step {
    /// Whether it is better than any lemma.
    pub fn is_cheap(&self) -> bool {
        matches!(self, Self::Enumerate(cost) if cost.cases <= SHIFT * SHIFT)
    }
}

struct Cases<'a> {
    solver: &'a mut Solver,
    budget: &'a mut Budget,
    /// The one to decide, then what was learnt.
    conditions: Vec<Term>,
    fixed: Vec<(Term, i64)>,
    guesses: u32,
    may_dive: bool,
}

pub(crate) fn decide(solver: &mut Solver, condition: Term, budget: &mut Budget) -> Answer {
    let mut cases = Cases {
        solver,
        budget,
        conditions: vec![condition],
        fixed: Vec::new(),
        guesses: GUESSES,
        may_dive: true,
    };
    cases.decide()
}

impl Cases<'_> {
    fn decide(&mut self) -> Answer {
        if self.budget.is_spent() || self.fixed.len() + self.conditions.len() > NESTING {
            return Answer::Undecided(Obstacle::Limit);
        }
        let mut problem = Problem::new(self.solver, &self.conditions, &self.fixed, self.budget);
        self.budget
            .spend(8 * (problem.values.len() + problem.formulas.shapes().len()));
        match search::refute(
            self.solver,
            &mut problem,
            self.conditions[0],
            self.may_dive,
            self.budget,
        ) {
            Ok(proof) => Answer::Impossible(proof),
            Err(Stop::Found(witness)) => Answer::Possible(witness),
            Err(Stop::GaveUp(obstacle)) => Answer::Undecided(obstacle),
            Err(Stop::Next(Step::Dive(terms))) => {
                self.may_dive = false;
                self.dive(&problem, &terms).unwrap_or_else(|| self.decide())
            }
            Err(Stop::Next(Step::Learn(condition))) => {
                self.conditions.push(condition);
                let answer = self.decide();
                self.conditions.pop();
                answer
            }
            Err(Stop::Next(Step::Enumerate(Cost { first, .. }))) => {
                let Interval { low, high } = range(&problem, first);
                self.enumerate(first, low..=high)
            }
            Err(Stop::Next(Step::Guess(term, value))) => {
                self.guess(term, value, range(&problem, term))
            }
        }
    }

    fn with(&mut self, term: Term, value: i64) -> Answer {
        self.fixed.push((term, value));
        let mut evaluator = Evaluator::partial(self.solver, &self.fixed, self.budget);
        let answer = match evaluator.holds(self.conditions[0]) {
            Some(false) => Answer::Impossible(Proof::Ranges),
            _ => self.decide(),
        };
        self.fixed.pop();
        answer
    }

    fn enumerate(&mut self, term: Term, values: RangeInclusive<i64>) -> Answer {
        let mut answer = Answer::Impossible(Proof::Enumeration);
        for value in values {
            match self.with(term, value) {
                Answer::Impossible(_) => {}
                Answer::Undecided(obstacle) if !self.budget.is_spent() => {
                    answer = Answer::Undecided(obstacle);
                }
                last => return last,
            }
        }
        answer
    }

    fn dive(&mut self, problem: &Problem, terms: &[(Term, i64)]) -> Option<Answer> {
        let (count, guesses) = (self.fixed.len(), std::mem::take(&mut self.guesses));
        let (&last, others) = terms.split_last()?;
        let found = DIVES.into_iter().find_map(|least| {
            let raised = |(term, value): (Term, i64)| {
                (term, value.max(least).min(range(problem, term).high))
            };
            self.fixed.extend(others.iter().copied().map(raised));
            let answer = self.with(last.0, raised(last).1);
            self.fixed.truncate(count);
            matches!(answer, Answer::Possible(_)).then_some(answer)
        });
        self.guesses = guesses;
        found
    }

    fn guess(&mut self, term: Term, first: i64, range: Interval) -> Answer {
        for value in [0, 1, 2, 4, 16, 256].map(|more| first + more) {
            if value > range.high || self.guesses == 0 {
                break;
            }
            self.guesses -= 1;
            if let found @ Answer::Possible(_) = self.with(term, value) {
                return found;
            }
        }
        Answer::Undecided(match self.budget.is_spent() {
            true => Obstacle::Limit,
            false => Obstacle::Nonlinear,
        })
    }
}

/// A term that has no value was met only as a condition.
fn range(problem: &Problem, term: Term) -> Interval {
    (problem.values.get(&term)).map_or(Interval::new(0, 1), |it| {
        it.range.narrowed(problem.range(&it.form))
    })
}

/// The best way to rule out `model`, or to make it a real one. `witness` is what it gives.
pub(crate) fn next(
    solver: &mut Solver,
    problem: &Problem,
    model: &[i64],
    witness: &Witness,
    budget: &mut Budget,
) -> Option<Step> {
    let mut evaluator = Evaluator::total(solver, witness, budget);
    let given = |term: &Term| problem.values[term].form.value(model);
    let runs = problem.runs.iter().copied();
    let mut loops: Vec<_> = runs
        .filter(|it| evaluator.bits(*it) != Some(given(it) as u32))
        .collect();
    let mut broken = None;
    for &(always, flag) in &problem.loops {
        let claimed = model[flag.index()] == 1;
        match evaluator.scan(always) {
            Scan {
                found: Some(round), ..
            } if claimed => broken = broken.or(Some((always, round))),
            _ if evaluator.holds(always) != Some(claimed) => loops.push(always),
            _ => {}
        }
    }

    let terms = &solver.terms;
    let mut costs = Costs {
        terms,
        problem,
        known: FxHashMap::default(),
    };
    let atoms = (0..model.len() as u32).map(Atom);
    let wrong = atoms.filter(|&atom| is_wrong(problem, atom, model));
    let mut operands: Vec<_> = wrong.flat_map(|atom| costs.operands(atom)).collect();
    operands.extend(loops.into_iter().flat_map(|it| costs.inputs(it)));
    let cheapest = operands.iter().map(|it| it.1).min_by_key(|cost| cost.cases);
    let uses = |term: Term| operands.iter().filter(|it| it.0 == term).count();
    let commonest = operands.iter().max_by_key(|it| (uses(it.0), it.1.cases));
    let guessed = commonest.and_then(|it| costs.leaf(it.0));
    budget.spend(4 * costs.known.len() + operands.len().pow(2));

    let enumerate = cheapest.filter(|it| it.cases <= CASES).map(Step::Enumerate);
    let guess = guessed.map(|term| Step::Guess(term, given(&term) as i64));
    let mut learn = || broken.and_then(|(always, round)| solver.terms.instance(always, round));
    enumerate.or(guess).or_else(|| learn().map(Step::Learn))
}

/// The unknowns that leave no product once they are fixed, if `model` has one wrong.
pub(crate) fn dive(problem: &Problem, model: &[i64]) -> Option<Step> {
    let atoms = (0..model.len() as u32).map(Atom);
    let mut products: Vec<_> = atoms.filter(|&it| problem.factors(it).len() > 1).collect();
    products
        .iter()
        .any(|&it| is_wrong(problem, it, model))
        .then_some(())?;
    let mut open: Vec<_> = products.drain(..).map(|it| problem.factors(it)).collect();
    let (mut pending, mut seen, mut leaves) = (Vec::new(), FxHashSet::default(), Vec::new());
    while !open.is_empty() {
        // A stride is in many products, and a quotient by it is none.
        let rank = |&atom: &Atom| {
            let is_quotient = matches!(
                problem.meanings[atom.index()],
                Meaning::Applied(Function::Binary(_), _)
            );
            (
                !is_quotient,
                open.iter().filter(|it| it.contains(&atom)).count(),
                problem.ranges[atom.index()].width(),
            )
        };
        let stride = open.iter().flatten().copied().max_by_key(rank)?;
        open.iter_mut()
            .for_each(|factors| factors.retain(|it| *it != stride));
        open.retain(|factors| factors.len() > 1);
        pending.push(stride);
    }
    while let Some(atom) = pending.pop() {
        let mut add = |form: &Linear| pending.extend(form.parts.iter().map(|it| it.0));
        match &problem.meanings[atom.index()] {
            _ if !seen.insert(atom) => {}
            Meaning::Floor(form, _) => add(form),
            Meaning::Product(factors) => pending.extend(factors),
            Meaning::Applied(function, forms) if !matches!(function, Function::Entry(_)) => {
                forms.iter().for_each(add)
            }
            _ => leaves.extend(problem.sources[atom.index()].map(|it| (it, model[atom.index()]))),
        }
    }
    (!leaves.is_empty()).then_some(Step::Dive(leaves))
}

/// Whether `model` gives `atom` another value than it means.
fn is_wrong(problem: &Problem, atom: Atom, model: &[i64]) -> bool {
    let given = i128::from(model[atom.index()]);
    match &problem.meanings[atom.index()] {
        Meaning::Product(factors) => {
            let mut values = factors.iter().map(|it| i128::from(model[it.index()]));
            values.try_fold(1, i128::checked_mul) != Some(given)
        }
        Meaning::Applied(Function::Binary(operator), of) => {
            operator.apply(of[0].value(model), of[1].value(model)) as u32 != given as u32
        }
        &Meaning::Applied(Function::Reversed(bits), ref of) => {
            Unary::ReverseBits.apply(of[0].value(model)) >> (32 - bits) != given
        }
        Meaning::Applied(Function::Unary(unary), of) => unary.apply(of[0].value(model)) != given,
        _ => false,
    }
}

struct Costs<'a> {
    terms: &'a Terms,
    problem: &'a Problem,
    /// `None` for a constant.
    known: FxHashMap<Term, Option<Cost>>,
}

impl Costs<'_> {
    /// The terms of which any, as a constant, would make `atom` simpler.
    fn operands(&mut self, atom: Atom) -> Vec<(Term, Cost)> {
        let source = |atom: &Atom| self.problem.sources[atom.index()];
        let terms = match source(&atom).map(|it| self.terms.node(it)) {
            Some(Node::Binary(operator, a, b)) if operator.is_shift() => {
                return Vec::from_iter(
                    self.of_count(b)
                        .map(|it| (b, it))
                        .or(self.of(a).map(|it| (a, it))),
                );
            }
            Some(Node::Binary(Operator::Divide | Operator::Remainder, _, b)) => vec![b],
            Some(Node::Binary(_, a, b)) => vec![a, b],
            Some(Node::Unary(_, a)) => vec![a],
            _ => {
                let factors = self.problem.factors(atom);
                let is_power = |it: &Atom| {
                    let meaning = &self.problem.meanings[it.index()];
                    matches!(
                        meaning,
                        Meaning::Applied(Function::Binary(Operator::ShiftLeft), _)
                    )
                };
                if let Some(&power) = factors.iter().find(|it| is_power(it)) {
                    return self.operands(power);
                }
                factors.iter().filter_map(source).collect()
            }
        };
        terms
            .into_iter()
            .filter_map(|it| Some((it, self.of(it)?)))
            .collect()
    }

    /// The same for a loop. Its rounds go last, so that they are guessed first.
    fn inputs(&mut self, term: Term) -> Vec<(Term, Cost)> {
        let node = self.terms.node(term);
        let costs = self
            .terms
            .operands(node)
            .into_iter()
            .filter_map(|it| Some((it, self.of(it)?)));
        let costs: Vec<_> = costs.collect();
        match (node, costs.last()) {
            (Node::State(_, end) | Node::Always(.., end), Some(&last)) if last.0 == end => {
                let cheap = costs.into_iter().filter(|it| it.1.cases <= SHIFT * SHIFT);
                cheap.chain([last]).collect()
            }
            _ => costs,
        }
    }

    fn of_count(&mut self, count: Term) -> Option<Cost> {
        let cost = self.of(count)?;
        Some(Cost {
            cases: cost.cases.min(SHIFT),
            ..cost
        })
    }

    fn of(&mut self, term: Term) -> Option<Cost> {
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let cost = self.work_out(term);
        self.known.insert(term, cost);
        cost
    }

    fn work_out(&mut self, term: Term) -> Option<Cost> {
        match self.problem.values.get(&term) {
            Some(value) if value.form.parts.is_empty() => return None,
            None if !self.terms.is_condition(term) => return None,
            _ => {}
        }
        let cases = range(self.problem, term).width().saturating_add(1);
        let own = Cost {
            cases: cases.max(SHIFT * SHIFT + 1),
            first: term,
        };
        let parts: Vec<_> = match self.terms.node(term) {
            _ if let Some(&same) = self.problem.unrolled.get(&term) => vec![self.of(same)],
            Node::Binary(operator, a, b) if operator.is_shift() => {
                vec![self.of_count(b), self.of(a)]
            }
            Node::Entry(..) | Node::Always(..) => Vec::new(),
            node => self
                .terms
                .operands(node)
                .into_iter()
                .map(|it| self.of(it))
                .collect(),
        };
        let together = parts.into_iter().flatten().reduce(|a, b| Cost {
            cases: match a.first == b.first {
                true => a.cases.min(b.cases),
                false => a.cases.saturating_mul(b.cases),
            },
            first: if a.cases <= b.cases { a.first } else { b.first },
        });
        Some(
            together
                .filter(|it| it.cases <= own.cases.max(FEW))
                .unwrap_or(own),
        )
    }

    /// An unknown or an entry in `term` that is not fixed.
    fn leaf(&mut self, term: Term) -> Option<Term> {
        self.of(term)
            .filter(|_| self.problem.values.contains_key(&term))?;
        let operands = match self.terms.node(term) {
            Node::Entry(..) => return Some(term),
            node => self.terms.operands(node),
        };
        let open = operands.into_iter().rev().find(|&it| self.of(it).is_some());
        open.and_then(|it| self.leaf(it)).or(Some(term))
    }
}
