//! Holes in shader files.

use shadelog_facts::Source;
use shadelog_source::{Extent, Mapped, Skipped, templates};

fn expand(text: &str) -> Result<String, Skipped> {
    let expanded = templates::expand(&Mapped::of(&Source::written("a.wgsl", text)))?;
    Ok(expanded.text().replace('ǂ', "?"))
}

#[test]
fn each_form_of_hole_gets_a_stand_in() {
    for (text, expected) in [
        ("var a: array<{{ t.u }}, {n}>;", "var a: array<?t_u?, ?n?>;"),
        (
            "fn {name}() { return ${f({a})}u + <%= b %>; }",
            "fn ?name?() { return ?f_a?u + ?b?; }",
        ),
        ("const a = `b`u; // `c`", "const a = ?b?u; // `c`"),
        ("fn f() {{{body}}} fn g() { }", "fn f() {?body?} fn g() { }"),
        (
            "{%- include \"x\" -%}{# why #}{{{ raw }}}",
            "?include_x? ?raw?",
        ),
        (
            "struct S {{ a: {t} }} fn f() {{ g({}); }}",
            "struct S { a: ?t? } fn f() { g(?_?); }",
        ),
    ] {
        assert_eq!(expand(text).unwrap(), expected);
    }
}

#[test]
fn what_may_be_meant_as_wgsl_is_left_alone() {
    for text in [
        "fn f(a: i32) {{ let a = 1; }} fn g() {{}} fn h() {}",
        "struct A{a:bool}struct B\n{b:T}@fragment fn f()->f32{x}",
        "fn f() {{{{{}}}}}",
        "fn f() { if true( {} _ = {}; }",
        "fn f(){switch a{case 1,{}default{discard}}}",
        "fn f() -> f32 {x}\nstruct S {a:u32}\nfn g() { if a {return} else {b} }",
        "// {{a}} ${b}\n/* /* */ {% for %} */ const a = b %c;",
        "import a::{b, c::{d}};\n#import e::{f}\nconst g = #{G};",
    ] {
        assert_eq!(expand(text).unwrap(), text);
    }
}

#[test]
fn an_engines_dialect_is_skipped() {
    let skipped = expand("// attribute a: b\nvarying uv: vec2f;").unwrap_err();
    assert_eq!(skipped.place.text(), "varying");
}

#[test]
fn a_template_with_logic_is_skipped() {
    for mark in [
        "{% for a in b %}",
        "{{#each a}}",
        "{{ if .A }}",
        "<% if (a) { %>",
        "$$",
    ] {
        let skipped = expand(&format!("fn f() {{ {mark} x }}")).unwrap_err();
        assert_eq!((skipped.place.text(), skipped.extent), (mark, Extent::File));
    }
}
