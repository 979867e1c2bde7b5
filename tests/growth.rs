//! The steps that rules take, for findings and for their stories, grow as the module does.

#[path = "common/steps.rs"]
mod steps;

use shadelog_rules::Rules;
use steps::findings_and_steps;

struct Alone;

impl shadelog_wgsl::Host for Alone {}

/// A lint, a statement to repeat, and a declaration to repeat with it. `#` counts the copies.
const SHAPES: [(&str, &str, &str); 10] = [
    (
        "workgroup_race",
        "a[l] = l; _ = a[l + 1u]; workgroupBarrier();",
        "",
    ),
    (
        "workgroup_race",
        "w#[half(l)] = l;",
        "var<workgroup> w#: array<u32, 2>;",
    ),
    (
        "wrong_barrier",
        "a[l] = l; storageBarrier(); _ = a[l + 1u]; workgroupBarrier();",
        "",
    ),
    ("index_out_of_range", "_ = a[l + 100u + #u];", ""),
    (
        "index_out_of_range",
        "for (var s = 4u; s > 0u; s >>= 1u) { if l < s { _ = a[l + s + 100u]; } }",
        "",
    ),
    ("infinite_loop", "if l == #u { while l > 0u {} }", ""),
    ("nan_check", "_ = f32(l + #u) != f32(l + #u);", ""),
    ("select_as_guard", "_ = select(0u, a[l + #u], l < 4u);", ""),
    (
        "barrier_uniformity",
        "if l == #u { workgroupBarrier(); }",
        "",
    ),
    (
        "useless_diagnostic_filter",
        "",
        "@diagnostic(off, derivative_uniformity) fn outer#() { inner#(); } fn inner#() { _ = dpdx(1.0); }",
    ),
];

fn steps(rules: &Rules, (lint, statement, declaration): (&str, &str, &str), copies: usize) -> u64 {
    let repeat =
        |text: &str| String::from_iter((0..copies).map(|n| text.replace('#', &n.to_string())));
    let text = format!(
        "var<workgroup> a: array<u32, 65>; fn half(i: u32) -> u32 {{ return i / 2u; }} {}
         @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) l: u32) {{ {} }}",
        repeat(declaration),
        repeat(statement)
    );
    let (findings, steps) = findings_and_steps(rules, lint, text);
    assert!(findings >= copies, "{statement}{declaration}");
    steps
}

#[test]
fn eight_times_the_findings_take_less_than_ten_times_the_steps() {
    let rules = Rules::built_in();
    for shape in SHAPES {
        let [few, many] = [50, 400].map(|copies| steps(&rules, shape, copies));
        assert!(many < 10 * few, "{few} then {many} for {shape:?}");
    }
}

#[test]
fn entry_points_that_share_a_chain_of_calls_do_not_each_walk_it() {
    let rules = Rules::built_in();
    let [few, many] = [50, 400].map(|copies| {
        let each = |n| {
            format!(
                "fn f{n}() {{ f{}(); }} @compute @workgroup_size(1) fn e{n}() {{ f0(); }}",
                n + 1
            )
        };
        let chain = String::from_iter((0..copies).map(each));
        let text =
            format!("var<workgroup> a: array<u32, 5000>; {chain} fn f{copies}() {{ _ = a[0]; }}");
        let (findings, steps) = findings_and_steps(&rules, "exceeds_default_limit", text);
        assert_eq!(findings, copies);
        steps
    });
    assert!(many < 10 * few, "{few} then {many}");
}
