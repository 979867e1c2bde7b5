//! `diagnostic` filters, wherever they may stand.

use crate::findings;

/// `#` stands for a filter at `info`, `DX` for a derivative, and `TEST` for a test that takes one.
fn under_branch(statements: &str) -> Vec<String> {
    let statements = statements
        .replace('#', "@diagnostic(info, derivative_uniformity)")
        .replace("DX", "_ = dpdx(t);")
        .replace("TEST", "dpdy(t) > 0");
    findings(&format!(
        "fn slope(t: f32) {{ _ = fwidth(t); }}
        @fragment fn main(@location(0) t: f32) {{ if t > 0 {{ {statements} }} }}"
    ))
}

#[test]
fn a_filter_covers_the_statement_or_block_that_it_stands_on() {
    let cases = [
        ("# { DX }", ["info dpdx"].as_slice()),
        ("# {} DX", &["error dpdx"]),
        ("# if TEST { DX }", &["info dpdy", "info dpdx"]),
        ("if TEST # { DX }", &["error dpdy", "info dpdx"]),
        ("# if true {} else if TEST {}", &["info dpdy"]),
        ("if true # {} else { DX }", &["error dpdx"]),
        ("# switch u32(TEST) { default {} }", &["info dpdy"]),
        (
            "switch u32(TEST) # { default { DX } }",
            &["error dpdy", "info dpdx"],
        ),
        ("while TEST # { DX }", &["error dpdy", "info dpdx"]),
        ("# for (; TEST;) {}", &["info dpdy"]),
        ("loop # { continuing { break if TEST; } }", &["info dpdy"]),
        (
            "loop { DX continuing # { break if TEST; } }",
            &["error dpdx", "info dpdy"],
        ),
    ];
    for (statements, expected) in cases {
        assert_eq!(under_branch(statements), expected, "{statements}");
    }
}

#[test]
fn the_innermost_filter_of_the_rule_holds() {
    let inner = |filter| under_branch(&format!("# {{ @diagnostic({filter}) {{ DX }} }}"));
    assert_eq!(inner("error, derivative_uniformity"), ["error dpdx"]);
    assert_eq!(inner("off, subgroup_uniformity"), ["info dpdx"]);
    assert!(inner("off, derivative_uniformity").is_empty());
}

#[test]
fn a_filter_around_a_caller_does_not_reach_the_callee() {
    assert_eq!(under_branch("# { slope(t); }"), ["error fwidth"]);
}

#[test]
fn a_function_overrides_a_directive_and_neither_lowers_a_barrier() {
    let shader = "enable subgroups; diagnostic(warning, subgroup_uniformity);
        @diagnostic(info, subgroup_uniformity) fn vote() { _ = subgroupAny(true); }
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lid: u32) {
            if lid == 0 { vote(); _ = subgroupElect(); workgroupBarrier(); }
        }";
    assert_eq!(
        findings(shader),
        [
            "info subgroupAny",
            "warning subgroupElect",
            "error workgroupBarrier"
        ]
    );
}
