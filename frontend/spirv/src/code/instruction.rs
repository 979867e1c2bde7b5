//! What an instruction says: its result, its operands, and the kind of thing that it declares.

use std::ops::Range;

use rspirv::spirv::{Op, StorageClass};

use super::{Code, Entry, Id};
use crate::grammar::Set;

/// One instruction of a [`Code`].
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub(super) code: &'a Code,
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
