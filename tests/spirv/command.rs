//! The command line on SPIR-V.

use std::fs;

use crate::common::Sandbox;
use crate::{BLEND, assemble, listing};

/// A sandbox with both modules of a pair in `tests/fixtures/spirv/link`, in a folder of its name.
fn pair(name: &str) -> Sandbox {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/spirv/link");
    let sandbox = Sandbox::new(&[]);
    for file in [format!("{name}/a.spvasm"), format!("{name}/b.spvasm")] {
        sandbox.write(&file, fs::read(format!("{fixtures}/{file}")).unwrap());
    }
    sandbox
}

#[test]
fn a_mismatch_has_labels_in_both_modules_and_leaves_the_output_alone() {
    let sandbox = pair("nested");
    sandbox.write("out.spv", "old");
    let run = sandbox.run("link nested/a.spvasm nested/b.spvasm -o out.spv");
    assert_eq!((run.status, &*sandbox.read("out.spv")), (1, "old"));
    let report = run.stdout;
    insta::assert_snapshot!(report);
}

#[test]
fn an_allowed_import_is_kept() {
    let sandbox = pair("program");
    let run = sandbox.run("link program/a.spvasm --allow unresolved_import -o out.spv");
    assert_eq!(run.status, 0);
    let text = listing(&fs::read(sandbox.path("out.spv")).unwrap());
    assert_eq!(text.matches("\" Import").count(), 2);
}

#[test]
fn the_output_must_be_a_file_that_can_hold_words() {
    let sandbox = pair("program");
    for output in ["-", "out.spvasm"] {
        let run = sandbox.run(&format!(
            "link program/a.spvasm program/b.spvasm -o {output}"
        ));
        assert!(
            run.status == 2 && !sandbox.path(output).exists(),
            "{output}"
        );
    }
}

#[test]
fn a_finding_in_a_binary_shows_a_listing_and_source_lines() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("blend.spv", assemble(BLEND));
    let run = sandbox.run("analyze blend.spv");
    assert_eq!(run.status, 0);
    let report = run.stdout;
    insta::assert_snapshot!(report);
}

#[test]
fn an_executable_has_no_trace_of_linking() {
    let sandbox = pair("program");
    let linked = |options: &str| {
        let run = sandbox.run(&format!(
            "link program/a.spvasm program/b.spvasm -o out.spv{options}"
        ));
        assert_eq!(run.status, 0);
        listing(&fs::read(sandbox.path("out.spv")).unwrap())
    };
    assert!(linked("").contains("OpCapability Linkage"));
    assert!(!linked(" --executable").contains("Linkage"));

    for (modules, fault) in [
        (
            "program/a.spvasm --allow unresolved_import",
            "cannot keep the import",
        ),
        ("program/b.spvasm", "needs an entry point"),
    ] {
        let run = sandbox.run(&format!("link {modules} --executable -o no.spv"));
        assert!(
            run.status == 2 && run.stdout.contains(fault),
            "{}",
            run.stdout
        );
        assert!(!sandbox.path("no.spv").exists());
    }
}
