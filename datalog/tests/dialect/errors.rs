//! Each mistake is reported at its place.

use shadelog_datalog::Layer;

use crate::{diagnostics, file, mistakes};

const DECLARATIONS: &str = r#"
.type Node <: number
.type Expr <: Node
.type Stmt <: Node
@[values("if", "loop")]
.type Kind <: symbol
.decl edge(a: number, b: number)
.decl out(a: number)
.decl node(n: Node)
.decl expr(e: Expr)
.decl stmt(s: Stmt, kind: Kind)
"#;

fn said(text: &str) -> String {
    diagnostics(&[file(Layer::User, &format!("{DECLARATIONS}{text}"))])
}

/// Each text gets one diagnostic, which starts as given.
fn check(cases: &[(&str, &str)]) {
    mistakes(DECLARATIONS, cases);
}

#[test]
fn syntax() {
    check(&[
        ("out(1)", "[)] expected `,`, `.` or `:-` after this"),
        (
            "out(x) :- edge(x, _) out(x).",
            "[out] expected `,`, `;`, `.` or an operator, found `out`",
        ),
        (
            "out(x) :- edge(x, y), x == y.",
            "[=] expected a value, found `=` (compare with a single `=`)",
        ),
        (
            "out(x) :- edge(x, _), not node(x).",
            "[node] expected `,`, `;`, `.` or an operator, found `node` (negate with `!`)",
        ),
        (
            "out(x) :- edge(x, _), not(node(x)).",
            "[not] unknown relation `not` (negate with `!`)",
        ),
        ("out(x) :- .", "[.] expected an atom or a value"),
        ("out(1) ¤", "[¤] unexpected character `¤`"),
        ("out(1) \x1b", "[\x1b] unexpected character `\\u{1b}`"),
        ("out(\"a).", "[\"] this string is not closed"),
        (
            r#"out("\q")."#,
            r#"["\q"] this string has an unknown escape"#,
        ),
        ("/* out(1).", "[/*] this comment is never closed"),
        (
            "@[note( out(1).",
            "[@[] this annotation is empty or never closed",
        ),
        (
            ".ouput out",
            "[.ouput] unknown directive `.ouput` (did you mean `output`?)",
        ),
        (
            "out(2147483648).",
            "[2147483648] this number does not fit in 32 bits",
        ),
        (
            "out(0x1ffffffff).",
            "[0x1ffffffff] this number does not fit in 32 bits",
        ),
        (
            "out(x) :- edge(x, _), x.",
            "[x] expected an atom or a comparison",
        ),
        ("out(1 < 2).", "[1 < 2] expected a value"),
        (".output out(\"x\")", "[\"x\"] expected `name = value`"),
    ]);
}

#[test]
fn features_outside_the_dialect_are_named() {
    for (text, feature) in [
        (".functor f(x: number): number", "user-defined functors"),
        ("out(@f(1)).", "user-defined functors"),
        (".decl c(x: number) choice-domain x", "choice domains"),
        ("out(x) <= out(y) :- x < y.", "subsumption"),
        ("#include \"other.dl\"", "C preprocessor"),
        ("out(autoinc()).", "`autoinc`"),
    ] {
        let said = said(text);
        assert!(
            said.contains(&format!("this dialect has no {feature}")) && said.lines().count() == 1,
            "{said}"
        );
    }
}

#[test]
fn names_and_arity() {
    check(&[
        (
            "out(x) :- egde(x, _).",
            "[egde] unknown relation `egde` (did you mean `edge`?)",
        ),
        (".output outt", "[outt] unknown relation `outt`"),
        (
            ".decl r(x: Nod) r(1).",
            "[Nod] unknown type `Nod` (did you mean `Node`?)",
        ),
        (
            "out(strln(\"a\")).",
            "[strln] unknown function `strln` (did you mean `strlen`?)",
        ),
        (
            "out(x) :- edge(x).",
            "[edge(x)] `edge` has 2 columns, not 1 (it is declared as `edge(a: number, b: number)`)",
        ),
        (
            "out(strlen()).",
            "[strlen()] `strlen` takes 1 argument, not 0",
        ),
        (
            ".decl out(a: number)",
            "[out] the relation `out` is declared twice",
        ),
        (
            ".type Node <: number",
            "[Node] the type `Node` is declared twice",
        ),
        (
            ".decl r(a: number, a: number)",
            "[a] two columns are called `a`",
        ),
        (
            ".decl r(a: number, b: symbol) eqrel",
            "[eqrel] an `eqrel` needs two columns",
        ),
    ]);
}

#[test]
fn types() {
    check(&[
        ("out(\"a\").", "[\"a\"] expected `number`, found a string"),
        (
            "out(x) :- stmt(x, 1).",
            "[1] expected `Kind`, found a number",
        ),
        (
            "out(k) :- stmt(_, k).",
            "[k] `k` cannot be both `Kind` and `number`",
        ),
        (
            "out(x) :- expr(x), stmt(x, _).",
            "[x] `x` cannot be both `Expr` and `Stmt`",
        ),
        (
            "out(x) :- expr(x), stmt(y, _), x = y.",
            "[y] `y` cannot be both `Stmt` and `Expr`",
        ),
        (
            "out(k * 2) :- stmt(_, k).",
            "[k] `k` cannot be both `Kind` and `number`",
        ),
        (
            "out(to_string(1)).",
            "[to_string(1)] expected `number`, found `symbol`",
        ),
        (
            ".type A = B .type B = A",
            "[A] the type `A` is defined in terms of itself",
        ),
        (".type A = Node | Kind", "[A] `A` mixes numbers and symbols"),
        (
            ".type A = Expr | Stmt .type B <: A",
            "[A] `A` is a union, and cannot have subtypes",
        ),
        (
            "@[values(\"a\")] .type A <: number",
            "[A] only a type of symbols can list its `values`",
        ),
    ]);
}

#[test]
fn types_that_share_values_do_not_clash() {
    assert_eq!(
        said("expr(n) :- node(n). node(e) :- expr(e). expr(as(s, Expr)) :- stmt(s, _)."),
        ""
    );
}

#[test]
fn grounding() {
    check(&[
        ("out(x).", "[x] nothing gives `x` a value"),
        (
            "out(x) :- edge(x, _), !edge(x, y).",
            "[y] nothing gives `y` a value",
        ),
        (
            "out(x) :- edge(x, _); edge(_, _).",
            "[x] nothing gives `x` a value",
        ),
        ("out(x) :- edge(x + 1, _).", "[x] nothing gives `x` a value"),
        (
            "out(frm) :- edge(from, _).",
            "[frm] nothing gives `frm` a value (did you mean `from`?)",
        ),
        (
            "out(count : { edge(x, _), x < y }).",
            "[y] nothing gives `y` a value",
        ),
        (
            "out(_) :- edge(_, _).",
            "[_] the head of a rule cannot hold `_`",
        ),
        (
            "out(x) :- edge(x, _), x < _.",
            "[_] `_` can only be a whole argument",
        ),
        (
            "out(x) :- 1 = count : edge(x, _).",
            "[x] `x` has no one value outside this aggregate",
        ),
        (
            "out(count : { edge(1, _); edge(2, _) }).",
            "[edge(1, _); edge(2, _)] an aggregate cannot hold a disjunction",
        ),
    ]);
}

#[test]
fn cycles_are_shown() {
    check(&[
        (
            "out(x) :- edge(x, _), !node(x). node(x) :- expr(x). expr(x) :- out(x).",
            "[!node(x)] `out` depends on itself through a negation: out → node → expr → out",
        ),
        (
            "out(count : out(_)).",
            "[out(_)] `out` depends on itself through an aggregate: out → out",
        ),
        (
            "@[ask(out(x))] out(x) :- out(y), edge(y, x).",
            "[@[ask(out(x))]] `out` is recursive, so it cannot be asked",
        ),
    ]);
}

#[test]
fn asks() {
    check(&[
        (
            "@[ask(x)] out(x) :- edge(x, _).",
            "[@[ask(x)]] expected `@[ask(relation(…))]`",
        ),
        (
            "@[ask(node(y))] out(x) :- edge(x, _).",
            "[y] the rule has no variable `y`",
        ),
        (
            "@[ask(node(x + 1))] out(x) :- edge(x, _).",
            "[x + 1] `ask` takes only variables",
        ),
    ]);
}

#[test]
fn warnings() {
    check(&[
        ("out(x) :- edge(x, y).", "?[y] `y` is used only once"),
        (
            "out(s) :- stmt(s, \"iff\").",
            "?[\"iff\"] \"iff\" is not a value of `Kind` (did you mean \"if\"?)",
        ),
        (
            "out(s) :- stmt(s, k), k != \"x\".",
            "?[\"x\"] \"x\" is not a value of `Kind` (its values are \"if\", \"loop\")",
        ),
        (
            r#"@[values("a")] @[others("x.*")] .type W = symbol .decl w(@[like(W)] s: symbol) w("a"). w("xy"). w("b")."#,
            r#"?["b"] "b" is not a value of `W`"#,
        ),
        (
            r#"@[respell("(v.)f", "$1<f>")] .type W <: symbol .decl w(s: W) w("any"). w("[v3f]")."#,
            r#"?["[v3f]"] "[v3f]" is not a value of `W` (did you mean "[v3<f>]"?)"#,
        ),
        (
            ".decl w(@[like(Kind)] s: symbol)",
            "[@[like(Kind)]] `like` takes an alias of `symbol`",
        ),
        (
            r#"@[others("(")] .type W <: symbol"#,
            r#"[@[others("(")]] this pattern is invalid"#,
        ),
        ("stmt(1, \"lop\").", "?[\"lop\"] \"lop\" is not a value"),
        (
            "out(e) :- expr(e), !stmt(e, _).",
            "?[e] this negation always holds",
        ),
        (
            "out(s) :- stmt(s, k), match(\"(\", k).",
            "?[\"(\"] this pattern is invalid",
        ),
        (
            "out(x) :- @[note] edge(x, _).",
            "?[@[note]] this annotation belongs to nothing",
        ),
    ]);
    assert_eq!(
        said("@[note(\"{y}\", at = z)] out(x) :- edge(x, y), edge(z, _unused)."),
        ""
    );
}

#[test]
fn all_mistakes_come_in_one_run() {
    let text = "out(x) :- edge(x, _)\nout(y).\n.decl lost(x number)\nout(x) :- lost(x).\n#define A\nout(\"a\").\n.lattice L\n.dcl r()";
    let said = said(text);
    let places: Vec<_> = said
        .lines()
        .map(|line| line.split_once("] ").unwrap().0)
        .collect();
    assert_eq!(
        places,
        [
            "[out",
            "[y",
            "[number",
            "[#define A",
            "[\"a\"",
            "[.lattice",
            "[.dcl"
        ]
    );
}
