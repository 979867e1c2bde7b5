//! Where each pointer leads, and what each instruction does through it.

use rspirv::spirv::{Decoration, GlslStd450Op, Op, StorageClass};
use rustc_hash::FxHashMap;
use shadelog_facts::{Access, Stage};

use super::parts::Parts;
use crate::code::{Id, Instruction};
use crate::grammar::Set;
use crate::read::Spirv;
use crate::vocabulary;

/// The arrays that are looked through for the block inside.
const ARRAY_DEPTH: usize = 8;

pub struct Memory {
    /// By instruction.
    views: Vec<View>,
    pub parts: Parts,
    has_task_stage: bool,
}

/// What is known of the memory behind a pointer, or of an image loaded from one.
#[derive(Clone, Copy, Default)]
pub struct View {
    /// The index of the variable or parameter that the pointer starts from.
    pub root: Option<u32>,
    /// The first of the root's parts that it points into, and how many those are.
    pub parts: (u8, u8),
    /// Whether it points to all that those hold.
    pub whole: bool,
    pub class: Option<StorageClass>,
    pub marks: Marks,
}

/// The decorations met on the way to a place.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    read_only: bool,
    pub flat: bool,
    pub builtin: Option<u32>,
}

impl Marks {
    fn of(spirv: &Spirv, id: Id, member: Option<u32>) -> Self {
        Self {
            read_only: spirv
                .decoration(id, member, Decoration::NonWritable)
                .is_some(),
            flat: spirv.decoration(id, member, Decoration::Flat).is_some(),
            builtin: spirv.decorated(id, member, Decoration::BuiltIn),
        }
    }

    /// What all members of a struct have in common.
    fn of_members(spirv: &Spirv, ty: Instruction) -> Self {
        let members =
            (0..ty.operands().len() as u32).map(|m| Self::of(spirv, ty.result(), Some(m)));
        let common = members.reduce(|a, b| Self {
            read_only: a.read_only && b.read_only,
            flat: a.flat && b.flat,
            builtin: None,
        });
        common.unwrap_or_default()
    }

    fn add(&mut self, other: Self) {
        self.read_only |= other.read_only;
        self.flat |= other.flat;
        self.builtin = other.builtin.or(self.builtin);
    }
}

impl Memory {
    pub fn new(spirv: &Spirv) -> Self {
        let is_task = |entry: Instruction| vocabulary::stage(entry.operand(0)) == Stage::Task;
        let mut memory = Self {
            views: vec![View::default(); spirv.code.len()],
            parts: Parts::new(spirv),
            has_task_stage: spirv.all(Op::EntryPoint).any(is_task),
        };
        let mut blocks = FxHashMap::default();
        for instruction in spirv.code.iter() {
            memory.views[instruction.index] = memory.derive(spirv, instruction, &mut blocks);
        }
        memory
    }

    pub fn view(&self, pointer: Instruction) -> View {
        self.views[pointer.index]
    }

    /// Whether the module may change the memory behind `pointer`.
    pub fn access(&self, pointer: Instruction) -> Access {
        let view = self.view(pointer);
        match view.class {
            _ if view.marks.read_only => Access::Read,
            Some(StorageClass::TaskPayloadWorkgroupEXT) if !self.has_task_stage => Access::Read,
            Some(class) => class_access(class),
            None => Access::ReadWrite,
        }
    }

    /// Whether the image that was loaded as `image` is declared not to be written.
    pub fn is_read_only(&self, image: Instruction) -> bool {
        self.view(image).marks.read_only
    }

    /// Makes `view`, which is that of the operand at `position`, the view of `chain`.
    fn narrow(&self, view: &mut View, chain: Instruction, position: usize) {
        let (first, count) = view.parts;
        let base = chain.input(position).and_then(Instruction::pointee);
        let is_plain = matches!(chain.op(), Op::AccessChain | Op::InBoundsAccessChain);
        if is_plain && view.whole && self.parts.count(base) == count.into() {
            let index = |at| Some(chain.input(at)?.integer()? as u32);
            let (parts, whole) = self
                .parts
                .select(base, (1..chain.operands().len()).map(index));
            (view.parts, view.whole) = ((first + parts.start as u8, parts.len() as u8), whole);
        } else {
            view.whole &= chain.operands().len() == position + 1;
        }
    }

    fn derive(&self, spirv: &Spirv, it: Instruction, blocks: &mut FxHashMap<Id, Marks>) -> View {
        let base = |position| {
            it.input(position)
                .map(|base| self.view(base))
                .unwrap_or_default()
        };
        let mut view = match it.op() {
            Op::Variable | Op::UntypedVariableKHR | Op::FunctionParameter => {
                let mut marks = Marks::of(spirv, it.result(), None);
                if let Some(block) = block(it.pointee()) {
                    let members = || Marks::of_members(spirv, block);
                    marks.add(*blocks.entry(block.result()).or_insert_with(members));
                }
                let (root, whole, class) = (Some(it.index as u32), true, None);
                View {
                    root,
                    parts: (0, self.parts.count(it.pointee()) as u8),
                    whole,
                    class,
                    marks,
                }
            }
            Op::CopyObject => base(0),
            Op::Load if base(0).class == Some(StorageClass::UniformConstant) => base(0),
            op => base_position(op).map_or_else(View::default, |position| {
                let mut view = base(position);
                self.narrow(&mut view, it, position);
                mark_members(spirv, it, &mut view.marks);
                view
            }),
        };
        let own = || Some(modern_class(spirv, it.points_into()?, it.pointee()));
        view.class = view.class.or_else(own);
        view
    }
}

/// Adds the decorations of the members that an access chain passes.
fn mark_members(spirv: &Spirv, chain: Instruction, marks: &mut Marks) -> Option<()> {
    let first_index = match chain.op() {
        Op::AccessChain | Op::InBoundsAccessChain => 1,
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => 2,
        _ => return None,
    };
    let mut ty = chain.input(0)?.pointee()?;
    for position in first_index..chain.operands().len() {
        let index = chain.input(position)?.integer().map(|index| index as u32);
        if ty.op() == Op::TypeStruct {
            marks.add(Marks::of(spirv, ty.result(), Some(index?)));
        }
        ty = ty.part(index)?;
    }
    Some(())
}

/// The operand that an instruction makes a new pointer from.
fn base_position(op: Op) -> Option<usize> {
    use Op::*;
    match op {
        AccessChain
        | InBoundsAccessChain
        | PtrAccessChain
        | InBoundsPtrAccessChain
        | ImageTexelPointer
        | RawAccessChainNV
        | PtrCastToGeneric
        | GenericCastToPtr => Some(0),
        UntypedAccessChainKHR
        | UntypedInBoundsAccessChainKHR
        | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR => Some(1),
        _ => None,
    }
}

/// The struct that `ty` is, or is an array of.
fn block(ty: Option<Instruction>) -> Option<Instruction> {
    let is_array = |ty: &Instruction| matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray);
    let inner = std::iter::successors(ty, |ty| Some(*ty).filter(is_array)?.input(0));
    inner.take(ARRAY_DEPTH).find(|ty| ty.op() == Op::TypeStruct)
}

/// Before SPIR-V 1.3, a storage buffer was a `Uniform` variable whose type says `BufferBlock`.
pub fn modern_class(
    spirv: &Spirv,
    class: StorageClass,
    pointee: Option<Instruction>,
) -> StorageClass {
    let marked = || spirv.decoration(block(pointee)?.result(), None, Decoration::BufferBlock);
    match class {
        StorageClass::Uniform if marked().is_some() => StorageClass::StorageBuffer,
        _ => class,
    }
}

pub fn class_access(class: StorageClass) -> Access {
    use StorageClass::*;
    match class {
        Uniform | UniformConstant | PushConstant | Input | ShaderRecordBufferKHR => Access::Read,
        _ => Access::ReadWrite,
    }
}

/// What an instruction does to the memory behind a pointer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Read,
    Write,
    /// May read it, and may write it.
    Update,
}

/// The pointers that `it` goes through. An instruction that is not known here may do anything.
pub fn effects(it: Instruction<'_>) -> impl Iterator<Item = (Instruction<'_>, Effect)> {
    use Effect::*;
    use Op::*;
    let (set, number) = it.set();
    let writes_part = [GlslStd450Op::Modf as u32, GlslStd450Op::Frexp as u32].contains(&number);
    // The effect on the first operand, and on the others.
    let (first, rest) = match it.op() {
        Load | AtomicLoad | CooperativeMatrixLoadKHR | CooperativeMatrixLoadNV => {
            (Some(Read), None)
        }
        Store | AtomicStore => (Some(Write), None),
        CopyMemory => (Some(Write), Some(Read)),
        ExtInst if set == Set::GLSL => (None, Some(if writes_part { Write } else { Read })),
        op if base_position(op).is_some() || op.is_control_flow() => (None, None),
        _ if it.is_variable() || it.is_constant() || it.is_inert() => (None, None),
        EntryPoint
        | ArrayLength
        | UntypedArrayLengthKHR
        | CopyObject
        | Bitcast
        | ConvertPtrToU
        | Select
        | CompositeConstruct
        | CompositeInsert
        | PtrEqual
        | PtrNotEqual
        | PtrDiff => (None, None),
        _ => (Some(Update), Some(Update)),
    };
    let inputs = it.inputs().take(if rest.is_some() {
        usize::MAX
    } else {
        first.map_or(0, |_| 1)
    });
    inputs.enumerate().filter_map(move |(position, pointer)| {
        pointer.points_into().filter(|_| pointer.op() != Function)?;
        Some((pointer, if position == 0 { first? } else { rest? }))
    })
}
