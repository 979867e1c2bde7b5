//! Sets of input relations, by which most rules are seen at once to give nothing.

use bytemuck::{Pod, Zeroable};

use super::RelationId;

/// Some of a program's first 256 relations. Leaving out a later one only loses a shortcut.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Inputs([u32; 8]);

impl Inputs {
    pub const ALL: Self = Self([u32::MAX; 8]);

    pub fn with(mut self, RelationId(id): RelationId) -> Self {
        if let Some(word) = self.0.get_mut(id as usize / 32) {
            *word |= 1 << (id % 32);
        }
        self
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }

    #[inline(always)]
    pub fn are_among(&self, others: &Self) -> bool {
        let missing = |sum, at: usize| sum | self.0[at] & !others.0[at];
        (0..self.0.len()).fold(0, missing) == 0
    }
}
