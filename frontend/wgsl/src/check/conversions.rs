//! Bringing a value to the type that its place asks for, or that an overload does.

use shadelog_facts::{Counted, Purpose};

use super::Checker;
use super::constants::{Operand, Outcome, ValueId};
use super::misfit::{Asker, Fit, Misfit, Wanted};
use super::overloads::{Bindings, Call, Match, Overload};
use super::program::Class;
use super::types::{Scalar, Shape, TypeId, UNKNOWN};
use crate::fault::excerpt;
use crate::syntax::ast::{ExprId, ExprKind};

/// No overload takes more arguments than a `mat4x4` has scalars.
const MOST_ARGUMENTS: usize = 16;

/// A use of an overloaded name, whose arguments have been checked.
pub(super) struct Use<'a> {
    /// The operation or the call; or the compound assignment.
    pub user: Asker,
    /// The operator. A call is named by its text.
    pub operator: Option<&'static str>,
    pub overloads: &'static [Overload],
    /// The argument in the template list, with its type.
    pub template: Option<(ExprId, TypeId)>,
    pub given: Bindings,
    pub arguments: &'a [ExprId],
    pub class: Class,
}

/// A use with the overload that it means.
pub(super) struct Applied {
    pub found: Match,
    pub ty: TypeId,
    /// The value of each constant argument, in the type of its parameter.
    pub values: [Option<ValueId>; MOST_ARGUMENTS + 1],
}

impl Checker<'_> {
    /// The value of the checked expression `id` as one of the type `to`.
    #[inline]
    pub(super) fn coerce(
        &mut self,
        id: ExprId,
        to: TypeId,
        purpose: Purpose,
        by: Asker,
    ) -> Option<ValueId> {
        let info = &self.out.exprs[id];
        if info.ty == to {
            return info.value;
        }
        let from = info.ty;
        if to != UNKNOWN && !self.out.types.converts(from, to) {
            self.mismatch(id, purpose, by, Wanted::Type(to));
            return None;
        }
        self.materialize(id, self.out.types.leaf(to)?)
    }

    /// Notes that the expression `value` is not what `by` wants, unless its type is unknown.
    pub(super) fn mismatch(
        &mut self,
        value: ExprId,
        purpose: Purpose,
        by: Asker,
        wanted: impl Into<Wanted>,
    ) {
        if self.out.exprs[value].ty != UNKNOWN {
            self.out.misfits.push(Misfit::Mismatch {
                value,
                purpose,
                by,
                wanted: wanted.into(),
            });
        }
    }

    /// The value of `id` with `to` for its scalar, if that is abstract.
    #[inline]
    pub(super) fn materialize(&mut self, id: ExprId, to: Scalar) -> Option<ValueId> {
        let info = &self.out.exprs[id];
        let value = info.value.filter(|_| !self.cx.is_unevaluated)?;
        match self.out.types.leaf(info.ty) {
            Some(from) if from.is_abstract() && from != to => {
                self.out.exprs[id].becomes = Some(self.out.types.with_leaf(info.ty, to));
                let outcome = self.out.values.materialize(value, from, to);
                self.evaluated(id, outcome)?
            }
            _ => Some(value),
        }
    }

    /// The type that a `let` takes from `id`, and its value in that type.
    pub(super) fn concretize(&mut self, id: ExprId) -> (TypeId, Option<ValueId>) {
        let ty = self.out.types.concrete(self.out.exprs[id].ty);
        let leaf = self.out.types.leaf(ty);
        (ty, leaf.and_then(|leaf| self.materialize(id, leaf)))
    }

    /// The result of evaluating `at`, if it has one.
    #[inline]
    pub(super) fn evaluated<T>(&mut self, at: ExprId, outcome: Outcome<T>) -> Option<T> {
        let note = |failed| self.out.misfits.push(Misfit::Evaluation(at, failed));
        outcome.map_err(note).ok()
    }

    /// Picks the overload, and converts the arguments to it.
    #[inline]
    pub(super) fn apply(&mut self, used: &Use) -> Option<Applied> {
        let mut types = [UNKNOWN; MOST_ARGUMENTS + 1];
        for (ty, &argument) in types.iter_mut().zip(used.arguments) {
            *ty = self.out.exprs[argument].ty;
        }
        let call = Call {
            overloads: used.overloads,
            template: used.template.map(|(_, ty)| ty),
            arguments: &types[..used.arguments.len().min(types.len())],
            given: used.given,
            is_const: used.class == Class::Const,
        };
        if call.arguments.contains(&UNKNOWN) || call.template == Some(UNKNOWN) {
            return None;
        }
        let Some(found) = self.resolve_overload(&call) else {
            self.explain(used, &call);
            return None;
        };
        let mut values = [None; MOST_ARGUMENTS + 1];
        for (position, (&ty, &argument)) in call.arguments.iter().zip(used.arguments).enumerate() {
            if self.out.exprs[argument].value.is_some()
                && let Some(leaf) = self.out.types.leaf(ty)
            {
                values[position] = self.materialize(argument, found.target(position, leaf));
            }
        }
        let ty = self.result_type(&found, &call);
        Some(Applied { found, ty, values })
    }

    /// The argument `id` at `position`, if it is a constant scalar, vector or matrix.
    pub(super) fn operand(
        &self,
        applied: &Applied,
        position: usize,
        id: ExprId,
    ) -> Option<Operand> {
        let value = applied.values[position]?;
        let shape = self.out.types.shape(self.out.exprs[id].ty)?;
        let scalar = applied.found.target(position, shape.scalar);
        Some(Operand {
            lanes: self.out.values.lanes(value),
            shape: Shape { scalar, ..shape },
        })
    }

    /// The text before the arguments of the call `id`.
    pub(super) fn callee_text(&self, id: ExprId) -> String {
        match self.out.ast.exprs[id].kind {
            ExprKind::Call(callee, _) => excerpt(self.out.text(callee)),
            _ => excerpt(self.out.text(id)),
        }
    }

    #[cold]
    fn explain(&mut self, used: &Use, call: &Call) {
        // What is assigned to has its type for good.
        let (anchors, text) = match used.user {
            Asker::Expr(id) => (used.arguments.len(), self.callee_text(id)),
            _ => (1, String::new()),
        };
        let name = used.operator.map_or(text, str::to_owned);
        let Some(nearest) = self.nearest(call, anchors) else {
            return;
        };
        let count = |counted, given, wanted| Misfit::Count {
            at: used.user,
            name: name.clone(),
            counted,
            given,
            wanted: (wanted, wanted),
        };
        let mismatch = |value, purpose, wanted: &Wanted| Misfit::Mismatch {
            value,
            purpose,
            by: used.user,
            wanted: wanted.clone(),
        };
        let misfit = match (nearest.fit, used.template, &nearest.template) {
            (Fit::Count(wanted), ..) => count(Counted::Arguments, used.arguments.len(), wanted),
            (Fit::Template, Some((written, _)), Some(wanted)) => {
                mismatch(written, Purpose::Template, wanted)
            }
            (Fit::Template, written, wanted) => {
                let [given, wanted] = [written.is_some(), wanted.is_some()].map(usize::from);
                count(Counted::TemplateArguments, given, wanted)
            }
            (Fit::Argument(position), ..) => {
                let purpose = used
                    .operator
                    .map_or(Purpose::Argument, |_| Purpose::Operand);
                mismatch(
                    used.arguments[position],
                    purpose,
                    &nearest.parameters[position].1,
                )
            }
        };
        let user = used.user;
        let overload = Misfit::Overload {
            user,
            name,
            nearest,
        };
        self.out.misfits.extend([misfit, overload]);
    }
}
