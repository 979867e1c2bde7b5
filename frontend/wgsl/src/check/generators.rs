//! Types that are written with a template list, and the words that may stand in one.

use shadelog_facts::{Access, Space, Symbol};

use super::types::{Length, Scalar, Texture, Type, TypeId};
use super::{Checked, Checker};
use crate::arena::List;
use crate::fault::{Fault, excerpt};
use crate::span::Span;
use crate::syntax::ast::{Expr, ExprId};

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
    Texture,
    Opaque,
}

impl Checker<'_> {
    /// The vector, matrix or atomic of `inner`.
    pub(super) fn shaped(&mut self, generator: Generator, inner: TypeId) -> TypeId {
        let types = &mut self.out.types;
        let ty = match generator {
            Generator::Vector(size) => Type::Vector(size, inner),
            Generator::Matrix(columns, rows) => {
                Type::Matrix(columns, types.intern(Type::Vector(rows, inner)))
            }
            _ => Type::Atomic(inner),
        };
        types.intern(ty)
    }

    /// The type that `name<template>`, written at `span`, stands for.
    pub(super) fn generate(
        &mut self,
        name: Symbol,
        generator: Generator,
        template: List<Expr>,
        span: Span,
    ) -> Checked<TypeId> {
        let [first, second, third] = [0, 1, 2].map(|n| self.out.ast.nth(template, n));
        let lacking = || {
            let example = match generator {
                Generator::Pointer => "ptr<function, u32>",
                Generator::Array => "array<u32, 4>",
                Generator::BindingArray => "binding_array<texture_2d<f32>, 4>",
                Generator::Atomic => "atomic<u32>",
                Generator::Matrix(..) => "mat4x4<f32>",
                _ => "vec3<f32>",
            };
            Fault::new(span, format!("expected a type in `<…>`, as in `{example}`"))
        };
        let ty = match generator {
            Generator::Vector(_) | Generator::Matrix(..) | Generator::Atomic => {
                let inner = self.ty(first.ok_or_else(lacking)?)?;
                return Ok(self.shaped(generator, inner));
            }
            Generator::Array => {
                Type::Array(self.ty(first.ok_or_else(lacking)?)?, self.length(second)?)
            }
            Generator::BindingArray => {
                Type::BindingArray(self.ty(first.ok_or_else(lacking)?)?, self.length(second)?)
            }
            Generator::Pointer => {
                let (space, access) = self.memory(first.ok_or_else(lacking)?, third)?;
                Type::Pointer(space, self.ty(second.ok_or_else(lacking)?)?, access)
            }
            Generator::Texture => self.texture(name, first, second)?,
            Generator::Opaque => {
                if let Some(size) = first.filter(|_| self.facts.symbols().text(name) == "buffer") {
                    self.value(size)?;
                }
                Type::Opaque(self.facts.symbol(&excerpt(self.out.sources.text(span))))
            }
        };
        Ok(self.out.types.intern(ty))
    }

    fn length(&mut self, length: Option<ExprId>) -> Checked<Length> {
        let Some(length) = length else {
            return Ok(Length::Runtime);
        };
        self.value(length)?;
        Ok(
            match self.out.int(length).and_then(|count| count.try_into().ok()) {
                Some(count) => Length::Fixed(count),
                None => Length::Override(self.facts.symbol(&excerpt(self.out.text(length)))),
            },
        )
    }

    fn texture(
        &mut self,
        name: Symbol,
        first: Option<ExprId>,
        second: Option<ExprId>,
    ) -> Checked<Type> {
        let mut spelling = self.facts.symbols().text(name).to_owned();
        let dimensions = if spelling.contains("1d") {
            1
        } else if spelling.contains("3d") {
            3
        } else {
            2
        };
        let is_depth = spelling.contains("depth");
        let (scalar, access) = match (first, second) {
            (Some(format), Some(access)) if spelling.contains("storage") => {
                let (format, access) = (self.out.text(format), self.access(access)?);
                spelling += &format!("<{}, {}>", excerpt(format), access.word());
                let kinds = [
                    ("64uint", Scalar::U64),
                    ("uint", Scalar::U32),
                    ("sint", Scalar::I32),
                ];
                let kind = kinds
                    .into_iter()
                    .find(|(ending, _)| format.ends_with(ending));
                (kind.map_or(Scalar::F32, |(_, scalar)| scalar), Some(access))
            }
            (Some(sampled), _) => {
                let sampled = self.ty(sampled)?;
                let scalar = self.out.types.leaf(sampled).unwrap_or(Scalar::F32);
                spelling += &format!("<{}>", scalar.name());
                (scalar, None)
            }
            (None, _) => (Scalar::F32, None),
        };
        let texel = if is_depth {
            scalar.ty()
        } else {
            self.out.types.vector(4, scalar)
        };
        Ok(Type::Texture(Texture {
            spelling: self.facts.symbol(&spelling),
            dimensions,
            texel,
            access,
        }))
    }

    /// An address space and an access mode, as in `var<…>` and `ptr<…>`.
    pub(super) fn memory(&self, space: ExprId, access: Option<ExprId>) -> Checked<(Space, Access)> {
        let space = match self.out.text(space) {
            "push_constant" => Space::Immediate,
            "task_payload" | "ray_payload" | "incoming_ray_payload" => Space::Other,
            _ => {
                let named = [
                    Space::Function,
                    Space::Private,
                    Space::Workgroup,
                    Space::Uniform,
                    Space::Storage,
                    Space::Immediate,
                ];
                self.word(
                    space,
                    "address space",
                    named.map(|space| (space.word(), space)),
                )?
            }
        };
        let is_read_only = matches!(space, Space::Uniform | Space::Storage | Space::Immediate);
        let default = if is_read_only {
            Access::Read
        } else {
            Access::ReadWrite
        };
        Ok((
            space,
            access.map_or(Ok(default), |access| self.access(access))?,
        ))
    }

    fn access(&self, word: ExprId) -> Checked<Access> {
        use Access::{Read, ReadWrite, Write};
        let modes = [
            ("read", Read),
            ("write", Write),
            ("read_write", ReadWrite),
            ("atomic", ReadWrite),
        ];
        self.word(word, "access mode", modes)
    }

    /// The meaning of `word`, which must be one of `choices`.
    pub(super) fn word<T: Copy, const N: usize>(
        &self,
        word: ExprId,
        what: &str,
        choices: [(&str, T); N],
    ) -> Checked<T> {
        let text = self.out.text(word);
        let found = choices.iter().find(|(name, _)| *name == text);
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let names = choices.map(|(name, _)| name);
            Fault::new(
                self.out.ast.exprs[word].span,
                format!("unknown {what} `{}`", excerpt(text)),
            )
            .help(format!("expected one of: {}", names.join(", ")))
            .suggest(text, names)
            .into()
        })
    }
}
