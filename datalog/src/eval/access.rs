//! The steps that read and write tables. A step that finds a row leaves it in its registers.

use super::Database;
use super::budget::{Budget, Halt};
use super::index::{Index, Indexes, NONE, SMALL};
use super::registers::Registers;
use super::set::Bits;
use super::table::Table;
use super::zones::LARGE;
use crate::limits::COLUMNS;
use crate::plan::{Key, Step};

/// A sieve may be made of this many rows for each that is scanned.
const SIEVE_COST: u32 = 2;
/// The rows that a sieve passes over in the time of one step.
const SKIPS_PER_STEP: i64 = 8;

impl Database<'_> {
    /// Starts a scan at `row`. Its sieve is made once the scanned table has outgrown what it is made of.
    #[inline(always)]
    pub(super) fn scan(&mut self, step: &Step, row: u32) -> bool {
        let rows = self.tables[step.relation.index()].len;
        if rows > SMALL
            && members(&self.indexes, step).is_none()
            && let Some(sieve) = self.program.code.indexes.get(step.index as usize)
        {
            let (relation, column) = sieve.lead();
            let table = &self.tables[relation.index()];
            if table.len <= SIEVE_COST * rows {
                let index = self.indexes.open(step.index, relation);
                index.collect_members(table, column);
            }
        }
        self.offer(step, row)
    }

    /// Offers the first row from `row` on that passes the sieve.
    #[inline(always)]
    pub(super) fn offer(&mut self, step: &Step, mut row: u32) -> bool {
        let table = &self.tables[step.relation.index()];
        let end = table.end(step.old.is_set());
        if let Some(sieve) = members(&self.indexes, step) {
            let from = row;
            while row < end && !sieve.contains(table.cell(row, step.detail)) {
                row += 1;
            }
            self.budget.work -= i64::from(row - from) / SKIPS_PER_STEP;
        }
        if row < end {
            self.registers.load(step.out, table, row);
        }
        row < end
    }

    #[inline(always)]
    pub(super) fn probe_one(&mut self, step: &Step, keys: &[Key], previous: Option<u32>) -> bool {
        let table = &self.tables[step.relation.index()];
        let Some(index) = ready(&self.indexes, step, table) else {
            return self.search(step, &keys[step.keys.range()], previous);
        };
        let value = self.registers[step.inputs[0]];
        let row = match previous {
            Some(row) => index.after(row),
            None => index.first(value, [value]),
        };
        let fits = |_: &Registers, row| table.cell(row, step.detail) == value;
        follow(
            step,
            table,
            index,
            row,
            &mut self.registers,
            &mut self.budget,
            fits,
        )
    }

    #[inline(always)]
    pub(super) fn probe(&mut self, step: &Step, keys: &[Key], previous: Option<u32>) -> bool {
        let table = &self.tables[step.relation.index()];
        let Some(index) = ready(&self.indexes, step, table) else {
            return self.search(step, keys, previous);
        };
        let row = match previous {
            Some(row) => index.after(row),
            None => index.first(
                self.registers[step.inputs[0]],
                keys.iter().map(|key| self.registers[key.register]),
            ),
        };
        let fits = |registers: &Registers, row| {
            let mut keys = keys.iter();
            keys.all(|key| table.cell(row, key.column) == registers[key.register])
        };
        follow(
            step,
            table,
            index,
            row,
            &mut self.registers,
            &mut self.budget,
            fits,
        )
    }

    /// A probe whose index is missing or behind: brings it up to date, or goes row by row.
    #[inline(never)]
    fn search(&mut self, step: &Step, keys: &[Key], previous: Option<u32>) -> bool {
        let table = &self.tables[step.relation.index()];
        let mut zones = None;
        if table.visible > SMALL {
            let index = self.indexes.open(step.index, step.relation);
            let is_zoned = table.visible >= LARGE && index.covered == 0;
            let is_due = previous.is_none()
                && if is_zoned {
                    index.zones.are_spent(table)
                } else {
                    index.is_due()
                };
            if is_due {
                index.extend(table, keys);
                return self.probe(step, keys, None);
            }
            zones = is_zoned.then_some(&mut index.zones);
        }
        let (column, lead) = (keys[0].column, self.registers[keys[0].register]);
        let (mut from, end) = (
            previous.map_or(0, |row| row + 1),
            table.end(step.old.is_set()),
        );
        let mut seek = |rows| match &mut zones {
            Some(zones) => zones.seek(table, rows, column, lead),
            None => table.seek(rows, column, lead),
        };
        while let Some(row) = seek(from..end) {
            if keys[1..]
                .iter()
                .all(|key| table.cell(row, key.column) == self.registers[key.register])
            {
                self.registers.load(step.out, table, row);
                self.registers[step.more()] = row + 1;
                return true;
            }
            from = row + 1;
        }
        false
    }

    #[inline(always)]
    pub(super) fn member(&mut self, step: &Step, keys: &[Key]) -> bool {
        let value = self.registers[step.inputs[0]];
        match members(&self.indexes, step) {
            Some(members) => members.contains(value),
            None => self.member_without_bits(step, keys),
        }
    }

    #[inline(never)]
    fn member_without_bits(&mut self, step: &Step, keys: &[Key]) -> bool {
        let table = &self.tables[step.relation.index()];
        if table.len == 0 {
            return false;
        }
        let index = self.indexes.open(step.index, step.relation);
        if index.is_due() {
            index.collect_members(table, step.detail);
        }
        if index.members.is_blank() {
            self.probe_one(step, keys, None)
        } else {
            index.members.contains(self.registers[step.inputs[0]])
        }
    }

    #[inline(always)]
    pub(super) fn find(&mut self, step: &Step, keys: &[Key]) -> bool {
        let (table, registers) = (&mut self.tables[step.relation.index()], &mut self.registers);
        let row = match keys.len() {
            2 => table.find(&registers.gather::<2>(keys)),
            3 => table.find(&registers.gather::<3>(keys)),
            _ => with_wide_row(registers, keys, |row| table.find(row)),
        };
        registers[step.out] = row.unwrap_or(NONE);
        registers[step.out] < table.end(step.old.is_set())
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, step: &Step, keys: &[Key]) -> Result<(), Halt> {
        let (table, registers) = (&mut self.tables[step.relation.index()], &self.registers);
        let [a, b, c] = step.inputs;
        let (new, arity) = match table.arity {
            1 => (table.insert(&[registers[a]]), 1),
            2 => (table.insert(&[registers[a], registers[b]]), 2),
            3 => (table.insert(&[registers[a], registers[b], registers[c]]), 3),
            4 => (
                table.insert(&registers.gather::<4>(&keys[step.keys.range()])),
                4,
            ),
            arity => (
                insert_wide(table, registers, &keys[step.keys.range()]),
                arity,
            ),
        };
        if new {
            self.budget.spend_rows(1, arity)
        } else {
            Ok(())
        }
    }
}

/// Offers the first row that `fits`, going along its chain from `row`.
#[inline(always)]
fn follow(
    step: &Step,
    table: &Table,
    index: &Index,
    mut row: u32,
    registers: &mut Registers,
    budget: &mut Budget,
    fits: impl Fn(&Registers, u32) -> bool,
) -> bool {
    let end = table.end(step.old.is_set());
    while row < end {
        if fits(registers, row) {
            registers.load(step.out, table, row);
            registers[step.more()] = index.after(row);
            return true;
        }
        budget.work -= 1;
        row = index.after(row);
    }
    false
}

/// The step's index, if it has all the rows that the step can see.
#[inline(always)]
fn ready<'a>(indexes: &'a Indexes, step: &Step, table: &Table) -> Option<&'a Index> {
    let index = indexes.get(step.index);
    index.filter(|index| index.covered >= table.visible)
}

/// The values of the column that the step's index is by, if they have been collected.
#[inline(always)]
fn members<'a>(indexes: &'a Indexes, step: &Step) -> Option<&'a Bits> {
    Some(&indexes.get(step.index)?.members).filter(|members| !members.is_blank())
}

#[inline(never)]
fn insert_wide(table: &mut Table, registers: &Registers, keys: &[Key]) -> bool {
    match keys.len() {
        5 => table.insert(&registers.gather::<5>(keys)),
        6 => table.insert(&registers.gather::<6>(keys)),
        _ => with_wide_row(registers, keys, |row| table.insert(row)),
    }
}

#[inline(never)]
fn with_wide_row<T>(registers: &Registers, keys: &[Key], use_row: impl FnOnce(&[u32]) -> T) -> T {
    let mut row = [0; COLUMNS];
    row.iter_mut()
        .zip(keys)
        .for_each(|(cell, key)| *cell = registers[key.register]);
    use_row(&row[..keys.len()])
}
