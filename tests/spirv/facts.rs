//! What is live, and what users' rules see.

use shadelog_facts::{Relation, Symbol};

use crate::{BLEND, PRELUDE, entities, lower};

#[test]
fn exports_and_entry_points_are_the_roots() {
    let text = format!(
        "{PRELUDE} %debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"
         OpEntryPoint GLCompute %main \"main\" %input %listed
         OpExecutionModeId %main LocalSizeId %size %size %size
         OpName %named \"named\" OpDecorate %size SpecId 0 OpDecorate %knob SpecId 1
         OpDecorate %exported LinkageAttributes \"exported\" Export
         %void = OpTypeVoid %u32 = OpTypeInt 32 0 %spare = OpTypeBool %action = OpTypeFunction %void
         %in = OpTypePointer Input %u32 %private = OpTypePointer Private %u32
         %size = OpSpecConstant %u32 1 %knob = OpSpecConstant %u32 1 %line = OpConstant %u32 9
         %input = OpVariable %in Input %listed = OpVariable %private Private
         %named = OpVariable %private Private %used = OpVariable %private Private
         %note = OpExtInst %void %debug DebugGlobalVariable %line %named
         %main = OpFunction %void None %action %a = OpLabel OpReturn OpFunctionEnd
         %exported = OpFunction %void None %action %b = OpLabel %x = OpLoad %u32 %used OpReturn OpFunctionEnd
         %orphan = OpFunction %void None %action %c = OpLabel %y = OpLoad %u32 %named OpReturn OpFunctionEnd"
    );
    assert_eq!(entities(&text, "unused_function"), ["%orphan"]);
    assert_eq!(
        entities(&text, "unused_global"),
        ["%knob", "%listed", "%named"]
    );
    assert_eq!(entities(&text, "unused_type"), ["%spare"]);
}

#[test]
fn a_compiler_is_not_blamed_for_its_literals() {
    let text = format!("{PRELUDE} %bool = OpTypeBool %spare = OpConstantTrue %bool");
    assert_eq!(entities(&text, "unused_global"), ["%spare"]);
    assert_eq!(entities(&(text + " OpSource GLSL 450"), "unused"), [""; 0]);
}

#[test]
fn images_that_differ_have_different_names() {
    let images = [
        "2D 0 0 0 1 Unknown",
        "2D 1 0 0 1 Unknown",
        "2D 0 1 1 1 Unknown",
        "3D 0 0 0 2 Rgba8",
    ];
    let declared = (0..)
        .zip(images)
        .map(|(n, image)| format!(" %{n} = OpTypeImage %f32 {image}"));
    let text = format!(
        "{PRELUDE} %f32 = OpTypeFloat 32{}",
        String::from_iter(declared)
    );
    let facts = lower(&text).unwrap().facts;
    let types = facts.cells(Relation::Type).chunks(3).skip(1);
    assert_eq!(
        Vec::from_iter(types.map(|row| facts.symbols().text(Symbol(row[2])))),
        [
            "image2D<f32>",
            "depth_image2D<f32>",
            "image2DMSArray<f32>",
            "storage_image3D<f32, Rgba8>"
        ]
    );
}

#[test]
fn built_in_calls_have_familiar_names() {
    let facts = lower(BLEND).unwrap().facts;
    let calls = facts.cells(Relation::BuiltinCall).chunks(2);
    let names = Vec::from_iter(calls.map(|row| facts.symbols().text(Symbol(row[1]))));
    assert_eq!(names, ["pow", "OpImageSampleImplicitLod"]);
}
