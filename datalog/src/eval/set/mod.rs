//! Sets that tell whether a row or a value is there.

mod bits;
mod blocks;
mod slots;

pub use bits::Bits;
use blocks::Blocks;
use slots::Slots;

/// 2⁶⁴ divided by the golden ratio, which spreads consecutive ids evenly over the top bits.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
/// The most items that an emptied vector keeps room for.
const KEPT: usize = 1 << 10;
/// The rows that are fetched together before any of them is looked up.
pub const CHUNK: usize = 128;
/// A set of no more words than this is in the cache already.
const CACHED: usize = 1 << 16;

#[inline(always)]
pub fn hash(cells: impl IntoIterator<Item = u32>) -> u64 {
    cells.into_iter().fold(0, |hash: u64, cell| {
        (hash.rotate_left(26) ^ u64::from(cell)).wrapping_mul(SPREAD)
    })
}

/// A number below `size`, from the top bits of `hash`.
#[inline(always)]
pub fn scale(hash: u64, size: usize) -> usize {
    (((hash >> 32) * size as u64) >> 32) as usize
}

/// Empties `items`, and keeps its room if that is little.
pub fn empty<T>(items: &mut Vec<T>) {
    if items.capacity() > KEPT {
        *items = Vec::new();
    }
    items.clear();
}

/// Leaves in `cells` the first of any equal rows.
pub fn remove_repeats(cells: &mut Vec<u32>, arity: usize) {
    self::for_arity!(arity, |arity| {
        if !cells.chunks_exact(arity).is_sorted_by(|a, b| a < b) {
            Slots::remove_repeats(cells, arity);
        }
    })
}

/// Compiles `body` once for each usual length of row, which is then a constant.
macro_rules! for_arity {
    ($arity:expr, |$name:ident| $body:expr) => {
        $crate::eval::set::for_arity!($arity, $name, $body, 1 2 3 4)
    };
    ($arity:expr, $name:ident, $body:expr, $($usual:literal)*) => {
        match $arity {
            $($usual => {
                let $name: usize = $usual;
                $body
            })*
            $name => $body,
        }
    };
}
pub(super) use for_arity;

/// Keeps a table free of duplicates. Whenever it is outgrown, it takes the form that suits the rows.
#[derive(Default)]
pub struct RowSet {
    form: Form,
    /// Whether the numbers of rows have been asked for, which only slots know.
    numbered: bool,
}

enum Form {
    /// For one column of dense values. Without room, it knows of no row yet.
    Bits(Bits),
    Slots(Slots),
    Blocks(Box<Blocks>),
    /// Takes every row for new.
    Trusting,
}

impl Default for Form {
    fn default() -> Self {
        Self::Bits(Bits::default())
    }
}

impl RowSet {
    /// Takes every row for new, until [`RowSet::release`].
    pub fn trust(&mut self) {
        self.form = Form::Trusting;
    }

    pub fn is_trusting(&self) -> bool {
        matches!(self.form, Form::Trusting)
    }

    /// Frees its memory. A set of several columns is rebuilt on its next use.
    #[inline]
    pub fn release(&mut self) {
        self.form = Form::default();
    }

    /// Forgets every row.
    pub fn clear(&mut self) {
        match &mut self.form {
            Form::Bits(bits) => bits.clear(),
            Form::Slots(slots) => {
                if !slots.clear() {
                    self.release();
                }
            }
            _ => self.release(),
        }
    }

    /// Notes that `row` will follow the `len` rows in `cells`, unless it is one of them.
    #[inline(always)]
    pub fn insert(&mut self, cells: &[u32], len: u32, row: &[u32]) -> bool {
        loop {
            match (&mut self.form, row) {
                (_, []) => return len == 0,
                (Form::Trusting, _) => return true,
                (Form::Bits(bits), &[value]) => {
                    if let Some(new) = bits.insert(value) {
                        return new;
                    }
                }
                (Form::Slots(slots), _) if len < slots.room => {
                    let Err(vacancy) = slots.search(cells, row) else {
                        return false;
                    };
                    slots.fill(vacancy, len);
                    return true;
                }
                (Form::Blocks(blocks), _) if !blocks.is_full() => return blocks.insert(row),
                _ => {}
            }
            self.grow(cells, len, row);
        }
    }

    /// Appends to `cells` those of a [`CHUNK`] of `rows` that are new. `rows` is left in disorder.
    pub fn insert_all(&mut self, cells: &mut Vec<u32>, rows: &mut [u32], arity: usize) {
        match &mut self.form {
            Form::Trusting => cells.extend_from_slice(rows),
            Form::Blocks(blocks) if !blocks.is_full() => {
                let kept = blocks.admit(rows, arity);
                cells.extend_from_slice(&rows[..kept]);
            }
            _ => for_arity!(arity, |arity| {
                if let Form::Slots(slots) = &self.form {
                    slots.fetch(rows, arity);
                }
                for row in rows.chunks_exact(arity) {
                    if self.insert(cells, (cells.len() / arity) as u32, row) {
                        cells.extend_from_slice(row);
                    }
                }
            }),
        }
    }

    /// Makes sure that it knows the rows in `cells`, which have several columns.
    pub fn build(&mut self, cells: &[u32], arity: usize) {
        if matches!(self.form, Form::Bits(_)) {
            self.rebuild(cells, arity, false);
        }
    }

    /// Says for each of `rows` whether it is among `cells`, as far as the set knows.
    pub fn test_all(&self, cells: &[u32], rows: &[u32], arity: usize, answers: &mut [bool]) {
        for (rows, answers) in rows.chunks(CHUNK * arity).zip(answers.chunks_mut(CHUNK)) {
            for_arity!(arity, |arity| {
                let pairs = rows.chunks_exact(arity).zip(answers);
                match &self.form {
                    Form::Slots(slots) => {
                        slots.fetch(rows, arity);
                        pairs.for_each(|(row, known)| *known = slots.search(cells, row).is_ok());
                    }
                    Form::Blocks(blocks) => {
                        blocks.fetch(rows, arity);
                        pairs.for_each(|(row, known)| *known = blocks.contains(row));
                    }
                    Form::Bits(bits) => pairs.for_each(|(row, it)| *it = bits.contains(row[0])),
                    Form::Trusting => pairs.for_each(|(_, known)| *known = false),
                }
            })
        }
    }

    /// The number of `row`, which has several columns.
    #[inline(always)]
    pub fn find(&mut self, cells: &[u32], row: &[u32]) -> Option<u32> {
        loop {
            if let Form::Slots(slots) = &self.form {
                return slots.search(cells, row).ok();
            }
            self.numbered = true;
            self.rebuild(cells, row.len(), false);
        }
    }

    #[cold]
    fn grow(&mut self, cells: &[u32], len: u32, row: &[u32]) {
        match (&mut self.form, row) {
            (Form::Bits(bits), &[value]) if Bits::suit(value, len) => bits.cover(value),
            (Form::Blocks(blocks), _) if blocks.pays(len as usize, row.len()) => {
                **blocks = blocks.enlarged(row.len());
            }
            _ => self.rebuild(cells, row.len(), true),
        }
    }

    #[cold]
    fn rebuild(&mut self, cells: &[u32], arity: usize, growing: bool) {
        // The old and the new are never in memory together.
        self.release();
        self.form = match (!self.numbered).then(|| Blocks::of(cells, arity)).flatten() {
            Some(blocks) => Form::Blocks(blocks.into()),
            None => Form::Slots(Slots::of(cells, arity, growing)),
        };
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::Form;
    use crate::eval::table::Table;

    #[test]
    fn a_set_changes_form_with_its_rows_and_loses_none() {
        let scattered = |n: u32| n.wrapping_mul(0x9e37_79b1).rotate_left(9);
        for (arity, column) in [(2, 0), (2, 1), (3, 1), (5, 4)] {
            let row = |dense: u32, other: u32| -> Vec<_> {
                let cell = |index| if index == column { dense } else { other };
                (0..arity).map(cell).collect()
            };
            let clustered = (0..50_000).map(|n| row((n % 200u32).wrapping_sub(70), n / 200));
            let sparse = (0..120_000).map(|n| row(scattered(n), n % 5));
            let (mut table, mut expected) = (Table::new(arity), HashSet::new());
            for (rows, in_blocks) in [(clustered.collect(), true), (Vec::from_iter(sparse), false)]
            {
                for rows in rows.chunks(300) {
                    assert_eq!(table.insert(&rows[0]), !expected.contains(&rows[0]));
                    table.insert_all(&mut [rows.concat(), rows.concat()].concat());
                    expected.extend(rows.iter().cloned());
                    assert_eq!(table.len as usize, expected.len());
                }
                assert_eq!(matches!(table.set.form, Form::Blocks(_)), in_blocks);
                let asked: Vec<_> = (0..400).map(|n| row(n, n % 7)).collect();
                let mut answers = [false; 400];
                table.test_all(&asked.concat(), &mut answers);
                let known = asked.iter().map(|row| expected.contains(row));
                assert!(known.eq(answers) && answers.contains(&true));
            }
            assert_eq!(table.find(&row(0, 0)), Some(70));
        }
    }
}
