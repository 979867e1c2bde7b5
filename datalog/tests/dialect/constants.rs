//! Named constants, named columns, and words that have become keywords.

use shadelog_datalog::Layer;

use crate::{answers, diagnostics, file, mistakes, query_files};

const CONSTANTS: &str = r#"
@[const(TWICE = 2 * $LIMIT, LIMIT = 8, TOP = 1u bshl 31)]
/// A doc comment.
@[const(NAME = "main", ORIGIN = $At(0, $LIMIT))]
.type Place = At {x: number, y: number}
.decl access(at: number, space: symbol, size: float)
access(1, "workgroup", 4). access(2, $NAME, $LIMIT). access(size = 1.5, at = $TWICE, space = "private").
"#;

#[test]
fn constants() {
    answers(
        CONSTANTS,
        &[
            (
                "a = $TWICE, b = $TOP + $LIMIT, c = $LIMIT() / 16.0",
                "16 2147483656 0.5",
            ),
            ("$ORIGIN = $At(_, y)", "8"),
            ("access(LIMIT, $NAME, size)", "2 8.0"),
        ],
    );
    mistakes(
        CONSTANTS,
        &[
            (
                "@[const(A = $B, B = $A)]",
                "[$A] `$A` is defined in terms of itself",
            ),
            (
                "@[const(A = LIMIT)]",
                "[LIMIT] a constant cannot hold a variable (another constant is written `$LIMIT`)",
            ),
            (
                "@[const(A = 1 / 0)]",
                "[1 / 0] this has no one value before the rules run",
            ),
            (
                "@[const(A = range(0, 2))]",
                "[range(0, 2)] this has no one value",
            ),
            ("@[const(1)]", "[1] expected `NAME = value`"),
            (
                "@[const(At = 1)]",
                "[At] the branch or constant `At` is declared twice",
            ),
            (
                "access($LIMT, \"\", 0).",
                "[$LIMT] unknown branch or constant `LIMT` (did you mean `LIMIT`?)",
            ),
            (
                "access($NAME, \"\", 0).",
                "[$NAME] expected `number`, found a string",
            ),
            (
                "access($LIMIT(1), \"\", 0).",
                "[$LIMIT(1)] `$LIMIT` is a constant, and has no fields",
            ),
        ],
    );
}

#[test]
fn users_see_public_constants_and_may_hide_them() {
    let library = file(
        Layer::BuiltIn,
        "@[public] @[const(A = 1, B = 2)] @[const(C = 3)]",
    );
    let user = file(
        Layer::User,
        "@[const(B = 20)] .decl r(x: number) r($A + $B).",
    );
    assert_eq!(query_files(&[library, user], "r(x)"), "21");
    let said = diagnostics(&[library, file(Layer::User, ".decl r(x: number) r($C).")]);
    assert!(
        said.starts_with("[$C] the branch or constant `C` is private"),
        "{said}"
    );
}

#[test]
fn named_columns() {
    answers(
        CONSTANTS,
        &[
            ("access(space = \"workgroup\", at = a)", "1"),
            ("access(a, size = size), size < 2", "16 1.5"),
            ("a = range(1, 4), !access(at = a)", "3"),
            ("total = sum _s : access(size = _s)", "13.5"),
        ],
    );
    mistakes(
        &format!("{CONSTANTS} .decl out(a: number, b: number)"),
        &[
            (
                "out(a, a) :- access(att = a).",
                "[att] `access` has no column `att` (did you mean `at`?)",
            ),
            (
                "out(a, a) :- access(a, at = a).",
                "[at] the column `at` is given twice",
            ),
            (
                "out(a, a) :- access(at = a, _).",
                "[_] after a named argument, each needs a name",
            ),
            (
                "out(a = 1).",
                "[out(a = 1)] the head of a rule must give `b` a value",
            ),
        ],
    );
}

#[test]
fn new_keywords_are_still_names() {
    let text = "
        .type float <: number
        .type record <: number
        .decl mean(range: record) .decl range(mean: number, comp: number) .decl const, init, override, to_float(unsigned: number)
        mean(4).
        range(mean - 1, float) :- mean(mean), float = (mean).
        const(init) :- range(init, _), mean(mean), init = mean -1.
        to_float(comp) :- const(comp), override = comp, comp = override.init(comp) :- to_float(comp).";
    answers(text, &[("range(a, b), init(c)", "3 4 3")]);
}
