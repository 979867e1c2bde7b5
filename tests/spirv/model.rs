//! What compilers other than naga emit, in the model.

use crate::common::Sandbox;

/// A fragment shader whose entry point has `body`, with other `functions`.
fn shader(body: &str, functions: &str) -> Sandbox {
    let text = format!(
        "OpCapability Shader %glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450
         OpEntryPoint Fragment %main \"main\" %block OpMemberDecorate %Block 1 BuiltIn SampleId
         OpMemberDecorate %Block 0 Offset 16 OpMemberDecorate %Block 1 Offset 36
         %void = OpTypeVoid %bool = OpTypeBool %f32 = OpTypeFloat 32 %f16 = OpTypeFloat 16 %u32 = OpTypeInt 32 0
         %vec2 = OpTypeVector %f32 2 %vec3 = OpTypeVector %f32 3 %Block = OpTypeStruct %vec2 %u32
         %in_block = OpTypePointer Input %Block %in_u32 = OpTypePointer Input %u32 %block = OpVariable %in_block Input
         %image = OpTypeImage %f32 2D 0 0 0 1 Unknown %sampled = OpTypeSampledImage %image
         %handle = OpTypePointer UniformConstant %sampled %tex = OpVariable %handle UniformConstant
         %to_u32 = OpTypePointer Function %u32 %to_f32 = OpTypePointer Function %f32
         %one = OpConstant %u32 1 %two = OpConstant %u32 2 %half = OpConstant %f32 0.5 %small = OpConstant %f16 -0.25
         %workgroup = OpConstant %u32 264 %uv = OpConstantComposite %vec2 %half %half
         %action = OpTypeFunction %void %takes = OpTypeFunction %void %to_u32 %to_u32
         %main = OpFunction %void None %action %entry = OpLabel
         %a = OpVariable %to_u32 Function %b = OpVariable %to_u32 Function %c = OpVariable %to_f32 Function
         %member = OpAccessChain %in_u32 %block %one %n = OpLoad %u32 %member
         {body} OpReturn OpFunctionEnd {functions}"
    );
    Sandbox::new(&[("a.spvasm", &text)])
}

/// The sorted answers to `query`, with a comma between two.
fn answers(sandbox: &Sandbox, query: &str) -> String {
    let mut command = sandbox.command("query a.spvasm --format tsv");
    let output = command.arg(query).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap().replace('\t', " ");
    let mut rows = Vec::from_iter(text.lines());
    rows.sort_unstable();
    rows.join(", ")
}

#[test]
fn instructions_have_the_operators_and_operands_of_wgsl() {
    let sandbox = shader(
        "%less = OpSLessThan %bool %n %one %either = OpSelect %u32 %less %n %two
         %c_now = OpLoad %f32 %c %wide = OpCompositeConstruct %vec3 %uv %c_now %mixed = OpVectorShuffle %vec2 %wide %wide 2 3
         %both = OpLoad %sampled %tex %texel = OpImageSampleExplicitLod %vec3 %both %mixed Lod %half
         %rest = OpExtInst %f32 %glsl Modf %half %c %tiny = OpFConvert %f32 %small
         OpControlBarrier %two %two %workgroup",
        "",
    );
    let operands = |which: &str| {
        let query = format!("{which}, operand(_v, i, _x), operation(_x, op, _)");
        answers(&sandbox, &query)
    };
    assert_eq!(
        operands(r#"operation(_v, "less", "int")"#),
        "0 input, 1 literal"
    );
    assert_eq!(
        operands(r#"operation(_v, "select", "uint")"#),
        "0 literal, 1 input, 2 less"
    );
    assert_eq!(
        operands(r#"operation(_v, "construct", "float")"#),
        "0 literal, 1 literal, 2 undefined"
    );
    assert_eq!(
        operands(r#"intrinsic(_v, "textureSampleLevel")"#),
        "0 load, 1 load, 2 swizzle, 3 literal"
    );
    assert_eq!(
        operands(r#"operation(_v, "store", _)"#),
        "0 variable, 1 extract"
    );
    for (query, expected) in [
        ("builtin_input(_, name)", "sample_index"),
        (
            "barrier_scope(_v, scope), barrier_memory(_v, space)",
            "workgroup workgroup",
        ),
        (
            r#"operation(_v, "convert", _), operand(_v, 0, _x), literal_float(_x, x)"#,
            "-0.25",
        ),
        ("member_layout(_, offset, size)", "16 8, 36 4"),
        (
            r#"type(_t, "struct", _), type_layout(_t, size, align)"#,
            "40 8",
        ),
    ] {
        assert_eq!(answers(&sandbox, query), expected);
    }
}

#[test]
fn a_pointer_that_is_only_read_is_passed_as_its_contents() {
    let callee = "%copy = OpFunction %void None %takes %from = OpFunctionParameter %to_u32
        %to = OpFunctionParameter %to_u32 %start = OpLabel
        %seen = OpLoad %u32 %from OpStore %to %seen OpReturn OpFunctionEnd";
    let arguments = "callee(_v, _), operand(_v, i, _x), operation(_x, op, _)";
    // Passed twice, it can change while the callee runs.
    for (second, expected) in [
        ("%b", "0 input, 1 variable"),
        ("%a", "0 variable, 1 variable"),
    ] {
        let call = format!("OpStore %a %n %call = OpFunctionCall %void %copy %a {second}");
        assert_eq!(answers(&shader(&call, callee), arguments), expected);
    }
}
