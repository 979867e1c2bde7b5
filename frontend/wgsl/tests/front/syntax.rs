//! Tokens, template lists, precedence and the forms of declarations.

use shadelog_facts::Relation;

use crate::{body, lower, rows};

/// Each binary operation in `statements`, which may use the integers `a`, `b` and `c`.
fn operations(statements: &str) -> Vec<String> {
    let module = lower(&body(&format!(
        "var a = 1u; var b = 2u; var c = 3u; {statements}"
    )));
    rows(&module, Relation::Binary, "_snn")
}

fn declared(text: &str) -> Vec<String> {
    rows(&lower(text), Relation::Declaration, "__s")
}

#[test]
fn operators_group_by_precedence_then_from_the_left() {
    assert_eq!(operations("_ = a + b * c;"), ["* | b | c", "+ | a | b * c"]);
    assert_eq!(operations("_ = a - b - c;"), ["- | a - b | c", "- | a | b"]);
    assert_eq!(
        operations("_ = (a + b) * c;"),
        ["* | a + b | c", "+ | a | b"]
    );
    assert_eq!(
        operations("_ = a == b || a < b + c;"),
        [
            "+ | b | c",
            "< | a | b + c",
            "== | a | b",
            "|| | a == b | a < b + c"
        ]
    );
}

#[test]
fn a_comparison_is_no_template_list() {
    assert_eq!(
        operations("_ = a<b||b>c;"),
        ["< | a | b", "> | b | c", "|| | a<b | b>c"]
    );
    assert_eq!(
        operations("_ = vec2((a<b), b>c);"),
        ["< | a | b", "> | b | c"]
    );
    assert_eq!(
        operations("_ = vec2(a<=b, b>=c);"),
        ["<= | a | b", ">= | b | c"]
    );
    assert_eq!(
        operations("_ = vec2(a<<b, b>>c);"),
        ["<< | a | b", ">> | b | c"]
    );
    assert_eq!(
        operations("if a<b { _ = b>c; }"),
        ["< | a | b", "> | b | c"]
    );
}

#[test]
fn a_template_list_takes_its_half_of_a_longer_token() {
    let module = lower(
        "var<private> a:vec2<u32>=vec2<u32>();
         var<private> b:array<vec2<u32>>=array<vec2<u32,>,1<<2,>();
         var<private> c:array<u32,(8>>1)>;",
    );
    let types = rows(&module, Relation::TypeOf, "nn");
    for row in ["a | vec2<u32>", "b | array<vec2<u32>>", "c | array<u32, 4>"] {
        assert!(types.iter().any(|known| known == row), "{row}: {types:?}");
    }
}

#[test]
fn two_minus_signs_decrement_only_at_the_end_of_a_statement() {
    assert_eq!(operations("_ = a--b;"), ["- | a | -b"]);
    let module = lower(&body("var i = 9; i--; for (; i > 0; i--) { i >>= 1; }"));
    assert_eq!(
        rows(&module, Relation::Assignment, "_sn"),
        ["-- | i", "-- | i", ">>= | i"]
    );
}

#[test]
fn comments_nest_and_any_line_break_ends_one() {
    assert_eq!(
        declared("/* /* */ const a = 1; */ const b = 1; /*/ */"),
        ["b"]
    );
    assert_eq!(
        declared("// \u{2028}const a = 1; // \rconst b = 1; //"),
        ["a", "b"]
    );
}

#[test]
fn names_may_be_in_any_script() {
    assert_eq!(
        declared("const größe = 1;\u{200E}const 幅 = größe;"),
        ["größe", "幅"]
    );
}

#[test]
fn lists_may_end_with_a_comma() {
    let text = "enable f16, subgroups,; requires packed_4x8_integer_dot_product;;
        diagnostic(off, derivative_uniformity,);
        struct S { @size(16,) m: u32, }
        @ group(0) @/**/binding (1,) var<storage, read,> s: S;
        fn g(p: u32,) { switch p { case 1, 2,: {} case 3, default {} } _ = S(p,); }";
    assert_eq!(declared(text), ["p", "s"]);
    assert_eq!(rows(&lower(text), Relation::Binding, "nii"), ["s | 0 | 1"]);
}

#[test]
fn attributes_stay_with_what_they_stand_on() {
    let module = lower(
        "struct In { @location(1) @interpolate(flat) id: u32, @builtin(position) at: vec4f }
         @fragment fn shade(@location(2) tint: f32, rest: In) -> @location(3) f32 { return tint; }",
    );
    assert_eq!(
        rows(&module, Relation::Location, "ni"),
        ["id | 1", "shade | 3", "tint | 2"]
    );
    assert_eq!(
        rows(&module, Relation::BuiltinValue, "ns"),
        ["at | position"]
    );
    assert_eq!(
        rows(&module, Relation::EntryPoint, "ns"),
        ["shade | fragment"]
    );
}

#[test]
fn what_wgpu_adds_needs_no_directive() {
    let module = lower(
        "var<immediate> count: u64;
         @group(0) @binding(0) var maps: binding_array<texture_2d<f32>, 8>;
         @group(0) @binding(1) var scene: acceleration_structure;
         fn trace() -> bool {
             var query: ray_query;
             rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_NONE, 255, 0, 1, vec3f(), vec3f()));
             subgroupBarrier();
             return rayQueryGetCommittedIntersection(&query).front_face && count > 1lu;
         }",
    );
    assert_eq!(
        rows(&module, Relation::Variable, "ns_"),
        [
            "count | immediate",
            "maps | handle",
            "query | function",
            "scene | handle"
        ]
    );
}

#[test]
fn a_file_without_declarations_is_a_module() {
    assert!(declared("").is_empty());
    assert!(declared(" ; // nothing").is_empty());
}
