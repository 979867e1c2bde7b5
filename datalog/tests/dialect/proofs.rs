//! Why a fact holds, and why it does not.

use shadelog_datalog::{Database, Fact, Pattern, Reason};

use crate::{atom, join, program};

const PATHS: &str = "
    .decl edge, path(a: number, b: number)
    path(a, b) :- edge(a, b).
    path(a, c) :- path(a, b), edge(b, c).";

pub fn only(database: &mut Database, pattern: &str) -> Fact {
    let pattern = Pattern::parse(pattern, database).unwrap();
    let [fact] = database.matching(&pattern).unwrap()[..] else {
        panic!("expected one fact")
    };
    fact
}

#[test]
fn a_proof_takes_the_shortest_way() {
    let program = program(&format!(
        "{PATHS} edge(1, 2). edge(2, 3). edge(3, 9). edge(1, 7). edge(7, 9). edge(9, 1)."
    ));
    let mut database = Database::new(&program);
    let fact = only(&mut database, "path(1, 9)");
    let premises = database.derive(fact).unwrap().premises;
    assert_eq!(
        join(
            premises.iter().map(|&premise| atom(&database, premise)),
            " "
        ),
        "path(1, 7) edge(7, 9)"
    );
}

#[test]
fn a_proof_can_be_followed_for_100_000_steps() {
    let program = program(".decl n(x: number) n(0). n(x + 1) :- n(x), x < 100000.");
    let mut database = Database::new(&program);
    let last = only(&mut database, "n(100000)");
    let chain = std::iter::successors(Some(last), |&fact| {
        database.derive(fact).unwrap().premises.pop()
    });
    assert_eq!(chain.count(), 100_001);
}

#[test]
fn an_ask_takes_the_first_rule_that_holds_and_computes_nothing_else() {
    let program = program(
        ".decl n, odd, goal(x: number) .decl why(x: number, reason: symbol)
         n(1). n(2). odd(x) :- n(x), x % 2 = 1.
         why(x, \"odd\") :- odd(x).
         why(x, \"any\") :- n(x).
         @[ask(why(x, _))] goal(x) :- n(x).",
    );
    let mut database = Database::new(&program);
    let [why, goal] = ["why", "goal"].map(|name| program.relation_named(name).unwrap());
    let ask = goal.rules().next().unwrap().annotations().next().unwrap();
    for (pattern, rule) in ["goal(1)", "goal(2)"].into_iter().zip(why.rules()) {
        let fact = only(&mut database, pattern);
        let step = database.derive(fact).unwrap();
        assert_eq!(
            database.ask(ask, &step).unwrap().unwrap().reason,
            Reason::Rule(rule.id())
        );
    }
    assert_eq!(database.rows(why.id()).len(), 0);
}

#[test]
fn why_not_gives_the_literal_that_fails_in_each_rule() {
    let program = program(
        ".decl edge(a: number, b: number) .decl bad, ok(x: number)
         edge(1, 2). bad(2).
         ok(x) :- edge(x, y), y > 1, !bad(y).
         ok(x) :- edge(x, y), edge(y + 1, _).
         ok(5) :- bad(_).",
    );
    let mut database = Database::new(&program);
    let pattern = Pattern::parse("ok(1)", &mut database).unwrap();
    let attempts = database
        .why_not(&pattern)
        .unwrap()
        .into_iter()
        .map(|attempt| {
            let held = join(attempt.held.iter().map(|&span| program.text(span)), ", ");
            let values = program
                .rule(attempt.rule)
                .variables()
                .filter_map(|variable| attempt.variables[variable.index]);
            format!(
                "{held} | {} | {}",
                attempt.failed.map_or("head", |span| program.text(span)),
                join(values, " ")
            )
        });
    let expected = [
        "edge(x, y), y > 1 | !bad(y) | 1 2",
        "edge(x, y) | edge(y + 1, _) | 1 2",
        " | head | ",
    ];
    assert_eq!(attempts.collect::<Vec<_>>(), expected);
}

#[test]
fn a_bad_pattern_is_refused() {
    let program = program(PATHS);
    let mut database = Database::new(&program);
    for (pattern, message) in [
        ("pth(1, 2)", "unknown relation `pth`"),
        ("path(1)", "`path` has 2 columns, not 1"),
        ("path(x, 1)", "expected a number or `_`"),
        (
            "path(1, 2), path(2, 3)",
            "expected one fact, such as `path(1, _)`",
        ),
    ] {
        assert_eq!(
            Pattern::parse(pattern, &mut database).unwrap_err().message,
            message
        );
    }
}
