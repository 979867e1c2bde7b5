//! Types, each stored once, with their memory layout.

use rustc_hash::FxHashMap;
use shadelog_facts::{Access, Space, Symbol};

use crate::arena::{Arena, Id, List};
use crate::syntax::ast::{Member, Struct};

pub(crate) type TypeId = Id<Type>;

impl Default for TypeId {
    fn default() -> Self {
        UNKNOWN
    }
}

/// The type of what is ill-typed or has no value.
pub(crate) const UNKNOWN: TypeId = Id::new(0);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Unknown,
    Scalar(Scalar),
    Vector(u8, TypeId),
    /// The number of columns, and their type.
    Matrix(u8, TypeId),
    Array(TypeId, Length),
    BindingArray(TypeId, Length),
    Atomic(TypeId),
    Pointer(Space, TypeId, Access),
    Struct(Id<Record>),
    Texture(Texture),
    Sampler(Symbol),
    /// Any other type, by its spelling.
    Opaque(Symbol),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    Runtime,
    /// Set by an override expression with this text.
    Override(Symbol),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub spelling: Symbol,
    pub dimensions: u8,
    /// What a load gives.
    pub texel: TypeId,
    /// For a storage texture.
    pub access: Option<Access>,
}

/// In the order in which operands convert: each to a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scalar {
    Bool,
    AbstractInt,
    AbstractFloat,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Each scalar in order, with its name and its size in bytes.
    const ALL: [(Self, &str, u32); 12] = [
        (Self::Bool, "bool", 4),
        (Self::AbstractInt, "abstract-int", 0),
        (Self::AbstractFloat, "abstract-float", 0),
        (Self::I16, "i16", 2),
        (Self::U16, "u16", 2),
        (Self::I32, "i32", 4),
        (Self::U32, "u32", 4),
        (Self::I64, "i64", 8),
        (Self::U64, "u64", 8),
        (Self::F16, "f16", 2),
        (Self::F32, "f32", 4),
        (Self::F64, "f64", 8),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .find(|(_, known, _)| *known == name)
            .map(|(scalar, ..)| *scalar)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn ty(self) -> TypeId {
        Id::new(1 + self as usize)
    }

    pub fn is_float(self) -> bool {
        self == Self::AbstractFloat || self >= Self::F16
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64)
    }

    pub fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::I32,
            Self::AbstractFloat => Self::F32,
            other => other,
        }
    }
}

/// A struct: the module's own, or one that a built-in function returns.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub name: Symbol,
    pub decl: Option<Id<Struct>>,
    /// Fields are contiguous, so a position is a field's index.
    fields: List<Field>,
    layout: Option<Layout>,
}

impl Record {
    pub fn fields(&self) -> impl Iterator<Item = Id<Field>> + use<> {
        self.fields
            .positions()
            .map(|position| Id::new(position.0 as usize))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: Symbol,
    pub ty: TypeId,
    pub decl: Option<Id<Member>>,
    /// As `@size` and `@align` set them; a size is then filled in.
    pub size: Option<u32>,
    pub align: Option<u32>,
    pub offset: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: u32,
    pub align: u32,
}

impl Layout {
    /// The distance between such values in an array.
    pub fn stride(self) -> Option<u32> {
        self.size.checked_next_multiple_of(self.align)
    }
}

pub(crate) struct Types {
    pub all: Arena<Type>,
    pub records: Arena<Record>,
    pub fields: Arena<Field>,
    layouts: Arena<Type, Option<Layout>>,
    /// The scalar at the bottom of each scalar, vector, matrix and array.
    leaves: Arena<Type, Option<Scalar>>,
    ids: FxHashMap<Type, TypeId>,
    by_name: FxHashMap<(Id<Record>, Symbol), Id<Field>>,
}

impl Default for Types {
    fn default() -> Self {
        let (all, records, fields, layouts, leaves, by_name) = Default::default();
        let ids = FxHashMap::with_capacity_and_hasher(48, Default::default());
        let mut types = Self {
            all,
            records,
            fields,
            layouts,
            leaves,
            ids,
            by_name,
        };
        types.intern(Type::Unknown);
        for (scalar, ..) in Scalar::ALL {
            types.intern(Type::Scalar(scalar));
        }
        types
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        self.layouts.push(self.lay_out(ty));
        self.leaves.push(match ty {
            Type::Scalar(scalar) => Some(scalar),
            Type::Vector(_, inner) | Type::Matrix(_, inner) | Type::Array(inner, _) => {
                self.leaves[inner]
            }
            _ => None,
        });
        let id = self.all.push(ty);
        self.ids.insert(ty, id);
        id
    }

    pub fn vector(&mut self, size: u8, scalar: Scalar) -> TypeId {
        self.intern(Type::Vector(size, scalar.ty()))
    }

    /// Adds a struct, and places its fields.
    pub fn record(&mut self, name: Symbol, decl: Option<Id<Struct>>, fields: Vec<Field>) -> TypeId {
        let (id, first) = (Id::new(self.records.len()), self.fields.len());
        let mut whole = Some(Layout { size: 0, align: 1 });
        for mut field in fields {
            whole = whole.zip(self.layouts[field.ty]).and_then(|(so_far, own)| {
                let align = field.align.unwrap_or(own.align);
                field.offset = so_far.size.checked_next_multiple_of(align);
                let size = field
                    .offset?
                    .checked_add(*field.size.get_or_insert(own.size))?;
                Some(Layout {
                    size,
                    align: so_far.align.max(align),
                })
            });
            self.by_name
                .insert((id, field.name), self.fields.push(field));
        }
        let layout = whole.and_then(|whole| {
            Some(Layout {
                size: whole.stride()?,
                ..whole
            })
        });
        self.records.push(Record {
            name,
            decl,
            fields: List::new(first, self.fields.len()),
            layout,
        });
        self.intern(Type::Struct(id))
    }

    /// The field `name` of a struct, with its position.
    pub fn field(&self, record: Id<Record>, name: Symbol) -> Option<(usize, Field)> {
        let id = *self.by_name.get(&(record, name))?;
        Some((
            id.index() - self.records[record].fields().next()?.index(),
            self.fields[id],
        ))
    }

    pub fn layout(&self, ty: TypeId) -> Option<Layout> {
        self.layouts[ty]
    }

    fn lay_out(&self, ty: Type) -> Option<Layout> {
        let repeated = |inner: TypeId, count: u32| {
            let inner = self.layouts[inner]?;
            Some(Layout {
                size: inner.stride()?.checked_mul(count)?,
                ..inner
            })
        };
        match ty {
            Type::Scalar(scalar) => {
                let size = Scalar::ALL[scalar as usize].2;
                (size > 0).then_some(Layout { size, align: size })
            }
            Type::Vector(size, inner) => {
                let all = repeated(inner, size.into())?;
                Some(Layout {
                    align: all.size.checked_next_power_of_two()?,
                    ..all
                })
            }
            Type::Matrix(columns, inner) => repeated(inner, columns.into()),
            Type::Array(inner, Length::Fixed(count)) => repeated(inner, count),
            Type::Array(inner, Length::Runtime) | Type::Atomic(inner) => repeated(inner, 1),
            Type::Struct(record) => self.records[record].layout,
            _ => None,
        }
    }

    /// What indexing a value of this type gives; or what an atomic or a pointer holds.
    pub fn element(&self, ty: TypeId) -> Option<TypeId> {
        match self.all[ty] {
            Type::Vector(_, inner)
            | Type::Matrix(_, inner)
            | Type::Array(inner, _)
            | Type::BindingArray(inner, _)
            | Type::Atomic(inner)
            | Type::Pointer(_, inner, _) => Some(inner),
            _ => None,
        }
    }

    pub fn leaf(&self, ty: TypeId) -> Option<Scalar> {
        self.leaves[ty]
    }

    /// The type of the same shape, with another scalar at the bottom.
    pub fn with_leaf(&mut self, ty: TypeId, leaf: Scalar) -> TypeId {
        /// WGSL's limit on the nesting of types.
        const DEEPEST: usize = 255;
        if self.leaves[ty].is_none_or(|own| own == leaf) {
            return ty;
        }
        let layers = std::iter::successors(Some(ty), |&outer| self.element(outer));
        let layers: Vec<_> = layers.take(DEEPEST + 2).collect();
        if layers.len() > DEEPEST + 1 {
            return UNKNOWN;
        }
        layers
            .iter()
            .rev()
            .skip(1)
            .fold(leaf.ty(), |inner, &layer| {
                self.intern(match self.all[layer] {
                    Type::Vector(size, _) => Type::Vector(size, inner),
                    Type::Matrix(columns, _) => Type::Matrix(columns, inner),
                    Type::Array(_, length) => Type::Array(inner, length),
                    other => other,
                })
            })
    }

    /// The type that a `let` or `var` takes from a value of this one.
    pub fn concrete(&mut self, ty: TypeId) -> TypeId {
        match self.leaves[ty] {
            Some(leaf) => self.with_leaf(ty, leaf.concrete()),
            None => ty,
        }
    }

    /// The type of an operation on both, part by part: a scalar spreads over the other's shape.
    pub fn common(&mut self, a: TypeId, b: TypeId) -> TypeId {
        let Some((of_a, of_b)) = self.leaves[a].zip(self.leaves[b]).filter(|_| a != b) else {
            return a;
        };
        self.with_leaf(if a == of_a.ty() { b } else { a }, of_a.max(of_b))
    }
}
