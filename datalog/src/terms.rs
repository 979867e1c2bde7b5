//! Interned records and branches, so that equal terms are one cell.

use std::borrow::Cow;
use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

use crate::program::Data;
use crate::{Primitive, limits};

pub const NIL: u32 = 0;

/// The words before a term's fields: its constructor, then its depth above a byte for their number.
const HEADER: usize = 2;

/// A term's cell is the position of its first word.
pub struct Terms<'p> {
    /// Those of the program, until a rule makes another.
    words: Cow<'p, [u32]>,
    /// Filled when first needed, up to the word `hashed`.
    table: HashTable<u32>,
    hashed: usize,
    /// By constructor and field.
    holders: FxHashMap<(u32, usize), Holders>,
}

/// The terms of one constructor, chained by the value of one field.
#[derive(Default)]
struct Holders {
    newest: FxHashMap<u32, u32>,
    older: FxHashMap<u32, u32>,
    /// The word up to which they are entered.
    entered: usize,
}

/// A term would be deeper than [`limits::TERM_DEPTH`].
pub struct TooDeep;

impl<'p> Terms<'p> {
    pub fn new(stored: &'p [u32]) -> Self {
        const ONLY_NIL: &[u32] = &[u32::MAX, 0];
        Self {
            words: if stored.is_empty() { ONLY_NIL } else { stored }.into(),
            table: HashTable::new(),
            hashed: HEADER,
            holders: FxHashMap::default(),
        }
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// No constructor has the number that this gives for `nil`.
    #[inline]
    pub fn constructor(&self, term: u32) -> u32 {
        self.words[term as usize]
    }

    #[inline]
    pub fn fields(&self, term: u32) -> &[u32] {
        fields(&self.words, term)
    }

    pub fn find(&mut self, constructor: u32, wanted: &[u32]) -> Option<u32> {
        let words = &*self.words;
        let hash_of = |&term: &u32| hash(words[term as usize], fields(words, term));
        while self.hashed < words.len() {
            let term = self.hashed as u32;
            self.table.insert_unique(hash_of(&term), term, hash_of);
            self.hashed += HEADER + fields(words, term).len();
        }
        let is_it =
            |&term: &u32| words[term as usize] == constructor && fields(words, term) == wanted;
        self.table.find(hash(constructor, wanted), is_it).copied()
    }

    pub fn intern(
        &mut self,
        data: &Data,
        constructor: u32,
        fields: &[u32],
    ) -> Result<u32, TooDeep> {
        if let Some(known) = self.find(constructor, fields) {
            return Ok(known);
        }
        let declared = &data.columns[data.constructors[constructor].fields];
        let depths = (declared.iter().zip(fields))
            .filter(|(field, _)| data.types[field.of.0].primitive == Primitive::Record)
            .map(|(_, &inner)| self.words[inner as usize + 1] >> 8);
        let depth = 1 + depths.max().unwrap_or(0);
        if depth > limits::TERM_DEPTH {
            return Err(TooDeep);
        }
        let words = self.words.to_mut();
        let term = words.len() as u32;
        words.extend([constructor, depth << 8 | fields.len() as u32]);
        words.extend(fields);
        Ok(term)
    }

    /// The terms of `constructor` that have `value` in `field`, from the newest: the one `after`
    /// another, or the first.
    pub fn holder(
        &mut self,
        constructor: u32,
        field: usize,
        value: u32,
        after: Option<u32>,
    ) -> Option<u32> {
        let holders = self.holders.entry((constructor, field)).or_default();
        if let Some(previous) = after {
            return holders.older.get(&previous).copied();
        }
        while holders.entered < self.words.len() {
            let term = holders.entered as u32;
            let fields = fields(&self.words, term);
            if self.words[holders.entered] == constructor
                && let Some(older) = holders.newest.insert(fields[field], term)
            {
                holders.older.insert(term, older);
            }
            holders.entered += HEADER + fields.len();
        }
        holders.newest.get(&value).copied()
    }
}

#[inline]
fn fields(words: &[u32], term: u32) -> &[u32] {
    let count = words[term as usize + 1] & 0xff;
    &words[term as usize + HEADER..][..count as usize]
}

fn hash(constructor: u32, fields: &[u32]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u32(constructor);
    fields.iter().for_each(|&field| hasher.write_u32(field));
    hasher.finish()
}
