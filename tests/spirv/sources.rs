//! Findings in the source that a module was compiled from.

use serde_json::Value;

use crate::assemble;
use crate::common::Sandbox;

const SOURCE: &str = "#version 450
// Not the spare of the last version.
layout(binding = 0) uniform sampler spare;
layout(location = 0) in float height;
void main() {
    if (height < 0.0)
        dFdx(height);
}
";

/// `SOURCE` as compiled from `path`. `records` come after the types, and `line` marks a line.
fn module(path: &str, records: &str, line: impl Fn(u32) -> String) -> String {
    format!(
        "OpCapability Shader %debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"
         OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %main \"main\" %height
         %path = OpString \"{path}\" OpName %spare \"spare\" OpName %height \"height\"
         %void = OpTypeVoid %action = OpTypeFunction %void %bool = OpTypeBool %f32 = OpTypeFloat 32
         %u32 = OpTypeInt 32 0 %n0 = OpConstant %u32 0 %n6 = OpConstant %u32 6 %n7 = OpConstant %u32 7
         {records}
         %sampler = OpTypeSampler %handle = OpTypePointer UniformConstant %sampler
         %spare = OpVariable %handle UniformConstant
         %in = OpTypePointer Input %f32 %height = OpVariable %in Input %zero = OpConstant %f32 0
         %main = OpFunction %void None %action %entry = OpLabel {}
         %h = OpLoad %f32 %height %low = OpFOrdLessThan %bool %h %zero
         OpSelectionMerge %end None OpBranchConditional %low %then %end
         %then = OpLabel {} %slope = OpDPdx %f32 %h %again = OpDPdx %f32 %h OpBranch %end
         %end = OpLabel OpReturn OpFunctionEnd",
        line(6),
        line(7)
    )
}

fn with_lines(path: &str, text: &str) -> String {
    let source = format!("OpSource GLSL 450 %path {text}");
    module(path, &source, |n| format!("OpLine %path {n} 0"))
}

/// The place of each finding and of each of its notes.
fn places(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let run = sandbox.run(&format!("analyze --format json {file}"));
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let findings = report["diagnostics"].as_array().unwrap().iter();
    let all = findings.flat_map(|it| [it].into_iter().chain(it["notes"].as_array().unwrap()));
    all.map(|it| {
        format!(
            "{}:{}:{}",
            it["file"].as_str().unwrap(),
            it["line"],
            it["column"]
        )
    })
    .collect()
}

fn in_source(file: &str) -> [String; 4] {
    ["3:37", "7:9", "6:5", "4:31"].map(|place| format!("{file}:{place}"))
}

#[test]
fn the_text_may_be_in_the_module() {
    let preamble = "// OpModuleProcessed client vulkan100\n#line 1\n";
    let (head, tail) = SOURCE.split_at(60);
    let debug = format!(
        "OpSource GLSL 450 %head = OpString \"{head}\" %tail = OpString \"{tail}\"
         %file = OpExtInst %void %debug DebugSource %path %head
         %more = OpExtInst %void %debug DebugSourceContinued %tail"
    );
    let debug_line =
        |n| format!("%at{n} = OpExtInst %void %debug DebugLine %file %n{n} %n{n} %n0 %n0");
    for text in [
        with_lines("a.frag", &format!("\"{preamble}{SOURCE}\"")),
        with_lines(
            "a.frag",
            &format!("\"{head}\" OpSourceContinued \"{tail}\""),
        ),
        with_lines(
            "a.frag",
            &format!("\"\u{feff}{}\"", SOURCE.replace('\n', "\r\n")),
        ),
        module("a.frag", &debug, debug_line),
    ] {
        let sandbox = Sandbox::new(&[("a.spvasm", &text), ("a.frag", "changed since")]);
        sandbox.write("a.spv", assemble(&text));
        assert_eq!(places(&sandbox, "a.spvasm"), in_source("a.frag"));
        assert_eq!(places(&sandbox, "a.spv"), in_source("a.frag"));
    }
}

#[test]
fn or_in_a_file_that_the_compiler_knew_by_another_path() {
    for (path, file) in [
        ("a.frag", "out/a.frag"),
        ("../src/a.frag", "src/a.frag"),
        ("src/a.frag", "src/a.frag"),
        ("/build/7/src/a.frag", "src/a.frag"),
        (r"C:\\work\\a.frag", "out/a.frag"),
    ] {
        let sandbox = Sandbox::new(&[("out/a.spvasm", &with_lines(path, "")), (file, SOURCE)]);
        assert_eq!(places(&sandbox, "out/a.spvasm"), in_source(file), "{path}");
    }
}

#[test]
fn every_format_has_the_line_with_or_without_the_text() {
    for (source, column) in [(SOURCE, 9), ("too short", 1)] {
        let sandbox = Sandbox::new(&[("a.frag", source)]);
        sandbox.write("a.spv", assemble(&with_lines("a.frag", "")));
        for (format, expected) in [
            ("human", format!("a.frag:7:{column}")),
            ("short", format!("a.frag:7:{column}: warning")),
            (
                "github",
                format!("file=a.frag,line=7,endLine=7,col={column},"),
            ),
            ("sarif", format!(r#""startColumn":{column},"startLine":7"#)),
            ("json", r#""module":"a.spv""#.to_owned()),
        ] {
            let report = sandbox
                .run(&format!("analyze a.spv --format {format}"))
                .stdout;
            assert!(report.contains(&expected), "{expected} in {report}");
        }
    }
}

#[test]
fn a_line_directive_renumbers_the_text() {
    let text = "\"#line 1 \\\"common.h\\\"\n\n\n\n\n\n\nother\n#line 7 \\\"a.frag\\\"\n  own\"";
    let sandbox = Sandbox::new(&[("a.spvasm", &with_lines("a.frag", text))]);
    assert_eq!(places(&sandbox, "a.spvasm")[0], "a.frag:7:3");
}

#[test]
fn a_file_that_is_no_shader_is_not_shown() {
    let secret = "hunter2\n".repeat(9);
    let sandbox = Sandbox::new(&[
        ("a.spvasm", &with_lines("key.pem", "")),
        ("key.pem", &secret),
    ]);
    let report = sandbox.run("analyze a.spvasm").stdout;
    assert!(
        report.contains("key.pem:7") && !report.contains("hunter2"),
        "{report}"
    );
}

#[test]
fn a_baseline_knows_a_finding_by_its_source_or_by_its_instruction() {
    let sandbox = Sandbox::new(&[("a.spvasm", &with_lines("a.frag", "")), ("a.frag", SOURCE)]);
    sandbox.run("analyze a.spvasm --write-baseline new.json");
    assert!(sandbox.read("new.json").contains("dFdx(height)"));
    assert_eq!(places(&sandbox, "a.spvasm --baseline new.json"), [""; 0]);

    let entry = r#"{"file":"a.spvasm","rule":"derivative_uniformity","function":"main","code":"%slope=OpDPdx%f32%h"}"#;
    sandbox.write(
        "old.json",
        format!(r#"{{"version":1,"findings":[{entry}]}}"#),
    );
    assert_eq!(
        places(&sandbox, "a.spvasm --baseline old.json"),
        ["a.frag:3:37"]
    );
}

#[test]
fn what_an_included_file_declares_may_be_used_by_other_shaders() {
    let header =
        "%header = OpString \"common.glsl\" OpSource GLSL 450 %header \"uniform sampler spare;\"";
    let text = with_lines("a.frag", &format!("\"void main() {{}}\" {header}"));
    let sandbox = Sandbox::new(&[(
        "a.spvasm",
        &text.replace("%main =", "OpLine %path 1 0 %main ="),
    )]);
    let is_reported = |options| places(&sandbox, options).contains(&"common.glsl:1:17".to_owned());
    assert!(!is_reported("a.spvasm") && is_reported("a.spvasm --enable unused_global"));
}

#[test]
fn explain_and_rules_see_the_same_lines() {
    let sandbox = Sandbox::new(&[("a.frag", SOURCE)]);
    sandbox.write("a.spv", assemble(&with_lines("a.frag", "")));
    let proof = sandbox.run("explain a.spv --line 7").stdout;
    assert!(
        proof.contains("derivative_uniformity") && proof.contains("a.frag:7"),
        "{proof}"
    );
    let rows = sandbox.run(
        "query a.spv --format tsv builtin_call(_e,_),source_lines(_e,n,_),source_text(_e,text)",
    );
    assert_eq!(rows.stdout, "7\tdFdx(height);\n");
}
