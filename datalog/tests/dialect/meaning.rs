//! Each construct means what it does in Soufflé.

use crate::query;

const DATA: &str = r#"
    .decl n(x: number)
    n(1). n(2). n(3).
    .decl none(x: number)
    .decl score(who: symbol, team: number, points: number)
    score("ann", 1, 5). score("bob", 1, 7). score("cy", 1, 7). score("di", 2, 5).
"#;

fn check(cases: &[(&str, &str)]) {
    for (body, rows) in cases {
        assert_eq!(query(DATA, body), *rows, "{body}");
    }
}

#[test]
fn arithmetic() {
    check(&[
        ("x = 1 + 2 * 3 - 4", "3"),
        ("x = -7 / 2, y = -7 % 2", "-3 -1"),
        (
            "x = 2 ^ 3 ^ 2, y = -2 ^ 2, z = 2 ^ -1, w = (-1) ^ -3",
            "512 -4 0 -1",
        ),
        (
            "x = 2147483647 + 1, y = -2147483648 / -1",
            "-2147483648 -2147483648",
        ),
        ("x = 0xffffffff, y = 0b101", "-1 5"),
        (
            "x = 6 band 3, y = 6 bor 3, z = 6 bxor 3, w = bnot 6",
            "2 7 5 -7",
        ),
        ("x = 1 bshl 33, y = -8 bshr 1, z = -1 bshru 28", "2 -4 15"),
        (
            "x = 2 land 4, y = 0 lor 5, z = 2 lxor 4, w = lnot 3",
            "1 1 0 0",
        ),
        ("x = 1 bor 2 band 4 + 1, y = 1 lor 1 land 0", "1 1"),
        ("x = min(4, 2, 3), y = max(4, 9)", "2 9"),
    ]);
}

#[test]
fn symbols() {
    check(&[
        (r#"x = cat("a", "b", "c"), y = x + "d""#, "abc abcd"),
        (
            r#"x = strlen("é"), y = substr("hello", 1, 3), z = substr("hello", 3, 9)"#,
            "2 ell lo",
        ),
        (r#"substr("hello", 9, 1) = """#, "true"),
        (
            r#"x = to_number("-0x1Fz"), y = to_number("0b11"), z = to_number("12 px")"#,
            "-31 3 12",
        ),
        (r#"x = strlen(to_string(-15))"#, "3"),
        (
            r#"x = to_string("a"), y = to_number(4), ord("a") != ord("b")"#,
            "a 4",
        ),
        (r#"score(w, _, _), contains("o", w)"#, "bob"),
        (r#"score(w, _, _), match("a|.i", w)"#, "di"),
        (
            r#"score(w, _, _), !match("...", w), !contains("d", w)"#,
            "cy",
        ),
        (r#"score(w, _, _), (match("(", w); !match("(", w))"#, ""),
        (
            r#"score(w, _, _), w >= "c", x = min(w, "d"), y = max(w, "d")"#,
            "cy cy d, di d di",
        ),
        (r#"x = "a\"\\\'""#, r#"a"\'"#),
    ]);
}

#[test]
fn logic() {
    check(&[
        ("n(x), (x = 1; x = 3, true; false)", "1, 3"),
        ("n(x), !(x > 1, x < 3)", "1, 3"),
        ("n(x), !(x = 1; score(_, x, _))", "3"),
        ("n(x), !!n(x + 1), !false", "1, 2"),
        ("!none(_), !x != 4", "4"),
        ("y + 1 = x, z = y, n(z)", "1 2 1, 2 3 2, 3 4 3"),
        ("n(as(x, number))", "1, 2, 3"),
    ]);
}

#[test]
fn aggregates() {
    check(&[
        ("c = count : none(_), s = sum x : none(x)", "0 0"),
        ("m = min x : none(x)", ""),
        ("n(t), c = count : score(_, t, _)", "1 3, 2 1, 3 0"),
        ("n(t), m = max p : score(_, t, p)", "1 7, 2 5"),
        ("n(k), s = sum x * k : n(x)", "1 6, 2 12, 3 18"),
        ("n(min (x + 1) : n(x)), n(count : { true })", "true"),
        ("m = max c : { n(t), c = count : score(_, t, _) }", "3"),
        ("c = count : { n(x), x > min y : n(y) }", "2"),
        // A variable of the target is local, whatever the rule has.
        ("n(x), x = max x : n(x)", "3"),
    ]);
}

#[test]
fn wildcards_tell_rows_apart_for_count_but_for_sum_only_in_a_lone_atom() {
    check(&[
        ("s = sum p : score(_, _, p)", "24"),
        ("s = sum p : { score(_, t, p), n(t) }", "17"),
        ("c = count : { score(_, t, p), n(t) }", "4"),
    ]);
}

#[test]
fn every_tie_is_a_witness() {
    check(&[
        ("m = max p : score(w, _, p), strlen(w) > 0", "7 bob, 7 cy"),
        (
            r#"n(t), _m = min p : score(w, t, p), w != """#,
            "1 ann, 2 di",
        ),
    ]);
}

#[test]
fn declarations() {
    let text = r#"
        .pragma "legacy"
        .type Even <: number  .type Odd <: number  .type Both = Even | Odd  .type Alias = Both  .type Old
        .decl even(x: Even) brie inline
        .decl a.b, c(count: Alias, min: Old) btree magic
        @[anything{goes [here]}]
        even(2).a.b(x, "s"), c(x + 1, "t") :- @![inner] even(x). .plan 0: (1)
    "#;
    assert_eq!(query(text, "a.b(x, s); c(x, s)"), "2 s, 3 t");
}

#[test]
fn an_equivalence_is_closed_as_rules_add_to_it() {
    let text = "
        .decl next(a: number, b: number)
        next(1, 11). next(2, 12). next(11, 21). next(12, 22).
        .decl same(a: number, b: number) eqrel
        same(1, 2). same(3, 2).
        same(c, d) :- same(a, b), next(a, c), next(b, d).
    ";
    assert_eq!(
        query(text, "same(x, y), x > y"),
        "2 1, 3 1, 3 2, 12 11, 22 21"
    );
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let text = format!("\u{feff}// Comment.\n/// Doc.{DATA}").replace('\n', "\r\n");
    assert_eq!(query(&text, "n(x)"), "1, 2, 3");
    assert_eq!(
        crate::program(&text).relation_named("n").unwrap().doc(),
        "Doc."
    );
}

#[test]
fn a_comment_ends_at_any_kind_of_line_break() {
    for end in ["\n", "\r\n", "\r"] {
        let text = ["// one", ".decl r(x: number)", "/// two", "r(1)."].join(end);
        assert_eq!(crate::query(&text, "r(x)"), "1");
    }
}
