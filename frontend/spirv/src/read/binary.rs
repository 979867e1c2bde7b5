//! The binary form.

use rspirv::spirv::{MAGIC_NUMBER, Op};
use shadelog_facts::InputError;

use crate::code::{Code, HEADER_WORDS, MAX_BOUND};
use crate::grammar::Expected;

/// Splits `bytes` into instructions.
pub fn read(bytes: &[u8]) -> Result<Code, InputError> {
    let words = words(bytes)?;
    let Some(&header) = words.first_chunk::<HEADER_WORDS>() else {
        return Err(error(words.len(), "the module ends inside its header"));
    };
    let [_, version, _, bound, _] = header;
    if version & 0xffff_00ff != 0x0001_0000 {
        return Err(error(
            1,
            &format!("{version:#010x} is no version of SPIR-V 1"),
        ));
    }
    if bound > MAX_BOUND {
        let message = format!("the bound of ids, {bound}, is above the limit of {MAX_BOUND}");
        return Err(error(3, &message));
    }

    let (mut code, mut expected) = (Code::new(header), Expected::default());
    let mut offset = HEADER_WORDS;
    while let Some(first) = words.get(offset) {
        let (count, left) = (*first as usize >> 16, words.len() - offset);
        let pushed = match count {
            0 => Err("an instruction has a word count of 0".into()),
            _ if count > left => Err(format!(
                "the module ends inside an instruction: it has {left} of its {count} words"
            )),
            _ => code.push(&words[offset..offset + count], &mut expected),
        };
        pushed.map_err(|message| error(offset, &message))?;
        offset += count;
    }

    // A cut between two instructions shows only in what is missing.
    let has = |op| code.iter().any(|instruction| instruction.op() == op);
    if !has(Op::MemoryModel) {
        return Err(error(offset, "the module ends with no `OpMemoryModel`"));
    }
    if code
        .iter()
        .next_back()
        .is_some_and(|last| last.op() == Op::MemoryModel)
    {
        return Err(error(offset, "the module ends before it declares anything"));
    }
    if has(Op::EntryPoint) && !has(Op::Function) {
        return Err(error(
            offset,
            "the module ends before the function of its entry point",
        ));
    }
    Ok(code)
}

fn words(bytes: &[u8]) -> Result<Vec<u32>, InputError> {
    let (chunks, rest) = bytes.as_chunks();
    let convert = match chunks.first() {
        Some(&magic) if magic == MAGIC_NUMBER.to_le_bytes() => u32::from_le_bytes,
        Some(&magic) if magic == MAGIC_NUMBER.to_be_bytes() => u32::from_be_bytes,
        _ => {
            let error = error(0, "the file does not start with SPIR-V's magic number");
            return Err(error.with_help("assembly text needs the extension `.spvasm`"));
        }
    };
    if !rest.is_empty() {
        return Err(error(chunks.len(), "the module ends inside a word"));
    }
    Ok(chunks.iter().map(|&chunk| convert(chunk)).collect())
}

/// An error at the word `offset`.
pub fn error(offset: usize, message: &str) -> InputError {
    InputError::new(format!("at word {offset}: {message}"))
}
