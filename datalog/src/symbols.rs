//! Interned strings, so that rows hold only integers.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// A string in a [`Symbols`] table. Symbols are numbered from 0 in order of first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub u32);

/// A table of interned strings.
#[derive(Clone, Debug)]
pub struct Symbols {
    text: String,
    /// Where each string starts in `text`, then where the last one ends.
    bounds: Vec<usize>,
    table: HashTable<Symbol>,
}

impl Default for Symbols {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Symbols {
    /// An empty table with room for `count` short strings.
    pub(crate) fn with_capacity(count: usize) -> Self {
        let mut bounds = Vec::with_capacity(count + 1);
        bounds.push(0);
        Self {
            text: String::with_capacity(16 * count),
            bounds,
            table: HashTable::with_capacity(count),
        }
    }

    /// A copy with room to grow.
    pub fn extendable(&self) -> Self {
        let mut text = String::with_capacity(2 * self.text.len());
        let mut bounds = Vec::with_capacity(2 * self.bounds.len());
        text.push_str(&self.text);
        bounds.extend_from_slice(&self.bounds);
        Self {
            text,
            bounds,
            table: self.table.clone(),
        }
    }

    /// Whether this seems to have grown from `base`: its last symbol is here too.
    pub(crate) fn extends(&self, base: &Self) -> bool {
        let last = base.texts().next_back();
        last.is_none_or(|last| self.find(last) == base.find(last))
    }

    /// Makes room for `count` more strings, as growing hashes them all again.
    pub fn reserve(&mut self, count: usize) {
        let Self {
            text,
            bounds,
            table,
        } = self;
        table.reserve(count, |&known| hash(bytes(text, bounds, known)));
    }

    /// The symbol for `string`, added if it is new.
    #[inline]
    pub fn intern(&mut self, string: &str) -> Symbol {
        let hash = hash(string.as_bytes());
        self.seek(hash, string)
            .unwrap_or_else(|| self.add(hash, string))
    }

    /// The symbol for `string`, if it has one.
    pub fn find(&self, string: &str) -> Option<Symbol> {
        self.seek(hash(string.as_bytes()), string)
    }

    /// The string that `symbol` stands for.
    #[inline]
    pub fn text(&self, Symbol(index): Symbol) -> &str {
        &self.text[self.bounds[index as usize]..self.bounds[index as usize + 1]]
    }

    /// Every string, in order of symbol.
    pub(crate) fn texts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.bounds.windows(2).map(|at| &self.text[at[0]..at[1]])
    }

    #[inline]
    fn seek(&self, hash: u64, string: &str) -> Option<Symbol> {
        let is_it = |&known: &Symbol| bytes(&self.text, &self.bounds, known) == string.as_bytes();
        self.table.find(hash, is_it).copied()
    }

    #[inline(never)]
    fn add(&mut self, its_hash: u64, string: &str) -> Symbol {
        let Self {
            text,
            bounds,
            table,
        } = self;
        let symbol = Symbol(bounds.len() as u32 - 1);
        text.push_str(string);
        bounds.push(text.len());
        table.insert_unique(its_hash, symbol, |&known| hash(bytes(text, bounds, known)));
        symbol
    }
}

#[inline]
fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

#[inline]
fn bytes<'a>(text: &'a str, bounds: &[usize], Symbol(index): Symbol) -> &'a [u8] {
    &text.as_bytes()[bounds[index as usize]..bounds[index as usize + 1]]
}
