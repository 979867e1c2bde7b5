//! What the model says of given programs, as rules see it.

use shadelog_facts::{Module, Node, Relation, Wanted};
use shadelog_rules::{Analysis, Rules};

use crate::rows::Rows;
use crate::{naga, wgsl};

type Lower = fn(&str, Wanted) -> Option<Module>;

fn shader(body: &str) -> String {
    format!(
        "override size = 4u;
         var<workgroup> words: array<u32, 8>;
         var<workgroup> counter: atomic<u32>;
         struct Input {{ @builtin(local_invocation_index) l: u32 }}
         @compute @workgroup_size(size * 2) fn main(input: Input) {{ let l = input.l; {body} }}"
    )
}

/// The first column of each answer to `query`, in words.
fn answers(lower: Lower, body: &str, query: &str) -> Vec<String> {
    let rules = Rules::load([], Some(query)).rules.ok().unwrap();
    let answers = rules.program().query().unwrap().id();
    let selection = rules.select([answers]);
    let module = lower(&shader(body), selection.wanted()).unwrap();
    let mut analysis = Analysis::new(&rules, &selection, module);
    let nodes = Vec::from_iter(analysis.rows(answers).unwrap().map(|(_, row)| Node(row[0])));
    let mut words = Vec::from_iter(nodes.into_iter().map(|it| analysis.module().describe(it)));
    words.sort();
    words
}

#[test]
fn the_formats_agree() {
    for (body, query, count) in [
        ("while true { words[0] = l; }", "loop_exit(h, _, _)", 0),
        ("while true { words[0] = l; }", "back_edge(_, h)", 1),
        (
            "while true { if l > 1 { break; } }",
            "loop_exit(h, _, _)",
            1,
        ),
        ("loop { break; }", "back_edge(_, h)", 0),
        ("if false { words[0] = l; }", "store(s, _, _)", 0),
        (
            "var x = l; if l > 1 { x = 2; } words[0] = 1;",
            r#"operation(v, "phi", _)"#,
            0,
        ),
        (
            "var x = l; if l > 1 { x = 2; } words[0] = x;",
            "store(s, _, x), phi_input(x, _, y), literal_int(y, 2)",
            1,
        ),
        (
            "var v = vec2(l); v.x = 3; v.y = l; words[0] = v.x;",
            r#"store(s, p, x), operation(p, "element", _), literal_int(x, 3)"#,
            1,
        ),
        (
            "words[0] = l;",
            r#"store(s, _, x), builtin_input(x, "local_invocation_index")"#,
            1,
        ),
        (
            "_ = f32(l) * 2;",
            r#"operation(v, "multiply", "float"), operand(v, 1, x), literal_float(x, 2.0)"#,
            1,
        ),
        (
            "_ = max(1, l) < 2;",
            r#"operation(v, "less", "uint"), operand(v, 0, m), operation(m, "intrinsic", "uint")"#,
            1,
        ),
        (
            "_ = f32(l);",
            r#"operation(v, "convert", "uint"), value_type(v, t), type(t, "float", _)"#,
            1,
        ),
        (
            "_ = mat2x2(f32(l), 0, 0, 1) * vec2(1.0);",
            r#"operation(v, "matrix_product", _)"#,
            1,
        ),
        (
            "_ = workgroupUniformLoad(&words[1]);",
            r#"barrier_memory(v, "workgroup"), barrier_scope(v, "workgroup")"#,
            2,
        ),
        (
            "atomicStore(&counter, atomicLoad(&counter));",
            r#"atomic(v, _, "write"), operand(v, 1, x), atomic(x, _, "read")"#,
            1,
        ),
        (
            "",
            r#"workgroup_size_value(f, 0, v), operand(v, 0, x), operation(x, "override", _)"#,
            1,
        ),
        (
            "switch l { case 1, 2 { words[0] = 1; } default {} }",
            "case_edge(_, b, _, x), case_edge(_, b, _, y), x < y",
            1,
        ),
        (
            "switch l { case 1, 2 { words[0] = 1; } default {} }",
            r#"statement_part(s, "case", t), !successor(s, t)"#,
            0,
        ),
        (
            "if l > 1 { words[0] = l; } return;",
            r#"statement(s, "assign"), successor(s, t), statement(t, "return")"#,
            1,
        ),
        (
            "while true { words[0] = l; } return;",
            r#"statement(s, "return"), successor(_, s)"#,
            0,
        ),
    ] {
        for (format, lower) in [("WGSL", wgsl as Lower), ("naga IR", naga)] {
            assert_eq!(
                answers(lower, body, query).len(),
                count,
                "{format}: {body}\n{query}"
            );
        }
    }
}

#[test]
fn the_released_ranges_and_ids_hold_in_every_format() {
    let text = "var<workgroup> words: array<u32, 64>;
        fn put(i: u32) { words[i * 2] = 0; }
        @compute @workgroup_size(8, 2) fn main(@builtin(local_invocation_id) id: vec3u) {
            put(id.x + 1);
            var k = 10u;
            loop { words[k - 3] = 1; continuing { k += 2; break if k > 15; } }
            words[k + 7] = 2;
        }";
    let query = r#"index_range(_e, _, low, high), expression_value(_e, _v), operand(_p, 1, _v), operation(_p, "element", _)"#;
    let rules = Rules::load([], Some(query)).rules.ok().unwrap();
    let (answers, selection) = (rules.program().query().unwrap().id(), rules.select_all());
    for lower in [wgsl, naga, crate::spirv] {
        let mut analysis =
            Analysis::new(&rules, &selection, lower(text, selection.wanted()).unwrap());
        let mut ranges =
            Vec::from_iter(analysis.rows(answers).unwrap().map(|(_, row)| row.to_vec()));
        ranges.sort();
        assert_eq!(ranges, [[2, 16], [7, 11]]);
    }
}

#[test]
fn a_loop_follows_its_init_and_its_update() {
    let body = "for (var i = 0u; i < l; i++) { if i == 2 { continue; } words[i] = l; } return;";
    let before = |kind| {
        answers(
            wgsl,
            body,
            &format!(r#"successor(s, t), statement(t, "{kind}")"#),
        )
    };
    assert_eq!(before("for"), ["i++", "var i = 0u"]);
    assert_eq!(before("return"), ["for (var i = 0u; i < l; i++)"]);
}

#[test]
fn a_value_has_the_place_of_its_expression() {
    let query = r#"operation(v, "add", _)"#;
    assert_eq!(answers(wgsl, "words[l + 1] = 0;", query), ["l + 1"]);
}

#[test]
fn a_store_to_a_swizzle_keeps_the_other_components() {
    let body = "var v = vec3(1u, 2, 3); v.zx = vec2(l, 7); words[0] = v.y; words[1] = v.x;";
    for n in [2, 7] {
        let query = format!(r#"store(s, p, x), operation(p, "element", _), literal_int(x, {n})"#);
        assert_eq!(answers(wgsl, body, &query).len(), 1, "{n}");
    }
}

#[test]
fn an_abstract_constant_has_the_type_that_its_user_takes() {
    let query = r#"operation(v, "splat", "int"), value_type(v, t), type(t, _, "vec2<i32>")"#;
    assert_eq!(
        answers(wgsl, "_ = ldexp(vec2(f32(l)), vec2(1));", query),
        ["vec2(1)"]
    );
    let query = r#"value_type(v, t), type(t, _, name), contains("abstract", name)"#;
    assert_eq!(
        answers(wgsl, "var parts = frexp(1.5); _ = 1;", query),
        [""; 0]
    );
}

#[test]
fn what_has_no_meaning_is_unknown() {
    let unknown = |body| answers(wgsl, body, r#"operation(v, "unknown", _)"#);
    assert_eq!(unknown("words[0] = lacking(l);"), ["lacking(l)"]);
    assert_eq!(unknown("_ = l + 1.5f;"), ["l + 1.5f"]);
    let body = "var x = l; var y = l; loop { x ? 1; }";
    assert_eq!(answers(wgsl, body, "ssa_local(v)"), ["y"]);
    assert_eq!(answers(wgsl, body, "loop_exit(h, _, _)").len(), 1);
}

#[test]
fn the_model_is_made_only_for_a_rule_that_gets_to_it() {
    let is_made = |body| {
        let query = "builtin_call(e, _), expression_value(e, v)";
        let rules = Rules::load([], Some(query)).rules.ok().unwrap();
        let selection = rules.select_all();
        let module = wgsl(&shader(body), selection.wanted()).unwrap();
        let mut analysis = Analysis::new(&rules, &selection, module);
        _ = analysis
            .rows(rules.program().query().unwrap().id())
            .unwrap();
        let blocks = rules.built_in_relation("block").unwrap().id();
        analysis.database().rows(blocks).len() > 0
    };
    assert!(is_made("_ = sqrt(f32(l));"));
    assert!(!is_made("_ = f32(l);"));
}

#[test]
fn a_wide_join_of_many_locals_costs_less_than_their_product() {
    let arms: [fn(usize) -> String; 2] = [
        |i| format!("if l == {i} {{ v{i} = l; }} else "),
        |i| format!("if l == {i} {{ break; }} v{i} = l;"),
    ];
    for (arm, lower, n) in [
        (0, wgsl as Lower, 600),
        (1, wgsl, 600),
        (1, naga, 600),
        (0, naga, 100),
    ] {
        let each = |part: fn(usize) -> String| String::from_iter((0..n).map(part));
        let (locals, uses) = (
            each(|i| format!("var v{i} = 0u;")),
            each(|i| format!("words[0] = v{i};")),
        );
        let body = format!("{locals} loop {{ {} {{}} break; }} {uses}", each(arms[arm]));
        let rows = Rows::of(&lower(&shader(&body), Wanted::ALL).unwrap());
        let inputs = rows.all::<3>(Relation::PhiInput).count();
        assert!(
            inputs < 4 * n * n.ilog2() as usize,
            "{inputs} inputs for {}",
            arms[arm](0)
        );
    }
}

#[test]
fn rows_grow_with_the_text() {
    let shapes: [fn(usize) -> String; 4] = [
        |i| format!("var v{} = 0u; if l == {i} {{ v{0} = v{i}; }}", i + 1),
        |i| {
            format!(
                "var v{} = 0u; for (var i = 0u; i < l; i++) {{ v{0} += v{i}; }}",
                i + 1
            )
        },
        |i| format!("var v{} = v{i}; if v{0} == {i} {{ v0++; break; }}", i + 1),
        |i| format!("if l == {i} {{ var t = l; if t > 1 {{ t++; }} v0 += t; continue; }}"),
    ];
    for shape in shapes {
        let cells = |n| {
            let body = format!(
                "var v0 = l; loop {{ {} }} words[0] = v0;",
                String::from_iter((0..n).map(shape))
            );
            let rows = Rows::of(&wgsl(&shader(&body), Wanted::ALL).unwrap());
            Relation::of_model()
                .iter()
                .map(|&it| rows.cells(it).len())
                .sum::<usize>()
        };
        assert!(cells(800) < 9 * cells(100), "{}", shape(0));
    }
}
