//! Expressions, as values. One that rests on a broken handle is an unknown value.

use naga::{
    BinaryOperator as B, Expression as E, Handle, ImageClass, SampleLevel, Scalar, TypeInner,
};
use shadelog_facts::{Access, Node, Operator};
use shadelog_model::{Literal, Of, Val};

use super::{Given, Walk};
use crate::handles::{Held, Holder};
use crate::index::Arena;
use crate::spelling;

/// The expression of `arena` at `index`.
pub(super) fn at(arena: &naga::Arena<E>, index: usize) -> Option<&E> {
    let handle = Held::at(Arena::Expressions, index).handle()?;
    arena.try_get(handle).ok()
}

/// The indices of the operands of `holder`, in WGSL's order.
pub(super) fn operands<T: Holder>(holder: &T) -> impl Iterator<Item = usize> + use<T> {
    let operands = holder.handles().into_iter().filter(Held::is_operand);
    operands.map(|held| held.index as usize)
}

impl<'a> Walk<'a> {
    pub(super) fn evaluate(&mut self, handle: Handle<E>, expression: &E) {
        let of = self.of_value(handle.index());
        let given = match *expression {
            E::GlobalVariable(variable) => self.globals.get(variable.index()).map(|&pointer| {
                match self.module.global_variables[variable].space {
                    naga::AddressSpace::Handle => Given::Handle(pointer),
                    _ => Given::Value(pointer),
                }
            }),
            E::Access { base, index } => {
                let index = self.operand(index.index(), of.source);
                Some(self.part(base, index, of))
            }
            E::AccessIndex { base, index } => {
                let index = self.position(index, of.source);
                Some(self.part(base, index, of))
            }
            _ => self.value(expression, of).map(Given::Value),
        };
        let unknown = || Given::Value(self.model.push(Operator::Unknown, &[], of));
        let given = given.unwrap_or_else(unknown);
        self.give(handle.index(), given);
    }

    /// Notes what the expression at `index` gives. Two branches may each evaluate it.
    pub(super) fn give(&mut self, index: usize, given: Given) {
        if self.results[index].replace(given).is_none() {
            let (Given::Value(v) | Given::Handle(v)) = given;
            self.model.expression(self.values.at(index).node, v);
        }
    }

    /// The value of the expression at `index`, which `user` needs.
    pub(super) fn operand(&mut self, index: usize, user: Node) -> Val {
        match self.results.get(index).copied().flatten() {
            Some(Given::Value(v)) => v,
            Some(Given::Handle(pointer)) => self.model.load(pointer, self.of_value(index)),
            None => (self.model).constant(Operator::Unknown, &[], Of::untyped(user)),
        }
    }

    pub(super) fn operands(&mut self, holder: &impl Holder, user: Node) -> Vec<Val> {
        operands(holder).map(|it| self.operand(it, user)).collect()
    }

    pub(super) fn of_value(&self, index: usize) -> Of {
        let value = self.values.at(index);
        (value.ty.as_ref()).map_or(Of::untyped(value.node.0), |ty| self.of(value.node.0, ty))
    }

    /// `of`, for an operation that computes in the kind of the first operand of `holder`.
    pub(super) fn reading(&self, holder: &impl Holder, of: Of) -> Of {
        let first = operands(holder)
            .next()
            .filter(|&it| it < self.results.len());
        let kind = first.map_or(of.kind, |first| self.of_value(first).kind);
        Of { kind, ..of }
    }

    fn type_of(&self, handle: Handle<E>) -> Option<&'a TypeInner> {
        self.inner(self.values.get(handle)?.ty.as_ref()?)
    }

    pub(super) fn is_atomic(&self, pointer: Handle<E>) -> bool {
        (self.values.get(pointer)).is_some_and(|it| it.points_to_atomic(self.module))
    }

    fn position(&mut self, position: u32, source: Node) -> Val {
        (self.model).index(position, self.of_scalar(source, Scalar::U32))
    }

    fn part(&mut self, base: Handle<E>, index: Val, of: Of) -> Given {
        if let Some(&Some(Given::Handle(array))) = self.results.get(base.index()) {
            return Given::Handle(self.model.push(Operator::Element, &[array, index], of));
        }
        let pointee = self.type_of(base).and_then(TypeInner::pointer_base_type);
        let op = match pointee.as_ref().map(|pointee| self.inner(pointee)) {
            Some(Some(TypeInner::Struct { .. })) => Operator::Member,
            Some(Some(TypeInner::Vector { .. })) => Operator::Component,
            Some(_) => Operator::Element,
            None if of.ty.is_none() => Operator::Unknown,
            None => Operator::Extract,
        };
        let base = self.operand(base.index(), of.source);
        Given::Value(self.model.push(op, &[base, index], of))
    }

    fn value(&mut self, expression: &E, of: Of) -> Option<Val> {
        let mut operands = self.operands(expression, of.source);
        let read = self.reading(expression, of);
        let (op, of) = match *expression {
            E::Literal(it) => return Some(self.model.literal(literal(it), of)),
            E::ZeroValue(ty) => return Some(self.zero(ty, of.source)),
            E::Constant(constant) => return self.constant(constant),
            E::Override(handle) => return self.overriding(handle),
            E::FunctionArgument(position) => return self.arguments.get(position as usize).copied(),
            E::LocalVariable(local) => return self.locals.get(local.index()).copied(),
            E::Load { pointer } if self.is_atomic(pointer) => {
                return Some(self.model.atomic("atomicLoad", Access::Read, &operands, of));
            }
            E::Load { .. } => (Operator::Load, of),
            _ if of.ty.is_none() => (Operator::Unknown, of),
            E::Compose { ty, ref components } => {
                if let TypeInner::Vector { .. } = self.module.types[ty].inner {
                    operands = self.scalars(components, &operands, of.source);
                }
                (Operator::Construct, of)
            }
            E::Splat { .. } => (Operator::Splat, of),
            E::Swizzle { size, pattern, .. } => {
                let lanes = pattern[..size as usize].iter();
                operands.extend(lanes.map(|&lane| self.position(lane as u32, of.source)));
                (Operator::Swizzle, of)
            }
            E::Unary {
                op: naga::UnaryOperator::Negate,
                ..
            } => (Operator::Negate, of),
            E::Unary { .. } => (Operator::Not, of),
            E::Binary { op, left, right } => (self.binary(op, left, right), read),
            E::Select { .. } => (Operator::Select, of),
            E::As { expr, target } if self.type_of(expr)?.scalar() == Some(target) => {
                return Some(operands[0]);
            }
            E::As { .. } => (Operator::Convert, read),
            E::Bitcast { .. } => (Operator::Bitcast, read),
            _ => {
                self.add_implied(expression, &mut operands, of.source);
                let name = spelling::expression_builtin(expression)?;
                return Some(self.model.intrinsic(&name, &operands, read));
            }
        };
        Some(self.model.push(op, &operands, of))
    }

    fn constant(&self, constant: Handle<naga::Constant>) -> Option<Val> {
        let init = self.module.constants.try_get(constant).ok()?.init;
        let results = self.body.map_or(&self.results, |_| &self.global_results);
        match (*results.get(init.index())?)? {
            Given::Value(v) => Some(v),
            Given::Handle(_) => None,
        }
    }

    /// The components of a vector that is made of the scalars and vectors `parts`.
    fn scalars(&mut self, handles: &[Handle<E>], parts: &[Val], source: Node) -> Vec<Val> {
        let mut scalars = Vec::with_capacity(4);
        for (&handle, &part) in handles.iter().zip(parts) {
            let Some(&TypeInner::Vector { size, scalar }) = self.type_of(handle) else {
                scalars.push(part);
                continue;
            };
            for lane in 0..size as u32 {
                let (lane, of) = (self.position(lane, source), self.of_scalar(source, scalar));
                scalars.push(self.model.push(Operator::Extract, &[part, lane], of));
            }
        }
        scalars
    }

    fn binary(&self, op: B, left: Handle<E>, right: Handle<E>) -> Operator {
        use TypeInner::{Matrix, Vector};
        match op {
            B::Multiply => match self.type_of(left).zip(self.type_of(right)) {
                Some(
                    (Matrix { .. }, Matrix { .. } | Vector { .. }) | (Vector { .. }, Matrix { .. }),
                ) => Operator::MatrixProduct,
                _ => Operator::Multiply,
            },
            B::Add => Operator::Add,
            B::Subtract => Operator::Subtract,
            B::Divide => Operator::Divide,
            B::Modulo => Operator::Remainder,
            B::Equal => Operator::Equal,
            B::NotEqual => Operator::NotEqual,
            B::Less => Operator::Less,
            B::LessEqual => Operator::LessEqual,
            B::Greater => Operator::Greater,
            B::GreaterEqual => Operator::GreaterEqual,
            B::And | B::LogicalAnd => Operator::And,
            B::InclusiveOr | B::LogicalOr => Operator::Or,
            B::ExclusiveOr => Operator::Xor,
            B::ShiftLeft => Operator::ShiftLeft,
            B::ShiftRight => Operator::ShiftRight,
        }
    }

    /// Adds the arguments of a texture function that naga keeps in fields.
    fn add_implied(&mut self, expression: &E, operands: &mut Vec<Val>, source: Node) {
        let E::ImageSample {
            image,
            gather,
            offset,
            level,
            depth_ref: None,
            clamp_to_edge: false,
            ..
        } = *expression
        else {
            return;
        };
        let is_depth = matches!(
            self.type_of(image),
            Some(TypeInner::Image {
                class: ImageClass::Depth { .. },
                ..
            })
        );
        match (gather, level) {
            (Some(component), _) if !is_depth => {
                operands.insert(0, self.position(component as u32, source));
            }
            (None, SampleLevel::Zero) => {
                let level = match is_depth {
                    true => self.position(0, source),
                    false => self.number(Literal::Float(0.0), Scalar::F32, source),
                };
                operands.insert(operands.len() - usize::from(offset.is_some()), level);
            }
            _ => {}
        }
    }
}

fn literal(literal: naga::Literal) -> Literal {
    use naga::Literal as L;
    match literal {
        L::Bool(holds) => Literal::Bool(holds),
        L::F16(x) => Literal::Float(x.into()),
        L::F32(x) => Literal::Float(x),
        L::F64(x) | L::AbstractFloat(x) => Literal::Float(x as f32),
        L::U16(n) => Literal::Int(n.into()),
        L::I16(n) => Literal::Int(n.into()),
        L::U32(n) => Literal::Int(n.into()),
        L::I32(n) => Literal::Int(n.into()),
        L::U64(n) => Literal::Int(n.into()),
        L::I64(n) | L::AbstractInt(n) => Literal::Int(n.into()),
    }
}
