//! Facts about types.

use shadelog_facts::{self as facts, Fixed, TypeKind};

use super::Writer;
use crate::arena::Id;
use crate::check::types::{Length, Record, Scalar, Type, TypeId, UNKNOWN};

/// An inner name longer than this is left out, or arrays of arrays would have quadratic names.
const LONGEST_NAME: usize = 200;

impl Writer<'_> {
    /// Writes the types, and returns their names.
    pub(super) fn types(&mut self) -> Vec<String> {
        let types = &self.program.types;
        let mut names = Vec::with_capacity(types.all.len());
        for (id, &ty) in types.all.iter() {
            let (kind, name) = self.spell(ty, &names);
            let symbol = self.facts.symbol(&name);
            names.push(name);
            if id != UNKNOWN {
                self.facts.r#type(self.nodes.ty(id), kind, symbol);
                self.structure(id, ty);
            }
        }
        names
    }

    pub(super) fn type_of(&mut self, node: impl Into<facts::Node>, ty: TypeId) {
        if ty != UNKNOWN {
            self.facts.type_of(node, self.nodes.ty(ty));
        }
    }

    fn spell(&self, ty: Type, names: &[String]) -> (TypeKind, String) {
        let types = &self.program.types;
        let text = |symbol| self.facts.symbols().text(symbol).to_owned();
        let of = |inner: TypeId| {
            Some(&*names[inner.index()])
                .filter(|name| name.len() <= LONGEST_NAME)
                .unwrap_or("…")
        };
        let array = |word: &str, inner, length| match length {
            Length::Fixed(count) => format!("{word}<{}, {count}>", of(inner)),
            Length::Override(count, _) => format!("{word}<{}, {}>", of(inner), text(count)),
            Length::Runtime => format!("{word}<{}>", of(inner)),
        };
        match ty {
            Type::Unknown => (TypeKind::Other, "?".to_owned()),
            Type::Scalar(scalar) => (scalar_kind(scalar), scalar.name().to_owned()),
            Type::Vector(size, inner) => (TypeKind::Vector, format!("vec{size}<{}>", of(inner))),
            Type::Matrix(columns, column) => (
                TypeKind::Matrix,
                format!("mat{columns}x{}", of(column).trim_start_matches("vec")),
            ),
            Type::Array(inner, length) => (TypeKind::Array, array("array", inner, length)),
            Type::BindingArray(inner, length) => (
                TypeKind::BindingArray,
                array("binding_array", inner, length),
            ),
            Type::Atomic(inner) => (TypeKind::Atomic, format!("atomic<{}>", of(inner))),
            Type::Pointer(space, inner, access) => (
                TypeKind::Pointer,
                format!("ptr<{}, {}, {}>", space.word(), of(inner), access.word()),
            ),
            Type::Struct(record) => (TypeKind::Struct, text(types.records[record].name)),
            Type::Texture(texture) if texture.access.is_some() => {
                (TypeKind::StorageTexture, text(texture.spelling))
            }
            Type::Texture(texture) => (TypeKind::Texture, text(texture.spelling)),
            Type::Sampler(name) => (TypeKind::Sampler, text(name)),
            Type::Buffer(Length::Runtime) => (TypeKind::Other, "buffer".to_owned()),
            Type::Buffer(Length::Fixed(size)) => (TypeKind::Other, format!("buffer<{size}>")),
            Type::Buffer(Length::Override(size, _)) => {
                (TypeKind::Other, format!("buffer<{}>", text(size)))
            }
            Type::Opaque(name) | Type::Cooperative(name) => (TypeKind::Other, text(name)),
        }
    }

    fn structure(&mut self, id: TypeId, ty: Type) {
        let (types, node) = (&self.program.types, self.nodes.ty(id));
        match types.layout(id) {
            Some(layout) => match (layout.size.try_into(), layout.align.try_into()) {
                (Ok(size), Ok(align)) => self.facts.type_layout(node, size, align),
                _ => self.facts.huge_type(node, (layout.size >> 30) as i32),
            },
            None if self.has_sized_parts(ty) => self.facts.huge_type(node, 4),
            None => {}
        }
        if let Some(element) = types.element(id).filter(|&element| element != UNKNOWN) {
            self.facts.element_type(node, self.nodes.ty(element));
        }
        if let Type::Array(element, _) = ty
            && let Some(stride) = types
                .layout(element)
                .and_then(|layout| layout.stride()?.try_into().ok())
        {
            self.facts.array_stride(node, stride);
        }
        match ty {
            Type::Vector(count, _) | Type::Matrix(count, _) => {
                self.facts.element_count(node, count.into())
            }
            Type::Array(_, Length::Fixed(count)) | Type::BindingArray(_, Length::Fixed(count)) => {
                self.facts.element_count(node, count as i32);
            }
            Type::Array(_, Length::Runtime) => self.facts.runtime_sized(node),
            Type::Buffer(Length::Fixed(_)) => self.facts.buffer_type(node, Fixed::Const),
            Type::Buffer(Length::Override(..)) => self.facts.buffer_type(node, Fixed::Override),
            Type::Buffer(Length::Runtime) => self.facts.buffer_type(node, Fixed::Runtime),
            Type::Pointer(space, _, access) => self.facts.pointer_type(node, space, access),
            Type::Texture(texture) => texture
                .access
                .into_iter()
                .for_each(|a| self.facts.storage_texture(node, a)),
            Type::Struct(record) => self.members(node, record),
            _ => {}
        }
    }

    /// Whether all that the layout of `ty` follows from is known.
    fn has_sized_parts(&self, ty: Type) -> bool {
        let types = &self.program.types;
        let is_sized = |part| types.layout(part).is_some();
        match ty {
            Type::Array(element, Length::Fixed(_)) => is_sized(element),
            Type::Struct(record) => {
                let mut fields = types.records[record].fields().map(|id| types.fields[id]);
                fields.all(|field| is_sized(field.ty) && field.align != Some(0))
            }
            _ => false,
        }
    }

    fn members(&mut self, owner: facts::Type, record: Id<Record>) {
        let types = &self.program.types;
        for (position, id) in (0..).zip(types.records[record].fields()) {
            let (field, node) = (types.fields[id], self.nodes.field(id));
            self.facts.member(owner, position, node, field.name);
            self.facts.name(node, field.name);
            self.type_of(node, field.ty);
            if let [Some(offset), Some(size)] =
                [field.offset, field.size].map(|n| n?.try_into().ok())
            {
                self.facts.member_layout(node, offset, size);
            }
            if let Some(member) = field.decl {
                let member = self.program.ast.members[member];
                self.written_type(node, Some(member.ty));
                self.interface(node.into(), member.attributes);
            }
        }
    }
}

fn scalar_kind(scalar: Scalar) -> TypeKind {
    match scalar {
        Scalar::Bool => TypeKind::Bool,
        _ if scalar.is_float() => TypeKind::Float,
        _ if scalar.is_unsigned() => TypeKind::Uint,
        _ => TypeKind::Int,
    }
}
