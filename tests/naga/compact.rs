//! `shadelog compact`

use std::fs;

use naga::compact::KeepUnused;
use naga::front::wgsl::{Frontend, Options};
use shadelog_naga::{Encoding, Ir};

use crate::support::*;

/// Compacts `module` both ways, and demands the same, smaller, module.
fn agrees_with_naga(mut module: naga::Module) {
    let before = to_ron(&module);
    let folder = folder(&[("in.ron", &before)]);
    assert_eq!(
        run(folder.path(), &["compact", "in.ron", "-o", "out.ron"]),
        (0, String::new())
    );
    naga::compact::compact(&mut module, KeepUnused::No);
    let after = fs::read_to_string(folder.path().join("out.ron")).unwrap();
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
    let folder = folder(&[("in.ron", &to_ron(&parse(SHADERS[1])))]);
    assert_eq!(
        run(folder.path(), &["compact", "in.ron", "-o", "out.json"]).0,
        0
    );
    let json = Ir::read(
        &fs::read_to_string(folder.path().join("out.json")).unwrap(),
        Encoding::Json,
    )
    .unwrap();
    assert_eq!(
        run(folder.path(), &["compact", "in.ron", "-o", "-"]),
        (0, to_ron(&json))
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
        let folder = folder(&[("in.ron", &text), ("out.json", "old")]);
        let (status, output) = run(folder.path(), &["compact", "in.ron", "-o", "out.json"]);
        assert!(
            status == expected && output.contains(reason),
            "{status}: {output}"
        );
        assert_eq!(
            fs::read_to_string(folder.path().join("out.json")).unwrap(),
            "old"
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
