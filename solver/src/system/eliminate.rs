//! Fourier-Motzkin elimination, which splits the problem where rounding leaves an atom no value.

use super::rows::{Row, bit};
use super::{Failure, Model, Pool, Relation, System, finite, restore};
use crate::linear::{Atom, Interval, gcd};

/// The most rows that elimination may lead to.
const ROWS: usize = 400;
/// The most eliminations that may wait to be split.
const NESTING: usize = 200;

/// The rows that bound an atom from one side.
#[derive(Clone, Copy, Default)]
struct Side {
    rows: i32,
    /// Whether any has a factor other than 1.
    rounds: bool,
}

impl System {
    pub(super) fn eliminate(self, pool: &mut Pool) -> Result<Model, Failure> {
        self.eliminate_within(pool, NESTING)
    }

    fn eliminate_within(mut self, pool: &mut Pool, nesting: usize) -> Result<Model, Failure> {
        let nesting = nesting.checked_sub(1).ok_or(Failure::GaveUp)?;
        // Each atom, with its rows and the number of replacements before it went.
        let mut gone = Vec::new();
        let mut model = Model::new();
        loop {
            self.reduce(pool)?;
            model.clear();
            model.extend(self.bounds.iter().map(|it| it.range.nearest_zero()));
            let broken = self.rows.iter().filter(|&&row| pool.value(row, &model) < 0);
            let broken = broken.fold(0, |all, row| all | row.atoms);
            let Some((atom, is_exact)) = self.cheapest(pool, broken) else {
                break;
            };
            if !is_exact {
                let replaced = std::mem::take(&mut self.replaced);
                model = self.eliminate_or_split(pool, atom, nesting)?;
                self.replaced = replaced;
                break;
            }
            gone.push((atom, self.project(pool, atom)?, self.replaced.len()));
        }
        for (atom, rows, before) in gone.into_iter().rev() {
            restore(pool, &self.replaced[before..], &mut model)?;
            self.replaced.truncate(before);
            fit(pool, atom, &rows, &mut model).ok_or(Failure::GaveUp)?;
        }
        restore(pool, &self.replaced, &mut model)?;
        Ok(model)
    }

    /// The atom to eliminate next, unless no row is `broken`; and whether each solution for the
    /// others will leave it a whole value.
    fn cheapest(&self, pool: &mut Pool, broken: u64) -> Option<(Atom, bool)> {
        if broken == 0 {
            return None;
        }
        pool.budget.spend(2 * self.rows.len() + self.bounds.len());
        let mut sides = vec![[Side::default(); 2]; self.bounds.len()];
        for &(atom, factor) in self.rows.iter().flat_map(|&row| pool.parts(row)) {
            let side = &mut sides[atom.index()][usize::from(factor < 0)];
            side.rows += 1;
            side.rounds |= factor.abs() != 1;
        }
        let used = (0..).map(Atom).zip(sides);
        let costs = used
            .filter(|(_, [a, b])| a.rows + b.rows > 0)
            .map(|(atom, [a, b])| {
                let is_aside = bit(atom) & broken == 0;
                (a.rounds && b.rounds, a.rows * b.rows, is_aside, atom)
            });
        costs.min().map(|(rounds, .., atom)| (atom, !rounds))
    }

    /// Replaces the rows of `atom` by what they say of the others, and gives them.
    fn project(&mut self, pool: &mut Pool, atom: Atom) -> Result<Vec<Row>, Failure> {
        let rows = self.take(pool, atom);
        for &lower in &rows {
            let m = pool.factor(lower, atom);
            for &upper in rows.iter().filter(|_| m > 0) {
                let n = -pool.factor(upper, atom);
                if n > 0
                    && let common = gcd(m, n)
                    && let Some(row) = pool.combine(n / common, lower, m / common, upper)
                {
                    self.insert(pool, row)?;
                }
            }
            if self.rows.len() > ROWS {
                return Err(Failure::GaveUp);
            }
        }
        Ok(rows)
    }

    fn eliminate_or_split(
        &self,
        pool: &mut Pool,
        atom: Atom,
        nesting: usize,
    ) -> Result<Model, Failure> {
        let mut shadow = self.clone();
        let rows = shadow.project(pool, atom)?;
        let mut model = shadow.eliminate_within(pool, nesting)?;
        if fit(pool, atom, &rows, &mut model).is_some() {
            return Ok(model);
        }
        // Halving the narrowest row ends in an equality, which is solved exactly.
        let widths = rows
            .iter()
            .filter_map(|&row| Some((self.width(pool, row)?, row)));
        let (width, mut near) = widths.min_by_key(|it| it.0).ok_or(Failure::GaveUp)?;
        (near.constant, near.why) = (finite((near.constant - width / 2).into())?, 0);
        let mut far = near;
        far.constant -= 1;
        let mut why = 0;
        for half in [pool.scaled(near, -1), far] {
            let mut system = self.clone();
            let solved =
                (system.insert(pool, half)).and_then(|()| system.eliminate_within(pool, nesting));
            match solved {
                Err(Failure::Conflict(more)) => why |= more,
                other => return other,
            }
        }
        Err(Failure::Conflict(why))
    }

    /// The most that `row` can be, by the bounds or by an opposite row.
    fn width(&self, pool: &Pool, row: Row) -> Option<i64> {
        debug_assert_eq!(row.relation, Relation::NotNegative);
        let reach = self.reach(pool, row, 1);
        let by_bounds = finite(reach.most).ok().filter(|_| reach.unbounded == 0);
        let opposite = self
            .rows
            .iter()
            .filter(|&&it| pool.is_multiple(row, -1, it));
        opposite
            .map(|it| it.constant + row.constant)
            .chain(by_bounds)
            .min()
    }
}

/// Gives `atom` the value nearest to 0 that its `rows` allow, if there is one.
fn fit(pool: &Pool, atom: Atom, rows: &[Row], model: &mut Model) -> Option<()> {
    model[atom.index()] = 0;
    let (mut low, mut high) = (i128::MIN, i128::MAX);
    for &row in rows {
        let (factor, rest) = (pool.factor(row, atom), pool.value(row, model));
        let slack = match factor.abs() {
            1 => rest,
            size => rest.div_euclid(size.into()),
        };
        match factor > 0 {
            true => low = low.max(-slack),
            false => high = high.min(slack),
        }
    }
    let value = Interval::around(low, high).nearest_zero();
    model[atom.index()] = value;
    (low..=high).contains(&value.into()).then_some(())
}
