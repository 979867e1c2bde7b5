//! Chooses the order of a body's literals.

use std::cmp::Reverse;

use super::Register;
use super::emit::{Emitter, Goal, Way};
use crate::demand::select;
use crate::operator::Operator;
use crate::program::{Literal, LiteralKind, Operand, Primitive};

/// What a literal would do if it came next. The least comes next, and then the first written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Constraint,
    Arithmetic,
    /// An atom that binds nothing that is used again, so that one row of it is enough.
    Filter,
    /// An aggregate that is the same for every row.
    Constant,
    Delta,
    /// An aggregate or an operator that can fail, once the atoms written before it have passed.
    Guarded,
    /// An atom that shares variables with what came before, by its turn in a given order.
    Given(usize),
    /// The same, where no order is given. Ids, which are numbers of a declared
    /// type, narrow it most. Next, in a proof, comes a lower stratum: the one being proved often
    /// carries a value along unchanged, which all of a long chain then shares.
    Join {
        ids: Reverse<usize>,
        recursive: bool,
        numbers: Reverse<usize>,
        symbols: Reverse<usize>,
    },
    /// A `@[given]` relation or its keys, by the number of values known, while some that it was given
    /// are not. Many rows may share those that are.
    Unasked(Reverse<usize>),
    /// The terms that have a known field, which then lead to the atom that holds them.
    Field,
    /// One that has to come before its guards, to avoid a cross product.
    Unguarded,
    /// An atom that shares none, by its turn in a given order.
    GivenProduct(usize),
    Product,
    /// It only computes a column of the head.
    Head,
}

/// A body, with the positions of the literals that are yet to be placed.
pub struct Pending<'p> {
    pub body: &'p [Literal],
    pub left: Vec<usize>,
    /// The position of the first literal that only serves the head.
    pub written: usize,
    pub delta: Option<usize>,
    /// The positions of atoms, in the order that the sizes of their tables call for, if known.
    pub order: &'p [usize],
}

impl<'p> Emitter<'p, '_> {
    /// Splits `body` into parts that share no free variable. Those that only have to hold come
    /// first, so that they are tried once, then the one with the delta.
    pub(super) fn parts(
        &self,
        body: &[Literal],
        kept: &[Operand],
        delta: Option<usize>,
    ) -> Vec<Vec<usize>> {
        let mut parts: Vec<(Vec<usize>, Vec<Operand>)> = Vec::new();
        for (position, literal) in body.iter().enumerate() {
            let mut free: Vec<_> = self
                .operands(literal)
                .iter()
                .copied()
                .filter(|&o| self.is_free(o))
                .collect();
            let mut members = vec![position];
            let touching: Vec<_> = parts
                .extract_if(.., |(_, other)| other.iter().any(|o| free.contains(o)))
                .collect();
            for (others, variables) in touching {
                members.extend(others);
                free.extend(variables);
            }
            members.sort_unstable();
            parts.push((members, free));
        }
        parts.sort_by_key(|(members, free)| {
            let open = free.iter().any(|variable| kept.contains(variable));
            (
                open,
                !delta.is_some_and(|delta| members.contains(&delta)),
                members[0],
            )
        });
        parts.into_iter().map(|(members, _)| members).collect()
    }

    /// Takes the literal that should come next.
    pub(super) fn choose(&self, pending: &mut Pending) -> Option<usize> {
        let first_atom = pending
            .left
            .iter()
            .copied()
            .find(|&p| pending.body[p].kind == LiteralKind::Atom);
        let ranked = pending
            .left
            .iter()
            .enumerate()
            .filter_map(|(index, &position)| {
                let guarded = first_atom.is_none_or(|atom| atom > position);
                Some((self.rank(pending, position, guarded)?, index))
            });
        let (_, index) = ranked.min()?;
        Some(pending.left.remove(index))
    }

    /// `None` if the literal lacks a value that it needs.
    fn rank(&self, pending: &Pending, position: usize, guarded: bool) -> Option<Rank> {
        let literal = &pending.body[position];
        let operands = self.operands(literal);
        let free = |from: usize| {
            operands[from..]
                .iter()
                .filter(|&&operand| self.is_free(operand))
                .count()
        };
        let waiting = if guarded {
            Rank::Guarded
        } else {
            Rank::Unguarded
        };
        Some(match (literal.kind, literal.operator) {
            _ if pending.delta == Some(position) => Rank::Delta,
            (LiteralKind::Atom, _) => {
                let turn = pending.order.iter().position(|&it| it == position);
                match (self.rank_atom(literal), turn) {
                    (Rank::Join { .. }, Some(turn)) => Rank::Given(turn),
                    (Rank::Product, Some(turn)) => Rank::GivenProduct(turn),
                    (rank, _) => rank,
                }
            }
            (LiteralKind::Test, Operator::Equal) | (_, Operator::Cast) if free(0) <= 1 => {
                Rank::Constraint
            }
            (LiteralKind::Test, _) if free(0) == 0 => Rank::Constraint,
            (LiteralKind::Negation, _) if free(0) == 0 => Rank::Filter,
            (_, Operator::Record) => match self.way(literal)? {
                Way::Unpack => Rank::Constraint,
                Way::Seek => Rank::Arithmetic,
                Way::ByField(_) => Rank::Field,
                Way::Pack if position >= pending.written => Rank::Head,
                Way::Pack => waiting,
            },
            (_, operator) if operator.is_range() && free(1) == 0 => match free(0) {
                0 => Rank::Filter,
                _ if position >= pending.written => Rank::Head,
                _ => Rank::Product,
            },
            (LiteralKind::Compute, Operator::Add | Operator::Subtract)
                if free(0) == 1 && free(1) == 1 =>
            {
                Rank::Arithmetic
            }
            (LiteralKind::Compute, _) if free(1) == 0 => match self.can_fail(literal) {
                _ if position >= pending.written && self.is_derived() => Rank::Head,
                true => waiting,
                false => Rank::Arithmetic,
            },
            (LiteralKind::Aggregate, _) if operands.len() == 2 => Rank::Constant,
            (LiteralKind::Aggregate, _) if free(2) == 0 => waiting,
            _ => return None,
        })
    }

    fn rank_atom(&self, atom: &Literal) -> Rank {
        let (operands, data) = (self.operands(atom), &self.program.data);
        let needed = |&operand: &Operand| self.is_free(operand) && self.is_shared(operand);
        let counted = self.counting
            && operands
                .iter()
                .any(|&operand| self.register(operand).is_none());
        if !counted && !operands.iter().any(needed) {
            return Rank::Filter;
        }
        let relation = &data.relations[atom.relation.0];
        let (mut ids, mut numbers, mut symbols) = (0, 0, 0);
        for (&operand, column) in operands.iter().zip(&data.columns[relation.columns]) {
            if self
                .register(operand)
                .is_some_and(|register| register >= Register::FIRST_FREE)
            {
                match data.types[column.of.0].primitive {
                    Primitive::Symbol => symbols += 1,
                    plain if column.of == plain.into() => numbers += 1,
                    _ => ids += 1,
                }
            }
        }
        if ids + numbers + symbols == 0 {
            return Rank::Product;
        }
        if select(relation.given.bits(), operands).any(|operand| self.is_free(operand)) {
            return Rank::Unasked(Reverse(ids + numbers + symbols));
        }
        let recursive = !self.is_derived() && self.is_recursive(atom);
        Rank::Join {
            ids: Reverse(ids),
            recursive,
            numbers: Reverse(numbers),
            symbols: Reverse(symbols),
        }
    }

    fn is_derived(&self) -> bool {
        !matches!(self.goal, Goal::Prove(_))
    }

    fn can_fail(&self, literal: &Literal) -> bool {
        let divisor = self
            .operands(literal)
            .get(2)
            .and_then(|operand| operand.constant());
        literal.operator.can_fail()
            && divisor.is_none_or(|constant| self.program.data.constants[constant].cell == 0)
    }
}
