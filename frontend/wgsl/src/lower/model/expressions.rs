//! Expressions, as values and as the memory that they refer to.

use shadelog_facts::{Node, Operator, ScalarKind, Symbol};
use shadelog_model::{Literal, Of, Val};

use super::Walk;
use crate::check::access::lane;
use crate::check::program::{Class, Meaning};
use crate::check::types::{Scalar, Type, TypeId, UNKNOWN};
use crate::syntax::ast::{Binary, ExprId, ExprKind};
use crate::syntax::operator::{BinaryOp, UnaryOp};

/// The components that a swizzle picks.
#[derive(Clone, Copy)]
struct Lanes {
    count: usize,
    picked: [u32; 4],
}

/// What a reference refers to.
#[derive(Clone, Copy)]
struct Place {
    pointer: Val,
    /// For several components of a vector: those, and the type of the vector.
    swizzle: Option<(Lanes, TypeId)>,
}

/// What follows the base in `base[index]` or `base.name`.
enum Selector {
    Index(Operator, Val),
    Lanes(Lanes),
    Unknown,
}

impl Walk<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Val {
        let info = &self.program.exprs[id];
        let v = match (info.class, info.value) {
            (Class::Const, Some(value)) => self.constant(id, value),
            (Class::Loaded | Class::Reference, _) => {
                let place = self.nested(|this| this.place(id));
                self.load(place, id)
            }
            _ => self.nested(|this| this.computed(id)),
        };
        self.gives(id, v);
        v
    }

    fn gives(&mut self, id: ExprId, v: Val) {
        if self.program.exprs[id].meaning != Meaning::NotAValue {
            self.model.expression(self.nodes.expr(id), v);
        }
    }

    pub(super) fn of_expr(&self, id: ExprId) -> Of {
        self.of(self.nodes.expr(id), self.program.exprs[id].ty)
    }

    fn computed(&mut self, id: ExprId) -> Val {
        let (info, of) = (&self.program.exprs[id], self.of_expr(id));
        match (self.program.ast.exprs[id].kind, info.meaning) {
            (ExprKind::Call(_, arguments), _) => self.call(id, arguments),
            (_, Meaning::Var(var)) => {
                let known = match self.is_in_function {
                    true => self.names[var],
                    false => self.global(var),
                };
                known.unwrap_or_else(|| self.model.push(Operator::Unknown, &[], of))
            }
            (ExprKind::Unary(UnaryOp::AddressOf | UnaryOp::Deref, inner), Meaning::Plain) => {
                self.pointer(inner)
            }
            (ExprKind::Unary(op, inner), Meaning::Plain) => {
                let operand = self.value(inner);
                let op = match op {
                    _ if info.ty == UNKNOWN => Operator::Unknown,
                    UnaryOp::Negate => Operator::Negate,
                    _ => Operator::Not,
                };
                self.model.push(op, &[operand], of)
            }
            (ExprKind::Binary(binary), Meaning::Plain) => self.binary(id, binary),
            (ExprKind::Index(base, _) | ExprKind::Member(base, _), Meaning::Plain) => {
                let whole = self.value(base);
                match self.selector(id, base) {
                    Selector::Index(_, at) => self.model.push(Operator::Extract, &[whole, at], of),
                    Selector::Lanes(lanes) => self.swizzle(whole, lanes, of),
                    Selector::Unknown => self.model.push(Operator::Unknown, &[whole], of),
                }
            }
            _ => self.model.push(Operator::Unknown, &[], of),
        }
    }

    fn binary(&mut self, id: ExprId, binary: Binary) -> Val {
        let (Binary { left, right, .. }, of) = (binary, self.of_expr(id));
        let first = self.value(left);
        if !(matches!(binary.op, BinaryOp::And | BinaryOp::Or) && self.is_in_function) {
            let operands = [first, self.value(right)];
            return self.operate(binary.op, (left, Some(right)), operands, of);
        }
        let (decided, rest) = (self.model.current(), self.nodes.expr(right).into());
        let (rest, end) = (self.model.label(rest), self.model.label(of.source));
        match binary.op {
            BinaryOp::And => self.model.branch(first, rest, end, of.source),
            _ => self.model.branch(first, end, rest, of.source),
        }
        self.model.enter(rest);
        let second = self.value(right);
        let tested = self.model.current();
        self.model.jump(end);
        self.model.enter(end);
        let of = self.of(of.source, Scalar::Bool.ty());
        let (phi, known) = (self.model.phi(of), Literal::Bool(binary.op == BinaryOp::Or));
        let known = self.model.literal(known, of);
        self.model.phi_input(phi, decided, known);
        self.model.phi_input(phi, tested, second);
        phi
    }

    /// `op` on the `operands` that `left` and `right` give.
    fn operate(
        &mut self,
        op: BinaryOp,
        (left, right): (ExprId, Option<ExprId>),
        operands: [Val; 2],
        of: Of,
    ) -> Val {
        let types = &self.program.types;
        let shape = |id: ExprId| types.shape(self.program.exprs[id].ty);
        let is_product = shape(left)
            .zip(right.and_then(shape))
            .is_some_and(|(a, b)| {
                !a.is_scalar() && !b.is_scalar() && (a.columns > 1 || b.columns > 1)
            });
        let op = match op {
            _ if of.ty.is_none() => Operator::Unknown,
            BinaryOp::Multiply if is_product => Operator::MatrixProduct,
            BinaryOp::Add => Operator::Add,
            BinaryOp::Subtract => Operator::Subtract,
            BinaryOp::Multiply => Operator::Multiply,
            BinaryOp::Divide => Operator::Divide,
            BinaryOp::Remainder => Operator::Remainder,
            BinaryOp::ShiftLeft => Operator::ShiftLeft,
            BinaryOp::ShiftRight => Operator::ShiftRight,
            BinaryOp::BitAnd | BinaryOp::And => Operator::And,
            BinaryOp::BitOr | BinaryOp::Or => Operator::Or,
            BinaryOp::BitXor => Operator::Xor,
            BinaryOp::Less => Operator::Less,
            BinaryOp::LessEqual => Operator::LessEqual,
            BinaryOp::Greater => Operator::Greater,
            BinaryOp::GreaterEqual => Operator::GreaterEqual,
            BinaryOp::Equal => Operator::Equal,
            BinaryOp::NotEqual => Operator::NotEqual,
        };
        let of = match op {
            Operator::Unknown => of,
            _ => self.reading(left, of),
        };
        self.model.push(op, &operands, of)
    }

    /// `of`, for an operation that computes in the kind of its operand `first`.
    pub(super) fn reading(&self, first: ExprId, of: Of) -> Of {
        let kind = self.kind(self.pointee(self.used_type(first)));
        Of { kind, ..of }
    }

    pub(super) fn assign(
        &mut self,
        at: Node,
        target: ExprId,
        op: Option<BinaryOp>,
        right: Option<ExprId>,
    ) {
        let ty = self.program.exprs[target].ty;
        let (place, of) = (self.reference(target), self.of(at, ty));
        let old = op.map(|_| self.load(place, target));
        let mut new = match right {
            Some(right) => self.value(right),
            None => self.model.literal(Literal::Int(1), of),
        };
        if let Some((op, old)) = op.zip(old) {
            new = self.operate(op, (target, right), [old, new], of);
        }
        // A store to several components reads and writes the whole vector.
        if let Some((lanes, vector)) = place.swizzle {
            let of_whole = self.of(at, vector);
            let mut whole = self.model.load(place.pointer, of_whole);
            for (from, &to) in (0..).zip(&lanes.picked[..lanes.count]) {
                let (part, to) = (self.component(new, ty, from, at), self.index(to, at));
                whole = (self.model).push(Operator::Insert, &[whole, to, part], of_whole);
            }
            new = whole;
        }
        self.model.store(place.pointer, new, at);
    }

    fn load(&mut self, place: Place, id: ExprId) -> Val {
        let of = self.of_expr(id);
        let Some((lanes, vector)) = place.swizzle else {
            return self.model.load(place.pointer, of);
        };
        let whole = self.model.load(place.pointer, self.of(of.source, vector));
        self.swizzle(whole, lanes, of)
    }

    /// The pointer that `id` is, or that to what it refers to.
    fn pointer(&mut self, id: ExprId) -> Val {
        let place = self.reference(id);
        match place.swizzle {
            None => place.pointer,
            Some(_) => (self.model).push(Operator::Unknown, &[place.pointer], self.of_expr(id)),
        }
    }

    /// What `id` refers or points to, where it is not loaded.
    fn reference(&mut self, id: ExprId) -> Place {
        let info = &self.program.exprs[id];
        if info.class == Class::Reference {
            let place = self.nested(|this| this.place(id));
            self.gives(id, place.pointer);
            return place;
        }
        let mut pointer = self.value(id);
        if self.pointee(info.ty) == info.ty && info.ty != UNKNOWN {
            pointer = (self.model).push(Operator::Unknown, &[pointer], self.of_expr(id));
        }
        Place {
            pointer,
            swizzle: None,
        }
    }

    fn place(&mut self, id: ExprId) -> Place {
        let (ExprKind::Index(base, _) | ExprKind::Member(base, _)) =
            self.program.ast.exprs[id].kind
        else {
            return Place {
                pointer: self.computed(id),
                swizzle: None,
            };
        };
        let (Place { pointer, swizzle }, of) = (self.reference(base), self.of_expr(id));
        let pointer = match (self.selector(id, base), swizzle) {
            (Selector::Index(step, index), None) => self.model.push(step, &[pointer, index], of),
            (Selector::Index(step, index), Some((outer, _))) => {
                let picked = &outer.picked[..outer.count];
                let picked = Vec::from_iter(picked.iter().map(|&it| self.index(it, of.source)));
                let lanes =
                    (self.model).constant(Operator::Construct, &picked, Of::untyped(of.source));
                let of_lane = self.of(of.source, Scalar::U32.ty());
                let lane = self.model.push(Operator::Extract, &[lanes, index], of_lane);
                self.model.push(step, &[pointer, lane], of)
            }
            (Selector::Lanes(mut lanes), _) => {
                let mut vector = self.pointee(self.program.exprs[base].ty);
                if let Some((outer, whole)) = swizzle {
                    lanes.picked = lanes.picked.map(|lane| outer.picked[lane as usize]);
                    vector = whole;
                }
                let swizzle = Some((lanes, vector));
                return Place { pointer, swizzle };
            }
            (Selector::Unknown, _) => self.model.push(Operator::Unknown, &[pointer], of),
        };
        Place {
            pointer,
            swizzle: None,
        }
    }

    /// Evaluates what `id` picks from `base`.
    fn selector(&mut self, id: ExprId, base: ExprId) -> Selector {
        let (program, at) = (self.program, self.nodes.expr(id).into());
        let whole = program.types.all[self.pointee(program.exprs[base].ty)];
        let selector = match (program.ast.exprs[id].kind, whole) {
            (ExprKind::Index(_, index), Type::Vector(..)) => {
                Some(Selector::Index(Operator::Component, self.value(index)))
            }
            (ExprKind::Index(_, index), _) => {
                Some(Selector::Index(Operator::Element, self.value(index)))
            }
            (ExprKind::Member(_, name), Type::Struct(record)) => (program.types)
                .field(record, name)
                .map(|(n, _)| Selector::Index(Operator::Member, self.index(n as u32, at))),
            (ExprKind::Member(_, name), Type::Vector(..)) if program.exprs[id].ty != UNKNOWN => {
                Some(match self.lanes(name) {
                    Lanes { count: 1, picked } => {
                        Selector::Index(Operator::Component, self.index(picked[0], at))
                    }
                    lanes => Selector::Lanes(lanes),
                })
            }
            _ => None,
        };
        selector.unwrap_or(Selector::Unknown)
    }

    fn lanes(&self, letters: Symbol) -> Lanes {
        let (letters, mut picked) = (self.symbols().text(letters).bytes(), [0; 4]);
        let count = letters.len().min(picked.len());
        for (slot, lane) in picked.iter_mut().zip(letters.filter_map(lane)) {
            *slot = lane as u32;
        }
        Lanes { count, picked }
    }

    fn swizzle(&mut self, vector: Val, lanes: Lanes, of: Of) -> Val {
        let mut operands = [vector; 5];
        for (operand, &lane) in operands[1..].iter_mut().zip(&lanes.picked[..lanes.count]) {
            *operand = self.index(lane, of.source);
        }
        (self.model).push(Operator::Swizzle, &operands[..=lanes.count], of)
    }

    /// The component at `position` of a `vector` of the type `ty`.
    pub(super) fn component(&mut self, vector: Val, ty: TypeId, position: u32, at: Node) -> Val {
        let of = self.of(at, self.program.types.element(ty).unwrap_or(UNKNOWN));
        let index = self.index(position, at);
        self.model.push(Operator::Extract, &[vector, index], of)
    }

    fn index(&mut self, position: u32, source: Node) -> Val {
        let (ty, kind) = (Some(self.nodes.ty(Scalar::U32.ty())), ScalarKind::Uint);
        self.model.index(position, Of { source, ty, kind })
    }
}
