//! A rule that is stopped takes with it only the relations that need it.

use shadelog_datalog::Database;

use crate::program;

#[test]
fn other_relations_get_what_a_stopped_one_had_spent() {
    for runaway in [
        "bad(0). bad(x + 1) :- bad(x), n(_).",
        "bad(0) :- n(a), n(b), n(c), a + b < c * -1.",
        "bad(1 / x) :- n(x).",
        ".decl t(s: symbol) t(\"a\"). t(s + s) :- t(s), n(_). bad(strlen(s)) :- t(s).",
        ".decl e(a: number, b: number) eqrel e(0, x) :- n(x). bad(x) :- e(x, _).",
    ] {
        let program = program(&format!(
            ".decl n, bad, above, beside, fine, excess(x: number)
             n(0). n(x + 1) :- n(x), x < 999.
             above(x) :- n(x). above(x) :- bad(x).
             beside(x) :- n(x), !bad(x).
             fine(x * 8 + y) :- n(x), n(y), y < 8, strlen(to_string(y)) = 1.
             excess(x + y) :- n(x), (y = 0; y = 1000).
             {runaway}"
        ));
        let id = |name| program.relation_named(name).unwrap().id();
        let mut database = Database::new(&program);
        database.set_row_limit(10_000);
        let error = database.compute(id("above")).unwrap_err();
        for name in ["above", "beside", "bad"] {
            assert_eq!(database.compute(id(name)), Err(error.clone()), "{runaway}");
            assert_eq!(database.ran_out(), !runaway.contains('/'), "{runaway}");
            assert_eq!(database.rows(id(name)).len(), 0, "{runaway}");
        }
        database.compute(id("fine")).unwrap();
        assert_eq!(database.rows(id("fine")).len(), 8000);
        let last = database.facts(id("fine")).last().unwrap();
        assert_eq!(database.derive(last).unwrap().premises.len(), 2);
        // The rows that stay still count.
        assert!(database.compute(id("excess")).is_err(), "{runaway}");
    }
}
