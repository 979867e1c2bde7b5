//! `shadelog test`

use insta::assert_snapshot;
use shadelog_naga::{Encoding, Ir};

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

/// Its `Pow` is on line 12, where `#` stands for a comment.
const POW_IN_SPIRV: &str = r#"OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%two = OpConstant %float 2
%main = OpFunction %void None %fn
%start = OpLabel
%four = OpExtInst %float %glsl Pow %two %two #
OpReturn
OpFunctionEnd
"#;

fn pow_in_naga() -> String {
    let module = naga::front::wgsl::parse_str(POW).unwrap();
    Ir::copy(&module).unwrap().write(Encoding::Ron).unwrap()
}

#[test]
fn spirv_text_expects_findings_line_by_line() {
    let right = POW_IN_SPIRV.replace('#', "; expect: no_pow");
    assert_eq!(failures("a.spvasm", &right), [""; 0]);
    let misplaced = POW_IN_SPIRV.replace("#\nOpReturn", "\nOpReturn ; expect: no_pow");
    let found = failures("a.spvasm", &misplaced);
    assert!(found[0].starts_with("a.spvasm:12:") && found[0].ends_with("unexpected_finding"));
    assert!(found[1].starts_with("a.spvasm:13:") && found[1].ends_with("missing_finding"));
}

#[test]
fn naga_ir_expects_findings_of_the_whole_module() {
    let expecting = |names| format!("// expect: {names}\n{}", pow_in_naga());
    assert_eq!(failures("a.ron", &expecting("no_pow")), [""; 0]);
    assert_eq!(failures("a.ron", &expecting("no_pow, no_pow")).len(), 1);
    assert_eq!(failures("a.ron", &expecting("nan_check")).len(), 2);
}

#[test]
fn a_search_passes_over_ir_that_expects_nothing() {
    let files = [
        ("no_pow.dl", NO_POW),
        ("a.wgsl", &expecting("no_pow")),
        ("b.spvasm", &POW_IN_SPIRV.replace('#', "")),
    ];
    let sandbox = Sandbox::new(&files);
    assert_eq!(sandbox.run("test .").status, 0);
    assert_eq!(sandbox.run("test --rules no_pow.dl b.spvasm").status, 1);
}

#[test]
fn a_lint_that_is_asked_for_says_where_it_cannot_apply() {
    let rules = r#"
        @[lint(severity = "info", message = "a loop")] .decl any_loop(at: Stmt)
        any_loop(s) :- loop(s).
        @[lint(severity = "info", message = "a call")] @[formats("wgsl")] .decl any_call(at: Node)
        any_call(at) :- builtin_call(at, _)."#;
    let spirv = POW_IN_SPIRV.replace('#', "");
    let sandbox = Sandbox::new(&[
        ("mine.dl", rules),
        ("a.spvasm", &spirv),
        ("a.ron", &pow_in_naga()),
    ]);
    let skipped = |arguments: &str| {
        let run = sandbox.run(&format!("analyze --format short {arguments}"));
        assert!(!run.stdout.contains("[any_call]"));
        let lines = run
            .stdout
            .lines()
            .filter(|it| it.contains("[not_analysed]"));
        Vec::from_iter(lines.map(|it| it.split('`').nth(1).unwrap().to_owned()))
    };
    assert_eq!(skipped("a.spvasm"), [""; 0]);
    assert_eq!(skipped("a.spvasm --enable all"), [""; 0]);
    assert_eq!(
        skipped("a.spvasm --enable nan_check --deny invalid_type"),
        ["invalid_type"]
    );
    assert_eq!(
        skipped("a.spvasm --rules mine.dl"),
        ["any_call", "any_loop"]
    );
    assert_eq!(
        skipped("a.spvasm --rules mine.dl --allow any_loop"),
        ["any_call"]
    );
    assert_eq!(skipped("a.ron --rules mine.dl"), ["any_call"]);
}
