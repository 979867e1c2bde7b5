//! Which variables get a value.

use rustc_hash::FxHashSet;

use super::alternatives::Condition;
use super::clause::{Clause, Part};
use crate::Diagnostic;
use crate::demand::select;
use crate::operator::Operator;
use crate::program::{LiteralKind, Operand};
use crate::syntax::ast::{Kind, Term};

/// Reports the variables of `clause` that nothing gives a value.
pub fn check_grounding(clause: &Clause, diagnostics: &mut Vec<Diagnostic>) {
    let bound = bound_variables(clause);
    let before = diagnostics.len();
    let unbound = clause
        .variables
        .iter()
        .zip(&bound)
        .filter(|(variable, bound)| !**bound && !variable.name.is_empty());
    // An aggregate's own variables are never reached while an outer one is missing.
    let outermost = unbound.clone().any(|(variable, _)| variable.outermost);
    for (variable, _) in unbound.filter(|(variable, _)| variable.outermost == outermost) {
        let named = clause
            .variables
            .iter()
            .zip(&bound)
            .filter(|(_, bound)| **bound);
        let candidates = named
            .map(|(other, _)| other.name)
            .filter(|name| name.len() > 1);
        let error = Diagnostic::error(
            variable.span,
            format!("nothing gives `{}` a value", variable.name),
        );
        let help = "a variable must be in an atom that is not negated, or equal to something known";
        diagnostics.push(error.help(help).suggest(variable.name, candidates));
    }
    if diagnostics.len() == before
        && let Some(term) = bound.iter().position(|bound| !bound)
    {
        let error = Diagnostic::error(
            clause.variables[term].span,
            "nothing gives this term a value",
        );
        diagnostics.push(error.help("a term with `_` can take another apart, but cannot be made"));
    }
}

pub fn is_grounded(clause: &Clause) -> bool {
    !bound_variables(clause).contains(&false)
}

fn bound_variables(clause: &Clause) -> Vec<bool> {
    let mut bound: Vec<_> = clause
        .variables
        .iter()
        .map(|it| it.fixed.is_some())
        .collect();
    let given = clause.head.iter();
    let given = given.flat_map(|head| select(clause.given, &head.operands));
    for variable in given.filter_map(|(operand, _)| operand.variable()) {
        bound[variable] = true;
    }
    ground(&clause.body, &mut bound);
    bound
}

fn ground(body: &[Part], bound: &mut [bool]) {
    let mut waiting: Vec<_> = body.iter().collect();
    loop {
        let before = waiting.len();
        waiting.retain(|part| !binds(part, bound));
        if waiting.len() == before {
            return;
        }
    }
}

/// Marks what `part` binds, unless it has to wait for something.
fn binds(part: &Part, bound: &mut [bool]) -> bool {
    let known = |from: usize| {
        part.operands[from..]
            .iter()
            .map(|(operand, _)| operand.variable().is_none_or(|v| bound[v]))
    };
    let ready = match (part.kind, part.operator) {
        (LiteralKind::Atom, _) => true,
        (LiteralKind::Test, Operator::Equal) | (_, Operator::Cast) => known(0).any(|known| known),
        (LiteralKind::Test | LiteralKind::Negation, _) => return true,
        (_, Operator::Record) => {
            let is_whole = part
                .operands
                .iter()
                .all(|&(field, _)| field != Operand::ANY);
            known(0).next() == Some(true) || (is_whole && known(1).all(|known| known))
        }
        (LiteralKind::Compute, _) => known(1).all(|known| known),
        (LiteralKind::Aggregate, _) => known(2).all(|known| known),
    };
    if ready {
        ground(&part.body, bound);
        let results = if part.kind == LiteralKind::Aggregate {
            1
        } else {
            usize::MAX
        };
        part.variables()
            .take(results)
            .for_each(|variable| bound[variable] = true);
    }
    ready
}

/// `known` and the names that `body` binds, taking every aggregate to have a value.
pub fn grounded_names<'s>(
    body: &[Condition<'_, 's>],
    mut known: FxHashSet<&'s str>,
) -> FxHashSet<&'s str> {
    loop {
        let before = known.len();
        for &Condition { term, negated, .. } in body {
            match (&term.kind, negated) {
                (Kind::Atom(atom), false) if !matches!(atom.name.text, "match" | "contains") => {
                    atom.arguments
                        .iter()
                        .for_each(|term| bind_name(term, &mut known));
                }
                (Kind::Comparison(Operator::Equal, sides), false)
                | (Kind::Comparison(Operator::NotEqual, sides), true) => {
                    equate(&sides[0], &sides[1], &mut known)
                }
                _ => {}
            }
        }
        if known.len() == before {
            return known;
        }
    }
}

fn equate<'s>(a: &Term<'s>, b: &Term<'s>, known: &mut FxHashSet<&'s str>) {
    if let Some(pairs) = paired_fields(a, b) {
        return pairs.for_each(|(a, b)| equate(a, b, known));
    }
    for (this, other) in [(a, b), (b, a)] {
        let mut ready = true;
        other.variables(false, &mut |name| {
            ready = ready && known.contains(&name.text)
        });
        if ready && !other.is_partial() {
            bind_name(this, known);
        }
    }
}

/// If `a` and `b` are records of one length, their fields in pairs, less those with a `_`.
pub fn paired_fields<'a, 's>(
    a: &'a Term<'s>,
    b: &'a Term<'s>,
) -> Option<impl Iterator<Item = (&'a Term<'s>, &'a Term<'s>)>> {
    let (Kind::Record(a), Kind::Record(b)) = (&a.kind, &b.kind) else {
        return None;
    };
    let is_given = |field: &Term| !matches!(field.kind, Kind::Wildcard);
    let pairs = a
        .iter()
        .zip(b)
        .filter(move |(a, b)| is_given(a) && is_given(b));
    (a.len() == b.len()).then_some(pairs)
}

fn bind_name<'s>(term: &Term<'s>, known: &mut FxHashSet<&'s str>) {
    match &term.kind {
        Kind::Variable(name) => _ = known.insert(name),
        Kind::Record(_) | Kind::Branch(_) | Kind::Named(..) => term
            .children()
            .iter()
            .for_each(|field| bind_name(field, known)),
        Kind::Atom(call) if call.name.text == "as" => call
            .arguments
            .iter()
            .take(1)
            .for_each(|value| bind_name(value, known)),
        _ => {}
    }
}
