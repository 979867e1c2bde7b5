//! Reading modules, and showing them.

use shadelog_naga::{Encoding, Ir, is_module};

use crate::support::*;

fn refusal(text: &str, encoding: Encoding) -> String {
    Ir::read(text, encoding).err().unwrap().message
}

fn nested(depth: usize) -> String {
    let open = "Switch(selector: 0, cases: [(value: Default, fall_through: false, body: [";
    let body = open.repeat(depth) + "Store(pointer: 0, value: 1)" + &"])])".repeat(depth);
    Ron {
        main: ("GlobalVariable(0), Load(pointer: 0)", &body),
        ..BASE
    }
    .text()
}

#[test]
fn blocks_may_nest_up_to_the_limit() {
    let ir = Ir::read(&nested(4096), Encoding::Ron).unwrap();
    for encoding in [Encoding::Ron, Encoding::Json] {
        let again = Ir::read(&ir.write(encoding).unwrap(), encoding).unwrap();
        assert!(
            shadelog::check(&again)
                .unwrap_err()
                .to_string()
                .starts_with("unemitted_expression")
        );
    }
    for depth in [4097, 100_000] {
        assert_eq!(
            refusal(&nested(depth), Encoding::Ron),
            "the module nests more than 4096 blocks deep"
        );
    }
}

#[test]
fn brackets_in_strings_and_comments_are_not_nesting() {
    let brackets = "(".repeat(30_000);
    let types = format!(
        r##"// "{brackets}
        (name: Some("\"{brackets}"), inner: HitObject), /* /* */ {brackets} */ (name: Some(r#""{brackets}"#), inner: Sampler(comparison: true))"##
    );
    assert_eq!(
        Ron {
            types: &types,
            ..BASE
        }
        .read()
        .types
        .len(),
        2
    );
}

#[test]
fn a_repeated_type_is_refused() {
    let text = Ron {
        types: &format!("{U32}, (inner: HitObject), {U32}"),
        ..BASE
    }
    .text();
    assert!(refusal(&text, Encoding::Ron).ends_with("`types[2]` is a duplicate of `types[0]`"));
}

#[test]
fn another_version_is_named_as_the_likely_cause() {
    let ir = hold(&parse(SHADERS[1]));
    let changes = [
        ("global_expressions", "const_expressions"),
        ("memory_decorations", "decorations"),
        ("early_depth_test", "depth_test"),
        ("Kill", "Discard"),
    ];
    for encoding in [Encoding::Ron, Encoding::Json] {
        for (ours, theirs) in changes {
            let message = refusal(&ir.write(encoding).unwrap().replace(ours, theirs), encoding);
            assert!(
                message.contains("another naga version") && message.contains(theirs),
                "{message}"
            );
        }
    }
}

#[test]
fn a_cut_file_is_still_a_module() {
    let ir = hold(&parse(SHADERS[1]));
    for encoding in [Encoding::Ron, Encoding::Json] {
        let text = ir.write(encoding).unwrap();
        for length in (100..text.len() - 2).step_by(997) {
            assert!(is_module(&text[..length]));
            let message = refusal(&text[..length], encoding);
            assert!(message.contains("cut short"), "{message}");
        }
    }
}

#[test]
fn a_walk_skips_what_is_not_a_module() {
    let module = Ron {
        global_expressions: "ZeroValue(9)",
        ..BASE
    }
    .text();
    let package = r#"{"types": "index.d.ts", "functions": [], "nested": {"entry_points": [], "special_types": 1}}"#;
    let sandbox = Sandbox::new(&[
        ("m.ron", &module),
        ("package.json", package),
        ("scene.ron", "(entities: [])"),
        ("empty.json", ""),
    ]);
    let walked = sandbox.run("analyze .");
    assert_eq!(walked.status, 1);
    assert!(
        walked.stderr.starts_with("Analysed 1 file:"),
        "{}",
        walked.stderr
    );
    let named = sandbox.run("analyze package.json");
    assert_eq!(named.status, 2);
    assert!(
        named.stdout.contains("not a naga module"),
        "{}",
        named.stdout
    );
}

#[test]
fn names_stay_text() {
    let global_variables =
        r#"(name: Some("a\n\u{1b}[2J\u{202e}"), space: Private, ty: 0, memory_decorations: (""))"#;
    let found = findings(
        &Ron {
            global_variables,
            ..BASE
        }
        .read(),
        &["unused_global"],
    );
    assert_eq!(
        found[0].message,
        r"no entry point uses the variable `a\n\u{1b}[2J\u{202e}`"
    );
}

#[test]
fn the_report_labels_a_listing() {
    let mut module = parse(
        "var<private> x: u32;
         fn bump_x() -> u32 { x += 1u; return x; }
         @compute @workgroup_size(1) fn main() { x = x + bump_x(); }",
    );
    module.entry_points[0].function.body.cull(0..1);
    let run = Sandbox::new(&[("m.ron", &to_ron(&module))]).run("analyze m.ron");
    assert_eq!(run.status, 1);
    let output = run.stdout + &run.stderr;
    insta::assert_snapshot!(output);
}
