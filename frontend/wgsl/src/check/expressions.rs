//! The type, value and memory view of each expression. One that is ill-formed has the unknown type,
//! which fits everywhere, so that its fault causes no other.

use shadelog_facts::Keyword;

use super::Checker;
use super::constants::{Malformed, Value, ValueId};
use super::misfit::Misfit;
use super::names::Resolved;
use super::program::{Class, ExprInfo, Meaning, View};
use super::types::{Scalar, TypeId, UNKNOWN};
use crate::fault::{Fault, excerpt};
use crate::limits;
use crate::span::Span;
use crate::syntax::ast::{Expr, ExprId, ExprKind};

impl ExprInfo {
    pub(super) const UNKNOWN: Self = Self {
        meaning: Meaning::Unknown,
        ..Self::plain(UNKNOWN, Class::Const, None)
    };

    pub(super) const fn plain(ty: TypeId, class: Class, value: Option<ValueId>) -> Self {
        Self {
            meaning: Meaning::Plain,
            ty,
            class,
            value,
            function: None,
            view: None,
            becomes: None,
        }
    }

    pub(super) fn reference(ty: TypeId, view: Option<View>) -> Self {
        Self {
            view,
            ..Self::plain(ty, Class::Reference, None)
        }
    }
}

impl Class {
    /// The class of what is computed from both.
    pub(super) fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Const, Self::Const) => Self::Const,
            (Self::Const | Self::Override, Self::Const | Self::Override) => Self::Override,
            _ => Self::Runtime,
        }
    }
}

impl Checker<'_> {
    /// Checks an expression whose value is wanted: a reference is loaded.
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> ExprInfo {
        let info = self.expr(id);
        if info.class == Class::Reference {
            self.out.exprs[id].class = Class::Loaded;
        }
        info
    }

    pub(super) fn expr(&mut self, id: ExprId) -> ExprInfo {
        let Expr { kind, span } = self.out.ast.exprs[id];
        let info = match kind {
            ExprKind::Number => self.number(id, span),
            ExprKind::Bool(value) => Some(self.literal(Value::Bool(value), Scalar::Bool)),
            ExprKind::Text => {
                let fault = Fault::new(span, "WGSL has no strings");
                self.report(fault.help("only wgpu's `debugPrintf` takes one"));
                None
            }
            ExprKind::Unknown => {
                self.skipped(span);
                None
            }
            ExprKind::Name(_) | ExprKind::Path(_) => self.named(id),
            ExprKind::Call(callee, arguments) => {
                self.deeper(id, |this| this.call(id, callee, arguments))
            }
            ExprKind::Unary(op, operand) => self.deeper(id, |this| this.unary(id, op, operand)),
            ExprKind::Binary(binary) => self.deeper(id, |this| this.binary(id, binary)),
            ExprKind::Index(base, index) => self.deeper(id, |this| this.index(id, base, index)),
            ExprKind::Member(base, name) => self.deeper(id, |this| this.member(id, base, name)),
        };
        self.settle(id, info.unwrap_or(ExprInfo::UNKNOWN))
    }

    #[inline]
    pub(super) fn settle(&mut self, id: ExprId, mut info: ExprInfo) -> ExprInfo {
        info.function = self.cx.function;
        self.out.exprs[id] = info;
        info
    }

    /// Checks the parts of the expression or type `id`, unless they lie too deep.
    #[inline]
    pub(super) fn deeper<T>(
        &mut self,
        id: ExprId,
        parts: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let (what, limit) = if self.cx.expression_depth >= limits::EXPRESSION_DEPTH {
            ("this expression is", limits::EXPRESSION_DEPTH)
        } else if self.stack >= limits::RECURSION {
            let what = "with the declarations that need it, this expression is";
            (what, limits::RECURSION)
        } else {
            return Some(self.nested(|this| {
                this.cx.expression_depth += 1;
                parts(this)
            }));
        };
        let start = self.out.ast.exprs[id].span.start;
        self.report(Fault::too_deep(Span::new(start, start), what, limit));
        None
    }

    fn number(&mut self, id: ExprId, span: Span) -> Option<ExprInfo> {
        let text = self.out.sources.text(span);
        match Value::parse(text) {
            Ok((value, scalar)) => Some(self.literal(value, scalar)),
            Err(Malformed::Value(failed)) => {
                let ty = failed.scalar.ty();
                self.out.misfits.push(Misfit::Evaluation(id, failed));
                Some(ExprInfo::plain(ty, Class::Const, None))
            }
            Err(Malformed::Syntax(why)) => {
                self.report(Fault::new(span, format!("`{}` {why}", excerpt(text))));
                None
            }
        }
    }

    fn literal(&mut self, value: Value, scalar: Scalar) -> ExprInfo {
        let value = self.out.values.all.push(value);
        ExprInfo::plain(scalar.ty(), Class::Const, Some(value))
    }

    fn named(&mut self, id: ExprId) -> Option<ExprInfo> {
        let (resolved, template) = self.resolve(id);
        let info = match resolved {
            Resolved::Constant(scalar, value) => {
                ExprInfo::plain(scalar.ty(), Class::Const, Some(value))
            }
            Resolved::Var(var) => {
                let info = &self.out.vars[var];
                let class = match self.out.ast.vars[var].keyword {
                    Keyword::Var => Class::Reference,
                    Keyword::Const => Class::Const,
                    Keyword::Override => Class::Override,
                    Keyword::Let | Keyword::Parameter => Class::Runtime,
                };
                ExprInfo {
                    meaning: Meaning::Var(var),
                    view: info.view,
                    ..ExprInfo::plain(info.ty, class, info.value)
                }
            }
            _ => {
                self.misused(id, resolved, "a value");
                return None;
            }
        };
        self.count_template(id, template, 0, 0);
        Some(info)
    }
}
