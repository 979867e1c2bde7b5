//! Three other engines compute the core analyses from the same facts, and must give the same rows.

mod contest;

use std::collections::BTreeSet;

use contest::{Answers, Contest, emits, liveness, uniformity};
use shadelog_facts::Facts;
use shadelog_rules::Rules;

/// Checks `contest` on many inputs, among which each goal must have rows.
fn check(contest: &Contest, inputs: impl Iterator<Item = Facts>) {
    let rules = Rules::built_in();
    let mut totals = vec![0; contest.goals.len()];
    for (number, facts) in inputs.enumerate() {
        let (theirs, ours) = (
            (contest.referee)(&facts, &contest.tables(&rules, &facts)),
            contest.ours(&rules, facts),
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
    check(
        &uniformity::UNIFORMITY,
        (0..100).map(|seed| uniformity::shader(seed, 6)),
    );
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
            referee: cycles_by_closure,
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

crepe::crepe! {
    @input
    struct Reference(u32, u32);
    struct Path(u32, u32);
    @output
    struct Cyclic(u32, u32);

    Path(a, b) <- Reference(a, b);
    Path(a, c) <- Path(a, b), Reference(b, c);
    Cyclic(a, b) <- Reference(a, b), Path(b, a);
}

/// The definition, which takes quadratic time and shares no idea with the rules.
fn cycles_by_closure(facts: &Facts, _: &Answers) -> Answers {
    let mut runtime = Crepe::new();
    runtime.extend(
        contest::rows(facts, shadelog_facts::Relation::Reference)
            .map(|[from, _, to]| Reference(from, to)),
    );
    vec![
        runtime
            .run()
            .0
            .into_iter()
            .flat_map(|Cyclic(from, to)| [from, to])
            .collect(),
    ]
}
