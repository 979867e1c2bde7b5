//! Runs the operations of a pipeline, each as a short loop over a batch.

use std::ops::Range;

use super::host::Host;
use super::pipeline::{BATCH, Column, Operation, Pipeline, Slot, Test};
use crate::eval::budget::Halt;
use crate::eval::functions::arithmetic;
use crate::eval::set::{Bits, for_arity};
use crate::plan::Action;

/// The matches that are written at once, whether or not a row has so many.
pub const STRIDE: usize = 8;

/// The memory that one thread runs pipelines in.
pub struct Runner {
    pub(super) columns: Vec<Column>,
    pub(super) morsel: Range<u32>,
    /// For each row of the batch being made, the row that it comes of, and which match it is.
    pub(super) parents: Box<[u32; BATCH + STRIDE]>,
    pub(super) places: Box<[u32; BATCH + STRIDE]>,
    pub(super) marks: Bits,
    answers: Box<[bool; BATCH]>,
    /// Some columns of a batch, row by row.
    rows: Vec<u32>,
}

impl Default for Runner {
    fn default() -> Self {
        Self {
            columns: Vec::new(),
            morsel: 0..0,
            parents: Box::new([0; _]),
            places: Box::new([0; _]),
            marks: Bits::default(),
            answers: Box::new([false; _]),
            rows: Vec::new(),
        }
    }
}

impl Runner {
    /// Gets ready for `pipeline`, whose constant columns have these `values`.
    pub fn load(&mut self, pipeline: &Pipeline, values: impl Iterator<Item = u32>) {
        if self.columns.len() < pipeline.slots {
            self.columns.resize(pipeline.slots, [0; BATCH]);
        }
        for (&(_, slot), value) in pipeline.constants.iter().zip(values) {
            self.columns[slot].fill(value);
        }
    }

    /// Gives `host` the rows that come of the driver's rows in `morsel`.
    pub fn run(
        &mut self,
        pipeline: &Pipeline,
        morsel: Range<u32>,
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        self.morsel = morsel;
        self.pass(&pipeline.operations, 1, host)
    }

    /// Takes a batch of `count` rows through `operations`.
    pub(super) fn pass(
        &mut self,
        mut operations: &[Operation],
        mut count: usize,
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        while let ([operation, rest @ ..], 1..) = (operations, count) {
            host.spend(count)?;
            match operation {
                Operation::Expand(expand) => return self.expand(expand, rest, count, host),
                Operation::Intersect(both) => return self.intersect(both, rest, count, host),
                Operation::Keep {
                    test,
                    negated,
                    live,
                } => {
                    self.test(test, count, host)?;
                    count = self.keep(live, count, *negated);
                }
                &Operation::Compute {
                    operator,
                    inputs,
                    out,
                    literal,
                } => {
                    // A result's column is the newest.
                    let (earlier, later) = self.columns.split_at_mut(out);
                    let [a, b] = inputs.map(|slot| &earlier[slot][..count]);
                    for ((a, b), out) in a.iter().zip(b).zip(&mut later[0]) {
                        let result = arithmetic(operator, a.cast_signed(), b.cast_signed());
                        *out = result.ok_or(Halt::DivisionByZero(literal))?.cast_unsigned();
                    }
                }
                Operation::Found(search) => {
                    let [origins, found] = self.pair(search.origin, search.found);
                    (origins[..count].iter()).for_each(|&row| found[row as usize % BATCH] = 1);
                }
                Operation::Fold(fold, value) => self.fold(fold, *value, count),
                Operation::Insert(slots) => {
                    let cells = self.transpose(slots, count);
                    host.insert(&mut self.rows[..cells])?;
                }
            }
            operations = rest;
        }
        Ok(())
    }

    /// Notes the answer for each row.
    fn test(&mut self, test: &Test, count: usize, host: &mut dyn Host) -> Result<(), Halt> {
        match test {
            &Test::Compare(action, slots) => match action {
                Action::Equal => self.compare(slots, count, |a, b| a == b),
                Action::NotEqual => self.compare(slots, count, |a, b| a != b),
                Action::Less => self.compare(slots, count, |a, b| a < b),
                _ => self.compare(slots, count, |a, b| a <= b),
            },
            Test::Member(need, slot) => {
                host.provide(need);
                let members = &host.index(need).members;
                for (answer, &value) in self.answers[..count].iter_mut().zip(&self.columns[*slot]) {
                    *answer = members.contains(value);
                }
            }
            Test::Row(need, slots) => {
                host.provide(need);
                let (cells, table) = (self.transpose(slots, count), host.table(need.relation));
                table.test_all(&self.rows[..cells], &mut self.answers[..count]);
            }
            Test::Exists(search, body) => {
                let [origins, found] = self.pair(search.origin, search.found);
                (origins[..count].iter_mut().zip(0..)).for_each(|(origin, row)| *origin = row);
                found[..count].fill(0);
                self.pass(body, count, host)?;
                self.compare([search.found; 2], count, |found, _| found != 0);
            }
            Test::Aggregate(aggregate) => {
                self.aggregate(aggregate, count, host)?;
                self.compare([aggregate.fold.exists; 2], count, |exists, _| exists != 0);
            }
            Test::Machine {
                segment,
                inputs,
                outputs,
            } => {
                let database = host.database();
                for (row, answer) in self.answers[..count].iter_mut().enumerate() {
                    for &(register, slot) in inputs {
                        database.registers[register] = self.columns[slot][row];
                    }
                    *answer = database.run(&segment.steps, &segment.keys)?;
                    for &(register, slot) in outputs {
                        self.columns[slot][row] = database.registers[register];
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn compare(&mut self, slots: [Slot; 2], count: usize, holds: impl Fn(i32, i32) -> bool) {
        let [a, b] = slots.map(|slot| &self.columns[slot][..count]);
        for ((a, b), answer) in a.iter().zip(b).zip(self.answers.iter_mut()) {
            *answer = holds(a.cast_signed(), b.cast_signed());
        }
    }

    /// Moves up the rows whose answer is not `unwanted`, and counts them.
    fn keep(&mut self, live: &[Slot], count: usize, unwanted: bool) -> usize {
        let mut kept = 0;
        for (&answer, row) in self.answers[..count].iter().zip(0..) {
            self.places[kept % BATCH] = row;
            kept += usize::from(answer != unwanted);
        }
        for &slot in live.iter().filter(|_| kept < count) {
            let column = &mut self.columns[slot];
            for (to, &from) in self.places[..kept].iter().enumerate() {
                column[to % BATCH] = column[from as usize % BATCH];
            }
        }
        kept
    }

    /// Lays some columns out as rows, and counts their cells.
    fn transpose(&mut self, slots: &[Slot], count: usize) -> usize {
        let cells = slots.len() * count;
        if self.rows.len() < cells {
            self.rows.resize(slots.len() * BATCH, 0);
        }
        for_arity!(slots.len(), |arity| {
            for (column, &slot) in slots.iter().enumerate().take(arity) {
                let rows = self.rows[..cells].chunks_exact_mut(arity);
                (rows.zip(&self.columns[slot])).for_each(|(row, &cell)| row[column] = cell);
            }
        });
        cells
    }

    pub(super) fn pair(&mut self, a: Slot, b: Slot) -> [&mut Column; 2] {
        (self.columns.get_disjoint_mut([a, b])).expect("each value has a column of its own")
    }

    /// Copies columns from each row's parent.
    pub(super) fn carry(&mut self, carried: &[(Slot, Slot)], count: usize) {
        for &(from, to) in carried {
            let (earlier, later) = self.columns.split_at_mut(to);
            let from = &earlier[from];
            for (cell, &parent) in later[0].iter_mut().zip(&self.parents[..count]) {
                *cell = from[parent as usize % BATCH];
            }
        }
    }
}
