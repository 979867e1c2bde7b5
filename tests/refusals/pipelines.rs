//! Each default limit lies where Dawn stops making pipelines; or for the size of a buffer, where the
//! specification stops binding it.

use shadelog_rules::Rules;

use crate::{copies, reports};

type Shape = fn(usize) -> String;

/// A compute shader that uses `n` resources, each declared with `space` and `ty`.
fn resources(n: usize, space: &str, ty: &str) -> String {
    let declarations = copies(n, &format!("@group(0) @binding(#) var{space} r#: {ty};"));
    let uses = copies(n, "_ = r#;");
    format!("{declarations} @compute @workgroup_size(1) fn main() {{ {uses} }}")
}

fn uses(declaration: &str) -> String {
    format!("{declaration} @compute @workgroup_size(1) fn main() {{ _ = &r; }}")
}

fn vertex_output(members: &str) -> String {
    format!(
        "enable clip_distances; struct Out {{ @builtin(position) p: vec4f, {members} }}
         @vertex fn main() -> Out {{ return Out(); }}"
    )
}

/// The greatest size that passes, the limit that the next one breaks, and the module of a size.
#[rustfmt::skip]
const SHAPES: [(usize, &str, Shape); 19] = [
    (16, "sampled_textures", |n| resources(n, "", "texture_2d<f32>")),
    (4, "sampled_textures", |n| resources(n, "", "texture_external")),
    (16, "samplers", |n| resources(n, "", "sampler")),
    (12, "uniform_buffers", |n| resources(n, "<uniform>", "u32")),
    (8, "storage_buffers", |n| resources(n, "<storage>", "u32")),
    (4, "storage_textures", |n| resources(n, "", "texture_storage_2d<r32uint, write>")),
    (4096, "uniform_buffer_binding", |n| uses(&format!("@group(0) @binding(0) var<uniform> r: array<vec4f, {n}>;"))),
    (1 << 25, "storage_buffer_binding", |n| uses(&format!("@group(0) @binding(0) var<storage> r: array<u32, {n}>;"))),
    (16, "immediate", |n| uses(&format!("struct S {{ {} }} var<immediate> r: S;", copies(n, "m#: u32,")))),
    (1024, "workgroup_storage", |n| uses(&format!("var<workgroup> r: buffer<{n} * 16>;"))),
    (3, "bind_groups", |n| uses(&format!("@group({n}) @binding(0) var<uniform> r: u32;"))),
    (999, "bindings_per", |n| uses(&format!("@group(0) @binding({n}) var<uniform> r: u32;"))),
    (15, "vertex_attributes", |n| format!("@vertex fn main(@location({n}) a: vec4f) -> @builtin(position) vec4f {{ return a; }}")),
    (7, "color_attachments", |n| format!("@fragment fn main() -> @location({n}) vec4f {{ return vec4f(); }}")),
    (15, "inter_stage", |n| vertex_output(&format!("@location({n}) a: f32"))),
    (13, "inter_stage", |n| vertex_output(&format!("@location({n}) a: f32, @builtin(clip_distances) c: array<f32, 5>"))),
    (15, "inter_stage", |n| format!("@fragment fn main(@location({n}) a: f32, @builtin(front_facing) b: bool) {{}}")),
    (15, "inter_stage", |n| format!("@fragment fn main({} @builtin(front_facing) b: bool) {{}}", copies(n, "@location(#) a#: f32,"))),
    (16, "inter_stage", |n| format!("@fragment fn main({} @builtin(position) b: vec4f) {{}}", copies(n, "@location(#) a#: f32,"))),
];

#[test]
fn each_limit_lies_between_two_sizes() {
    let rules = Rules::built_in();
    for (most, limit, shape) in SHAPES {
        let found = |n| reports(&rules, "exceeds_default_limit", &shape(n));
        let words = |n| Vec::from_iter(found(n).into_iter().map(|report| report.text));
        assert_eq!(words(most), [""; 0], "{}", shape(2));
        let words = words(most + 1);
        assert!(
            matches!(&words[..], [only] if only.contains(&format!("_{limit}"))),
            "{words:?} for {}",
            shape(2)
        );
    }
}
