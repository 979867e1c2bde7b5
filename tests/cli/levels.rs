//! Turning lints on and off: by option, by configuration, and in the shader.

use insta::assert_snapshot;

use crate::sandbox::{BARRIER, NO_POW, POW, Sandbox};

/// The severity of `no_pow`, and the exit status.
fn level(default: &str, config: &str, options: &str) -> (String, i32) {
    let sandbox = Sandbox::project(config, &[("a.wgsl", POW)]);
    let declared = NO_POW.replace("help =", &format!("default = \"{default}\", help ="));
    sandbox.write("lints/no_pow.dl", declared);
    let run = sandbox.run(format!("analyze a.wgsl --format json {options}").trim_end());
    let severity = run.json()["diagnostics"][0]["severity"]
        .as_str()
        .unwrap_or("off")
        .to_owned();
    (severity, run.status)
}

#[test]
fn options_beat_the_configuration_which_beats_the_declaration() {
    let (off, info) = ("lints.no_pow = \"off\"", "lints.no_pow = \"info\"");
    for (default, config, options, expected) in [
        ("on", "", "", "warning"),
        ("on", "", "--allow no_pow", "off"),
        ("on", "", "--allow all", "off"),
        ("on", "", "--allow all --enable no_pow", "warning"),
        ("on", "", "--deny no_pow", "error"),
        ("on", "", "--deny warnings", "error"),
        ("on", "", "--deny no_pow --allow no_pow", "error"),
        ("on", info, "--deny warnings", "info"),
        ("on", info, "--enable no_pow", "info"),
        ("on", info, "--warn leads_to_exp,no_pow", "warning"),
        ("on", off, "--enable all", "off"),
        ("on", off, "--enable no_pow", "warning"),
        ("off", "", "", "off"),
        ("off", "", "--deny warnings", "off"),
        ("off", "", "--enable all", "warning"),
        ("off", "", "--deny no_pow", "error"),
        ("off", "enable = [\"no_pow\"]", "", "warning"),
        ("off", "enable = [\"all\"]", "", "warning"),
        ("off", info, "", "info"),
    ] {
        let expected = (expected.to_owned(), i32::from(expected == "error"));
        assert_eq!(
            level(default, config, options),
            expected,
            "{default} {config} {options}"
        );
    }
}

#[test]
fn an_error_can_be_lowered() {
    let sandbox = Sandbox::new(&[("a.wgsl", BARRIER)]);
    assert_eq!(sandbox.run("analyze a.wgsl").status, 1);
    assert_eq!(
        sandbox
            .run("analyze a.wgsl --warn barrier_uniformity")
            .status,
        0
    );
}

#[test]
fn an_unknown_lint_is_wrong_usage() {
    let sandbox = Sandbox::project("", &[("a.wgsl", POW)]);
    assert_snapshot!(
        sandbox
            .run("analyze a.wgsl --allow no_pwo --deny warning")
            .transcript()
    );
}

#[test]
fn the_innermost_suppression_holds() {
    let text = "\
diagnostic(off, shadelog.no_pow);
fn quiet(x: f32) { _ = pow(x, x); }
@diagnostic(error, shadelog.no_pow)
fn strict(x: f32) {
    _ = pow(x, x);
    _ = pow(x, x); // shadelog: allow(no_pow)
    _ = pow(x, x); // shadelog: allow(leads_to_exp)
}
fn quiet_again(x: f32) { _ = pow(x, x); }
";
    let sandbox = Sandbox::project("", &[("a.wgsl", text)]);
    let expected = ["a.wgsl:5:9 error no_pow", "a.wgsl:7:9 error no_pow"];
    assert_eq!(sandbox.findings("a.wgsl"), expected);
    assert_eq!(sandbox.findings("a.wgsl --deny no_pow"), expected);
}

#[test]
fn a_misspelt_suppression_is_a_warning() {
    let text = POW.replace("2.0);", "2.0); // shadelog: allow(no_pov)");
    let sandbox = Sandbox::project("", &[("a.wgsl", &text)]);
    assert_snapshot!(sandbox.run("analyze a.wgsl").transcript());
    assert_eq!(
        sandbox.findings("a.wgsl --allow unknown_lint,no_pow"),
        [""; 0]
    );
}
