//! Lints that see a whole project.

use crate::sandbox::Sandbox;

pub const MOVED: &str = r#"
@[summary] .decl slot(v: Variable, name: symbol, group: number)
slot(v, name, group) :- binding(v, group, _), name(v, name).

@[lint(severity = "warning", scope = "project", message = "`{v}` is in group {h} elsewhere")]
.decl moved(v: Variable, h: number)
@[note("it is declared here too", at = w)]
moved(v, h) :- slot(v, name, g), slot(w, name, h), g != h.
"#;

pub fn in_group(group: u32) -> String {
    format!("@group({group}) @binding(0) var<uniform> fog: f32;\n")
}

fn project(configuration: &str, more: &[(&str, &str)]) -> Sandbox {
    let configuration = format!("rules = [\"moved.dl\"]\n{configuration}");
    let (a, b) = (in_group(0), in_group(1));
    let files = [
        ("shadelog.toml", &*configuration),
        ("moved.dl", MOVED),
        ("a.wgsl", &a),
        ("deep/b.wgsl", &b),
    ];
    Sandbox::new(&[&files, more].concat())
}

/// The findings of `moved`, and what was skipped, without their notes.
fn found(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let run = sandbox.run(&format!("analyze {arguments} --format short"));
    let is_ours = |line: &&str| line.contains("[moved]") || line.contains("[not_analysed]");
    let lines = run.stdout.lines().filter(is_ours);
    lines.map(|line| line.replace('\\', "/")).collect()
}

const IN_A: &str = "a.wgsl:1:36: warning[moved]: `fog` is in group 1 elsewhere";
const IN_B: &str = "deep/b.wgsl:1:36: warning[moved]: `fog` is in group 0 elsewhere";

#[test]
fn a_lint_sees_the_whole_project_and_reports_on_the_inputs() {
    let sandbox = project("", &[]);
    assert_eq!(found(&sandbox, "."), [IN_A, IN_B]);
    assert_eq!(found(&sandbox, "a.wgsl"), [IN_A]);
    let report = sandbox.run("analyze a.wgsl").stdout;
    assert!(
        report.contains("it is declared here too") && report.contains("b.wgsl"),
        "{report}"
    );
    assert_eq!(found(&sandbox, ". --allow moved"), [""; 0]);
    assert_eq!(sandbox.run("analyze . --deny moved").status, 1);
}

#[test]
fn what_is_excluded_or_another_project_is_not_seen() {
    assert_eq!(found(&project("exclude = [\"deep\"]", &[]), "."), [""; 0]);
    let nested = project("", &[("deep/shadelog.toml", "rules = [\"../moved.dl\"]")]);
    assert_eq!(found(&nested, "."), [""; 0]);
}

#[test]
fn without_a_configuration_the_inputs_are_the_project() {
    let (a, b) = (in_group(0), in_group(1));
    let sandbox = Sandbox::new(&[("moved.dl", MOVED), ("a.wgsl", &a), ("deep/b.wgsl", &b)]);
    assert_eq!(
        found(&sandbox, "a.wgsl deep --rules moved.dl"),
        [IN_A, IN_B]
    );
    assert_eq!(found(&sandbox, "a.wgsl --rules moved.dl"), [""; 0]);
}

#[test]
fn suppressions_and_baselines_hold() {
    let sandbox = project("", &[]);
    sandbox.write(
        "a.wgsl",
        format!("// shadelog: allow(moved)\n{}", in_group(0)),
    );
    assert_eq!(found(&sandbox, "."), [IN_B]);
    sandbox.run("analyze . --write-baseline known.json");
    assert_eq!(found(&sandbox, ". --baseline known.json"), [""; 0]);
}

#[test]
fn a_shader_that_cannot_be_read_is_said() {
    let sandbox = project("", &[("broken.wgsl", "\0")]);
    let found = found(&sandbox, "a.wgsl");
    assert!(
        found[1].contains("broken.wgsl") && found[1].contains("do not see this file"),
        "{found:?}"
    );
}

#[test]
fn each_flag_set_is_a_project_of_its_own() {
    let sandbox = project(
        "[flag_sets]\nold = { OLD = true }\nnew = { OLD = false }",
        &[],
    );
    sandbox.write(
        "a.wgsl",
        format!("@if(OLD) {}@else {}", in_group(0), in_group(1)),
    );
    let found = found(&sandbox, ".");
    assert!(
        found.len() == 2
            && found
                .iter()
                .all(|it| it.ends_with("(with the flag set `old`)")),
        "{found:?}"
    );
}

#[test]
fn what_two_modules_import_is_one_node() {
    let rules = r#"
        @[summary] .decl declared(f: Function, file: symbol)
        declared(f, file) :- function(f, "dim"), module_file(file).
        @[summary] .decl bare(file: symbol)
        bare("none") :- !function(_, _).
        @[lint(severity = "warning", scope = "project", message = "{n} modules have `{f}`")]
        .decl moved(f: Function, n: number)
        moved(f, n) :- declared(f, "deep/b.wgsl"), n = count : declared(f, _), !bare(_)."#;
    let user = |path| {
        format!("import {path}::lib::dim;\n@compute @workgroup_size(1) fn main() {{ dim(); }}")
    };
    let sandbox = project("", &[("lib.wesl", "fn dim() {}")]);
    sandbox.write("moved.dl", rules);
    sandbox.write("a.wgsl", user("super"));
    sandbox.write("deep/b.wgsl", user("super::super"));
    assert_eq!(
        found(&sandbox, "a.wgsl"),
        ["lib.wesl:1:4: warning[moved]: 3 modules have `dim`"]
    );
}

#[test]
fn explain_and_query_reach_across() {
    let sandbox = project("", &[]);
    sandbox.write("a.wgsl", in_group(0) + "@fragment fn paint() {}");
    for asked in ["--line 1 --allow unused_binding", "moved(1:36,_)"] {
        let proof = sandbox.run(&format!("explain a.wgsl {asked}")).stdout;
        assert!(
            proof.starts_with("moved(") && proof.contains("b.wgsl:1:36, \"fog\", 1)"),
            "{proof}"
        );
    }
    assert!(
        sandbox
            .run("explain a.wgsl --line 1")
            .stderr
            .contains("also has a finding of `moved`")
    );
    let why_not = sandbox.run("explain a.wgsl moved(1:36,7)").stdout;
    assert!(
        why_not.contains("input:\n  slot(_, ") && !why_not.contains("binding("),
        "{why_not}"
    );
    let mixed = sandbox.run("query a.wgsl moved(v,_),global(v)");
    assert!(
        mixed.status == 2 && mixed.stderr.contains("`global` is about one module"),
        "{}",
        mixed.stderr
    );
    let rows = sandbox.run("query a.wgsl moved(_,h) --format tsv").stdout;
    assert_eq!(rows, "0\n1\n");
    let helper =
        ".decl used(g: number) used(g) :- slot(_, _, g). moved(v, 9) :- slot(v, _, _), used(9).";
    sandbox.write("moved.dl", format!("{MOVED}{helper}"));
    assert_eq!(
        sandbox.run("query a.wgsl used(g) --format tsv").stdout,
        rows
    );
    assert_eq!(
        sandbox.run("query a.wgsl slot(_,_,g) --format tsv").stdout,
        "0\n"
    );
}

#[test]
fn modules_and_the_project_meet_only_in_summaries() {
    for (rule, fault) in [
        (
            "moved(v, 0) :- binding(v, _, _).",
            "but `binding` is about one module",
        ),
        (
            ".decl own(v: Variable) own(v) :- uniform(v). moved(v, 0) :- own(v).",
            "but `uniform` is about one module",
        ),
        (
            "slot(v, n, g + 1) :- slot(v, n, g), g < 3.",
            "a summary cannot be recursive",
        ),
        (
            "@[lint(severity = \"info\", message = \"m\")] .decl echo(v: Variable) echo(v) :- moved(v, _).",
            "`echo` is about one module, but `moved` sees the whole project",
        ),
    ] {
        let sandbox = project("", &[]);
        sandbox.write("moved.dl", format!("{MOVED}{rule}"));
        let run = sandbox.run("analyze . --format short");
        assert!(
            run.status == 2 && run.stdout.contains(fault),
            "{}",
            run.transcript()
        );
    }
}
