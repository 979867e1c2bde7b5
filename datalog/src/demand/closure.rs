//! Spares a transitive closure the rule that would ask for every node on the way.
//!
//! `path(a, c) :- path(a, b), edge(b, c)` answers a given `a` in linear time, but a given `c` only
//! by way of all that leads to each `b`. Its mirror image does the opposite. Either is enough.

use crate::program::{Data, Literal, LiteralKind, Operand, RelationId, RuleData, RuleId};

/// The two rules of a closure that is written to grow at either end.
#[derive(Clone, Copy)]
pub(super) struct Closure {
    keeps_first: RuleId,
    keeps_second: RuleId,
}

#[derive(PartialEq)]
enum Slot {
    From,
    To,
    Fixed(Operand),
}

/// A relation, and how an atom of it makes an edge.
type Edge = (RelationId, Vec<Slot>);

impl Closure {
    /// Recognises a relation that has just these two rules, and the one that copies the edges.
    pub fn of(data: &Data, relation: RelationId) -> Option<Self> {
        let declared = &data.relations[relation.0];
        if declared.rules.len() != 3 || !declared.facts.is_empty() {
            return None;
        }
        let rules = || declared.rules.indices().map(|id| (id, &data.rules[id]));
        let base = rules().find_map(|(_, rule)| copied(data, rule))?;
        let keeping = |column| {
            let mut rules = rules();
            let found = rules.find(|(_, rule)| added(data, rule, column).as_ref() == Some(&base));
            found.map(|(id, _)| RuleId(id))
        };
        Some(Self {
            keeps_first: keeping(0)?,
            keeps_second: keeping(1)?,
        })
    }

    /// The rule that adds nothing to the other when rows are asked for by `columns`.
    pub fn spare(self, columns: u64) -> RuleId {
        match columns {
            0b10 => self.keeps_first,
            _ => self.keeps_second,
        }
    }
}

/// The edge of `path(a, b) :- edge(a, b)`.
fn copied(data: &Data, rule: &RuleData) -> Option<Edge> {
    let (&[a, b], [atom]) = (&data.operands[rule.arguments], &data.literals[rule.body]) else {
        return None;
    };
    edge(data, atom, [a, b]).filter(|edge| edge.0 != rule.head)
}

/// The edge that `rule` adds to a path, whose end in the column `kept` stays.
fn added(data: &Data, rule: &RuleData, kept: usize) -> Option<Edge> {
    let (&[a, c], [one, other]) = (&data.operands[rule.arguments], &data.literals[rule.body])
    else {
        return None;
    };
    let (path, step) = match one.relation == rule.head {
        true => (one, other),
        false => (other, one),
    };
    let b = *data.operands[path.operands].get(1 - kept)?;
    let (shorter, ends) = [([a, b], [b, c]), ([b, c], [a, b])][kept];
    let is_path = edge(data, path, shorter)? == (rule.head, vec![Slot::From, Slot::To]);
    edge(data, step, ends).filter(|_| is_path && a != c)
}

fn edge(data: &Data, atom: &Literal, [from, to]: [Operand; 2]) -> Option<Edge> {
    if atom.kind != LiteralKind::Atom || from.variable()? == to.variable()? {
        return None;
    }
    let slot = |&operand: &Operand| match operand {
        _ if operand == from => Some(Slot::From),
        _ if operand == to => Some(Slot::To),
        _ => operand.variable().is_none().then_some(Slot::Fixed(operand)),
    };
    let slots: Option<_> = data.operands[atom.operands].iter().map(slot).collect();
    Some((atom.relation, slots?))
}
