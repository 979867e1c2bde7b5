//! The disassembler.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use rspirv::spirv::Op;
use rustc_hash::FxHashSet;
use shadelog_facts::{Source, abridge};

use crate::code::{Code, Id, Instruction, string};
use crate::grammar::number::Number;
use crate::grammar::{self, Expected, Kind, enumerant};
use crate::read::Spirv;

/// The column of the opcodes.
const INDENT: usize = 16;
/// The characters of a string, such as a whole source file, that a listing shows.
const LONGEST_STRING: usize = 100;
/// The characters of a name that stand for an id.
const LONGEST_LABEL: usize = 32;

/// A module as assembly text, an instruction to a line.
pub struct Listing {
    pub source: Arc<Source>,
    pub instructions: Vec<Range<usize>>,
}

impl Listing {
    pub fn new(spirv: &Spirv) -> Self {
        let labels = labels(spirv);
        let label = |text: &mut String, id: Id| match labels.get(id as usize) {
            Some(Some(name)) => text.extend(["%", name]),
            _ => _ = write!(text, "%{id}"),
        };
        let mut result = String::new();
        let (mut text, mut instructions) = (String::new(), Vec::new());
        let mut expected = Expected::default();
        for instruction in spirv.code.iter() {
            let (op, words) = (instruction.op(), instruction.words());
            result.clear();
            if instruction.result() != 0 {
                label(&mut result, instruction.result());
                result += " = ";
            }
            text.extend((result.len()..INDENT).map(|_| ' '));
            let start = text.len();
            _ = write!(text, "{result}Op{op:?}");
            // The reader has walked these words before.
            let _ = spirv
                .code
                .walk(op, words, &mut expected, |kind, at| match kind {
                    Kind::IdResult => {}
                    _ if kind == Kind::IdResultType || grammar::is_use(kind) => {
                        text.push(' ');
                        label(&mut text, words[at.start]);
                    }
                    Kind::LiteralString => text.extend([" ", &quoted(&string(&words[at]))]),
                    _ => text.extend([" ", &literal(&spirv.code, instruction, kind, at)]),
                });
            instructions.push(start..text.len());
            text.push('\n');
        }
        let source = Source::listing(spirv.file(), text);
        Self {
            source,
            instructions,
        }
    }
}

/// The text of an operand that is not an id, in the words `at` of `instruction`.
pub fn literal(code: &Code, instruction: Instruction, kind: Kind, at: Range<usize>) -> String {
    let (before, words) = (&instruction.words()[..at.start], &instruction.words()[at]);
    match kind {
        Kind::LiteralString => format!("{:?}", string(words)),
        Kind::LiteralFloat => Number::F32.spell(words),
        Kind::LiteralContextDependentNumber => match code.literal_type(instruction.op(), before[1])
        {
            Some(number) if number.words() == words.len() => number.spell(words),
            _ => Vec::from_iter(words.iter().map(|word| format!("!{word}"))).join(" "),
        },
        Kind::LiteralExtInstInteger | Kind::LiteralSpecConstantOpInteger => {
            let form = code.set_before(kind, before).form(words[0]);
            form.map_or_else(|| words[0].to_string(), |form| form.name().into())
        }
        _ if enumerant::is_enumerated(kind) => enumerant::spell(kind, words[0]),
        _ => words[0].to_string(),
    }
}

/// A string between quotes, on one line whatever it holds.
fn quoted(text: &str) -> String {
    format!("{:?}", abridge(text, LONGEST_STRING))
}

/// For each id, a name that no other has, where one reads better than its number.
fn labels(spirv: &Spirv) -> Vec<Option<String>> {
    let mut labels = vec![None; spirv.code.id_count()];
    let mut taken = FxHashSet::default();
    for instruction in spirv.code.iter().filter(|i| i.result() != 0) {
        let id = instruction.result();
        let name = spirv
            .own_name(instruction)
            .or_else(|| match instruction.op() {
                Op::Constant => {
                    let ty = spirv.describe(instruction.ty()?);
                    Some(format!(
                        "{ty}_{}",
                        spirv.describe(instruction).replace('-', "n")
                    ))
                }
                Op::ConstantTrue | Op::ConstantFalse => Some(spirv.describe(instruction)),
                Op::TypeStruct | Op::TypeFunction => None,
                _ => instruction.is_type().then(|| spirv.describe(instruction)),
            });
        let Some(name) = name else { continue };
        let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let mut label = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
        label.truncate(LONGEST_LABEL);
        if label.bytes().all(|byte| byte.is_ascii_digit()) {
            continue;
        }
        while !taken.insert(label.clone()) {
            label += &format!("_{id}");
        }
        labels[id as usize] = Some(label);
    }
    labels
}
