//! `shadelog::check`

use naga::{Block, Statement};

use crate::support::*;

#[test]
fn warnings_pass() {
    let module = parse(SHADERS[0]);
    assert!(!brief(&hold(&module), &UNUSED_LINTS).is_empty());
    shadelog::check(&module).unwrap();
}

#[test]
fn the_report_shows_each_error_with_its_notes() {
    let module = Ron {
        global_expressions: "ZeroValue(9)",
        main: (
            "GlobalVariable(0), Load(pointer: 0)",
            "Store(pointer: 0, value: 0), Return(value: Some(1))",
        ),
        ..BASE
    };
    insta::assert_debug_snapshot!(shadelog::check(&module.read()).unwrap_err());
}

#[test]
fn nesting_costs_the_callers_stack_nothing() {
    let mut module = parse("@compute @workgroup_size(1) fn main() {}");
    let mut check_at = |more_levels| {
        let body = &mut module.entry_points[0].function.body;
        for _ in 0..more_levels {
            *body = Block::from(vec![Statement::Block(std::mem::take(body))]);
        }
        let small = std::thread::Builder::new().stack_size(256 << 10);
        std::thread::scope(|scope| {
            small
                .spawn_scoped(scope, || shadelog::check(&module))
                .unwrap()
                .join()
                .unwrap()
        })
    };
    check_at(4096).unwrap();
    assert!(
        check_at(1)
            .unwrap_err()
            .to_string()
            .starts_with("invalid_input: the module nests")
    );
    // Dropping it is naga's own recursion.
    std::mem::forget(module);
}
