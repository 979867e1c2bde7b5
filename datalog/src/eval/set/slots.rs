//! A hash table of row numbers, for any rows.

use std::hint::black_box;

use super::{CACHED, CHUNK, KEPT, for_arity, hash, scale};

/// Open addressing. A slot holds a row's number plus one, and hash bits in the room above.
pub struct Slots {
    slots: Box<[u32]>,
    /// The bits of a slot that hold the number.
    numbers: u32,
    /// The rows that it takes.
    pub room: u32,
}

/// Where a missing row belongs, and the hash bits for its slot.
pub struct Vacancy(usize, u32);

impl Slots {
    /// One that has the rows in `cells`, and room for more if it is `growing`.
    pub fn of(cells: &[u32], arity: usize, growing: bool) -> Self {
        let mut this = Self::for_rows(cells.len() / arity, growing);
        for_arity!(arity, |arity| this.refill(cells, arity));
        this
    }

    #[inline(always)]
    pub fn remove_repeats(cells: &mut Vec<u32>, arity: usize) {
        let (mut this, mut kept) = (Self::for_rows(cells.len() / arity, false), 0);
        for start in (0..cells.len()).step_by(CHUNK * arity) {
            let end = cells.len().min(start + CHUNK * arity);
            this.fetch(&cells[start..end], arity);
            for row in (start..end).step_by(arity) {
                if let Err(vacancy) = this.search(cells, &cells[row..][..arity]) {
                    this.fill(vacancy, kept as u32);
                    cells.copy_within(row..row + arity, kept * arity);
                    kept += 1;
                }
            }
        }
        cells.truncate(kept * arity);
    }

    fn for_rows(rows: usize, growing: bool) -> Self {
        // Rehashing costs a small set more than room does. A large one is most of the memory.
        let (size, room) = match rows {
            ..0x1_0000 => {
                let size = (4 * rows + 1).next_power_of_two().max(32);
                (size, size / 2)
            }
            _ if !growing => (rows / 4 * 7, rows / 5 * 7),
            0x1_0000..0x8_0000 => (4 * rows, rows / 2 * 5),
            _ => (rows / 5 * 11, rows / 4 * 7),
        };
        Self {
            slots: vec![0; size].into(),
            numbers: ((room + 2).next_power_of_two() - 1) as u32,
            room: room as u32,
        }
    }

    #[inline(always)]
    fn refill(&mut self, cells: &[u32], arity: usize) {
        let mut number = 0;
        for chunk in cells.chunks(CHUNK * arity) {
            self.fetch(chunk, arity);
            for row in chunk.chunks_exact(arity) {
                let (mut slot, tag) = self.home(row);
                while self.slots[slot] != 0 {
                    slot = self.after(slot);
                }
                self.fill(Vacancy(slot, tag), number);
                number += 1;
            }
        }
    }

    /// Forgets every row, unless it is too large to be worth keeping.
    pub fn clear(&mut self) -> bool {
        let small = self.slots.len() <= KEPT;
        if small {
            self.slots.fill(0);
        }
        small
    }

    /// Brings the slots of `rows` into the cache. Loads that nothing waits for overlap.
    #[inline(always)]
    pub fn fetch(&self, rows: &[u32], arity: usize) {
        if self.slots.len() > CACHED {
            let homes = rows.chunks_exact(arity).map(|row| self.home(row).0);
            black_box(homes.fold(0, |all, slot| all ^ self.slots[slot]));
        }
    }

    /// The number of `row` among `cells`.
    #[inline(always)]
    pub fn search(&self, cells: &[u32], row: &[u32]) -> Result<u32, Vacancy> {
        let (mut slot, tag) = self.home(row);
        while self.slots[slot] != 0 {
            let number = (self.slots[slot] ^ tag).wrapping_sub(1);
            if number < self.numbers
                && cells[number as usize * row.len()..][..row.len()]
                    .iter()
                    .zip(row)
                    .all(|(a, b)| a == b)
            {
                return Ok(number);
            }
            slot = self.after(slot);
        }
        Err(Vacancy(slot, tag))
    }

    #[inline(always)]
    pub fn fill(&mut self, Vacancy(slot, tag): Vacancy, number: u32) {
        self.slots[slot] = tag | (number + 1);
    }

    #[inline(always)]
    fn home(&self, row: &[u32]) -> (usize, u32) {
        let hash = hash(row.iter().copied());
        (scale(hash, self.slots.len()), hash as u32 & !self.numbers)
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() {
            0
        } else {
            slot + 1
        }
    }
}
