//! The command line on SPIR-V.

use std::path::Path;
use std::process::Command;

use crate::{BLEND, assemble, listing};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/spirv/link");

/// The exit status and the standard output.
fn shadelog(folder: impl AsRef<Path>, arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadelog"));
    let output = command
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

#[test]
fn a_mismatch_has_labels_in_both_modules_and_leaves_the_output_alone() {
    let out = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&out, "old").unwrap();
    let arguments = [
        "link",
        "nested/a.spvasm",
        "nested/b.spvasm",
        "-o",
        out.path().to_str().unwrap(),
    ];
    let (status, report) = shadelog(FIXTURES, &arguments);
    assert_eq!(status, Some(1));
    assert_eq!(std::fs::read(&out).unwrap(), b"old");
    insta::assert_snapshot!(report);
}

#[test]
fn an_allowed_import_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.spv");
    let arguments = [
        "link",
        "program/a.spvasm",
        "--allow",
        "unresolved_import",
        "-o",
        out.to_str().unwrap(),
    ];
    assert_eq!(shadelog(FIXTURES, &arguments).0, Some(0));
    assert_eq!(
        listing(&std::fs::read(out).unwrap())
            .matches("\" Import")
            .count(),
        2
    );
}

#[test]
fn a_finding_in_a_binary_shows_a_listing_and_source_lines() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("blend.spv"), assemble(BLEND)).unwrap();
    let (status, report) = shadelog(&folder, &["analyze", "blend.spv"]);
    assert_eq!(status, Some(0));
    insta::assert_snapshot!(report);
}
