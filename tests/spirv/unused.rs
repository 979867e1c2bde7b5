//! What is said of unused items, by default and on request.

use serde_json::Value;

use crate::common::Sandbox;

/// A sampler, a function that alone calls another, and what compilers leave behind.
const COMPILED: &str = r#"
    OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
    OpSource GLSL 450 OpName %Light "Light" OpName %counter "counter.var.lights" OpDecorate %count SpecId 0
    OpExecutionModeId %main LocalSizeId %size %size %size OpDecorate %size SpecId 1 OpDecorate %copy SpecId 1
    %void = OpTypeVoid %action = OpTypeFunction %void %f32 = OpTypeFloat 32 %u32 = OpTypeInt 32 0
    %size = OpSpecConstant %u32 1 %copy = OpSpecConstant %u32 1
    %count = OpSpecConstant %u32 4 %twice = OpSpecConstantOp %u32 IAdd %count %count
    %row = OpTypeArray %f32 %twice %Light = OpTypeStruct %row %signature = OpTypeFunction %void %Light
    %image = OpTypeImage %f32 2D 0 0 0 1 Unknown %sampled = OpTypeSampledImage %image
    %handle = OpTypePointer UniformConstant %sampled %spare = OpVariable %handle UniformConstant
    %private = OpTypePointer Private %u32 %counter = OpVariable %private Private
    %main = OpFunction %void None %action %a = OpLabel OpReturn OpFunctionEnd
    %inner = OpFunction %void None %action %b = OpLabel OpReturn OpFunctionEnd
    %outer = OpFunction %void None %action %c = OpLabel %d = OpFunctionCall %void %inner OpReturn OpFunctionEnd
"#;

fn entities(text: &str, options: &str) -> String {
    let sandbox = Sandbox::new(&[("a.spvasm", text)]);
    let run = sandbox.run(format!("analyze a.spvasm --format json {options}").trim_end());
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let findings = report["diagnostics"].as_array().unwrap().iter();
    let unused = findings.filter(|it| it["rule"].as_str().unwrap().starts_with("unused_"));
    Vec::from_iter(unused.map(|it| it["entity"].as_str().unwrap())).join(" ")
}

#[test]
fn by_default_only_the_roots_of_what_an_author_wrote() {
    assert_eq!(entities(COMPILED, ""), "%count %spare %outer");
    let stripped = COMPILED.replace("OpSource GLSL 450", "");
    let text = format!("; Generator: Google spiregg; 0\n{stripped}");
    assert_eq!(entities(&text, ""), "%count %spare %outer");
}

#[test]
fn a_lint_that_is_asked_for_gives_every_item() {
    for options in [
        "--enable unused_function",
        "--warn unused_function",
        "--deny unused_function",
    ] {
        assert_eq!(entities(COMPILED, options), "%count %spare %inner %outer");
    }
    assert_eq!(
        entities(COMPILED, "--deny warnings"),
        "%count %spare %outer"
    );
    assert_eq!(entities(COMPILED, "--enable all").split(' ').count(), 15);
}

#[test]
fn whoever_writes_assembly_can_remove_a_type_and_a_cycle_is_reported_once() {
    let text = "OpTypeForwardPointer %next PhysicalStorageBuffer %bool = OpTypeBool
        %u32 = OpTypeInt 32 0 %node = OpTypeStruct %u32 %next %next = OpTypePointer PhysicalStorageBuffer %node";
    assert_eq!(entities(text, ""), "%bool %node");
}
