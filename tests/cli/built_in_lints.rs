//! The built-in lints do what their pages and their fixtures in `tests/lints` say.

use std::fs;
use std::path::{Path, PathBuf};

use insta::assert_snapshot;
use shadelog_rules::{Lint, Rules};

use crate::sandbox::{Run, Sandbox};

#[test]
fn the_fixtures_get_the_findings_that_they_expect() {
    let output = Sandbox::new(&[]).command("test").arg(fixtures()).output();
    let run = Run::from(output.unwrap());
    assert_eq!(run.status, 0, "{}", run.transcript());
}

#[test]
fn bad_samples_fire_and_good_ones_are_silent() {
    for lint in wgsl_lints(&Rules::built_in()) {
        let name = lint.name();
        let findings = |heading| {
            let text = sample(lint, heading).unwrap_or_else(|| panic!("{name} lacks {heading}"));
            Sandbox::new(&[("sample.wgsl", text)]).findings(&only(name, "sample.wgsl"))
        };
        let bad = findings("Bad");
        assert!(
            !bad.is_empty() && bad.iter().all(|finding| finding.ends_with(name)),
            "the bad sample of {name} gives {bad:?}"
        );
        assert_eq!(findings("Good"), [""; 0], "the good sample of {name}");
    }
}

#[test]
fn every_lint_has_a_page_and_help() {
    for lint in Rules::built_in().lints() {
        let name = lint.name();
        let headings = lint.doc().lines().filter_map(|it| it.strip_prefix("## "));
        assert_eq!(
            headings.take(4).collect::<Vec<_>>(),
            ["What it finds", "Why it matters", "Bad", "Good"],
            "the page of {name}"
        );
        assert!(lint.summary().ends_with('.'), "{name} lacks a summary");
        assert!(lint.setting("help").is_some(), "{name} lacks help");
    }
}

#[test]
fn every_wgsl_lint_has_a_fixture_whose_report_reads_as_recorded() {
    for lint in wgsl_lints(&Rules::built_in()) {
        let name = lint.name();
        let file = format!("{name}.wgsl");
        let text = fs::read_to_string(fixtures().join(&file)).unwrap_or_default();
        assert!(
            text.contains(&format!("// expect: {name}")),
            "tests/lints/{file} must expect a finding of {name}"
        );
        let run = Sandbox::new(&[(&file, &text)]).run(&format!("analyze {}", only(name, &file)));
        assert_snapshot!(name, run.transcript());
    }
}

#[test]
fn configured_limits_replace_the_defaults() {
    let shader = "@compute @workgroup_size(32, 16)\nfn main() {}\n";
    let findings = |most: u32| {
        let config = format!("[limits]\nmax_compute_invocations_per_workgroup = {most}\n");
        Sandbox::new(&[("shadelog.toml", &config), ("a.wgsl", shader)]).findings("a.wgsl")
    };
    assert_eq!(findings(512), [""; 0]);
    assert_eq!(findings(511), ["a.wgsl:1:10 warning exceeds_default_limit"]);
}

#[test]
fn a_stage_can_have_a_limit_of_its_own() {
    let shader = "@group(0) @binding(0) var<storage> a: u32;
@fragment fn paint() { _ = a; }
@compute @workgroup_size(1) fn count() { _ = a; }";
    let findings = |limit: &str| {
        let config = format!("[limits]\nmax_storage_buffers_{limit}_stage = 0\n");
        Sandbox::new(&[("shadelog.toml", &config), ("a.wgsl", shader)]).findings("a.wgsl")
    };
    let [paint, count] =
        ["2:14", "3:32"].map(|at| format!("a.wgsl:{at} warning exceeds_default_limit"));
    assert_eq!(findings("in_vertex"), [""; 0]);
    assert_eq!(findings("in_fragment"), [paint.as_str()]);
    assert_eq!(findings("per_shader"), [paint, count]);
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lints")
}

/// The lints whose samples are WGSL.
fn wgsl_lints(rules: &Rules) -> Vec<Lint<'_>> {
    let in_wgsl = |lint: &Lint| sample(*lint, "Bad").is_some();
    let lints: Vec<_> = rules.lints().filter(in_wgsl).collect();
    assert!(!lints.is_empty());
    lints
}

/// The first WGSL block under a heading of a lint's page.
fn sample<'r>(lint: Lint<'r>, heading: &str) -> Option<&'r str> {
    let mut sections = lint.doc().split("\n## ");
    let section = sections.find(|section| section.starts_with(heading))?;
    let (_, block) = section.split_once("```wgsl\n")?;
    Some(block.split_once("```")?.0)
}

/// The arguments that run one lint alone on `file`.
fn only(lint: &str, file: &str) -> String {
    format!("--allow all --enable {lint} {file}")
}
