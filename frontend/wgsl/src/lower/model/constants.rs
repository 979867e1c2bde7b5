//! Constant expressions, in the types that their places give them.

use shadelog_facts::{Node, Operator, ScalarKind};
use shadelog_model::{Literal, Val};

use super::Walk;
use crate::check::constants::{Value, ValueId};
use crate::check::types::{Scalar, Type, TypeId, UNKNOWN};
use crate::syntax::ast::ExprId;

impl Walk<'_> {
    /// The type of `id`, once an abstract one has been converted to what its user takes.
    pub(super) fn used_type(&self, id: ExprId) -> TypeId {
        let info = &self.program.exprs[id];
        let concrete = || Some(self.program.types.scalar(info.ty)?.concrete().ty());
        info.becomes.or_else(concrete).unwrap_or(info.ty)
    }

    pub(super) fn constant(&mut self, id: ExprId, value: ValueId) -> Val {
        let (info, at) = (&self.program.exprs[id], self.nodes.expr(id).into());
        self.part(value, (info.ty, self.used_type(id)), at)
    }

    /// The constant `id` of the type `from`, as one of the type `to`.
    fn part(&mut self, id: ValueId, (from, to): (TypeId, TypeId), at: Node) -> Val {
        let (types, values) = (&self.program.types, &self.program.values);
        let Some(parts) = values.parts(id) else {
            let literal = (types.scalar(from).zip(types.scalar(to)))
                .and_then(|(from, to)| literal(values.all[id], from, to));
            return match (literal, values.all[id]) {
                (Some(literal), _) => self.model.literal(literal, self.of(at, to)),
                (_, Value::Zero) => self.zero(to, at),
                _ => self.model.constant(Operator::Unknown, &[], self.of(at, to)),
            };
        };
        if let Type::Vector(_, scalar) = types.all[to]
            && parts
                .iter()
                .all(|&it| values.all[it].is_identical(values.all[parts[0]]))
        {
            let scalar = self.part(parts[0], (self.part_type(from, 0), scalar), at);
            return (self.model).constant(Operator::Splat, &[scalar], self.of(at, to));
        }
        let is_shared = types.shape(to).is_none();
        if let Some(&known) = self.composites.get(&(id, to)).filter(|_| is_shared) {
            return known;
        }
        let parts = Vec::from_iter(parts.iter().enumerate().map(|(position, &part)| {
            let types = (self.part_type(from, position), self.part_type(to, position));
            self.nested(|this| this.part(part, types, at))
        }));
        let whole = (self.model).constant(Operator::Construct, &parts, self.of(at, to));
        if is_shared {
            self.composites.insert((id, to), whole);
        }
        whole
    }

    fn part_type(&self, ty: TypeId, position: usize) -> TypeId {
        let types = &self.program.types;
        let part = match types.all[ty] {
            Type::Struct(record) => {
                (types.records[record].field(position)).map(|it| types.fields[it].ty)
            }
            _ => types.element(ty),
        };
        part.unwrap_or(UNKNOWN)
    }

    pub(super) fn zero(&mut self, ty: TypeId, at: Node) -> Val {
        let of = self.of(at, ty);
        let literal = match of.kind {
            _ if ty == UNKNOWN => return self.model.constant(Operator::Unknown, &[], of),
            _ if self.program.types.scalar(ty).is_none() => {
                return self.model.constant(Operator::Zero, &[], of);
            }
            ScalarKind::Bool => Literal::Bool(false),
            ScalarKind::Float => Literal::Float(0.0),
            _ => Literal::Int(0),
        };
        self.model.literal(literal, of)
    }
}

fn literal(value: Value, from: Scalar, to: Scalar) -> Option<Literal> {
    Some(match value.converted(from, to)? {
        Value::Bool(holds) => Literal::Bool(holds),
        Value::Int(bits) if to == Scalar::U64 => Literal::Int(bits.cast_unsigned().into()),
        Value::Int(n) => Literal::Int(n.into()),
        Value::Float(x) => Literal::Float(x as f32),
        Value::Composite { .. } | Value::Zero => return None,
    })
}
