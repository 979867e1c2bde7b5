//! Works terms out for given values.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::term::{List, Loop, Node, Term, Terms};
use crate::{Budget, Solver};

/// The most rounds of a loop that are run.
const ROUNDS: u32 = 1 << 12;
/// The most that are run while their results are not known.
const EARLY: u32 = 66;

/// A table, and indices into it.
type Key = (u32, SmallVec<[u32; 4]>);

/// Values that make a condition hold. What it does not name is as near to 0 as it can be.
#[derive(Clone, Debug, Default)]
pub struct Witness {
    /// Exact values.
    pub(crate) terms: Vec<(Term, i64)>,
    pub(crate) entries: FxHashMap<Key, u32>,
}

/// The values found so far, each with the epoch in which it holds.
#[derive(Default)]
pub struct Memo {
    slots: Vec<(u64, Option<i128>)>,
    epochs: u64,
}

/// One round of a loop.
#[derive(Default)]
struct Frame {
    epoch: u64,
    parameters: Vec<Option<i128>>,
}

/// What came of looking for a round in which an `Always` fails, or a `First` is reached.
#[derive(Default)]
pub struct Scan {
    pub found: Option<u32>,
    /// Whether no round before it, or no round at all, was left open.
    is_sure: bool,
}

pub struct Evaluator<'a> {
    terms: &'a Terms,
    memo: &'a mut Memo,
    /// `None` leaves open all that is not given.
    entries: Option<&'a FxHashMap<Key, u32>>,
    epoch: u64,
    frame: Frame,
    budget: &'a mut Budget,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn total(
        solver: &'a mut Solver,
        witness: &'a Witness,
        budget: &'a mut Budget,
    ) -> Self {
        Self {
            entries: Some(&witness.entries),
            ..Self::partial(solver, &witness.terms, budget)
        }
    }

    /// Finds only what follows from the values of some terms.
    pub(crate) fn partial(
        solver: &'a mut Solver,
        given: &[(Term, i64)],
        budget: &'a mut Budget,
    ) -> Self {
        let Solver { terms, memo } = solver;
        memo.slots.resize(terms.len(), (0, None));
        memo.epochs += 1;
        budget.spend(given.len());
        for &(term, value) in given {
            memo.slots[term.index()] = (memo.epochs, Some(value.into()));
        }
        Self {
            terms,
            epoch: memo.epochs,
            memo,
            entries: None,
            frame: Frame::default(),
            budget,
        }
    }

    pub fn bits(&mut self, term: Term) -> Option<u32> {
        self.exact(term).map(|value| value as u32)
    }

    pub fn holds(&mut self, term: Term) -> Option<bool> {
        self.bits(term).map(|bits| bits != 0)
    }

    pub fn key(&mut self, table: u32, indices: List) -> Option<Key> {
        let indices = self.terms.items(indices).iter().map(|&it| self.bits(it));
        Some((table, indices.collect::<Option<_>>()?))
    }

    fn exact(&mut self, term: Term) -> Option<i128> {
        let now = if self.terms.is_open(term) {
            self.frame.epoch
        } else {
            self.epoch
        };
        let (epoch, known) = self.memo.slots[term.index()];
        if epoch == now {
            return known;
        }
        self.budget.spend(1);
        let value = self.compute(term);
        self.memo.slots[term.index()] = (now, value);
        value
    }

    fn compute(&mut self, term: Term) -> Option<i128> {
        Some(match self.terms.node(term) {
            Node::Number(number) => number.into(),
            Node::Unknown(range) => self.entries.map(|_| range.nearest_zero())?.into(),
            Node::Parameter(at) => self.frame.parameters[at as usize]?,
            Node::Entry(table, indices) => {
                let entry = self.entries?.get(&self.key(table, indices)?);
                entry.copied().unwrap_or(0).into()
            }
            Node::Binary(operator, a, b) => match (self.exact(a), self.exact(b)) {
                (Some(a), Some(b)) => operator.apply(a, b),
                (_, b) => operator.apply_to_any(b?)?,
            },
            // A term that is given may stand for one of which only the bits are known.
            Node::Unary(test, _) if test.allowed().is_some() && self.entries.is_none() => {
                return None;
            }
            Node::Unary(unary, a) => unary.apply(self.exact(a)?),
            Node::Select(condition, then, otherwise) => match self.holds(condition)? {
                true => self.exact(then)?,
                false => self.exact(otherwise)?,
            },
            Node::And(a, b) => (!self.either_is(false, a, b)?).into(),
            Node::Or(a, b) => self.either_is(true, a, b)?.into(),
            Node::Not(a) => (!self.holds(a)?).into(),
            Node::Always(..) => match self.scan(term) {
                Scan { found: Some(_), .. } => 0,
                Scan { is_sure, .. } => is_sure.then_some(1)?,
            },
            Node::First(_) => Some(self.scan(term)).filter(|it| it.is_sure)?.found?.into(),
            Node::State(of, rounds) => (self.state(of, rounds)? as u32).into(),
        })
    }

    fn either_is(&mut self, wanted: bool, a: Term, b: Term) -> Option<bool> {
        let first = self.holds(a);
        if first == Some(wanted) || self.holds(b)? == wanted {
            return Some(true);
        }
        first.map(|_| false)
    }

    pub fn scan(&mut self, term: Term) -> Scan {
        match self.terms.node(term) {
            Node::Always(of, from, end)
                if let Some((from, end)) = self.bits(from).zip(self.bits(end)) =>
            {
                self.seek(of, false, from, end)
            }
            Node::First(of) => self.seek(of, true, 0, u32::MAX),
            _ => Scan::default(),
        }
    }

    /// An early round in which an `Always` would fail, or by which a `First` is reached.
    pub fn failing_early(&mut self, term: Term) -> Option<u32> {
        let node = self.terms.node(term);
        self.seek(node.as_loop()?, matches!(node, Node::First(_)), 0, EARLY)
            .found
    }

    fn seek(&mut self, of: Loop, wanted: bool, from: u32, end: u32) -> Scan {
        let condition = self.terms.items(of.body)[0];
        self.inside(of, |this| {
            let mut is_sure = true;
            for round in from..end {
                if round - from >= if is_sure { ROUNDS } else { EARLY } || !this.enter(round) {
                    return Scan::default();
                }
                match this.holds(condition) {
                    Some(holds) if holds == wanted => {
                        return Scan {
                            found: Some(round),
                            is_sure,
                        };
                    }
                    Some(_) => {}
                    None if !is_sure => {}
                    // What is open in a late round too depends on what is not given.
                    None if this.enter(round.saturating_add(EARLY))
                        && this.holds(condition).is_some() =>
                    {
                        is_sure = false
                    }
                    None => return Scan::default(),
                }
            }
            Scan {
                found: None,
                is_sure,
            }
        })
    }

    fn state(&mut self, of: Loop, rounds: Term) -> Option<i128> {
        let rounds = self.bits(rounds).filter(|&it| it <= ROUNDS)?;
        let body = self.terms.items(of.body);
        self.inside(of, |this| {
            for round in 0..rounds {
                this.enter(round).then_some(())?;
                let next: SmallVec<[_; 4]> = body.iter().map(|&it| this.exact(it)).collect();
                next.iter().any(Option::is_some).then_some(())?;
                this.frame.parameters[1..=next.len()].copy_from_slice(&next);
            }
            this.frame.parameters[1]
        })
    }

    fn inside<T>(&mut self, of: Loop, run: impl FnOnce(&mut Self) -> T) -> T {
        let inputs = self.terms.items(of.inputs).iter().map(|&it| self.exact(it));
        let parameters = std::iter::once(None).chain(inputs).collect();
        let outer = std::mem::replace(
            &mut self.frame,
            Frame {
                epoch: 0,
                parameters,
            },
        );
        let result = run(self);
        self.frame = outer;
        result
    }

    /// Starts a round, unless the budget is spent.
    fn enter(&mut self, round: u32) -> bool {
        self.memo.epochs += 1;
        (self.frame.epoch, self.frame.parameters[0]) = (self.memo.epochs, Some(round.into()));
        self.budget.spend(1);
        !self.budget.is_spent()
    }
}
