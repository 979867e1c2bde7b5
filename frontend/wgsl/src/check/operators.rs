//! Unary and binary operators, and compound assignments.

use shadelog_facts::Purpose;

use super::Checker;
use super::constants::{Arithmetic, Lanes, Operand, Outcome, Value, ValueId};
use super::conversions::{Applied, Use};
use super::misfit::{Asker, Wanted};
use super::overloads::{Bindings, Overload, table};
use super::program::{Class, ExprInfo};
use super::types::{Type, TypeId, UNKNOWN};
use crate::syntax::ast::{Binary, ExprId, StmtId};
use crate::syntax::operator::{BinaryOp, UnaryOp};

impl Checker<'_> {
    #[inline]
    fn operate(
        &mut self,
        user: Asker,
        (spelling, overloads): (&'static str, &'static [Overload]),
        arguments: &[ExprId],
        class: Class,
    ) -> Option<Applied> {
        self.apply(&Use {
            user,
            operator: Some(spelling),
            overloads,
            template: None,
            given: Bindings::default(),
            arguments,
            class,
        })
    }

    pub(super) fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId) -> ExprInfo {
        match op {
            UnaryOp::AddressOf => return self.address_of(id, operand),
            UnaryOp::Deref => return self.indirection(id, operand),
            _ => {}
        }
        let class = self.value(operand).class.join(Class::Const);
        let operator = (UnaryOp::SPELLINGS[op as usize], table::unary(op));
        let Some(applied) = self.operate(Asker::Expr(id), operator, &[operand], class) else {
            return ExprInfo::plain(UNKNOWN, class, None);
        };
        let value = self
            .operand(&applied, 0, operand)
            .map(|Operand { lanes, shape }| {
                let on = Arithmetic(shape.scalar);
                let lanes: Lanes = lanes.iter().map(|&lane| on.unary(op, lane)).collect();
                self.out.values.assemble(&lanes, shape)
            });
        ExprInfo::plain(applied.ty, class, value)
    }

    fn address_of(&mut self, id: ExprId, operand: ExprId) -> ExprInfo {
        let ExprInfo {
            ty, view, class, ..
        } = self.expr(operand);
        if class != Class::Reference {
            self.mismatch(operand, Purpose::Address, Asker::Expr(id), "memory");
        }
        let view = view.filter(|_| class == Class::Reference);
        let ty = match view.and_then(|view| self.out.vars[view.root].memory) {
            Some((space, access)) if ty != UNKNOWN => {
                self.out.types.intern(Type::Pointer(space, ty, access))
            }
            _ => UNKNOWN,
        };
        ExprInfo {
            view,
            ..ExprInfo::plain(ty, Class::Runtime, None)
        }
    }

    fn indirection(&mut self, id: ExprId, operand: ExprId) -> ExprInfo {
        let inner = self.value(operand);
        if let Type::Pointer(_, pointee, _) = self.out.types.all[inner.ty] {
            return ExprInfo::reference(pointee, inner.view);
        }
        self.mismatch(operand, Purpose::Indirection, Asker::Expr(id), "a pointer");
        ExprInfo::reference(UNKNOWN, inner.view)
    }

    pub(super) fn binary(&mut self, id: ExprId, binary: Binary) -> ExprInfo {
        let Binary {
            op, left, right, ..
        } = binary;
        let first = self.value(left);
        let is_settled = matches!(op, BinaryOp::And | BinaryOp::Or)
            && first.value.map(|value| self.out.values.all[value])
                == Some(Value::Bool(op == BinaryOp::Or));
        // The context is restored when this level of the recursion ends.
        self.cx.is_unevaluated |= is_settled;
        let class = first.class.join(self.value(right).class);
        let operator = (op.spelling(), table::binary(op));
        let Some(applied) = self.operate(Asker::Expr(id), operator, &[left, right], class) else {
            return ExprInfo::plain(UNKNOWN, class, None);
        };
        // Tint lets no variable or call stand at module scope, evaluated or not.
        if is_settled && (class != Class::Runtime || self.cx.function.is_some()) {
            return ExprInfo::plain(applied.ty, Class::Const, first.value);
        }
        let value = applied.values[1].and_then(|_| self.fold(id, op, &applied, [left, right]));
        ExprInfo::plain(applied.ty, class, value)
    }

    /// Checks `target op= value`, whose sides have been checked.
    pub(super) fn update(&mut self, id: StmtId, op: BinaryOp, [target, value]: [ExprId; 2]) {
        let (user, operator) = (Asker::Stmt(id), (op.spelling(), table::binary(op)));
        let Some(applied) = self.operate(user, operator, &[target, value], Class::Runtime) else {
            return;
        };
        let stored = self.out.exprs[target].ty;
        if applied.ty != stored {
            self.mismatch(
                value,
                Purpose::Update,
                Asker::Expr(target),
                Wanted::Type(stored),
            );
        }
        self.fold(value, op, &applied, [target, value]);
    }

    /// The value of `id`. A constant on the right may be at fault even where the left is none.
    fn fold(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        applied: &Applied,
        [left, right]: [ExprId; 2],
    ) -> Option<ValueId> {
        let (on, b) = (
            Arithmetic(applied.found.scalar()?),
            self.operand(applied, 1, right)?,
        );
        let outcome = b
            .lanes
            .iter()
            .try_for_each(|&lane| on.check_right(op, lane));
        self.evaluated(right, outcome)?;
        let a = self.operand(applied, 0, left)?;
        let is_product = op == BinaryOp::Multiply
            && a.shape.columns.max(b.shape.columns) > 1
            && a.shape.rows.min(b.shape.rows) > 1;
        let outcome = if is_product {
            product(on, &a, &b)
        } else {
            (0..a.lanes.len().max(b.lanes.len()))
                .map(|lane| on.binary(a.lanes.spread(lane), op, b.lanes.spread(lane)))
                .collect()
        };
        self.assembled(id, outcome, applied.ty)
    }

    /// The scalar, vector or matrix of the type `ty` that the evaluation of `id` came to.
    pub(super) fn assembled(
        &mut self,
        id: ExprId,
        outcome: Outcome<Lanes>,
        ty: TypeId,
    ) -> Option<ValueId> {
        let lanes = self.evaluated(id, outcome)?;
        Some(self.out.values.assemble(&lanes, self.out.types.shape(ty)?))
    }
}

/// The product of linear algebra. A vector on the left is a row.
fn product(on: Arithmetic, a: &Operand, b: &Operand) -> Outcome<Lanes> {
    let inner = usize::from(b.shape.rows);
    let rows = a.lanes.len() / inner;
    (0..usize::from(b.shape.columns) * rows)
        .map(|lane| {
            let (column, row) = (lane / rows, lane % rows);
            on.dot((0..inner).map(|k| (a.lanes[k * rows + row], b.lanes[column * inner + k])))
        })
        .collect()
}
