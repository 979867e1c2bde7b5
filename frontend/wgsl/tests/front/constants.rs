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
