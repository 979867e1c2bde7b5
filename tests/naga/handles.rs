//! Dangling handles, forward references, cycles and unused items.

use proptest::prelude::*;

use crate::support::*;

fn array(base: usize, size: &str) -> String {
    format!("(inner: Array(base: {base}, size: {size}, stride: 4)),")
}

/// A struct for each list of members.
fn structs(members: impl IntoIterator<Item = Vec<usize>>) -> String {
    let each = members.into_iter().enumerate().map(|(index, members)| {
        let members: String = members
            .iter()
            .map(|ty| format!("(ty: {ty}, offset: 0),"))
            .collect();
        format!("(name: Some(\"S{index}\"), inner: Struct(members: [{members}], span: 4)),")
    });
    each.collect()
}

#[test]
fn sound_modules_have_no_faults() {
    for shader in SHADERS {
        assert_eq!(faults(&hold(&parse(shader))), [""; 0]);
    }
}

#[test]
fn a_dangling_handle_names_its_holder() {
    let comments = "doc_comments: Some((types: {}, struct_members: {(0, 2): []}, entry_points: {}, \
                    functions: {}, constants: {}, global_variables: {}, module: []))";
    let cases = [
        (
            Ron {
                constants: "(ty: 0, init: 4)",
                ..BASE
            },
            "constants[0]",
        ),
        (
            Ron {
                global_expressions: "ZeroValue(9)",
                ..BASE
            },
            "global_expressions[0]",
        ),
        (
            Ron {
                global_expressions: "LocalVariable(0)",
                ..BASE
            },
            "global_expressions[0]",
        ),
        (
            Ron {
                main: ("FunctionArgument(0)", ""),
                ..BASE
            },
            "entry_points[0].expressions[0]",
        ),
        (
            Ron {
                main: ("", "Loop(body: [], continuing: [], break_if: Some(0))"),
                ..BASE
            },
            "entry_points[0]",
        ),
        (
            Ron {
                main: ("Literal(U32(1))", "Emit((start: 0, end: 4294967295))"),
                ..BASE
            },
            "entry_points[0]",
        ),
        (
            Ron {
                rest: "diagnostic_filter_leaf: Some(0)",
                ..BASE
            },
            "diagnostic_filter_leaf",
        ),
        (
            Ron {
                rest: comments,
                ..BASE
            },
            "doc_comments",
        ),
    ];
    for (module, holder) in cases {
        assert_eq!(
            faults(&module.read()),
            [format!("dangling_handle {holder}")]
        );
    }
}

#[test]
fn a_forward_call_is_shown() {
    let functions =
        function("early", "", "Call(function: 1, arguments: [])") + &function("late", "", "");
    let [found] = &findings(
        &Ron {
            functions: &functions,
            ..BASE
        }
        .read(),
        &HANDLE_LINTS,
    )[..] else {
        panic!()
    };
    assert_eq!(
        (&*found.lint, &*found.entity),
        ("forward_reference", "functions[0]")
    );
    assert!(
        found
            .notes
            .iter()
            .any(|(_, line)| line.starts_with("Call { function: [1]"))
    );
}

#[test]
fn a_constant_stands_for_its_initializer() {
    let module = |constants| Ron {
        constants,
        global_expressions: "Literal(U32(1)), Constant(0), Literal(U32(2))",
        ..BASE
    };
    assert_eq!(faults(&module("(ty: 0, init: 0)").read()), [""; 0]);
    assert_eq!(
        faults(&module("(ty: 0, init: 2)").read()),
        ["forward_reference global_expressions[1]"]
    );
}

#[test]
fn a_length_must_not_wait_for_a_later_type() {
    let types = format!(
        "{U32}, {} {}",
        array(0, "Pending(0)"),
        array(0, "Constant(2)")
    );
    let module = |overrides, global_expressions| {
        Ron {
            types: &types,
            overrides,
            global_expressions,
            ..BASE
        }
        .read()
    };
    assert_eq!(
        faults(&module(
            "(ty: 0, init: Some(0))",
            "Literal(U32(4)), ZeroValue(2)"
        )),
        [""; 0]
    );
    assert_eq!(
        faults(&module(
            "(ty: 0, init: Some(1))",
            "ZeroValue(2), Literal(U32(4))"
        )),
        ["forward_reference types[1]"]
    );
}

#[test]
fn notes_walk_round_a_cycle_through_three_arenas() {
    let module = Ron {
        types: &format!("{U32}, {}", array(0, "Pending(0)")),
        overrides: r#"(name: Some("length"), ty: 0, init: Some(0))"#,
        global_expressions: "ZeroValue(1)",
        ..BASE
    };
    let found = findings(&module.read(), &HANDLE_LINTS);
    let entities: Vec<_> = found.iter().map(|found| &found.entity).collect();
    assert_eq!(
        entities,
        ["types[1]", "global_expressions[0]", "overrides[0]"]
    );
    let notes: Vec<_> = found[2].notes.iter().map(|(note, _)| note).collect();
    let expected = [
        "`length` refers to `global_expressions[0]`",
        "`global_expressions[0]` refers to `types[1]`",
        "`types[1]` refers to `length`",
    ];
    assert_eq!(notes, expected);
}

#[test]
fn a_recursion_is_a_cycle_of_functions_alone() {
    let body = "Call(function: 0, arguments: [], result: Some(0)), Return(value: Some(0))";
    let functions = function("again", "CallResult(0)", body);
    assert_eq!(
        faults(
            &Ron {
                functions: &functions,
                ..BASE
            }
            .read()
        ),
        ["handle_cycle functions[0]"]
    );
}

#[test]
fn filters_can_form_a_cycle() {
    let filters = "(inner: (new_severity: Off, triggering_rule: Unknown(\"x\")), parent: Some(0))";
    assert_eq!(
        faults(&Ron { filters, ..BASE }.read()),
        ["handle_cycle diagnostic_filters[0]"]
    );
}

#[test]
fn long_cycles_are_each_told_once() {
    const LENGTH: usize = 2000;
    let types = structs((0..2 * LENGTH).map(|ty| vec![ty / LENGTH * LENGTH + (ty + 1) % LENGTH]));
    let found = findings(
        &Ron {
            types: &types,
            ..BASE
        }
        .read(),
        &HANDLE_LINTS,
    );
    assert_eq!(found.len(), 2 * LENGTH);
    for (index, found) in found.iter().enumerate() {
        assert_eq!(
            found.notes.len(),
            if index % LENGTH == 0 { LENGTH } else { 2 }
        );
    }
}

#[test]
fn a_hub_beside_a_cycle_is_not_searched_from_each_of_its_spokes() {
    let rules = shadelog_rules::Rules::built_in();
    let steps = |members: Vec<Vec<usize>>, on_cycles: usize| {
        let ir = Ron {
            types: &structs(members),
            ..BASE
        }
        .read();
        let lint = rules.lint("handle_cycle").unwrap();
        let selection = rules.select([lint.id()]);
        let module = shadelog_naga::lower("test", &ir, selection.wanted()).unwrap();
        let mut analysis = shadelog_rules::Analysis::new(&rules, &selection, module);
        analysis.database_mut().record_costs();
        assert_eq!(analysis.findings(lint).unwrap().len(), on_cycles);
        analysis
            .database()
            .costs()
            .map(|(_, cost)| cost.work)
            .sum::<u64>()
    };
    // After a cycle of its own comes the hub. Its spokes lead back to it, or are cycles on both sides of it.
    let star = |n: usize| {
        let members = [vec![0], (2..n + 2).collect()]
            .into_iter()
            .chain(vec![vec![1]; n]);
        steps(members.collect(), n + 2)
    };
    let bow = |n: usize| {
        let spokes = (2..n + 2).map(|at| if at % 2 == 0 { vec![at] } else { vec![at, 1] });
        let members = [vec![0], (2..n + 2).step_by(2).collect()]
            .into_iter()
            .chain(spokes);
        steps(members.collect(), n + 1)
    };
    for [few, many] in [[500, 4000].map(star), [500, 4000].map(bow)] {
        assert!(many < 16 * few, "{few} then {many}");
    }
}

#[test]
fn an_unused_array_does_not_keep_its_length_alive() {
    const LINKS: usize = 50;
    let each = |entry: &dyn Fn(usize) -> String| (0..LINKS).map(entry).collect::<String>();
    let chain = Ron {
        types: &format!(
            "{U32}, {}",
            each(&|link| array(0, &format!("Pending({link})")))
        ),
        overrides: &each(&|link| format!("(ty: 0, init: Some({link})),")),
        global_expressions: &each(&|link| format!("ZeroValue({link}),")),
        main: ("GlobalVariable(0)", "Store(pointer: 0, value: 0)"),
        ..BASE
    };
    assert_eq!(brief(&chain.read(), &UNUSED_LINTS).len(), 3 * LINKS);
    let global_variables = &format!(r#"(space: WorkGroup, ty: {LINKS}, memory_decorations: (""))"#);
    assert_eq!(
        brief(
            &Ron {
                global_variables,
                ..chain
            }
            .read(),
            &UNUSED_LINTS
        ),
        [""; 0]
    );
}

#[test]
fn wgsl_exemptions_do_not_apply() {
    let library = parse(
        "@group(0) @binding(0) var<uniform> _spare: u32; fn _idle() -> u32 { return _spare; }",
    );
    let expected = [
        "unused_type types[0]",
        "unused_global global_variables[0]",
        "unused_function functions[0]",
    ];
    assert_eq!(
        brief(
            &hold(&library),
            &[&UNUSED_LINTS[..], &["unused_binding"]].concat()
        ),
        expected
    );
}

#[test]
fn explain_gives_the_path_from_a_root() {
    let sandbox = Sandbox::new(&[("m.ron", &to_ron(&parse(SHADERS[0])))]);
    let proofs = sandbox.run("explain m.ron live(_) --format json").stdout;
    assert!(
        proofs.contains("entry_point(") && proofs.contains("reference("),
        "{proofs}"
    );
    assert_eq!(sandbox.run("explain m.ron --line 1").status, 2);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn cycles_and_forward_references_follow_the_transitive_closure(
        members in (1..24_usize).prop_flat_map(|n| prop::collection::vec(prop::collection::vec(0..n, 0..3), n))
    ) {
        let n = members.len();
        let mut reaches: Vec<u32> = members.iter().map(|to| to.iter().fold(0, |set, to| set | 1 << to)).collect();
        for via in 0..n {
            let onward = reaches[via];
            reaches.iter_mut().filter(|set| **set >> via & 1 == 1).for_each(|set| *set |= onward);
        }
        let returns = |from: usize, to: usize| reaches[to] >> from & 1 == 1;
        let forward = (0..n).filter(|&from| members[from].iter().any(|&to| to > from && !returns(from, to)));
        let mut expected: Vec<_> = forward.map(|ty| format!("forward_reference types[{ty}]")).collect();
        expected.extend((0..n).filter(|&ty| returns(ty, ty)).map(|ty| format!("handle_cycle types[{ty}]")));

        let mut found = faults(&Ron { types: &structs(members), ..BASE }.read());
        found.dedup();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn by_default_only_the_roots_of_what_is_unused_are_reported() {
    let module = parse(
        "struct Light { colour: vec3f } struct Lonely { n: i32 } override gain = 2.0 * 3.0;
         @group(0) @binding(0) var<uniform> light: Light;
         @group(0) @binding(1) var spare: sampler;
         fn inner() -> vec3f { return light.colour * gain; } fn outer() { _ = inner(); }
         @compute @workgroup_size(1) fn main() {}",
    );
    let found = crate::support::findings_on_request(&hold(&module), &UNUSED_LINTS, &[]);
    let names = found.iter().filter_map(|it| it.message.split('`').nth(1));
    assert_eq!(Vec::from_iter(names), ["Lonely", "spare", "outer"]);
}
