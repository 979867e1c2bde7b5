//! Relations whose rules leave columns to their readers.

use shadelog_datalog::{Database, Reason};

use crate::{mistakes, program, query};

const LISTS: &str = "
    .type List = [first: number, rest: List]
    @[given(list)]
    .decl length(list: List, n: number)
    length(nil, 0).
    length([_, rest], n + 1) :- length(rest, n).
    @[given(list, done)]
    .decl reversed(list: List, done: List, result: List)
    reversed(nil, done, done).
    reversed([x, rest], done, result) :- reversed(rest, [x, done], result).
    @[given(n)]
    .decl factorial(n: number, product: number)
    factorial(0, 1).
    factorial(n, n * less) :- n > 0, factorial(n - 1, less).
    .decl small(n: number)
    small(3). small(5).";

#[test]
fn rules_compute_with_what_they_are_given() {
    for (body, expected) in [
        ("length([4, [5, [6, nil]]], n)", "3"),
        ("reversed([1, [2, nil]], nil, [a, [b, nil]])", "2 1"),
        ("small(n), factorial(n, p)", "3 6, 5 120"),
        ("factorial(n, p), small(n)", "3 6, 5 120"),
        ("small(n), !factorial(n, 6)", "5"),
        ("total = sum p : { small(n), factorial(n, p) }", "126"),
        ("factorial(3, _p), factorial(_p, q)", "720"),
        ("factorial(-1, p)", ""),
    ] {
        assert_eq!(query(LISTS, body), expected, "{body}");
    }
}

#[test]
fn a_row_is_proved_by_the_written_rules() {
    let text = format!("{LISTS} .decl top(p: number) top(p) :- factorial(3, p).");
    let program = program(&text);
    let mut database = Database::new(&program);
    let top = program.relation_named("top").unwrap().id();
    database.compute(top).unwrap();
    let (mut fact, mut steps) = (database.facts(top).next(), Vec::new());
    while let Some(proved) = fact {
        let step = database.derive(proved).unwrap();
        assert!(matches!(step.reason, Reason::Rule(_) | Reason::Stated(_)));
        steps.push(*database.cells(proved).last().unwrap());
        fact = step.premises.first().copied();
    }
    assert_eq!(steps, [6, 6, 2, 1, 1]);
}

#[test]
fn no_reader_can_ask_for_every_row() {
    let declarations = "@[given(n)] .decl twice(n: number, m: number) .decl r(n: number)";
    mistakes(
        declarations,
        &[
            (
                "twice(n, n * 2). r(m) :- twice(_, m).",
                "[twice(_, m)] `twice` must be given `n`",
            ),
            (
                "twice(n, m) :- r(m), m > n. r(m) :- twice(1, m).",
                "[r] `r` is recursive with `twice`",
            ),
            ("twice(n, m) :- m > n.", "[m] nothing gives `m` a value"),
        ],
    );
}
