//! `shadelog test`

use insta::assert_snapshot;

use crate::sandbox::{BARRIER, NO_POW, POW, Sandbox};

/// With this in a shader, any other function is unused.
const ENTRY: &str = "@fragment fn paint() {}";

/// The failures of a folder with `no_pow.dl` and one shader.
fn failures(name: &str, shader: &str) -> Vec<String> {
    let run = Sandbox::new(&[("no_pow.dl", NO_POW), (name, shader)]).run("test . --format json");
    assert_eq!(run.status == 0, run.findings().is_empty());
    run.findings()
}

fn expecting(names: &str) -> String {
    POW.replace("2.0);", &format!("2.0); // expect: {names}"))
}

#[test]
fn missing_and_extra_findings_both_fail() {
    let wrong = "fn f(x: f32) {\n    _ = pow(x, x);\n    _ = x * x; // expect: no_pow\n}\n";
    let files = [
        ("no_pow.dl", NO_POW),
        ("right.wgsl", &expecting("no_pow")),
        ("wrong.wgsl", wrong),
    ];
    assert_snapshot!(Sandbox::new(&files).run("test .").transcript());
}

#[test]
fn a_line_may_expect_several_findings() {
    let shader =
        |names| format!("{ENTRY} fn f(x: f32) {{ _ = pow(x, pow(x, x)); }} // expect: {names}");
    assert_eq!(
        failures("a.wgsl", &shader("no_pow, unused_function (a remark)")),
        [""; 0]
    );
    assert_eq!(failures("a.wgsl", &shader("no_pow no_pow")), [""; 0]);
    assert_eq!(
        failures("a.wgsl", &shader("no_pow, no_pow, no_pow")).len(),
        1
    );
}

#[test]
fn only_built_in_errors_fail_a_users_fixture() {
    assert_eq!(failures("a.wgsl", &format!("{ENTRY} fn f() {{}}")), [""; 0]);
    assert_eq!(
        failures("a.wgsl", BARRIER),
        ["a.wgsl:4:9 error unexpected_finding"]
    );
}

#[test]
fn a_fixture_that_is_named_after_a_lint_tests_that_lint() {
    let shader = &format!("{ENTRY}\nfn f(x: f32) {{ _ = pow(x, x); }}");
    let found = failures("unused_function.near_misses.wgsl", shader);
    assert_eq!(
        found,
        ["unused_function.near_misses.wgsl:2:4 error unexpected_finding"]
    );
}

#[test]
fn with_nothing_else_to_test_the_default_lints_must_be_silent() {
    let sandbox = Sandbox::new(&[("a.wgsl", &format!("{ENTRY} fn f() {{}}"))]);
    assert_eq!(sandbox.run("test a.wgsl").status, 1);
}

#[test]
fn rules_come_from_the_option_the_namesake_or_the_configuration() {
    let fixture = expecting("no_pow");
    let sandbox = Sandbox::new(&[
        ("no_pow.dl", NO_POW),
        ("no_pow.wgsl", &fixture),
        ("t/a.wgsl", &fixture),
    ]);
    assert_eq!(sandbox.run("test no_pow.wgsl").status, 0);
    assert_eq!(sandbox.run("test t --rules no_pow.dl").status, 0);
    assert_eq!(sandbox.run("test t").status, 2);

    let upper_case = Sandbox::new(&[("POW.DL", NO_POW), ("POW.WGSL", &fixture)]);
    assert_eq!(upper_case.run("test POW.WGSL").status, 0);

    let config = "exclude = [\"t\"]\nlints.no_pow = \"off\"";
    let run = Sandbox::project(config, &[("t/a.wgsl", &fixture)]).run("test .");
    assert_eq!(
        run.stderr,
        "Tested 1 file with 1 expected finding: all passed.\n"
    );
}

#[test]
fn a_test_that_cannot_run_does_not_pass() {
    assert_eq!(
        failures("a.wgsl", &expecting("no_pov")),
        ["a.wgsl:2:36 error invalid_input"]
    );
    assert_eq!(
        failures("a.wgsl", &expecting("")),
        ["a.wgsl:2:28 error invalid_input"]
    );
    assert!(failures("a.wgsl", "fn (")[0].ends_with("invalid_input"));
    assert_eq!(Sandbox::new(&[]).run("test .").status, 2);
}

#[test]
fn an_expectation_of_the_first_release_is_met_by_the_error_that_replaced_it() {
    let fixture = "@fragment fn main(@location(0) x: f32) {
    if x > 0 { workgroupBarrier(); } // expect: barrier_uniformity
    loop {} // expect: infinite_loop
}";
    assert_eq!(failures("a.wgsl", fixture), [""; 0]);
    let mended = fixture.replace("loop {}", "loop { break; }");
    assert_eq!(failures("a.wgsl", &mended).len(), 1);
}
