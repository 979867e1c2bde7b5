//! The rows that a front end writes.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use shadelog_datalog::push_row;

use crate::schema::WORDS;
use crate::{Expr, Node, Relation, SlotKind, Symbol, Symbols};

const RELATIONS: usize = Relation::ALL.len();

/// The facts about one module. A front end must not write the same row twice.
#[derive(Clone, Debug)]
pub struct Facts {
    wanted: [bool; RELATIONS],
    /// Boxed, as the facts are moved many times.
    tables: Box<[Vec<u32>; RELATIONS]>,
    symbols: Symbols,
    nodes: u32,
    /// The nodes that borrow another's place, in order of id.
    anchors: Vec<(Node, Node)>,
    /// The same for the nodes of the model, once that is made.
    later_anchors: OnceLock<Vec<(Node, Node)>>,
    slots: FxHashMap<(SlotKind, i32, i32), i32>,
}

impl Facts {
    /// An empty set of facts, which drops the rows of relations that are not `wanted`.
    pub fn new(wanted: Wanted) -> Self {
        let symbols = wanted.symbols.map_or_else(words, Symbols::extendable);
        debug_assert!(
            (0..)
                .zip(WORDS)
                .all(|(at, word)| symbols.text(Symbol(at)) == *word)
        );
        let tables = Box::new([const { Vec::new() }; RELATIONS]);
        Self {
            wanted: wanted.relations,
            tables,
            symbols,
            nodes: 0,
            anchors: Vec::new(),
            later_anchors: OnceLock::new(),
            slots: FxHashMap::default(),
        }
    }

    /// An empty set of facts whose ids go on from these.
    pub(crate) fn sequel(&self, symbols: Symbols) -> Self {
        Self {
            tables: Box::new([const { Vec::new() }; RELATIONS]),
            symbols,
            anchors: Vec::new(),
            later_anchors: OnceLock::new(),
            slots: FxHashMap::default(),
            ..*self
        }
    }

    /// Takes over the places of the nodes of a `sequel`. Every sequel has the same.
    pub(crate) fn adopt_places(&self, sequel: &mut Self) {
        _ = self.later_anchors.set(std::mem::take(&mut sequel.anchors));
    }

    /// Whether a rule reads `relation`. Ask before working hard for its rows.
    #[inline]
    pub fn wants(&self, relation: Relation) -> bool {
        self.wanted[relation as usize]
    }

    /// Takes `count` consecutive ids, whose places the front end knows, and returns the first.
    pub fn reserve(&mut self, count: usize) -> Node {
        let first = Node(self.nodes);
        self.nodes += count as u32;
        first
    }

    /// Makes room for `rows` more rows. Growing to that size would copy them.
    pub fn expect_rows(&mut self, relation: Relation, rows: usize) {
        if self.wants(relation) {
            self.tables[relation as usize].reserve(rows * relation.arity());
        }
    }

    /// A new node that has the place of `anchor`.
    pub fn node_at(&mut self, anchor: impl Into<Node>) -> Node {
        let node = self.reserve(1);
        self.anchors.push((node, anchor.into()));
        node
    }

    /// The number of ids taken.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.nodes as usize
    }

    /// The reserved node whose place `node` has.
    pub fn anchor(&self, mut node: Node) -> Node {
        for anchors in self.later_anchors.get().into_iter().chain([&self.anchors]) {
            while let Ok(found) = anchors.binary_search_by_key(&node, |&(id, _)| id) {
                node = anchors[found].1;
            }
        }
        node
    }

    /// The symbol for `text`.
    #[inline]
    pub fn symbol(&mut self, text: &str) -> Symbol {
        self.symbols.intern(text)
    }

    /// Makes room for `count` more symbols.
    pub fn expect_symbols(&mut self, count: usize) {
        self.symbols.reserve(count);
    }

    /// States the `int_value` of `e`, if 32 bits hold it with a sign or without.
    pub fn integer(&mut self, e: Expr, value: i128) {
        if (i32::MIN.into()..=u32::MAX.into()).contains(&value) {
            self.int_value(e, value as i32);
        }
    }

    /// The id of a `slot`, which is stated when it is first asked for.
    pub fn slot_id(&mut self, kind: SlotKind, position: i32, part: i32) -> i32 {
        let fresh = self.slots.len() as i32;
        let id = *self.slots.entry((kind, position, part)).or_insert(fresh);
        if id == fresh {
            self.slot(id, kind, position, part);
        }
        id
    }

    /// The table that symbol columns refer to.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The rows of `relation`, one after another.
    pub fn cells(&self, relation: Relation) -> &[u32] {
        &self.tables[relation as usize]
    }

    /// Moves out the rows of each relation that has any.
    pub fn take_tables(&mut self) -> impl Iterator<Item = (Relation, Vec<u32>)> {
        let tables = Relation::ALL.iter().zip(self.tables.iter_mut());
        let filled = tables.filter(|(_, cells)| !cells.is_empty());
        filled.map(|(&relation, cells)| (relation, std::mem::take(cells)))
    }

    /// Moves the symbol table out.
    pub fn take_symbols(&mut self) -> Symbols {
        std::mem::take(&mut self.symbols)
    }

    #[inline]
    pub(crate) fn push<const N: usize>(&mut self, relation: Relation, row: [u32; N]) {
        if self.wants(relation) {
            push_row(&mut self.tables[relation as usize], &row);
        }
    }
}

/// The values of the schema's types of word, whose discriminants are their symbols.
fn words() -> Symbols {
    let mut symbols = Symbols::default();
    WORDS.iter().for_each(|word| _ = symbols.intern(word));
    symbols
}

/// What some rules ask of a front end.
#[derive(Clone, Copy)]
pub struct Wanted<'r> {
    relations: [bool; RELATIONS],
    symbols: Option<&'r Symbols>,
}

impl<'r> Wanted<'r> {
    /// Every relation, for facts that no rules will read.
    pub const ALL: Self = Self {
        relations: [true; RELATIONS],
        symbols: None,
    };

    /// No relation, for a module of which only the places matter.
    pub const NONE: Self = Self {
        relations: [false; RELATIONS],
        symbols: None,
    };

    /// The relations that pass `is_read`, for rules whose symbols are `symbols`.
    pub fn new(is_read: impl Fn(Relation) -> bool, symbols: &'r Symbols) -> Self {
        Self {
            relations: std::array::from_fn(|index| is_read(Relation::ALL[index])),
            symbols: Some(symbols),
        }
    }
}
