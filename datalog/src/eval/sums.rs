//! Sums of floats. Rounding depends on the order of the values, and that of rows on the plan, so
//! they are gathered and added in order of their bits.

use super::Database;
use super::functions::cell_of;
use crate::plan::Step;

/// What the aggregate's second register holds while its first counts the values gathered.
pub const GATHERING: u32 = 2;

impl Database<'_> {
    #[inline(never)]
    pub(super) fn gather(&mut self, step: &Step) {
        self.addends.push(self.registers[step.inputs[0]]);
        self.registers[step.out] += 1;
        self.registers[step.out.cell(0)] = GATHERING;
        // As costly as a row, since it takes memory.
        self.budget.work -= crate::limits::WORK_PER_ROW;
    }

    pub(super) fn add_up(&mut self, step: &Step) {
        let first = self.addends.len() - self.registers[step.out] as usize;
        self.addends[first..].sort_unstable_by_key(|bits| bits.cast_signed());
        let values = self.addends.drain(first..).map(f32::from_bits);
        self.registers[step.out] = cell_of(values.fold(0.0, |sum, value| sum + value));
        self.registers[step.out.cell(0)] = 1;
    }
}
