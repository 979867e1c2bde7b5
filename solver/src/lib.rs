//! Decides whether a condition on 32-bit integers can hold.
//!
//! ```
//! use shadelog_solver::{Answer, Binary, Sign, Solver};
//!
//! let mut solver = Solver::default();
//! let terms = &mut solver.terms;
//! let (x, y, one) = (terms.unknown(0, 63), terms.unknown(0, 63), terms.number(1));
//! let even = terms.binary(Binary::Add, Sign::Unsigned, x, x);
//! let odd = terms.binary(Binary::Or, Sign::Unsigned, y, one);
//! let meet = terms.binary(Binary::Equal, Sign::Unsigned, even, odd);
//! assert!(matches!(solver.solve(meet, 10_000).answer, Answer::Impossible(_)));
//! ```
//!
//! Each layer calls the next:
//!
//! | Module | Does |
//! |---|---|
//! | `cases` | Tries each value of a small term that keeps the rest from being linear |
//! | `lower` | Restates terms over unbounded integers. What is not linear becomes an atom that may be anything in its range |
//! | `search` | Splits the disjunctions and `lemmas` that a solution breaks |
//! | `system` | Solves linear constraints on integers, by elimination |
//!
//! Every step keeps or adds solutions, so none is lost; and one counts only once `evaluate` has
//! found that the terms hold for it.

mod cases;
mod evaluate;
mod lemmas;
mod linear;
mod lower;
mod operator;
mod search;
mod system;
mod term;

use std::fmt;

pub use evaluate::Witness;
pub use operator::{Binary, Sign, Trend, Unary};
pub use term::{Carried, Term, Terms};

/// The levels that a term may have, so that every pass may recurse.
pub const DEPTH: u32 = 600;

/// Terms, and the room to decide them in.
#[derive(Default)]
pub struct Solver {
    /// The terms that it can be asked about.
    pub terms: Terms,
    memo: evaluate::Memo,
}

/// An answer, and what it cost.
pub struct Solved {
    /// The answer.
    pub answer: Answer,
    /// The steps taken.
    pub steps: u32,
}

/// Whether a condition can hold.
#[derive(Clone, Debug)]
pub enum Answer {
    /// For no values.
    Impossible(Proof),
    /// For these.
    Possible(Witness),
    /// Neither was shown.
    Undecided(Obstacle),
}

/// The furthest that a proof had to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    /// The ranges of the terms.
    Ranges,
    /// Linear arithmetic on integers.
    Linear,
    /// That a multiple of `s` is 0, or at least `s` away from it.
    Stride,
    /// Each value of a small term.
    Enumeration,
}

/// What kept a condition from being decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The limit on steps, or on depth.
    Limit,
    /// An operation that is not linear, on values that are too many to try.
    Nonlinear,
}

impl Solver {
    /// Whether some values of the unknowns make `condition` other than 0. It gives up after about
    /// `steps`, each of which takes as long as a hash look-up.
    pub fn solve(&mut self, condition: Term, steps: u32) -> Solved {
        let mut budget = Budget(steps.into());
        let answer = match self.terms.depth(condition) > DEPTH {
            true => Answer::Undecided(Obstacle::Limit),
            false => cases::decide(self, condition, &mut budget),
        };
        let steps = (i64::from(steps) - budget.0) as u32;
        Solved { answer, steps }
    }

    /// What `term` is in `witness`, unless that takes more than `steps`.
    pub fn value(&mut self, witness: &Witness, term: Term, steps: u32) -> Option<u32> {
        if self.terms.depth(term) > DEPTH {
            return None;
        }
        evaluate::Evaluator::total(self, witness, &mut Budget(steps.into())).bits(term)
    }
}

/// The steps that are left.
struct Budget(i64);

impl Budget {
    fn spend(&mut self, steps: usize) {
        self.0 -= steps as i64;
    }

    fn is_spent(&self) -> bool {
        self.0 < 0
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Ranges => "the ranges of the values rule it out",
            Self::Linear => "no whole numbers solve its linear conditions",
            Self::Stride => "`a * s + i` differs for each `a` and `i` while `i < s`",
            Self::Enumeration => "it fails for each value of its small terms",
        })
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Limit => "the solver reached its limit",
            Self::Nonlinear => "the arithmetic is not linear, and has too many values to try",
        })
    }
}
