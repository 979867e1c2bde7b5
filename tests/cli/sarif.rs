//! SARIF, against what GitHub's code scanning documents that it requires.

use serde_json::Value;

use crate::sandbox::{BARRIER, POW, Sandbox, divergent_chain};

fn run(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run(&format!("{arguments} --format sarif")).json()["runs"][0].take()
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

#[test]
fn every_rule_and_result_has_what_is_required_whatever_the_input() {
    let unknown = "diagnostic(off, shadelog.nonesuch);";
    let files = [
        ("a.wgsl", BARRIER),
        ("b.wgsl", POW),
        ("c.wgsl", "fn ("),
        ("d.wgsl", unknown),
    ];
    let sandbox = Sandbox::project("", &files);
    sandbox.write("e.spv", "junk");
    sandbox.write(
        "f.ron",
        b"\xe9(types: [], global_variables: [], entry_points: [])",
    );
    let run = run(&sandbox, "analyze .");
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);

    let rules = items(&run["tool"]["driver"]["rules"]);
    let ids = [
        "barrier_uniformity",
        "invalid_input",
        "no_pow",
        "not_analysed",
        "unknown_lint",
    ];
    assert_eq!(Vec::from_iter(rules.iter().map(|rule| &rule["id"])), ids);
    for rule in rules {
        let length = |key: &str| rule[key]["text"].as_str().unwrap().chars().count();
        assert!((1..=1000).contains(&length("shortDescription")), "{rule}");
        assert!((1..=1000).contains(&length("fullDescription")), "{rule}");
        assert!(length("help") > 0, "{rule}");
    }
    for result in items(&run["results"]) {
        let place = &result["locations"][0]["physicalLocation"];
        assert!(place["artifactLocation"]["uri"].is_string(), "{result}");
        assert!(place["region"]["startLine"].as_u64() >= Some(1), "{result}");
        assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
    }
}

#[test]
fn a_fault_of_the_whole_run_is_a_notification() {
    let run = run(&Sandbox::new(&[]), "test .");
    let invocation = &run["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert_eq!(
        invocation["toolExecutionNotifications"][0]["level"],
        "error"
    );
    assert!(items(&run["results"]).is_empty());
}

#[test]
fn fingerprints_tell_results_apart_and_outlast_moved_lines() {
    let fingerprints = |shader: &str| {
        let run = run(&Sandbox::project("", &[("a.wgsl", shader)]), "analyze .");
        let results = items(&run["results"]).iter();
        Vec::from_iter(results.map(|result| result["partialFingerprints"].to_string()))
    };
    let shader = format!(
        "fn f(x: f32) {{\n{}}}",
        "_ = pow(x, pow(x, x));\n".repeat(20)
    );
    let mut before = fingerprints(&shader);
    assert_eq!(
        fingerprints(&format!("// New.\n\n{shader}").replace('\n', "\r\n")),
        before
    );
    before.sort();
    before.dedup();
    assert_eq!(before.len(), 40);
}

#[test]
fn a_long_code_flow_keeps_its_ends() {
    let links = (0..1500).map(|n| format!("let v{} = v{n};\n", n + 1));
    let chain = format!("let v0 = lane;\n{}if v1500", links.collect::<String>());
    let shader = BARRIER.replace("if lane", &chain);
    let run = run(&Sandbox::new(&[("a.wgsl", &shader)]), "analyze .");
    let steps = items(&run["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"]);
    assert_eq!(steps.len(), 999);
    assert!(
        steps[499].to_string().contains("more steps"),
        "{}",
        steps[499]
    );
}

#[test]
fn too_many_results_lose_the_least_severe() {
    let shader = format!("fn f(x: f32) {{\n{}}}", "_ = pow(x, x);\n".repeat(25_000));
    let sandbox = Sandbox::project("", &[("a.wgsl", &shader), ("b.wgsl", BARRIER)]);
    let run = run(
        &sandbox,
        "analyze . --allow all --enable no_pow,barrier_uniformity",
    );
    let results = items(&run["results"]);
    assert_eq!(
        (results.len(), &results[24_999]["level"]),
        (25_000, &"error".into())
    );
    let notice = &run["invocations"][0]["toolExecutionNotifications"][0];
    assert!(notice.to_string().contains("left out 1 result"), "{notice}");
}

#[test]
fn findings_along_one_chain_take_linear_room_in_every_format() {
    let sandbox = Sandbox::new(&[("a.wgsl", &divergent_chain(600))]);
    let json = sandbox.run("analyze . --format json").json();
    let found = items(&json["diagnostics"]);
    let notes: usize = found.iter().map(|one| items(&one["notes"]).len()).sum();
    let omitted: u64 = found
        .iter()
        .filter_map(|it| it["omitted_notes"].as_u64())
        .sum();
    assert!(found.iter().all(|it| it["rule"] == "barrier_uniformity"));
    assert_eq!(found.len(), 600);
    assert!(notes < 40_000 && omitted > 100_000, "{notes} and {omitted}");

    let sarif = sandbox.run("analyze . --format sarif").stdout;
    assert!(sarif.matches("physicalLocation").count() < 40_000);
    let github = sandbox.run("analyze . --format github").stdout;
    assert!(github.matches("%0A").count() < 40_000 && github.contains("more steps"));
}
