//! Whether two of a kind can have the same index.

use shadelog_solver::{Answer, Binary, Unary};

use crate::expression::{E, all, any, solve};

const ANY: (i32, i32) = (0, -1);
const LANE: (i32, i32) = (0, 63);
const GROUP: (i32, i32) = (0, 65534);
const SHIFT: (i32, i32) = (0, 31);

/// Asks whether two that differ in an unknown of their `own` meet. `access` takes those and the
/// `shared` ones, and says for the first or the second what its index is, and when.
#[track_caller]
fn meet<const O: usize, const S: usize>(
    own: [(i32, i32); O],
    shared: [(i32, i32); S],
    access: impl Fn(&[E; O], &[E; S], i32) -> (E, Vec<E>),
) -> bool {
    let [first, second] = [0, O].map(|start| std::array::from_fn(|at| E::Unknown(start + at)));
    let common = std::array::from_fn(|at| E::Unknown(2 * O + at));
    let [(a, when_a), (b, when_b)] =
        [(&first, 0), (&second, 1)].map(|it| access(it.0, &common, it.1));
    let differ = any((0..O).map(|at| first[at].is_not(&second[at])));
    let condition = all([when_a, when_b, vec![a.fits(), b.fits(), a.is(&b), differ]].concat());
    let (answer, _) = solve(&condition, &[&own[..], &own, &shared].concat());
    assert!(!matches!(answer, Answer::Undecided(_)), "{answer:?}");
    matches!(answer, Answer::Possible(_))
}

fn always(index: E) -> (E, Vec<E>) {
    (index, Vec::new())
}

#[test]
fn affine_indices() {
    assert!(!meet([LANE, GROUP], [], |[l, g], _, _| always(g * 64 + l)));
    assert!(meet([LANE, GROUP], [], |[l, g], _, _| always(g * 63 + l)));
    assert!(!meet([LANE], [], |[l], _, side| always(l * 2 + side)));
    assert!(!meet([LANE, LANE, GROUP], [ANY], |[x, y, g], [base], _| {
        always(base + g * 4160 + y * 65 + x)
    }));
}

#[test]
fn division_and_masks_by_constants() {
    assert!(!meet([LANE], [], |[l], _, _| always((l * 5) & 63)));
    assert!(meet([LANE], [], |[l], _, _| always((l * 6) & 63)));
    assert!(!meet([LANE], [], |[l], _, _| always(l + (l >> 3))));
    assert!(!meet([LANE], [], |[l], _, _| always(l ^ 21)));
    assert!(meet([LANE], [], |[l], _, _| always(l | 1)));
    assert!(!meet([LANE], [ANY], |[l], [turn], _| always(
        (l + turn) % 64
    )));
    assert!(!meet([(0, 1023)], [], |[l], _, side| always(
        l * 2 - (l & 15) + 16 * side
    )));
    assert!(meet([LANE], [], |[l], _, _| always(
        (l + 1).with(Binary::Min, 63)
    )));
}

#[test]
fn counts_and_reversals_of_bits() {
    let of = |unary, x: &E| E::Unary(unary, Box::new(x.clone()));
    assert!(!meet([(0, 255)], [], |[l], _, _| always(
        of(Unary::ReverseBits, l) >> 24
    )));
    assert!(meet([(0, 255)], [], |[l], _, _| always(
        of(Unary::ReverseBits, l) >> 25
    )));
    assert!(meet([LANE], [], |[l], _, _| always(of(
        Unary::CountOnes,
        l
    ))));
    assert!(!meet([LANE], [], |[l], _, _| always(l ^ (l >> 1))));
}

#[test]
fn powers_of_two() {
    let reduce = |limit: i32| {
        move |[l]: &[E; 1], [k]: &[E; 1], side: i32| {
            let step = E::Number(32) >> k;
            (l + &step * side, vec![l.below(&step * limit)])
        }
    };
    assert!(!meet([LANE], [SHIFT], reduce(1)));
    assert!(meet([LANE], [SHIFT], reduce(2)));
    assert!(!meet([(0, 255)], [(0, 7)], |[l], [k], side| {
        let step = E::Number(1) << k;
        always(l / &step * &step * 2 + l % &step + &step * side)
    }));
    assert!(!meet([LANE], [SHIFT], |[l], [k], side| {
        let partner = l ^ (E::Number(1) << k);
        (
            if side == 0 {
                l.clone()
            } else {
                partner.clone()
            },
            vec![l.below(partner)],
        )
    }));
    assert!(!meet([(0, 15), (0, 15)], [], |[x, y], _, _| always(
        y * 16 + (x ^ y)
    )));
    assert!(!meet([ANY], [ANY], |[id], [mask], _| always(id ^ mask)));
}

#[test]
fn strides_from_the_host() {
    assert!(!meet([LANE, GROUP, ANY], [ANY], |[l, g, i], [n], _| (
        (g * 64 + l) * n + i,
        vec![i.below(n)]
    )));
    assert!(meet([GROUP, ANY], [ANY], |[g, i], [n], _| (
        g * n + i,
        vec![i.below(n + 1)]
    )));
    assert!(meet([ANY, ANY], [ANY, ANY], |[x, y], [w, s], _| (
        y * s + x,
        vec![x.below(w)]
    )));
    assert!(!meet([ANY, ANY], [ANY, ANY], |[x, y], [w, s], _| (
        y * s + x,
        vec![x.below(w), w.below(s)]
    )));
    assert!(!meet(
        [ANY, ANY, ANY],
        [ANY, ANY],
        |[x, y, z], [w, h], _| { (z * w * h + y * w + x, vec![x.below(w), y.below(h)]) }
    ));
    assert!(!meet([ANY, ANY], [ANY, ANY], |[i, g], [w, h], _| (
        g * w * h + i,
        vec![i.below(w * h)]
    )));
    assert!(!meet([ANY, ANY], [ANY, ANY], |[i, g], [a, b], _| (
        g * (a + b) + i,
        vec![i.below(a + b)]
    )));
    assert!(!meet([LANE, ANY], [ANY], |[l, i], [n], _| {
        let each = (n + 63) / 64;
        (l * &each + i, vec![i.below(each)])
    }));
    assert!(!meet(
        [LANE, GROUP, ANY],
        [GROUP],
        |[l, g, k], [count], _| { (g * 64 + l + k * (count * 64), vec![g.below(count)]) }
    ));
}

#[test]
fn division_by_the_host() {
    assert!(!meet([ANY], [ANY], |[i], [n], _| (
        i / n * n + i % n,
        vec![n.is_not(0)]
    )));
    assert!(!meet([ANY], [ANY, ANY], |[i], [n, m], _| (
        i % n * m + i / n,
        vec![i.below(n * m)]
    )));
    assert!(!meet([ANY], [ANY, ANY], |[i], [n, s], _| (
        i / n * s + i % n,
        vec![n.below(s), n.is_not(0)]
    )));
    assert!(meet([ANY], [ANY], |[i], [n], _| (i / n, vec![n.is_not(0)])));
}

#[test]
fn signed_strides() {
    let any = (i32::MIN, i32::MAX);
    let inside = |x: &E, end: &E| {
        vec![
            x.signed(Binary::GreaterEqual, 0),
            x.signed(Binary::Less, end),
        ]
    };
    assert!(!meet([any, any], [any], |[x, y], [w], _| (
        y * w + x,
        inside(x, w)
    )));
    assert!(!meet([LANE], [], |[l], _, _| always(
        (l - 32).signed(Binary::Modulo, 64)
    )));
}

#[test]
fn a_table_gives_one_value_for_an_index() {
    let entry = |index: E| E::Entry(Box::new(index));
    assert!(meet([LANE], [], |[l], _, _| always(entry(l.clone()))));
    assert!(!meet([LANE], [], |[l], _, _| always(entry(l / 64) + l)));
    assert!(!meet([LANE], [], |[l], _, _| (
        entry(l / 8) * 8 + l % 8,
        vec![l.below(8)]
    )));
}

#[test]
fn only_fits_rules_out_wrapping() {
    let [a, b] = [0, 1].map(E::Unknown);
    let wraps = all([(&a * 4).is(&b * 4), a.is_not(&b)]);
    let (_, values) = solve(&wraps, &[ANY, ANY]);
    assert_eq!(values[0].abs_diff(values[1]) % (1 << 30), 0);
    let bounded = all([wraps, (a * 4).fits(), (b * 4).fits()]);
    assert!(matches!(
        solve(&bounded, &[ANY, ANY]).0,
        Answer::Impossible(_)
    ));
}
