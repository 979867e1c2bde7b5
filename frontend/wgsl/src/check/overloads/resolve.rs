//! Picks the overload that fits some arguments.

use shadelog_facts::Access;

use super::{Form, Leaf, Overload, Pattern, Pointee, Repeat, Returns, Size, Usage};
use crate::check::Checker;
use crate::check::types::{Length, Scalar, Shape, Texture, Type, TypeId, UNKNOWN};

/// What the letters of an overload stand for, as far as the arguments have shown.
#[derive(Clone, Copy, Default)]
pub(in crate::check) struct Bindings {
    /// `N`, `C`, `R` and `K`.
    sizes: [Option<u8>; 4],
    pub(super) scalar: Option<Scalar>,
    pub(super) texture: Option<Texture>,
}

/// A use of an operator, a constructor or a built-in function.
pub(in crate::check) struct Call<'a> {
    pub overloads: &'static [Overload],
    pub template: Option<TypeId>,
    pub arguments: &'a [TypeId],
    /// What the name of a constructor fixes.
    pub given: Bindings,
    /// Whether it is evaluated when the module is created, so that it may compute with abstract numbers.
    pub is_const: bool,
}

/// An overload that fits, with `S` settled.
#[derive(Clone, Copy)]
pub(in crate::check) struct Match {
    pub overload: &'static Overload,
    pub(super) bindings: Bindings,
    pub(super) is_const: bool,
}

/// How far an argument is from its parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Miss {
    Scalar,
    Shape,
    Kind,
}

impl Bindings {
    /// For the constructor of a matrix with these columns and rows, or of a type with this scalar.
    pub fn given(matrix: Option<(u8, u8)>, scalar: Option<Scalar>) -> Self {
        let (columns, rows) = matrix.unzip();
        Self {
            sizes: [None, columns, rows, None],
            scalar,
            texture: None,
        }
    }

    fn slot(&mut self, size: Size) -> Result<&mut Option<u8>, u8> {
        Ok(&mut self.sizes[match size {
            Size::N => 0,
            Size::C => 1,
            Size::R => 2,
            Size::K => 3,
            Size::Of(fixed) => return Err(fixed),
        }])
    }

    /// What `size` stands for. A letter that is still free takes the value `offered`.
    pub(super) fn size(&mut self, size: Size, offered: u8) -> u8 {
        self.slot(size)
            .map_or_else(|fixed| fixed, |slot| *slot.get_or_insert(offered))
    }

    /// The columns and rows of `form`, with free letters taken from the shape `offered` where it has
    /// that form.
    #[inline]
    pub(super) fn extent(&mut self, form: Form, offered: Shape) -> (u8, u8) {
        let several = |count: u8| if count > 1 { count } else { 3 };
        match form {
            Form::Single => (1, 1),
            Form::Either => (1, self.size(Size::N, offered.rows)),
            Form::Vector(size) => (1, several(self.size(size, several(offered.rows)))),
            Form::Matrix(columns, rows) => (
                self.size(columns, several(offered.columns)),
                self.size(rows, several(offered.rows)),
            ),
            Form::Coordinates => {
                let known = self.texture.map(|texture| texture.kind.coordinates());
                (1, known.unwrap_or(offered.rows))
            }
        }
    }

    /// Lets `S` take in `scalar`, if the overload allows the type that both convert to.
    #[inline]
    fn widen(&mut self, overload: &Overload, scalar: Scalar) -> bool {
        let common = self.scalar.map_or(Some(scalar), |own| own.common(scalar));
        let fits = common.filter(|&common| overload.scalars.best_for(common, true).is_some());
        self.scalar = fits.or(self.scalar);
        fits.is_some()
    }
}

impl Overload {
    /// The number of arguments that it takes; of several, that nearest to `given`.
    pub(super) fn arity(&self, mut bindings: Bindings, given: usize) -> usize {
        let mut size = |size| usize::from(bindings.size(size, 1));
        match self.repeat {
            Repeat::Once => self.parameters.len(),
            Repeat::Columns => size(Size::C),
            Repeat::Elements => size(Size::C) * size(Size::R),
            Repeat::Freely => given.max(self.parameters.len()),
        }
    }
}

impl Match {
    /// The scalar that the argument at `position`, whose own is `scalar`, converts to.
    pub fn target(&self, position: usize, scalar: Scalar) -> Scalar {
        match self.overload.parameter(position).1 {
            Pattern::Numeric(_, leaf) => self.leaf(leaf, scalar),
            _ => None,
        }
        .unwrap_or(scalar.concrete())
    }

    pub(super) fn leaf(&self, leaf: Leaf, offered: Scalar) -> Option<Scalar> {
        match leaf {
            Leaf::S => self.bindings.scalar,
            Leaf::Is(scalar) => Some(scalar),
            Leaf::Among(scalars) => scalars.best_for(offered, self.is_const),
            Leaf::Channel => self.bindings.texture.map(|texture| texture.channel),
        }
    }

    /// What `S` stands for.
    pub fn scalar(&self) -> Option<Scalar> {
        self.bindings.scalar
    }
}

impl Checker<'_> {
    #[inline]
    pub(in crate::check) fn resolve_overload(&self, call: &Call) -> Option<Match> {
        let count = call.arguments.len();
        call.overloads.iter().find_map(|overload| {
            let mut bindings = call.given;
            if overload.arity(bindings, count) != count {
                return None;
            }
            self.bind_template(overload, call, &mut bindings).ok()?;
            for (position, &ty) in call.arguments.iter().enumerate() {
                let pattern = overload.parameter(position).1;
                self.bind_type(overload, pattern, ty, &mut bindings).ok()?;
            }
            if let Some(scalar) = bindings.scalar {
                bindings.scalar = Some(overload.scalars.best_for(scalar, call.is_const)?);
            }
            Some(Match {
                overload,
                bindings,
                is_const: call.is_const,
            })
        })
    }

    #[inline]
    pub(super) fn bind_template(
        &self,
        overload: &Overload,
        call: &Call,
        bindings: &mut Bindings,
    ) -> Result<(), Miss> {
        match (overload.template, call.template) {
            (None, None) => Ok(()),
            (Some(pattern), Some(ty)) => self.bind_type(overload, pattern, ty, bindings),
            _ => Err(Miss::Kind),
        }
    }

    /// Matches one argument. What it shows of the letters is kept even where it does not fit.
    #[inline]
    pub(super) fn bind_type(
        &self,
        overload: &Overload,
        pattern: Pattern,
        ty: TypeId,
        bindings: &mut Bindings,
    ) -> Result<(), Miss> {
        let Pattern::Numeric(form, leaf) = pattern else {
            return self.bind_handle(overload, pattern, ty, bindings);
        };
        let shape = self.out.types.shape(ty).ok_or(Miss::Kind)?;
        if (shape.columns > 1) != matches!(form, Form::Matrix(..)) {
            return Err(Miss::Kind);
        }
        let has_form = bindings.extent(form, shape) == (shape.columns, shape.rows);
        let has_scalar = match leaf {
            Leaf::S => bindings.widen(overload, shape.scalar),
            Leaf::Is(scalar) => shape.scalar.converts_to(scalar),
            Leaf::Among(scalars) => scalars.best_for(shape.scalar, true).is_some(),
            Leaf::Channel => (bindings.texture).is_none_or(|t| shape.scalar.converts_to(t.channel)),
        };
        match (has_form, has_scalar) {
            (true, true) => Ok(()),
            (true, false) => Err(Miss::Scalar),
            (false, _) => Err(Miss::Shape),
        }
    }

    fn bind_handle(
        &self,
        overload: &Overload,
        pattern: Pattern,
        ty: TypeId,
        bindings: &mut Bindings,
    ) -> Result<(), Miss> {
        let types = &self.out.types;
        let fits = match (pattern, types.all[ty]) {
            (Pattern::Any, _) | (Pattern::Cooperative, Type::Cooperative(_)) => true,
            (Pattern::Named(name), _) => self.is_named(ty, name),
            (Pattern::Texture(kinds, usage), Type::Texture(texture))
                if kinds.contains(&texture.kind) =>
            {
                bindings.texture = Some(texture);
                let is_usable = match usage {
                    Usage::Query => true,
                    Usage::Filter => texture.channel == Scalar::F32,
                    Usage::Read => texture.access != Some(Access::Write),
                    Usage::Write => texture.access != Some(Access::Read),
                };
                return is_usable.then_some(()).ok_or(Miss::Shape);
            }
            (Pattern::Pointer(spaces, pointee), Type::Pointer(space, inner, access)) => {
                let held = match types.all[inner] {
                    Type::Atomic(held) if access == Access::ReadWrite => types.shape(held),
                    _ => None,
                };
                spaces.contains(&space)
                    && match (pointee, types.all[inner]) {
                        (Pointee::Any, _)
                        | (Pointee::Buffer, Type::Buffer(_))
                        | (Pointee::RuntimeArray, Type::Array(_, Length::Runtime)) => true,
                        (Pointee::Atomic, _) => held.is_some_and(|held| {
                            held.is_scalar() && bindings.widen(overload, held.scalar)
                        }),
                        (Pointee::AtomicPair, _) => held.is_some_and(|held| !held.is_scalar()),
                        (Pointee::Constructible, _) => types.is_constructible(inner),
                        (Pointee::Named(name), _) => self.is_named(inner, name),
                        _ => false,
                    }
            }
            // Without its `&`, an atomic still shows what the other arguments should be.
            (Pattern::Pointer(_, Pointee::Atomic), Type::Atomic(held)) => {
                types
                    .leaf(held)
                    .map(|scalar| bindings.widen(overload, scalar));
                false
            }
            _ => false,
        };
        fits.then_some(()).ok_or(Miss::Kind)
    }

    /// Whether `ty` is the predeclared type `name`, with any template list.
    fn is_named(&self, ty: TypeId, name: &str) -> bool {
        let types = &self.out.types;
        let own = match types.all[ty] {
            Type::Sampler(own) | Type::Opaque(own) => own,
            Type::Struct(record) if types.records[record].decl.is_none() => {
                types.records[record].name
            }
            _ => return false,
        };
        self.name(own).split('<').next() == Some(name)
    }

    /// The type of the result, or [`UNKNOWN`] if there is none.
    #[inline]
    pub(in crate::check) fn result_type(&mut self, found: &Match, call: &Call) -> TypeId {
        let types = &mut self.out.types;
        let Returns::Value(Pattern::Numeric(form, leaf)) = found.overload.returns else {
            return self.special_result(found, call).unwrap_or(UNKNOWN);
        };
        found.leaf(leaf, Scalar::Bool).map_or(UNKNOWN, |scalar| {
            let (columns, rows) = { found.bindings }.extent(form, Shape::scalar(scalar));
            types.shaped(Shape {
                columns,
                rows,
                scalar,
            })
        })
    }

    fn special_result(&mut self, found: &Match, call: &Call) -> Option<TypeId> {
        let (types, first) = (&mut self.out.types, call.arguments.first().copied());
        Some(match found.overload.returns {
            Returns::Nothing | Returns::Unknown | Returns::Value(_) => return None,
            Returns::Argument(position) => call.arguments[position],
            Returns::Template => call.template?,
            Returns::Pointee => types.element(first?)?,
            Returns::View => {
                let Type::Pointer(space, _, access) = types.all[first?] else {
                    return None;
                };
                types.intern(Type::Pointer(space, call.template?, access))
            }
            Returns::Texel => match found.bindings.texture? {
                texture if texture.kind.is_depth() => Scalar::F32.ty(),
                texture => types.vector(4, texture.channel),
            },
            Returns::Dimensions => {
                types.vector(found.bindings.texture?.kind.dimensions(), Scalar::U32)
            }
            Returns::Frexp => {
                let fraction = types.with_leaf(first?, found.scalar()?);
                let exponent = types.with_leaf(first?, found.scalar()?.exponent());
                self.builtin_struct("__frexp_result", &[("fract", fraction), ("exp", exponent)])
            }
            Returns::Modf => {
                let part = types.with_leaf(first?, found.scalar()?);
                self.builtin_struct("__modf_result", &[("fract", part), ("whole", part)])
            }
            Returns::Exchanged => {
                let fields = [
                    ("old_value", found.scalar()?.ty()),
                    ("exchanged", Scalar::Bool.ty()),
                ];
                self.builtin_struct("__atomic_compare_exchange_result", &fields)
            }
            Returns::Intersection => self.ray_intersection(),
            Returns::Positions => {
                let corner = types.vector(3, Scalar::F32);
                types.intern(Type::Array(corner, Length::Fixed(3)))
            }
        })
    }
}
