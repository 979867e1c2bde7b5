//! A bit for each value.

use super::empty;

/// A set of small values.
#[derive(Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    /// Whether `count` values up to `largest` are dense enough for a bit each.
    #[inline(always)]
    pub fn suit(largest: u32, count: u32) -> bool {
        u64::from(largest) < (1 << 20) + 128 * u64::from(count)
    }

    /// Makes room for the values up to `largest`.
    pub fn cover(&mut self, largest: u32) {
        let words = (largest as usize / 64 + 1).next_power_of_two();
        self.0.resize(words.max(16).max(self.0.len()), 0);
    }

    /// Whether it has no room yet.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        empty(&mut self.0);
    }

    #[inline(always)]
    pub fn contains(&self, value: u32) -> bool {
        self.0
            .get(value as usize / 64)
            .is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    /// Whether `value` was new, or `None` if there is no room for it.
    #[inline(always)]
    pub fn insert(&mut self, value: u32) -> Option<bool> {
        let (word, bit) = (self.0.get_mut(value as usize / 64)?, 1 << (value % 64));
        Some(std::mem::replace(word, *word | bit) & bit == 0)
    }

    /// Empties it, given that it has no more than `values`.
    pub fn wipe(&mut self, values: &[u32]) {
        for &value in values {
            self.0[value as usize / 64] = 0;
        }
    }
}
