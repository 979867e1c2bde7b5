//! True formulas about what is not linear. The search takes up only those that a model breaks.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::linear::{Atom, Linear};
use crate::lower::{Factors, Formula, Function, Meaning, Problem, Shape};
use crate::system::Relation;

/// The most lemmas on products for one problem.
const STRIDES: usize = 96;

/// That a function gives equal results for equal arguments, where `model` has it otherwise.
pub fn congruence(problem: &mut Problem, model: &[i64]) -> Option<Formula> {
    let mut seen = FxHashMap::default();
    let clash = (0..)
        .map(Atom)
        .zip(&problem.meanings)
        .find_map(|(atom, meaning)| {
            let Meaning::Applied(function, arguments) = meaning else {
                return None;
            };
            let values: Vec<_> = arguments.iter().map(|it| it.value(model)).collect();
            let &mut (other, others) = seen.entry((function, values)).or_insert((atom, arguments));
            (model[atom.index()] != model[other.index()]).then(|| {
                let differences = arguments.iter().zip(others).map(|(a, b)| a - b);
                (differences.collect(), &Linear::from(atom) - &other.into())
            })
        });
    let (arguments, results) = clash
        .or_else(|| clashing_reversals(problem, model))
        .or_else(|| clashing_xors(problem, model))?;
    let formulas = &mut problem.formulas;
    let mut ways = vec![formulas.zero(results)];
    ways.extend(arguments.into_iter().map(|it| formulas.not_zero(it)));
    Some(formulas.any(ways))
}

/// Reversing bits undoes itself.
fn clashing_reversals(problem: &Problem, model: &[i64]) -> Option<(Vec<Linear>, Linear)> {
    let atoms = (0..).map(Atom).zip(&problem.meanings);
    let all: Vec<_> = (atoms.filter_map(|(atom, meaning)| match meaning {
        Meaning::Applied(Function::Reversed(bits), of) => {
            Some((bits, [of[0].clone(), atom.into()]))
        }
        _ => None,
    }))
    .collect();
    let alike = pairs(&all).filter(|(x, y)| x.0 == y.0);
    let mut matched = alike.flat_map(|((_, x), (_, y))| {
        [(1, 1), (0, 1), (1, 0)].map(|(i, j)| (&x[i] - &y[j], &x[1 - i] - &y[1 - j]))
    });
    let (equal, unequal) = matched.find(|(a, b)| a.value(model) == 0 && b.value(model) != 0)?;
    Some((vec![equal], unequal))
}

/// Any two of `a`, `b` and `a ^ b` decide the third. Gives the differences of the two, and its own.
fn clashing_xors(problem: &Problem, model: &[i64]) -> Option<(Vec<Linear>, Linear)> {
    const ORDERS: [[usize; 3]; 6] = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 2, 0],
        [1, 0, 2],
        [2, 0, 1],
        [2, 1, 0],
    ];
    let mut matched = pairs(&problem.xors).flat_map(|(x, y)| {
        let arranged = move |i: &[usize; 3]| {
            let i = *i;
            ORDERS.map(|j| [0, 1, 2].map(|at| (&x[i[at]], &y[j[at]])))
        };
        ORDERS[..3].iter().flat_map(arranged)
    });
    let agree = |(a, b): (&Linear, &Linear)| a.value(model) == b.value(model);
    let clash = matched.find(|it| it.map(agree) == [true, true, false])?;
    let [first, second, third] = clash.map(|(a, b)| a - b);
    Some((vec![first, second], third))
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    let with_earlier = |(index, item)| items[..index].iter().map(move |other| (other, item));
    items.iter().enumerate().flat_map(with_earlier)
}

/// For each way in which a row has a part `s * q`: that this is 0 if `q` is, and else at least `s`
/// away from 0. So `a * s + i = b * s + j` needs `a = b` if `i` and `j` are below `s`.
pub fn strides(problem: &mut Problem) -> Vec<Formula> {
    let is_product = |atom: Atom| matches!(problem.meanings[atom.index()], Meaning::Product(_));
    let mut rows: Vec<_> = (problem.formulas.shapes().iter())
        .filter_map(|shape| match shape {
            Shape::Row(form, relation) if form.parts.iter().any(|it| is_product(it.0)) => {
                Some((*relation != Relation::IsZero, form.clone()))
            }
            _ => None,
        })
        .collect();
    rows.sort_by_key(|row| row.0);
    let equalities = &rows[..rows.partition_point(|row| !row.0)];
    let atoms = (0..problem.ranges.len() as u32).map(Atom);
    let products: Vec<_> = atoms
        .filter(|&it| is_product(it))
        .map(Linear::from)
        .collect();
    let forms: Vec<_> = (rows.iter().map(|row| row.1.clone()))
        .chain(pairs(equalities).map(|(a, b)| &a.1 - &b.1).take(STRIDES))
        .chain(products.iter().cloned())
        .chain(pairs(&products).map(|(a, b)| a - b).take(STRIDES))
        .collect();

    let (mut lemmas, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<_> = forms.into_iter().rev().collect();
    while let Some(form) = pending.pop().filter(|_| lemmas.len() < STRIDES) {
        for (stride, multiple, quotient) in factorings(problem, &form) {
            let sign = multiple.parts[0].1.signum();
            if seen.insert((stride, multiple.times(sign))) {
                lemmas.push(lemma(problem, stride, &multiple, &quotient));
                pending.push(quotient);
            }
        }
    }
    lemmas
}

/// Each `s`, `s * q` and `q` for which `s * q` is part of `form`. The longest come first.
fn factorings(problem: &mut Problem, form: &Linear) -> Vec<(Atom, Linear, Linear)> {
    let parts: Vec<_> = (form.parts.iter())
        .map(|&(atom, times)| (atom, times, problem.factors(atom)))
        .collect();
    let with = |factor: Atom| parts.iter().filter(move |part| part.2.contains(&factor));
    let products = parts.iter().filter(|part| part.2.len() > 1);
    let mut factors: Vec<_> = products.flat_map(|part| part.2.clone()).collect();
    factors.sort_unstable_by_key(|&factor| (-(with(factor).count() as i64), factor));
    factors.dedup();
    let most = factors.first().map_or(0, |&factor| with(factor).count());

    let mut found = Vec::new();
    for factor in factors
        .into_iter()
        .filter(|&it| most == 1 || with(it).count() > 1)
    {
        let shared = with(factor)
            .map(|part| part.2.clone())
            .reduce(|mut all, other| {
                all.retain(|it| other.contains(it));
                all
            });
        let mut shared = shared
            .filter(|_| most > 1)
            .unwrap_or(Factors::from_slice(&[factor]));
        shared.dedup();
        let (mut rest, mut constant) = (Vec::new(), 0);
        for (_, times, factors) in with(factor) {
            let mut others = factors.clone();
            for it in &shared {
                others
                    .iter()
                    .position(|other| other == it)
                    .map(|at| others.remove(at));
            }
            match problem.product(others) {
                Some(atom) => rest.push((atom, *times)),
                None => constant = *times,
            }
        }
        let multiple = Linear::sum(with(factor).map(|part| (part.0, part.1)), 0);
        let quotient = Linear::sum(rest, constant);
        let stride = problem
            .product(shared)
            .filter(|_| !quotient.parts.is_empty());
        found.extend(stride.map(|stride| (stride, multiple, quotient)));
    }
    found
}

fn lemma(problem: &mut Problem, stride: Atom, multiple: &Linear, quotient: &Linear) -> Formula {
    let may_be_negative = problem.ranges[stride.index()].low < 0;
    let (formulas, stride) = (&mut problem.formulas, Linear::from(stride));
    let zero = [quotient, multiple].map(|it| formulas.zero(it.clone()));
    let mut ways = vec![formulas.all(zero)];
    for side in [1, -1] {
        // The value nearest to 0 that the quotient can take on this side.
        let nearest = (side * quotient.constant - 1).rem_euclid(quotient.content()) + 1;
        let beyond = formulas.not_negative(quotient.times(side) + -nearest);
        let excess = multiple.times(side).plus(-nearest, &stride);
        for sign in [1, -1].into_iter().filter(|&it| it > 0 || may_be_negative) {
            let signed = [&stride, &excess].map(|it| formulas.not_negative(it.times(sign)));
            ways.push(formulas.all([beyond, signed[0], signed[1]]));
        }
    }
    formulas.any(ways)
}
