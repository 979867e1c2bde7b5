//! Terms that speak of many rounds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rewrite::Operands;
use super::{List, Node, Term, Terms};
use crate::operator::{Binary, Operator, Sign, Trend, Unary};

/// A body that takes all it uses as inputs, so that loops of one form are one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    pub body: List,
    pub inputs: List,
}

impl Node {
    pub(crate) fn as_loop(self) -> Option<Loop> {
        match self {
            Self::Always(of, ..) | Self::First(of) | Self::State(of, _) => Some(of),
            _ => None,
        }
    }
}

impl Terms {
    /// Whether `condition` holds for each value of the unknown `round` from `from` to before `end`.
    /// Proofs take it that a counter which it compares has not wrapped by then.
    pub fn always(&mut self, round: Term, from: Term, end: Term, condition: Term) -> Term {
        let of = self.close(&[condition], &[round], &[]);
        let [from, end] = [from, end].map(|it| self.unary(Unary::Read(Sign::Unsigned), it));
        self.make_always(of, from, end)
    }

    pub(super) fn make_always(&mut self, of: Loop, from: Term, end: Term) -> Term {
        let holds = self
            .constant(self.items(of.body)[0])
            .is_some_and(|it| it != 0);
        match holds || from == end || self.constant(end) == Some(0) {
            true => self.number(1),
            false => self.make(Node::Always(of, from, end)),
        }
    }

    /// The least value of the unknown `round` for which `condition` holds. Proofs take it that there
    /// is one.
    pub fn first(&mut self, round: Term, condition: Term) -> Term {
        let of = self.close(&[condition], &[round], &[]);
        self.make(Node::First(of))
    }

    /// Makes the unknowns `bound` the first parameters of `body`, and what it has without them the
    /// rest. All but the first of them begin as `starts`.
    pub(super) fn close(&mut self, body: &[Term], bound: &[Term], starts: &[Term]) -> Loop {
        let mut inputs = starts.to_vec();
        let parameters = (0..)
            .zip(bound)
            .map(|(at, &it)| (it, self.make(Node::Parameter(at))));
        let mut done = FxHashMap::from_iter(parameters);
        let mut inside = |this: &mut Self, done: &mut FxHashMap<_, _>, term: Term| {
            *done
                .entry(term)
                .or_insert_with(|| match this.constant(term) {
                    Some(_) => term,
                    None => {
                        inputs.push(term);
                        this.make(Node::Parameter(inputs.len() as u32))
                    }
                })
        };
        for term in self
            .above(body, bound)
            .into_iter()
            .filter(|it| !bound.contains(it))
        {
            let operands = self.operands(self.node(term)).into_iter();
            let new: Operands = operands.map(|it| inside(self, &mut done, it)).collect();
            done.insert(term, self.rebuild(term, &new));
        }
        let body: Operands = body.iter().map(|&it| inside(self, &mut done, it)).collect();
        Loop {
            body: self.list(&body),
            inputs: self.list(&inputs),
        }
    }

    /// The body of a loop in one round, with `state` for its first inputs.
    fn open(&mut self, of: Loop, round: Term, state: &[Term]) -> Operands {
        let (body, inputs) = (self.items(of.body).clone(), self.items(of.inputs).clone());
        let values = [&[round], state, &inputs[state.len()..]].concat();
        let pairs: Vec<_> = (0..)
            .zip(values)
            .map(|(at, it)| (self.make(Node::Parameter(at)), it))
            .collect();
        self.replace(&body, pairs)
    }

    /// A `State` after some rounds, written out, unless that is too deep.
    pub(crate) fn unroll(&mut self, of: Loop, rounds: i32) -> Option<Term> {
        let mut state = Operands::from_slice(&self.items(of.inputs)[..self.items(of.body).len()]);
        for round in 0..rounds {
            let round = self.number(round);
            state = self.open(of, round, &state);
            if state.iter().any(|&it| self.depth(it) > crate::DEPTH / 4) {
                return None;
            }
        }
        Some(state[0])
    }

    /// That an `Always` implies its condition in one round.
    pub(crate) fn instance(&mut self, always: Term, round: u32) -> Option<Term> {
        let of = self.node(always).as_loop()?;
        let at = self.number(round.cast_signed());
        let (spares, fails) = (self.spares(always, round)?, self.not(always));
        let (excused, holds) = (self.or(fails, spares), self.open(of, at, &[])[0]);
        Some(self.or(excused, holds))
    }

    /// That `round` is not among those of an `Always`.
    pub(crate) fn spares(&mut self, always: Term, round: u32) -> Option<Term> {
        let Node::Always(_, from, end) = self.node(always) else {
            return None;
        };
        let round = self.number(round.cast_signed());
        let early = self.binary(Binary::Less, Sign::Unsigned, round, from);
        let late = self.binary(Binary::LessEqual, Sign::Unsigned, end, round);
        Some(self.or(early, late))
    }

    /// The round before `round`, which is of no use if that is 0.
    pub(super) fn previous(&mut self, round: Term, in_term: Term) -> Term {
        let one = self.number(1);
        // A loop that a round of -1 is put into might not end.
        let round = match self.nodes[in_term.index()].has_first {
            true => self.operate(Operator::Max(Sign::Unsigned), round, one),
            false => round,
        };
        self.operate(Operator::Subtract, round, one)
    }

    /// What follows from an `Always`, or holds of a `First`, without a word of all rounds.
    pub(crate) fn implied(&mut self, term: Term) -> Term {
        if let Some(&known) = self.implied.get(&term) {
            return known;
        }
        let implied = match self.node(term) {
            Node::Always(of, from, end) => self.ends(of, from, end),
            Node::First(of) => {
                let holds = self.open(of, term, &[])[0];
                let fails = self.not(self.items(of.body)[0]);
                let (body, zero) = (self.list(&[fails]), self.number(0));
                let before = self.ends(Loop { body, ..of }, zero, term);
                self.and(before, holds)
            }
            _ => self.number(1),
        };
        self.implied.insert(term, implied);
        implied
    }

    /// That the body holds in the first round and in the last, and that its counters do not wrap.
    fn ends(&mut self, of: Loop, from: Term, end: Term) -> Term {
        let condition = self.items(of.body)[0];
        let last = self.previous(end, condition);
        let [first, mut later] = [from, last].map(|round| self.open(of, round, &[])[0]);
        let mut unwrapped = self.number(1);
        for (counter, trend, sign) in self.counters(condition) {
            let body = self.list(&[counter]);
            let at = |this: &mut Self, round| this.open(Loop { body, ..of }, round, &[])[0];
            if trend == Trend::Falling {
                // Its start may have wrapped, or hold a constant that is negative only with a sign.
                let zero = self.number(0);
                let [start, value] = [zero, last].map(|round| at(self, round));
                let fall = self.operate(Operator::Subtract, start, value);
                let start = self.unary(Unary::Read(sign), start);
                let value = self.operate(Operator::Subtract, start, fall);
                let stays = self.unary(Unary::AtLeast(sign), value);
                later = self.and(later, stays);
                continue;
            }
            let value = at(self, end);
            let stays = self.unary(
                if sign == Sign::Signed {
                    Unary::Fits(sign)
                } else {
                    Unary::AtMost(sign)
                },
                value,
            );
            unwrapped = self.and(unwrapped, stays);
            if trend == Trend::Doubling {
                let [zero, one, bits] = [0, 1, 32].map(|it| self.number(it));
                let [start, second] = [zero, one].map(|round| at(self, round));
                let is_still = self.operate(Operator::Equal, start, second);
                let is_short = self.operate(Operator::Less(Sign::Unsigned), end, bits);
                let stays = self.or(is_short, is_still);
                unwrapped = self.and(unwrapped, stays);
            }
        }
        let none = self.binary(Binary::LessEqual, Sign::Unsigned, end, from);
        let both = self.and(first, later);
        let holds = self.or(none, both);
        self.and(unwrapped, holds)
    }

    /// The counters that `condition` compares, alone or in sums.
    fn counters(&self, condition: Term) -> Vec<(Term, Trend, Sign)> {
        let (mut pending, mut seen, mut found) =
            (vec![condition], FxHashSet::default(), Vec::new());
        let mut met_by_zero = FxHashSet::default();
        while let Some(term) = pending.pop() {
            let node = self.node(term);
            match node {
                _ if !seen.insert(term) => continue,
                Node::Unary(Unary::Counts(trend, sign), _) => {
                    found.push((term, trend, sign));
                    continue;
                }
                Node::Binary(Operator::Equal | Operator::Less(_), a, b) => {
                    let sides = [(a, b), (b, a)].into_iter();
                    met_by_zero.extend(
                        sides
                            .filter(|it| self.constant(it.1) == Some(0))
                            .map(|it| it.0),
                    );
                }
                Node::Binary(operator, ..) if operator.is_unwrapped() => {}
                Node::Select(..) => {}
                Node::Always(..) => continue,
                _ if !self.is_condition(term) => continue,
                _ => {}
            }
            pending.extend(self.operands(node));
        }
        // A counter that doubles gets to 0 only by wrapping, so such a loop means it to.
        found.retain(|(counter, trend, _)| {
            *trend != Trend::Doubling || !met_by_zero.contains(counter)
        });
        found
    }
}
