//! Terms, of which equal ones are made once.

mod loops;
mod recurrence;
mod rewrite;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::linear::Interval;
use crate::operator::{Binary, Operator, Sign, Unary};
pub use loops::Loop;
pub use recurrence::Carried;

/// An integer of 32 bits. As a condition it holds unless it is 0, and conditions give 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(i32),
    Unknown(Interval),
    Entry(u32, List),
    Binary(Operator, Term, Term),
    Unary(Unary, Term),
    Select(Term, Term, Term),
    And(Term, Term),
    Or(Term, Term),
    Not(Term),
    /// In the body of a loop: its round, and then its inputs.
    Parameter(u32),
    /// Whether the body holds in each round from the first term to before the second.
    Always(Loop, Term, Term),
    /// The first round in which the body holds.
    First(Loop),
    /// The first input after some rounds, in each of which the body replaces the first inputs.
    State(Loop, Term),
}

/// Some terms in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List(u32);

#[derive(Clone, Copy)]
struct Stored {
    node: Node,
    depth: u32,
    /// Whether it has a `Parameter` outside any loop.
    is_open: bool,
    has_first: bool,
}

/// Makes terms. Each comes after its operands.
#[derive(Default)]
pub struct Terms {
    nodes: Vec<Stored>,
    known: FxHashMap<Node, Term>,
    lists: Vec<Arc<[Term]>>,
    known_lists: FxHashMap<Arc<[Term]>, List>,
    /// What each `Always` and `First` implies, once that was asked.
    implied: FxHashMap<Term, Term>,
}

impl Terms {
    pub(crate) fn node(&self, term: Term) -> Node {
        self.nodes[term.index()].node
    }

    /// How many levels `term` has below it.
    pub fn depth(&self, term: Term) -> u32 {
        self.nodes[term.index()].depth
    }

    pub(crate) fn is_open(&self, term: Term) -> bool {
        self.nodes[term.index()].is_open
    }

    pub(crate) fn items(&self, list: List) -> &Arc<[Term]> {
        &self.lists[list.0 as usize]
    }

    fn list(&mut self, items: &[Term]) -> List {
        if let Some(&known) = self.known_lists.get(items) {
            return known;
        }
        let (list, items) = (List(self.lists.len() as u32), Arc::from(items));
        self.known_lists.insert(Arc::clone(&items), list);
        self.lists.push(items);
        list
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// A constant.
    pub fn number(&mut self, number: i32) -> Term {
        self.make(Node::Number(number))
    }

    /// A new unknown from `low` up to `high`, which may wrap: 0 to -1 is every unsigned number.
    pub fn unknown(&mut self, low: i32, high: i32) -> Term {
        let width = high.wrapping_sub(low).cast_unsigned();
        let range = Interval::new(low.into(), i64::from(low) + i64::from(width));
        self.add(Node::Unknown(range))
    }

    /// What a table of unknown numbers holds at `indices`.
    pub fn entry(&mut self, table: u32, indices: &[Term]) -> Term {
        let indices = self.list(indices);
        self.make(Node::Entry(table, indices))
    }

    /// An operation on operands that are read with `sign`.
    pub fn binary(&mut self, binary: Binary, sign: Sign, a: Term, b: Term) -> Term {
        let mut negated = |opposite| {
            let holds = self.binary(opposite, sign, a, b);
            self.not(holds)
        };
        let operator = match (binary, sign) {
            (Binary::NotEqual, _) => return negated(Binary::Equal),
            (Binary::LessEqual, _) => return negated(Binary::Greater),
            (Binary::GreaterEqual, _) => return negated(Binary::Less),
            (Binary::Greater, _) => return self.binary(Binary::Less, sign, b, a),
            (Binary::Divide | Binary::Remainder | Binary::Modulo, Sign::Signed) => {
                return self.signed_division(binary, a, b);
            }
            (Binary::Add, _) => Operator::Add,
            (Binary::Subtract, _) => Operator::Subtract,
            (Binary::Multiply, _) => Operator::Multiply,
            (Binary::Divide, _) => Operator::Divide,
            (Binary::Remainder | Binary::Modulo, _) => Operator::Remainder,
            (Binary::And, _) => Operator::And,
            (Binary::Or, _) => Operator::Or,
            (Binary::Xor, _) => Operator::Xor,
            (Binary::ShiftLeft, _) => Operator::ShiftLeft,
            (Binary::ShiftRight, _) => Operator::ShiftRight(sign),
            (Binary::Min, _) => Operator::Min(sign),
            (Binary::Max, _) => Operator::Max(sign),
            (Binary::Equal, _) => Operator::Equal,
            (Binary::Less, _) => Operator::Less(sign),
        };
        if operator.is_shift() {
            let mask = self.number(31);
            let count = self.operate(Operator::And, b, mask);
            let a = self.as_operand(a, sign, operator.is_unwrapped());
            return self.operate(operator, a, count);
        }
        let [a, b] = [a, b].map(|it| self.as_operand(it, sign, operator.is_unwrapped()));
        let result = self.operate(operator, a, b);
        match (operator, sign) {
            (Operator::And | Operator::Or | Operator::Xor, Sign::Signed) => {
                self.unary(Unary::Read(sign), result)
            }
            _ => result,
        }
    }

    /// Signed arithmetic reads with a sign what has no exact value of its own.
    fn as_operand(&mut self, term: Term, sign: Sign, is_unwrapped: bool) -> Term {
        match (self.node(term), sign) {
            (Node::Unknown(_) | Node::Entry(..) | Node::State(..), Sign::Signed)
                if is_unwrapped =>
            {
                self.unary(Unary::Read(sign), term)
            }
            _ => term,
        }
    }

    fn signed_division(&mut self, binary: Binary, a: Term, b: Term) -> Term {
        let zero = self.number(0);
        let is_negative = |this: &mut Self, x| this.operate(Operator::Less(Sign::Signed), x, zero);
        let flip = |this: &mut Self, x, like| {
            let (negative, negated) = (is_negative(this, like), this.negate(x));
            this.select(negative, negated, x)
        };
        let [a, b] = [a, b].map(|it| self.unary(Unary::Read(Sign::Signed), it));
        let (x, y) = (flip(self, a, a), flip(self, b, b));
        if binary == Binary::Divide {
            let quotient = self.operate(Operator::Divide, x, y);
            let quotient = flip(self, quotient, a);
            return flip(self, quotient, b);
        }
        let size = self.operate(Operator::Remainder, x, y);
        let remainder = flip(self, size, a);
        if binary == Binary::Remainder {
            return remainder;
        }
        let signs = (is_negative(self, a), is_negative(self, b));
        let alike = self.operate(Operator::Equal, signs.0, signs.1);
        let is_whole = self.not(size);
        let stays = self.or(alike, is_whole);
        let moved = self.operate(Operator::Add, remainder, b);
        self.select(stays, remainder, moved)
    }

    /// `0 - a`.
    pub fn negate(&mut self, a: Term) -> Term {
        let zero = self.number(0);
        self.operate(Operator::Subtract, zero, a)
    }

    /// `a` with each bit flipped.
    pub fn complement(&mut self, a: Term) -> Term {
        let ones = self.number(-1);
        self.operate(Operator::Xor, a, ones)
    }

    fn operate(&mut self, operator: Operator, a: Term, b: Term) -> Term {
        match (operator, self.constant(a), self.constant(b)) {
            (_, Some(x), Some(y)) if let Ok(n) = operator.apply(x.into(), y.into()).try_into() => {
                self.number(n)
            }
            (Operator::Add, Some(0), _) | (Operator::Multiply, Some(1), _) => b,
            (Operator::Add | Operator::Subtract, _, Some(0)) => a,
            (Operator::Multiply, _, Some(1)) => a,
            (Operator::Multiply, Some(0), _) | (Operator::Multiply, _, Some(0)) => self.number(0),
            (Operator::Equal, ..) if a == b => self.number(1),
            _ => self.make(Node::Binary(operator, a, b)),
        }
    }

    /// An operation on one operand.
    pub fn unary(&mut self, unary: Unary, a: Term) -> Term {
        if let (Unary::Read(sign), Node::Unknown(range)) = (unary, self.node(a))
            && range.is_within(sign.range())
        {
            return a;
        }
        match self.constant(a).map(|it| unary.apply(it.into()).try_into()) {
            Some(Ok(number)) => self.number(number),
            _ => self.make(Node::Unary(unary, a)),
        }
    }

    /// `then` if `condition` holds, and else `otherwise`.
    pub fn select(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match self.constant(condition) {
            Some(0) => otherwise,
            None if then != otherwise => self.make(Node::Select(condition, then, otherwise)),
            _ => then,
        }
    }

    /// Whether both hold.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        match (self.constant(a), self.constant(b)) {
            (Some(0), _) | (_, Some(0)) => self.number(0),
            (Some(_), _) => self.truth(b),
            (_, Some(_)) => self.truth(a),
            _ => self.make(Node::And(a, b)),
        }
    }

    /// Whether either holds.
    pub fn or(&mut self, a: Term, b: Term) -> Term {
        match (self.constant(a), self.constant(b)) {
            (Some(0), _) => self.truth(b),
            (_, Some(0)) => self.truth(a),
            (Some(_), _) | (_, Some(_)) => self.number(1),
            _ => self.make(Node::Or(a, b)),
        }
    }

    /// Whether `a` is 0.
    pub fn not(&mut self, a: Term) -> Term {
        match self.node(a) {
            Node::Number(number) => self.number((number == 0).into()),
            Node::Not(inner) if self.is_condition(inner) => inner,
            _ => self.make(Node::Not(a)),
        }
    }

    /// 1 if `a` holds, and else 0.
    fn truth(&mut self, a: Term) -> Term {
        if self.is_condition(a) {
            return a;
        }
        let fails = self.not(a);
        self.not(fails)
    }

    /// Whether its form makes `term` 0 or 1.
    pub(crate) fn is_condition(&self, term: Term) -> bool {
        matches!(
            self.node(term),
            Node::And(..)
                | Node::Or(..)
                | Node::Not(_)
                | Node::Always(..)
                | Node::Binary(Operator::Equal | Operator::Less(_), ..)
                | Node::Unary(Unary::Fits(_) | Unary::AtLeast(_) | Unary::AtMost(_), _)
        )
    }

    fn constant(&self, term: Term) -> Option<i32> {
        match self.node(term) {
            Node::Number(number) => Some(number),
            _ => None,
        }
    }

    fn make(&mut self, node: Node) -> Term {
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let term = self.add(node);
        self.known.insert(node, term);
        term
    }

    fn add(&mut self, node: Node) -> Term {
        let mut new = Stored {
            node,
            depth: 0,
            is_open: matches!(node, Node::Parameter(_)),
            has_first: matches!(node, Node::First(_)),
        };
        let operands = self.operands(node).into_iter().map(|it| (it, true));
        let body = node
            .as_loop()
            .into_iter()
            .flat_map(|it| self.items(it.body).iter());
        for (part, is_outside) in operands.chain(body.map(|&it| (it, false))) {
            let part = self.nodes[part.index()];
            new.depth = new.depth.max(part.depth + 1);
            new.is_open |= part.is_open && is_outside;
            new.has_first |= part.has_first;
        }
        self.nodes.push(new);
        Term(self.nodes.len() as u32 - 1)
    }
}
