//! Where Tint and the specification's text part, the verdict is Tint's. Each case stands beside its
//! nearest neighbour with the other verdict.

use crate::{accepts, compute, findings, rejects};

#[test]
fn a_pointer_argument_carries_what_it_points_to() {
    rejects("", "x = lid; need(peek(&x));");
    accepts("", "need(peek(&x)); x = lid;");
}

#[test]
fn a_pointer_to_a_part_leaves_the_rest_as_it_was() {
    rejects("", "a[1] = lid; put(&a[0]); need(a[1]);");
    accepts("", "x = lid; put(&x); need(x);");
}

#[test]
fn a_load_sees_earlier_calls_of_its_statement() {
    rejects("", "need(spoil(&x) + x);");
    accepts("", "need(x + spoil(&x));");
}

#[test]
fn variables_are_joined_after_a_short_circuit() {
    rejects("", "x = lid; _ = u && put(&x) == 0; need(x);");
    rejects("", "x = lid; _ = u || put(&x) == 0; need(x);");
    accepts("", "x = lid; _ = put(&x) == 0 && u; need(x);");
}

#[test]
fn values_leave_continuing_only_by_break_if() {
    accepts(
        "",
        "loop { x = 0; if u { break; } continuing { x = lid; } } need(x);",
    );
    rejects(
        "",
        "loop { x = 0; if u { break; } continuing { x = lid; break if u; } } need(x);",
    );
}

#[test]
fn a_store_through_a_parameter_depends_on_its_address() {
    rejects("", "put(&a[lid]); need(a[0]);");
    accepts("", "put(&a[1]); need(a[0]);");
}

#[test]
fn a_pointer_into_shared_memory_carries_its_address() {
    let items = "@group(0) @binding(0) var<storage> table: array<u32>;
        var<workgroup> slots: array<u32, 64>;
        fn fetch(p: ptr<storage, u32>) -> u32 { return *p; }
        fn share(p: ptr<workgroup, u32>) { _ = workgroupUniformLoad(p); }";
    rejects(items, "need(fetch(&table[lid]));");
    accepts(items, "need(fetch(&table[1])); share(&slots[1]);");
    assert_eq!(
        findings(&compute(items, "share(&slots[lid]);")),
        ["error p"]
    );
}

#[test]
fn atomics_vary_and_other_built_ins_take_only_the_address() {
    let items = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;
        var<workgroup> count: atomic<u32>; var<workgroup> total: u32;";
    rejects(items, "need(atomicLoad(&count));");
    accepts(
        items,
        "need(arrayLength(&data) + workgroupUniformLoad(&total));",
    );
}

#[test]
fn the_initializer_of_a_pointer_runs_once() {
    accepts("", "let p = &a[spoil(&x)]; x = 0; *p = 1; need(x);");
    rejects("", "let p = &a[spoil(&x)]; *p = 1; need(x);");
}

#[test]
fn a_while_loop_always_has_a_back_edge() {
    let body = "{ workgroupBarrier(); if lid == 0 { break; } break; }";
    rejects("", &format!("while u {body}"));
    accepts("", &format!("for (; u;) {body}"));
}

#[test]
fn what_a_loop_test_writes_always_reaches_the_head() {
    rejects(
        "",
        "while x + spoil(&x) == 0 { workgroupBarrier(); break; }",
    );
    rejects(
        "",
        "for (; x + spoil(&x) == 0;) { workgroupBarrier(); break; }",
    );
    accepts(
        "",
        "loop { if x + spoil(&x) != 0 { break; } workgroupBarrier(); break; }",
    );
}

#[test]
fn values_at_a_dead_end_reach_the_head_unless_continuing_has_a_statement() {
    let body = "need(x); if u { continue; } x = lid; break;";
    rejects("", &format!("loop {{ {body} }}"));
    rejects("", &format!("loop {{ {body} continuing {{}} }}"));
    accepts("", &format!("loop {{ {body} continuing {{ a[0] = 1; }} }}"));
}

#[test]
fn the_dead_end_of_a_function_is_an_exit() {
    let with = |last| {
        format!(
            "fn set_it(p: ptr<function, u32>) {{ if u {{ *p = 0; return; }} else {{ *p = 1; {last} }} }}"
        )
    };
    rejects(&with("return;"), "x = lid; set_it(&x); need(x);");
    accepts(&with(""), "x = lid; set_it(&x); need(x);");
}

#[test]
fn a_swizzle_of_all_components_is_a_full_store() {
    accepts("", "var v = vec2(lid); v.yx = vec2(0u); need(v.x);");
    rejects("", "var v = vec3(lid); v.yx = vec2(0u); need(v.x);");
}

#[test]
fn an_update_through_a_parameter_reads_the_value_last_stored() {
    let items = "fn bump(p: ptr<private, u32>) { let q = p; *p = 0; *p += 1; need(*q); }";
    accepts(items, "bump(&pv);");
    rejects(&items.replace("*p = 0;", "*p = pv;"), "bump(&pv);");
}

/// Each accepted shader here does diverge at its barrier.
mod holes {
    use super::{accepts, rejects};

    #[test]
    fn the_old_value_is_taken_before_the_right_side() {
        accepts("", "a[0] = spoil(&a[1]); need(a[1]);");
        rejects("", "let zero = spoil(&a[1]); a[0] = zero; need(a[1]);");
    }

    #[test]
    fn contents_are_taken_before_later_arguments() {
        let items = "fn check(before: u32, p: ptr<function, u32>, after: u32) { need(*p); }";
        accepts(items, "check(0, &x, spoil(&x));");
        rejects(items, "check(spoil(&x), &x, 0);");
    }

    #[test]
    fn an_index_is_visited_before_its_base() {
        accepts("", "need(m[spoil(&x)][x]);");
        rejects("", "need(m[x][spoil(&x)]);");
    }

    #[test]
    fn an_alias_of_a_pointer_parameter_is_tracked_like_a_local() {
        let items = "var<workgroup> total: u32;
            fn clear(p: ptr<workgroup, u32>) { *p = 0; let q = p; need(*q); }";
        accepts(items, "clear(&total);");
        rejects(&items.replace("need(*q)", "need(*p)"), "clear(&total);");
    }

    #[test]
    fn a_buffer_view_without_a_name_is_not_read() {
        let items = "@group(0) @binding(0) var<storage, read_write> bytes: buffer;";
        accepts(items, "need(*bufferView<u32>(&bytes, 0));");
        rejects(items, "let view = bufferView<u32>(&bytes, 0); need(*view);");
    }
}
