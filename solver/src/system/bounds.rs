//! Passes bounds from the atoms of a row to one another.

use super::rows::{Row, bit};
use super::{Bound, Failure, Pool, Relation, System, Why};
use crate::linear::{Atom, INFINITE, Interval};

/// Bounds can creep towards each other for as long as they are wide, so this many passes must do.
const PASSES: usize = 4;

/// The most that a row can be.
pub(super) struct Reach {
    /// Without the atoms that have no bound.
    pub most: i128,
    pub unbounded: u32,
    why: Why,
}

impl Bound {
    pub(super) fn new(range: Interval) -> Self {
        let (why_low, why_high) = (0, 0);
        Self {
            range,
            why_low,
            why_high,
        }
    }

    /// The end at which `factor` times the atom is greatest.
    fn best(self, factor: i64) -> (i64, Why) {
        match factor > 0 {
            true => (self.range.high, self.why_high),
            false => (self.range.low, self.why_low),
        }
    }
}

impl System {
    pub(super) fn tighten(&mut self, atom: Atom, to: Interval, why: Why) -> Result<(), Failure> {
        let bound = &mut self.bounds[atom.index()];
        if to.low > bound.range.low {
            (bound.range.low, bound.why_low) = (to.low, why);
            self.stale |= bit(atom);
        }
        if to.high < bound.range.high {
            (bound.range.high, bound.why_high) = (to.high, why);
            self.stale |= bit(atom);
        }
        match bound.range.low > bound.range.high {
            true => Err(Failure::Conflict(bound.why_low | bound.why_high)),
            false => Ok(()),
        }
    }

    /// Tightens bounds, and drops the rows that they imply.
    pub(super) fn propagate(&mut self, pool: &mut Pool) -> Result<(), Failure> {
        for _ in 0..PASSES {
            let stale = std::mem::take(&mut self.stale);
            let mut changed = Vec::new();
            for index in (0..self.rows.len()).rev() {
                let row = self.rows[index];
                if !std::mem::take(&mut self.rows[index].is_fresh) && row.atoms & stale == 0 {
                    continue;
                }
                pool.budget.spend(pool.parts(row).len());
                if row.relation == Relation::IsZero {
                    self.pass_on(pool, row, -1)?;
                } else if let Reach {
                    most: ..=0,
                    unbounded: 0,
                    ..
                } = self.reach(pool, row, -1)
                {
                    self.rows.swap_remove(index);
                    continue;
                }
                self.pass_on(pool, row, 1)?;
                let is_fixed = |part: &(Atom, i64)| self.bounds[part.0.index()].range.width() == 0;
                if pool.parts(row).iter().any(is_fixed) {
                    changed.push(self.rows.swap_remove(index));
                }
            }
            if changed.is_empty() && self.stale == 0 {
                break;
            }
            changed
                .into_iter()
                .try_for_each(|row| self.insert(pool, row))?;
        }
        self.stale = 0;
        Ok(())
    }

    /// How far `sign` times `row` goes.
    pub(super) fn reach(&self, pool: &Pool, row: Row, sign: i64) -> Reach {
        let mut reach = Reach {
            most: (sign * row.constant).into(),
            unbounded: 0,
            why: row.why,
        };
        for &(atom, factor) in pool.parts(row) {
            let (end, why) = self.bounds[atom.index()].best(sign * factor);
            reach.why |= why;
            match end.abs() {
                INFINITE => reach.unbounded += 1,
                _ => reach.most += i128::from(sign * factor) * i128::from(end),
            }
        }
        reach
    }

    /// Bounds each atom by what the others leave for `sign` times `row` not to be negative.
    fn pass_on(&mut self, pool: &Pool, row: Row, sign: i64) -> Result<(), Failure> {
        let Reach {
            most,
            unbounded,
            why,
        } = self.reach(pool, row, sign);
        if unbounded == 0 && most < 0 {
            return Err(Failure::Conflict(why));
        }
        for &(atom, factor) in pool.parts(row) {
            let (factor, bound) = (sign * factor, self.bounds[atom.index()]);
            let (end, size) = (bound.best(factor).0, i128::from(factor.abs()));
            let from = match (unbounded, end.abs()) {
                (0, _) if most < size * i128::from(bound.range.width()) => i128::from(end),
                (1, INFINITE) => 0,
                _ => continue,
            };
            let slack = if size == 1 {
                most
            } else {
                most.div_euclid(size)
            };
            let range = match factor > 0 {
                true => Interval::around(from - slack, i128::MAX),
                false => Interval::around(i128::MIN, from + slack),
            };
            self.tighten(atom, range, why)?;
        }
        Ok(())
    }
}
