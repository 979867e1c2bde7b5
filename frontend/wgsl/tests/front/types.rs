//! The types of expressions, and their layout in memory.

use shadelog_facts::Relation;

use crate::{about, lower, rows};

const DECLARATIONS: &str = "
    alias Colour = vec4f;
    struct Light { colour: Colour, path: array<vec2i, 3> }
    var<private> light: Light;
    var<workgroup> count: atomic<i32>;
    @group(0) @binding(0) var ids: texture_3d<u32>;
    @group(0) @binding(1) var depth: texture_depth_2d;
    @group(0) @binding(2) var image: texture_storage_1d<r32sint, read>;
    @group(0) @binding(3) var nearest: sampler;
    fn half() -> f16 { return 0.5; }";

/// Each case is an expression, and the type of a `let` that takes it.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for &(expression, expected) in cases {
        let module = lower(&format!(
            "{DECLARATIONS} fn f() {{ let it = {expression}; }}"
        ));
        let found = about(&module, Relation::TypeOf, "nn", "it");
        assert_eq!(found.as_deref(), Some(expected), "{expression}");
    }
}

#[test]
fn abstract_numbers_follow_their_neighbours() {
    check(&[
        ("1", "i32"),
        ("1 + 0.5", "f32"),
        ("1 + 2u", "u32"),
        ("2 * half()", "f16"),
        ("1 << 2u", "i32"),
        ("vec2(1, 2u)", "vec2<u32>"),
        ("mat2x2(1, 2, 3, 4)", "mat2x2<f32>"),
        ("array(vec2(1), vec2(0.5))", "array<vec2<f32>, 2>"),
    ]);
}

#[test]
fn operators_keep_or_change_the_shape() {
    check(&[
        ("2 * vec3u()", "vec3<u32>"),
        ("vec2i() < vec2i()", "vec2<bool>"),
        ("mat2x3f() * vec2f()", "vec3<f32>"),
        ("vec3f() * mat2x3f()", "vec2<f32>"),
        ("mat2x3f() * mat4x2f()", "mat4x3<f32>"),
    ]);
}

#[test]
fn parts_and_pointers() {
    check(&[
        ("light.colour.bgr", "vec3<f32>"),
        ("light.path[1].y", "i32"),
        ("mat2x3f()[0]", "vec3<f32>"),
        ("&light.colour", "ptr<private, vec4<f32>, read_write>"),
        ("(&light).path", "array<vec2<i32>, 3>"),
        ("*&light", "Light"),
    ]);
}

#[test]
fn results_of_built_in_functions() {
    check(&[
        ("sqrt(4)", "f32"),
        ("max(1, 2u)", "u32"),
        ("dot(vec2i(), vec2i())", "i32"),
        ("bitcast<vec2u>(vec2f())", "vec2<u32>"),
        ("transpose(mat2x3f())", "mat3x2<f32>"),
        ("frexp(vec2f()).exp", "vec2<i32>"),
        ("atomicAdd(&count, 1)", "i32"),
        ("atomicCompareExchangeWeak(&count, 0, 1).exchanged", "bool"),
        ("textureDimensions(ids)", "vec3<u32>"),
        ("textureLoad(ids, vec3u(), 0)", "vec4<u32>"),
        ("textureLoad(image, 0)", "vec4<i32>"),
        ("textureSample(depth, nearest, vec2f())", "f32"),
        ("textureGather(depth, nearest, vec2f())", "vec4<f32>"),
    ]);
}

#[test]
fn sizes_and_alignments() {
    let cases = [
        ("vec3<f32>", Some("12 | 16")),
        ("vec3<f16>", Some("6 | 8")),
        ("mat3x3<f32>", Some("48 | 16")),
        ("mat3x2<f32>", Some("24 | 8")),
        ("array<vec3<u32>, 2>", Some("32 | 16")),
        ("atomic<u32>", Some("4 | 4")),
        ("array<u32, length>", None),
        ("array<array<u32, 65536>, 65536>", None),
    ];
    for (ty, expected) in cases {
        let module = lower(&format!("override length: u32; var<workgroup> it: {ty};"));
        assert_eq!(
            about(&module, Relation::TypeOf, "nn", "it").as_deref(),
            Some(ty)
        );
        let layout = about(&module, Relation::TypeLayout, "nii", ty);
        assert_eq!(layout.as_deref(), expected, "{ty}");
    }
}

#[test]
fn members_are_padded_as_their_types_and_attributes_say() {
    let module = lower(
        "struct S { a: f32, b: vec3f, c: f32, @size(2 * 6) d: u32, @align(WIDE) e: u32 }
         const WIDE = 32;",
    );
    assert_eq!(
        rows(&module, Relation::MemberLayout, "nii"),
        [
            "a | 0 | 4",
            "b | 16 | 12",
            "c | 28 | 4",
            "d | 32 | 12",
            "e | 64 | 4"
        ]
    );
    let layout = about(&module, Relation::TypeLayout, "nii", "S");
    assert_eq!(layout.as_deref(), Some("96 | 32"));
}
