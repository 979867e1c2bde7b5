//! Three other engines compute the core analyses from the same facts, and must give the same rows.

mod closure;
mod contest;

use std::collections::BTreeSet;

use contest::{Contest, emits, liveness, uniformity};
use shadelog_facts::Facts;

/// Checks `contest` on many inputs, among which each goal must have rows.
fn check(contest: &Contest, inputs: impl Iterator<Item = Facts>) {
    let mut totals = vec![0; contest.goals.len()];
    for (number, facts) in inputs.enumerate() {
        let (theirs, ours) = (
            (contest.referee)(&facts, &contest.tables(&facts)),
            contest.ours(facts),
        );
        for (index, &(goal, arity)) in contest.goals.iter().enumerate() {
            let [ours, theirs] =
                [&ours, &theirs].map(|cells| BTreeSet::from_iter(cells[index].chunks(arity)));
            assert_eq!(ours, theirs, "`{goal}` of input {number}");
            totals[index] += ours.len();
        }
    }
    assert!(
        !totals.contains(&0),
        "{totals:?} rows of {:?}",
        contest.goals
    );
}

#[test]
fn ascent_finds_the_same_violations() {
    let inputs = || (0..100).map(|seed| uniformity::shader(seed, 6));
    check(&uniformity::UNIFORMITY, inputs());
    check(&uniformity::VARIATION, inputs());
}

#[test]
fn crepe_finds_the_same_live_items() {
    check(
        &liveness::LIVENESS,
        (0..100).map(|seed| liveness::items(seed, 200, 5)),
    );
}

#[test]
fn crepe_finds_the_same_cycles() {
    let inputs = || (0..100).map(|seed| liveness::items(seed, 100, seed as u32 % 30));
    check(&liveness::CYCLES, inputs());
    check(
        &Contest {
            referee: closure::cycles,
            ..liveness::CYCLES
        },
        inputs(),
    );
}

#[test]
fn datafrog_finds_the_same_uncovered_expressions() {
    check(
        &emits::COVERAGE,
        (0..100).map(|seed| emits::statements(seed, 100)),
    );
}
