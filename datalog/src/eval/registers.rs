//! The machine's memory.

use std::ops;

use super::table::Table;
use crate::limits::COLUMNS;
use crate::plan::{Key, Register, SHORT_ROW};

/// Every register, and room for a row after the last.
const REGISTERS: usize = (1 << 16) + COLUMNS + 1;

pub struct Registers(Box<[u32; REGISTERS]>);

impl Registers {
    pub fn new(constants: impl Iterator<Item = u32>) -> Self {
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
    pub fn load(&mut self, out: Register, table: &Table, row: u32) {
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
    pub fn gather<const N: usize>(&self, keys: &[Key]) -> [u32; N] {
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
