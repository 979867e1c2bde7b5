//! The uniformity lints, on IR.

use naga::Statement;

use crate::support::*;

const LINTS: [&str; 3] = [
    "barrier_uniformity",
    "derivative_uniformity",
    "subgroup_uniformity",
];

/// A compute shader in which `lane` varies and `u` does not.
fn compute(body: &str) -> naga::Module {
    parse(&format!(
        "@group(0) @binding(0) var<uniform> u: u32;
         @group(0) @binding(1) var rw: texture_storage_2d<r32uint, read_write>;
         @group(0) @binding(2) var ro: texture_storage_2d<r32uint, read>;
         var<workgroup> tile: array<u32, 8>;
         fn put(p: ptr<function, u32>, value: u32) {{ *p = value; }}
         fn same(value: u32) -> u32 {{ return value; }}
         @compute @workgroup_size(8)
         fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3<u32>) {{
             var x = 0u;
             var a: array<u32, 2>;
             {body}
         }}"
    ))
}

/// Each case is flagged with `lane` for `$`, and is not with `u`.
#[test]
fn variation_follows_control_and_data() {
    let cases = [
        "if $ == 0u { workgroupBarrier(); }",
        "if $ == 0u { return; } storageBarrier();",
        "if u == 0u {} else if u == 1u && $ == 2u {} else { textureBarrier(); }",
        "if u == 0u {} else { if $ == 0u { return; } if u == 1u { workgroupBarrier(); } }",
        "switch $ { case 0u, 1u: { x = 1u; } default: {} } if x == 0u { workgroupBarrier(); }",
        "for (var i = 0u; i < $; i++) { workgroupBarrier(); }",
        "loop { workgroupBarrier(); continuing { break if $ == 0u; } }",
        "loop { if x == 1u { workgroupBarrier(); } x = $; if u == 0u { break; } }",
        "a[1] = $; a[0] = 0u; if a[1] == 0u { workgroupBarrier(); }",
        "put(&x, $); if x == 0u { workgroupBarrier(); }",
        "x = lane; put(&x, $); if x == 0u { workgroupBarrier(); }",
        "x = $; let early = x; x = 0u; if early == 0u { workgroupBarrier(); }",
        "if same($) + group.x == 0u { workgroupBarrier(); }",
        "_ = workgroupUniformLoad(&tile[$]);",
        "_ = subgroupShuffleXor(lane, $);",
        "if subgroupAdd($) == 0u { _ = subgroupMax(1u); }",
        "if $ == 0u { subgroupBarrier(); }",
    ];
    for case in cases {
        let found = findings(&hold(&compute(&case.replace('$', "lane"))), &LINTS);
        assert!(
            matches!(&found[..], [found] if found.entity == "entry_points[0]"),
            "{case}: {found:?}"
        );
        assert_eq!(
            brief(&hold(&compute(&case.replace('$', "u"))), &LINTS),
            [""; 0],
            "{case}"
        );
    }
}

#[test]
fn memory_that_invocations_can_write_varies() {
    let count = |value| {
        brief(
            &hold(&compute(&format!(
                "if {value} == 0u {{ workgroupBarrier(); }}"
            ))),
            &LINTS,
        )
        .len()
    };
    assert_eq!(
        (count("tile[0]"), count("workgroupUniformLoad(&tile[0])")),
        (1, 0)
    );
    assert_eq!(
        (
            count("textureLoad(rw, vec2(0)).x"),
            count("textureLoad(ro, vec2(0)).x")
        ),
        (1, 0)
    );
}

#[test]
fn a_case_passes_its_values_to_the_one_it_falls_into() {
    let mut module = compute(
        "switch u { case 0u: { x = lane; } default: { if x == 0u { workgroupBarrier(); } } } x = 0u;",
    );
    assert_eq!(brief(&hold(&module), &LINTS), [""; 0]);
    for statement in module.entry_points[0].function.body.iter_mut() {
        if let Statement::Switch { cases, .. } = statement {
            cases[0].fall_through = true;
        }
    }
    assert_eq!(
        brief(&hold(&module), &LINTS),
        ["barrier_uniformity entry_points[0]"]
    );
}

#[test]
fn filters_set_the_severity() {
    let severities = |directive: &str, attribute: &str| {
        let module = parse(&format!(
            "{directive}
             {attribute} fn slope(x: f32) -> f32 {{ return dpdx(x); }}
             @fragment fn main(@location(0) x: f32) {{ if x > 0.0 {{ _ = slope(x); }} }}"
        ));
        let found = findings(&hold(&module), &LINTS);
        found
            .iter()
            .map(|found| format!("{} {}", found.severity, found.entity))
            .collect::<Vec<_>>()
    };
    let directive = "diagnostic(warning, derivative_uniformity);";
    assert_eq!(severities("", ""), ["error functions[0]"]);
    assert_eq!(severities(directive, ""), ["warning functions[0]"]);
    assert_eq!(
        severities(directive, "@diagnostic(off, subgroup_uniformity)"),
        ["warning functions[0]"]
    );
    assert_eq!(
        severities(directive, "@diagnostic(off, derivative_uniformity)"),
        [""; 0]
    );
}
