//! The values of a module, and what can be seen through.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashMap;
use shadelog_facts::{
    Access, BarrierScope, Facts, Function, Node, Operator, ScalarKind, Space, Symbol, Type, Value,
    Variable,
};

use crate::dominators::Span;

/// How many `"insert"`s of other parts an `"extract"` looks past.
const INSERTS: usize = 16;

/// The memory that a barrier can order.
pub(crate) const ORDERED: [Space; 3] = [Space::Workgroup, Space::Storage, Space::Handle];

/// A value, until it has a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Val(NonZeroU32);

/// What every value has.
#[derive(Clone, Copy, Debug)]
pub struct Of {
    /// What it is made from.
    pub source: Node,
    /// Its type; for a pointer, that of what it points to.
    pub ty: Option<Type>,
    /// What it computes in, as the schema's `operation` has it.
    pub kind: ScalarKind,
}

impl Of {
    /// For a value that has no result, or whose type is unknown.
    pub fn untyped(source: Node) -> Self {
        Self {
            source,
            ty: None,
            kind: ScalarKind::None,
        }
    }
}

/// A scalar constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    /// An integer.
    Int(i128),
    /// A floating-point number.
    Float(f32),
    /// A boolean.
    Bool(bool),
}

/// What a value's operator and operands leave unsaid.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    None,
    /// With its place among the literals, which are too large to make every value hold one.
    Literal(u32),
    /// With the name of a built-in input.
    Declared(Node, Option<Symbol>),
    Root(Variable),
    /// The pointer to a local, with its place among those of its function.
    Local(Variable, u32),
    /// A phi of such a local.
    Version(Variable, u32),
    Callee(Function),
    Intrinsic(Symbol),
    Atomic(Symbol, Access),
    /// With which of [`ORDERED`] it orders.
    Barrier(BarrierScope, [bool; 3]),
}

pub(crate) struct Data {
    pub op: Operator,
    pub of: Of,
    pub detail: Detail,
    operands: Range<u32>,
    /// For a pointer, the one that its path starts from.
    pub root: Option<Val>,
    /// The blocks that can use it.
    pub span: Span,
    /// What its users have in its place.
    pub same: Option<Val>,
    node: Option<Value>,
}

#[derive(Default)]
pub(crate) struct Values {
    all: Vec<Data>,
    operands: Vec<Val>,
    literals: Vec<Literal>,
    indices: FxHashMap<u32, Val>,
    /// The values in no block that have a node, but no rows yet.
    pub unwritten: Vec<Val>,
}

/// Whether `op` makes a pointer to a part.
pub(crate) fn is_step(op: Operator) -> bool {
    matches!(
        op,
        Operator::Member | Operator::Element | Operator::Component
    )
}

pub(crate) fn is_plain_access(op: Operator) -> bool {
    matches!(op, Operator::Load | Operator::Store | Operator::Declare)
}

impl Values {
    /// A value that nothing can use until it is settled.
    pub fn add(&mut self, op: Operator, operands: &[Val], detail: Detail, of: Of) -> Val {
        let is_whole = match op {
            Operator::Load => operands.len() == 1,
            Operator::Store | Operator::Declare | Operator::Extract => operands.len() == 2,
            Operator::Insert => operands.len() == 3,
            Operator::Atomic => !operands.is_empty(),
            _ => !is_step(op) || operands.len() == 2,
        };
        let (op, detail) = match is_whole {
            true => (op, detail),
            false => (Operator::Unknown, Detail::None),
        };
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        self.all.push(Data {
            op,
            of,
            detail,
            operands: start..self.operands.len() as u32,
            root: is_step(op).then(|| self[operands[0]].root).flatten(),
            span: Span::NOWHERE,
            same: None,
            node: None,
        });
        Val(NonZeroU32::MIN.saturating_add(self.all.len() as u32 - 1))
    }

    #[inline]
    pub fn operands(&self, v: Val) -> &[Val] {
        let Range { start, end } = self[v].operands;
        &self.operands[start as usize..end as usize]
    }

    /// A value with no operands that every function can use.
    pub fn leaf(&mut self, op: Operator, detail: Detail, of: Of) -> Val {
        let v = self.add(op, &[], detail, of);
        self[v].span = Span::MODULE;
        v
    }

    pub fn add_literal(&mut self, literal: Literal, of: Of) -> Val {
        let detail = Detail::Literal(self.literals.len() as u32);
        self.literals.push(literal);
        self.leaf(Operator::Literal, detail, of)
    }

    pub fn reserve(&mut self, values: usize) {
        self.all.reserve(values);
        self.operands.reserve(2 * values);
    }

    pub fn index(&mut self, position: u32, of: Of) -> Val {
        if let Some(&known) = self.indices.get(&position) {
            return known;
        }
        let v = self.add_literal(Literal::Int(position.into()), of);
        self.indices.insert(position, v);
        v
    }

    pub fn literal(&self, v: Val) -> Option<Literal> {
        match self[v].detail {
            Detail::Literal(at) => Some(self.literals[at as usize]),
            _ => None,
        }
    }

    /// What a user in the block with `span` has for `v`.
    #[inline]
    pub fn seen_from(&mut self, v: Val, span: Span) -> Val {
        let data = &self[v];
        if data.span.holds(span) {
            return data.same.unwrap_or(v);
        }
        self.leaf(Operator::Unknown, Detail::None, data.of)
    }

    /// Puts `v` in the block with `span`, after all that it can use. Returns what its users have.
    pub fn settle(&mut self, v: Val, span: Span) -> Val {
        for at in self[v].operands.clone() {
            self.operands[at as usize] = self.seen_from(self.operands[at as usize], span);
        }
        self[v].span = span;
        match self[v].op {
            Operator::Extract => self[v].same = self.part(v),
            op if is_step(op) => self[v].root = self[self.operands(v)[0]].root,
            _ => {}
        }
        self[v].same.unwrap_or(v)
    }

    /// The value that the `"extract"` `v` gives, if it has one already. Otherwise points `v` at
    /// the earliest composite that has its part.
    fn part(&mut self, v: Val) -> Option<Val> {
        let at = self[v].operands.start as usize;
        for _ in 0..=INSERTS {
            let (whole, index) = (self.operands[at], self.operands[at + 1]);
            let position = self.position(index)?;
            let parts = self.operands(whole);
            let earlier = match self[whole].op {
                Operator::Construct => return parts.get(position).copied(),
                Operator::Splat => return parts.first().copied(),
                Operator::Swizzle => [*parts.first()?, *parts.get(position + 1)?],
                Operator::Insert if self.position(parts[1])? == position => return Some(parts[2]),
                Operator::Insert => [parts[0], index],
                _ => return None,
            };
            self.operands[at..at + 2].copy_from_slice(&earlier);
        }
        None
    }

    fn position(&self, index: Val) -> Option<usize> {
        match self.literal(index)? {
            Literal::Int(position) => u16::try_from(position).ok().map(usize::from),
            _ => None,
        }
    }

    /// The node of `v`. A value in no block gets its rows only once something has asked this.
    #[inline]
    pub fn node(&mut self, v: Val, facts: &mut Facts) -> Value {
        self[v].node.unwrap_or_else(|| {
            self.unwritten.push(v);
            self.number(v, facts)
        })
    }

    /// Gives `v` its node.
    pub fn number(&mut self, v: Val, facts: &mut Facts) -> Value {
        let node = Value(facts.node_at(self[v].of.source));
        self[v].node = Some(node);
        node
    }
}

impl Index<Val> for Values {
    type Output = Data;

    #[inline(always)]
    fn index(&self, v: Val) -> &Data {
        &self.all[v.0.get() as usize - 1]
    }
}

impl IndexMut<Val> for Values {
    #[inline(always)]
    fn index_mut(&mut self, v: Val) -> &mut Data {
        &mut self.all[v.0.get() as usize - 1]
    }
}
