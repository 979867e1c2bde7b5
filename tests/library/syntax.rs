//! The library over expressions and statements as they are written.

use shadelog_facts::Format;
use shadelog_rules::{Analysis, Rules};

use crate::lower;

/// The number of answers to `query` for a function with this `body`, found within 100,000 rows.
fn answers(body: &str, query: &str) -> usize {
    let shader = format!(
        "var<workgroup> a: array<u32, 256>;
         @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) l: u32) {{ {body} }}"
    );
    let rules = Rules::load([], Some(query)).rules.ok().unwrap();
    let answers = rules.program().query().unwrap().id();
    let selection = rules.select([answers]);
    let module = lower(&shader, Format::Wgsl, selection.wanted());
    let mut analysis = Analysis::new(&rules, &selection, module.unwrap());
    analysis.database_mut().set_row_limit(100_000);
    analysis.rows(answers).unwrap().len()
}

#[test]
fn a_value_number_tells_every_bit_apart() {
    let same = r#"binary(x, "|", _, _), binary(y, "|", _, _), x < y, value_number(x, n), value_number(y, n)"#;
    assert_eq!(answers("_ = l | 0x80000000u; _ = l | 0u;", same), 0);
    assert_eq!(answers("let m = l; _ = l | 1u; _ = m | 1u;", same), 1);
}

#[test]
fn different_indices_are_different_terms_to_the_race_rules() {
    let races = |body| answers(body, "workgroup_race(at, _, _)");
    assert_eq!(races("a[l + l] = l; workgroupBarrier(); _ = a[l / 3u];"), 0);
    assert_eq!(races("a[l + l] = l; _ = a[l / 3u];"), 1);
}

#[test]
fn floats_compare_as_numbers() {
    let body = "_ = 2.5f; _ = 999.5f; _ = 1e30f;";
    assert_eq!(answers(body, "float_constant(e, x), x > 1000"), 1);
    assert_eq!(answers(body, "float_constant(e, 2.5)"), 1);
}

#[test]
fn a_flow_comes_out_of_the_call_that_it_went_into() {
    let flows = |body: &str| {
        let helpers = "} var<private> kept: f32;
            fn id(x: f32) -> f32 { return x; }
            fn twice(x: f32) -> f32 { return id(id(x)); }
            fn put(p: ptr<function, f32>, x: f32) { *p = x; }
            fn keep(x: f32) { kept = x; }
            fn fetch() -> f32 { return kept;";
        let body = format!("let x = f32(l); var y = x; var z = x; {body} {helpers}");
        let [forward, backward] = [
            r#"builtin_call(s, "exp"), flows_into(s, t), builtin_call(t, "sqrt")"#,
            r#"builtin_call(t, "sqrt"), flows_into(s, t), builtin_call(s, "exp")"#,
        ]
        .map(|query| answers(&body, query));
        assert_eq!(forward, backward);
        forward
    };
    assert_eq!(flows("_ = id(exp(x)); _ = sqrt(id(x));"), 0);
    assert_eq!(flows("_ = sqrt(twice(exp(x))); _ = sqrt(twice(x));"), 1);
    assert_eq!(
        flows("put(&y, exp(x)); put(&z, x); _ = sqrt(y); _ = sqrt(z);"),
        1
    );
    assert_eq!(flows("keep(exp(x)); _ = sqrt(fetch());"), 1);
}

/// The chain has over ten million pairs.
#[test]
fn a_flow_is_followed_from_the_end_that_is_given() {
    let chain = "x = x * 2.0; ".repeat(2000);
    let body = format!("var x = exp(f32(l)); {chain} _ = sqrt(x); _ = sqrt(f32(l));");
    for query in [
        r#"builtin_call(s, "exp"), flows_into(s, t), builtin_call(t, "sqrt")"#,
        r#"builtin_call(t, "sqrt"), flows_into(s, t), builtin_call(s, "exp")"#,
        r#"builtin_call(s, "exp"), expression(t, _), flows_into(s, t), builtin_call(t, "sqrt")"#,
        r#"builtin_call(t, "sqrt"), builtin_call(s, "exp"), !flows_into(s, t)"#,
    ] {
        assert_eq!(answers(&body, query), 1, "{query}");
    }
}

/// The nest has over 200,000 pairs.
#[test]
fn only_the_surroundings_that_are_asked_for_are_found() {
    let inside = "_ = l + 1u; ".repeat(1000) + "_ = sqrt(f32(l));";
    let body = "if l > 0u { ".repeat(30) + &inside + &"}".repeat(30);
    let around = r#"builtin_call(e, "sqrt"), encloses(s, e), statement(s, "if")"#;
    assert_eq!(answers(&body, around), 30);
    let within = r#"function(f, _), encloses(f, e), builtin_call(e, "sqrt")"#;
    assert_eq!(answers(&body, within), 1);
}
