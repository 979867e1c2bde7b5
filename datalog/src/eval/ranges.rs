//! The steps that offer values which no relation holds.

use std::cmp::Ordering;

use super::Database;
use super::functions::cell_of;
use crate::operator::Operator;
use crate::plan::{Key, Step};

/// The cells of a `range`. It stops short of `to`.
#[derive(Clone, Copy)]
struct Range {
    operator: Operator,
    from: u32,
    to: u32,
    /// If there is none, it is one toward `to`.
    step: Option<u32>,
}

impl Range {
    /// Its start, end and step, if it is of integers.
    fn integers(self) -> [i64; 3] {
        let widen = |cell: u32| match self.operator {
            Operator::UnsignedRange => i64::from(cell),
            _ => i64::from(cell.cast_signed()),
        };
        let (from, to) = (widen(self.from), widen(self.to));
        [
            from,
            to,
            self.step.map_or(if from <= to { 1 } else { -1 }, widen),
        ]
    }

    /// The value after `previous`, or the first. A step of zero gives the first alone.
    fn next(self, previous: Option<u32>) -> Option<u32> {
        if self.operator == Operator::FloatRange {
            let [from, to] = [self.from, self.to].map(f32::from_bits);
            let step = self
                .step
                .map_or(if from <= to { 1.0 } else { -1.0 }, f32::from_bits);
            let previous = previous.map(f32::from_bits);
            let next = previous.map_or(from, |previous| previous + step);
            return (previous != Some(next) && is_before(next, to, step)).then(|| cell_of(next));
        }
        let [from, to, step] = self.integers();
        let previous = previous.map(|from| Self { from, ..self }.integers()[0]);
        let next = previous.map_or(from, |previous| previous + step);
        (previous != Some(next) && is_before(next, to, step)).then_some(next as u32)
    }

    /// Whether a range of integers has `cell`.
    fn has(self, cell: u32) -> bool {
        let [from, to, step] = self.integers();
        let [value, ..] = Self { from: cell, ..self }.integers();
        let offset = value - from;
        let reached = offset == 0 || (offset.signum() == step.signum() && offset % step == 0);
        reached && is_before(value, to, step)
    }
}

fn is_before<T: PartialOrd + Default>(value: T, end: T, step: T) -> bool {
    match step.partial_cmp(&T::default()) {
        Some(Ordering::Greater) => value < end,
        Some(Ordering::Less) => value > end,
        _ => value.partial_cmp(&end).is_some_and(Ordering::is_ne),
    }
}

impl Database<'_> {
    /// Offers the `first` or the next value of a range, or term with a given field.
    #[inline(never)]
    pub(super) fn generate(&mut self, step: &Step, keys: &[Key], first: bool) -> bool {
        if step.operator == Operator::Record {
            return self.holder(step, first);
        }
        let previous = (!first).then(|| self.registers[step.out]);
        let next = self.range(step, keys).next(previous);
        next.map(|value| self.registers[step.out] = value).is_some()
    }

    /// Whether the range `keys` has the integer `inputs[0]`.
    #[inline(never)]
    pub(super) fn within(&self, step: &Step, keys: &[Key]) -> bool {
        self.range(step, keys).has(self.registers[step.inputs[0]])
    }

    fn range(&self, step: &Step, keys: &[Key]) -> Range {
        let cell = |key: &Key| self.registers[key.register];
        Range {
            operator: step.operator,
            from: cell(&keys[0]),
            to: cell(&keys[1]),
            step: keys.get(2).map(cell),
        }
    }
}
