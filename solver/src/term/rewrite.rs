//! Goes through the operands of terms.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::{List, Loop, Node, Term, Terms};

pub type Operands = SmallVec<[Term; 4]>;

impl Terms {
    /// Those of a loop are its inputs and its bounds. Its body is closed.
    pub(crate) fn operands(&self, node: Node) -> Operands {
        let listed =
            |list: List, more: &[Term]| self.items(list).iter().chain(more).copied().collect();
        match node {
            Node::Number(_) | Node::Unknown(_) | Node::Parameter(_) => Operands::new(),
            Node::Unary(_, a) | Node::Not(a) => smallvec![a],
            Node::Binary(_, a, b) | Node::And(a, b) | Node::Or(a, b) => smallvec![a, b],
            Node::Select(condition, a, b) => smallvec![condition, a, b],
            Node::Entry(_, indices) => listed(indices, &[]),
            Node::Always(of, from, end) => listed(of.inputs, &[from, end]),
            Node::First(of) => listed(of.inputs, &[]),
            Node::State(of, rounds) => listed(of.inputs, &[rounds]),
        }
    }

    /// `term`, with other operands.
    pub(super) fn rebuild(&mut self, term: Term, new: &[Term]) -> Term {
        let node = self.node(term);
        let mut taking = |of: Loop, inputs| Loop {
            inputs: self.list(inputs),
            ..of
        };
        match (node, new) {
            (Node::Always(of, ..), &[ref inputs @ .., from, end]) => {
                let of = taking(of, inputs);
                self.make_always(of, from, end)
            }
            (Node::First(of), inputs) => {
                let of = taking(of, inputs);
                self.make(Node::First(of))
            }
            (Node::State(of, _), &[ref inputs @ .., rounds]) => {
                let of = taking(of, inputs);
                self.make(Node::State(of, rounds))
            }
            (Node::Entry(table, _), indices) => self.entry(table, indices),
            (Node::Unary(unary, _), &[a]) => self.unary(unary, a),
            (Node::Not(_), &[a]) => self.not(a),
            (Node::Binary(operator, ..), &[a, b]) => self.operate(operator, a, b),
            (Node::And(..), &[a, b]) => self.and(a, b),
            (Node::Or(..), &[a, b]) => self.or(a, b),
            (Node::Select(..), &[condition, a, b]) => self.select(condition, a, b),
            _ => term,
        }
    }

    /// `term`, with `value` in the place of `unknown`.
    pub fn substitute(&mut self, term: Term, unknown: Term, value: Term) -> Term {
        self.replace(&[term], [(unknown, value)])[0]
    }

    /// `terms`, with the second of each pair in the place of the first.
    pub(super) fn replace(
        &mut self,
        terms: &[Term],
        pairs: impl IntoIterator<Item = (Term, Term)>,
    ) -> Operands {
        let mut done = FxHashMap::from_iter(pairs);
        for term in self.above(terms, &Vec::from_iter(done.keys().copied())) {
            if !done.contains_key(&term) {
                let operands = self.operands(self.node(term));
                let new: Operands = operands
                    .iter()
                    .map(|it| *done.get(it).unwrap_or(it))
                    .collect();
                done.insert(term, self.rebuild(term, &new));
            }
        }
        terms.iter().map(|it| *done.get(it).unwrap_or(it)).collect()
    }

    /// The parts of `terms` that are among `leaves` or have one in them, operands first and in an
    /// order that only their form decides.
    pub(super) fn above(&self, terms: &[Term], leaves: &[Term]) -> Vec<Term> {
        let Some(&oldest) = leaves.iter().min() else {
            return Vec::new();
        };
        let (mut seen, mut found, mut order) =
            (FxHashSet::default(), FxHashSet::default(), Vec::new());
        let mut pending: Vec<_> = terms.iter().rev().map(|&it| (it, false)).collect();
        while let Some((term, is_leaving)) = pending.pop() {
            let operands = self.operands(self.node(term));
            if is_leaving {
                if leaves.contains(&term) || operands.iter().any(|it| found.contains(it)) {
                    found.insert(term);
                    order.push(term);
                }
            } else if term >= oldest && seen.insert(term) {
                pending.push((term, true));
                pending.extend(operands.into_iter().rev().map(|it| (it, false)));
            }
        }
        order
    }

    /// The unknowns in `term` that were made after `oldest`.
    pub fn unknowns_after(&self, term: Term, oldest: Term) -> Vec<Term> {
        let (mut pending, mut seen, mut found) = (vec![term], FxHashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            match self.node(term) {
                _ if term <= oldest || !seen.insert(term) => {}
                Node::Unknown(_) => found.push(term),
                node => pending.extend(self.operands(node)),
            }
        }
        found
    }

    /// Whether `unknown` occurs in `term`.
    pub fn mentions(&self, term: Term, unknown: Term) -> bool {
        !self.above(&[term], &[unknown]).is_empty()
    }
}
