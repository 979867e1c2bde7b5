//! Interned strings, so that rows hold only integers.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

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
    /// The symbol for `string`, added if it is new.
    pub fn intern(&mut self, string: &str) -> Symbol {
        let Self { text, ends, table } = self;
        let hash = FxBuildHasher.hash_one(string);
        if let Some(&known) = table.find(hash, |&s| slice(text, ends, s) == string) {
            return known;
        }
        let symbol = Symbol(ends.len() as u32);
        text.push_str(string);
        ends.push(text.len());
        table.insert_unique(hash, symbol, |&s| {
            FxBuildHasher.hash_one(slice(text, ends, s))
        });
        symbol
    }

    /// The symbol for `string`, if it has one.
    pub fn find(&self, string: &str) -> Option<Symbol> {
        let hash = FxBuildHasher.hash_one(string);
        self.table.find(hash, |&s| self.text(s) == string).copied()
    }

    /// The string that `symbol` stands for.
    pub fn text(&self, symbol: Symbol) -> &str {
        slice(&self.text, &self.ends, symbol)
    }
}

fn slice<'a>(text: &'a str, ends: &[usize], Symbol(index): Symbol) -> &'a str {
    let index = index as usize;
    let start = index.checked_sub(1).map_or(0, |before| ends[before]);
    &text[start..ends[index]]
}
