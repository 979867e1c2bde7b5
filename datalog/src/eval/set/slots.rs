//! A hash table of row numbers, for any rows.

use std::hint::{black_box, select_unpredictable};

use super::{CACHED, CHUNK, KEPT, for_arity, hash, scale};

/// The slots that a batch compares without a branch.
const WINDOW: usize = 8;

/// Open addressing. A slot holds a row's number plus one, and hash bits in the room above.
pub struct Slots {
    slots: Box<[u32]>,
    /// The bits of a slot that hold the number.
    numbers: u32,
    /// The rows that it takes.
    pub room: u32,
}

/// Where a missing row belongs, and the hash bits for its slot.
#[derive(Clone, Copy)]
pub struct Vacancy(u32, u32);

impl Slots {
    /// One that has the rows in `cells`, and room for more if it is `growing`.
    pub fn of(cells: &[u32], arity: usize, growing: bool) -> Self {
        let mut this = Self::for_rows(cells.len() / arity, growing);
        for_arity!(arity, |arity| this.refill(cells, arity));
        this
    }

    /// One that has room for this many `rows`, and knows none.
    pub fn with_room(rows: usize) -> Self {
        Self::for_rows(rows, false)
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
        if self.slots.len() <= CACHED {
            let rows = cells.chunks_exact(arity).zip(0..);
            return rows.for_each(|(row, number)| self.settle(self.home(row), number));
        }
        let (mut number, mut homes) = (0, [Vacancy(0, 0); CHUNK]);
        for chunk in cells.chunks(CHUNK * arity) {
            for &home in self.fetch(chunk, arity, &mut homes) {
                self.settle(self.glance(home).map_or(home, |(_, free)| free), number);
                number += 1;
            }
        }
    }

    /// Fills the first free slot from this one on.
    #[inline(always)]
    fn settle(&mut self, Vacancy(mut slot, tag): Vacancy, number: u32) {
        while self.slots[slot as usize] != 0 {
            slot = self.after(slot);
        }
        self.fill(Vacancy(slot, tag), number);
    }

    /// Adds a [`CHUNK`] of rows, which lie in `cells` from `start` on, to the `len` at the front.
    /// Moves the new ones up to those, and gives the new length.
    pub fn admit(&mut self, cells: &mut [u32], start: usize, len: u32, arity: usize) -> u32 {
        for_arity!(arity, |arity| {
            let (mut len, mut homes) = (len, [Vacancy(0, 0); CHUNK]);
            let homes = self.fetch(&cells[start..], arity, &mut homes);
            for (at, &home) in (start..).step_by(arity).zip(homes) {
                let (known, row) = (&cells[..len as usize * arity], &cells[at..][..arity]);
                let glance = self.glance(home);
                let quick =
                    glance.and_then(|(it, free)| Some((self.verdict(it, known, row)?, free)));
                let (is_there, Vacancy(slot, tag)) =
                    match quick.ok_or_else(|| self.search(known, row)) {
                        Ok(settled) => settled,
                        Err(Ok(_)) => continue,
                        Err(Err(free)) => (false, free),
                    };
                // Whether a row is new cannot be predicted, so nothing branches on it.
                self.slots[slot as usize] = select_unpredictable(is_there, 0, tag | (len + 1));
                cells.copy_within(at..at + arity, len as usize * arity);
                len += u32::from(!is_there);
            }
            len
        })
    }

    /// Says for each of a [`CHUNK`] of `rows` whether it is among `cells`.
    #[inline(always)]
    pub fn test_all(&self, cells: &[u32], rows: &[u32], arity: usize, answers: &mut [bool]) {
        let mut homes = [Vacancy(0, 0); CHUNK];
        let homes = self.fetch(rows, arity, &mut homes);
        for ((row, &home), answer) in rows.chunks_exact(arity).zip(homes).zip(answers) {
            let glance = self.glance(home);
            *answer = (glance.and_then(|(found, _)| self.verdict(found, cells, row)))
                .unwrap_or_else(|| self.search(cells, row).is_ok());
        }
    }

    /// Looks at a [`WINDOW`] of slots at once, if one of them is free. Gives the first free one, and
    /// the number in the one that has the hash bits: any number if several do, and none if none does.
    #[inline(always)]
    fn glance(&self, Vacancy(home, tag): Vacancy) -> Option<(u32, Vacancy)> {
        let window: &[u32; WINDOW] = self.slots[home as usize..].first_chunk()?;
        let (mut found, mut free) = (0, 0u32);
        for (at, &slot) in window.iter().enumerate() {
            found |= if slot & !self.numbers == tag { slot } else { 0 };
            free |= if slot == 0 { 1 << at } else { 0 };
        }
        let found = (found & self.numbers).wrapping_sub(1);
        (free != 0).then(|| (found, Vacancy(home + free.trailing_zeros(), tag)))
    }

    /// Whether `row` is among `cells`, if what a glance `found` settles that.
    #[inline(always)]
    fn verdict(&self, found: u32, cells: &[u32], row: &[u32]) -> Option<bool> {
        let is_there = found < self.numbers;
        let start = select_unpredictable(is_there, found, 0) as usize * row.len();
        let stored = cells.get(start..start + row.len())?.iter().zip(row);
        let differ = stored.fold(0, |all, (a, b)| all | (a ^ b));
        (select_unpredictable(is_there, differ, 0) == 0).then_some(is_there)
    }

    /// Forgets every row, unless it is too large to be worth keeping.
    pub fn clear(&mut self) -> bool {
        let small = self.slots.len() <= KEPT;
        if small {
            self.slots.fill(0);
        }
        small
    }

    /// The homes of `rows`, brought into the cache. Loads that nothing waits for overlap.
    #[inline(always)]
    fn fetch<'h>(&self, rows: &[u32], arity: usize, homes: &'h mut [Vacancy]) -> &'h [Vacancy] {
        let homes = &mut homes[..rows.len() / arity];
        (rows.chunks_exact(arity).zip(&mut *homes)).for_each(|(row, home)| *home = self.home(row));
        if self.slots.len() > CACHED {
            let firsts = homes.iter().map(|home| home.0 as usize);
            let ends =
                firsts.map(|it| self.slots[it] ^ self.slots.get(it + WINDOW - 1).unwrap_or(&0));
            black_box(ends.fold(0, |all, slots| all ^ slots));
        }
        homes
    }

    /// The number of `row` among `cells`.
    #[inline(always)]
    pub fn search(&self, cells: &[u32], row: &[u32]) -> Result<u32, Vacancy> {
        let Vacancy(mut slot, tag) = self.home(row);
        while self.slots[slot as usize] != 0 {
            let number = (self.slots[slot as usize] ^ tag).wrapping_sub(1);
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
        self.slots[slot as usize] = tag | (number + 1);
    }

    #[inline(always)]
    fn home(&self, row: &[u32]) -> Vacancy {
        let hash = hash(row.iter().copied());
        Vacancy(
            scale(hash, self.slots.len()) as u32,
            hash as u32 & !self.numbers,
        )
    }

    #[inline(always)]
    fn after(&self, slot: u32) -> u32 {
        if slot as usize + 1 == self.slots.len() {
            0
        } else {
            slot + 1
        }
    }
}
