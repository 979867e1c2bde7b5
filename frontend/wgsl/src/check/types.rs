//! Types, each stored once, with their memory layout.

use rustc_hash::FxHashMap;
use shadelog_facts::{Access, Space, Symbol};

pub(crate) use super::scalars::{Scalar, Shape};
use super::textures::TextureKind;
use crate::arena::{Arena, Id, List};
use crate::syntax::ast::{ExprId, Member, Struct, VarId};

pub(crate) type TypeId = Id<Type>;

impl Default for TypeId {
    fn default() -> Self {
        UNKNOWN
    }
}

/// The type of what is ill-formed or has no value. No other type holds it, but for a struct.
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
    /// With its size in bytes.
    Buffer(Length),
    /// A cooperative or subgroup matrix, by its spelling.
    Cooperative(Symbol),
    /// Any other type, by its spelling.
    Opaque(Symbol),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    Runtime,
    /// Set by an override expression with this text.
    Override(Symbol, Extent),
}

/// Two lengths that overrides set are the same only if they are the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    Named(VarId),
    Computed(ExprId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub spelling: Symbol,
    pub kind: TextureKind,
    /// The type of each channel of a texel.
    pub channel: Scalar,
    /// For a storage texture.
    pub access: Option<Access>,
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
    pub fn fields(&self) -> impl ExactSizeIterator<Item = Id<Field>> + use<> {
        self.fields
            .positions()
            .map(|position| Id::new(position.0 as usize))
    }

    pub fn field(&self, position: usize) -> Option<Id<Field>> {
        let first = self.fields().next()?;
        (position < self.fields.len()).then(|| Id::new(first.index() + position))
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

/// What follows from a type's parts, worked out once.
#[derive(Clone, Copy, Default)]
struct Traits {
    layout: Option<Layout>,
    shape: Option<Shape>,
    /// The scalar at the bottom of a scalar, a vector, a matrix or an array; or the float of what
    /// `frexp` or `modf` gives.
    leaf: Option<Scalar>,
    is_constructible: bool,
    /// Whether it is plain data whose size is fixed when the module is created.
    is_element: bool,
}

pub(crate) struct Types {
    pub all: Arena<Type>,
    pub records: Arena<Record>,
    pub fields: Arena<Field>,
    traits: Arena<Type, Traits>,
    ids: FxHashMap<Type, TypeId>,
    by_name: FxHashMap<(Id<Record>, Symbol), Id<Field>>,
    /// The structs that the language declares, by their name and the type of their first member.
    predeclared: FxHashMap<(Symbol, TypeId), TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let (all, records, fields, traits, by_name, predeclared) = Default::default();
        let ids = FxHashMap::with_capacity_and_hasher(48, Default::default());
        let mut types = Self {
            all,
            records,
            fields,
            traits,
            ids,
            by_name,
            predeclared,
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
        self.traits.push(self.traits_of(ty));
        let id = self.all.push(ty);
        self.ids.insert(ty, id);
        id
    }

    fn traits_of(&self, ty: Type) -> Traits {
        let mut traits = match ty {
            Type::Unknown | Type::Scalar(_) | Type::Cooperative(_) => Traits {
                is_constructible: true,
                is_element: true,
                ..Traits::default()
            },
            Type::Vector(_, inner)
            | Type::Matrix(_, inner)
            | Type::Array(inner, Length::Fixed(_)) => self.traits[inner],
            Type::Array(inner, _) => Traits {
                leaf: self.leaf(inner),
                ..Traits::default()
            },
            Type::Atomic(_) => Traits {
                is_element: true,
                ..Traits::default()
            },
            Type::Struct(record) => {
                let record = self.records[record];
                let members = || {
                    record
                        .fields()
                        .map(|field| self.traits[self.fields[field].ty])
                };
                let leaf = members().next().and_then(|first| first.leaf);
                Traits {
                    leaf: leaf.filter(|leaf| leaf.is_float() && record.decl.is_none()),
                    is_constructible: members().all(|member| member.is_constructible),
                    is_element: members().all(|member| member.is_element),
                    ..Traits::default()
                }
            }
            _ => Traits::default(),
        };
        traits.shape = match ty {
            Type::Scalar(scalar) => Some(Shape::scalar(scalar)),
            Type::Vector(rows, _) => traits.shape.map(|inner| Shape { rows, ..inner }),
            Type::Matrix(columns, _) => traits.shape.map(|inner| Shape { columns, ..inner }),
            _ => None,
        };
        traits.leaf = traits.leaf.or(traits.shape.map(|shape| shape.scalar));
        traits.layout = self.lay_out(ty);
        traits
    }

    /// A vector; or with one component, the scalar.
    pub fn vector(&mut self, size: u8, scalar: Scalar) -> TypeId {
        match size {
            1 => scalar.ty(),
            _ => self.intern(Type::Vector(size, scalar.ty())),
        }
    }

    #[inline]
    pub fn shaped(&mut self, shape: Shape) -> TypeId {
        let column = self.vector(shape.rows, shape.scalar);
        match shape.columns {
            1 => column,
            columns => self.intern(Type::Matrix(columns, column)),
        }
    }

    /// A struct that the language declares, made on first use.
    pub fn predeclared(&mut self, name: Symbol, members: &[(Symbol, TypeId)]) -> TypeId {
        let key = (name, members[0].1);
        if let Some(&known) = self.predeclared.get(&key) {
            return known;
        }
        let field = |&(name, ty)| Field {
            name,
            ty,
            decl: None,
            size: None,
            align: None,
            offset: None,
        };
        let ty = self.record(name, None, members.iter().map(field).collect());
        self.predeclared.insert(key, ty);
        ty
    }

    /// Adds a struct, and places its fields.
    pub fn record(&mut self, name: Symbol, decl: Option<Id<Struct>>, fields: Vec<Field>) -> TypeId {
        let (id, first) = (Id::new(self.records.len()), self.fields.len());
        let mut whole = Some(Layout { size: 0, align: 1 });
        for mut field in fields {
            whole = whole.zip(self.layout(field.ty)).and_then(|(so_far, own)| {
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
        self.traits[ty].layout
    }

    fn lay_out(&self, ty: Type) -> Option<Layout> {
        let repeated = |inner: TypeId, count: u32| {
            let inner = self.layout(inner)?;
            Some(Layout {
                size: inner.stride()?.checked_mul(count)?,
                ..inner
            })
        };
        match ty {
            Type::Scalar(scalar) => {
                let size = scalar.size();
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
            Type::Buffer(Length::Fixed(size)) => Some(Layout { size, align: 1 }),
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
        self.traits[ty].leaf
    }

    pub fn shape(&self, ty: TypeId) -> Option<Shape> {
        self.traits[ty].shape
    }

    pub fn scalar(&self, ty: TypeId) -> Option<Scalar> {
        Some(self.shape(ty).filter(|shape| shape.is_scalar())?.scalar)
    }

    pub fn is_integer(&self, ty: TypeId) -> bool {
        (self.scalar(ty)).is_some_and(|scalar| scalar != Scalar::Bool && !scalar.is_float())
    }

    /// Whether its values can be made, copied and passed.
    pub fn is_constructible(&self, ty: TypeId) -> bool {
        self.traits[ty].is_constructible
    }

    /// Whether an array can hold it.
    pub fn is_element(&self, ty: TypeId) -> bool {
        self.traits[ty].is_element
    }

    /// The type of the same shape, with another scalar at the bottom.
    pub fn with_leaf(&mut self, ty: TypeId, leaf: Scalar) -> TypeId {
        self.with_leaf_at(ty, leaf, 0).unwrap_or(UNKNOWN)
    }

    fn with_leaf_at(&mut self, ty: TypeId, scalar: Scalar, depth: u32) -> Option<TypeId> {
        /// WGSL's limit on the nesting of types.
        const DEEPEST: u32 = 255;
        Some(match (self.all[ty], self.shape(ty)) {
            _ if self.leaf(ty).is_none_or(|own| own == scalar) => ty,
            (_, Some(shape)) => self.shaped(Shape { scalar, ..shape }),
            (Type::Array(inner, length), _) if depth < DEEPEST => {
                let inner = self.with_leaf_at(inner, scalar, depth + 1)?;
                self.intern(Type::Array(inner, length))
            }
            (Type::Struct(record), _) => {
                let record = self.records[record];
                let member = |field| {
                    let Field { name, ty, .. } = self.fields[field];
                    let is_float = self.leaf(ty).is_some_and(Scalar::is_float);
                    let leaf = if is_float { scalar } else { scalar.exponent() };
                    (name, self.with_leaf(ty, leaf))
                };
                let members: Vec<_> = record.fields().map(member).collect();
                self.predeclared(record.name, &members)
            }
            _ => return None,
        })
    }

    /// The type that a `let` or `var` takes from a value of this one.
    #[inline]
    pub fn concrete(&mut self, ty: TypeId) -> TypeId {
        match self.leaf(ty) {
            Some(leaf) if leaf.is_abstract() => self.with_leaf(ty, leaf.concrete()),
            _ => ty,
        }
    }

    /// Whether a value converts from one type to the other unasked.
    pub fn converts(&mut self, from: TypeId, to: TypeId) -> bool {
        let leaves = self.leaf(from).zip(self.leaf(to));
        from == to || leaves.is_some_and(|(a, b)| a.converts_to(b) && self.with_leaf(from, b) == to)
    }

    /// The one of the two that the other converts to.
    pub fn common(&mut self, a: TypeId, b: TypeId) -> Option<TypeId> {
        if a == UNKNOWN || b == UNKNOWN {
            Some(UNKNOWN)
        } else if self.converts(a, b) {
            Some(b)
        } else {
            self.converts(b, a).then_some(a)
        }
    }
}
