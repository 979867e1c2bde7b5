//! How statements can end, where jumps go, and what a suppression covers.

use shadelog_facts::Relation;

use crate::{lower, rows};

/// The behaviours of a function's body that holds only `statements`.
fn behaviors(statements: &str) -> String {
    let module = lower(&format!("fn f(c: bool) {{\n{statements} }}"));
    let all = rows(&module, Relation::Behavior, "ls");
    let of_body = all.iter().filter_map(|row| row.strip_prefix("1 | "));
    of_body.collect::<Vec<_>>().join(" ")
}

#[test]
fn behaviors_follow_the_specification() {
    let cases = [
        ("", "next"),
        ("discard;", "next"),
        ("return; _ = c;", "return"),
        ("if c { return; }", "next return"),
        (
            "if c { return; } else if c { return; } else { return; }",
            "return",
        ),
        ("switch 1 { default { break; return; } }", "next"),
        (
            "switch 1 { case 1 { return; } default { return; } }",
            "return",
        ),
        ("loop { return; }", "return"),
        ("loop { if c { break; } }", "next"),
        ("loop { switch 1 { default { break; } } return; }", "return"),
        ("loop { continue; continuing { break if c; } }", "next"),
        ("while c { return; }", "next return"),
        ("for (;;) { return; }", "return"),
    ];
    for (statements, expected) in cases {
        assert_eq!(behaviors(statements), expected, "{statements}");
    }
}

#[test]
fn continue_passes_through_a_switch_and_break_does_not() {
    let module = lower(
        "fn f(n: u32) { while n > 0 { switch n { case 1 { continue; } default { break; } } } }",
    );
    assert_eq!(
        rows(&module, Relation::JumpTarget, "nn"),
        ["break | switch", "continue | while n > 0"]
    );
}

#[test]
fn a_suppression_covers_its_line_the_next_or_its_statement() {
    let module = lower(
        "// shadelog: allow(one, two)
// shadelog: allow(three)

const a = 1;
const b = 2; // shadelog: allow(four)
// shadelog: allow(five)
fn f() {
    @diagnostic(info, shadelog.six) { _ = a; }
}",
    );
    let covered: Vec<_> = (module.suppressions.iter())
        .map(|it| (it.lint.text(), it.severity, it.range.text()))
        .collect();
    let expected = [
        ("one", "off", "const a = 1;"),
        ("two", "off", "const a = 1;"),
        ("three", "off", "const a = 1;"),
        ("four", "off", "const b = 2; // shadelog: allow(four)"),
        ("five", "off", "fn f() {"),
        ("six", "info", "@diagnostic(info, shadelog.six) { _ = a; }"),
    ];
    assert_eq!(covered, expected);
}
