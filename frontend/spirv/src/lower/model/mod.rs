//! SPIR-V in the model of a program. Blocks and values carry over one by one; the builder puts local
//! variables in SSA form.

mod accesses;
mod blocks;
mod composites;
mod intrinsics;
mod operators;
mod parameters;

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{Expr, Facts, Function, Node, Operator, ScalarKind, TooLarge, Type, Variable};
use shadelog_model::{Builder, Literal, Of, Val};

use super::Memory;
use super::declarations::{Extent, workgroup_sizes};
use crate::code::{Id, Instruction};
use crate::read::Spirv;

/// States the model of `spirv`, whose first instruction is the node `first`. `members` has the node
/// of each struct's first member.
pub fn lower(
    spirv: &Spirv,
    first: Node,
    members: FxHashMap<Id, Node>,
    facts: &mut Facts,
) -> Result<(), TooLarge> {
    let memory = Memory::new(spirv);
    let is_index_type = |ty: &Instruction| ty.operands() == [32, 0];
    let mut model = Model {
        by_value: parameters::passed_by_value(spirv, &memory),
        builder: Builder::new(facts),
        meanings: vec![None; spirv.code.len()],
        inputs: FxHashMap::default(),
        index_type: spirv.all(Op::TypeInt).find(is_index_type),
        spirv,
        first,
        members,
    };
    model.module_scope();
    for function in &spirv.functions {
        if !function.blocks.is_empty() && !model.builder.is_exhausted() {
            model.function(function);
        }
    }
    model.builder.finish()
}

struct Model<'a> {
    spirv: &'a Spirv,
    builder: Builder<'a>,
    first: Node,
    members: FxHashMap<Id, Node>,
    /// By instruction.
    meanings: Vec<Option<Meaning>>,
    /// The inputs that the function under way has read, by the index of their variable.
    inputs: FxHashMap<usize, Val>,
    /// The indices of the pointer parameters that stand for what they point to.
    by_value: FxHashSet<usize>,
    index_type: Option<Instruction<'a>>,
}

/// What the result of an instruction is in the model.
#[derive(Clone, Copy)]
enum Meaning {
    Value(Val),
    /// A pointer to what cannot change, of which the model has only the contents.
    Contents(Val),
}

impl<'a> Model<'a> {
    fn module_scope(&mut self) {
        let spirv = self.spirv;
        for it in spirv.module_scope() {
            if it.is_variable() {
                self.global(it);
            } else if it.is_constant() || it.op() == Op::Undef {
                let value = self.constant(it);
                self.define(it, value);
            } else if it.op() == Op::TypeArray
                && let Some(length) = it.input(1).filter(|length| length.is_specialisable())
            {
                let length = self.value(length);
                self.builder.element_count(Type(self.node(it)), length);
            }
        }
        for (entry, extents) in workgroup_sizes(spirv) {
            for (axis, extent) in (0..).zip(extents) {
                let size = match extent {
                    Some(Extent::Literal(size)) => self.index(size, entry),
                    Some(Extent::Constant(size)) => self.value(size),
                    None => continue,
                };
                self.builder
                    .workgroup_size(Function(self.node(entry)), axis, size);
            }
        }
    }

    fn global(&mut self, it: Instruction<'a>) {
        if it.points_into() == Some(StorageClass::Input) {
            return;
        }
        let variable = Variable(self.node(it));
        let pointer = self.builder.global(variable, self.of(it));
        self.meanings[it.index] = Some(Meaning::Value(pointer));
        if let Some(first) = it.initializer() {
            let first = self.value(first);
            self.builder.initial_value(variable, first);
        }
    }

    fn constant(&mut self, it: Instruction<'a>) -> Val {
        let of = self.of(it);
        let float = || {
            let number = self.spirv.code.literal_type(it.op(), it.result_type())?;
            number.nearest_f32(it.operands())
        };
        let literal = match it.op() {
            Op::ConstantTrue | Op::SpecConstantTrue => Some(Literal::Bool(true)),
            Op::ConstantFalse | Op::SpecConstantFalse => Some(Literal::Bool(false)),
            Op::Constant | Op::SpecConstant => {
                (it.integer().map(Literal::Int)).or_else(|| float().map(Literal::Float))
            }
            Op::ConstantNull => match it.ty().map(Instruction::op) {
                Some(Op::TypeBool) => Some(Literal::Bool(false)),
                Some(Op::TypeInt) => Some(Literal::Int(0)),
                Some(Op::TypeFloat) => Some(Literal::Float(0.0)),
                _ => return self.builder.constant(Operator::Zero, &[], of),
            },
            _ => None,
        };
        let Some(literal) = literal else {
            let (op, operands) = match (it.op(), it.operands()) {
                (Op::SpecConstantOp, [op, rest @ ..]) => (Op::from_u32(*op), rest),
                (op, all) => (Some(op), all),
            };
            let computed = op.and_then(|op| self.computed(it, op, operands));
            return computed.unwrap_or_else(|| self.unknown(it));
        };
        let value = self.builder.literal(literal, of);
        if !it.is_specialisable() {
            return value;
        }
        let overridden = self.builder.constant(Operator::Override, &[value], of);
        self.builder.declared_as(overridden, self.node(it));
        overridden
    }

    /// The result of `op`, if that needs nothing but its `operands`.
    fn computed(&mut self, it: Instruction<'a>, op: Op, operands: &[u32]) -> Option<Val> {
        (self.operator(it, op, operands)).or_else(|| self.composite(it, op, operands))
    }

    fn unknown(&mut self, it: Instruction<'a>) -> Val {
        let inputs = it
            .inputs()
            .filter(|input| input.result_type() != 0 && input.op() != Op::Function);
        let operands = self.values(inputs);
        self.builder.push(Operator::Unknown, &operands, self.of(it))
    }

    fn define(&mut self, it: Instruction, value: Val) {
        self.meanings[it.index] = Some(Meaning::Value(value));
        self.builder.expression(Expr(self.node(it)), value);
    }

    fn meaning(&mut self, it: Instruction<'a>) -> Meaning {
        self.meanings[it.index].unwrap_or_else(|| match it.points_into() {
            Some(StorageClass::Input) if it.is_variable() => Meaning::Contents(self.input(it)),
            _ => Meaning::Value(self.builder.constant(Operator::Unknown, &[], self.of(it))),
        })
    }

    fn value(&mut self, it: Instruction<'a>) -> Val {
        let (Meaning::Value(value) | Meaning::Contents(value)) = self.meaning(it);
        value
    }

    fn values(&mut self, all: impl Iterator<Item = Instruction<'a>>) -> Vec<Val> {
        all.map(|it| self.value(it)).collect()
    }

    /// The literal `position`, which `user` is the first to need.
    fn index(&mut self, position: u32, user: Instruction) -> Val {
        let of = Of {
            kind: ScalarKind::Uint,
            ..self.typed(user, self.index_type)
        };
        self.builder.index(position, of)
    }

    fn node(&self, it: Instruction) -> Node {
        Node(self.first.0 + it.index as u32)
    }

    fn of(&self, it: Instruction) -> Of {
        self.typed(it, it.pointee().or(it.ty()))
    }

    /// For a value of the type `ty` that is made from `source`.
    fn typed(&self, source: Instruction, ty: Option<Instruction>) -> Of {
        let ty = ty.filter(|ty| ty.op() != Op::TypeVoid);
        Of {
            source: self.node(source),
            ty: ty.map(|ty| Type(self.node(ty))),
            kind: scalar_kind(ty),
        }
    }
}

fn scalar_kind(ty: Option<Instruction>) -> ScalarKind {
    let is_shaped = |ty: &Instruction| matches!(ty.op(), Op::TypeVector | Op::TypeMatrix);
    let inner = std::iter::successors(ty, |ty| Some(*ty).filter(is_shaped)?.input(0));
    match inner.take(3).last() {
        Some(ty) if ty.op() == Op::TypeBool => ScalarKind::Bool,
        Some(ty) if ty.op() == Op::TypeFloat => ScalarKind::Float,
        Some(ty) if ty.op() == Op::TypeInt && ty.operand(1) == 0 => ScalarKind::Uint,
        Some(ty) if ty.op() == Op::TypeInt => ScalarKind::Int,
        _ => ScalarKind::None,
    }
}
