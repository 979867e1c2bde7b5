//! Types, their members and their layout.

use naga::proc::TypeResolution;
use naga::{ArraySize, Handle, ImageClass, Scalar, ScalarKind, TypeInner, VectorSize};
use rustc_hash::FxHashMap;
use shadelog_facts::{Member, Relation, Symbol, Type, TypeKind};

use super::Lowering;
use crate::handles::Holder;
use crate::index::{Arena, members};
use crate::listing::Extra;
use crate::spelling;

/// A type that is spelled longer than this goes by its handle in the names of others.
const MAX_SPELLING: usize = 200;

#[derive(Default)]
pub(super) struct Types {
    /// What is known of the module's types so far, which come in order.
    known: Vec<Known>,
    /// The id of each type but structs. naga leaves many types of expressions out of its arena.
    pub(super) ids: FxHashMap<TypeInner, Type>,
    /// The name of each member, by struct and position.
    pub(super) member_names: FxHashMap<(Handle<naga::Type>, i32), Symbol>,
}

struct Known {
    spelling: String,
    layout: Option<Layout>,
    /// Whether all the types within it exist and come before it.
    is_sound: bool,
    is_abstract: bool,
}

#[derive(Clone, Copy)]
struct Layout {
    size: i32,
    align: i32,
}

impl Types {
    pub(super) fn is_sound(&self, ty: Handle<naga::Type>) -> bool {
        self.known
            .get(ty.index())
            .is_some_and(|known| known.is_sound)
    }

    pub(super) fn is_abstract(&self, ty: Handle<naga::Type>) -> bool {
        self.known
            .get(ty.index())
            .is_some_and(|known| known.is_abstract)
    }

    fn spell(&self, inner: &TypeInner, module: &naga::Module) -> String {
        let base = |ty: Handle<_>| match self.known.get(ty.index()) {
            Some(known) if known.spelling.len() <= MAX_SPELLING => known.spelling.clone(),
            _ => format!("types{ty:?}"),
        };
        let length = |value| {
            let name = module
                .overrides
                .try_get(value)
                .ok()
                .and_then(|o| o.name.as_ref());
            name.filter(|name| name.len() <= MAX_SPELLING)
                .map_or_else(|| format!("overrides{value:?}"), String::clone)
        };
        spelling::ty(inner, base, length)
    }

    fn layout_of(&self, ty: Handle<naga::Type>) -> Option<Layout> {
        self.known.get(ty.index())?.layout
    }

    /// naga's own `Layouter` gives up on a whole module for one bad type, and panics on others.
    fn layout(&self, inner: &TypeInner) -> Option<Layout> {
        let vector = |size: VectorSize, scalar: Scalar| {
            let (length, width) = (size as u32, u32::from(scalar.width));
            (length * width, length.next_power_of_two() * width)
        };
        let (size, align) = match *inner {
            TypeInner::Scalar(Scalar::BOOL) => (4, 4),
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => {
                (scalar.width.into(), scalar.width.into())
            }
            TypeInner::Vector {
                size,
                scalar: Scalar::BOOL,
            } => vector(size, Scalar::U32),
            TypeInner::Vector { size, scalar } => vector(size, scalar),
            TypeInner::Matrix {
                columns,
                rows,
                scalar,
            } => {
                let (_, align) = vector(rows, scalar);
                (columns as u32 * align, align)
            }
            TypeInner::Array { base, size, stride } => {
                let count = match size {
                    ArraySize::Constant(count) => count.get(),
                    ArraySize::Dynamic => 1,
                    ArraySize::Pending(_) => return None,
                };
                (
                    count.checked_mul(stride)?,
                    self.layout_of(base)?.align as u32,
                )
            }
            TypeInner::Struct { ref members, span } => {
                let widest = |align: i32, member: &naga::StructMember| {
                    Some(align.max(self.layout_of(member.ty)?.align))
                };
                (span, members.iter().try_fold(1, widest)? as u32)
            }
            _ => return None,
        };
        Some(Layout {
            size: size.try_into().ok()?,
            align: align as i32,
        })
    }
}

impl Lowering<'_> {
    pub(super) fn types(&mut self) {
        let (index, module) = (self.index, self.module);
        let types = || index.types.iter().map(Type).zip(module.types.iter());
        for (id, (handle, ty)) in types() {
            let known = &self.types.known;
            let mut within = ty
                .handles()
                .into_iter()
                .filter(|held| held.arena == Arena::Types);
            let is_sound = within.all(|held| {
                known
                    .get(held.index as usize)
                    .is_some_and(|known| known.is_sound)
            });
            let is_abstract = match ty.inner {
                TypeInner::Array { base, .. } => self.types.is_abstract(base),
                ref inner => inner.is_abstract(&self.module.types),
            };
            let spelling = if let TypeInner::Struct { .. } = ty.inner {
                ty.name
                    .clone()
                    .unwrap_or_else(|| format!("types{handle:?}"))
            } else {
                self.types.ids.entry(ty.inner.clone()).or_insert(id);
                self.types.spell(&ty.inner, self.module)
            };
            let layout = self.types.layout(&ty.inner);
            self.types.known.push(Known {
                spelling,
                layout,
                is_sound,
                is_abstract,
            });
        }
        for (id, (handle, ty)) in types() {
            let Known {
                ref spelling,
                layout,
                ..
            } = self.types.known[handle.index()];
            self.describe_type(id, &ty.inner, &spelling.clone(), layout);
            self.name(id.0, ty.name.as_deref());
            self.members(id, handle, &ty.inner);
        }
    }

    /// The id of a type of the module.
    pub(super) fn type_id(&self, ty: Handle<naga::Type>) -> Option<Type> {
        self.index.types.get(ty.index()).map(Type)
    }

    /// The id of an expression's type.
    pub(super) fn resolved_id(&mut self, ty: &TypeResolution) -> Option<Type> {
        match ty {
            TypeResolution::Handle(ty) => self.type_id(*ty),
            TypeResolution::Value(inner) => Some(self.id_of(inner)),
        }
    }

    fn id_of(&mut self, inner: &TypeInner) -> Type {
        if let Some(&id) = self.types.ids.get(inner) {
            return id;
        }
        let spelling = self.types.spell(inner, self.module);
        let id = Type(self.extra(Extra::Unlisted(spelling.clone())));
        self.types.ids.insert(inner.clone(), id);
        self.describe_type(id, inner, &spelling, self.types.layout(inner));
        id
    }

    fn describe_type(
        &mut self,
        id: Type,
        inner: &TypeInner,
        spelling: &str,
        layout: Option<Layout>,
    ) {
        if self.facts.wants(Relation::Type) {
            let spelling = self.facts.symbol(spelling);
            self.facts.r#type(id, kind(inner), spelling);
        }
        if let Some(Layout { size, align }) = layout {
            self.facts.type_layout(id, size, align);
        }
        if let Some(element) = element(inner).and_then(|element| self.resolved_id(&element)) {
            self.facts.element_type(id, element);
        }
        match *inner {
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => {
                self.facts.element_count(id, size as i32)
            }
            TypeInner::Array { size, .. } | TypeInner::BindingArray { size, .. } => match size {
                ArraySize::Constant(count) => self.facts.element_count(id, count.get() as i32),
                ArraySize::Dynamic => self.facts.runtime_sized(id),
                ArraySize::Pending(_) => {}
            },
            TypeInner::Pointer { space, .. } | TypeInner::ValuePointer { space, .. } => {
                let (space, access) = spelling::space(space);
                self.facts.pointer_type(id, space, access);
            }
            TypeInner::Image {
                class: ImageClass::Storage { access, .. },
                ..
            } => {
                self.facts.storage_texture(id, spelling::access(access));
            }
            _ => {}
        }
        if let TypeInner::Array { stride, .. } = *inner {
            self.facts.array_stride(id, stride as i32);
        }
    }

    fn members(&mut self, id: Type, handle: Handle<naga::Type>, inner: &TypeInner) {
        let nodes = self.index.members[handle.index()].iter();
        for (position, (node, member)) in (0..).zip(nodes.zip(members(inner))) {
            let name = self.name(node, member.name.as_deref());
            self.facts.member(id, position, Member(node), name);
            self.types.member_names.insert((handle, position), name);
            self.typed(node, member.ty);
            self.interface(node, member.binding.as_ref());
            if let Some(layout) = self.types.layout_of(member.ty) {
                self.facts
                    .member_layout(Member(node), member.offset as i32, layout.size);
            }
        }
    }
}

fn kind(inner: &TypeInner) -> TypeKind {
    match inner {
        TypeInner::Scalar(scalar) => match scalar.kind {
            ScalarKind::Bool => TypeKind::Bool,
            ScalarKind::Sint | ScalarKind::AbstractInt => TypeKind::Int,
            ScalarKind::Uint => TypeKind::Uint,
            ScalarKind::Float | ScalarKind::AbstractFloat => TypeKind::Float,
        },
        TypeInner::Vector { .. } => TypeKind::Vector,
        TypeInner::Matrix { .. } => TypeKind::Matrix,
        TypeInner::Atomic(_) => TypeKind::Atomic,
        TypeInner::Pointer { .. } | TypeInner::ValuePointer { .. } => TypeKind::Pointer,
        TypeInner::Array { .. } => TypeKind::Array,
        TypeInner::Struct { .. } => TypeKind::Struct,
        TypeInner::Image {
            class: ImageClass::Storage { .. },
            ..
        } => TypeKind::StorageTexture,
        TypeInner::Image { .. } => TypeKind::Texture,
        TypeInner::Sampler { .. } => TypeKind::Sampler,
        TypeInner::BindingArray { .. } => TypeKind::BindingArray,
        TypeInner::CooperativeMatrix { .. }
        | TypeInner::AccelerationStructure { .. }
        | TypeInner::RayQuery { .. }
        | TypeInner::HitObject => TypeKind::Other,
    }
}

fn element(inner: &TypeInner) -> Option<TypeResolution> {
    Some(match *inner {
        TypeInner::Vector { scalar, .. } | TypeInner::Atomic(scalar) => {
            TypeResolution::Value(TypeInner::Scalar(scalar))
        }
        TypeInner::Matrix { rows, scalar, .. } => {
            TypeResolution::Value(scalar.to_inner_vector(rows))
        }
        TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
            TypeResolution::Handle(base)
        }
        _ => return inner.pointer_base_type(),
    })
}
