//! Sets that tell whether a row or a value is there.

/// 2⁶⁴ divided by the golden ratio, which spreads consecutive ids evenly over the top bits.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
pub fn hash(cells: impl IntoIterator<Item = u32>) -> u64 {
    cells.into_iter().fold(0, |hash: u64, cell| {
        (hash.rotate_left(26) ^ u64::from(cell)).wrapping_mul(SPREAD)
    })
}

/// The most items that an emptied vector keeps room for.
const KEPT: usize = 1 << 10;

/// Empties `items`, and keeps its room if that is little.
pub fn empty<T>(items: &mut Vec<T>) {
    if items.capacity() > KEPT {
        *items = Vec::new();
    }
    items.clear();
}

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
        self.0.resize(words.max(16), 0);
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
}

/// Keeps a table free of duplicates.
pub enum RowSet {
    /// For one column of dense values.
    Bits(Bits),
    /// Open addressing. A slot holds a row's number plus one, and hash bits in the room above.
    Slots(Box<[u32]>),
    /// Takes every row for new. It is followed by the default, which is rebuilt on first use.
    Trusting,
}

impl Default for RowSet {
    fn default() -> Self {
        Self::Bits(Bits::default())
    }
}

impl RowSet {
    /// Forgets every row.
    pub fn clear(&mut self) {
        match self {
            Self::Bits(bits) => bits.clear(),
            Self::Slots(slots) if slots.len() <= KEPT => slots.fill(0),
            _ => *self = Self::default(),
        }
    }

    /// Notes that `row` will follow the `len` rows in `cells`, unless it is one of them.
    #[inline(always)]
    pub fn insert(&mut self, cells: &[u32], len: u32, row: &[u32]) -> bool {
        loop {
            match (&mut *self, row) {
                (_, []) => return len == 0,
                (Self::Trusting, _) => return true,
                (Self::Bits(bits), &[value]) => {
                    if let Some(new) = bits.insert(value) {
                        return new;
                    }
                }
                (Self::Slots(slots), _) if (len as usize) < slots.len() / 2 => {
                    let Err((slot, tag)) = search(slots, cells, row) else {
                        return false;
                    };
                    slots[slot] = tag | (len + 1);
                    return true;
                }
                _ => {}
            }
            self.grow(cells, len, row);
        }
    }

    /// The number of `row`, which has several columns.
    #[inline(always)]
    pub fn find(&mut self, cells: &[u32], len: u32, row: &[u32]) -> Option<u32> {
        loop {
            match self {
                Self::Slots(slots) => return search(slots, cells, row).ok(),
                _ => self.grow(cells, len, row),
            }
        }
    }

    #[cold]
    fn grow(&mut self, cells: &[u32], len: u32, row: &[u32]) {
        if let (Self::Bits(bits), &[value]) = (&mut *self, row)
            && Bits::suit(value, len)
        {
            return bits.cover(value);
        }
        // Small sets grow faster, as rehashing costs them more than room does.
        let needed = if len < 1 << 16 {
            4 * len + 1
        } else {
            2 * len + 2
        };
        let mut slots = vec![0; (needed as usize).next_power_of_two().max(32)];
        let mask = slots.len() - 1;
        for (number, row) in (1..).zip(cells.chunks_exact(row.len())) {
            let (mut slot, tag) = locate(slots.len(), row);
            while slots[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            slots[slot] = tag | number;
        }
        *self = Self::Slots(slots.into());
    }
}

/// Where to start looking for `row`, and the bits that its slot holds above its number.
#[inline(always)]
fn locate(slots: usize, row: &[u32]) -> (usize, u32) {
    let hash = hash(row.iter().copied());
    (
        (((hash >> 32) * slots as u64) >> 32) as usize,
        hash as u32 & !(slots - 1) as u32,
    )
}

/// The number of `row`, or else the free slot for it and its tag.
#[inline(always)]
fn search(slots: &[u32], cells: &[u32], row: &[u32]) -> Result<u32, (usize, u32)> {
    let mask = slots.len() - 1;
    let (mut slot, tag) = locate(slots.len(), row);
    while slots[slot] != 0 {
        let number = (slots[slot] ^ tag).wrapping_sub(1) as usize;
        if number < mask
            && cells[number * row.len()..][..row.len()]
                .iter()
                .zip(row)
                .all(|(a, b)| a == b)
        {
            return Ok(number as u32);
        }
        slot = (slot + 1) & mask;
    }
    Err((slot, tag))
}
