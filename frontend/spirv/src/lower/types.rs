//! Types, as users' rules see them.

use rspirv::spirv::{Decoration, Op, StorageClass};
use shadelog_facts::{Access, Member, Relation, Type, TypeKind};

use super::Lowering;
use super::layouts::{Layout, Layouts, Slot};
use super::memory;
use crate::code::Instruction;
use crate::show::Extra;
use crate::vocabulary;

impl Lowering<'_> {
    pub(super) fn types(&mut self) {
        let mut layouts = Layouts::default();
        let wants_layouts =
            [Relation::TypeLayout, Relation::MemberLayout].map(|it| self.facts.wants(it));
        for ty in self.spirv.module_scope().filter(|i| i.is_type()) {
            let t = Type(self.node(ty));
            if self.facts.wants(Relation::Type) {
                let name = self.facts.symbol(&self.spirv.describe(ty));
                self.facts.r#type(t, kind(ty), name);
            }
            self.name(ty);
            if wants_layouts.contains(&true) {
                layouts.add(self.spirv, ty);
            }
            if let Some(&Layout { size, align }) = layouts.types.get(&ty.result()) {
                self.facts.type_layout(t, size as i32, align as i32);
            }
            let element = match ty.op() {
                Op::TypePointer => ty.input(1),
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => {
                    ty.input(0)
                }
                _ => None,
            };
            if let Some(element) = element {
                self.facts.element_type(t, Type(self.node(element)));
            }
            if let Some(count) = self.element_count(ty) {
                self.facts.element_count(t, count);
            }
            if let Some(stride) = self
                .spirv
                .decorated(ty.result(), None, Decoration::ArrayStride)
            {
                self.facts.array_stride(t, stride as i32);
            }
            match ty.op() {
                Op::TypeRuntimeArray => self.facts.runtime_sized(t),
                Op::TypeFunction => self.facts.signature_type(t),
                Op::TypeStruct => self.members(
                    ty,
                    &layouts.members.remove(&ty.result()).unwrap_or_default(),
                ),
                _ if ty.is_pointer_type() => {
                    if let Some(class) = StorageClass::from_u32(ty.operand(0)) {
                        let class = memory::modern_class(self.spirv, class, element);
                        let access = memory::class_access(class);
                        self.facts.pointer_type(t, vocabulary::space(class), access);
                    }
                }
                // What may be done to an image is said of its variables, not of its type.
                _ if kind(ty) == TypeKind::StorageTexture => {
                    self.facts.storage_texture(t, Access::ReadWrite);
                }
                _ => {}
            }
        }
    }

    fn element_count(&self, ty: Instruction) -> Option<i32> {
        match ty.op() {
            Op::TypeVector | Op::TypeMatrix => ty.operand(1).try_into().ok(),
            Op::TypeArray => {
                let length = ty.input(1).filter(|length| !length.is_specialisable())?;
                length.integer()?.try_into().ok()
            }
            _ => None,
        }
    }

    fn members(&mut self, ty: Instruction, slots: &[Slot]) {
        let (t, id) = (Type(self.node(ty)), ty.result());
        for position in 0..ty.operands().len() as u32 {
            let m = Member(
                self.places
                    .add_extra(self.facts, Extra::Member(id, position)),
            );
            let name = self.spirv.name(id, Some(position));
            let symbol = self.facts.symbol(name.as_deref().unwrap_or_default());
            self.facts.member(t, position as i32, m, symbol);
            if name.is_some() {
                self.facts.name(m, symbol);
            }
            if let Some(inner) = ty.input(position as usize) {
                self.facts.type_of(m, Type(self.node(inner)));
            }
            if let Some(&Slot { offset, size }) = slots.get(position as usize) {
                self.facts.member_layout(m, offset as i32, size as i32);
            }
            self.interface(m.0, id, Some(position));
        }
    }
}

fn kind(ty: Instruction) -> TypeKind {
    match ty.op() {
        Op::TypeBool => TypeKind::Bool,
        Op::TypeInt if ty.operand(1) == 0 => TypeKind::Uint,
        Op::TypeInt => TypeKind::Int,
        Op::TypeFloat => TypeKind::Float,
        Op::TypeVector => TypeKind::Vector,
        Op::TypeMatrix => TypeKind::Matrix,
        Op::TypeArray | Op::TypeRuntimeArray => match ty.input(0).map(Instruction::op) {
            Some(Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage) => TypeKind::BindingArray,
            _ => TypeKind::Array,
        },
        Op::TypeStruct => TypeKind::Struct,
        Op::TypeImage if ty.operand(5) == 2 => TypeKind::StorageTexture,
        Op::TypeImage | Op::TypeSampledImage => TypeKind::Texture,
        Op::TypeSampler => TypeKind::Sampler,
        _ if ty.is_pointer_type() => TypeKind::Pointer,
        _ => TypeKind::Other,
    }
}
