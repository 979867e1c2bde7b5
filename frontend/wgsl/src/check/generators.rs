//! Written types, and the words that may stand in a template list.

use shadelog_facts::{Access, Counted, Purpose, Space, Symbol};

use super::misfit::{Asker, Misfit};
use super::names::Resolved;
use super::program::{Class, Meaning};
use super::textures::{self, Takes, TextureKind};
use super::types::{Extent, Length, Scalar, Texture, Type, TypeId, UNKNOWN};
use super::{Checked, Checker, Stop};
use crate::arena::List;
use crate::fault::{Fault, excerpt};
use crate::syntax::ast::{Expr, ExprId, ExprKind};

/// A predeclared name that takes a template list.
#[derive(Clone, Copy)]
pub(super) enum Generator {
    Vector(u8),
    /// Columns and rows.
    Matrix(u8, u8),
    Array,
    BindingArray,
    Atomic,
    Pointer,
    Texture(TextureKind),
    Buffer,
    Cooperative,
    Opaque,
}

impl Generator {
    /// The fewest and the most template arguments, and a list to show.
    fn arity(self) -> (usize, usize, &'static str) {
        match self {
            Self::Vector(_) | Self::Matrix(..) => (1, 1, "f32"),
            Self::Array => (1, 2, "u32, 4"),
            Self::BindingArray => (1, 2, "texture_2d<f32>, 4"),
            Self::Atomic => (1, 1, "u32"),
            Self::Pointer => (2, 3, "function, u32"),
            Self::Texture(kind) => match kind.takes() {
                Takes::Nothing => (0, 0, ""),
                Takes::SampledType => (1, 1, "f32"),
                Takes::FormatAndAccess => (2, 2, "rgba8unorm, write"),
            },
            Self::Buffer | Self::Opaque => (0, 1, ""),
            Self::Cooperative => (2, 3, ""),
        }
    }
}

impl Checker<'_> {
    /// The type that `id` names.
    pub(super) fn ty(&mut self, id: ExprId) -> TypeId {
        let (resolved, template) = self.resolve(id);
        self.specified(id, resolved, template)
    }

    /// The type that `id` names, where its name stands for `resolved`.
    pub(super) fn specified(
        &mut self,
        id: ExprId,
        resolved: Resolved,
        template: List<Expr>,
    ) -> TypeId {
        let ty = match resolved {
            Resolved::Type(ty) if self.count_template(id, template, 0, 0) => Some(ty),
            Resolved::Type(_) => None,
            Resolved::Generator(name, generator) => {
                let generate = |this: &mut Self| {
                    // A length is needed for the type, even where no value is.
                    this.cx.is_unevaluated = false;
                    this.generate(id, name, generator, template)
                };
                self.deeper(id, generate).flatten()
            }
            _ => {
                self.misused(id, resolved, "a type");
                None
            }
        };
        match ty.filter(|&ty| ty != UNKNOWN) {
            Some(ty) => {
                self.out.specifiers.push((id, ty));
                self.out.exprs[id].ty = ty;
                ty
            }
            None => {
                self.mark_incomplete();
                if !template.is_empty() {
                    self.doubt_names(self.out.ast.exprs[id].span);
                }
                UNKNOWN
            }
        }
    }

    /// Whether the name `id` has from `fewest` to `most` template arguments.
    #[inline]
    pub(super) fn count_template(
        &mut self,
        id: ExprId,
        template: List<Expr>,
        fewest: usize,
        most: usize,
    ) -> bool {
        let fits = (fewest..=most).contains(&template.len());
        if !fits {
            let name = self.out.text(id).split('<').next().unwrap_or_default();
            self.out.misfits.push(Misfit::Count {
                at: Asker::Expr(id),
                name: excerpt(name),
                counted: Counted::TemplateArguments,
                given: template.len(),
                wanted: (fewest, most),
            });
        }
        fits
    }

    fn generate(
        &mut self,
        id: ExprId,
        name: Symbol,
        generator: Generator,
        template: List<Expr>,
    ) -> Option<TypeId> {
        let (fewest, most, example) = generator.arity();
        let is_handle = matches!(generator, Generator::Texture(_) | Generator::Cooperative);
        if template.len() < fewest && !is_handle {
            let name = self.name(name);
            let message = format!("expected a type in `<…>`, as in `{name}<{example}>`");
            self.report(Fault::new(self.out.ast.exprs[id].span, message));
            return None;
        }
        self.count_template(id, template, fewest, most)
            .then_some(())?;
        let [first, second, third] = [0, 1, 2].map(|n| self.out.ast.nth(template, n));
        let ty = match generator {
            Generator::Vector(size) => {
                let is_scalar = |this: &Self, ty| matches!(this.out.types.all[ty], Type::Scalar(_));
                Type::Vector(size, self.inner(id, first?, "a scalar type", is_scalar)?)
            }
            Generator::Matrix(columns, rows) => {
                let is_float =
                    |this: &Self, ty| this.out.types.scalar(ty).is_some_and(Scalar::is_float);
                let scalar = self.inner(id, first?, "`f32` or `f16`", is_float)?;
                Type::Matrix(columns, self.out.types.intern(Type::Vector(rows, scalar)))
            }
            Generator::Atomic => {
                Type::Atomic(self.inner(id, first?, "`i32` or `u32`", Self::may_be_atomic)?)
            }
            Generator::Array => {
                let wanted = "a scalar, vector, matrix, atomic, array or struct of constant size";
                let element =
                    self.inner(id, first?, wanted, |this, ty| this.out.types.is_element(ty));
                let length = self.length(id, second)?;
                Type::Array(element?, length)
            }
            Generator::BindingArray => {
                let element = self.inner(id, first?, "a resource", |_, _| true);
                let length = self.length(id, second)?;
                Type::BindingArray(element?, length)
            }
            Generator::Buffer => Type::Buffer(self.length(id, first)?),
            Generator::Pointer => {
                let memory = self.memory(first?, third);
                let is_storable =
                    |this: &Self, ty| !matches!(this.out.types.all[ty], Type::Pointer(..));
                let pointee =
                    self.inner(id, second?, "a type that memory can hold", is_storable)?;
                Type::Pointer(memory?.0, pointee, memory?.1)
            }
            Generator::Texture(kind) => Type::Texture(self.texture(id, kind, first, second)?),
            Generator::Cooperative => Type::Cooperative(self.cooperative(name, template)?),
            Generator::Opaque => Type::Opaque(self.facts.symbol(&excerpt(self.out.text(id)))),
        };
        Some(self.out.types.intern(ty))
    }

    /// The type that `argument` names in the template list of `outer`, if it `fits`.
    fn inner(
        &mut self,
        outer: ExprId,
        argument: ExprId,
        wanted: &str,
        fits: impl Fn(&Self, TypeId) -> bool,
    ) -> Option<TypeId> {
        let ty = Some(self.ty(argument)).filter(|&ty| ty != UNKNOWN)?;
        if !fits(self, ty) {
            self.mismatch(argument, Purpose::Template, Asker::Expr(outer), wanted);
            return None;
        }
        Some(ty)
    }

    /// Beyond WGSL's two, wgpu has `f32` and 64 bits, and Chromium has `vec2<u32>`.
    fn may_be_atomic(&self, ty: TypeId) -> bool {
        use Scalar::{F32, I32, I64, U32, U64};
        matches!(self.out.types.scalar(ty), Some(I32 | U32 | F32 | I64 | U64))
            || self.out.types.all[ty] == Type::Vector(2, U32.ty())
    }

    /// `None` for a length that no type can have. The rules say why, from [`Program::lengths`].
    ///
    /// [`Program::lengths`]: super::program::Program::lengths
    fn length(&mut self, outer: ExprId, length: Option<ExprId>) -> Option<Length> {
        let Some(length) = length else {
            return Some(Length::Runtime);
        };
        let info = self.value(length);
        let (ty, value) = self.concretize(length);
        if !self.out.types.is_integer(ty) {
            self.mismatch(length, Purpose::Length, Asker::Expr(outer), "an integer");
            return None;
        }
        self.out.lengths.push((outer, length));
        if info.class == Class::Override && value.is_none() {
            let extent = match info.meaning {
                Meaning::Var(var) => Extent::Named(var),
                _ => Extent::Computed(length),
            };
            let text = self.facts.symbol(&excerpt(self.out.text(length)));
            return Some(Length::Override(text, extent));
        }
        let count = self.out.values.int(value?)?.try_into().ok();
        count.filter(|&count| count > 0).map(Length::Fixed)
    }

    fn texture(
        &mut self,
        id: ExprId,
        kind: TextureKind,
        first: Option<ExprId>,
        second: Option<ExprId>,
    ) -> Option<Texture> {
        let name = kind.name();
        let (spelling, channel, access) = match kind.takes() {
            Takes::Nothing => (name.to_owned(), Scalar::F32, None),
            Takes::SampledType => {
                let sampled = [Scalar::F32, Scalar::I32, Scalar::U32].map(Scalar::ty);
                let ty = self.inner(id, first?, "`f32`, `i32` or `u32`", |_, ty| {
                    sampled.contains(&ty)
                })?;
                let scalar = self.out.types.scalar(ty)?;
                (format!("{name}<{}>", scalar.name()), scalar, None)
            }
            Takes::FormatAndAccess => {
                let (format, access) = (first?, self.access(second?));
                let channel = self.texel_format(id, format)?;
                let format = excerpt(self.out.text(format));
                (
                    format!("{name}<{format}, {}>", access?.word()),
                    channel,
                    access,
                )
            }
        };
        Some(Texture {
            spelling: self.facts.symbol(&spelling),
            kind,
            channel,
            access,
        })
    }

    /// The type of the channels of a format.
    fn texel_format(&mut self, outer: ExprId, word: ExprId) -> Option<Scalar> {
        self.is_visible(word).then_some(())?;
        let text = self.out.text(word);
        let known = textures::formats().find(|&(name, _)| name == text);
        // A host such as Bevy fills `##NAME##` in, and nothing tells with what.
        if known.is_none() && text.starts_with("##") {
            return Some(Scalar::F32);
        }
        if known.is_none() {
            let near = shadelog_facts::nearest(text, textures::formats().map(|(name, _)| name));
            let wanted = format!("a texel format such as `{}`", near.unwrap_or("rgba8unorm"));
            self.out.misfits.push(Misfit::Mismatch {
                value: word,
                purpose: Purpose::Template,
                by: Asker::Expr(outer),
                wanted: wanted.as_str().into(),
            });
        }
        Some(known?.1)
    }

    /// The spelling of a cooperative or subgroup matrix, with aliases and constants worked out.
    fn cooperative(&mut self, name: Symbol, template: List<Expr>) -> Option<Symbol> {
        let mut parts = Vec::new();
        for (n, position) in template.positions().enumerate() {
            let argument = self.out.ast.item(position);
            parts.push(match (n, self.out.text(argument)) {
                (0, word @ ("i8" | "u8")) | (1, word @ ("A" | "B" | "C"))
                    if template.len() + n < 4 =>
                {
                    word.to_owned()
                }
                (0, _) => {
                    let ty = self.ty(argument);
                    self.out.types.scalar(ty)?.name().to_owned()
                }
                _ => {
                    self.value(argument);
                    self.out.int(argument)?.to_string()
                }
            });
        }
        let spelling = format!("{}<{}>", self.name(name), parts.join(", "));
        Some(self.facts.symbol(&spelling))
    }

    /// An address space and an access mode, as in `var<…>` and `ptr<…>`.
    pub(super) fn memory(
        &mut self,
        space: ExprId,
        access: Option<ExprId>,
    ) -> Option<(Space, Access)> {
        use Space::{Function, Immediate, Private, Storage, Uniform, Workgroup};
        let access = access.map(|access| self.access(access));
        let space = match self.out.text(space) {
            "push_constant" => Immediate,
            "task_payload" | "ray_payload" | "incoming_ray_payload" => Space::Other,
            _ => {
                let named = [Function, Private, Workgroup, Uniform, Storage, Immediate];
                self.enumerant(
                    space,
                    "address space",
                    named.map(|space| (space.word(), space)),
                )?
            }
        };
        let default = match space {
            Uniform | Storage | Immediate => Access::Read,
            _ => Access::ReadWrite,
        };
        Some((space, access.unwrap_or(Some(default))?))
    }

    fn access(&mut self, word: ExprId) -> Option<Access> {
        use Access::{Read, ReadWrite, Write};
        let modes = [
            ("read", Read),
            ("write", Write),
            ("read_write", ReadWrite),
            ("atomic", ReadWrite),
        ];
        self.enumerant(word, "access mode", modes)
    }

    /// Whether `word` is known and names no declaration, which would hide a predeclared word.
    fn is_visible(&mut self, word: ExprId) -> bool {
        match self.out.ast.exprs[word].kind {
            ExprKind::Unknown => false,
            ExprKind::Name(name) if self.is_declared(name) => {
                self.out.misfits.push(Misfit::HiddenWord(word));
                true
            }
            _ => true,
        }
    }

    fn enumerant<T: Copy, const N: usize>(
        &mut self,
        word: ExprId,
        what: &str,
        choices: [(&str, T); N],
    ) -> Option<T> {
        let outcome = self.word(word, what, choices);
        self.recover(outcome).filter(|_| self.is_visible(word))
    }

    /// The meaning of `word`, which must be one of `choices`.
    pub(super) fn word<T: Copy, const N: usize>(
        &self,
        word: ExprId,
        what: &str,
        choices: [(&str, T); N],
    ) -> Checked<T> {
        let Expr { kind, span } = self.out.ast.exprs[word];
        if matches!(kind, ExprKind::Unknown) {
            return Err(Stop::Reported);
        }
        let text = self.out.text(word);
        let found = choices.iter().find(|(name, _)| *name == text);
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let names = choices.map(|(name, _)| name);
            Fault::new(span, format!("unknown {what} `{}`", excerpt(text)))
                .help(format!("expected one of: {}", names.join(", ")))
                .suggest(text, names)
                .into()
        })
    }
}
