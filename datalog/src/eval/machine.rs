//! Runs the steps of a plan: nested loops, written as one loop that backtracks.

use std::ops;

use super::Database;
use super::budget::Halt;
use super::functions::arithmetic;
use super::index::{Index, NONE, SMALL};
use super::table::Table;
use crate::limits::COLUMNS;
use crate::operator::Operator;
use crate::plan::{Action, Key, Register, SHORT_ROW, Step};

/// Every register, and room for a row after the last.
const REGISTERS: usize = (1 << 16) + COLUMNS + 1;
/// An aggregate that took more steps than this is worth remembering.
const COSTLY: u32 = 64;

pub struct Registers(Box<[u32; REGISTERS]>);

impl Registers {
    pub fn new(constants: impl Iterator<Item = u32>) -> Self {
        // Zeroed memory costs nothing until it is touched.
        let mut cells: Box<[u32; REGISTERS]> = bytemuck::zeroed_slice_box(REGISTERS)
            .try_into()
            .expect("the lengths agree");
        cells
            .iter_mut()
            .zip(constants)
            .for_each(|(cell, constant)| *cell = constant);
        Self(cells)
    }

    /// Puts `row` and its cells at `out`.
    #[inline(always)]
    fn load(&mut self, out: Register, table: &Table, row: u32) {
        let (out, start) = (out.index(), row as usize * table.arity);
        self.0[out] = row;
        match table.cells.get(start..start + SHORT_ROW) {
            Some(cells) if table.arity <= SHORT_ROW => {
                self.0[out + 1..][..SHORT_ROW].copy_from_slice(cells)
            }
            _ => self.0[out + 1..][..table.arity].copy_from_slice(table.row(row)),
        }
    }

    /// The values of `keys`, as an array so that its users get code for its length.
    #[inline(always)]
    fn gather<const N: usize>(&self, keys: &[Key]) -> [u32; N] {
        std::array::from_fn(|column| self[keys[column].register])
    }
}

impl ops::Index<Register> for Registers {
    type Output = u32;

    #[inline(always)]
    fn index(&self, register: Register) -> &u32 {
        &self.0[register.index()]
    }
}

impl ops::IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut u32 {
        &mut self.0[register.index()]
    }
}

impl Database<'_> {
    /// Whether there is a way through all of `steps`. If so, the registers hold it.
    pub(super) fn run(&mut self, steps: &[Step], keys: &[Key]) -> Result<bool, Halt> {
        let mut position = 0;
        loop {
            let Some(mut step) = steps.get(position) else {
                return Ok(true);
            };
            if self.enter(step, keys, &mut position)? {
                position += 1;
                continue;
            }
            loop {
                let failed = std::mem::replace(&mut position, step.back as usize);
                let Some(earlier) = steps.get(position) else {
                    return Ok(false);
                };
                step = earlier;
                self.budget.work -= (failed - position) as i64;
                if self.budget.work < 0 {
                    return Err(Halt::Work);
                }
                if step.action == Action::Begin {
                    position = step.index as usize;
                    break;
                }
                if self.advance(step, keys) {
                    position += 1;
                    break;
                }
            }
        }
    }

    /// Whether `step` succeeds when it is reached from the one before.
    #[inline(always)]
    fn enter(&mut self, step: &Step, keys: &[Key], position: &mut usize) -> Result<bool, Halt> {
        let [a, b, _] = step.inputs;
        let negated = step.negated.is_set();
        Ok(match step.action {
            Action::Scan => self.offer(step, 0) != negated,
            Action::Delta => self.offer(step, self.tables[step.relation.index()].fresh),
            Action::ProbeOne => self.probe_one(step, keys, None),
            Action::Probe => self.probe(step, &keys[step.keys.range()], None) != negated,
            Action::Find => self.find(step, &keys[step.keys.range()]) != negated,
            Action::Member => self.member(step, keys) != negated,
            Action::Equal => self.registers[a] == self.registers[b],
            Action::NotEqual => self.registers[a] != self.registers[b],
            Action::Less => self.registers[a].cast_signed() < self.registers[b].cast_signed(),
            Action::LessOrEqual => {
                self.registers[a].cast_signed() <= self.registers[b].cast_signed()
            }
            Action::Arithmetic => {
                self.calculate(step, a, b)?;
                true
            }
            Action::Text => self
                .text(step)?
                .map(|value| self.registers[step.out] = value)
                .is_some(),
            Action::Begin => {
                if self.begin(step, &keys[step.keys.range()]) {
                    *position = step.index as usize - 1;
                }
                true
            }
            Action::Fold => {
                self.calculate(step, step.out, a)?;
                self.registers[step.out.cell(0)] = 1;
                false
            }
            Action::End => self.end(step, &keys[step.keys.range()]),
            Action::Insert => {
                self.insert(step, keys)?;
                false
            }
            Action::Merge => {
                self.merge(step.relation, self.registers[a], self.registers[b])?;
                false
            }
        })
    }

    /// Whether `step`, which has offered a row, has another.
    #[inline(always)]
    fn advance(&mut self, step: &Step, keys: &[Key]) -> bool {
        let row = self.registers[step.out];
        match step.action {
            Action::ProbeOne | Action::Probe if self.registers[step.more()] == NONE => false,
            Action::ProbeOne => self.probe_one(step, keys, Some(row)),
            Action::Probe => self.probe(step, &keys[step.keys.range()], Some(row)),
            _ => self.offer(step, row + 1),
        }
    }

    #[inline(always)]
    fn offer(&mut self, step: &Step, row: u32) -> bool {
        let table = &self.tables[step.relation.index()];
        let found = row < table.end(step.old.is_set());
        if found {
            self.registers.load(step.out, table, row);
        }
        found
    }

    #[inline(always)]
    fn calculate(&mut self, step: &Step, a: Register, b: Register) -> Result<(), Halt> {
        let [a, b] = [a, b].map(|input| self.registers[input].cast_signed());
        let result = arithmetic(step.operator, a, b).ok_or(Halt::DivisionByZero(step.detail))?;
        self.registers[step.out] = result.cast_unsigned();
        Ok(())
    }

    #[inline(always)]
    fn probe_one(&mut self, step: &Step, keys: &[Key], previous: Option<u32>) -> bool {
        let table = &self.tables[step.relation.index()];
        let Some(index) = ready(&self.indexes, step, table) else {
            return self.search(step, &keys[step.keys.range()], previous);
        };
        let value = self.registers[step.inputs[0]];
        let mut row = match previous {
            Some(row) => index.after(row),
            None => index.first(value, [value]),
        };
        let end = table.end(step.old.is_set());
        while row < end {
            if table.cell(row, step.detail) == value {
                self.registers.load(step.out, table, row);
                self.registers[step.more()] = index.after(row);
                return true;
            }
            self.budget.work -= 1;
            row = index.after(row);
        }
        false
    }

    #[inline(always)]
    fn probe(&mut self, step: &Step, keys: &[Key], previous: Option<u32>) -> bool {
        let table = &self.tables[step.relation.index()];
        let Some(index) = ready(&self.indexes, step, table) else {
            return self.search(step, keys, previous);
        };
        let mut row = match previous {
            Some(row) => index.after(row),
            None => index.first(
                self.registers[step.inputs[0]],
                keys.iter().map(|key| self.registers[key.register]),
            ),
        };
        let end = table.end(step.old.is_set());
        while row < end {
            if keys
                .iter()
                .all(|key| table.cell(row, key.column) == self.registers[key.register])
            {
                self.registers.load(step.out, table, row);
                self.registers[step.more()] = index.after(row);
                return true;
            }
            self.budget.work -= 1;
            row = index.after(row);
        }
        false
    }

    /// A probe whose index is missing or behind: brings it up to date, or goes row by row.
    #[inline(never)]
    fn search(&mut self, step: &Step, keys: &[Key], previous: Option<u32>) -> bool {
        let table = &self.tables[step.relation.index()];
        if table.visible > SMALL && previous.is_none() {
            let index =
                self.indexes[step.index as usize].get_or_insert_with(|| Index::of(step.relation));
            if index.is_due() {
                index.extend(table, keys);
                return self.probe(step, keys, None);
            }
        }
        let (column, lead) = (keys[0].column, self.registers[keys[0].register]);
        let (mut from, end) = (
            previous.map_or(0, |row| row + 1),
            table.end(step.old.is_set()),
        );
        while let Some(row) = table.seek(from..end, column, lead) {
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
    fn member(&mut self, step: &Step, keys: &[Key]) -> bool {
        let value = self.registers[step.inputs[0]];
        match &self.indexes[step.index as usize] {
            Some(index) if !index.members.is_blank() => index.members.contains(value),
            _ => self.member_without_bits(step, keys),
        }
    }

    #[inline(never)]
    fn member_without_bits(&mut self, step: &Step, keys: &[Key]) -> bool {
        let table = &self.tables[step.relation.index()];
        if table.len == 0 {
            return false;
        }
        let index =
            self.indexes[step.index as usize].get_or_insert_with(|| Index::of(step.relation));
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
    fn find(&mut self, step: &Step, keys: &[Key]) -> bool {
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
    fn insert(&mut self, step: &Step, keys: &[Key]) -> Result<(), Halt> {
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
                with_wide_row(registers, &keys[step.keys.range()], |row| table.insert(row)),
                arity,
            ),
        };
        if new {
            self.budget.spend_rows(1, arity)
        } else {
            Ok(())
        }
    }

    /// Starts an aggregate in three registers: its value, whether it has one, and the work left
    /// when it began. Says whether the value is already known.
    #[inline(never)]
    fn begin(&mut self, step: &Step, shared: &[Key]) -> bool {
        let known = if self.aggregates.is_empty() {
            None
        } else {
            self.aggregates.get(&*self.identify(step, shared))
        };
        let (value, exists) = match (known, step.operator) {
            (Some(known), _) => (known.unwrap_or(0), known.is_some()),
            (None, Operator::Min) => (i32::MAX.cast_unsigned(), false),
            (None, Operator::Max) => (i32::MIN.cast_unsigned(), false),
            (None, _) => (0, true),
        };
        self.registers[step.out] = value;
        self.registers[step.out.cell(0)] = exists.into();
        self.registers[step.out.cell(1)] = self.budget.work as u32;
        known.is_some()
    }

    #[inline(never)]
    fn end(&mut self, step: &Step, shared: &[Key]) -> bool {
        let value = (self.registers[step.out.cell(0)] == 1).then(|| self.registers[step.out]);
        if self.registers[step.out.cell(1)].wrapping_sub(self.budget.work as u32) > COSTLY {
            self.aggregates.insert(self.identify(step, shared), value);
        }
        value.is_some()
    }

    /// All that an aggregate's value depends on, since the relations that it reads are complete.
    fn identify(&self, step: &Step, shared: &[Key]) -> Box<[u32]> {
        shared
            .iter()
            .map(|key| self.registers[key.register])
            .chain([step.detail])
            .collect()
    }
}

/// The step's index, if it has all the rows that the step can see.
#[inline(always)]
fn ready<'a>(indexes: &'a [Option<Box<Index>>], step: &Step, table: &Table) -> Option<&'a Index> {
    indexes[step.index as usize]
        .as_deref()
        .filter(|index| index.covered >= table.visible)
}

#[inline(never)]
fn with_wide_row<T>(registers: &Registers, keys: &[Key], use_row: impl FnOnce(&[u32]) -> T) -> T {
    let mut row = [0; COLUMNS];
    row.iter_mut()
        .zip(keys)
        .for_each(|(cell, key)| *cell = registers[key.register]);
    use_row(&row[..keys.len()])
}
