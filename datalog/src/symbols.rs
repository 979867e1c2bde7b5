//! Interned strings, so that rows hold only integers.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// A string in a [`Symbols`] table. Symbols are numbered from 0 in order of first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub u32);

/// A table of interned strings.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    text: String,
    ends: Vec<usize>,
    table: HashTable<Symbol>,
}

impl Symbols {
    /// An empty table with room for `count` short strings.
    pub fn with_capacity(count: usize) -> Self {
        Self {
            text: String::with_capacity(8 * count),
            ends: Vec::with_capacity(count),
            table: HashTable::with_capacity(count),
        }
    }

    /// The symbol for `string`, added if it is new.
    #[inline]
    pub fn intern(&mut self, string: &str) -> Symbol {
        self.find(string).unwrap_or_else(|| self.add(string))
    }

    fn add(&mut self, string: &str) -> Symbol {
        let Self { text, ends, table } = self;
        let symbol = Symbol(ends.len() as u32);
        text.push_str(string);
        ends.push(text.len());
        let rehash = |&known: &Symbol| hash(&text.as_bytes()[range(ends, known)]);
        table.insert_unique(hash(string.as_bytes()), symbol, rehash);
        symbol
    }

    /// The symbol for `string`, if it has one.
    #[inline]
    pub fn find(&self, string: &str) -> Option<Symbol> {
        let (all, bytes) = (self.text.as_bytes(), string.as_bytes());
        let is_it = |&known: &Symbol| all[range(&self.ends, known)] == *bytes;
        self.table.find(hash(bytes), is_it).copied()
    }

    /// The string that `symbol` stands for.
    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.text[range(&self.ends, symbol)]
    }
}

#[inline]
fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

#[inline]
fn range(ends: &[usize], Symbol(index): Symbol) -> Range<usize> {
    let index = index as usize;
    index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]
}
