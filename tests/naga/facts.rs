//! The core schema, as users' rules see it for naga IR.

use std::collections::HashSet;

use shadelog_facts::{Relation, Wanted};
use shadelog_rules::{Analysis, Rules};

use crate::support::*;

/// The values of the variable `x` that satisfy `body`, in order.
fn query(shader: &str, body: &str) -> Vec<String> {
    let rule = format!(".decl answer(x: symbol)\nanswer(x) :- {body}.");
    let rules = Rules::load([("query.dl", &*rule)], None).rules.unwrap();
    let answer = rules
        .program()
        .relations()
        .filter(|r| r.name() == "answer")
        .last()
        .unwrap()
        .id();
    let selection = rules.select([answer]);
    let module = shadelog_naga::lower("test", &hold(&parse(shader)), selection.wanted()).unwrap();
    let mut analysis = Analysis::new(&rules, &selection, module);
    let cells: Vec<_> = analysis
        .rows(answer)
        .unwrap()
        .map(|(_, row)| row[0])
        .collect();
    let mut values: Vec<_> = cells
        .iter()
        .map(|&cell| analysis.symbol(cell).to_owned())
        .collect();
    values.sort();
    values
}

#[test]
fn no_row_is_written_twice() {
    for shader in SHADERS {
        let module = shadelog_naga::lower("test", &hold(&parse(shader)), Wanted::ALL).unwrap();
        for &relation in Relation::ALL {
            let mut seen = HashSet::new();
            for row in module.facts.cells(relation).chunks(relation.arity()) {
                assert!(seen.insert(row), "{}{row:?}", relation.name());
            }
        }
    }
}

#[test]
fn builtins_have_the_names_of_wgsl() {
    for shader in SHADERS {
        let names = query(shader, "builtin_call(_, x)");
        assert!(names.len() >= 5);
        for name in names {
            assert!(
                shader.contains(&format!("{name}(")) || shader.contains(&format!("{name}<")),
                "{name}"
            );
        }
    }
}

#[test]
fn arguments_come_in_the_order_of_wgsl() {
    let types = |name: &str| {
        let body = format!(
            r#"builtin_call(c, "{name}"), argument(c, i, e), type_of(e, t), type(t, _, n), x = cat(to_string(i), " ", n)"#
        );
        query(SHADERS[1], &body)
    };
    let expected = [
        "0 texture_2d_array<f32>",
        "1 sampler",
        "2 vec2<f32>",
        "3 i32",
        "4 f32",
        "5 vec2<i32>",
    ];
    assert_eq!(types("textureSampleBias"), expected);
    assert_eq!(types("textureGather")[0], "1 texture_2d_array<f32>");
    let condition = r#"builtin_call(c, "select"), argument(c, 2, e), type_of(e, t), type(t, _, x)"#;
    assert_eq!(query(SHADERS[0], condition), ["bool"]);
}

#[test]
fn declarations_calls_and_memory() {
    let query = |body| query(SHADERS[0], body);
    assert_eq!(
        query("binding(v, 0, 1), declaration(v, \"var\", x)"),
        ["rounds"]
    );
    assert_eq!(
        query(
            "call(c, f), in_function(c, g), function(f, a), function(g, b), x = cat(b, \" \", a)"
        ),
        ["fold bump", "main fold"]
    );
    assert_eq!(
        query("write(_, v), global(v), name(v, x)"),
        ["counts", "cursor", "tile"]
    );
    assert_eq!(
        query("member_access(_, base, x), view_of(base, _)"),
        ["bins", "total", "weights"]
    );
    assert_eq!(
        query(
            "type(t, \"struct\", x), type_layout(t, 32, 16), member(t, 1, m, _), member_layout(m, 12, 12)"
        ),
        ["Spare"]
    );
}
