//! What `link` finds, and what it writes.

use crate::{PRELUDE, link, listing};

macro_rules! pair {
    ($name:literal) => {
        [
            include_str!(concat!("../fixtures/spirv/link/", $name, "/a.spvasm")),
            include_str!(concat!("../fixtures/spirv/link/", $name, "/b.spvasm")),
        ]
    };
}

/// The listing of the module that `texts` link to without a finding.
fn linked(texts: &[&str]) -> String {
    let (found, output) = link(texts);
    assert_eq!(found, []);
    listing(&output.unwrap())
}

/// A module with one variable, `"v"`.
fn variable(linkage: &str) -> String {
    format!(
        "{PRELUDE} OpDecorate %v LinkageAttributes \"v\" {linkage}
         %t = OpTypeBool %p = OpTypePointer Private %t %v = OpVariable %p Private"
    )
}

fn lints(linkages: &[&str]) -> Vec<String> {
    let modules = Vec::from_iter(linkages.iter().map(|linkage| variable(linkage)));
    let (found, _) = link(&Vec::from_iter(modules.iter().map(String::as_str)));
    assert!(found.iter().all(|f| f.entity == "v"));
    found.into_iter().map(|f| f.lint).collect()
}

#[test]
fn a_program_keeps_one_copy_of_everything() {
    insta::assert_snapshot!(linked(&pair!("program")));
}

#[test]
fn a_recursive_type_is_announced_once() {
    let text = linked(&pair!("ring"));
    assert_eq!(text.matches("OpTypeStruct").count(), 2);
    assert_eq!(text.matches("OpTypeForwardPointer").count(), 1);
}

#[test]
fn decorations_count_in_any_order_and_through_groups() {
    let text = linked(&pair!("groups"));
    assert!(text.contains("OpDecorate %data Binding 2"), "{text}");
    assert!(!text.contains("Group"));
}

#[test]
fn names_need_one_definition() {
    assert_eq!(lints(&["Import", "Import", "Export"]), [""; 0]);
    assert_eq!(lints(&["LinkOnceODR", "Import", "LinkOnceODR"]), [""; 0]);
    assert_eq!(lints(&["Import OpDecorate %v BuiltIn GlobalSize"]), [""; 0]);
    assert_eq!(lints(&["Import"]), ["unresolved_import"]);
    assert_eq!(lints(&["Export", "Export"]), ["duplicate_export"]);
    assert_eq!(lints(&["Export", "LinkOnceODR"]), ["duplicate_export"]);
}

#[test]
fn results_and_parameters_are_compared() {
    let function = |linkage: &str, signature: &str| {
        format!(
            "{PRELUDE} OpDecorate %f LinkageAttributes \"f\" {linkage}
             %u32 = OpTypeInt 32 0 %u8 = OpTypeInt 8 0
             %to_u32 = OpTypePointer Function %u32 %to_u8 = OpTypePointer Function %u8
             %s = OpTypeFunction {signature} %f = OpFunction %u32 None %s OpFunctionEnd"
        )
    };
    for (signature, expected) in [
        ("%u8 %u32 %to_u32", "result: width 8 here, 32 there"),
        ("%u32 %u8 %to_u32", "parameter 0: width 8 here, 32 there"),
        (
            "%u32 %u32 %to_u8",
            "parameter 1, pointee: width 8 here, 32 there",
        ),
        ("%u32 %u32", "parameters 1 here, 2 there"),
    ] {
        let (found, _) = link(&[
            &function("Import", signature),
            &function("Export", "%u32 %u32 %to_u32"),
        ]);
        assert_eq!(
            found[0].message,
            format!("`f` does not match its export: {expected}")
        );
    }
}

#[test]
fn undefined_ids_of_two_modules_differ() {
    let module = |linkage| variable(linkage).replace("OpTypeBool", "OpTypeStruct %gone");
    let (found, _) = link(&[&module("Import"), &module("Export")]);
    let difference = "%gone of module 1 here, %gone of module 2 there";
    assert!(
        found.iter().any(|f| f.message.ends_with(difference)),
        "{found:?}"
    );
}

#[test]
fn a_variable_comes_before_the_one_that_starts_with_it() {
    let user =
        variable("Import") + " %pp = OpTypePointer Private %p %user = OpVariable %pp Private %v";
    let text = linked(&[&user, &variable("Export")]);
    assert!(text.ends_with("Private %v\n"), "{text}");
}

#[test]
fn modules_that_cannot_be_one_are_refused() {
    let refusal = |texts: &[&str]| link(texts).1.unwrap_err();
    let vulkan = PRELUDE.replace("GLSL450", "Vulkan");
    assert_eq!(
        refusal(&[PRELUDE, &vulkan]),
        "the memory model is `Logical Vulkan` here, but `Logical GLSL450` in an earlier module"
    );
    assert_eq!(
        refusal(&[crate::BLEND, crate::BLEND]),
        "an earlier entry point has the same stage and name"
    );
    assert_eq!(
        refusal(&[&format!("{PRELUDE} %t = OpTypeStruct %gone")]),
        "%gone is not defined"
    );
    assert_eq!(
        refusal(&[&format!("{PRELUDE} OpTypeStructContinuedINTEL")]),
        "`OpTypeStructContinuedINTEL` cannot be linked"
    );
}
