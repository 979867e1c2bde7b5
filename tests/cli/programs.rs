//! `run`, and `query` and `explain` on plain programs.

mod large;

use std::fs;

use serde_json::json;

use crate::sandbox::Sandbox;

const PATHS: &str = "\
.decl edge, path(a: number, b: number)
.input edge
path(a, b) :- edge(a, b).
path(a, c) :- path(a, b), edge(b, c), !edge(c, a).
.output path
.printsize edge
";

fn paths() -> Sandbox {
    Sandbox::new(&[("p.dl", PATHS), ("in/edge.facts", "2\t3\r\n1\t2\n\n1\t2")])
}

#[test]
fn run_reads_facts_and_writes_outputs() {
    let sandbox = paths();
    let run = sandbox.run("run p.dl -F in -D new/out");
    assert_eq!(run.transcript(), "edge\t2\n--- stderr\n--- status 0");
    assert_eq!(sandbox.read("new/out/path.csv"), "1\t2\n1\t3\n2\t3\n");
}

#[test]
fn directives_take_parameters() {
    let program = r#"
        .decl r(name: symbol, n: number)
        .input r(filename="a.txt", delimiter="::", headers=true, columns="1:0")
        .input r(IO=stdin, rfc4180=true)
        .output r(filename="b.txt", rfc4180=true, headers=true)
        .decl yes, no()
        .input yes
        .output yes, no(IO=stdout)"#;
    let sandbox = Sandbox::new(&[
        ("p.dl", program),
        ("a.txt", "n::name\n-1::a b::more\n"),
        ("yes.facts", "\n"),
    ]);
    let run = sandbox.run_with_stdin("run p.dl", b"\"x,\n\"\"y\"\"\",2\n");
    let frame =
        |name, rows| format!("---------------\n{name}\n===============\n{rows}===============\n");
    assert_eq!(run.stdout, frame("yes", "()\n") + &frame("no", ""));
    assert_eq!(
        sandbox.read("b.txt"),
        "name,n\n\"a b\",-1\n\"x,\n\"\"y\"\"\",2\n"
    );
}

#[test]
fn bad_input_is_reported_at_its_place() {
    for (parameters, facts, message, place) in [
        ("", "1\t2\n3\tx\n", "`b` must be a number", "edge.facts:2:3"),
        (
            "",
            "1 2\n",
            "this row has 1 field, and none for `b`",
            "edge.facts:1:1",
        ),
        (
            "(rfc4180=true)",
            "1,\"2\n",
            "a quoted field must end",
            "edge.facts:1:3",
        ),
        ("(filename=\"gone\")", "", "cannot be read", "gone"),
        (
            "(IO=sqlite)",
            "",
            "`IO` must be `file` or `stdin`",
            "p.dl:2:13",
        ),
        (
            "(delimter=\",\")",
            "",
            "did you mean `delimiter`?",
            "p.dl:2:13",
        ),
    ] {
        let program = PATHS.replace(".input edge", &format!(".input edge{parameters}"));
        let run = Sandbox::new(&[("p.dl", &program), ("edge.facts", facts)]).run("run p.dl");
        assert!(
            run.status == 2 && run.stderr.contains(message) && run.stderr.contains(place),
            "{}",
            run.transcript()
        );
    }
}

#[test]
fn a_run_that_is_stopped_writes_nothing() {
    let program = ".decl first, n(x: number)\n.output first, n\nfirst(1). n(0).\nn(x + 1) :- n(x), x < 5000.\n";
    let sandbox = Sandbox::new(&[("p.dl", program), ("out/first.csv", "old\n")]);
    let run = sandbox.run("run p.dl -D out --row-limit 100");
    assert!(
        run.status == 2 && run.stderr.contains("`n` grows past the row limit of 100"),
        "{}",
        run.transcript()
    );
    assert_eq!(sandbox.read("out/first.csv"), "old\n");
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
    assert_eq!(sandbox.run("run p.dl -D out --row-limit 5000").status, 0);
}

#[test]
fn query_prints_rows_in_each_format() {
    let sandbox = paths();
    let query = |rest| sandbox.run(&format!("query p.dl -F in {rest}"));
    assert_eq!(
        query("path(1,to),path(from,to)").stdout,
        "to  from\n2   1\n3   1\n3   2\n"
    );
    assert_eq!(query("path(x,3) --format tsv").stdout, "1\n2\n");
    assert_eq!(
        query("path(x,3) --format json").json(),
        json!({"columns": ["x"], "rows": [[1], [2]]})
    );
    assert_eq!(
        [query("path(1,3)").stdout, query("path(3,_)").stdout],
        ["true\n", "false\n"]
    );
    let wrong = query("pth(x,y)");
    assert!(wrong.status == 2 && wrong.stderr.contains("did you mean `path`?"));
}

#[test]
fn a_program_takes_more_rules_from_a_folder() {
    let sandbox = paths();
    sandbox.write(
        "more.dl",
        ".decl far(b: number) far(b) :- path(1, b), !edge(1, b).",
    );
    let run = sandbox.run("query p.dl -F in --rules . far(b) --format tsv");
    assert_eq!(run.transcript(), "3\n--- stderr\n--- status 0");
}

#[test]
fn an_output_cannot_be_reordered() {
    let program = PATHS.replace(".output path", ".output path(columns=\"1:0\")");
    let run = Sandbox::new(&[("p.dl", &program), ("edge.facts", "")]).run("run p.dl");
    assert!(run.status == 2 && run.stderr.contains("only `.input` takes `columns`"));
}

#[test]
fn explain_prints_proofs_in_each_format() {
    let sandbox = paths();
    let explain = |rest| sandbox.run(&format!("explain p.dl -F in {rest}"));
    let tree = "\
path(1, 2)  ← p.dl:3
└─ edge(1, 2)  ← input

path(1, 3)  ← p.dl:4, as !edge(c, a)
├─ path(1, 2)  ← proved above
└─ edge(2, 3)  ← input
";
    assert_eq!(explain("path(1,_)").stdout, tree);
    assert!(
        explain("path(1,3) --depth 1")
            .stdout
            .contains("├─ path(1, 2)  ← p.dl:3 …\n└─")
    );
    assert!(
        explain("path(1,3) --format dot")
            .stdout
            .contains("n0 -> n1;\n  n0 -> n2;")
    );

    let input = |fact| json!({"fact": fact, "rule": null, "premises": []});
    let step = |fact, line, premises| json!({"fact": fact, "rule": {"file": "p.dl", "line": line}, "premises": premises});
    let first = step("path(1, 2)", 3, vec![input("edge(1, 2)")]);
    let second = step("path(1, 3)", 4, vec![first.clone(), input("edge(2, 3)")]);
    assert_eq!(
        explain("path(1,_) --format json").json(),
        json!({"proofs": [first, second]})
    );
}

#[test]
fn a_quiet_premise_is_folded_unless_more_is_asked_for() {
    let sandbox = Sandbox::new(&[(
        "p.dl",
        ".decl a, c() @[quiet] .decl b() a() :- b(). b() :- c(). c().",
    )]);
    assert_eq!(
        sandbox.run("explain p.dl a()").stdout,
        "a()  ← p.dl:1\n└─ b()  ← p.dl:1 …\n"
    );
    for arguments in ["b()", "a() --depth 9", "a() --format json"] {
        assert!(
            sandbox
                .run(&format!("explain p.dl {arguments}"))
                .stdout
                .contains("c()"),
            "{arguments}"
        );
    }
}

#[test]
fn explain_says_why_a_fact_does_not_hold() {
    let sandbox = paths();
    let expected = "\
path(3, 2) does not hold.

p.dl:3: path(a, b) :- edge(a, b).
  fails  edge(a, b)
  with   a = 3
         b = 2
  needs  edge(3, 2), which is not among the facts

p.dl:4: path(a, c) :- path(a, b), edge(b, c), !edge(c, a).
  holds  edge(b, c)
  fails  path(a, b)
  with   a = 3
         c = 2
         b = 1
  needs  path(3, 1)

path(3, 1) does not hold.

p.dl:3: as above
  fails  edge(a, b)
  with   a = 3
         b = 1
  needs  edge(3, 1), which is not among the facts

p.dl:4: as above
  fails  edge(b, c)
  with   a = 3
         c = 1
  needs  edge(_, 1), which is not among the facts

Missing from the input:
  edge(_, 1)
  edge(3, 1)
  edge(3, 2)
";
    assert_eq!(sandbox.run("explain p.dl -F in path(3,2)").stdout, expected);
    let document = sandbox
        .run("explain p.dl -F in path(3,2) --format json")
        .json();
    assert_eq!(
        (&document["proofs"], &document["attempts"][1]["fails"]),
        (&json!([]), &json!("path(a, b)"))
    );
    assert_eq!(document["attempts"][1]["needs"], "path(3, 1)");
    assert_eq!(document["below"][0]["fact"], "path(3, 1)");
    assert_eq!(document["missing"][2], "edge(3, 2)");
}

#[test]
fn why_not_prints_a_rule_once_and_names_the_row_that_a_negation_meets() {
    let program = ".decl a, b, c, bad, ok(x: number)
        a(1). c(1). bad(1).
        ok(x) :- a(x), (b(x); c(x), !bad(x)).";
    let text = Sandbox::new(&[("p.dl", program)])
        .run("explain p.dl ok(1)")
        .stdout;
    assert_eq!(text.matches("ok(x) :-").count(), 1, "{text}");
    assert!(
        text.contains("needs  b(1), which") && text.contains("as     bad(1) holds"),
        "{text}"
    );
}

#[test]
fn why_not_follows_the_values_that_get_furthest() {
    let program = ".decl part(x: number, y: number) .decl made, paid, done, ok(x: number)
        part(1, 10). part(1, 11). part(1, 12). made(11).
        done(y) :- made(y), paid(y).
        ok(x) :- part(x, y), done(y).";
    let text = Sandbox::new(&[("p.dl", program)])
        .run("explain p.dl ok(1)")
        .stdout;
    assert!(
        text.contains("y = 11") && text.ends_with("input:\n  paid(11)\n"),
        "{text}"
    );
}

#[test]
fn why_not_reaches_the_end_of_a_long_chain_and_gives_up_on_an_endless_one() {
    let program = ".decl start, n, m(x: number)
        n(0) :- start(0).
        n(x + 1) :- n(x), x >= 0, x < 600.
        m(x - 1) :- m(x).";
    let sandbox = Sandbox::new(&[("p.dl", program)]);
    let text = sandbox.run("explain p.dl n(500)").stdout;
    assert!(
        text.contains("more facts.") && text.ends_with("input:\n  start(0)\n"),
        "{text}"
    );
    let text = sandbox.run("explain p.dl m(0)").stdout;
    assert!(text.ends_with("Not followed:\n  m(10000)\n"), "{text}");
}

#[test]
fn the_proof_of_an_aggregate_shows_its_rows() {
    let program = ".decl e(a: number, b: number) .decl degree, least, busy(a: number, n: number)
        e(1, 5). e(1, 3). e(1, 4). e(2, 9). e(4, 4).
        degree(1, n) :- n = count : { e(1, b), b != 4 }.
        least(1, n) :- n = min b : e(1, b).
        busy(0, n) :- n = sum b : { e(a, b), 1 = count : e(a, _) }.";
    let sandbox = Sandbox::new(&[("p.dl", program)]);
    for (fact, expected) in [
        ("degree(1,2)", &["e(1, 3)", "e(1, 5)"][..]),
        ("least(1,3)", &["e(1, 3)"]),
        ("busy(0,13)", &["e(2, 9)", "e(4, 4)"]),
    ] {
        let document = sandbox
            .run(&format!("explain p.dl {fact} --format json"))
            .json();
        let premises = document["proofs"][0]["premises"].as_array().unwrap();
        let mut rows = Vec::from_iter(premises.iter().map(|it| it["fact"].as_str().unwrap()));
        rows.sort_unstable();
        assert_eq!(rows, expected, "{fact}");
    }
}

#[test]
fn a_deep_proof_with_shared_parts_is_printed_in_linear_space() {
    let sandbox = Sandbox::new(&[(
        "p.dl",
        ".decl n(x: number) n(0). n(x + 1) :- n(x), n(x), x < 20000.",
    )]);
    for format in ["human", "json", "dot"] {
        let run = sandbox.run(&format!("explain p.dl n(20000) --format {format}"));
        assert!(
            run.status == 0 && run.stdout.contains("n(0)") && run.stdout.len() < 20_000 * 400,
            "{format}"
        );
    }

    let mut child = sandbox.command("explain p.dl n(20000)").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
