//! The library over the model gives the same answers in every format.

use shadelog_datalog::Value;
use shadelog_facts::Format;
use shadelog_rules::{Analysis, Rules, title};

use crate::lower;

/// `probe(k, x)` marks a place and a value, and `probed(k, call, x)` finds them.
const PROBES: &str = r#"
.decl probed(k: number, call: Value, x: Value)
probed(k, c, x) :- function(f, "probe"), callee(c, f), operand(c, 0, mark), literal_int(mark, k), operand(c, 1, x).
probed(k, c, x) :- function(f, "probe_int"), callee(c, f), operand(c, 0, mark), literal_int(mark, k), operand(c, 1, x).
"#;

/// Demands that `query`, beside `rules`, has the `expected` answers in every format.
#[track_caller]
fn check(declarations: &str, body: &str, rules: &str, query: &str, expected: &str) {
    check_in(Format::ALL, declarations, body, rules, query, expected);
}

#[track_caller]
fn check_in(
    formats: &[Format],
    declarations: &str,
    body: &str,
    rules: &str,
    query: &str,
    expected: &str,
) {
    let shader = format!(
        "@group(0) @binding(0) var<uniform> u: vec4f; @group(0) @binding(1) var<uniform> n: u32;
         fn probe(k: i32, x: f32) {{}} fn probe_int(k: i32, x: u32) {{}} {declarations}
         @compute @workgroup_size(8, 4) fn main(@builtin(local_invocation_id) id: vec3u) {{ {body} }}"
    );
    let rules = format!("{PROBES}{rules}");
    let loaded = Rules::load([("test.dl", &*rules)], Some(query)).rules;
    let rules = loaded.unwrap_or_else(|errors| panic!("{errors:?}"));
    let answers = rules.program().query().unwrap();
    let selection = rules.select([answers.id()]);
    for &format in formats {
        let module = lower(&shader, format, selection.wanted()).unwrap();
        let mut analysis = Analysis::new(&rules, &selection, module);
        let rows = analysis.rows(answers.id()).unwrap();
        let rows = Vec::from_iter(rows.map(|(_, cells)| cells.to_vec()));
        let show = |row: &Vec<u32>| {
            let cells = answers.columns().zip(row);
            let values =
                cells.map(|(it, &cell)| analysis.database().value(it.of.primitive(), cell));
            Vec::from_iter(values.map(|it: Value| it.to_string())).join(" ")
        };
        let mut shown = Vec::from_iter(rows.iter().map(show));
        shown.sort();
        assert_eq!(shown.join(", "), expected, "in {}", title(format));
    }
}

#[test]
fn dominance_follows_branches_and_returns() {
    let body =
        "probe(0, 0); if n > 0 { probe(1, 0); } probe(2, 0); if n > 1 { return; } probe(3, 0);";
    let pairs = "probed(a, _x, _), probed(b, _y, _), a != b";
    let before = format!("{pairs}, precedes(_x, _y)");
    check("", body, "", &before, "0 1, 0 2, 0 3, 2 3");
    let after =
        format!("{pairs}, instruction(_x, _p, _), instruction(_y, _b, _), post_dominates(_p, _b)");
    check("", body, "", &after, "2 0, 2 1");
}

#[test]
fn guards_take_logic_apart() {
    let body = "
        if n < 1 && !(n < 2) { probe(0, 0); } else { probe(1, 0); }
        if n < 3 || n < 4 { probe(2, 0); return; }
        probe(3, 0);";
    let query = r#"probed(k, _c, _), instruction(_c, _b, _), guard_comparison(_b, _, op, _y), known_int(_y, bound)"#;
    let expected = "0 greater_equal 2, 0 less 1, 3 greater_equal 3, 3 greater_equal 4";
    check("", body, "", query, expected);
}

#[test]
fn constants_are_folded_through_variables_and_vectors() {
    let body = "
        var k = 6u; k = (k << 2) / 5 - 1; probe_int(0, k);
        var v = vec3u(k); v += v; probe_int(1, v.z);
        probe_int(2, k / (k - k));
        if n > 0 { k = 0; } probe_int(3, k);
        var f = vec2f(1, 2); f = -f * 0.25; probe(4, f.y);";
    check(
        "",
        body,
        "",
        "probed(k, _, _x), known_int(_x, n)",
        "0 3, 1 6",
    );
    check("", body, "", "probed(k, _, _x), known_float(_x, -0.5)", "4");
}

#[test]
fn ranges_hold_every_value() {
    let body = "
        probe_int(0, id.y * 8 + id.x);
        probe_int(1, n % 10); probe_int(2, min(n, 7) + (n & 3));
        probe_int(3, id.x - 1); probe_int(4, n + 1);
        for (var s = 16u; s > 0; s >>= 1) { probe_int(5, s + id.x); }
        probe_int(6, select(3u, 9u, n > 0)); probe_int(7, clamp(id.x, 2, 5));
        if n < 20 { probe_int(8, 0); }";
    let query = "probed(k, _, _x), k < 8, value_range(_x, low, high)";
    let expected = "0 0 31, 1 0 9, 2 0 10, 5 1 23, 6 3 9, 7 2 5";
    check("", body, "", query, expected);
    let guarded = "let m = n; if m < 20 { probe_int(0, m); } probe_int(1, m); if id.x > 2 { probe_int(2, m); }";
    let query = "probed(k, _c, _x), instruction(_c, _b, _), value_range_at(_x, _b, low, high)";
    check("", guarded, "", query, "0 0 19");
}

#[test]
fn rounds_are_counted() {
    let body = "
        for (var i = 0; i < 10; i += 3) { probe(0, 0); }
        for (var i = 1u; i <= 64; i *= 2) { probe(1, 0); }
        for (var i = 5u; i > 0; i -= 2) { probe(2, 0); }
        for (var i = 0u; i < n; i++) { probe(3, 0); }
        for (var i = 0u; i < 9; i++) { probe(4, 0); if i >= 6 { break; } }
        for (var i = 0u; i < 9; i++) { probe(5, 0); if n > 0 { i--; } }";
    let query =
        "probed(k, _c, _), instruction(_c, _b, _), innermost_loop(_b, _l), loop_rounds(_l, rounds)";
    check("", body, "", query, "0 4, 1 7, 4 6");
}

#[test]
fn calls_and_loops_write_what_their_callees_do() {
    let declarations = "
        var<private> a: f32; var<private> b: f32;
        fn inner(p: ptr<function, f32>, q: ptr<function, f32>) { *p = *q + b; a = 1; }
        fn outer(p: ptr<function, f32>, q: ptr<function, f32>) { inner(q, p); }";
    let body = "var x = 0.0; var y = 0.0; while x < u.x { outer(&x, &y); } b = 1;";
    check(
        declarations,
        body,
        "",
        "loop_may_write(_, _v), name(_v, name)",
        "a, y",
    );
    let query = r#"function(_f, "outer"), callee(_c, _f), may_read(_c, _v), name(_v, name)"#;
    check(declarations, body, "", query, "b, x");
}

#[test]
fn a_load_sees_the_stores_to_its_own_part() {
    let body = "
        p.x = 1; p.y = 2; p.x = 3; if n > 0 { p.y = 4; }
        probe(0, p.x); probe(1, p.y);";
    let query = "probed(k, _, _l), reaching_store(_l, _s), store(_s, _, _x), known_float(_x, _f), n = to_number(_f)";
    check(
        "struct P { x: f32, y: f32 } var<private> p: P;",
        body,
        "",
        query,
        "0 3, 1 2, 1 4",
    );
}

#[test]
fn a_long_block_hides_no_store() {
    let filler = "probe(9, u.x + u.y); ".repeat(40);
    let body = format!("p = 1; {filler} p = 2; {filler} probe(0, p); {filler} p = 3;");
    let query = "probed(0, _, _l), reaching_store(_l, _s), store(_s, _, _x), known_float(_x, _f), n = to_number(_f)";
    check("var<private> p: f32;", &body, "", query, "2");
}

/// The probes that an `exp` reaches.
const TAINT: &str = r#".init t = Taint
    t.source(v) :- intrinsic(v, "exp").
    t.stop(v) :- intrinsic(v, "abs")."#;
const TAINTED: &str = "probed(k, _, _x), t.tainted(_x)";

#[track_caller]
fn check_taint(declarations: &str, body: &str, expected: &str) {
    check(declarations, body, TAINT, TAINTED, expected);
}

#[test]
fn taint_tells_calls_apart() {
    let declarations = "
        fn same(x: f32) -> f32 { return x; }
        fn second(x: f32, y: f32) -> f32 { return same(y); }
        fn made() -> f32 { return exp(u.x); }
        fn put(p: ptr<function, f32>, x: f32) { *p = x; }";
    let body = "
        probe(0, same(exp(u.x))); probe(1, same(u.x));
        probe(2, second(exp(u.x), u.y)); probe(3, second(u.y, made()));
        var a = u.x; var b = u.x; put(&a, made()); put(&b, u.y);
        probe(4, a); probe(5, b); put(&a, 1); probe(6, a); probe(7, abs(made()));";
    check_taint(declarations, body, "0, 3, 4");
}

#[test]
fn taint_tells_members_and_components_apart() {
    let declarations = "
        struct In { a: f32, v: vec3f } struct Out { b: f32, inner: In, list: array<In, 2> }
        var<private> kept: Out;
        fn wrap(x: f32) -> Out { var o: Out; o.inner.v.y = x; return o; }
        fn mark(p: ptr<function, In>) { (*p).a = exp(u.x); }";
    let body = "
        let o = wrap(exp(u.x));
        probe(0, o.inner.v.y); probe(1, o.inner.v.x + o.inner.a + o.b); probe(2, (o.inner.v * 2).zy.y);
        kept = o; kept.list[n].a = kept.inner.v[n];
        probe(3, kept.inner.v.y); probe(4, kept.inner.v.z + kept.list[n].v.x); probe(5, kept.list[1].a);
        var whole: In; mark(&whole); probe(6, whole.a); probe(7, whole.v.x);";
    check_taint(declarations, body, "0, 2, 3, 5, 6");

    // naga writes no SPIR-V for a call with a pointer to a member.
    let body = "var o: Out; mark(&o.inner); probe(0, o.inner.a); probe(1, o.b + o.inner.v.x);";
    check_in(
        &[Format::Wgsl, Format::Naga],
        declarations,
        body,
        TAINT,
        TAINTED,
        "0",
    );
}

#[test]
fn taint_follows_the_order_of_writes() {
    let declarations = "
        var<private> p: f32; var<workgroup> w: f32;
        fn fetch() -> f32 { return p; } fn clear() { p = 0; } fn maybe_clear() { if n > 0 { p = 0; } }";
    let body = "
        probe(0, fetch()); p = exp(u.x); probe(1, fetch());
        maybe_clear(); probe(2, p); clear(); probe(3, fetch());
        for (var i = 0u; i < n; i++) { probe(4, p); p = exp(u.y); }
        probe(5, w); workgroupBarrier(); w = p;";
    check_taint(declarations, body, "1, 2, 4, 5");
}

#[test]
fn a_trace_tells_sources_apart() {
    let rules = r#".init t = Trace
        t.source(v) :- intrinsic(v, name), (name = "exp"; name = "log")."#;
    let body =
        "probe(0, same(exp(u.x))); probe(1, same(log(u.x))); probe(2, exp(u.x) + same(log(u.y)));";
    let query = "probed(k, _, _x), t.flows(_s, _x), intrinsic(_s, name)";
    let declarations = "fn same(x: f32) -> f32 { return x; }";
    check(
        declarations,
        body,
        rules,
        query,
        "0 exp, 1 log, 2 exp, 2 log",
    );
}

#[test]
fn values_differ_by_data_and_blocks_by_tests() {
    let body = "
        probe_int(0, n); probe_int(1, id.x);
        var m = n; if id.x > 0 { probe_int(2, n); m = 0; } probe_int(3, m);";
    check("", body, "", "probed(k, _, _x), may_differ(_x)", "1, 3");
    check(
        "",
        body,
        "",
        "probed(k, _c, _), instruction(_c, _b, _), may_diverge(_b)",
        "2",
    );
}
