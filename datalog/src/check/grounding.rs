//! Which variables get a value.

use rustc_hash::FxHashSet;

use super::alternatives::Condition;
use super::clause::{Clause, Part};
use crate::Diagnostic;
use crate::operator::Operator;
use crate::program::LiteralKind;
use crate::syntax::ast::{Kind, Term};

/// Reports the variables of `clause` that nothing gives a value.
pub fn check_grounding(clause: &Clause, diagnostics: &mut Vec<Diagnostic>) {
    let mut bound = vec![false; clause.variables.len()];
    ground(&clause.body, &mut bound);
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
                    for (this, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
                        let mut ready = true;
                        other.variables(false, &mut |name| {
                            ready = ready && known.contains(&name.text)
                        });
                        if ready {
                            bind_name(this, &mut known);
                        }
                    }
                }
                _ => {}
            }
        }
        if known.len() == before {
            return known;
        }
    }
}

fn bind_name<'s>(term: &Term<'s>, known: &mut FxHashSet<&'s str>) {
    match &term.kind {
        Kind::Variable(name) => _ = known.insert(name),
        Kind::Atom(call) if call.name.text == "as" => call
            .arguments
            .iter()
            .take(1)
            .for_each(|value| bind_name(value, known)),
        _ => {}
    }
}
