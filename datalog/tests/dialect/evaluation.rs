//! Only what is needed is computed, and at a cost that follows the rows rather than their square.

use shadelog_datalog::{Database, Program};

use crate::program;

const N: u32 = 20_000;

/// The steps that joins take to compute `goal`, where `edge` is a path of [`N`] edges.
fn work(rules: &str) -> u64 {
    let program = program(&format!(
        ".decl edge(a: number, b: number) .decl goal(x: number) {rules}"
    ));
    let id = |name| program.relation_named(name).unwrap().id();
    let mut database = Database::new(&program);
    database.load(
        id("edge"),
        (0..N).flat_map(|node| [node, node + 1]).collect(),
    );
    database.record_costs();
    database.compute(id("goal")).unwrap();
    assert!(database.rows(id("goal")).len() > 0, "{rules}");
    database.costs().map(|(_, cost)| cost.work).sum()
}

#[test]
fn joins_are_linear_however_they_are_written() {
    for rules in [
        "goal(0). goal(c) :- edge(b, c), edge(a, b), goal(a).",
        "goal(a) :- edge(a, b), edge(c, d), edge(b, c), edge(d, _).",
        "goal(a) :- edge(a, _), edge(x, y), edge(y, z), z > x + 1, z > 19000.",
        "goal(a) :- edge(a, _), edge(b, _), a = b + 1.",
        "goal(a) :- edge(a, _), a < count : edge(_, _).",
        "goal(a) :- edge(a, _), g = a % 2, a = min b : { edge(b, _), b % 2 = g }.",
        ".decl kind(k: number, x: number) kind(0, x) :- edge(x, _). goal(a) :- kind(k, a), kind(k, b), b >= 0.",
    ] {
        let work = work(rules);
        assert!(work < 20 * u64::from(N), "{work} for {rules}");
    }
}

const GATED: &str = "
    .decl given, gate, endless, other, goal(x: number)
    gate(x) :- given(x), x > 0.
    endless(0). endless(x + 1) :- endless(x).
    other(7).
    goal(x) :- gate(x), endless(x).
    goal(x) :- !endless(x), endless(y), gate(x), given(y), x = y.
    .decl seeded(x: number)
    seeded(x) :- gate(x).
    seeded(x) :- endless(x), seeded(x).
    goal(x) :- seeded(x).";

#[test]
fn an_empty_relation_spares_the_rest_of_its_rule() {
    let program = program(GATED);
    let id = |name| program.relation_named(name).unwrap().id();
    let mut database = Database::new(&program);
    database.compute(id("goal")).unwrap();
    assert_eq!(
        database.rows(id("endless")).len() + database.rows(id("other")).len(),
        0
    );

    let read = program.reads([id("seeded")]);
    let names: Vec<_> = program
        .relations()
        .filter(|relation| read[relation.id().index()])
        .map(|relation| relation.name())
        .collect();
    assert_eq!(names, ["given", "gate", "endless", "seeded"]);
}

#[test]
fn a_guard_comes_before_the_division_that_it_guards() {
    let text = ".decl n, nonzero(x: number) n(0). n(2). nonzero(2).";
    for body in ["y = 4 / x, n(x), x != 0", "y = 4 / x, n(x), nonzero(x)"] {
        assert_eq!(crate::query(text, body), "2 2");
    }
}

#[test]
fn a_stored_program_runs_as_the_compiled_one_does() {
    let compiled =
        program(r#".decl word(s: symbol) word("a"). word(cat(s, "b")) :- word(s), strlen(s) < 3."#);
    let (bytes, text) = compiled.into_image();
    let words: &'static [u32] = bytemuck::pod_collect_to_vec(&bytes).leak();
    let stored = Program::from_image(bytemuck::cast_slice(words), text.leak()).unwrap();
    let (word, mut database) = (
        stored.relation_named("word").unwrap().id(),
        Database::new(&stored),
    );
    database.compute(word).unwrap();
    let rows: Vec<_> = database
        .facts(word)
        .map(|fact| crate::atom(&database, fact))
        .collect();
    assert_eq!(rows, ["word(a)", "word(ab)", "word(abb)"]);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "`given` was given the row [1] twice"]
fn input_with_a_duplicate_is_caught_in_debug_builds() {
    let program = program(GATED);
    Database::new(&program).load(program.relation_named("given").unwrap().id(), vec![1, 2, 1]);
}
