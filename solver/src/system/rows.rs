//! Arithmetic on rows. One whose numbers grow too large is dropped, which only adds solutions.

use super::{Bound, Failure, Relation, Why};
use crate::Budget;
use crate::linear::{self, Atom, INFINITE, gcd};

/// Above any factor, so that a sum of factors times values fits in 128 bits.
const LARGE: i64 = 1 << 52;

/// A constraint on a constant plus multiples of atoms.
#[derive(Clone, Copy)]
pub struct Row {
    start: u32,
    end: u32,
    pub constant: i64,
    /// A bit for each of its atoms, which others may share.
    pub atoms: u64,
    pub why: Why,
    pub relation: Relation,
    /// Whether it is yet to tighten bounds.
    pub is_fresh: bool,
    /// Whether a solution of other rows has broken it.
    pub was_broken: bool,
}

/// The parts of the rows of all systems of a search.
pub struct Pool<'a> {
    parts: Vec<(Atom, i64)>,
    pub(crate) budget: &'a mut Budget,
}

pub fn bit(atom: Atom) -> u64 {
    1 << (atom.0 % 64)
}

impl<'a> Pool<'a> {
    pub(crate) fn new(budget: &'a mut Budget) -> Self {
        let parts = Vec::with_capacity(512);
        Self { parts, budget }
    }

    pub(super) fn parts(&self, row: Row) -> &[(Atom, i64)] {
        &self.parts[row.start as usize..row.end as usize]
    }

    pub(super) fn factor(&self, row: Row, atom: Atom) -> i64 {
        if row.atoms & bit(atom) == 0 {
            return 0;
        }
        let part = self.parts(row).iter().find(|part| part.0 == atom);
        part.map_or(0, |part| part.1)
    }

    pub(super) fn value(&self, row: Row, model: &[i64]) -> i128 {
        linear::value(self.parts(row), row.constant, model)
    }

    /// Whether the parts of `a` are `sign` times those of `b`.
    #[inline]
    pub(super) fn is_multiple(&self, a: Row, sign: i64, b: Row) -> bool {
        let scaled = |&(atom, factor): &(Atom, i64)| (atom, sign * factor);
        a.atoms == b.atoms && (self.parts(a).iter().copied()).eq(self.parts(b).iter().map(scaled))
    }

    pub(super) fn row(
        &mut self,
        parts: &[(Atom, i64)],
        constant: i64,
        relation: Relation,
        why: Why,
    ) -> Row {
        let start = self.parts.len();
        self.parts.extend(parts);
        self.finish(start, constant, relation, why)
    }

    fn finish(&mut self, start: usize, constant: i64, relation: Relation, why: Why) -> Row {
        let parts = &self.parts[start..];
        self.budget.spend(1 + parts.len());
        Row {
            start: start as u32,
            end: self.parts.len() as u32,
            constant,
            atoms: parts.iter().fold(0, |all, part| all | bit(part.0)),
            why,
            relation,
            is_fresh: false,
            was_broken: false,
        }
    }

    /// `row`, with other factors.
    fn map(&mut self, row: Row, mut change: impl FnMut(Atom, i64) -> i64) -> Row {
        let start = self.parts.len();
        for index in row.start..row.end {
            let (atom, factor) = self.parts[index as usize];
            let factor = change(atom, factor);
            self.parts.extend((factor != 0).then_some((atom, factor)));
        }
        Row {
            was_broken: row.was_broken,
            ..self.finish(start, row.constant, row.relation, row.why)
        }
    }

    pub(super) fn scaled(&mut self, row: Row, sign: i64) -> Row {
        let constant = sign * row.constant;
        self.map(Row { constant, ..row }, |_, factor| sign * factor)
    }

    /// What to add to `atom`, whose factor is `least`, so that the other factors of `row` become
    /// remainders of it: a step of Euclid's algorithm, which maps integers to integers one to one.
    pub(super) fn quotients(&mut self, row: Row, atom: Atom, least: i64) -> Row {
        let nearest = |factor: i64| (factor + least.abs() / 2).div_euclid(least);
        let constant = -nearest(row.constant);
        let row = Row {
            constant,
            why: 0,
            ..row
        };
        self.map(
            row,
            |other, it| if other == atom { 0 } else { -nearest(it) },
        )
    }

    /// `row`, with `atom + by` in the place of `atom`.
    pub(super) fn substitute(&mut self, row: Row, atom: Atom, by: Row) -> Option<Row> {
        match self.factor(row, atom) {
            0 => Some(row),
            factor => self.combine(1, row, factor, by),
        }
    }

    /// `m * a + n * b`, with the relation of `a`.
    pub(super) fn combine(&mut self, m: i64, a: Row, n: i64, b: Row) -> Option<Row> {
        let mix = |x: i64, y: i64, limit: i64| {
            let sum = i128::from(m) * i128::from(x) + i128::from(n) * i128::from(y);
            (sum.abs() < limit.into()).then_some(sum as i64)
        };
        let start = self.parts.len();
        let (mut left, mut right) = (a.start, b.start);
        while left < a.end || right < b.end {
            let next = |at: u32, end| match at < end {
                true => self.parts[at as usize],
                false => (Atom(u32::MAX), 0),
            };
            let (x, y) = (next(left, a.end), next(right, b.end));
            let atom = x.0.min(y.0);
            let (in_left, in_right) = (x.0 == atom, y.0 == atom);
            left += u32::from(in_left);
            right += u32::from(in_right);
            let factor = mix(x.1 * i64::from(in_left), y.1 * i64::from(in_right), LARGE)?;
            self.parts.extend((factor != 0).then_some((atom, factor)));
        }
        let constant = mix(a.constant, b.constant, INFINITE)?;
        Some(Row {
            was_broken: a.was_broken,
            ..self.finish(start, constant, a.relation, a.why | b.why)
        })
    }

    /// `row` without the atoms that have one value, and with no common divisor. `None` if that
    /// says nothing.
    pub(super) fn normalised(
        &mut self,
        mut row: Row,
        bounds: &[Bound],
    ) -> Result<Option<Row>, Failure> {
        let is_fixed = |atom: Atom| bounds[atom.index()].range.width() == 0;
        if self.parts(row).iter().any(|part| is_fixed(part.0)) {
            let (mut constant, mut why) = (i128::from(row.constant), row.why);
            row = self.map(row, |atom, factor| {
                if !is_fixed(atom) {
                    return factor;
                }
                let bound = bounds[atom.index()];
                constant += i128::from(factor) * i128::from(bound.range.low);
                why |= bound.why_low | bound.why_high;
                0
            });
            let Ok(constant) = super::finite(constant) else {
                return Ok(None);
            };
            (row.constant, row.why) = (constant, why);
        }
        let divisor = self.parts(row).iter().fold(0, |all, it| gcd(all, it.1));
        let holds = match (row.relation, divisor) {
            (_, 1) => return Ok(Some(row)),
            (Relation::IsZero, 0) => row.constant == 0,
            (Relation::IsZero, _) => row.constant % divisor == 0,
            (Relation::NotNegative, _) => divisor != 0 || row.constant >= 0,
        };
        if !holds {
            return Err(Failure::Conflict(row.why));
        }
        Ok((divisor != 0).then(|| {
            row.constant = row.constant.div_euclid(divisor);
            self.map(row, |_, factor| factor / divisor)
        }))
    }
}
