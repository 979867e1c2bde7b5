//! A bit for every row that could be, where the columns have few enough values.

use std::hint::black_box;

use super::{CACHED, CHUNK, for_arity};

/// The bits of a box of rows, the last column's next to each other.
pub struct Matrix {
    words: Box<[u32]>,
    sides: Box<[Side]>,
}

/// The values of one column, which may wrap around.
#[derive(Clone, Copy)]
struct Side {
    least: u32,
    count: u32,
}

impl Matrix {
    /// One that has the rows in `cells` and room for the `next` ones, if it takes little memory.
    pub fn of(cells: &[u32], next: &[u32], arity: usize) -> Option<Self> {
        let (mut sides, mut volume) = (Vec::new(), 1);
        for column in 0..arity {
            let values = [cells, next].map(|cells| cells.chunks_exact(arity).map(|it| it[column]));
            let (least, spread) = range(values.into_iter().flatten());
            let count = spread.checked_add(1)?;
            volume *= u64::from(count);
            if volume > affordable(cells.len() / arity) {
                return None;
            }
            sides.push(Side { least, count });
        }
        Some(Self::with_sides(sides.into(), volume, cells))
    }

    /// The same with room for `row`, and for as many more values that way as is affordable.
    pub fn widened(self, cells: &[u32], row: &[u32]) -> Option<Self> {
        let Self { words, sides } = self;
        drop(words);
        [2, 6, 24].into_iter().find_map(|fraction| {
            let wider = sides
                .iter()
                .zip(row)
                .map(|(it, &cell)| it.reaching(cell, fraction));
            let sides: Box<[_]> = wider.collect::<Option<_>>()?;
            let volume =
                (sides.iter()).try_fold(1u64, |all, it| all.checked_mul(it.count.into()))?;
            (volume <= affordable(cells.len() / row.len()))
                .then(|| Self::with_sides(sides, volume, cells))
        })
    }

    fn with_sides(sides: Box<[Side]>, volume: u64, cells: &[u32]) -> Self {
        let words = vec![0; volume.div_ceil(32) as usize].into();
        let mut this = Self { words, sides };
        for_arity!(this.sides.len(), |arity| {
            (cells.chunks_exact(arity)).for_each(|row| _ = this.insert(row));
        });
        this
    }

    #[inline(always)]
    pub fn contains(&self, row: &[u32]) -> bool {
        let (bit, within) = self.bit(row);
        within && self.words[bit / 32] >> (bit % 32) & 1 == 1
    }

    /// Whether `row` was new, or `None` if there is no room for it.
    #[inline(always)]
    pub fn insert(&mut self, row: &[u32]) -> Option<bool> {
        let (bit, within) = self.bit(row);
        within.then(|| self.set(bit))
    }

    /// Adds a [`CHUNK`] of `rows`, moves the new ones to the front, and counts their cells. Does
    /// nothing unless it has room for all.
    pub fn admit(&mut self, rows: &mut [u32], arity: usize) -> Option<usize> {
        for_arity!(arity, |arity| {
            let (mut bits, mut all_within) = ([0; CHUNK], true);
            for (row, bit) in rows.chunks_exact(arity).zip(&mut bits) {
                let within;
                (*bit, within) = self.bit(row);
                all_within &= within;
            }
            let bits = all_within.then_some(&bits[..rows.len() / arity])?;
            if self.words.len() > CACHED {
                black_box(bits.iter().fold(0, |all, bit| all ^ self.words[bit / 32]));
            }
            let mut kept = 0;
            for (row, &bit) in bits.iter().enumerate() {
                rows.copy_within(row * arity..(row + 1) * arity, kept);
                kept += usize::from(self.set(bit)) * arity;
            }
            Some(kept)
        })
    }

    #[inline(always)]
    fn set(&mut self, bit: usize) -> bool {
        let (word, bit) = (&mut self.words[bit / 32], 1 << (bit % 32));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    /// The bit of `row`, and whether it has one.
    #[inline(always)]
    fn bit(&self, row: &[u32]) -> (usize, bool) {
        let columns = row.iter().zip(&self.sides[..row.len()]);
        columns.fold((0, true), |(bit, within), (cell, side)| {
            let offset = cell.wrapping_sub(side.least);
            let bit = bit.wrapping_mul(side.count as usize);
            (
                bit.wrapping_add(offset as usize),
                within & (offset < side.count),
            )
        })
    }
}

impl Side {
    /// Stretched to `value` if need be, and then by a `fraction` more.
    fn reaching(self, value: u32, fraction: u32) -> Option<Self> {
        let (above, below) = (
            value.wrapping_sub(self.least),
            self.least.wrapping_sub(value),
        );
        if above < self.count {
            return Some(self);
        }
        let needed = (above - self.count + 1).min(below);
        let more = needed.checked_add(self.count / fraction)?;
        Some(Self {
            least: (self.least).wrapping_sub(if needed == below { more } else { 0 }),
            count: self.count.checked_add(more)?,
        })
    }
}

/// The most bits that take no more memory than slots would for `rows`, or else only a little.
fn affordable(rows: usize) -> u64 {
    let rows = rows as u64;
    (40 * rows + (1 << 25)).min(1024 * rows).min(1 << 31)
}

/// The least of `values`, as signed numbers, and how far the greatest lies above it.
#[inline(always)]
pub fn range(values: impl Iterator<Item = u32>) -> (u32, u32) {
    let signed = values.map(u32::cast_signed);
    let (least, most) = signed.fold((i32::MAX, i32::MIN), |(least, most), value| {
        (least.min(value), most.max(value))
    });
    (least.cast_unsigned(), most.abs_diff(least))
}
