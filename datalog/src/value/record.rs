//! Terms, taken apart without recursion, as they can be very deep.

use std::cmp::Ordering;
use std::fmt;

use super::Value;
use crate::terms::NIL;
use crate::{Constructor, Database, Primitive, Type, limits};

/// The bytes after which a term that is shown to people ends in `…`.
const SHOWN: usize = 2000;

/// A record, `nil`, or a branch of an algebraic type.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) database: &'a Database<'a>,
    pub(crate) cell: u32,
}

/// A part of a term's text.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    /// Brackets, commas, and the names of branches.
    Text(&'a str),
    /// A field that is no term.
    Leaf(Type<'a>, u32),
}

impl<'a> Record<'a> {
    /// What made it, unless it is `nil`.
    pub fn constructor(self) -> Option<Constructor<'a>> {
        let id = self.database.terms().constructor(self.cell);
        (self.cell != NIL).then(|| Constructor::new(self.database.program(), id))
    }

    /// The type and the cell of each field.
    pub fn fields(self) -> impl Iterator<Item = (Type<'a>, u32)> {
        let declared = self.constructor().into_iter().flat_map(Constructor::fields);
        let cells = self.database.terms().fields(self.cell).iter().copied();
        declared.map(|field| field.of).zip(cells)
    }

    /// Its text, from left to right. Shared parts can make that exponentially long.
    pub fn pieces(self) -> impl Iterator<Item = Piece<'a>> {
        let mut pending = Vec::new();
        self.unfold(&mut pending);
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Piece::Leaf(of, cell) if of.primitive() == Primitive::Record => {
                        Self { cell, ..self }.unfold(&mut pending)
                    }
                    piece => return Some(piece),
                }
            }
        })
    }

    /// Pushes the pieces of one level, the first on top.
    fn unfold(self, pending: &mut Vec<Piece<'a>>) {
        let start = pending.len();
        let is_bare = self.fields().next().is_none();
        let (open, close) = match self.constructor().map(Constructor::name) {
            None => (["nil", "", ""], ""),
            Some(None) => (["[", "", ""], "]"),
            Some(Some(name)) if is_bare => (["$", name, ""], ""),
            Some(Some(name)) => (["$", name, "("], ")"),
        };
        pending.extend(open.map(Piece::Text));
        for (index, (of, cell)) in self.fields().enumerate() {
            pending.extend((index > 0).then_some(Piece::Text(", ")));
            pending.push(Piece::Leaf(of, cell));
        }
        pending.push(Piece::Text(close));
        pending[start..].reverse();
    }

    /// Its text for people, with each leaf as `word` gives it.
    pub fn shown(self, word: impl FnMut(Type<'a>, u32) -> String) -> String {
        self.text(SHOWN, word).unwrap_or_else(|start| start + "…")
    }

    /// As Soufflé writes it to a file, with each symbol as `symbol` gives it.
    pub fn in_file(self, symbol: impl Fn(&str) -> String) -> Result<String, String> {
        let word = |of: Type, cell| match self.database.value(of.primitive(), cell) {
            Value::Symbol(text) => symbol(text),
            Value::Float(float) => float.in_file(),
            other => other.to_string(),
        };
        let mebibytes = limits::TERM_TEXT >> 20;
        (self.text(limits::TERM_TEXT, word))
            .map_err(|_| format!("the text of a term may be {mebibytes} MiB long at most"))
    }

    /// Its text, or else its start if it is longer than `limit`.
    fn text(
        self,
        limit: usize,
        mut word: impl FnMut(Type<'a>, u32) -> String,
    ) -> Result<String, String> {
        let mut text = String::new();
        for piece in self.pieces() {
            if text.len() > limit {
                return Err(text);
            }
            match piece {
                Piece::Text(part) => text += part,
                Piece::Leaf(of, cell) => text += &word(of, cell),
            }
        }
        Ok(text)
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let word = |of: Type, cell| self.database.value(of.primitive(), cell).constant();
        self.shown(word).fmt(formatter)
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Among terms of one database: `nil`, then by branch as declared, then by field.
impl Ord for Record<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let (mut a, mut b) = (*self, *other);
        loop {
            let [first, second] = [a, b].map(|term| term.constructor().map(|it| it.id));
            let mut fields = a.fields().zip(b.fields());
            let differing = fields.find(|((_, x), (_, y))| x != y);
            let Some(((of, x), (_, y))) = differing.filter(|_| first == second) else {
                return first.cmp(&second);
            };
            match [x, y].map(|cell| self.database.value(of.primitive(), cell)) {
                [Value::Record(x), Value::Record(y)] => (a, b) = (x, y),
                [x, y] => return x.cmp(&y),
            }
        }
    }
}

impl PartialOrd for Record<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cell == other.cell
    }
}

impl Eq for Record<'_> {}
