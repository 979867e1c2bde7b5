//! The words of a module, indexed by instruction and by id.

use std::ops::Range;

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;

use crate::grammar::number::Number;
use crate::grammar::{self, Expected, Kind, Set};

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

/// One instruction of a [`Code`].
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    code: &'a Code,
    /// Its place among the instructions.
    pub index: usize,
}

impl<'a> Instruction<'a> {
    fn entry(self) -> &'a Entry {
        &self.code.entries[self.index]
    }

    pub fn op(self) -> Op {
        self.entry().op
    }

    /// The offset of its first word in the module.
    pub fn offset(self) -> usize {
        self.entry().offset as usize
    }

    /// The id that it defines, or 0.
    pub fn result(self) -> Id {
        self.entry().result
    }

    /// The id of its result's type, or 0.
    pub fn result_type(self) -> Id {
        self.entry().result_type
    }

    /// The declaration of its result's type.
    pub fn ty(self) -> Option<Self> {
        self.code.definition(self.result_type())
    }

    /// All its words, the opcode's included.
    pub fn words(self) -> &'a [u32] {
        let words = &self.code.words[self.offset()..];
        &words[..words[0] as usize >> 16]
    }

    /// The words after the result.
    pub fn operands(self) -> &'a [u32] {
        let skipped = usize::from(self.result() != 0) + usize::from(self.result_type() != 0);
        &self.words()[1 + skipped..]
    }

    /// One of [`Instruction::operands`], or 0 if there are too few.
    pub fn operand(self, position: usize) -> u32 {
        self.operands().get(position).copied().unwrap_or(0)
    }

    /// The instruction that defines an operand.
    pub fn input(self, position: usize) -> Option<Self> {
        self.code.definition(self.operand(position))
    }

    /// The places in [`Instruction::words`] of the ids that it uses, its result type apart.
    pub fn use_positions(self) -> impl Iterator<Item = usize> + 'a {
        let Range { start, end } = self.entry().uses;
        let offsets = self.code.uses[start as usize..end as usize].iter();
        offsets.map(move |&offset| offset as usize - self.offset())
    }

    /// The ids that it uses, its result type apart.
    pub fn uses(self) -> impl Iterator<Item = Id> + 'a {
        let words = self.words();
        self.use_positions().map(|position| words[position])
    }

    /// The ids that it uses, its result type first.
    pub fn all_uses(self) -> impl Iterator<Item = Id> + 'a {
        let result_type = Some(self.result_type()).filter(|&id| id != 0);
        result_type.into_iter().chain(self.uses())
    }

    /// The definitions of [`Instruction::uses`], where there are any.
    pub fn inputs(self) -> impl Iterator<Item = Self> + 'a {
        self.uses().filter_map(|id| self.code.definition(id))
    }

    /// The set that the instruction belongs to, and its number there.
    pub fn set(self) -> (Set, u32) {
        if !matches!(self.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
            return (Set::CORE, self.op() as u32);
        }
        let set = self.code.sets.get(&self.operand(0));
        (*set.unwrap_or(&Set::UNKNOWN), self.operand(1))
    }

    /// The value of an integer constant; for a specialisation constant, its default.
    pub fn integer(self) -> Option<i128> {
        let number = self.code.literal_type(self.op(), self.result_type())?;
        match self.op() {
            Op::Constant | Op::SpecConstant => number.integer(self.operands()),
            Op::ConstantNull => number.integer(&[]),
            _ => None,
        }
    }

    /// The storage class of a value that is a pointer.
    pub fn points_into(self) -> Option<StorageClass> {
        StorageClass::from_u32(self.ty().filter(|ty| ty.is_pointer_type())?.operand(0))
    }

    /// The type that a value which is a pointer points to.
    pub fn pointee(self) -> Option<Self> {
        self.ty().filter(|ty| ty.op() == Op::TypePointer)?.input(1)
    }

    /// The type that `index` picks from a composite type. Only a struct needs a constant.
    pub fn part(self, index: Option<u32>) -> Option<Self> {
        match self.op() {
            Op::TypeStruct => self.input(index? as usize),
            _ => self.input(0).filter(|_| !self.is_pointer_type()),
        }
    }

    pub fn is_pointer_type(self) -> bool {
        matches!(self.op(), Op::TypePointer | Op::TypeUntypedPointerKHR)
    }

    /// Whether it declares a type. rspirv's own list lacks those of some vendors.
    pub fn is_type(self) -> bool {
        let named_so = || {
            Set::CORE
                .form(self.op() as u32)
                .is_some_and(|f| f.name().starts_with("Type"))
        };
        self.result() != 0 && self.result_type() == 0 && (self.op().is_type() || named_so())
    }

    pub fn is_constant(self) -> bool {
        self.result() != 0 && self.op().is_constant()
    }

    pub fn is_variable(self) -> bool {
        matches!(self.op(), Op::Variable | Op::UntypedVariableKHR)
    }

    /// Whether it is a constant that a pipeline can change, or is computed from such.
    pub fn is_specialisable(self) -> bool {
        use Op::*;
        matches!(
            self.op(),
            SpecConstantTrue
                | SpecConstantFalse
                | SpecConstant
                | SpecConstantComposite
                | SpecConstantOp
                | SpecConstantCompositeReplicateEXT
        )
    }

    /// The first value of a variable.
    pub fn initializer(self) -> Option<Self> {
        self.input(if self.op() == Op::Variable { 1 } else { 2 })
    }

    /// Whether it changes nothing that the module computes: names, lines, decorations and the like.
    pub fn is_inert(self) -> bool {
        let op = self.op();
        op == Op::Nop || op.is_debug() || op.is_annotation() || self.set().0.is_inert()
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
