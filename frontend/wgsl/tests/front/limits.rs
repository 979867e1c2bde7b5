//! Huge and deep modules get facts or a refusal, on the small stack of a test's thread.

use shadelog_facts::Relation;

use crate::{body, errors, lower, rows};

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

/// The number of rows of `relation`, which has `columns`.
fn count(text: &str, relation: Relation, columns: usize) -> usize {
    lower(text).facts.cells(relation).len() / columns
}

#[test]
fn parentheses_nest_to_the_same_limit() {
    let seven = |levels| format!("const a = {};", nested("(", "7", ")", levels));
    assert_eq!(
        rows(&lower(&seven(10_000)), Relation::IntValue, "_i"),
        ["7"]
    );
    let refusal = "[] this expression is nested more than 10000 levels deep";
    assert_eq!(errors(&seven(200_000)), refusal);
}

#[test]
fn expressions_nest_to_their_limit() {
    let sum = |terms| body(&format!("var a = 1; _ = a{};", " + a".repeat(terms)));
    assert_eq!(count(&sum(10_000), Relation::Binary, 4), 10_000);
    let refusal = "[] this expression is nested more than 10000 levels deep";
    assert_eq!(errors(&sum(10_001)), refusal);
    assert_eq!(
        errors(&format!(
            "alias A = {};",
            nested("array<", "u32", ">", 20_000)
        )),
        refusal
    );
}

#[test]
fn blocks_nest_to_their_limit() {
    assert_eq!(
        count(&body(&nested("{", "", "}", 511)), Relation::Statement, 2),
        512
    );
    let refusal = "[{] blocks are nested more than 512 levels deep";
    assert_eq!(errors(&body(&nested("{", "", "}", 200_000))), refusal);
}

#[test]
fn else_if_is_no_level() {
    let chain = body(&("if true {} else ".repeat(20_000) + "{}"));
    assert_eq!(count(&chain, Relation::Condition, 2), 20_000);
}

#[test]
fn a_long_cycle_is_one_short_error() {
    let said = errors(&numbered(5_000, |n| {
        format!("alias A{n} = A{};", (n + 1) % 5_000)
    }));
    assert!(
        said.starts_with("[A0] `A0` is recursive") && said.len() < 2_000,
        "{said}"
    );
}

#[test]
fn deep_expressions_that_need_each_other_are_refused() {
    let text = numbered(25, |n| {
        format!("const a{n} = {}a{};", "~".repeat(9_000), n + 1)
    });
    assert!(errors(&(text + "const a25 = 1;")).ends_with("nested more than 200000 levels deep"));
}

#[test]
fn what_doubles_at_each_step_is_never_spelled_out() {
    let constants = numbered(100, |n| format!("const a{} = array(a{n}, a{n});", n + 1));
    let text = format!(
        "const a0 = 7; {constants} const it = a100{} + 1;",
        "[1]".repeat(100)
    );
    assert!(rows(&lower(&text), Relation::IntValue, "_i").contains(&"8".to_owned()));

    let converted = format!("const a0 = 7; {constants} fn f() {{ let all = a100; }}");
    assert_eq!(count(&converted, Relation::EvaluationFails, 4), 0);
    let too_large = converted.replace("a0 = 7", "a0 = 1 << 40");
    assert_eq!(count(&too_large, Relation::EvaluationFails, 4), 1);

    let structs = numbered(100, |n| format!("struct S{} {{ a: S{n}, b: S{n} }}", n + 1));
    assert_eq!(
        count(&(structs + "alias S0 = u32;"), Relation::Member, 4),
        200
    );
}

#[test]
fn a_return_costs_only_the_pointees_that_changed() {
    let parameters = numbered(1_000, |n| format!("p{n}: ptr<function, u32>,"));
    let exits = numbered(1_000, |n| format!("if c {{ *p{n} = 1; return; }}"));
    let edges = count(
        &format!("fn f(c: bool, {parameters}) {{ {exits} }}"),
        Relation::Depends,
        2,
    );
    assert!(edges < 50_000, "{edges}");
}

#[test]
fn many_variables_in_deep_blocks_are_refused() {
    let declarations = numbered(1_000, |n| format!("var v{n} = 0;"));
    let stores = numbered(1_000, |n| format!("v{n} = 1;"));
    let said = errors(&body(
        &(declarations + &nested("if true {", &stores, "}", 500)),
    ));
    assert!(
        said.starts_with("[f] the module's data flow is too large"),
        "{said}"
    );
}

#[test]
fn many_entry_points_with_many_inputs_are_refused() {
    let members = numbered(2_000, |n| format!("m{n}: f32,"));
    let entries = numbered(2_000, |n| format!("@fragment fn entry{n}(inputs: In) {{}}"));
    let said = errors(&format!("struct In {{ {members} }} {entries}"));
    assert!(
        said.contains("the module's data flow is too large"),
        "{said}"
    );
}

#[test]
fn text_that_is_mostly_errors_is_given_up() {
    for line in ["let a = ;\n", "} ", "if ( {\n", "@ $ ", "fn g( {\n"] {
        let said = errors(&body(&line.repeat(20_000)));
        assert!(said.lines().count() <= 101, "{line}");
    }
}

#[test]
fn wildcards_and_errors_are_counted() {
    let said = errors(&numbered(1_000, |n| format!("import package::m{n}::*;")));
    assert_eq!(said, "[m256] the module has more than 256 imports with `*`");
    let said = errors(&numbered(1_000, |n| format!("const a{n} = unknown{n};")));
    assert_eq!(said.lines().count(), 101);
    assert!(said.ends_with("more than 100 errors, and the others are not shown"));
}
