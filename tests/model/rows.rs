//! The rows of a model, in forms that are easy to ask.

use std::collections::BTreeMap;

use shadelog_facts::{Facts, Module, Relation, Symbol, Symbols};

pub struct Rows {
    facts: Facts,
    symbols: Symbols,
}

impl Rows {
    pub fn of(module: &Module) -> Self {
        let mut symbols = module.facts.symbols().clone();
        let facts = module.model(&mut symbols).unwrap();
        Self { facts, symbols }
    }

    pub fn written(facts: Facts) -> Self {
        let symbols = facts.symbols().clone();
        Self { facts, symbols }
    }

    pub fn cells(&self, relation: Relation) -> &[u32] {
        self.facts.cells(relation)
    }

    pub fn all<const N: usize>(&self, relation: Relation) -> impl Iterator<Item = [u32; N]> {
        assert_eq!(N, relation.arity(), "{}", relation.name());
        self.cells(relation).as_chunks().0.iter().copied()
    }

    /// The second column of `relation`, by the first.
    pub fn map(&self, relation: Relation) -> BTreeMap<u32, u32> {
        let rows = self.cells(relation).chunks(relation.arity());
        rows.map(|row| (row[0], row[1])).collect()
    }

    /// The operator of each value.
    pub fn operators(&self) -> BTreeMap<u32, &str> {
        let words = self.all(Relation::Operation);
        BTreeMap::from_iter(words.map(|[v, op, _]| (v, self.symbols.text(Symbol(op)))))
    }

    /// For rows `[owner, position, item]`, the items of each owner. Positions must have no gaps.
    pub fn lists(rows: impl Iterator<Item = [u32; 3]>) -> BTreeMap<u32, Vec<u32>> {
        let mut rows = Vec::from_iter(rows);
        rows.sort_unstable();
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for [owner, position, item] in rows {
            let list = lists.entry(owner).or_default();
            assert_eq!(position as usize, list.len(), "a position within {owner}");
            list.push(item);
        }
        lists
    }

    /// The instructions of each block that has any.
    pub fn code(&self) -> BTreeMap<u32, Vec<u32>> {
        Self::lists(self.all(Relation::Instruction).map(|[v, b, n]| [b, n, v]))
    }
}
