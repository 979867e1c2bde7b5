//! The overloads of operators, constructors and built-in functions. `table` lists them in the words
//! that this file defines, `resolve` picks one, and `nearest` explains why none fits.

mod nearest;
mod resolve;
pub(super) mod table;

use shadelog_facts::Space;

use super::textures::TextureKind;
use super::types::Scalar;
pub(super) use resolve::{Bindings, Call, Match};

/// A set of scalar types.
#[derive(Clone, Copy)]
pub(super) struct Scalars(u16);

impl Scalars {
    const fn of(scalars: &[Scalar]) -> Self {
        match scalars {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16).or(Self::of(rest)),
        }
    }

    const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn has(self, scalar: Scalar) -> bool {
        self.0 >> scalar as u16 & 1 == 1
    }

    /// The member that `scalar` converts to at the lowest rank.
    #[inline]
    fn best_for(self, scalar: Scalar, may_stay_abstract: bool) -> Option<Scalar> {
        if !scalar.is_abstract() {
            return self.has(scalar).then_some(scalar);
        }
        let mut targets = scalar.conversions().iter().copied();
        targets.find(|&to| self.has(to) && (may_stay_abstract || !to.is_abstract()))
    }
}

/// A number of components, columns or rows. A letter is the same number throughout an overload.
#[derive(Clone, Copy)]
enum Size {
    N,
    C,
    R,
    K,
    Of(u8),
}

#[derive(Clone, Copy)]
enum Form {
    Single,
    /// A scalar or a `vecN`, alike throughout an overload.
    Either,
    Vector(Size),
    /// Columns and rows.
    Matrix(Size, Size),
    /// As many components as a place in the texture has.
    Coordinates,
}

#[derive(Clone, Copy)]
enum Leaf {
    /// One of the overload's scalars, the same throughout.
    S,
    Is(Scalar),
    /// Any of these, whatever the other arguments are.
    Among(Scalars),
    /// That of the texture's channels.
    Channel,
}

/// The types that a parameter takes.
#[derive(Clone, Copy)]
enum Pattern {
    Numeric(Form, Leaf),
    Texture(&'static [TextureKind], Usage),
    /// A sampler, a struct or an opaque type that the language declares.
    Named(&'static str),
    Pointer(&'static [Space], Pointee),
    /// A cooperative or subgroup matrix.
    Cooperative,
    Any,
}

/// What a function asks of a texture, beyond its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Query,
    /// Channels of `f32`.
    Filter,
    Read,
    Write,
}

#[derive(Clone, Copy)]
enum Pointee {
    RuntimeArray,
    /// A writable `atomic<S>`.
    Atomic,
    /// A writable `atomic<vec2<u32>>`.
    AtomicPair,
    Constructible,
    Buffer,
    Named(&'static str),
    Any,
}

/// The type of a result.
#[derive(Clone, Copy)]
enum Returns {
    Nothing,
    Value(Pattern),
    /// That of the argument at this position.
    Argument(usize),
    /// That in the template list.
    Template,
    /// What the first argument points to.
    Pointee,
    /// A pointer to the type in the template list, into the first argument's memory.
    View,
    /// What a load from the texture gives.
    Texel,
    Dimensions,
    Frexp,
    Modf,
    Exchanged,
    Intersection,
    Positions,
    /// One that an experiment leaves open.
    Unknown,
}

/// How often the last parameter stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Repeat {
    Once,
    /// Once for each column of the matrix that is made.
    Columns,
    /// Once for each of its scalars.
    Elements,
    /// Once or more.
    Freely,
}

type Parameter = (&'static str, Pattern);

pub(super) struct Overload {
    /// What `S` may stand for.
    scalars: Scalars,
    template: Option<Pattern>,
    parameters: &'static [Parameter],
    repeat: Repeat,
    returns: Returns,
}

impl Overload {
    const fn templated(mut self, template: Pattern) -> Self {
        self.template = Some(template);
        self
    }

    const fn repeated(mut self, repeat: Repeat) -> Self {
        self.repeat = repeat;
        self
    }

    fn parameter(&self, position: usize) -> Parameter {
        self.parameters[position.min(self.parameters.len() - 1)]
    }

    pub fn parameter_name(&self, position: usize) -> &'static str {
        self.parameter(position).0
    }

    pub fn has_result(&self) -> bool {
        !matches!(self.returns, Returns::Nothing)
    }

    /// Whether the result points into the memory of the first argument.
    pub fn is_view(&self) -> bool {
        matches!(self.returns, Returns::View)
    }
}
