//! Annotations turn rows into findings, and proofs into notes.

use shadelog_facts::{Facts, Location, Module, Node, Origin, Relation};
use shadelog_rules::{Analysis, Detail, Rules, Severity, Story};

/// Describes node 3 as `n3`.
struct Numbered;

impl Origin for Numbered {
    fn locate(&self, _: Node) -> Option<Location> {
        None
    }

    fn describe(&self, node: Node) -> Option<String> {
        Some(format!("n{}", node.0))
    }
}

fn load(text: &str) -> Rules {
    Rules::load([("test.dl", text)], None)
        .rules
        .unwrap_or_else(|errors| panic!("{:?}", errors[0].message))
}

fn analyse(rules: &Rules) -> Analysis<'_> {
    let module = Module {
        facts: Facts::new(rules.all_facts()),
        origin: Box::new(Numbered),
        suppressions: Vec::new(),
        errors: Vec::new(),
    };
    Analysis::new(
        rules,
        &rules.select(rules.lint("mine").map(|lint| lint.id())),
        module,
    )
}

fn stories(text: &str, detail: Detail) -> Vec<Story> {
    let rules = load(&format!(
        r#"@[lint(severity = "info", message = "m")] .decl mine(at: Node) {text}"#
    ));
    let mut analysis = analyse(&rules);
    let findings = analysis.findings(rules.lint("mine").unwrap()).unwrap();
    findings
        .iter()
        .map(|finding| analysis.story(finding.fact, detail).unwrap())
        .collect()
}

fn notes(story: &Story) -> Vec<String> {
    story
        .notes
        .iter()
        .map(|note| format!("{} @{}", note.message, note.at.0))
        .collect()
}

#[test]
fn a_row_is_worded_by_its_columns() {
    let rules = load(
        r#"@[lint(severity = "warning", message = "{{{at}}} {word} {n}", label = "{n}", help = "drop {word}")]
           .decl mine(at: Expr, word: symbol, n: number, severity: symbol, extra: number)
           mine(4, "b", -1, "", 0).
           mine(3, "a", 2, "info", 0). mine(3, "a", 2, "error", 1).
           mine(5, "c", 0, "off", 0)."#,
    );
    let findings = analyse(&rules)
        .findings(rules.lint("mine").unwrap())
        .unwrap();
    let summary: Vec<_> = findings
        .iter()
        .map(|finding| (finding.at.0, finding.severity, &*finding.message))
        .collect();
    assert_eq!(
        summary,
        [
            (3, Severity::Error, "{n3} a 2"),
            (4, Severity::Warning, "{n4} b -1")
        ]
    );
    assert_eq!(
        (findings[0].label.as_deref(), findings[0].help.as_deref()),
        (Some("2"), Some("drop a"))
    );
}

#[test]
fn a_story_goes_from_the_finding_to_its_cause() {
    let text = r#"
        .decl left, right, source(x: Node)
        @[quiet] .decl hushed(x: Node)
        .decl why(x: Node, kind: symbol)
        @[note("top")] @[ask(why(x, _))] @[note("to {y}", at = y)] @[help("far")]
        mine(x) :- left(x), hushed(x), right(y).
        @[note("left")] left(x) :- source(x).
        @[note("left", at = x)] @[note("right")] right(x + 1) :- source(x).
        @[note("source")] @[help("near {x}")] source(x) :- x = 1.
        @[note("hushed")] hushed(1).
        @[note("never")] why(x, "a") :- right(x).
        @[note("because")] why(x, "b") :- left(x).
        @[note("later")] why(x, "c") :- left(x)."#;
    let story = &stories(text, Detail::All)[0];
    assert_eq!(
        notes(story),
        [
            "top @1",
            "because @1",
            "to n2 @2",
            "left @1",
            "source @1",
            "right @2"
        ]
    );
    assert_eq!(story.help.as_deref(), Some("near n1"));

    let short = &stories(text, Detail::Ends(1))[0];
    assert_eq!(
        (notes(short), short.omitted),
        (vec!["top @1".to_owned(), "right @2".to_owned()], 4)
    );
}

#[test]
fn findings_that_share_a_long_chain_each_get_its_ends() {
    let text = r#"
        .decl chain(x: Node)
        @[note("cause")] @[help("cure")] chain(0).
        @[note("step")] chain(x + 1) :- chain(x), x < 5000.
        mine(x) :- chain(x), x >= 10."#;
    for (at, story) in (10..).zip(stories(text, Detail::Ends(2))) {
        assert_eq!(
            notes(&story),
            [
                format!("step @{at}"),
                format!("step @{}", at - 1),
                "step @1".into(),
                "cause @0".into()
            ]
        );
        assert_eq!(
            (story.omitted, story.help.as_deref()),
            (at - 3, Some("cure"))
        );
    }
}

#[test]
fn rules_that_ask_each_other_in_a_circle_end() {
    let text = r#".decl why(x: Node) @[ask(why(x))] mine(x) :- x = 1. @[note("again")] @[ask(why(x))] @[ask(why(x))] why(x) :- x = 1."#;
    assert_eq!(notes(&stories(text, Detail::All)[0]), ["again @1"]);
}

#[test]
fn only_the_facts_that_a_lint_reads_or_asks_are_wanted() {
    let rules = load(
        r#"@[lint(severity = "info", message = "m")] .decl mine(at: Node)
           .decl why(at: Node)
           @[ask(why(at))] mine(at) :- builtin_call(at, _).
           why(at) :- name(at, _)."#,
    );
    let facts = Facts::new(rules.select([rules.lint("mine").unwrap().id()]).wanted());
    let wanted = Relation::ALL.iter().filter(|&&it| facts.wants(it));
    assert!(wanted.eq(&[Relation::Name, Relation::BuiltinCall]));
}

#[test]
fn a_bad_annotation_is_an_error_at_its_place() {
    let lint = |arguments: &str| format!("@[lint({arguments})] .decl mine(at: Node, word: symbol)");
    let rule = |annotation: &str| {
        format!(".decl r(s: symbol, at: Node) @[{annotation}] r(s, at) :- name(at, s).")
    };
    let fine = r#"severity = "info", message = "m""#;
    let taken = Rules::built_in().lints().next().unwrap().name().to_owned();
    for (text, place, message) in [
        (
            lint(&format!(r#"{fine}, hlep = "h""#)),
            r#"hlep = "h""#,
            "a lint has no `hlep`",
        ),
        (
            lint(r#"severity = "fatal", message = "m""#),
            r#"severity = "fatal""#,
            "the severity must be",
        ),
        (
            lint(r#"severity = "info", message = "{wrod}""#),
            r#"message = "{wrod}""#,
            "there is no column `wrod`",
        ),
        (
            lint(r#"severity = "info", message = "{word""#),
            r#"message = "{word""#,
            "a `{` in this text is never closed",
        ),
        (
            lint(r#"severity = info, message = "m""#),
            "severity = info",
            "`severity` takes text in double quotes",
        ),
        (
            lint(r#"severity = "info""#),
            r#"@[lint(severity = "info")]"#,
            "this lint needs `message",
        ),
        (
            lint(&format!(r#"{fine}, message = "n""#)),
            r#"message = "n""#,
            "`message` is given twice",
        ),
        (
            lint(&format!(r#"{fine}, default = "no""#)),
            r#"default = "no""#,
            "the default must be",
        ),
        (
            lint("a b"),
            "@[lint(a b)]",
            "cannot read the arguments of `lint`",
        ),
        (
            lint(fine).replace("Node", "number"),
            "mine",
            "the first column of a lint must be a `Node`",
        ),
        (
            lint(fine).replace("mine", &taken),
            &taken,
            "there is already a lint called",
        ),
        (
            lint(fine).replace("mine", "all"),
            "all",
            "a lint cannot be called `all`",
        ),
        (
            rule(r#"noet("x")"#),
            r#"@[noet("x")]"#,
            "unknown annotation `noet`",
        ),
        (
            rule("quiet"),
            "@[quiet]",
            "`@[quiet]` belongs before a `.decl`",
        ),
        (
            rule(r#"note("x")"#),
            r#"@[note("x")]"#,
            "the head's first column is not a `Node`",
        ),
        (
            rule(r#"note("x", at = s)"#),
            "at = s",
            "a note points at a `Node`, which `s` is not",
        ),
        (
            rule(r#"note("x", at = z)"#),
            "at = z",
            "there is no variable `z`",
        ),
        (
            rule(r#"help("{z}")"#),
            r#""{z}""#,
            "there is no variable `z`",
        ),
        (rule("help"), "@[help]", "expected `@[help("),
    ] {
        let Err(errors) = Rules::load([("test.dl", &*text)], None).rules else {
            panic!("accepted {text}")
        };
        let found: Vec<_> = errors
            .iter()
            .map(|error| (error.location.as_ref().unwrap().text(), &error.message))
            .collect();
        assert!(
            matches!(found[..], [(at, said)] if at == place && said.starts_with(message)),
            "{text}\n{found:?}"
        );
    }
}
