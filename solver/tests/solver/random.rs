//! Random conditions, whose truth is known by trying values.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use shadelog_solver::{Answer, Binary::*, Sign, Unary};

use crate::expression::{E, all, solve};

const UNKNOWNS: usize = 3;

fn number() -> impl Strategy<Value = i32> {
    let edges = [
        -1,
        -2,
        -8,
        16,
        31,
        32,
        255,
        1 << 16,
        1 << 30,
        i32::MIN,
        i32::MAX,
        0x5bd1_e995,
    ];
    prop_oneof![5 => 0..10, 2 => select(edges.to_vec())]
}

fn sign() -> impl Strategy<Value = Sign> {
    prop_oneof![3 => Just(Sign::Unsigned), 1 => Just(Sign::Signed)]
}

pub fn expression(tables: bool) -> impl Strategy<Value = E> {
    let leaf = prop_oneof![
        number().prop_map(E::Number),
        (0..UNKNOWNS).prop_map(E::Unknown)
    ];
    leaf.prop_recursive(4, 12, 2, move |inner| {
        let binary = select(vec![
            Add, Add, Add, Subtract, Subtract, Multiply, Multiply, Multiply, Divide, Remainder, Modulo,
            And, Or, Xor, ShiftLeft, ShiftRight, Min, Max, Equal, Less,
        ]);
        let unary = select(vec![
            Unary::CountOnes, Unary::LeadingZeros, Unary::TrailingZeros, Unary::ReverseBits,
            Unary::Read(Sign::Signed),
        ]);
        let two = || [inner.clone(), inner.clone()].prop_map(Box::new);
        prop_oneof![
            24 => (binary, sign(), two()).prop_map(|(op, sign, parts)| E::Binary(op, sign, parts)),
            1 => (unary, inner.clone()).prop_map(|(op, a)| E::Unary(op, Box::new(a))),
            2 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|it| E::Select(Box::new(it))),
            1 => two().prop_map(E::And),
            1 => two().prop_map(E::Or),
            1 => inner.clone().prop_map(|it| E::Not(Box::new(it))),
            1 => inner.clone().prop_map(move |it| if tables { E::Entry(Box::new(it)) } else { it }),
        ]
    })
}

fn comparisons(tables: bool) -> impl Strategy<Value = Vec<E>> {
    let op = select(vec![
        Equal,
        Equal,
        NotEqual,
        Less,
        LessEqual,
        Greater,
        GreaterEqual,
    ]);
    let one = (op, sign(), [expression(tables), expression(tables)]);
    prop::collection::vec(
        one.prop_map(|(op, sign, it)| E::Binary(op, sign, Box::new(it))),
        1..4,
    )
}

/// `PROPTEST_CASES` runs more.
pub fn config(cases: u32) -> Config {
    Config {
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        cases: Config::default().cases.max(cases),
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn small_ranges_agree_with_trying_every_value(
        parts in comparisons(false),
        starts in [number(), number(), number()],
        widths in [0..12, 0..8, 0..5],
    ) {
        let condition = all(parts);
        let ranges = [0, 1, 2].map(|at| (starts[at], starts[at].wrapping_add(widths[at])));
        let mut points = (0..12 * 8 * 5).map(|it| [it % 12, it / 12 % 8, it / 96]).map(|steps| {
            [0, 1, 2].map(|at| starts[at].wrapping_add(widths[at].min(steps[at])).cast_unsigned())
        });
        match solve(&condition, &ranges) {
            (Answer::Impossible(_), ..) => {
                prop_assert_eq!(points.find(|it| condition.value(it) != 0), None);
            }
            (Answer::Possible(_), values) => {
                prop_assert!(points.any(|it| it == values[..]), "{values:?} is out of range");
                prop_assert_ne!(condition.value(&values), 0);
            }
            (Answer::Undecided(_), ..) => {}
        }
    }

    #[test]
    fn what_holds_somewhere_in_a_wide_range_is_not_impossible(
        parts in comparisons(true),
        pinned in expression(true),
        point in (number(), number(), 0..1000),
        first in select(vec![(0, -1), (i32::MIN, i32::MAX)]),
    ) {
        let point = <[i32; 3]>::from(point).map(i32::cast_unsigned);
        let ranges = [first, (0, -1), (0, 1023)];
        let true_there = |it: E| if it.value(&point) != 0 { it } else { E::Not(Box::new(it)) };
        let pinned = pinned.is(pinned.value(&point).cast_signed());
        let (answer, _) = solve(&all(parts.into_iter().map(true_there).chain([pinned])), &ranges);
        prop_assert!(!matches!(answer, Answer::Impossible(_)));
    }
}
