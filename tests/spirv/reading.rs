//! Both forms of input, and what is said about bad ones.

use shadelog_spirv::lower_binary;

use crate::{BLEND, PRELUDE, RULES, assemble, entities, findings, listing, lower};

fn messages(module: shadelog_facts::Module) -> Vec<(String, Vec<String>)> {
    findings(module)
        .into_iter()
        .map(|f| (f.message, f.notes))
        .collect()
}

#[test]
fn every_form_gives_the_same_findings() {
    let expected = messages(lower(BLEND).unwrap());
    assert_eq!(expected.len(), 1);
    let little = assemble(BLEND);
    let big = Vec::from_iter(little.chunks(4).flat_map(|word| word.iter().rev().copied()));
    for bytes in [little, big] {
        assert_eq!(
            messages(lower_binary("test.spv", &bytes, RULES.all_facts()).unwrap()),
            expected
        );
    }
    assert_eq!(
        messages(lower(&BLEND.replace('\n', "\r\n")).unwrap()),
        expected
    );
}

#[test]
fn the_version_comes_from_the_leading_comments() {
    let minor = |comments: &str| assemble(&format!("{comments}{PRELUDE}"))[5];
    assert_eq!(minor("\n; SPIR-V\r\n\r\n; Version: 1.3\r"), 3);
    assert_eq!(minor("OpCapability Int8\n; Version: 1.3\n"), 6);
}

#[test]
fn a_listing_assembles_to_its_module() {
    let text = format!(
        "{PRELUDE} %debug = OpExtInstImport \"OpenCL.DebugInfo.100\" %name = OpString \"a \\\"b\\\"\"
         OpDecorate %spec FPFastMathMode NotNaN|NSZ
         %void = OpTypeVoid %f16 = OpTypeFloat 16 %f64 = OpTypeFloat 64 %i64 = OpTypeInt 64 1
         %pair = OpTypeVector %f16 2 %image = OpTypeImage %f16 2D 0 0 0 1 Unknown
         %half = OpConstant %f16 -0x1.8p-3 %nan = OpConstant %f64 0x1.8p+1024
         %wide = OpConstant %i64 -5000000000 %both = OpConstantComposite %pair %half %half
         %spec = OpSpecConstantOp %pair VectorShuffle %both %both 1 0
         %basic = OpExtInst %void %debug DebugTypeBasic %name %wide Float
         %action = OpTypeFunction %void
         %f = OpFunction %void Inline|Pure %action %a = OpLabel OpSelectionMerge %b None
         OpSwitch %wide %b -1 %b 4294967296 %b %b = OpLabel OpReturn OpFunctionEnd"
    );
    let bytes = assemble(&text);
    let listed = listing(&bytes);
    assert_eq!(assemble(&listed), bytes);
    for expected in [
        "NotNaN|NSZ",
        "%f16 -0.1875",
        "2D",
        "-5000000000",
        "4294967296 %",
        "VectorShuffle",
    ] {
        assert!(listed.contains(expected), "{expected} in {listed}");
    }
}

#[test]
fn names_stay_text_in_a_listing() {
    let text = format!("{PRELUDE} OpName %t \"a\n%b = OpKill\x1b\" %t = OpTypeBool");
    let listed = listing(&assemble(&text));
    assert_eq!(listed.lines().count(), 5);
    assert!(!listed.contains('\x1b'));
}

#[test]
fn bad_words_are_refused_with_their_offset() {
    let good = assemble(BLEND);
    let refusal = |bytes: &[u8]| {
        lower_binary("test.spv", bytes, RULES.all_facts())
            .err()
            .unwrap()[0]
            .message
            .clone()
    };
    for (offset, word, expected) in [
        (
            0,
            7,
            "at word 0: the file does not start with SPIR-V's magic number",
        ),
        (
            3,
            u32::MAX,
            "at word 3: the bound of ids, 4294967295, is above the limit of 4194303",
        ),
        (
            3,
            1,
            "at word 7: the result %1 is not below the bound of ids, 1",
        ),
        (5, 17, "at word 5: an instruction has a word count of 0"),
        (5, 0x0002_fffe, "at word 5: unknown opcode 65534"),
        (
            6,
            999_999,
            "at word 5: `OpCapability` has the unknown Capability 999999",
        ),
    ] {
        let mut bytes = good.clone();
        bytes[4 * offset..][..4].copy_from_slice(&u32::to_le_bytes(word));
        assert_eq!(refusal(&bytes), expected);
    }
    assert_eq!(
        refusal(&good[..24]),
        "at word 5: the module ends inside an instruction: it has 1 of its 2 words"
    );
}

#[test]
fn bad_text_is_refused_at_its_place() {
    let function = "%v = OpTypeVoid %s = OpTypeFunction %v %f = OpFunction %v None %s %l = OpLabel";
    for (text, place, expected) in [
        ("%t = OpTypeBol", "OpTypeBol", "unknown opcode `OpTypeBol`"),
        (
            "OpTypeBool",
            "OpTypeBool",
            "`OpTypeBool` needs a result id, as in `%name =`",
        ),
        (
            "%t = OpTypeInt 32",
            "%t = OpTypeInt 32",
            "`OpTypeInt` lacks an operand (number)",
        ),
        (
            "%t = OpTypeBool 1",
            "1",
            "`OpTypeBool` takes no more operands, but `1` follows",
        ),
        (
            "%t = OpTypeBool %t = OpTypeVoid",
            "%t",
            "`%t` is defined twice",
        ),
        (
            "OpName %t \"open",
            "\"open",
            "expected a string between quotes, found `\"open`",
        ),
        (
            "%t = OpTypeInt 8 0 %c = OpConstant %t 256",
            "256",
            "expected a number that fits its type, found `256`",
        ),
        (
            "%t = OpTypeStruct %t",
            "%t = OpTypeStruct %t",
            "%t is used before its definition",
        ),
        (
            function,
            "%f = OpFunction %v None %s",
            "the module ends inside this function",
        ),
        (
            &format!("{function} OpBranch %v OpFunctionEnd"),
            "OpBranch %v",
            "%v is not a label",
        ),
    ] {
        let errors = lower(&format!("{PRELUDE}{text}")).err().unwrap();
        let found = errors
            .iter()
            .map(|e| (e.location.as_ref().unwrap().text(), &*e.message));
        assert_eq!(Vec::from_iter(found), [(place, expected)]);
    }
}

#[test]
fn an_undefined_id_is_a_finding() {
    let text = format!("{PRELUDE} %f32 = OpTypeFloat 32 %row = OpTypeArray %f32 %length");
    assert_eq!(entities(&text, "dangling_handle"), ["%row"]);
}
