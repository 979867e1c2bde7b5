//! What each name stands for.

use shadelog_facts::Relation;

use crate::{errors, lower, rows};

/// For each use of a value: its line, and that of its declaration.
fn uses(text: &str) -> Vec<String> {
    rows(&lower(text), Relation::RefersTo, "ll")
}

#[test]
fn declarations_come_in_any_order() {
    let text = "fn f() -> Row { return Row(N); }
        alias Row = vec2u;
        const N = M;
        const M = 2;";
    assert_eq!(uses(text), ["1 | 3", "3 | 4"]);
    let needs = rows(&lower(text), Relation::Reference, "n_n");
    assert_eq!(needs, ["N | M", "f | N", "f | Row"]);
}

#[test]
fn a_local_is_in_scope_from_its_end_to_that_of_its_block() {
    let text = "const x = 1;
        fn f() {
            let x = x;
            { var x = x;
              _ = x; }
            _ = x;
        }
        const y = x;";
    assert_eq!(uses(text), ["3 | 1", "4 | 3", "5 | 4", "6 | 3", "8 | 1"]);
    assert_eq!(
        rows(&lower(text), Relation::Shadows, "ll"),
        ["3 | 1", "4 | 3"]
    );
}

#[test]
fn a_declaration_does_not_see_the_locals_of_its_first_user() {
    let text = "fn f() { let x = 1;
            _ = y; }
        const y = x;
        const x = 2;";
    assert_eq!(uses(text), ["2 | 3", "3 | 4"]);
}

#[test]
fn continuing_sees_the_body_and_an_update_does_not() {
    let text = "fn f() {
        for (var i = 0; ;
             i++) {
            var i = 1;
            loop { let done = true;
                continuing { break if done; } }
        } }";
    assert_eq!(uses(text), ["3 | 2", "6 | 5"]);
}

#[test]
fn a_declaration_hides_a_predeclared_name() {
    let module = lower("fn min() {} fn f() { min(); let max = 1; _ = abs(max); }");
    assert_eq!(rows(&module, Relation::Call, "nn"), ["min() | min"]);
    assert_eq!(rows(&module, Relation::BuiltinCall, "_s"), ["abs"]);
}

#[test]
fn a_name_is_declared_once_at_module_scope() {
    assert_eq!(
        errors("fn a() {} const a = 1;"),
        "[a] `a` is declared twice [a] it is first declared here"
    );
}

#[test]
fn reads_and_writes_are_traced_through_pointers() {
    let module = lower(
        "var<workgroup> cells: array<vec2u, 4>; var<workgroup> count: atomic<u32>;
         fn f() { let cell = &cells[0]; cell.x = atomicLoad(&count); (*cell).y++; }",
    );
    assert_eq!(
        rows(&module, Relation::Read, "nn"),
        ["&count | count", "(*cell).y | cells"]
    );
    assert_eq!(
        rows(&module, Relation::Write, "nn"),
        ["(*cell).y | cells", "cell.x | cells"]
    );
}
