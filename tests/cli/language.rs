//! The rule language at the command line: fact files, answers, `.input` in lints, and its manual.

use serde_json::json;

use crate::sandbox::{POW, Sandbox};

const TERMS: &str = r#"
.type Pair = [name: symbol, weight: float]
.type Tree = Leaf {} | Fork {left: Tree, pair: Pair}
.decl tree(t: Tree, id: unsigned)
.input tree(delimiter=",")
.decl pair(p: Pair)
pair(p) :- tree($Fork(_, p), id), id > 0x7fffffff.
.output tree
.output pair(rfc4180=true)
"#;

fn terms(rows: &str) -> Sandbox {
    Sandbox::new(&[("p.dl", TERMS), ("tree.facts", rows)])
}

#[test]
fn terms_pass_through_fact_files() {
    let sandbox = terms("$Leaf,1\r\n$Fork($Fork($Leaf(), nil), [\"a),\\\"b\", 0.1]),0xffffffff\n");
    assert_eq!(
        sandbox.run("run p.dl -F . -D .").transcript(),
        "--- stderr\n--- status 0"
    );
    assert_eq!(
        sandbox.read("tree.csv"),
        "$Leaf\t1\n$Fork($Fork($Leaf, nil), [a),\"b, 0.100000001])\t4294967295\n"
    );
    assert_eq!(
        sandbox.read("pair.csv"),
        "\"[\"\"a),\\\"\"b\"\", 0.100000001]\"\n"
    );

    let run = terms("$Leaf,1\n$Fork($Leef, nil),2\n").run("run p.dl -F . -D .");
    assert_eq!(run.status, 2);
    assert!(
        run.stderr.contains("expected a branch of `Tree` in `t`")
            && run.stderr.contains("tree.facts:2:7"),
        "{}",
        run.stderr
    );
}

#[test]
fn terms_show_in_answers_proofs_and_why_not() {
    let sandbox = terms("$Fork($Leaf, [a, 2.5]),4000000000\n$Fork($Leaf, [b, inf]),1\n");
    let ask = |command: &str, text: &str| {
        let output = sandbox
            .command(&format!("{command} p.dl -F ."))
            .arg(text)
            .output();
        crate::sandbox::Run::from(output.unwrap())
    };
    assert_eq!(ask("query", "pair(p)").stdout, "p\n[\"a\", 2.5]\n");
    assert_eq!(
        ask("query --format json", "tree($Fork(l, [_, w]), id)").json()["rows"],
        json!([["$Leaf", 2.5, 4000000000u32], ["$Leaf", "inf", 1]])
    );
    let proof = ask("explain", "pair([\"a\", 2.5])").stdout;
    assert!(
        proof.contains("tree($Fork($Leaf, [\"a\", 2.5]), 4000000000)"),
        "{proof}"
    );
    let why_not = ask("explain", "pair([\"a\", 3])").stdout;
    assert!(
        why_not.starts_with("pair([\"a\", 3.0]) does not hold.")
            && why_not.contains("fails  tree($Fork(_, p), id)"),
        "{why_not}"
    );
}

#[test]
fn a_type_is_answered_by_name() {
    let sandbox = Sandbox::new(&[("a.wgsl", "fn f(v: vec3f) {}")]);
    let ask = |format: &str| {
        let mut command = sandbox.command(&format!("query --format {format} a.wgsl"));
        crate::sandbox::Run::from(
            command
                .arg("parameter(_, _, _v), type_of(_v, t)")
                .output()
                .unwrap(),
        )
    };
    assert!(
        ask("human").stdout.ends_with(" `vec3<f32>`\n"),
        "{}",
        ask("human").stdout
    );
    assert_eq!(ask("json").json()["rows"][0][0]["text"], "vec3<f32>");
}

const BANNED: &str = r#"
.type Advice = Use {other: symbol} | Avoid {}
.decl banned(name: symbol, advice: Advice)
.input banned
@[lint(severity = "warning", message = "`{name}` is banned: use {other}")]
.decl banned_call(at: Node, name: symbol, other: symbol)
banned_call(at, name, other) :- builtin_call(at, name), banned(name, $Use(other)).
"#;

#[test]
fn a_lint_reads_its_input_from_beside_its_file() {
    let sandbox = Sandbox::new(&[
        ("a.wgsl", POW),
        ("b.wgsl", POW),
        ("mine/banned.dl", BANNED),
        (
            "mine/banned.facts",
            "\u{feff}exp\t$Avoid\r\npow\t$Use(a product)\r\n",
        ),
        ("banned.facts", "pow\t$Use(the wrong file)\n"),
    ]);
    let run = sandbox.run("analyze a.wgsl b.wgsl --rules mine --format short");
    let finding = "2:12: warning[banned_call]: `pow` is banned: use a product";
    assert_eq!(run.stdout, format!("a.wgsl:{finding}\nb.wgsl:{finding}\n"));
}

#[test]
fn a_component_can_hold_a_lint_and_a_message_a_term() {
    let rules = r#"
        .comp Ban {
            .type Use = [at: Node, name: symbol]
            .decl name(n: symbol)
            @[lint(severity = "info", message = "{use}")] .decl used(at: Node, use: Use)
            used(at, [at, n]) :- name(n), builtin_call(at, n).
        }
        .init slow = Ban
        slow.name("pow")."#;
    let run = Sandbox::new(&[("a.wgsl", POW), ("r.dl", rules)])
        .run("analyze a.wgsl --rules r.dl --format short");
    assert_eq!(
        run.stdout,
        "a.wgsl:2:12: info[slow.used]: [pow(x, 2.0), \"pow\"]\n"
    );
}

#[test]
fn an_input_that_cannot_be_read_is_said() {
    for (directive, status, expected) in [
        (".input r", 2, "there is no file `r.facts` to read `r` from"),
        (
            ".input r(filename=\"bad.tsv\")",
            2,
            "`x` must be a number of 32 bits",
        ),
        (
            ".input r(IO=stdin)",
            2,
            "a lint's rules cannot read standard input",
        ),
        (
            ".input builtin_call",
            0,
            "`builtin_call` is built in, so no file is read for it",
        ),
    ] {
        let rules = format!(".decl r(x: number)\n{directive}");
        let sandbox = Sandbox::new(&[("a.wgsl", POW), ("r.dl", &rules), ("bad.tsv", "one\n")]);
        let run = sandbox.run("analyze a.wgsl --rules r.dl --format short");
        assert!(
            run.status == status && run.transcript().contains(expected),
            "{}",
            run.transcript()
        );
    }
}

#[test]
fn a_string_that_no_row_can_hold_draws_a_warning() {
    let sandbox = Sandbox::new(&[("a.wgsl", POW)]);
    for (body, near) in [
        (r#"builtin_call(_, "texturesample")"#, Some("textureSample")),
        (
            r#"name(_, n), builtin_call(_, n), n = "atomicadd""#,
            Some("atomicAdd"),
        ),
        (r#"binary(_, "**", _, _)"#, Some("*")),
        (r#"unary(_, op, _), op != "--""#, Some("-")),
        (r#"assignment(_, "=+", _)"#, Some("=")),
        (r#"type(_, _, "vec3f")"#, Some("vec3<f32>")),
        (
            r#"type(_, _, "array<mat4x4h,2>")"#,
            Some("array<mat4x4<f16>, 2>"),
        ),
        (
            r#"builtin_call(_, "OpImageQueryLod"), type(_, _, "Light"), type(_, _, "array<vec3<f32>, 2>")"#,
            None,
        ),
    ] {
        let run =
            crate::sandbox::Run::from(sandbox.command("query a.wgsl").arg(body).output().unwrap());
        let expected = near.map(|near| format!("did you mean \"{near}\"?"));
        let help = run
            .stderr
            .lines()
            .find_map(|line| line.trim().strip_prefix("help: "));
        assert_eq!((run.status, help), (0, expected.as_deref()), "{body}");
    }
}

/// A block of rules with a shader after it is a lint and its fixture.
#[test]
fn the_examples_of_the_manual_hold() {
    let pages = [
        include_str!("../../docs/language.md"),
        include_str!("../../docs/library.md"),
    ];
    let blocks = pages
        .iter()
        .flat_map(|it| it.split("```").skip(1).step_by(2));
    let blocks = Vec::from_iter(blocks);
    let examples = blocks.windows(2).filter_map(|pair| {
        pair[0]
            .strip_prefix("prolog\n")
            .zip(pair[1].strip_prefix("wgsl\n"))
    });
    let mut count = 0;
    for (rules, shader) in examples {
        let files = [
            ("example.dl", rules),
            ("example.wgsl", shader),
            ("banned.facts", "tan\n"),
        ];
        let run = Sandbox::new(&files).run("test .");
        assert!(
            run.status == 0
                && shader.contains("// expect: ")
                && !run.transcript().contains("warning"),
            "{rules}{}",
            run.transcript()
        );
        count += 1;
    }
    assert!(count >= 7, "{count}");
}

#[test]
fn a_tally_is_counted_in_the_closing_line() {
    let rules = r#"
        @[lint(severity = "info", message = "wide")] .decl wide(f: Function)
        wide(f) :- workgroup_size(f, 0, n), n > 1.
        @[tally("{n} of {total:kernel} fit.", of = entry_point, with = wide)] .decl narrow(f: Function)
        narrow(f) :- entry_point(f, _), !wide(f)."#;
    let kernel = |name, size| format!("@compute @workgroup_size({size}) fn {name}() {{}}\n");
    let sandbox = Sandbox::new(&[
        (
            "shadelog.toml",
            "rules = [\"r.dl\"]\n[flag_sets]\na = { N = 1 }\nb = { N = 2 }",
        ),
        ("r.dl", rules),
        (
            "a.wgsl",
            &(kernel("a", "1") + &kernel("b", "2") + &kernel("c", "N")),
        ),
        ("b.wgsl", &kernel("a", "1")),
        ("broken.wgsl", &(kernel("a", "1") + "fn (")),
        ("empty.wgsl", ""),
    ]);
    let closing = |arguments| sandbox.run(&format!("analyze {arguments}")).stderr;
    assert!(
        closing(".").contains(" 2 of 5 kernels fit."),
        "{}",
        closing(".")
    );
    assert!(closing("b.wgsl").contains(" 1 of 1 kernel fit."));
    assert!(!closing("empty.wgsl").contains("fit.") && !closing(". --allow wide").contains("fit."));
    sandbox.write("r.dl", rules.replace("with = wide", "with = narrow"));
    assert_eq!(sandbox.run("analyze b.wgsl").status, 2);
}
