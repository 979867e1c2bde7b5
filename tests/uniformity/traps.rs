//! Consequences of the rules that are easy to get wrong.

use crate::{accepts, compute, findings, rejects};

#[test]
fn every_value_depends_on_control() {
    rejects("", "if lid == 0 { x = 1; } need(x);");
    rejects("", "if lid == 0 { var zero: u32; x = zero; } need(x);");
    rejects("", "if lid == 0 { put(&x); } need(x);");
    accepts("", "if u { x = 1; } need(x);");
}

#[test]
fn a_test_of_subgroup_id_keeps_the_branch_around_it() {
    let with = |outer| {
        findings(&format!(
            "enable subgroups; var<private> pv: u32;
            @compute @workgroup_size(64) fn main(@builtin(subgroup_id) id: u32) {{
                if {outer} {{ switch id {{ default {{ _ = subgroupAdd(1); }} }} }}
            }}"
        ))
    };
    assert_eq!(with("pv == 0"), ["error subgroupAdd"]);
    assert!(with("true").is_empty());
}

#[test]
fn a_store_to_a_module_variable_changes_nothing() {
    rejects("", "pv = 0; need(pv);");
    accepts("", "if lid == 0 { pv = x; } need(x);");
}

#[test]
fn a_pointer_argument_counts_as_assigned() {
    rejects("", "if lid == 0 { _ = peek(&x); } need(x);");
    accepts("", "if lid == 0 { _ = x; } need(x);");
}

#[test]
fn a_loop_carries_what_any_of_its_parts_assigns() {
    rejects("", "while u { need(x); spoil(&x); }");
    rejects("", "let p = &x; while u { need(x); *p = lid; }");
    rejects("", "for (; u; x = lid) { need(x); }");
    rejects("", "while u { need(x); while u { x = lid; } }");
    accepts("", "while u { x = 0; need(x); x = lid; }");
}

#[test]
fn dead_code_is_not_checked() {
    accepts("", "return; need(lid);");
    accepts("", "loop { break; continuing { need(lid); } }");
    rejects("", "if false { need(lid); }");
    let wait = "fn wait() -> bool { workgroupBarrier(); return true; }";
    rejects(wait, "if lid == 0 { _ = false && wait(); }");
}

#[test]
fn discard_falls_through() {
    let with = |exit| {
        findings(&format!(
            "@fragment fn main(@location(0) t: f32) {{ if t < 0 {{ {exit}; }} _ = dpdx(t); }}"
        ))
    };
    assert!(with("discard").is_empty());
    assert_eq!(with("return"), ["error dpdx"]);
}

#[test]
fn an_early_return_splits_only_its_own_function() {
    let items = "fn pick(n: u32) -> u32 { if n == 0 { return 1; } return 2; }";
    accepts(items, "pick(lid); workgroupBarrier();");
    rejects(items, "need(pick(lid));");
}

#[test]
fn a_result_varies_only_for_the_call_whose_argument_does() {
    let items = "fn first(kept: u32, dropped: u32) -> u32 { return kept; }";
    accepts(items, "_ = first(lid, 0); need(first(0, lid));");
    rejects(items, "need(first(lid, 0));");
}

#[test]
fn a_function_that_nothing_calls_is_checked() {
    rejects("fn spare() { need(pv); }", "");
    accepts("fn spare(n: u32) { need(n); }", "");
}

#[test]
fn only_return_keeps_control_split_after_a_loop() {
    accepts("", "loop { if lid == 0 { break; } } workgroupBarrier();");
    rejects(
        "",
        "while u { if lid == 0 { return; } } workgroupBarrier();",
    );
}

#[test]
fn continue_passes_through_a_switch_and_break_does_not() {
    let with = |jump| {
        format!(
            "while u {{ switch lid {{ case 0 {{ {jump}; }} default {{}} }} workgroupBarrier(); }}"
        )
    };
    rejects("", &with("continue"));
    accepts("", &with("break"));
}

#[test]
fn an_update_reads_its_target_before_the_right_side() {
    rejects("", "x = lid; x += put(&x); need(x);");
    accepts("", "x += spoil(&x); need(x);");
}

#[test]
fn a_reduction_is_uniform_in_its_subgroup_only_if_its_argument_is() {
    let under = |test| {
        findings(&compute(
            "",
            &format!("if {test} == 0 {{ _ = subgroupElect(); }}"),
        ))
    };
    assert_eq!(under("subgroupAdd(lid)"), ["error subgroupElect"]);
    assert!(under("subgroupAdd(1u)").is_empty());
    rejects("", "need(subgroupAdd(1u));");
}

#[test]
fn a_shuffle_under_a_varying_branch_is_one_finding() {
    let shuffle = "_ = subgroupShuffleXor(1u, lid);";
    assert_eq!(findings(&compute("", shuffle)), ["error lid"]);
    let guarded = compute("", &format!("if lid == 0 {{ {shuffle} }}"));
    assert_eq!(findings(&guarded), ["error subgroupShuffleXor"]);
}

/// Tint reports the error alone.
#[test]
fn one_finding_hides_no_other() {
    let items = "fn mix_up(n: u32) {
        if n == 0 {
            @diagnostic(warning, subgroup_uniformity) { _ = subgroupMin(1); _ = subgroupMax(1); }
            _ = subgroupOr(1);
        }
    }";
    assert_eq!(
        findings(&compute(items, "mix_up(lid);")),
        [
            "warning subgroupMin",
            "warning subgroupMax",
            "error subgroupOr"
        ]
    );
}

/// Tint aborts on this one.
#[test]
fn a_mask_may_come_through_a_pointer_and_a_join() {
    let items =
        "fn swap(p: ptr<function, u32>) { if u { *p = 0; } _ = subgroupShuffleXor(1u, *p); }";
    assert_eq!(
        findings(&compute(items, "x = lid; swap(&x);")),
        ["error *p"]
    );
    accepts(items, "swap(&x);");
}
