//! Sets that tell whether a row or a value is there.

mod bits;
mod blocks;
mod matrix;
mod slots;
#[cfg(test)]
mod tests;

pub use bits::Bits;
use blocks::Blocks;
use matrix::Matrix;
pub use matrix::range;
use slots::Slots;

/// 2⁶⁴ divided by the golden ratio, which spreads consecutive ids evenly over the top bits.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
/// The most items that an emptied vector keeps room for.
const KEPT: usize = 1 << 10;
/// The rows that are fetched together before any of them is looked up.
pub const CHUNK: usize = 128;
/// A set of no more words than this is in the cache already.
const CACHED: usize = 1 << 16;
/// Fewer rows are not worth a look for a denser form than slots.
const FEWEST_ROWS: usize = 1 << 14;
/// Nor are wider ones, as each column takes a pass.
const WIDEST: usize = 8;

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
    if cells.chunks_exact(arity).is_sorted_by(|a, b| a < b) {
        return;
    }
    let (mut slots, mut len) = (Slots::with_room(cells.len() / arity), 0);
    for start in (0..cells.len()).step_by(CHUNK * arity) {
        let end = cells.len().min(start + CHUNK * arity);
        len = slots.admit(&mut cells[..end], start, len, arity);
    }
    cells.truncate(len as usize * arity);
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
    Matrix(Box<Matrix>),
    /// Takes every row for new.
    Trusting,
}

impl Default for Form {
    fn default() -> Self {
        Self::Bits(Bits::default())
    }
}

impl From<Matrix> for Form {
    fn from(matrix: Matrix) -> Self {
        Self::Matrix(matrix.into())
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
                (Form::Blocks(_) | Form::Matrix(_), _) => {
                    if let Some(new) = self.insert_densely(row) {
                        return new;
                    }
                }
                _ => {}
            }
            self.grow(cells, len, row);
        }
    }

    /// Apart, so that the machine's loop stays small. `None` if there is no room.
    #[inline(never)]
    fn insert_densely(&mut self, row: &[u32]) -> Option<bool> {
        for_arity!(row.len(), |arity| match &mut self.form {
            Form::Blocks(blocks) if !blocks.is_full() => Some(blocks.insert(&row[..arity])),
            Form::Matrix(matrix) => matrix.insert(&row[..arity]),
            _ => None,
        })
    }

    /// Appends to `cells` those of a [`CHUNK`] of `rows` that are new. `rows` is left in disorder.
    pub fn insert_all(&mut self, cells: &mut Vec<u32>, rows: &mut [u32], arity: usize) {
        let (start, len) = (cells.len(), (cells.len() / arity) as u32);
        let admitted = match &mut self.form {
            Form::Slots(slots) if len + CHUNK as u32 <= slots.room => {
                cells.extend_from_slice(rows);
                let len = slots.admit(cells, start, len, arity);
                return cells.truncate(len as usize * arity);
            }
            Form::Trusting => Some(rows.len()),
            Form::Blocks(blocks) if !blocks.is_full() => Some(blocks.admit(rows, arity)),
            Form::Matrix(matrix) => matrix.admit(rows, arity),
            _ => None,
        };
        match admitted {
            Some(kept) => cells.extend_from_slice(&rows[..kept]),
            None => for_arity!(arity, |arity| {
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
            self.rebuild(cells, &[], arity);
        }
    }

    /// Says for each of `rows` whether it is among `cells`, as far as the set knows.
    pub fn test_all(&self, cells: &[u32], rows: &[u32], arity: usize, answers: &mut [bool]) {
        for (rows, answers) in rows.chunks(CHUNK * arity).zip(answers.chunks_mut(CHUNK)) {
            for_arity!(arity, |arity| {
                let pairs = rows.chunks_exact(arity).zip(&mut *answers);
                match &self.form {
                    Form::Slots(slots) => slots.test_all(cells, rows, arity, answers),
                    Form::Blocks(blocks) => {
                        blocks.fetch(rows, arity);
                        pairs.for_each(|(row, known)| *known = blocks.contains(row));
                    }
                    Form::Matrix(matrix) => pairs.for_each(|(row, it)| *it = matrix.contains(row)),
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
            self.rebuild(cells, &[], row.len());
        }
    }

    /// Makes room for `row`. The old form and the new are not in memory together if they are large.
    #[cold]
    fn grow(&mut self, cells: &[u32], len: u32, row: &[u32]) {
        let arity = row.len();
        let form = match (std::mem::take(&mut self.form), row) {
            (Form::Bits(mut bits), &[value]) if Bits::suit(value, len) => {
                bits.cover(value);
                Some(Form::Bits(bits))
            }
            (Form::Matrix(matrix), _) => matrix.widened(cells, row).map(Form::from),
            (Form::Blocks(blocks), _) if blocks.pays(len as usize, arity) => {
                let matrix = Matrix::of(cells, row, arity).map(Form::from);
                matrix.or_else(|| Some(Form::Blocks(blocks.enlarged(arity).into())))
            }
            _ => None,
        };
        match form {
            Some(form) => self.form = form,
            None => self.rebuild(cells, row, arity),
        }
    }

    /// Takes the best form for `cells` and the `next` row, if there is to be one.
    #[cold]
    fn rebuild(&mut self, cells: &[u32], next: &[u32], arity: usize) {
        self.release();
        let dense = || {
            let matrix = Matrix::of(cells, next, arity).map(Form::from);
            matrix.or_else(|| Some(Form::Blocks(Blocks::of(cells, arity)?.into())))
        };
        let may_be_dense = !self.numbered && cells.len() >= FEWEST_ROWS * arity && arity <= WIDEST;
        let dense = may_be_dense.then(dense).flatten();
        self.form = dense.unwrap_or_else(|| Form::Slots(Slots::of(cells, arity, !next.is_empty())));
    }
}
