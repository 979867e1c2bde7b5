//! The type, value and memory view of each expression.

use shadelog_facts::{Keyword, Symbol};

use super::constants::{Value, ValueId};
use super::names::Resolved;
use super::program::{Class, ExprInfo, Meaning, View};
use super::types::{Scalar, Type, TypeId, UNKNOWN};
use super::{Checked, Checker, too_deep};
use crate::fault::{Fault, excerpt};
use crate::limits;
use crate::span::Span;
use crate::syntax::ast::{Binary, Expr, ExprId, ExprKind};
use crate::syntax::operator::{BinaryOp, UnaryOp};

impl ExprInfo {
    pub(super) fn plain(ty: TypeId, is_const: bool, value: Option<ValueId>) -> Self {
        let class = if is_const {
            Class::Const
        } else {
            Class::Runtime
        };
        Self {
            meaning: Meaning::Plain,
            ty,
            class,
            value,
            function: None,
            view: None,
        }
    }

    fn reference(ty: TypeId, view: Option<View>) -> Self {
        Self {
            view,
            class: Class::Reference,
            ..Self::plain(ty, false, None)
        }
    }

    pub(super) fn is_const(&self) -> bool {
        self.class == Class::Const
    }
}

impl Checker<'_> {
    /// Checks an expression whose value is wanted: a reference is loaded.
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Checked<ExprInfo> {
        let info = self.expr(id)?;
        if info.class == Class::Reference {
            self.out.exprs[id].class = Class::Loaded;
        }
        Ok(info)
    }

    pub(super) fn expr(&mut self, id: ExprId) -> Checked<ExprInfo> {
        let Expr { kind, span } = self.out.ast.exprs[id];
        let mut info = match kind {
            ExprKind::Number => self.number(span),
            ExprKind::Bool(value) => Ok(self.literal(Value::Bool(value), Scalar::Bool)),
            ExprKind::Name(_) | ExprKind::Path(_) => self.named(id),
            ExprKind::Call(callee, arguments) => {
                self.deeper(id, |this| this.call(id, callee, arguments))
            }
            ExprKind::Unary(op, operand) => self.deeper(id, |this| this.unary(op, operand)),
            ExprKind::Binary(binary) => self.deeper(id, |this| this.binary(binary)),
            ExprKind::Index(base, index) => self.deeper(id, |this| this.index(base, index)),
            ExprKind::Member(base, name) => self.deeper(id, |this| this.member(base, name, span)),
        }?;
        info.function = self.cx.function;
        self.out.exprs[id] = info;
        Ok(info)
    }

    /// Checks the parts of the expression or type `id`.
    #[inline]
    pub(super) fn deeper<T>(
        &mut self,
        id: ExprId,
        parts: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let start = self.out.ast.exprs[id].span.start;
        let at = Span::new(start, start);
        if self.cx.expression_depth >= limits::EXPRESSION_DEPTH {
            return Err(too_deep(at, "this expression is", limits::EXPRESSION_DEPTH));
        }
        if self.stack >= limits::RECURSION {
            let what = "with the declarations that need it, this expression is";
            return Err(too_deep(at, what, limits::RECURSION));
        }
        self.nested(|this| {
            this.cx.expression_depth += 1;
            parts(this)
        })
    }

    fn number(&mut self, span: Span) -> Checked<ExprInfo> {
        let text = self.out.sources.text(span);
        let (value, scalar) = Value::parse(text).ok_or_else(|| {
            let digits = text.strip_suffix(['i', 'u']).unwrap_or(text);
            let (digits, radix) = digits
                .strip_prefix("0x")
                .map_or((digits, 10), |hex| (hex, 16));
            let why = match digits.chars().next() {
                _ if !digits.chars().all(|c| c.is_digit(radix)) => "is not a number",
                Some('0') if radix == 10 => "starts with a zero, which an integer must not",
                Some(_) => "is too large for its type",
                None => "has no digits",
            };
            Fault::new(span, format!("`{}` {why}", excerpt(text)))
        })?;
        Ok(self.literal(value, scalar))
    }

    fn literal(&mut self, value: Value, scalar: Scalar) -> ExprInfo {
        ExprInfo::plain(scalar.ty(), true, Some(self.out.values.all.push(value)))
    }

    fn named(&mut self, id: ExprId) -> Checked<ExprInfo> {
        match self.resolve(id)?.0 {
            Resolved::Constant(scalar, value) => {
                Ok(ExprInfo::plain(scalar.ty(), true, Some(value)))
            }
            Resolved::Var(var) => {
                let info = self.out.vars[var];
                let class = match self.out.ast.vars[var].keyword {
                    Keyword::Var => Class::Reference,
                    Keyword::Const => Class::Const,
                    _ => Class::Runtime,
                };
                let (meaning, ty, value, view) =
                    (Meaning::Var(var), info.ty, info.value, info.view);
                Ok(ExprInfo {
                    meaning,
                    ty,
                    value,
                    view,
                    class,
                    function: None,
                })
            }
            _ => Err(self.misused(id, "a value")),
        }
    }

    /// `value` as a value of the type `ty`. The parts of an array convert when they are taken out.
    pub(super) fn convert(&mut self, value: ValueId, ty: TypeId) -> Option<ValueId> {
        match (self.out.types.all[ty], self.out.types.leaf(ty)) {
            (Type::Scalar(_) | Type::Vector(..), Some(to)) => {
                self.out.values.map([value], |[v]| v.convert(to))
            }
            _ => Some(value),
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Checked<ExprInfo> {
        if op == UnaryOp::AddressOf {
            let ExprInfo { ty, view, .. } = self.expr(operand)?;
            let memory = view.and_then(|view| self.out.vars[view.root].memory);
            let ty = memory.map_or(UNKNOWN, |(space, access)| {
                self.out.types.intern(Type::Pointer(space, ty, access))
            });
            return Ok(ExprInfo {
                view,
                ..ExprInfo::plain(ty, false, None)
            });
        }
        let inner = self.value(operand)?;
        if op == UnaryOp::Deref {
            return Ok(ExprInfo::reference(
                self.out.types.element(inner.ty).unwrap_or_default(),
                inner.view,
            ));
        }
        let known = inner.value.zip(self.out.types.leaf(inner.ty));
        let value = known
            .and_then(|(value, scalar)| self.out.values.map([value], |[v]| v.unary(op, scalar)));
        Ok(ExprInfo::plain(inner.ty, inner.is_const(), value))
    }

    fn binary(
        &mut self,
        Binary {
            op, left, right, ..
        }: Binary,
    ) -> Checked<ExprInfo> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let is_const = left.is_const() && right.is_const();
        let types = &mut self.out.types;
        let operands = match op.is_shift() {
            true if is_const => left.ty,
            true => types.concrete(left.ty),
            false => types.common(left.ty, right.ty),
        };
        let Some(scalar) = types.leaf(operands) else {
            return Ok(ExprInfo::plain(operands, is_const, None));
        };
        let product = match (op, types.all[left.ty], types.all[right.ty]) {
            (BinaryOp::Multiply, Type::Matrix(_, column), Type::Vector(..)) => Some(column),
            (BinaryOp::Multiply, Type::Vector(..), Type::Matrix(columns, _)) => {
                Some(types.vector(columns, scalar))
            }
            (BinaryOp::Multiply, Type::Matrix(_, column), Type::Matrix(columns, _)) => {
                Some(types.intern(Type::Matrix(columns, column)))
            }
            _ => None,
        };
        let ty = types.with_leaf(
            product.unwrap_or(operands),
            if op.is_comparison() {
                Scalar::Bool
            } else {
                scalar
            },
        );
        let known = left.value.zip(right.value).filter(|_| product.is_none());
        let value = known.and_then(|(a, b)| {
            self.out
                .values
                .map([a, b], |[a, b]| a.binary(op, b, scalar))
        });
        Ok(ExprInfo::plain(ty, is_const, value))
    }

    /// Checks what stands before `[` or `.`, where a pointer stands for its memory.
    fn base(&mut self, id: ExprId) -> Checked<ExprInfo> {
        let base = self.expr(id)?;
        Ok(match self.out.types.all[base.ty] {
            Type::Pointer(_, pointee, _) => ExprInfo::reference(pointee, base.view),
            _ => base,
        })
    }

    /// A part of `base`, of the type `ty`.
    fn part(
        &mut self,
        base: ExprInfo,
        ty: TypeId,
        is_const: bool,
        position: Option<usize>,
    ) -> ExprInfo {
        if base.class == Class::Reference {
            return ExprInfo::reference(
                ty,
                base.view.map(|view| View {
                    is_whole: false,
                    ..view
                }),
            );
        }
        let ty = if is_const {
            ty
        } else {
            self.out.types.concrete(ty)
        };
        let value = base
            .value
            .zip(position)
            .and_then(|(whole, n)| self.convert(self.out.values.part(whole, n)?, ty));
        ExprInfo::plain(ty, is_const, value)
    }

    fn index(&mut self, base: ExprId, index: ExprId) -> Checked<ExprInfo> {
        let (base, is_fixed) = (self.base(base)?, self.value(index)?.is_const());
        let ty = self.out.types.element(base.ty).unwrap_or_default();
        let position = self
            .out
            .int(index)
            .and_then(|position| position.try_into().ok());
        Ok(self.part(base, ty, base.is_const() && is_fixed, position))
    }

    fn member(&mut self, base: ExprId, name: Symbol, span: Span) -> Checked<ExprInfo> {
        let base = self.base(base)?;
        let types = &self.out.types;
        let text = self.facts.symbols().text(name);
        let unknown = |what: String| {
            Fault::new(
                Span::new(span.end - text.len() as u32, span.end),
                format!("{what} `{}`", excerpt(text)),
            )
        };
        match types.all[base.ty] {
            Type::Struct(record) => {
                let (position, field) = types.field(record, name).ok_or_else(|| {
                    let record = types.records[record];
                    let names = record
                        .fields()
                        .map(|field| self.name(types.fields[field].name));
                    unknown(format!("`{}` has no member", self.name(record.name)))
                        .suggest(text, names)
                })?;
                Ok(self.part(base, field.ty, base.is_const(), Some(position)))
            }
            Type::Vector(size, scalar) => {
                let lanes = swizzle(text, size)
                    .ok_or_else(|| unknown(format!("a `vec{size}` has no component")))?;
                Ok(self.swizzled(base, size, scalar, &lanes[..text.len()]))
            }
            Type::Unknown => Ok(self.part(base, UNKNOWN, false, None)),
            _ => Err(unknown("only structs and vectors have members such as".to_owned()).into()),
        }
    }

    fn swizzled(&mut self, base: ExprInfo, size: u8, scalar: TypeId, lanes: &[usize]) -> ExprInfo {
        if let [only] = *lanes {
            return self.part(base, scalar, base.is_const(), Some(only));
        }
        let ty = self
            .out
            .types
            .intern(Type::Vector(lanes.len() as u8, scalar));
        let mut info = self.part(base, ty, base.is_const(), None);
        // Tint takes a store to all components for a store to the vector.
        if (0..size.into()).all(|lane| lanes.contains(&lane)) {
            info.view = base.view;
        }
        info.value = base.value.map(|whole| {
            let parts: Vec<_> = lanes
                .iter()
                .map(|&lane| self.out.values.part(whole, lane))
                .collect();
            self.out.values.composite(&parts)
        });
        info
    }
}

/// The lane that each letter of a swizzle picks.
fn swizzle(letters: &str, size: u8) -> Option<[usize; 4]> {
    let mut lanes = [0; 4];
    for (index, letter) in letters.bytes().enumerate() {
        let lane = b"xyzwrgba".iter().position(|&known| known == letter)? % 4;
        *lanes.get_mut(index).filter(|_| lane < size.into())? = lane;
    }
    Some(lanes)
}
