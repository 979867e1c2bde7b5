//! Which uses an `Emit` covers, and which `Emit`s are wrong.

use shadelog_facts::Wanted;

use crate::support::*;

/// `[2]` loads `cell`, `[3]` is its complement, and `[4]` is the result of `bump`, which writes `cell`.
const EXPRESSIONS: &str = "GlobalVariable(0), Literal(U32(1)), Load(pointer: 0), Unary(op: BitwiseNot, expr: 2), \
                           CallResult(1), Binary(op: Add, left: 2, right: 4)";

/// The module whose entry point has `body`, in which `E23` stands for `Emit(2..3)` and `USE3` for a
/// use of `[3]`.
fn module(body: &str) -> std::sync::Arc<shadelog_naga::Ir> {
    let mut body = body.replace("BUMP", "Call(function: 1, arguments: [], result: Some(4))");
    for a in 0..10 {
        body = body.replace(
            &format!("USE{a}"),
            &format!("Store(pointer: 0, value: {a})"),
        );
        for b in 0..10 {
            body = body.replace(
                &format!("E{a}{b}"),
                &format!("Emit((start: {a}, end: {b}))"),
            );
        }
    }
    let functions = function(
        "put",
        "GlobalVariable(0), Literal(U32(1))",
        "Store(pointer: 0, value: 1)",
    ) + &function("bump", "", "Call(function: 0, arguments: [])");
    Ron {
        functions: &functions,
        main: (EXPRESSIONS, &body),
        ..BASE
    }
    .read()
}

#[track_caller]
fn check(body: &str, expected: &[&str]) {
    let short = |found: &String| found.replace("entry_points[0].expressions", "");
    assert_eq!(
        faults(&module(body)).iter().map(short).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_scope_runs_to_the_end_of_its_block() {
    check(
        "E24, If(condition: 3, accept: [Block([USE3])], reject: [USE2]), USE3",
        &[],
    );
    check("Block([E24]), USE3", &["unemitted_expression [3]"]);
    check(
        "If(condition: 1, accept: [E24], reject: [USE3])",
        &["unemitted_expression [3]"],
    );
    check("USE3, E24", &["unemitted_expression [3]"]);
    let cases = "(value: U32(0), body: [E24], fall_through: true), (value: Default, body: [USE3], fall_through: false)";
    check(
        &format!("Switch(selector: 1, cases: [{cases}])"),
        &["unemitted_expression [3]"],
    );
}

#[test]
fn a_loop_body_lends_its_scope_to_continuing_and_break_if() {
    check(
        "Loop(body: [E23], continuing: [E34], break_if: Some(3))",
        &[],
    );
    check(
        "Loop(body: [Block([E23])], continuing: [], break_if: Some(2))",
        &["unemitted_expression [2]"],
    );
    check(
        "Loop(body: [USE2], continuing: [E23])",
        &["unemitted_expression [2]"],
    );
    check(
        "Loop(body: [E23], continuing: []), USE2",
        &["unemitted_expression [2]"],
    );
}

#[test]
fn operands_of_emitted_expressions_are_uses() {
    check("E34", &["unemitted_expression [2]"]);
    check("E34, E23, USE3", &["unemitted_expression [2]"]);
}

#[test]
fn a_result_comes_into_scope_with_its_statement() {
    check("E23, BUMP, E56, USE5", &[]);
    check("E23, E56, BUMP", &["unemitted_expression [4]"]);
    check(
        "Call(function: 1, arguments: [4], result: Some(4))",
        &["unemitted_expression [4]"],
    );
}

#[test]
fn wrong_evaluations() {
    check("E13", &["invalid_emit [1]"]);
    check("BUMP, E45", &["invalid_emit [4]"]);
    check("BUMP, BUMP", &["invalid_emit [4]"]);
    check(
        "If(condition: 1, accept: [E23], reject: [E23])",
        &["invalid_emit [2]"],
    );
    check(
        "Call(function: 0, arguments: [], result: Some(4))",
        &["invalid_emit [4]"],
    );
    check("SubgroupBallot(result: 4)", &["invalid_emit [4]"]);
    check("E32", &["invalid_emit entry_points[0]"]);
    check("E22, E99", &[]);
}

#[test]
fn a_missing_load_is_shown_with_the_last_thing_that_could_change_it() {
    let [found] = &findings(&module("USE1, BUMP, E56, USE5"), &EMIT_LINTS)[..] else {
        panic!()
    };
    assert!(found.notes[0].0.contains("depends on when it is evaluated"));
    let (note, line) = found.notes.last().unwrap();
    assert_eq!(note, "this could change `cell` before the use");
    assert!(line.starts_with("Call { function: [1]"), "{line}");
}

#[test]
fn only_a_callee_that_writes_through_a_pointer_could_change_a_local() {
    let mut module = parse(
        "fn put(p: ptr<function, u32>) { *p = 1u; }
         fn pass_on(p: ptr<function, u32>) { put(p); }
         fn peek(p: ptr<function, u32>) { _ = *p; }
         fn f() -> u32 { var x: u32; pass_on(&x); peek(&x); return x; }",
    );
    let (_, f) = module.functions.iter_mut().next_back().unwrap();
    let statements = f
        .body
        .iter()
        .filter(|s| !matches!(s, naga::Statement::Emit(_)));
    f.body = statements.cloned().collect::<Vec<_>>().into();
    let [found] = &findings(&hold(&module), &EMIT_LINTS)[..] else {
        panic!()
    };
    assert!(
        found
            .notes
            .last()
            .unwrap()
            .1
            .starts_with("Call { function: [1]"),
        "{found:?}"
    );
}

#[test]
fn endless_repeats_are_refused() {
    check(&"E23,".repeat(64), &["invalid_emit [2]"]);
    let refusal = shadelog_naga::lower("test", &module(&"E23,".repeat(65)), Wanted::ALL)
        .err()
        .unwrap();
    assert_eq!(
        refusal.message,
        "more than 64 statements evaluate `entry_points[0].expressions[2]`"
    );
}
