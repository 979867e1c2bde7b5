//! Packs rspirv's instruction tables into arrays that hold no pointers. The originals hold
//! thousands, which the loader would relocate at every start, whatever the input's language.

use std::fmt::Write;
use std::path::Path;
use std::{env, error::Error, fs};

use rspirv::grammar::{self, LogicalOperand};

/// The extended instruction sets. A set's number is its place here, from 1; the core is 0.
const SETS: &[&str] = &[
    "GLSL.std.450",
    "NonSemantic.Shader.DebugInfo.100",
    "OpenCL.DebugInfo.100",
    "DebugInfo",
    "OpenCL.std",
    "NonSemantic.ClspvReflection",
    "NonSemantic.DebugBreak",
    "NonSemantic.DebugPrintf",
    "NonSemantic.VkspReflection",
    "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_ballot",
    "SPV_AMD_shader_explicit_vertex_parameter",
    "SPV_AMD_shader_trinary_minmax",
    "Arm.MotionEngine.100",
    "TOSA.001000.1",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let core = grammar::INSTRUCTION_TABLE.iter();
    let mut rows: Vec<_> = core
        .map(|i| (0, u32::from(i.opcode), i.opname, i.operands))
        .collect();
    for (set, name) in (1..).zip(SETS) {
        let table = grammar::ext_inst_table(name).ok_or(*name)?.iter();
        rows.extend(table.map(|i| (set, u32::from(i.opcode), i.opname, i.operands)));
    }
    rows.sort_by_key(|&(set, number, ..)| (set, number));

    let (mut forms, mut names, mut operands) = (String::new(), String::new(), Vec::new());
    for &(set, number, name, list) in &rows {
        let (name_start, operands_start) = (names.len(), operands.len());
        names.push_str(name);
        operands.extend(list.iter().map(operand));
        let (name_end, operands_end) = (names.len(), operands.len());
        writeln!(
            forms,
            "Form {{ set: {set}, number: {number}, name: {name_start}..{name_end}, \
             operands: {operands_start}..{operands_end} }},"
        )?;
    }
    let mut by_name: Vec<_> = (0..rows.len()).collect();
    by_name.sort_by_key(|&row| (rows[row].0, rows[row].2));

    // Later versions of the shader debug information only add instructions.
    let code = format!(
        "const SETS: &str = {:?};\nconst NAMES: &str = {names:?};\n\
         static FORMS: &[Form] = &[{forms}];\nstatic BY_NAME: &[u16] = &{by_name:?};\n\
         static OPERANDS: &[LogicalOperand] = &[{}];\n",
        SETS.join(" ")
            .replace("Shader.DebugInfo.100", "Shader.DebugInfo."),
        operands.join(",\n")
    );
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("forms.rs"),
        code,
    )?)
}

fn operand(LogicalOperand { kind, quantifier }: &LogicalOperand) -> String {
    // The two debug sets that have kinds of their own give them the same values.
    let kind = match format!("{kind:?}").split_once('(') {
        Some((_, inner)) => format!("OpenclDebuginfo100(DebugKind::{inner}"),
        None => format!("{kind:?}"),
    };
    format!("LogicalOperand {{ kind: Kind::{kind}, quantifier: Quantifier::{quantifier:?} }}")
}
