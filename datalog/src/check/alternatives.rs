//! Multiplies out a body's disjunctions.

use crate::syntax::ast::{Kind, Term};
use crate::{Span, limits};

/// An atom or a constraint, perhaps negated.
#[derive(Clone, Copy)]
pub struct Condition<'a, 's> {
    pub term: &'a Term<'s>,
    pub negated: bool,
    /// The term, or the `!` around it.
    pub span: Span,
}

pub type Conjunction<'a, 's> = Vec<Condition<'a, 's>>;

/// The conjunctions of which one must hold, in written order. `None` if they are beyond the limits.
pub fn alternatives<'a, 's>(term: &'a Term<'s>, negated: bool) -> Option<Vec<Conjunction<'a, 's>>> {
    match (&term.kind, negated) {
        (Kind::Not(inner), _) => {
            let mut all = alternatives(inner, !negated)?;
            all.iter_mut()
                .flatten()
                .for_each(|condition| condition.span = term.span);
            Some(all)
        }
        (Kind::Or(parts), false) | (Kind::And(parts), true) => {
            let mut all = Vec::new();
            for part in parts {
                all.extend(alternatives(part, negated)?);
                (all.len() <= limits::ALTERNATIVES).then_some(())?;
            }
            Some(all)
        }
        (Kind::And(parts), false) | (Kind::Or(parts), true) => {
            let mut all = vec![Vec::new()];
            for part in parts {
                let endings = alternatives(part, negated)?;
                (all.len() * endings.len() <= limits::ALTERNATIVES).then_some(())?;
                match &endings[..] {
                    [only] => all.iter_mut().for_each(|start| start.extend(only)),
                    _ => {
                        let each = |start: Vec<_>| {
                            endings.iter().map(move |end| [&start[..], end].concat())
                        };
                        all = all.into_iter().flat_map(each).collect();
                    }
                }
                all.iter()
                    .all(|one| one.len() <= limits::LITERALS)
                    .then_some(())?;
            }
            Some(all)
        }
        _ => Some(vec![vec![Condition {
            term,
            negated,
            span: term.span,
        }]]),
    }
}
