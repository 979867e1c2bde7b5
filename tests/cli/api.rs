//! The Rust API gives what the command does.

use shadelog::{Analyzer, Report, Severity};

use crate::sandbox::{BARRIER, POW, Sandbox, divergent_chain};

fn rules(report: &Report) -> Vec<&str> {
    report.diagnostics().iter().map(|it| it.rule()).collect()
}

#[test]
fn a_folder_prints_as_the_command_prints_it() {
    let chain = divergent_chain(20);
    let files = [("a.wgsl", &*chain), ("b.wgsl", POW), ("c.wgsl", "fn (")];
    let sandbox = Sandbox::project("lints.no_pow = \"info\"", &files);
    let folder = sandbox.path("");
    let output = sandbox.command("analyze").arg(&folder).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let report = Analyzer::new()
        .analyze_path(folder)
        .into_result()
        .unwrap_err();
    assert_eq!(report.to_string(), printed.trim_end());
    assert!(format!("{report:?}").contains(printed.trim_end()));
}

#[test]
fn text_takes_the_configuration_and_the_imports_of_its_path() {
    let sandbox = Sandbox::project("", &[("lib.wesl", POW)]);
    let text = "import package::lib::square;\n@if(ON) fn f() { _ = square(1.0); }";
    let analyze = |analyzer: Analyzer| analyzer.analyze_text(sandbox.path("new.wesl"), text);
    assert_eq!(rules(&analyze(Analyzer::new())), [""; 0]);

    let on = Analyzer::new().define("ON");
    let report = analyze(on.clone());
    let [found] = report.diagnostics() else {
        panic!("{report}")
    };
    assert_eq!(
        (found.rule(), found.severity()),
        ("no_pow", Severity::Warning)
    );
    assert_eq!(
        (found.place().start, found.place().end),
        (Some((2, 12)), Some((2, 23)))
    );
    assert_eq!(found.help(), Some("multiply instead"));
    assert!(report.passed() && !analyze(on.clone().deny("warnings")).passed());

    let config = "rules = [\"lints\"]\nlints.no_pow = \"off\"";
    assert_eq!(
        rules(&analyze(
            on.with_file(sandbox.path("shadelog.toml"), config)
        )),
        [""; 0]
    );
}

#[test]
fn a_baseline_and_levels_apply() {
    let sandbox = Sandbox::new(&[("a.wgsl", BARRIER)]);
    sandbox.run("analyze . --write-baseline known.json");
    let analyze = |analyzer: Analyzer| analyzer.analyze_path(sandbox.path("a.wgsl"));
    assert!(!analyze(Analyzer::new()).diagnostics()[0].notes().is_empty());
    assert!(analyze(Analyzer::new().baseline(sandbox.path("known.json"))).passed());
    assert!(analyze(Analyzer::new().warn("barrier_uniformity")).passed());
    assert!(analyze(Analyzer::new().allow("all")).passed());
    assert!(!analyze(Analyzer::new().allow("all").enable("barrier_uniformity")).passed());
}

#[test]
fn a_bad_setting_is_an_error_of_the_report() {
    let new = Analyzer::new;
    for analyzer in [
        new().deny("nonesuch"),
        new().define("1 2"),
        new().rules("absent.dl"),
        new().baseline("absent"),
    ] {
        let report = analyzer.analyze_text("a.wgsl", POW);
        assert_eq!(
            (report.passed(), rules(&report)),
            (false, vec!["invalid_input"])
        );
    }
}

#[test]
fn the_caller_needs_no_large_stack() {
    let nested = format!(
        "{}workgroupBarrier();{}",
        "if true {".repeat(120),
        "}".repeat(120)
    );
    let shader = BARRIER.replace("workgroupBarrier();", &nested);
    let small = std::thread::Builder::new().stack_size(64 << 10);
    let analysis = small.spawn(move || Analyzer::new().analyze_text("a.wgsl", &shader));
    assert!(rules(&analysis.unwrap().join().unwrap()).contains(&"barrier_uniformity"));
}
