//! What is said of a faulty module, and where.

use crate::{body, errors};

#[track_caller]
fn check(cases: &[(&str, &str)], wrap: fn(&str) -> String) {
    for (text, expected) in cases {
        assert_eq!(errors(&wrap(text)), *expected, "{text}");
    }
}

#[test]
fn a_syntax_error_says_what_was_expected() {
    let in_functions = [
        ("let a = ;", "[;] expected an expression, found `;`"),
        (
            "let a = (1 + 2;",
            "[;] expected `)` or an operator, found `;`",
        ),
        (
            "if true return;",
            "[return] expected `{` or an operator, found `return`",
        ),
        (
            "var a = 1; a;",
            "[;] expected an assignment or a call, found `;`",
        ),
        ("var a: array<u32, 2;", "[<] this `<` has no matching `>`"),
        (
            "else {}",
            "[else] expected `}` or a statement, found `else`",
        ),
    ];
    check(&in_functions, body);
    let outside = [
        ("fn f(a) {}", "[)] expected `:`, found `)`"),
        ("fn f() u32 {}", "[u32] expected `->` or `{`, found `u32`"),
        ("fn f() {} }", "[}] expected a declaration, found `}`"),
        (
            "const a = 1; /* /* */",
            "[/*] this comment has no closing `*/`",
        ),
        (
            "const a = \u{1B}[0m;",
            "[\u{1B}] unexpected character U+001B",
        ),
    ];
    check(&outside, str::to_owned);
}

#[test]
fn a_common_slip_gets_advice() {
    let cases = [
        (
            "const a = 1\nconst b = 2;",
            "[const]",
            "the line before may lack its `;`",
        ),
        (
            "fn f() { if true {}\nfn g() {}",
            "[fn]",
            "a block above may lack its `}`",
        ),
        ("fn f() {", "[]", "a block above may lack its `}`"),
        (
            "struct S { a: u32; }",
            "[;]",
            "the members of a struct end with `,`",
        ),
        ("let a = 1;", "[let]", "outside a function, write `const`"),
        ("const loop = 1;", "[loop]", "a keyword cannot be a name"),
        (
            "float x = 1.0;",
            "[float]",
            "a declaration starts with a keyword",
        ),
        (
            "fn f() { float x = 1.0; }",
            "[x]",
            "a declaration starts with a keyword",
        ),
        ("strcut S { a: u32 }", "[strcut]", "did you mean `struct`?"),
        (
            "const a = true ? 1 : 2;",
            "[?]",
            "select(if_false, if_true, condition)",
        ),
        (
            "fn f() { var i = 0; _ = i++; }",
            "[++]",
            "as a statement of its own",
        ),
        ("#define N 4", "[#define]", "pipe the expanded text in"),
    ];
    for (text, place, help) in cases {
        let said = errors(text);
        assert!(
            said.starts_with(place) && said.contains(help),
            "{text}: {said}"
        );
        assert_eq!(said.lines().count(), 1, "{text}: {said}");
    }
}

#[test]
fn a_faulty_number_says_why() {
    let cases = [
        (
            "_ = 010;",
            "[010] `010` starts with a zero, which an integer must not",
        ),
        (
            "_ = 4294967296u;",
            "[4294967296u] `4294967296u` is too large for its type",
        ),
        ("_ = 1.2.3;", "[1.2.3] `1.2.3` is not a number"),
        ("_ = 0x;", "[0x] `0x` has no digits"),
    ];
    check(&cases, body);
}

#[test]
fn a_misspelling_suggests_the_near_name() {
    let cases = [
        (
            "fn f(count: u32) { _ = cuont; }",
            "[cuont] unknown name `cuont` (did you mean `count`?)",
        ),
        (
            "const a = clmap(1, 2, 3);",
            "[clmap] unknown name `clmap` (did you mean `clamp`?)",
        ),
        (
            "struct S { alpha: f32 } const a = S().alpah;",
            "[alpah] `S` has no member `alpah` (did you mean `alpha`?)",
        ),
        (
            "@vertx fn f() {}",
            "[@vertx] unknown attribute `@vertx` (did you mean `vertex`?)",
        ),
        (
            "var<storge> a: u32;",
            "[storge] unknown address space `storge` (did you mean `storage`?)",
        ),
        ("const a = b;", "[b] unknown name `b`"),
    ];
    check(&cases, str::to_owned);
}

#[test]
fn a_local_out_of_scope_is_pointed_out() {
    let said = "[x] unknown name `x` (a local can be used only after its declaration, and within \
        its block) [x] one of that name is declared here";
    check(
        &[("{ let x = 1; } _ = x;", said), ("_ = x; let x = 1;", said)],
        body,
    );
}

#[test]
fn a_misused_name_says_what_was_wanted() {
    let cases = [
        ("_ = u32;", "[u32] expected a value, but `u32` is not one"),
        (
            "let a = 1; var b: a;",
            "[a] expected a type, but `a` is not one [a] it is declared here",
        ),
        ("_ = vec3f().w;", "[w] a `vec3` has no component `w`"),
        (
            "var p: vec3;",
            "[vec3] expected a type in `<…>`, as in `vec3<f32>`",
        ),
        (
            "g(1); } fn g() {",
            "[g(1)] `g` takes 0 arguments, but is given 1 [g] it is declared here",
        ),
        (
            "let a = 1; a = 2;",
            "[a] `a` is not a variable, so it cannot be assigned (declare it with `var` instead of \
             `let`) [a] it is declared here",
        ),
    ];
    check(&cases, body);
}

#[test]
fn a_misplaced_statement_says_where_it_belongs() {
    let cases = [
        ("continue;", "[continue] `continue` stands outside any loop"),
        (
            "loop { break if true; }",
            "[break if true] `break if` must be the last statement of a `continuing` block",
        ),
        (
            "loop { continuing{} break; }",
            "[continuing] `continuing` must be the last statement of a `loop`",
        ),
    ];
    check(&cases, body);
}

#[test]
fn a_cycle_is_one_error_that_names_its_members() {
    let cases = [
        (
            "fn a() { b(); } fn b() { a(); }",
            "[a] `a` is recursive: it calls itself, through `b` (WGSL allows no cycle among \
             declarations) [b] `b` calls `a`",
        ),
        (
            "struct S { next: Next } alias Next = array<S, 2>; var<private> s: S;",
            "[S] `S` is recursive: it refers to itself, through `Next` (WGSL allows no cycle among \
             declarations) [Next] `Next` refers to `S`",
        ),
    ];
    check(&cases, str::to_owned);
}

#[test]
fn one_fault_is_one_error() {
    let text = "struct S { m: Missing } var<private> s: S;
        fn f() { var a = s.m; a.x = 1; a += Missing(); let p = &a; *p = s.m.y; }";
    assert_eq!(errors(text), "[Missing] unknown name `Missing`");
}

#[test]
fn separate_faults_come_in_the_order_of_the_text() {
    let said = errors("fn f() { if one { two(); } } const a = three;");
    let places: Vec<_> = said
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(places, ["[one]", "[two]", "[three]"]);
}
