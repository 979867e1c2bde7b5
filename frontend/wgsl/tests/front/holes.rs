//! Holes, written here as `$x$`.

use shadelog_facts::{HOLE, InputError, Module, Relation};

use crate::{Alone, accepted, lower_with, refusal, rows};

fn lowered(text: &str) -> Result<Module, Vec<InputError>> {
    lower_with(&text.replace('$', &HOLE.to_string()), &Alone)
}

#[track_caller]
fn kept(text: &str) -> Vec<String> {
    let mut kept = rows(&accepted(lowered(text)), Relation::Kept, "n_");
    kept.dedup();
    kept
}

#[test]
fn a_hole_may_stand_anywhere() {
    for text in [
        "const a: $t$ = $n$u + 1.$f$ + $g$.5 + $h$. * 0x$x$ + vec$n$<f32>($all$).$part$;",
        "$prelude$ enable f16; $more$fn f() -> T { return g(); }",
        "enable $extension$; $binding$ var<$space$, $access$> a: array<$t$, $n$>;",
        "@$stage$ fn f(@builtin($which$) a: u32, $more$) -> $attributes$ vec4f { return b; }",
        "fn f(a: u32 $more$) $result$ { return b; } fn g() { f(1, 2); }",
        "fn f(a: u32, b: u32) {} fn $name$() { f($both$); other(); }",
        "struct S { a: u32, $more$ } fn f(s: S) -> u32 { return s.b; }",
        "struct S { $name$: u32 } fn f(s: S) -> u32 { return s.b; }",
        "fn f() -> u32 { $first$ let a = b; $x$ = a $op$ 2; $call$(a); $last$ }",
        "fn f(a: u32) { switch a { $cases$ } if a > 0 {} $otherwise$ for ($header$) {} }",
        "fn f() { let a = $value$\n let b = a $rest$; $condition$ { _ = b; } else {} }",
        "fn f() { $each$ { break; } $arms$ else {} }",
        "$head$ { let a = index; }",
        "var a: texture_storage_2d<$format$, write>; var b: texture_$kind$<f32>;",
    ] {
        let module = accepted(lowered(text));
        assert!(!rows(&module, Relation::Hole, "n").is_empty(), "{text}");
    }
}

#[test]
fn what_no_hole_could_mend_is_still_a_fault() {
    for (text, place) in [
        ("const a = $n$u + b;", "[b]"),
        ("fn f() { $code$ } fn g() { _ = b; }", "[b]"),
        ("fn f() { _ = b; $code$ }", "[b]"),
        ("$prelude$ fn f() { let a = ; }", "[;]"),
        ("struct S { a: $t$ } fn f(s: S) { _ = s.b; }", "[b]"),
    ] {
        let errors = refusal(lowered(text));
        assert!(errors.starts_with(place), "{text}: {errors}");
    }
}

#[test]
fn what_a_hole_could_name_is_kept() {
    let module =
        |code| format!("const c = 1; fn g() {{}} fn f() {{ let a = 1; {code} let z = 1; }}");
    assert_eq!(kept(&module("_ = $n$u;")), [""; 0]);
    assert_eq!(kept(&module("_ = array<u32, $n$>();")), ["c"]);
    assert_eq!(kept(&module("$code$")), ["a", "c", "f", "g"]);
}

#[test]
fn an_open_end_supplies_names() {
    let module = accepted(lowered("fn f() -> T { return g(g()); }\n$$"));
    assert_eq!(rows(&module, Relation::SuppliedName, "_s"), ["T", "g"]);
    assert_eq!(rows(&module, Relation::Hole, "n"), [""; 0]);
    let slip = "fn f(offset: u32) { _ = ofset; }\n$$";
    assert_eq!(
        refusal(lowered(slip)),
        "[ofset] unknown name `ofset` (did you mean `offset`?)"
    );
    assert_eq!(kept("fn f() {}\n$$"), [""; 0]);
    assert!(refusal(lowered("fn f() {} const a = 1\n$$")).contains("`;`"));
}
