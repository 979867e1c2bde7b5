//! A pool for the bulk of a program, of which a run reads little. Its stored items are checked when
//! they are read, not when it is loaded, and are not copied when it grows.

use std::ops::Index;

use bytemuck::{CheckedBitPattern, NoUninit};

use super::List;
use super::pool::{read_bytes, write_bytes};

#[derive(Clone)]
pub struct Shelf<T> {
    stored: &'static [u8],
    /// The items after the stored ones.
    added: Vec<T>,
}

impl<T: NoUninit + CheckedBitPattern> Shelf<T> {
    pub fn len(&self) -> usize {
        self.stored.len() / size_of::<T>() + self.added.len()
    }

    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.len();
        self.added.extend(items);
        List::new(start..self.len())
    }

    pub fn write(&self, image: &mut Vec<u8>) {
        write_bytes(
            &[self.stored, bytemuck::cast_slice(&self.added)].concat(),
            image,
        );
    }

    pub fn read(image: &mut &'static [u8]) -> Option<Self> {
        Some(Self {
            stored: read_bytes(image)?,
            added: Vec::new(),
        })
    }
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self {
            stored: &[],
            added: Vec::new(),
        }
    }
}

/// A list is added at once, so it is stored whole or not at all.
impl<T: NoUninit + CheckedBitPattern> Index<List<T>> for Shelf<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        let (range, size) = (list.range(), size_of::<T>());
        match range.start.checked_sub(self.stored.len() / size) {
            Some(start) => &self.added[start..][..list.len()],
            None => {
                bytemuck::checked::cast_slice(&self.stored[range.start * size..range.end * size])
            }
        }
    }
}

impl<T: NoUninit + CheckedBitPattern> Index<u32> for Shelf<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self[List::new(index as usize..index as usize + 1)][0]
    }
}
