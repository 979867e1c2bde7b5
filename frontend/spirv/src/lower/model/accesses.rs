//! Variables, pointers, accesses to memory and barriers.

use rspirv::spirv::{Decoration, MemorySemantics, Op, Scope};
use shadelog_facts::{Access, BarrierScope, Expr, Node, Operator, ScalarKind, Space, Variable};
use shadelog_model::{Literal, Of, Val};

use super::{Meaning, Model};
use crate::code::Instruction;
use crate::vocabulary;

impl<'a> Model<'a> {
    pub(super) fn local(&mut self, it: Instruction<'a>) {
        let (source, of) = (self.node(it), self.of(it));
        let pointer = self.builder.local(Variable(source), of);
        self.meanings[it.index] = Some(Meaning::Value(pointer));
        let first = match it.initializer() {
            Some(first) => self.value(first),
            None => self.builder.constant(Operator::Undefined, &[], of),
        };
        // A null is what a variable of WGSL gets if it has no initializer.
        match it
            .initializer()
            .is_none_or(|first| first.op() == Op::ConstantNull)
        {
            true => self.builder.declare(pointer, first, source),
            false => self.builder.store(pointer, first, source),
        };
    }

    /// What an `Input` variable holds. Each member of a block is an input of its own.
    pub(super) fn input(&mut self, variable: Instruction<'a>) -> Val {
        if let Some(&known) = self.inputs.get(&variable.index) {
            return known;
        }
        let (spirv, of) = (self.spirv, self.of(variable));
        let builtin = |id, member| {
            let word = spirv.decorated(id, member, Decoration::BuiltIn)?;
            Some(vocabulary::builtin_value(word))
        };
        let block = variable
            .pointee()
            .and_then(|ty| Some((ty, *self.members.get(&ty.result())?)));
        let value = match block {
            Some((ty, first)) => {
                let members = Vec::from_iter((0..ty.operands().len() as u32).map(|position| {
                    let (member, name) = (
                        Node(first.0 + position),
                        builtin(ty.result(), Some(position)),
                    );
                    let of = self.typed(variable, ty.input(position as usize));
                    self.builder.input(member, name.as_deref(), of)
                }));
                self.builder.on_entry(Operator::Construct, &members, of)
            }
            None => self
                .builder
                .input(of.source, builtin(variable.result(), None).as_deref(), of),
        };
        self.inputs.insert(variable.index, value);
        value
    }

    /// What is behind `pointer` now.
    pub(super) fn contents(&mut self, pointer: Instruction<'a>, of: Of) -> Val {
        match self.meaning(pointer) {
            Meaning::Contents(value) => value,
            Meaning::Value(pointer) => self.builder.load(pointer, of),
        }
    }

    /// Lowers `it` if it makes a pointer or goes through one, or orders such accesses.
    pub(super) fn access(&mut self, it: Instruction<'a>) -> Option<()> {
        let (source, first) = (self.node(it), it.input(0)?);
        let value = match it.op() {
            Op::AccessChain | Op::InBoundsAccessChain => return self.chain(it, first),
            Op::CopyObject => {
                self.meanings[it.index] = Some(self.meaning(first));
                let value = self.value(first);
                self.builder.expression(Expr(source), value);
                return Some(());
            }
            Op::Load => self.contents(first, self.typed(it, it.ty())),
            Op::Store => {
                let (pointer, value) = (self.value(first), self.value(it.input(1)?));
                self.builder.store(pointer, value, source)
            }
            Op::CopyMemory => {
                let value = self.contents(it.input(1)?, self.typed(it, first.pointee()));
                let pointer = self.value(first);
                self.builder.store(pointer, value, source)
            }
            Op::ArrayLength => {
                let (block, member) = (self.value(first), self.index(it.operand(1), it));
                let of = self.typed(it, first.pointee()?.part(Some(it.operand(1))));
                let array = self.builder.push(Operator::Member, &[block, member], of);
                self.builder.intrinsic("arrayLength", &[array], self.of(it))
            }
            Op::ControlBarrier => self.barrier(it, waiting(first), it.input(2)?),
            Op::MemoryBarrier => self.barrier(it, BarrierScope::Invocation, it.input(1)?),
            _ => self.atomic(it)?,
        };
        self.define(it, value);
        Some(())
    }

    fn chain(&mut self, it: Instruction<'a>, base: Instruction<'a>) -> Option<()> {
        let (mut ty, mut meaning) = (base.pointee()?, self.meaning(base));
        for position in 1..it.operands().len() {
            let index = it.input(position)?;
            let step = match ty.op() {
                Op::TypeStruct => Operator::Member,
                Op::TypeVector => Operator::Component,
                _ => Operator::Element,
            };
            ty = ty.part(index.integer().map(|index| index as u32))?;
            let (index, of) = (self.value(index), self.typed(it, Some(ty)));
            meaning = match meaning {
                Meaning::Value(outer) => {
                    Meaning::Value(self.builder.push(step, &[outer, index], of))
                }
                Meaning::Contents(whole) => {
                    Meaning::Contents(self.builder.push(Operator::Extract, &[whole, index], of))
                }
            };
        }
        self.meanings[it.index] = Some(meaning);
        let value = self.value(it);
        self.builder.expression(Expr(self.node(it)), value);
        Some(())
    }

    fn barrier(&mut self, it: Instruction, scope: BarrierScope, semantics: Instruction) -> Val {
        let semantics =
            MemorySemantics::from_bits_truncate(semantics.integer().unwrap_or(0) as u32);
        let spaces = [
            (MemorySemantics::WORKGROUP_MEMORY, Space::Workgroup),
            (MemorySemantics::UNIFORM_MEMORY, Space::Storage),
            (MemorySemantics::IMAGE_MEMORY, Space::Handle),
        ];
        let ordered = spaces
            .into_iter()
            .filter(|&(bit, _)| semantics.contains(bit));
        let ordered = Vec::from_iter(ordered.map(|(_, space)| space));
        self.builder.barrier(scope, &ordered, self.node(it))
    }

    fn atomic(&mut self, it: Instruction<'a>) -> Option<Val> {
        use Op::*;
        // The operands after the pointer's scope and semantics, in WGSL's order.
        let (name, positions): (_, &[usize]) = match it.op() {
            AtomicLoad => ("atomicLoad", &[]),
            AtomicStore => ("atomicStore", &[3]),
            AtomicExchange => ("atomicExchange", &[3]),
            AtomicCompareExchange | AtomicCompareExchangeWeak => {
                ("atomicCompareExchangeWeak", &[5, 4])
            }
            AtomicIIncrement => ("atomicAdd", &[]),
            AtomicIDecrement => ("atomicSub", &[]),
            AtomicIAdd | AtomicFAddEXT => ("atomicAdd", &[3]),
            AtomicISub => ("atomicSub", &[3]),
            AtomicSMin | AtomicUMin | AtomicFMinEXT => ("atomicMin", &[3]),
            AtomicSMax | AtomicUMax | AtomicFMaxEXT => ("atomicMax", &[3]),
            AtomicAnd => ("atomicAnd", &[3]),
            AtomicOr => ("atomicOr", &[3]),
            AtomicXor => ("atomicXor", &[3]),
            _ => return None,
        };
        let stored = self.typed(it, it.input(0)?.pointee());
        let given = [0].iter().chain(positions).filter_map(|&at| it.input(at));
        let mut operands = self.values(given);
        if matches!(it.op(), AtomicIIncrement | AtomicIDecrement) {
            operands.push(self.builder.literal(Literal::Int(1), stored));
        }
        let (access, kind) = match it.op() {
            AtomicLoad => (Access::Read, stored.kind),
            AtomicStore => (Access::Write, stored.kind),
            AtomicSMin | AtomicSMax => (Access::ReadWrite, ScalarKind::Int),
            AtomicUMin | AtomicUMax => (Access::ReadWrite, ScalarKind::Uint),
            _ => (Access::ReadWrite, stored.kind),
        };
        Some(self.builder.atomic(
            name,
            access,
            &operands,
            Of {
                kind,
                ..self.of(it)
            },
        ))
    }
}

/// The invocations that wait at a barrier whose execution scope is the constant `scope`.
fn waiting(scope: Instruction) -> BarrierScope {
    match scope
        .integer()
        .and_then(|word| Scope::from_u32(word as u32))
    {
        Some(Scope::Invocation) => BarrierScope::Invocation,
        Some(Scope::Subgroup) => BarrierScope::Subgroup,
        Some(Scope::Device | Scope::CrossDevice | Scope::QueueFamily) => BarrierScope::Device,
        _ => BarrierScope::Workgroup,
    }
}
