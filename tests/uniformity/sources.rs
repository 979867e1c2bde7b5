//! Which inputs, memory and built-in functions vary, and which calls need uniformity.

use crate::{accepts, compute, findings, rejects};

#[test]
fn inputs_are_uniform_in_a_workgroup_in_a_subgroup_or_in_neither() {
    let (barrier, both) = (
        ["error workgroupBarrier"],
        ["error workgroupBarrier", "error subgroupAdd"],
    );
    let cases: [(_, _, &[&str]); 8] = [
        ("workgroup_id", "vec3u", &[]),
        ("num_workgroups", "vec3u", &[]),
        ("num_subgroups", "u32", &[]),
        ("subgroup_size", "u32", &[]),
        ("subgroup_id", "u32", &barrier),
        ("subgroup_invocation_id", "u32", &both),
        ("local_invocation_id", "vec3u", &both),
        ("global_invocation_id", "vec3u", &both),
    ];
    for (builtin, ty, expected) in cases {
        let shader = format!(
            "enable subgroups;
            @compute @workgroup_size(64) fn main(@builtin({builtin}) input: {ty}) {{
                if all(input == {ty}()) {{ workgroupBarrier(); _ = subgroupAdd(1); }}
            }}"
        );
        assert_eq!(findings(&shader), expected, "{builtin}");
    }
}

#[test]
fn every_input_of_a_fragment_varies() {
    for input in ["@builtin(subgroup_size)", "@location(0) @interpolate(flat)"] {
        let shader = format!(
            "enable subgroups; @fragment fn main({input} n: u32) {{ if n == 0 {{ _ = dpdx(1.0); }} }}"
        );
        assert_eq!(findings(&shader), ["error dpdx"], "{input}");
    }
}

#[test]
fn what_can_be_written_varies() {
    let items = "override size: u32; var<immediate> pushed: u32; var<workgroup> total: u32;
        @group(0) @binding(0) var<uniform> setting: u32;
        @group(0) @binding(1) var<storage> input: u32;
        @group(0) @binding(2) var<storage, read_write> output: u32;
        @group(0) @binding(3) var fixed: texture_storage_2d<r32uint, read>;
        @group(0) @binding(4) var canvas: texture_storage_2d<r32uint, read_write>;";
    accepts(items, "need(size + pushed + setting + input);");
    accepts(
        items,
        "need(textureLoad(fixed, vec2u()).x + textureDimensions(canvas).x);",
    );
    rejects(items, "need(total);");
    rejects(items, "need(output);");
    rejects(
        items,
        "let image = canvas; need(textureLoad(image, vec2u()).x);",
    );
}

#[test]
fn each_barrier_is_checked() {
    let statements = "if lid == 0 {
        workgroupBarrier(); storageBarrier(); textureBarrier(); _ = workgroupUniformLoad(&total);
    }";
    let found = findings(&compute("var<workgroup> total: u32;", statements));
    let names = [
        "workgroupBarrier",
        "storageBarrier",
        "textureBarrier",
        "workgroupUniformLoad",
    ];
    assert_eq!(found, names.map(|name| format!("error {name}")));
}

#[test]
fn only_sampling_with_an_implicit_derivative_is_checked() {
    let shader = "@group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var s: sampler;
        @fragment fn main(@location(0) uv: vec2f) {
            if uv.x > 0 {
                _ = textureSample(t, s, uv);
                _ = textureSampleBias(t, s, uv, 1);
                _ = textureSampleLevel(t, s, uv, 1);
                _ = textureSampleGrad(t, s, uv, uv, uv);
                _ = textureGather(0, t, s, uv);
            }
        }";
    assert_eq!(
        findings(shader),
        ["error textureSample", "error textureSampleBias"]
    );
}
