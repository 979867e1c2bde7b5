//! The referee itself.

use shadelog_interpreter::{Dispatch, Fault, Kernel, Outcome, random};

/// Runs `body` in two workgroups of eight, with subgroups of four.
fn run(body: &str) -> Result<Outcome, Fault> {
    let text = format!(
        "@group(0) @binding(0) var<storage, read_write> out: array<u32>;
        var<workgroup> cells: array<u32, 16>; var<workgroup> quad: vec4u; var<workgroup> count: atomic<u32>;
        fn bump(p: ptr<function, u32>, by: u32) -> u32 {{ if by == 0u {{ return 9u; }} *p += by; return 1u; }}
        @compute @workgroup_size(8)
        fn main(@builtin(local_invocation_index) l: u32, @builtin(global_invocation_id) g: vec3u) {{ {body} }}"
    );
    let kernel = Kernel::new(&text).unwrap_or_else(|error| panic!("{error}"));
    kernel.run(&Dispatch {
        groups: [2, 1, 1],
        subgroup_size: 4,
        ..Dispatch::default()
    })
}

#[test]
fn computes_what_wgsl_says() {
    for (body, expected) in [
        (
            "x = u32((i32(l) - 4) / 3 + (i32(l) - 4) % 3 + 2) + l / (l - l);",
            [0, 2, 2, 4, 6, 8, 10, 10],
        ),
        (
            "for (var i = 0u; i < l; i++) { if i == 1u { continue; } if i == 5u { break; } x += i; }",
            [0, 0, 0, 2, 5, 9, 9, 9],
        ),
        (
            "switch l { case 1u, 2u: { x = 5u; } case 3u: { break; } default: { x = 1u; } }",
            [1, 5, 5, 0, 1, 1, 1, 1],
        ),
        (
            "let r = bump(&x, l % 3u); x += r;",
            [9, 2, 3, 9, 2, 3, 9, 2],
        ),
        (
            "cells[l] = l * l; workgroupBarrier(); x = cells[7u - l];",
            [49, 36, 25, 16, 9, 4, 1, 0],
        ),
        (
            "x = subgroupExclusiveAdd(l) + subgroupBallot(l % 2u == 1u).x;",
            [10, 10, 11, 13, 10, 14, 19, 25],
        ),
        (
            "x = u32((mat2x2f(1, 2, 3, 4) * vec2f(f32(l), 1.0)).y);",
            [4, 6, 8, 10, 12, 14, 16, 18],
        ),
    ] {
        let outcome = run(&format!("var x = 0u; {body} out[g.x] = x;")).unwrap();
        assert_eq!(
            Vec::from_iter(outcome.stored.into_values()),
            [expected; 2].concat(),
            "{body}"
        );
    }
}

#[test]
fn sees_races_and_only_those() {
    for (body, races) in [
        ("cells[l] = l; out[g.x] = cells[l];", false),
        ("cells[l] = l; out[g.x] = cells[l ^ 1u];", true),
        ("out[g.x] = cells[0]; if l == 0u { cells[0] = 1u; }", true),
        (
            "cells[l] = l; workgroupBarrier(); out[g.x] = cells[l ^ 1u];",
            false,
        ),
        (
            "cells[l] = l; storageBarrier(); out[g.x] = cells[l ^ 1u];",
            true,
        ),
        (
            "for (var i = 0u; i < 2u; i++) { cells[l] = i; workgroupBarrier(); out[g.x] = cells[0]; }",
            true,
        ),
        (
            "out[g.x] = l; storageBarrier(); cells[l] = out[g.x ^ 1u];",
            false,
        ),
        (
            "out[g.x] = l; storageBarrier(); cells[l] = out[g.x ^ 8u];",
            true,
        ),
        ("if l < 4u { quad[l] = l; }", true),
        (
            "if l == 0u { cells[0] = 1u; } out[g.x] = workgroupUniformLoad(&cells[0]);",
            false,
        ),
        (
            "atomicAdd(&count, l); out[g.x] = atomicLoad(&count);",
            false,
        ),
        (
            "if l == 0u { atomicStore(&count, 0u); } atomicAdd(&count, l);",
            true,
        ),
    ] {
        assert_eq!(!run(body).unwrap().races.is_empty(), races, "{body}");
    }
}

#[test]
fn says_what_goes_wrong() {
    assert_eq!(
        run("if l == 0u { workgroupBarrier(); }").unwrap_err(),
        Fault::Divergent
    );
    assert!(run("cells[l + 9u] = 1u;").unwrap().left_range);
    assert!(!run("cells[l + 8u] = 1u;").unwrap().left_range);
}

#[test]
fn random_kernels_run_and_some_race() {
    let racy = (0..100)
        .filter_map(|seed| crate::race_in(&random::kernel(seed)))
        .count();
    assert!((25..75).contains(&racy), "{racy}");
}
