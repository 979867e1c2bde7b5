//! Programs that are too large, or never end, get a message.

use proptest::prelude::*;
use shadelog_datalog::{Database, Layer, compile};

use crate::{describe, diagnostics, file, join, program, query};

/// Why `r` could not be computed within a small limit.
fn stopped(text: &str) -> String {
    let program = program(text);
    let (mut database, r) = (
        Database::new(&program),
        program.relation_named("r").unwrap().id(),
    );
    database.set_row_limit(10_000);
    let error = database.compute(r).unwrap_err();
    assert_eq!(database.compute(r), Err(error.clone()));
    describe(&error, &[file(Layer::User, text)])
}

#[test]
fn a_rule_that_cannot_finish_is_named() {
    let numbers = ".decl n(x: number) n(0). n(x + 1) :- n(x), x < 999.";
    for (text, expected) in [
        (
            ".decl r(x: number) r(0). r(x + 1) :- r(x).",
            "[r(x + 1) :- r(x).] `r` grows past the row limit of 10000",
        ),
        (
            ".decl r(a: number, b: number) eqrel r(0, x) :- n(x).",
            "[r(0, x) :- n(x).] `r` grows past",
        ),
        (
            ".decl r() r() :- n(a), n(b), n(c), a + b < c * -1.",
            "a rule for `r` takes too many steps",
        ),
        (
            ".decl r(s: symbol) r(\"a\"). r(s + s) :- r(s).",
            "a rule for `r` makes too much text",
        ),
        (
            ".decl r(x: number) r(y) :- n(x), y = 1 / x.",
            "[y = 1 / x] a rule for `r` divides by zero",
        ),
        (
            ".decl r(x: number) r(1 % x) :- n(x).",
            "[r(1 % x)] a rule for `r` divides by zero",
        ),
        (
            ".decl r(x: number) r(to_number(\"px\")).",
            "cannot read \"px\" as a number",
        ),
    ] {
        let said = stopped(&format!("{numbers} {text}"));
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn a_rule_that_is_too_large_is_refused() {
    let many = |count: usize, part: &dyn Fn(usize) -> String, separator| {
        join((0..count).map(part), separator)
    };
    for (text, expected) in [
        (
            format!("r({}1).", "1 + ".repeat(200_000)),
            "nested more than 200 deep",
        ),
        (
            format!("r(1) :- {}true.", "!".repeat(200_000)),
            "nested more than 200 deep",
        ),
        (
            format!("r(1) :- {}true.", "(r(1); r(2)), ".repeat(40)),
            "4096 alternatives",
        ),
        (
            format!("r(1) :- {}true.", "r(1), ".repeat(100_000)),
            "400 literals",
        ),
        (
            format!("r(min({})).", many(1000, &|i| i.to_string(), ", ")),
            "400 atoms and operators",
        ),
        (
            format!(".decl w({})", many(65, &|i| format!("c{i}: number"), ", ")),
            "64 columns",
        ),
        (
            many(10_001, &|i| format!("r({i}) :- true."), " "),
            "10000 different constants",
        ),
        (
            many(5000, &|i| format!(".type T{i} <: T{}", i + 1), " ") + " .type T5000 <: number",
            "types are nested",
        ),
    ] {
        let said = diagnostics(&[file(Layer::User, &format!(".decl r(x: number) {text}"))]);
        assert!(said.contains(expected), "{expected}");
    }
}

#[test]
fn warnings_do_not_crowd_out_an_error() {
    let text = format!(
        ".decl r(x: number) {} r(x) :- lost(x).",
        "r(1) :- r(once). ".repeat(2000)
    );
    assert!(diagnostics(&[file(Layer::User, &text)]).ends_with("unknown relation `lost`"));
}

#[test]
fn depth_that_is_allowed_overflows_no_stack() {
    assert_eq!(
        query(
            "",
            &format!("x = {}1{}", "(".repeat(200_000), ")".repeat(200_000))
        ),
        "1"
    );
    assert_eq!(query("", &format!("x = {}1", "1 + ".repeat(198))), "199");
    let nested = format!("{}true{}", "1 = count : { ".repeat(99), " }".repeat(99));
    assert_eq!(query("", &nested), "true");
    let chain = join(
        (0..30_000).map(|i| format!(".decl r{i}(x: number) r{i}(x) :- r{}(x).", i + 1)),
        "\n",
    );
    assert_eq!(
        query(
            &format!("{chain} .decl r30000(x: number) r30000(7)."),
            "r0(x)"
        ),
        "7"
    );
}

const PIECES: &[&str] = &[
    "r(x)",
    "r(x + 1)",
    "r(_)",
    "s(t, x)",
    "s(\"a\", y)",
    "r(",
    "s(",
    ":-",
    ":-",
    ",",
    ",",
    ",",
    ";",
    ".",
    ".",
    "!",
    "(",
    ")",
    "{",
    "}",
    ":",
    "x",
    "y",
    "t",
    "1",
    "0",
    "\"a\"",
    "=",
    "=",
    "<",
    "+",
    "/",
    "min",
    "sum x :",
    "max y :",
    "count :",
    "as(x, T)",
    "cat(t, t)",
    "true",
    "@[",
    "]",
    "@[ask(r(x))]",
    "///",
    "\n",
    ".decl",
    ".type",
    "T",
    "<:",
    "é",
    "\"",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_run_or_refused(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..9)) {
        let text = format!(".type T <: number .decl r(x: T) .decl s(t: symbol, x: number) r(1). s(\"a\", 0). r(x) :- s(t, x), {}.", pieces.join(" "));
        let compiled = compile(&[file(Layer::User, &text)]);
        prop_assert!(compiled.diagnostics.iter().all(|diagnostic| text.get(diagnostic.span.range()).is_some()));
        prop_assert!(compiled.program.is_some() || !compiled.diagnostics.is_empty());
        if let Some(program) = compiled.program {
            let (mut database, r) = (Database::new(&program), program.relation_named("r").unwrap().id());
            database.set_row_limit(100);
            if database.compute(r).is_ok() {
                prop_assert!(database.facts(r).all(|fact| database.derive(fact).is_ok()));
            }
        }
    }
}
