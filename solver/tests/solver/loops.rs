//! Variables of loops, against running the loops.

use proptest::prelude::*;
use proptest::sample::select;
use shadelog_solver::{Answer, Binary, Carried, Sign, Solver, Term};

use crate::expression::{E, STEPS, all};
use crate::random::{config, expression};

const X: E = E::Unknown(0);
const Y: E = E::Unknown(1);
/// What the host gives.
const N: E = E::Unknown(2);

/// A loop over `X` and `Y`.
#[derive(Clone, Debug)]
struct Loop {
    starts: [E; 2],
    nexts: [E; 2],
    test: E,
}

/// A loop's terms.
struct Stated {
    /// `X`, `Y` and `N`, in the round `any`.
    values: [Term; 3],
    any: Term,
    test: Term,
}

impl Loop {
    fn counting(start: impl Into<E>, test: E, next: E) -> Self {
        let (starts, nexts) = ([start.into(), 0.into()], [next, Y]);
        Self {
            starts,
            nexts,
            test,
        }
    }

    fn state(&self, solver: &mut Solver, n: Term) -> Stated {
        let terms = &mut solver.terms;
        let [any, x, y] = [(); 3].map(|()| terms.unknown(0, -1));
        let [first, second] = [0, 1].map(|at| Carried {
            variable: [x, y][at],
            start: self.starts[at].term(terms, &[n; 3]),
            next: self.nexts[at].term(terms, &[x, y, n]),
        });
        let [x, y] = [vec![first, second], vec![second, first]].map(|it| terms.recurrence(any, it));
        let (values, test) = ([x, y, n], self.test.term(terms, &[x, y, n]));
        Stated { values, any, test }
    }

    /// Whether `condition` can hold in a round that is reached, or else once the loop has ended.
    fn ask(&self, range: (i32, i32), condition: &E, is_after: bool) -> Answer {
        let mut solver = Solver::default();
        let n = solver.terms.unknown(range.0, range.1);
        let Stated { values, any, test } = self.state(&mut solver, n);
        let terms = &mut solver.terms;
        let (zero, exit) = (terms.number(0), terms.not(test));
        let round = if is_after {
            terms.first(any, exit)
        } else {
            terms.unknown(0, i32::MAX)
        };
        let reached = terms.always(any, zero, round, test);
        let condition = condition.term(terms, &values);
        let condition = if is_after {
            condition
        } else {
            terms.and(test, condition)
        };
        let now = terms.substitute(condition, any, round);
        let question = terms.and(reached, now);
        solver.solve(question, STEPS).answer
    }

    /// `X`, `Y` and `N` in each round.
    fn run(&self, n: u32) -> impl Iterator<Item = [u32; 3]> {
        let start = [
            self.starts[0].value(&[n; 3]),
            self.starts[1].value(&[n; 3]),
            n,
        ];
        std::iter::successors(Some(start), move |now| {
            Some([self.nexts[0].value(now), self.nexts[1].value(now), n])
        })
    }

    #[track_caller]
    fn can(&self, condition: E, is_after: bool) -> bool {
        let answer = self.ask((0, -1), &condition, is_after);
        assert!(!matches!(answer, Answer::Undecided(_)), "{answer:?}");
        matches!(answer, Answer::Possible(_))
    }
}

#[test]
fn counters_keep_their_stride() {
    let rising = Loop::counting(3, X.below(N), X + 64);
    assert!(rising.can(X.is(3 + 64 * 40), false));
    assert!(!rising.can((X % 64).is_not(3), false));
    assert!(!rising.can(all([N.is(100), X.is_not(131)]), true));
    let falling = Loop::counting(N, E::Number(0).below(X), X - 1);
    assert!(!falling.can(N.below(X), false));
    let signed = Loop::counting(-4, X.signed(Binary::Less, N), X.signed(Binary::Add, 1));
    assert!(signed.can(X.is(-1), false));
    assert!(!signed.can(X.signed(Binary::Less, -4), false));
}

#[test]
fn a_counter_may_fall_from_the_greatest_numbers() {
    for start in [E::Number(-1) - (N & 7), (N & 7) - 8] {
        let falling = Loop::counting(start, X.is_not(0), X - 1);
        assert!(falling.can(X.is(-20), false));
    }
}

#[test]
fn halving_and_doubling_end() {
    let is_power = || (X & (X - 1)).is(0);
    for next in [X >> 1, X / 2, X.signed(Binary::Divide, 2)] {
        let halving = Loop::counting(128, E::Number(0).below(X), next);
        assert!(halving.can(X.is(4), false));
        assert!(!halving.can(is_power().is(0), false));
    }
    for next in [X << 1, X * 2, X + X] {
        let doubling = Loop::counting(1, X.below(N), next);
        assert!(doubling.can(X.is(1 << 20), false));
        assert!(!doubling.can(X.is(0), false));
        assert!(!doubling.can(is_power().is(0), false));
    }
}

#[test]
fn other_loops_are_run_while_they_are_short() {
    let tripling = Loop::counting(1, X.below(1000), X * 3);
    assert!(tripling.can(X.is(243), false));
    assert!(!tripling.can((X % 2).is(0), false));
    assert!(!tripling.can(X.is_not(2187), true));
}

#[test]
fn swapped_variables_repeat() {
    let (starts, nexts) = ([0.into(), 64.into()], [Y, X]);
    let swapping = Loop {
        starts,
        nexts,
        test: N,
    };
    assert!(swapping.can(X.is(64), false));
    assert!(!swapping.can((X + Y).is_not(64), false));
}

fn any_loop() -> impl Strategy<Value = Loop> {
    let usual = |v: E| {
        let signed = [
            Binary::Add,
            Binary::Divide,
            Binary::ShiftRight,
            Binary::Multiply,
        ]
        .map(|it| v.signed(it, 2));
        let plain = [
            &v + 3,
            &v - 1,
            &v + N,
            &v * 4,
            &v >> 1,
            &v >> N,
            &v << N,
            &v / 4,
            &v ^ 1,
            &v + X,
            X,
            Y,
            N,
        ];
        prop_oneof![3 => select([&signed[..], &plain].concat()), 1 => expression(false)]
    };
    let start = || {
        select(vec![
            0.into(),
            1.into(),
            40.into(),
            (-7).into(),
            N,
            N * 5 + 1,
        ])
    };
    ([start(), start()], usual(X), usual(Y)).prop_map(|(starts, x, y)| Loop {
        starts,
        nexts: [x, y],
        test: 1.into(),
    })
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn a_variable_has_the_value_that_running_gives(it in any_loop(), n in 0..6, round in 0..40) {
        let ran = it.run(n as u32).nth(round as usize).unwrap();
        let mut solver = Solver::default();
        let host = solver.terms.unknown(0, 5);
        let Stated { values, any, .. } = it.state(&mut solver, host);
        let terms = &mut solver.terms;
        let mut is = |term, number| {
            let number = terms.number(number);
            terms.binary(Binary::Equal, Sign::Unsigned, term, number)
        };
        let [when, given, right] = [is(any, round), is(host, n), is(values[0], ran[0].cast_signed())];
        let (known, wrong) = (terms.and(when, given), terms.not(right));
        let [right, wrong] = [right, wrong].map(|it| terms.and(known, it));
        prop_assert!(!matches!(solver.solve(right, STEPS).answer, Answer::Impossible(_)));
        prop_assert!(!matches!(solver.solve(wrong, STEPS).answer, Answer::Possible(_)));
    }

    #[test]
    fn what_holds_in_a_round_is_not_impossible(mut it in any_loop(), limit in 1..30, condition in expression(false)) {
        (it.starts[1], it.nexts[1], it.test) = (0.into(), Y + 1, Y.below(N + limit));
        for is_after in [false, true] {
            let mut rounds = (0..4).flat_map(|n| {
                let end = (n + limit as u32) as usize;
                it.run(n).take(end + usize::from(is_after)).skip(if is_after { end } else { 0 })
            });
            let holds = rounds.any(|now| condition.value(&now) != 0);
            match it.ask((0, 3), &condition, is_after) {
                Answer::Impossible(_) => prop_assert!(!holds),
                Answer::Possible(_) => prop_assert!(holds),
                Answer::Undecided(_) => {}
            }
        }
    }
}
