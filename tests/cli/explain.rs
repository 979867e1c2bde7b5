//! `query`, `explain`, `facts` and `rules` on shaders.

use std::fs;

use crate::sandbox::{BARRIER, POW, Sandbox};

#[test]
fn query_shows_a_node_as_its_text_and_place() {
    let sandbox = Sandbox::project("", &[("a.wgsl", POW)]);
    let table = sandbox.run("query a.wgsl no_pow(at,name)").stdout;
    assert!(
        table.ends_with(" `pow(x, 2.0)` a.wgsl:2:12  \"pow\"\n"),
        "{table}"
    );
    let row = &sandbox
        .run("query a.wgsl builtin_call(at,_) --format json")
        .json()["rows"][0][0];
    assert_eq!((&row["line"], &row["column"]), (&2.into(), &12.into()));

    let proof = sandbox
        .run(&format!("explain a.wgsl no_pow({},_)", row["id"]))
        .stdout;
    assert!(
        proof.contains("← lints/no_pow.dl:4") && proof.contains("└─ builtin_call("),
        "{proof}"
    );
}

#[test]
fn explain_proves_the_findings_of_a_line() {
    let sandbox = Sandbox::new(&[("a.wgsl", BARRIER)]);
    let proof = sandbox.run("explain a.wgsl --line 4").stdout;
    assert!(
        proof.starts_with("barrier_uniformity(") && proof.contains("local_invocation_index"),
        "{proof}"
    );
    let quiet = sandbox.run("explain a.wgsl --line 3");
    assert_eq!(
        quiet.transcript(),
        "--- stderr\nNo enabled lint has a finding on line 3.\n--- status 0"
    );
}

#[test]
fn explain_reads_a_fact_as_a_rule_file_would() {
    let sandbox = Sandbox::new(&[("a.wgsl", BARRIER)]);
    let proofs = sandbox.run("explain a.wgsl uniform(_)").stdout;
    assert!(proofs.contains("`0u` a.wgsl:3:16)  ← "), "{proofs}");
    assert_eq!(sandbox.run("explain a.wgsl /*(*/uniform(_)").stdout, proofs);
}

#[test]
fn a_place_names_a_node() {
    let sandbox = Sandbox::project("", &[("a.wgsl", POW)]);
    let explain = |fact| sandbox.run(&format!("explain a.wgsl {fact}"));
    let proof = explain("no_pow(_,_)").stdout;
    assert!(proof.starts_with("no_pow("), "{proof}");
    for same in ["no_pow(2:12,_)", "no_pow(a.wgsl:2:14,_)", "no_pow(at=2:12)"] {
        assert_eq!(explain(same).stdout, proof, "{same}");
    }
    let why_not = explain("no_pow(2:16,_)").stdout;
    let (_, missing) = why_not.split_once("Missing from the input:").unwrap();
    assert!(
        missing.contains("builtin_call(") && missing.contains("`x` a.wgsl:2:16"),
        "{why_not}"
    );
    for (fact, fault) in [
        ("no_pow(90:1,_)", "there is no `Node` here"),
        ("no_pow(b.wgsl:2:12,_)", "there is no `Node` here"),
        ("no_pow(_,2:12)", "only a node can be named by its place"),
    ] {
        let run = explain(fact);
        assert!(
            run.status == 2 && run.stderr.contains(fault),
            "{}",
            run.stderr
        );
    }
    assert!(
        explain("no_pow(_,\"(2:12)\")")
            .stdout
            .contains("\"(2:12)\") does not hold")
    );
}

#[test]
fn why_not_takes_the_node_of_a_place_that_gets_furthest() {
    // The statement starts where its call does.
    let sandbox = Sandbox::new(&[("a.wgsl", &BARRIER.replace("lane == 0u", "true"))]);
    let why_not = sandbox
        .run("explain a.wgsl barrier_uniformity(at=4:9)")
        .stdout;
    assert!(
        why_not.contains("Missing from the input") && !why_not.contains("  builtin_call("),
        "{why_not}"
    );
}

#[test]
fn the_library_is_folded_unless_a_depth_is_given() {
    let rules = ".decl mine(e: Expr) mine(e) :- condition(_, e), non_uniform(e).";
    let sandbox = Sandbox::new(&[("a.wgsl", BARRIER), ("mine.dl", rules)]);
    let explain = |rest| {
        sandbox
            .run(&format!("explain a.wgsl --rules mine.dl {rest}"))
            .stdout
    };
    let own = explain("mine(3:8)");
    assert!(own.lines().count() == 3 && own.ends_with(" …\n"), "{own}");
    let (folded, whole) = (explain("non_uniform(3:8)"), explain("mine(3:8) --depth 99"));
    assert!(
        folded.contains(" folded)") && !folded.contains("varies("),
        "{folded}"
    );
    assert!(
        folded.contains("local_invocation_index") && whole.contains("varies("),
        "{whole}"
    );
    let why_not = explain("non_uniform(3:16)");
    assert!(
        why_not.contains("Missing from the input") && !why_not.contains(": varies("),
        "{why_not}"
    );
}

#[test]
fn explain_refuses_an_unknown_lint() {
    let run = Sandbox::new(&[("a.wgsl", BARRIER)]).run("explain a.wgsl --line 4 --enable nope");
    assert!(run.status == 2 && run.stderr.contains("there is no lint `nope`"));
}

#[test]
fn facts_go_to_a_folder_only() {
    let sandbox = Sandbox::new(&[("a.wgsl", BARRIER)]);
    assert_eq!(sandbox.run("facts a.wgsl -D -").status, 2);
    assert!(!sandbox.path("-").exists());
}

#[test]
fn exported_facts_give_the_rows_that_the_module_gives() {
    let awkward = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpName %v \"\\\"a\tb\r\nc\\\\ é\"\n\
                   %int = OpTypeInt 32 0\n%pointer = OpTypePointer Private %int\n%v = OpVariable %pointer Private\n";
    for (file, text, body, column) in [
        ("a.spvasm", awkward, "name(_,x)", "symbol"),
        ("a.wgsl", BARRIER, "non_uniform(x)", "number"),
    ] {
        let program =
            format!(".decl mine(x: {column}) mine(x) :- {body}. .output mine(rfc4180=true)");
        let sandbox = Sandbox::new(&[(file, text), ("mine.dl", &program)]);
        assert_eq!(sandbox.run(&format!("facts {file} -D out")).status, 0);
        let library = fs::read_dir(sandbox.path("out/built-in")).unwrap();
        let library: String = library
            .map(|entry| format!(" out/built-in/{}", entry.unwrap().file_name().display()))
            .collect();
        let run = sandbox.run(&format!("run out/schema.dl{library} mine.dl -F out"));
        assert_eq!(run.transcript(), "--- stderr\n--- status 0");

        let direct = sandbox
            .run(&format!("query {file} {body} --format tsv"))
            .stdout;
        assert!(!direct.is_empty());
        assert_eq!(sandbox.read("mine.csv"), direct);
    }
}

#[test]
fn rules_lists_what_there_is_and_shows_pages() {
    let sandbox = Sandbox::project("", &[]);
    let list = sandbox.run("rules").stdout;
    assert!(
        [
            "  no_pow ",
            "  barrier_uniformity ",
            "  builtin_call(at: Node, name: symbol)\n"
        ]
        .iter()
        .all(|line| list.contains(line))
    );
    for (name, part) in [
        ("no_pow", "help: multiply instead"),
        ("builtin_call", "- at: Node. "),
        ("Stage", "\"fragment\""),
    ] {
        assert!(
            sandbox.run(&format!("rules {name}")).stdout.contains(part),
            "{name}"
        );
    }
    let wrong = sandbox.run("rules no_pw");
    assert!(wrong.status == 2 && wrong.stderr.contains("did you mean `no_pow`?"));
}
