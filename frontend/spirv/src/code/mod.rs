//! The words of a module, indexed by instruction and by id.

mod instruction;

use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::grammar::number::Number;
use crate::grammar::{self, Expected, Kind, Set};
pub use instruction::Instruction;

/// The `<id>` of the specification. 0 is none.
pub type Id = u32;

/// The specification's universal limit on the bound of ids.
pub const MAX_BOUND: u32 = 4_194_303;

/// The words before the first instruction.
pub const HEADER_WORDS: usize = 5;

/// A sequence of instructions that each fit their grammar.
pub struct Code {
    /// The header, then the instructions.
    words: Vec<u32>,
    entries: Vec<Entry>,
    /// The offsets of the words that use an id, result types apart.
    uses: Vec<u32>,
    /// For each id, one more than the index of its instruction; else 0.
    definitions: Vec<u32>,
    sets: FxHashMap<Id, Set>,
}

struct Entry {
    op: Op,
    offset: u32,
    result: Id,
    result_type: Id,
    uses: Range<u32>,
}

impl Code {
    /// A module with this header and no instructions.
    pub fn new(header: [u32; HEADER_WORDS]) -> Self {
        Self {
            words: header.to_vec(),
            entries: Vec::new(),
            uses: Vec::new(),
            definitions: Vec::new(),
            sets: FxHashMap::default(),
        }
    }

    /// Adds the instruction `words`, or says what is wrong with it.
    pub fn push(&mut self, words: &[u32], expected: &mut Expected) -> Result<(), String> {
        let opcode = words[0] & 0xffff;
        let op = Op::from_u32(opcode).ok_or_else(|| format!("unknown opcode {opcode}"))?;
        let (offset, first_use) = (self.words.len() as u32, self.uses.len() as u32);
        let (mut result, mut result_type, mut uses) = (0, 0, std::mem::take(&mut self.uses));
        let walked = self.walk(op, words, expected, |kind, at| match kind {
            Kind::IdResult => result = words[at.start],
            Kind::IdResultType => result_type = words[at.start],
            _ if grammar::is_use(kind) => uses.push(offset + at.start as u32),
            _ => {}
        });
        self.uses = uses;
        walked?;
        if result != 0 {
            self.define(result)?;
        }
        if op == Op::ExtInstImport {
            self.sets.insert(result, Set::named(&string(&words[2..])));
        }
        self.words.extend_from_slice(words);
        self.entries.push(Entry {
            op,
            offset,
            result,
            result_type,
            uses: first_use..self.uses.len() as u32,
        });
        Ok(())
    }

    fn define(&mut self, id: Id) -> Result<(), String> {
        let bound = self.words[3];
        if id >= bound {
            return Err(format!(
                "the result %{id} is not below the bound of ids, {bound}"
            ));
        }
        if self.definition(id).is_some() {
            return Err(format!("%{id} is defined twice"));
        }
        let slots = self.definitions.len().max(id as usize + 1);
        self.definitions.resize(slots, 0);
        self.definitions[id as usize] = self.entries.len() as u32 + 1;
        Ok(())
    }

    /// Gives `visit` the kind and the words of each operand of the instruction `words`.
    pub fn walk(
        &self,
        op: Op,
        words: &[u32],
        expected: &mut Expected,
        mut visit: impl FnMut(Kind, Range<usize>),
    ) -> Result<(), String> {
        let fault = |what: String| format!("`Op{op:?}` {what}");
        let form = Set::CORE.form(op as u32);
        expected.start(form.ok_or_else(|| fault("has no grammar".into()))?);
        let mut at = 1;
        while let Some(&word) = words.get(at) {
            let Some(kind) = expected.take() else {
                return Err(fault("has more words than operands".into()));
            };
            let length = match kind {
                Kind::LiteralString => string_words(&words[at..])
                    .ok_or_else(|| fault("has a string with no end".into()))?,
                Kind::LiteralContextDependentNumber => match self.literal_type(op, words[1]) {
                    Some(number) => number.words(),
                    None if op == Op::Switch => 1,
                    None => words.len() - at,
                },
                Kind::IdResult | Kind::IdResultType if word == 0 => {
                    return Err(fault(format!("has 0 as its {}", grammar::noun(kind))));
                }
                _ => 1,
            };
            if at + length > words.len() {
                return Err(fault("ends inside a number".into()));
            }
            if expected
                .follow(kind, word, self.set_before(kind, &words[..at]))
                .is_none()
            {
                return Err(fault(format!(
                    "has the unknown {} {word}",
                    grammar::noun(kind)
                )));
            }
            visit(kind, at..at + length);
            at += length;
        }
        match expected.required() {
            Some(kind) => Err(fault(format!("lacks an operand ({})", grammar::noun(kind)))),
            None => Ok(()),
        }
    }

    /// The set that an operand of `kind` after the words `before` picks an instruction from.
    pub fn set_before(&self, kind: Kind, before: &[u32]) -> Set {
        match (kind, before.last()) {
            (Kind::LiteralExtInstInteger, Some(id)) => *self.sets.get(id).unwrap_or(&Set::UNKNOWN),
            _ => Set::CORE,
        }
    }

    /// The type of the literals in a constant or a switch whose first operand is `first`.
    pub fn literal_type(&self, op: Op, first: Id) -> Option<Number> {
        let first = self.definition(first)?;
        let ty = if op == Op::Switch { first.ty()? } else { first };
        let width = ty.operand(0);
        match ty.op() {
            Op::TypeInt if (1..=64).contains(&width) => {
                let signed = ty.operand(1) != 0;
                Some(Number::Integer { width, signed })
            }
            Op::TypeFloat => Number::float(width, ty.operands().get(1).copied()),
            _ => None,
        }
    }

    /// The header and the instructions.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The number of instructions.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// One more than the highest id that is defined.
    pub fn id_count(&self) -> usize {
        self.definitions.len()
    }

    /// The instruction at `index`, which must be below [`Code::len`].
    pub fn at(&self, index: usize) -> Instruction<'_> {
        Instruction { code: self, index }
    }

    /// The instructions at `indices`.
    pub fn range(&self, indices: Range<usize>) -> impl DoubleEndedIterator<Item = Instruction<'_>> {
        indices.map(|index| self.at(index))
    }

    /// Every instruction.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Instruction<'_>> {
        self.range(0..self.len())
    }

    /// The instruction that defines `id`.
    pub fn definition(&self, id: Id) -> Option<Instruction<'_>> {
        let index = self.definitions.get(id as usize)?.checked_sub(1)?;
        Some(self.at(index as usize))
    }
}

/// The text of the literal string that `words` start with.
pub fn string(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    let bytes: Vec<_> = bytes.take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The number of words in the literal string that `words` start with.
fn string_words(words: &[u32]) -> Option<usize> {
    let last = words
        .iter()
        .position(|word| word.to_le_bytes().contains(&0))?;
    Some(last + 1)
}
