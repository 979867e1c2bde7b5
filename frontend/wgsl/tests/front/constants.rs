//! The values of constant expressions.

use shadelog_facts::Relation;

use crate::{about, lower, rows};

fn value(relation: Relation, columns: &str, expression: &str) -> Option<String> {
    let module = lower(&format!(
        "struct Pair {{ low: u32, high: u32 }} const TILE = vec2(8u, 4u); override late = 1;
         fn f() {{ _ = {expression}; }}"
    ));
    about(&module, relation, columns, expression)
}

fn int(expression: &str) -> Option<i32> {
    value(Relation::IntValue, "ni", expression).map(|text| text.parse().unwrap())
}

#[test]
fn integers() {
    let cases = [
        ("0x1e+1", 31),
        ("1 + 2 * 3 - 8 / 4", 5),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("-8 >> 1", -4),
        ("~0u >> 28", 15),
        ("(1 << 40) >> 38", 4),
        ("u32(2.9) + u32(true)", 3),
        ("i32(0xffffffffu)", -1),
    ];
    for (expression, expected) in cases {
        assert_eq!(int(expression), Some(expected), "{expression}");
    }
}

#[test]
fn parts_of_composites() {
    let cases = [
        ("TILE.x * TILE[1]", 32),
        ("(TILE * 2).yx.x", 8),
        ("vec4(TILE, 1, 2).z", 1),
        ("vec3(7).z + vec2i().y", 7),
        ("array(Pair(1, 2), Pair(3, 4))[1].high", 4),
    ];
    for (expression, expected) in cases {
        assert_eq!(int(expression), Some(expected), "{expression}");
    }
}

#[test]
fn built_in_functions() {
    let cases = [
        ("clamp(9, 1, 4) + min(2, 3) + abs(-1)", 7),
        ("select(1, 2, any(TILE > vec2(4)))", 2),
        ("firstLeadingBit(256u) + countOneBits(7u)", 11),
        ("u32(log2(64.0))", 6),
        ("i32(log2(0.125))", -3),
    ];
    for (expression, expected) in cases {
        assert_eq!(int(expression), Some(expected), "{expression}");
    }
}

#[test]
fn floats_are_rounded_to_their_own_type() {
    let cases = [
        ("u32(ceil(10000.0 / 2.0))", 5000),
        ("i32(0.99999999f)", 1),
        ("i32(0.99999999)", 0),
        ("i32(16777217f + 1)", 16777216),
        ("i32(2049h + 1.5)", 2048),
        ("i32(1e20f)", 2147483520),
        ("i32(1e20)", i32::MAX),
        ("u32(-3.5)", 0),
        ("i32(-7.5 % 2 * 2)", -3),
    ];
    for (expression, expected) in cases {
        assert_eq!(int(expression), Some(expected), "{expression}");
    }
}

#[test]
fn bits_are_packed_and_reinterpreted() {
    let cases = [
        ("bitcast<u32>(1.0)", 0x3f80_0000),
        ("bitcast<u32>(vec2(1h, 2h))", 0x4000_3c00),
        ("pack2x16float(vec2(-2, 0x1p-24))", 0x0001_c000),
        ("pack4x8unorm(vec4(1, 0.5, -1, 0))", 0x80ff),
        ("pack4xI8Clamp(vec4(-200, 200, -1, 0))", 0x00ff_7f80),
        ("unpack4xI8(0x80ff).y", -128),
        ("i32(unpack2x16snorm(0x8000).x)", -1),
        ("extractBits(0xf0i, 4, 4)", -1),
        ("insertBits(0u, 0xffu, 4, 4)", 0xf0),
        ("reverseBits(2u)", 0x4000_0000),
        ("firstLeadingBit(-5i)", 2),
        ("dot4I8Packed(0xff02, 0x0304)", 5),
    ];
    for (expression, expected) in cases {
        assert_eq!(int(expression), Some(expected), "{expression}");
    }
}

#[test]
fn vectors_and_matrices() {
    let cases = [
        ("i32((mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)).z)", 63),
        ("i32((vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)).y)", 654),
        ("i32((mat2x2(1, 2, 3, 4) * mat2x2(5, 6, 7, 8))[1].x)", 31),
        ("i32(transpose(mat2x3(1, 2, 3, 4, 5, 6))[2].x)", 3),
        ("i32(determinant(mat3x3(2, 0, 1, 1, 3, 0, 0, 1, 4)))", 25),
        ("i32(cross(vec3(1, 0, 0), vec3(0, 2, 0)).z)", 2),
        ("i32(distance(vec2(1, 1), vec2(4, 5)))", 5),
        ("frexp(vec2(1.0, 48)).exp.y", 6),
        ("i32(modf(-2.75).whole)", -2),
        ("array<array<Pair, 60000>, 8000>()[7][9].high", 0),
    ];
    for (expression, expected) in cases {
        assert_eq!(int(expression), Some(expected), "{expression}");
    }
}

#[test]
fn booleans_and_floats() {
    let truth = |expression| value(Relation::BoolValue, "ni", expression).unwrap();
    assert_eq!(truth("TILE.x > 4 && !false"), "1");
    assert_eq!(truth("all(TILE == vec2(8))"), "0");
    for (literal, expected) in [
        ("0x1.8p1", "3"),
        ("0x1p-2", "0.25"),
        ("0x0p9999", "0"),
        (".5f", "0.5"),
        ("1e+2", "100"),
        ("2h", "2"),
        ("0.1f", "0.1"),
        ("0.1h", "0.1"),
        ("1f / 3", "0.33333334"),
    ] {
        assert_eq!(
            value(Relation::FloatValue, "ns", literal).unwrap(),
            expected
        );
    }
}

#[test]
fn what_is_not_known_has_no_value() {
    let cases = [
        "late + 1",
        "1 / 0",
        "1 << 64",
        "TILE[2]",
        "0x7fffffffffffffff + 1",
        "u32(sqrt(-1.0))",
    ];
    for expression in cases {
        assert_eq!(int(expression), None, "{expression}");
    }
}

#[test]
fn a_workgroup_size_is_stated_for_each_known_axis() {
    let module = lower("const N = 4; override m = 1; @compute @workgroup_size(N * 2, m) fn f() {}");
    assert_eq!(
        rows(&module, Relation::WorkgroupSize, "_ii"),
        ["0 | 8", "2 | 1"]
    );
}
