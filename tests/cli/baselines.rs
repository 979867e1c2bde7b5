//! `--write-baseline`, `--baseline` and the key `baseline`.

use insta::assert_snapshot;

use crate::sandbox::{BARRIER, POW, Sandbox};

/// A project whose findings are all in `known.json`.
fn adopted(config: &str) -> Sandbox {
    let sandbox = Sandbox::project(config, &[("in/a.wgsl", BARRIER), ("b.wgsl", POW)]);
    assert_eq!(
        sandbox.run("analyze . --write-baseline known.json").status,
        0
    );
    sandbox
}

fn new_in(shader: &str) -> Vec<String> {
    let sandbox = adopted("");
    sandbox.write("in/a.wgsl", shader);
    sandbox.findings(". --baseline known.json --allow unused_function")
}

#[test]
fn the_file_is_sorted_and_has_a_version() {
    let sandbox = adopted("");
    assert_snapshot!(sandbox.read("known.json"));
    assert_eq!(
        sandbox.run("analyze . --baseline known.json").transcript(),
        "--- stderr\nAnalysed 2 files: no findings. Proved 1 of 1 compute entry point race-free. \
         The baseline hides 2 findings.\n--- status 0"
    );
}

#[test]
fn a_baseline_of_version_1_opens() {
    let sandbox = adopted("");
    let stored = r#"{"version": 1, "findings": [
        {"file":"b.wgsl","rule":"no_pow","function":"square","code":"pow(x,2.0)","after":"return"}
    ]}"#;
    sandbox.write(
        "known.json",
        format!("\u{feff}{}", stored.replace('\n', "\r\n")),
    );
    assert_eq!(sandbox.findings("b.wgsl --baseline known.json"), [""; 0]);
}

#[test]
fn a_finding_stays_known_when_its_code_moves_or_is_laid_out_anew() {
    let moved = format!("// A remark.\n\nfn other() {{}}\n{BARRIER}");
    let laid_out = BARRIER.replace("()", "(\n)").replace('\n', "\r\n\t");
    let edited = BARRIER.replace("== 0u", "< 4u");
    for shader in [moved, laid_out, edited] {
        assert_eq!(new_in(&shader), [""; 0], "{shader}");
    }
}

#[test]
fn a_second_finding_like_a_known_one_is_new_on_either_side_of_it() {
    let second = "    if lane == 1u { workgroupBarrier(); }\n";
    let before = BARRIER.replace("    if", &format!("{second}    if"));
    assert_eq!(new_in(&before), ["in/a.wgsl:3:21 error barrier_uniformity"]);
    let after = BARRIER.replace("    }\n", &format!("    }}\n{second}"));
    assert_eq!(new_in(&after), ["in/a.wgsl:6:21 error barrier_uniformity"]);
}

#[test]
fn a_mended_finding_does_not_excuse_one_in_another_function() {
    let shader = BARRIER.replace("main", "other") + &BARRIER.replace("lane == 0u", "true");
    assert_eq!(new_in(&shader), ["in/a.wgsl:4:9 error barrier_uniformity"]);
}

#[test]
fn entries_that_went_away_are_counted_for_the_files_of_the_run() {
    let sandbox = adopted("baseline = \"known.json\"");
    sandbox.write("b.wgsl", "");
    let summary = |path| sandbox.run(&format!("analyze {path}")).stderr;
    assert!(summary(".").ends_with("hides 1 finding, and can lose 1 that went away.\n"));
    assert!(summary("in").ends_with("hides 1 finding.\n"));
}

#[test]
fn the_configured_baseline_holds_from_any_folder_and_is_not_written_away() {
    let sandbox = adopted("baseline = \"known.json\"");
    let mut inside = sandbox.command("analyze a.wgsl");
    let output = inside.current_dir(sandbox.path("in")).output().unwrap();
    assert_eq!(output.status.code(), Some(0));

    let first = sandbox.read("known.json");
    sandbox.run("analyze . --write-baseline known.json");
    assert_eq!(sandbox.read("known.json"), first);

    sandbox.run("analyze b.wgsl --write-baseline ci/known.json");
    assert!(sandbox.read("ci/known.json").contains("\"../b.wgsl\""));
    let found = sandbox.findings(". --baseline ci/known.json");
    assert_eq!(found, ["in/a.wgsl:4:9 error barrier_uniformity"]);
}

#[test]
fn an_input_that_cannot_be_analysed_is_never_accepted() {
    let sandbox = Sandbox::new(&[("a.wgsl", "fn (")]);
    for option in ["--write-baseline", "--baseline"] {
        let run = sandbox.run(&format!("analyze . {option} known.json"));
        assert!(run.status == 2 && run.stdout.contains("a.wgsl"), "{option}");
    }
}

#[test]
fn a_baseline_that_cannot_be_used_fails_the_run() {
    let files = [
        ("a.wgsl", POW),
        ("later.json", r#"{"version": 2}"#),
        ("merged.json", "{\n<<<<<<< ours"),
    ];
    let sandbox = Sandbox::new(&files);
    for (file, cause) in [
        ("later.json", "has version 2"),
        ("merged.json", "[merged.json:2:1]"),
        ("absent.json", "cannot be read"),
    ] {
        let run = sandbox.run(&format!("analyze a.wgsl --baseline {file}"));
        assert!(
            run.status == 2 && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
}
