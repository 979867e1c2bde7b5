//! `shadelog.toml`, and the rule files that it or `--rules` names.

use insta::assert_snapshot;

use crate::sandbox::{NO_POW, POW, Run, Sandbox};

#[test]
fn each_input_has_the_nearest_configuration() {
    let inner = "rules = [\"../lints/no_pow.dl\"]\nlints.no_pow = \"error\"";
    let files = [
        ("a/b/c.wgsl", POW),
        ("d/shadelog.toml", inner),
        ("d/e.wgsl", POW),
    ];
    let sandbox = Sandbox::project("", &files);
    let expected = [
        "a/b/c.wgsl:2:12 warning no_pow",
        "d/e.wgsl:2:12 error no_pow",
    ];
    assert_eq!(sandbox.findings("."), expected);

    let mut from_inside = sandbox.command("analyze c.wgsl --format json");
    let run = Run::from(
        from_inside
            .current_dir(sandbox.path("a/b"))
            .output()
            .unwrap(),
    );
    assert_eq!(run.findings(), ["c.wgsl:2:12 warning no_pow"]);
}

#[test]
fn exclusions_spare_named_files_unless_forced() {
    let files = [
        ("vendor/x/a.wgsl", POW),
        ("in/b.gen.wgsl", POW),
        ("in/c.wgsl", POW),
    ];
    let sandbox = Sandbox::project("exclude = [\"./vendor\", \"*.gen.wgsl\"]", &files);
    assert_eq!(sandbox.findings("."), ["in/c.wgsl:2:12 warning no_pow"]);
    let named = "vendor/x/a.wgsl in/b.gen.wgsl in/c.wgsl";
    assert_eq!(sandbox.findings(named).len(), 3);
    assert_eq!(
        sandbox.findings(&format!("{named} --force-exclude")).len(),
        1
    );
}

#[test]
fn limits_reach_the_rules() {
    let sandbox = Sandbox::project("limits.max_bind_groups = 8", &[("a.wgsl", POW)]);
    let run = sandbox.run("query a.wgsl configured_limit(limit,value)");
    let words: Vec<_> = run.stdout.split_whitespace().take(4).collect();
    assert_eq!(words, ["limit", "value", "\"max_bind_groups\"", "8"]);
}

#[test]
fn mistakes_are_shown_at_their_place() {
    let sandbox = Sandbox::new(&[]);
    let values = "\
rules = [\"nowhere\"]
lints.unused_function = \"warnign\"
limits.max_bind_group = 8
limits.max_compute_workgroup_size_x = -1
defines.QUALITY = \"high\"
packages.noise = \"libs/noise\"
";
    for (folder, config) in [
        ("key", "exclud = []\n"),
        ("lint", "[lints]\nunused_functoin = \"off\"\n"),
        ("syntax", "[lints\n"),
        ("values", values),
    ] {
        sandbox.write(&format!("{folder}/shadelog.toml"), config);
        sandbox.write(&format!("{folder}/a.wgsl"), POW);
        sandbox.write(&format!("{folder}/b.wgsl"), POW);
    }
    sandbox.write("sound.wgsl", POW);
    assert_snapshot!(sandbox.run("analyze .").transcript());
}

#[test]
fn a_rule_file_that_is_named_twice_is_loaded_once() {
    let sandbox = Sandbox::project("", &[("a.wgsl", POW)]);
    let found = sandbox.findings("a.wgsl --rules ./lints/no_pow.dl --rules lints");
    assert_eq!(found, ["a.wgsl:2:12 warning no_pow"]);
}

#[test]
fn a_broken_rule_file_is_an_invalid_input() {
    let broken = NO_POW.replace("builtin_call", "builtin_cal");
    let sandbox = Sandbox::new(&[("a.wgsl", POW), ("b.wgsl", POW), ("x.dl", &broken)]);
    let run = sandbox.run("analyze . --rules x.dl --format json");
    assert_eq!(run.findings(), ["x.dl:4:21 error invalid_input"]);
    assert_eq!(run.status, 2);
}

#[test]
fn a_suspicious_rule_is_told_apart_from_the_findings() {
    let suspicious = NO_POW.replace("name = \"pow\"", "name = \"pow\", in_function(at, f)");
    let sandbox = Sandbox::new(&[("a.wgsl", POW), ("x.dl", &suspicious)]);
    let run = sandbox.run("analyze . --rules x.dl --format json");
    assert_eq!(run.findings(), ["a.wgsl:2:12 warning no_pow"]);
    assert!(
        run.stderr.starts_with("warning[suspicious_rule]"),
        "{}",
        run.stderr
    );
}

#[test]
fn the_row_limit_can_be_set() {
    let counting = r#"
        .decl number_below(n: number)
        number_below(0).
        number_below(n + 1) :- number_below(n), n < 5000.
        @[lint(severity = "info", message = "counted")]
        .decl counted(at: Node)
        counted(f) :- function(f, _), number_below(5000).
    "#;
    let sandbox = Sandbox::new(&[("a.wgsl", POW), ("x.dl", counting)]);
    assert_eq!(sandbox.run("analyze a.wgsl --rules x.dl").status, 0);
    let stopped = sandbox.run("analyze a.wgsl --rules x.dl --row-limit 1000");
    assert!(stopped.stdout.starts_with("a.wgsl: info[not_analysed]"));
    assert!(stopped.stdout.contains("[x.dl:4:"), "{}", stopped.stdout);
}
