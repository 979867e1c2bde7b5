//! Terms as trees, with a meaning of their own.

use std::ops;

use shadelog_solver::{Answer, Binary, Sign, Solver, Term, Terms, Unary};

pub const STEPS: u32 = 600_000;

#[derive(Clone, Debug)]
pub enum E {
    Number(i32),
    Unknown(usize),
    Entry(Box<E>),
    Binary(Binary, Sign, Box<[E; 2]>),
    Unary(Unary, Box<E>),
    Select(Box<[E; 3]>),
    And(Box<[E; 2]>),
    Or(Box<[E; 2]>),
    Not(Box<E>),
}

/// What evaluation takes the table to hold.
fn table(index: u32) -> u32 {
    index.wrapping_mul(7) % 5
}

impl E {
    pub fn term(&self, terms: &mut Terms, unknowns: &[Term]) -> Term {
        let mut all = |parts: &[E]| Vec::from_iter(parts.iter().map(|it| it.term(terms, unknowns)));
        let t = match self {
            E::Number(_) | E::Unknown(_) => Vec::new(),
            E::Entry(a) | E::Unary(_, a) | E::Not(a) => all(std::slice::from_ref(a)),
            E::Binary(.., parts) | E::And(parts) | E::Or(parts) => all(&parts[..]),
            E::Select(parts) => all(&parts[..]),
        };
        match *self {
            E::Number(number) => terms.number(number),
            E::Unknown(index) => unknowns[index],
            E::Entry(_) => terms.entry(0, &t),
            E::Binary(binary, sign, _) => terms.binary(binary, sign, t[0], t[1]),
            E::Unary(unary, _) => terms.unary(unary, t[0]),
            E::Select(_) => terms.select(t[0], t[1], t[2]),
            E::And(_) => terms.and(t[0], t[1]),
            E::Or(_) => terms.or(t[0], t[1]),
            E::Not(_) => terms.not(t[0]),
        }
    }

    pub fn value(&self, unknowns: &[u32]) -> u32 {
        let value = |it: &E| it.value(unknowns);
        match self {
            E::Number(number) => number.cast_unsigned(),
            E::Unknown(index) => unknowns[*index],
            E::Entry(index) => table(value(index)),
            E::Binary(binary, sign, parts) => {
                apply(*binary, *sign, value(&parts[0]), value(&parts[1]))
            }
            E::Unary(unary, a) => match (unary, value(a)) {
                (Unary::CountOnes, a) => a.count_ones(),
                (Unary::LeadingZeros, a) => a.leading_zeros(),
                (Unary::TrailingZeros, a) => a.trailing_zeros(),
                (Unary::ReverseBits, a) => a.reverse_bits(),
                (Unary::Read(_), a) => a,
                _ => panic!("{unary:?} has tests of its own"),
            },
            E::Select(parts) => value(&parts[if value(&parts[0]) != 0 { 1 } else { 2 }]),
            E::And(parts) => parts.iter().all(|it| value(it) != 0).into(),
            E::Or(parts) => parts.iter().any(|it| value(it) != 0).into(),
            E::Not(a) => (value(a) == 0).into(),
        }
    }

    pub fn with(&self, binary: Binary, other: impl Into<E>) -> E {
        E::Binary(
            binary,
            Sign::Unsigned,
            Box::new([self.clone(), other.into()]),
        )
    }

    pub fn signed(&self, binary: Binary, other: impl Into<E>) -> E {
        E::Binary(binary, Sign::Signed, Box::new([self.clone(), other.into()]))
    }

    pub fn is(&self, other: impl Into<E>) -> E {
        self.with(Binary::Equal, other)
    }

    pub fn is_not(&self, other: impl Into<E>) -> E {
        self.with(Binary::NotEqual, other)
    }

    pub fn below(&self, other: impl Into<E>) -> E {
        self.with(Binary::Less, other)
    }

    pub fn fits(&self) -> E {
        E::Unary(Unary::Fits(Sign::Unsigned), Box::new(self.clone()))
    }
}

pub fn all(parts: impl IntoIterator<Item = E>) -> E {
    (parts.into_iter()).fold(E::Number(1), |a, b| E::And(Box::new([a, b])))
}

pub fn any(parts: impl IntoIterator<Item = E>) -> E {
    (parts.into_iter()).fold(E::Number(0), |a, b| E::Or(Box::new([a, b])))
}

fn apply(binary: Binary, sign: Sign, a: u32, b: u32) -> u32 {
    let [x, y] = [a, b].map(|bits| match sign {
        Sign::Unsigned => i64::from(bits),
        Sign::Signed => bits.cast_signed().into(),
    });
    let result = match binary {
        Binary::Add => x + y,
        Binary::Subtract => x - y,
        Binary::Multiply => x.wrapping_mul(y),
        Binary::Divide => x.checked_div(y).unwrap_or(x),
        Binary::Remainder => x.checked_rem(y).unwrap_or(0),
        Binary::Modulo => x.checked_rem(y).map_or(0, |rest| (rest + y) % y),
        Binary::And => x & y,
        Binary::Or => x | y,
        Binary::Xor => x ^ y,
        Binary::ShiftLeft => x << (b % 32),
        Binary::ShiftRight => x >> (b % 32),
        Binary::Min => x.min(y),
        Binary::Max => x.max(y),
        Binary::Equal => (x == y).into(),
        Binary::NotEqual => (x != y).into(),
        Binary::Less => (x < y).into(),
        Binary::LessEqual => (x <= y).into(),
        Binary::Greater => (x > y).into(),
        Binary::GreaterEqual => (x >= y).into(),
    };
    result as u32
}

/// The answer for unknowns with these ranges, and their values if it has any.
pub fn solve(condition: &E, ranges: &[(i32, i32)]) -> (Answer, Vec<u32>) {
    let mut solver = Solver::default();
    let unknowns = Vec::from_iter(ranges.iter().map(|it| solver.terms.unknown(it.0, it.1)));
    let term = condition.term(&mut solver.terms, &unknowns);
    let solved = solver.solve(term, STEPS);
    let values = match &solved.answer {
        Answer::Possible(witness) => (unknowns.iter())
            .map(|&it| solver.value(witness, it, STEPS).unwrap())
            .collect(),
        _ => Vec::new(),
    };
    (solved.answer, values)
}

impl From<i32> for E {
    fn from(number: i32) -> Self {
        Self::Number(number)
    }
}

impl From<&E> for E {
    fn from(other: &E) -> Self {
        other.clone()
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $binary:ident),*) => {$(
        impl<T: Into<E>> ops::$name<T> for &E {
            type Output = E;
            fn $method(self, other: T) -> E {
                self.with(Binary::$binary, other)
            }
        }
        impl<T: Into<E>> ops::$name<T> for E {
            type Output = E;
            fn $method(self, other: T) -> E {
                self.with(Binary::$binary, other)
            }
        }
    )*};
}

operators!(
    Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder,
    BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Shl shl ShiftLeft, Shr shr ShiftRight
);
