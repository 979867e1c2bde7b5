//! Relations that are computed only for what their readers bind.

use shadelog_datalog::{Database, Layer, Pattern, Program, Reason, Source, extend};

use crate::proofs::only;
use crate::{atom, diagnostics, file, join, program, query};

/// A chain of 2,000 edges, which has two million paths.
const CHAIN: &str = "
    .decl edge(from: number, to: number)
    edge(0, 1). edge(b, b + 1) :- edge(_, b), b < 2000.
    @[public] @[demand(from)] @[demand(to)]
    .decl path(from: number, to: number)
    path(a, b) :- edge(a, b).
    path(a, c) :- path(a, b), edge(b, c).
    path(a, c) :- edge(a, b), path(b, c).";

/// How many answers `body` has, on top of `base`, and how many rows that gives `relation`.
fn sizes(base: &Program, body: &str, relation: &str) -> (usize, usize) {
    let compiled = extend(base, &[Source::query(body)], |_| Vec::new());
    let program = compiled.program.unwrap();
    let (mut database, answers) = (Database::new(&program), program.query().unwrap().id());
    database.set_row_limit(100_000);
    database.compute(answers).unwrap();
    let relation = program.relation_named(relation).unwrap().id();
    (database.rows(answers).len(), database.rows(relation).len())
}

#[test]
fn a_reader_gets_only_what_it_binds() {
    let base = program(CHAIN);
    for (body, expected) in [
        ("path(1990, x)", (10, 10)),
        ("path(x, 1500)", (1500, 1500)),
        ("edge(1994, a), path(a, x)", (5, 5)),
        ("path(a, x), edge(1994, a)", (5, 5)),
        ("edge(1994, a), path(a + 2, x)", (3, 3)),
        ("edge(a, _), a > 1997, !path(a, a + 2)", (1, 3)),
        ("edge(_, a), a < 3, n = count : path(_, a)", (2, 3)),
        ("n = max b : { edge(1995, a), path(a, b) }", (1, 4)),
        ("path(1998, a), path(a, b)", (1, 3)),
        ("edge(1994, a), edge(_, b), path(a, b)", (5, 5)),
        ("edge(a, _), edge(2, b), path(a, b)", (3, 3)),
        ("edge(-1, a), path(a, b)", (0, 0)),
    ] {
        assert_eq!(sizes(&base, body, "path"), expected, "{body}");
    }
}

#[test]
fn a_reader_that_binds_nothing_gets_every_row() {
    let base = program(&CHAIN.replace("2000", "20"));
    assert_eq!(sizes(&base, "path(a, b)", "path"), (210, 210));
    assert_eq!(sizes(&base, "path(19, _), path(a, b)", "path"), (210, 210));
}

#[test]
fn a_recursion_can_ask_a_relation_that_it_negates() {
    let base = program(&format!(
        "{CHAIN} .decl walk(x: number)
         walk(1990). walk(b) :- walk(a), !path(1995, a), edge(a, b), 3 < count : path(b, _)."
    ));
    assert_eq!(sizes(&base, "walk(x)", "path"), (7, 9 + 8 + 7 + 6 + 5 + 4));
}

#[test]
fn a_recursion_is_on_demand_as_a_whole() {
    let base = program(&format!(
        "{CHAIN} @[demand] .decl even(from: number, to: number) .decl odd(from: number, to: number)
         odd(a, b) :- edge(a, b).
         odd(a, c) :- even(a, b), edge(b, c).
         even(a, c) :- odd(a, b), edge(b, c)."
    ));
    assert_eq!(sizes(&base, "even(1990, x)", "odd"), (5, 5));
}

#[test]
fn an_instance_of_a_component_is_on_demand_too() {
    let base = program(&format!(
        "{CHAIN} .comp Reach {{
             @[demand(a)] .decl r(a: number, b: number)
             r(a, b) :- edge(a, b). r(a, c) :- r(a, b), edge(b, c).
         }} .init up = Reach"
    ));
    assert_eq!(sizes(&base, "up.r(1990, x)", "up.r"), (10, 10));
}

#[test]
fn the_parts_of_a_term_pass_demand_on() {
    let base = program(&format!(
        "{CHAIN} .type List = [head: number, tail: List] .decl list(l: List)
         list(nil). list([0, nil]). list([h + 1, [h, t]]) :- list([h, t]), h < 99.
         @[demand(l)] .decl length(l: List, n: number)
         length(nil, 0). length([h, t], n + 1) :- list([h, t]), length(t, n)."
    ));
    assert_eq!(sizes(&base, "length([1, [0, nil]], n)", "length"), (1, 3));
    assert_eq!(
        sizes(
            &base,
            "list(l), l = [h, _], h < 1, path(h + 1995, x)",
            "path"
        ),
        (5, 5)
    );
}

#[test]
fn large_rounds_see_the_rows_of_later_keys() {
    let text = "
        .decl n(x: number) n(x) :- x = range(0, 30000).
        DEMAND .decl third(x: number) third(x) :- n(x), x % 3 = 0.
        DEMAND .decl up(x: number, y: number)
        up(x, x) :- third(x). up(x, y) :- n(x), !third(x), z = x + 1, n(z), up(z, y).
        .decl wave(x: number) wave(x) :- n(x), x < 10000.
        wave(y + 10000) :- wave(x), !third(x), up(x, y).
        wave(x + 10001) :- wave(x), third(x).";
    let body = "n = count : wave(_), s = sum x : wave(x)";
    let [whole, partial] = ["", "@[demand]"].map(|it| query(&text.replace("DEMAND", it), body));
    assert_eq!(partial, whole);
}

#[test]
fn keys_neither_run_away_nor_divide_by_zero() {
    let down = "@[demand] .decl n(x: number) n(9). n(x) :- n(x + 1), n(y), x = y - 1, x > 0.";
    assert_eq!(query(down, "n(3), !n(0), !n(10)"), "true");
    let half = ".decl n(x: number) n(0). n(2). n(4). @[demand] .decl d(x: number) d(x) :- n(x).";
    assert_eq!(query(half, "n(x), d(8 / x), n(8 - 2 * x)"), "2, 4");
}

#[test]
fn a_long_chain_of_demands_needs_no_deep_stack() {
    let link = |i| format!("@[demand] .decl r{}(x: number) r{0}(x) :- r{i}(x).", i + 1);
    let text = format!(
        ".decl r0(x: number) r0(1). {}",
        join((0..3000).map(link), "\n")
    );
    assert_eq!(query(&text, "r3000(1), !r3000(2)"), "true");
}

#[test]
fn a_proof_is_shallowest_whatever_was_asked_before() {
    let program = program(
        ".decl edge(a: number, b: number) @[demand] .decl leads(a: number)
         edge(1, 2). edge(2, 3). edge(3, 4). edge(4, 9). edge(0, 1). edge(0, 7). edge(7, 9).
         leads(9). leads(a) :- edge(a, b), leads(b).",
    );
    let mut database = Database::new(&program);
    let first = only(&mut database, "leads(1)");
    let last = only(&mut database, "leads(0)");
    let step = database.derive(last).unwrap();
    let premises = step.premises.iter().map(|&it| atom(&database, it));
    assert_eq!(join(premises, " "), "edge(0, 7) leads(7)");
    assert_eq!(atom(&database, first), "leads(1)");
}

#[test]
fn an_ask_and_why_not_see_rows_that_nothing_has_asked_for() {
    let program = program(&format!(
        "{CHAIN} .decl goal, why(x: number)
         why(x) :- goal(x), !path(x, 1999). why(x) :- goal(x).
         @[ask(why(x))] goal(x) :- x = 1990.
         .decl stuck(x: number) stuck(x) :- edge(-1, x), !path(x, _). stuck(x) :- goal(x), !path(x, 1999)."
    ));
    let mut database = Database::new(&program);
    database.set_row_limit(10_000);
    let [why, goal] = ["why", "goal"].map(|name| program.relation_named(name).unwrap());
    let fact = only(&mut database, "goal(_)");
    let step = database.derive(fact).unwrap();
    let ask = goal.rules().next().unwrap().annotations().next().unwrap();
    let answer = database.ask(ask, &step).unwrap().unwrap();
    assert_eq!(
        answer.reason,
        Reason::Rule(why.rules().last().unwrap().id())
    );

    let pattern = Pattern::parse("path(1995, 3)", &mut database).unwrap();
    assert_eq!(database.why_not(&pattern).unwrap().len(), 3);
    let pattern = Pattern::parse("stuck(1980)", &mut database).unwrap();
    assert_eq!(database.why_not(&pattern).unwrap().len(), 2);
}

#[test]
fn a_reader_that_asks_too_much_fails_alone() {
    let program = program(&format!(
        "{CHAIN} .decl greedy(x: number) greedy(b) :- edge(a, _), path(a, b)."
    ));
    let mut database = Database::new(&program);
    database.set_row_limit(10_000);
    let before = only(&mut database, "path(1990, 1993)");
    for name in ["greedy", "path"] {
        let error = database.compute(program.relation_named(name).unwrap().id());
        assert_eq!(
            error.unwrap_err().message,
            "`path` grows past the row limit of 10000"
        );
    }
    let after = only(&mut database, "path(5, 2000)");
    for (fact, premise) in [(before, "path(1990, 1992)"), (after, "path(5, 1999)")] {
        let step = database.derive(fact).unwrap();
        assert_eq!(atom(&database, step.premises[0]), premise);
    }
}

#[test]
fn a_bad_annotation_is_refused() {
    for (annotation, expected) in [
        (
            "demand(form)",
            "[form] `r` has no column `form` (did you mean `from`?)",
        ),
        (
            "demand(\"from\")",
            "[\"from\"] expected `@[demand(column, …)]`",
        ),
    ] {
        let text = format!("@[{annotation}] .decl r(from: number)");
        assert_eq!(diagnostics(&[file(Layer::User, &text)]), expected);
    }
}
