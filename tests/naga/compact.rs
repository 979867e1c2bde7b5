//! `shadelog compact`

use std::fs;

use naga::compact::KeepUnused;
use naga::front::wgsl::{Frontend, Options};
use shadelog_naga::{Encoding, Ir};

use crate::support::*;

/// Compacts `module` both ways, and demands the same, smaller, module.
fn agrees_with_naga(mut module: naga::Module) {
    let before = to_ron(&module);
    let sandbox = Sandbox::new(&[("in.ron", &before)]);
    let run = sandbox.run("compact in.ron -o out.ron");
    assert_eq!(run.transcript(), "--- stderr\n--- status 0");
    naga::compact::compact(&mut module, KeepUnused::No);
    let after = sandbox.read("out.ron");
    assert_eq!(after, to_ron(&module));
    assert!(after.len() < before.len());
    assert_eq!(brief(&hold(&module), &UNUSED_LINTS), [""; 0]);
}

#[test]
fn gives_the_module_that_naga_gives() {
    agrees_with_naga(parse(SHADERS[0]));
    agrees_with_naga(parse(SHADERS[1]));
    agrees_with_naga(parse(&format!(
        "{} var<private> spare: vec4<i32>;",
        SHADERS[2]
    )));
}

#[test]
fn doc_comments_follow_their_items() {
    let source = "
        /// Goes.
        struct Spare { /** Goes. */ a: i32 }
        /// Stays.
        struct Kept { /** Stays. */ a: u32 }
        /// Goes.
        var<private> spare: Spare;
        /// Stays.
        var<private> kept: Kept;
        /// Goes.
        fn idle() {}
        /// Stays.
        fn busy() { kept.a = 1; }
        /// Stays.
        @compute @workgroup_size(1) fn main() { busy(); }";
    let options = Options {
        parse_doc_comments: true,
        ..Options::new()
    };
    let module = Frontend::new_with_options(options).parse(source).unwrap();
    assert!(module.doc_comments.is_some());
    agrees_with_naga(module);
}

#[test]
fn the_extension_chooses_the_form() {
    let sandbox = Sandbox::new(&[("in.ron", &to_ron(&parse(SHADERS[1]))), ("a.wgsl", "old")]);
    assert_eq!(sandbox.run("compact in.ron -o out.JSON").status, 0);
    let json = Ir::read(&sandbox.read("out.JSON"), Encoding::Json).unwrap();
    assert_eq!(sandbox.run("compact in.ron -o -").stdout, to_ron(&json));

    assert_eq!(sandbox.run("compact in.ron -o a.wgsl").status, 2);
    assert_eq!(sandbox.read("a.wgsl"), "old");
}

#[test]
fn json_is_one_document_however_the_run_ends() {
    let sandbox = Sandbox::new(&[("in.ron", &BASE.text())]);
    let findings = |module: &str| {
        sandbox
            .run(&format!("compact {module} -o out.ron --format json"))
            .findings()
    };
    assert_eq!(findings("in.ron"), [""; 0]);
    assert_eq!(
        findings("gone.ron"),
        ["gone.ron:null:null error invalid_input"]
    );
}

#[test]
fn a_refusal_leaves_the_output_as_it_was() {
    let infinite = Ron {
        main: ("Literal(F32(inf))", "Return(value: Some(0))"),
        ..BASE
    };
    let cases = [
        (
            Ron {
                global_expressions: "ZeroValue(9)",
                ..BASE
            }
            .text(),
            1,
            "dangling_handle",
        ),
        (
            Ron {
                global_expressions: "ArrayLength(0)",
                ..BASE
            }
            .text(),
            1,
            "handle_cycle",
        ),
        (
            Ron {
                global_expressions: "ArrayLength(1), ZeroValue(0)",
                ..BASE
            }
            .text(),
            1,
            "forward_reference",
        ),
        (
            Ron {
                main: ("", "Emit((start: 1, end: 0))"),
                ..BASE
            }
            .text(),
            2,
            "is not a range",
        ),
        (infinite.text(), 2, "a literal is infinite"),
        (to_ron(&parse(SHADERS[0])), 2, "JSON cannot hold"),
    ];
    for (text, expected, reason) in cases {
        let sandbox = Sandbox::new(&[("in.ron", &text), ("out.json", "old")]);
        let run = sandbox.run("compact in.ron -o out.json");
        assert!(
            run.status == expected && run.stdout.contains(reason),
            "{}",
            run.transcript()
        );
        assert_eq!(sandbox.read("out.json"), "old");
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
    }
}
