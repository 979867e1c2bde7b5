//! `not_analysed`: whatever is skipped is said.

use crate::sandbox::{BARRIER, NO_POW, POW, Sandbox};

/// A lint that never ends, in any module with a function.
const ENDLESS: &str = r#"
    .decl counter(n: number)
    counter(0) :- function(_, _).
    counter(n + 1) :- counter(n).
    @[lint(severity = "error", message = "counted")]
    .decl endless(at: Node)
    endless(f) :- function(f, _), counter(-1).
"#;

#[test]
fn a_run_with_no_shaders_says_so_at_the_level_that_is_asked_for() {
    let sandbox = Sandbox::new(&[
        ("docs/a.md", ""),
        ("quiet/shadelog.toml", "lints.not_analysed = \"off\""),
    ]);
    assert_eq!(
        sandbox.findings("docs"),
        ["docs:null:null warning not_analysed"]
    );
    assert_eq!(sandbox.run("analyze docs --deny warnings").status, 1);
    assert_eq!(sandbox.run("analyze docs --deny not_analysed").status, 1);
    assert_eq!(sandbox.findings("docs --allow not_analysed"), [""; 0]);
    assert_eq!(sandbox.findings("quiet"), [""; 0]);
}

#[test]
fn files_that_are_named_and_excluded_are_no_news() {
    let sandbox = Sandbox::project("exclude = [\"a.wgsl\"]", &[("a.wgsl", POW)]);
    assert_eq!(sandbox.findings("a.wgsl --force-exclude"), [""; 0]);
}

#[test]
fn a_module_in_a_folder_that_is_no_proper_text_does_not_vanish() {
    let sandbox = Sandbox::new(&[("a.wgsl", POW)]);
    let module = b"// caf\xe9\n(types: [], global_variables: [], entry_points: [])";
    sandbox.write("module.ron", module);
    sandbox.write("scene.ron", b"// caf\xe9\n(entities: [])");
    assert_eq!(
        sandbox.findings("."),
        ["module.ron:1:7 warning not_analysed"]
    );
    let run = sandbox.run("analyze .");
    assert!(run.stdout.contains("not valid UTF-8"), "{}", run.stdout);
    assert_eq!(run.stderr, "Analysed 1 of 2 files: 1 warning.\n");
}

#[test]
fn a_file_too_large_to_tell_is_mentioned() {
    let sandbox = Sandbox::new(&[("a.wgsl", POW)]);
    let file = std::fs::File::create(sandbox.path("huge.json")).unwrap();
    file.set_len(65 << 20).unwrap();
    assert_eq!(
        sandbox.findings("."),
        ["huge.json:null:null info not_analysed"]
    );
}

#[test]
fn a_lint_past_the_row_limit_is_named_and_the_others_stay() {
    let shader = format!("{BARRIER}{POW}");
    let files = [
        ("a.wgsl", &*shader),
        ("lints/endless.dl", ENDLESS),
        ("lints/no_pow.dl", NO_POW),
    ];
    let sandbox = Sandbox::new(&files);
    let options = "a.wgsl --rules lints --row-limit 5000 --allow all --enable";
    assert_eq!(
        sandbox.findings(&format!("{options} barrier_uniformity,endless,no_pow")),
        [
            "a.wgsl:null:null info not_analysed",
            "a.wgsl:4:9 error barrier_uniformity",
            "a.wgsl:8:12 warning no_pow"
        ]
    );
    let run = sandbox.run(&format!("analyze {options} endless"));
    assert!(
        run.stdout.contains("`endless` was not checked"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_faulty_rule_is_an_error_that_leaves_the_other_findings() {
    let faulty = ENDLESS.replace("n + 1", "1 / n");
    let sandbox = Sandbox::new(&[("a.wgsl", BARRIER), ("faulty.dl", &faulty)]);
    assert_eq!(
        sandbox.findings("a.wgsl --rules faulty.dl"),
        [
            "a.wgsl:null:null error invalid_input",
            "a.wgsl:4:9 error barrier_uniformity"
        ]
    );
}

#[test]
fn a_fixture_does_not_pass_by_a_lint_that_was_stopped() {
    let sandbox = Sandbox::new(&[("a.wgsl", POW), ("endless.dl", ENDLESS)]);
    assert_eq!(sandbox.run("test . --row-limit 5000").status, 2);
}
