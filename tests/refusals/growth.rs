//! The steps that these lints take, with their stories, grow as the module does.

use shadelog_rules::Rules;

use crate::copies;
use crate::steps::findings_and_steps;

/// A lint, and a module in which what stands in `⟦…⟧` is repeated, with a finding for each copy.
#[rustfmt::skip]
const SHAPES: [(&str, &str); 32] = [
    ("invalid_expression", "fn f(x: f32, n: u32) { ⟦_ = x / n;⟧ }"),
    ("invalid_expression", "fn f() { var v = vec2f(); ⟦_ = &v.x;⟧ }"),
    ("invalid_call", "fn f(x: f32, n: u32) { ⟦_ = min(x, n); _ = max(x);⟧ }"),
    ("invalid_statement", "fn f(n: u32) { switch n { default {} case 0 {} ⟦case 0 {} default {}⟧ } }"),
    ("invalid_statement", "@group(0) @binding(0) var<uniform> u: f32; fn f() { ⟦u = 1; u += vec2f();⟧ }"),
    ("invalid_constant", "fn f(n: u32) { ⟦const a# = n + #; const_assert # < 0;⟧ }"),
    ("invalid_type", "var<workgroup> w: atomic<u32>; fn f() { ⟦let a# = w;⟧ }"),
    ("invalid_name", "struct S { a: u32, ⟦a: u32,⟧ }"),
    ("invalid_syntax", "fn f(n: u32) { ⟦_ = n + n ^ n;⟧ }"),
    ("invalid_attribute", "@group(0) ⟦@group(0) ⟧ @binding(0) var s: sampler;"),
    ("invalid_attribute", "@id(1) override o = 1; ⟦@id(1) override o# = 1;⟧"),
    ("invalid_attribute", "@diagnostic(off, a.b) ⟦@diagnostic(off, a.b) ⟧ fn f() {}"),
    ("invalid_attribute", "diagnostic(off, a.b); ⟦diagnostic(info, a.b);⟧"),
    ("invalid_attribute", "⟦@compute @workgroup_size(0) fn run#(@builtin(i#) i: u32) {}⟧"),
    ("invalid_extension", "⟦enable e#;⟧"),
    ("invalid_interface", "struct S { @location(0) a: f32, ⟦@location(0) a#: f32,⟧ } @fragment fn f(s: S) {}"),
    ("invalid_interface", "struct S { @builtin(position) a: vec4f, ⟦@builtin(position) a#: vec4f,⟧ } @fragment fn f(s: S) {}"),
    ("invalid_interface", "⟦struct S# { @location(0) a: u32 } @fragment fn run#(s: S#) {}⟧"),
    ("invalid_address_space", "⟦struct S# { a: bool } @group(0) @binding(#) var<uniform> v#: S#;⟧"),
    ("invalid_binding", "@group(0) @binding(0) var s: sampler; ⟦@group(0) @binding(0) var s#: sampler;⟧ @fragment fn f() { _ = s; ⟦_ = s#;⟧ }"),
    ("invalid_stage", "⟦fn g#() { _ = dpdx(1.0); } @compute @workgroup_size(1) fn run#() { g#(); }⟧"),
    ("invalid_stage", "var<workgroup> v: u32; ⟦@fragment fn run#() { v++; }⟧"),
    ("invalid_aliasing", "var<private> v: u32; fn g(p: ptr<private, u32>) { *p = v; } fn f() { ⟦g(&v);⟧ }"),
    ("invalid_aliasing", "fn g(p: ptr<function, u32>, q: ptr<function, u32>) { *p = *q; } fn f() { var v: u32; ⟦g(&v, &v);⟧ }"),
    ("invalid_control_flow", "⟦fn run#(c: bool) -> u32 { if c { return 1; } }⟧"),
    ("invalid_control_flow", "fn f(c: bool) { loop { ⟦if c { continue; } let a# = 1;⟧ continuing { ⟦_ = a#;⟧ break if c; } } }"),
    ("invalid_ignored_result", "@must_use fn g() -> u32 { return 1; } fn f() { ⟦g(); abs(1);⟧ }"),
    ("stage_mismatch", "⟦struct S# { @builtin(position) p: vec4f, @location(0) a: f32 } @vertex fn v#() -> S# { return S#(); } @fragment fn run#(@location(0) a: vec2f) {}⟧"),
    ("exceeds_default_limit", "⟦@group(0) @binding(1000) var s#: sampler; @fragment fn run#(@location(20) a: f32) { _ = s#; }⟧"),
    ("unused_binding", "⟦@group(0) @binding(0) var s#: sampler; @group(0) @binding(0) var t#: sampler; @fragment fn run#() { _ = t#; }⟧"),
    ("f16_accumulation", "enable f16; fn f(c: bool) { var s = 0h; while c { ⟦if c { while c { s += 1h; } } s += 1h;⟧ } }"),
    ("f16_accumulation", "enable f16; fn f(c: bool) { var s = 0h; ⟦while c { s = s + 1h; }⟧ }"),
];

fn steps(rules: &Rules, (lint, shape): (&str, &str), count: usize) -> u64 {
    let pieces = shape.split(['⟦', '⟧']).zip([1, count].into_iter().cycle());
    let text: String = pieces.map(|(piece, count)| copies(count, piece)).collect();
    let (findings, steps) = findings_and_steps(rules, lint, text);
    assert!(findings >= count, "{shape}");
    steps
}

#[test]
fn eight_times_the_findings_take_less_than_ten_times_the_steps() {
    let rules = Rules::built_in();
    let is_steep = |&shape: &_| steps(&rules, shape, 800) >= 10 * steps(&rules, shape, 100);
    let steep: Vec<_> = SHAPES.into_iter().filter(is_steep).collect();
    assert!(steep.is_empty(), "{steep:#?}");
}
