//! A rule of a lint can word its own findings.

use shadelog_facts::Source;
use shadelog_rules::{Analysis, Detail, Rules};

struct Alone;

impl shadelog_wgsl::Host for Alone {}

#[test]
fn the_first_rule_that_gives_a_row_words_it() {
    let text = r#"@[lint(severity = "info", message = "plain")] .decl mine(at: Node)
        @[message("`{f}` takes `{p}`")] mine(f) :- parameter(f, 0, p).
        @[message("`{f}` gives `{t}`")] mine(f) :- result_type(f, t).
        mine(f) :- function(f, _)."#;
    let rules = Rules::load([("mine.dl", text)], None).rules.ok().unwrap();
    let lint = rules.lint("mine").unwrap();
    let selection = rules.select([lint.id()]);
    let shader = "fn a(x: u32) -> u32 { return x; } fn b() -> f32 { return 1; } fn c() {}";
    let source = Source::written("main", shader.to_owned());
    let module = shadelog_wgsl::lower(&source, &Alone, selection.wanted());
    let mut analysis = Analysis::new(&rules, &selection, module.ok().unwrap());
    let findings = analysis.findings(lint).unwrap();
    let messages: Vec<_> = findings.iter().map(|it| it.message.as_str()).collect();
    assert_eq!(messages, ["`a` takes `x`", "`b` gives `f32`", "plain"]);
    let story = analysis.story(findings[0].fact, Detail::All).unwrap();
    assert_eq!(story, Default::default());
}

#[test]
fn only_the_rule_of_a_lint_has_a_message() {
    let text = r#".decl r(at: Node) @[message("m")] r(f) :- function(f, _)."#;
    let errors = Rules::load([("mine.dl", text)], None).rules.err().unwrap();
    assert_eq!(
        errors[0].message,
        "`@[message]` belongs before a rule of a lint"
    );
}
