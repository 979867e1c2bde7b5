//! Linear constraints on integers.
//!
//! Equalities are solved by substitution, and bounds are passed from row to row. What is left goes
//! to Fourier-Motzkin elimination. Each row knows which choices it rests on, so a conflict does too.

mod bounds;
mod eliminate;
mod rows;

use crate::linear::{Atom, INFINITE, Interval, Linear};
pub use rows::Pool;
use rows::Row;

/// A bound that is further than this from the first value tried is seldom met.
const FAR: i64 = 1 << 12;

/// A set of levels of the search, as bits.
pub type Why = u64;

/// A value for each atom.
pub type Model = Vec<i64>;

pub enum Failure {
    /// There is no solution, given the choices at these levels.
    Conflict(Why),
    GaveUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    IsZero,
    NotNegative,
}

#[derive(Clone, Copy)]
struct Bound {
    range: Interval,
    why_low: Why,
    why_high: Why,
}

#[derive(Clone, Default)]
pub struct System {
    rows: Vec<Row>,
    bounds: Vec<Bound>,
    /// In order, each atom that was replaced by its sum with a row.
    replaced: Vec<(Atom, Row)>,
    /// The atoms whose rows may tighten a bound, as bits.
    stale: u64,
}

impl System {
    /// Takes in the atoms that it lacks.
    pub fn cover(&mut self, ranges: &[Interval]) {
        let new = &ranges[self.bounds.len()..];
        self.bounds.extend(new.iter().copied().map(Bound::new));
    }

    pub fn assume(
        &mut self,
        pool: &mut Pool,
        form: &Linear,
        relation: Relation,
        why: Why,
    ) -> Result<(), Failure> {
        let mut row = pool.row(&form.parts, form.constant, relation, why);
        for &(atom, by) in &self.replaced {
            match pool.substitute(row, atom, by) {
                Some(new) => row = new,
                None => return Ok(()),
            }
        }
        self.insert(pool, row)
    }

    /// A solution, with values near 0.
    pub fn solve(&mut self, pool: &mut Pool) -> Result<Model, Failure> {
        self.reduce(pool)?;
        // Most rows and far bounds hold of any small solution, so each waits until one breaks it.
        let mut bounds = self.bounds.clone();
        for Bound { range, .. } in &mut bounds {
            if range.low < range.nearest_zero() - FAR {
                range.low = -INFINITE;
            }
            if range.high > range.nearest_zero() + FAR {
                range.high = INFINITE;
            }
        }
        loop {
            let part = Self {
                rows: self
                    .rows
                    .iter()
                    .copied()
                    .filter(|it| it.was_broken)
                    .collect(),
                bounds: bounds.clone(),
                replaced: Vec::new(),
                stale: 0,
            };
            let mut model = part.eliminate(pool)?;
            pool.budget.spend(self.rows.len() + bounds.len() / 2);
            let mut is_whole = true;
            for row in self
                .rows
                .iter_mut()
                .filter(|it| pool.value(**it, &model) < 0)
            {
                is_whole = false;
                if std::mem::replace(&mut row.was_broken, true) {
                    return Err(Failure::GaveUp);
                }
            }
            for ((known, bound), &value) in bounds.iter_mut().zip(&self.bounds).zip(&model) {
                if !Interval::point(value).is_within(bound.range) {
                    is_whole = false;
                    if std::mem::replace(known, *bound).range == bound.range {
                        return Err(Failure::GaveUp);
                    }
                }
            }
            if is_whole {
                restore(pool, &self.replaced, &mut model)?;
                return Ok(model);
            }
        }
    }

    /// Leaves no equality.
    fn reduce(&mut self, pool: &mut Pool) -> Result<(), Failure> {
        loop {
            self.propagate(pool)?;
            if pool.budget.is_spent() {
                return Err(Failure::GaveUp);
            }
            let equalities = self
                .rows
                .iter()
                .filter(|it| it.relation == Relation::IsZero);
            let parts =
                equalities.flat_map(|&row| pool.parts(row).iter().map(move |&it| (row, it)));
            let width = |atom: Atom| self.bounds[atom.index()].range.width();
            let Some((row, (atom, factor))) =
                parts.min_by_key(|&(_, (atom, factor))| (factor.abs(), -width(atom)))
            else {
                return Ok(());
            };
            let by = match factor.abs() {
                1 => pool.scaled(row, -factor),
                _ => pool.quotients(row, atom, factor),
            };
            self.replace(pool, atom, by)?;
        }
    }

    fn replace(&mut self, pool: &mut Pool, atom: Atom, by: Row) -> Result<(), Failure> {
        for row in self.take(pool, atom) {
            if let Some(row) = pool.substitute(row, atom, by) {
                self.insert(pool, row)?;
            }
        }
        self.replaced.push((atom, by));
        Ok(())
    }

    /// Removes all that is said of `atom`, and gives it as rows.
    fn take(&mut self, pool: &mut Pool, atom: Atom) -> Vec<Row> {
        let mut taken = Vec::with_capacity(8);
        taken.extend((self.rows).extract_if(.., |row| pool.factor(*row, atom) != 0));
        let bound = std::mem::replace(&mut self.bounds[atom.index()], Bound::new(Interval::ALL));
        let Interval { low, high } = bound.range;
        for (factor, constant, why) in [(1, -low, bound.why_low), (-1, high, bound.why_high)] {
            if constant < INFINITE {
                taken.push(pool.row(&[(atom, factor)], constant, Relation::NotNegative, why));
            }
        }
        taken
    }

    /// Adds a row, in its lowest terms.
    fn insert(&mut self, pool: &mut Pool, row: Row) -> Result<(), Failure> {
        let Some(mut row) = pool.normalised(row, &self.bounds)? else {
            return Ok(());
        };
        if let &[(atom, factor)] = pool.parts(row) {
            let value = -factor * row.constant;
            let only = Interval::around(value.into(), value.into());
            let range = match (row.relation, factor) {
                (Relation::IsZero, _) => only,
                (_, 1) => Interval::new(only.low, INFINITE),
                _ => Interval::new(-INFINITE, only.high),
            };
            return self.tighten(atom, range, row.why);
        }
        pool.budget.spend(self.rows.len() / 8);
        let mut index = 0;
        while let Some(&other) = self
            .rows
            .get(index)
            .filter(|_| row.relation != Relation::IsZero)
        {
            index += 1;
            if other.atoms != row.atoms || other.relation == Relation::IsZero {
                continue;
            }
            if pool.is_multiple(row, 1, other) {
                if other.constant <= row.constant {
                    return Ok(());
                }
            } else if pool.is_multiple(row, -1, other) {
                match row.constant + other.constant {
                    ..0 => return Err(Failure::Conflict(row.why | other.why)),
                    0 => (row.relation, row.why) = (Relation::IsZero, row.why | other.why),
                    _ => continue,
                }
            } else {
                continue;
            }
            index -= 1;
            self.rows.swap_remove(index);
        }
        row.is_fresh = true;
        self.rows.push(row);
        Ok(())
    }
}

/// Turns a solution for the atoms after some replacements into one for those before.
fn restore(pool: &Pool, replaced: &[(Atom, Row)], model: &mut Model) -> Result<(), Failure> {
    for &(atom, by) in replaced.iter().rev() {
        model[atom.index()] = finite(i128::from(model[atom.index()]) + pool.value(by, model))?;
    }
    Ok(())
}

fn finite(value: i128) -> Result<i64, Failure> {
    let fits = value.abs() < INFINITE.into();
    fits.then_some(value as i64).ok_or(Failure::GaveUp)
}
