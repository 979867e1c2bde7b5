//! Expressions, in the words that WGSL's have.

use naga::{Expression as E, Handle, ImageClass, Literal, TypeInner};
use shadelog_facts::{Access, Attribute, Expr, ExprKind, Node, Relation, Variable};

use super::values::{Memory, Value, Values, View};
use super::{Lowering, distinct};
use crate::handles::Holder;
use crate::index::Body;
use crate::spelling;

const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

impl<'m> Lowering<'m> {
    /// States the expressions of `body`; outside any, the global ones.
    pub(super) fn expressions(&mut self, body: Option<&Body<'m>>) -> Values {
        let values = self.values(body);
        let (run, arena) = self.index.expressions(body);
        for (item, (handle, expression)) in run.iter().zip(arena.iter()) {
            let value = values.at(handle.index());
            let kind = self.form(value, expression, &values, body);
            self.facts.expression(value.node, kind);
            self.properties(value, expression);
            let operands = values.operands(expression.handles()).flatten();
            for operand in distinct(operands.map(|operand| operand.node)) {
                self.facts.parent(operand, value.node);
                self.facts.depends(value.node, operand);
            }
            let Some(body) = body else { continue };
            // A result is its statement, which is in the function already.
            if !body.is_step(value.node.0) {
                self.facts.in_function(value.node, body.id);
            }
            if let Some(pointer) = pointer_read(expression).and_then(|pointer| values.get(pointer))
            {
                self.reads(item, value.node, expression, pointer);
            }
        }
        values
    }

    /// States what kind of thing `expression` does, and to what.
    fn form(
        &mut self,
        value: &Value,
        expression: &E,
        values: &Values,
        body: Option<&Body>,
    ) -> ExprKind {
        let e = value.node;
        let node = |handle| values.get(handle).map(|value| value.node);
        let operands = || {
            values
                .operands(expression.handles())
                .map(|operand| Some(operand?.node.0))
        };
        let is_atomic_load = matches!(*expression, E::Load { pointer } if values.get(pointer).is_some_and(|p| p.points_to_atomic(self.module)));
        if let Some(name) = spelling::expression_builtin(expression)
            .or(is_atomic_load.then_some("atomicLoad".into()))
        {
            let component = self.gathered_component(e, expression, values);
            self.builtin_call(e.0, &name, body);
            self.arguments(e.0, component.map(Some).into_iter().chain(operands()));
            return ExprKind::BuiltinCall;
        }
        match *expression {
            E::Literal(_) => ExprKind::Literal,
            E::Constant(_)
            | E::Override(_)
            | E::FunctionArgument(_)
            | E::GlobalVariable(_)
            | E::LocalVariable(_) => {
                for v in expression
                    .handles()
                    .into_iter()
                    .filter_map(|held| self.index.find(held, body))
                {
                    self.facts.refers_to(e, Variable(v));
                    if let E::FunctionArgument(_) = expression {
                        self.facts.depends(e, v);
                    }
                }
                ExprKind::Name
            }
            E::Load { pointer } => self.unary(e, "*", node(pointer)),
            E::Unary { op, expr } => self.unary(e, spelling::unary(op), node(expr)),
            E::Binary { op, left, right } => {
                if let Some((left, right)) = node(left).zip(node(right)) {
                    let op = self.facts.symbol(spelling::binary(op));
                    self.facts.binary(e, op, left, right);
                }
                ExprKind::Binary
            }
            E::Access { base, index } => {
                if let Some((base, index)) = node(base).zip(node(index)) {
                    self.facts.index(e, base, index);
                }
                ExprKind::Index
            }
            E::AccessIndex { base, index } => values
                .get(base)
                .map_or(ExprKind::Index, |base| self.access_index(e, base, index)),
            E::Swizzle {
                size,
                vector,
                pattern,
            } => {
                let name: String = pattern[..size as usize]
                    .iter()
                    .map(|&c| COMPONENTS[c as usize])
                    .collect();
                if let Some(vector) = node(vector) {
                    let name = self.facts.symbol(&name);
                    self.facts.member_access(e, vector, name);
                }
                ExprKind::Member
            }
            E::ZeroValue(_) | E::Compose { .. } | E::Splat { .. } | E::As { .. } => {
                if let Some(ty) = value.ty.as_ref().and_then(|ty| self.resolved_id(ty)) {
                    self.facts.construct(e, ty);
                }
                self.arguments(e.0, operands());
                ExprKind::Construct
            }
            // What is left are results, whose statements say the rest.
            E::CallResult(_) => ExprKind::Call,
            _ => ExprKind::BuiltinCall,
        }
    }

    fn unary(&mut self, e: Expr, op: &str, operand: Option<Expr>) -> ExprKind {
        if let Some(operand) = operand {
            let op = self.facts.symbol(op);
            self.facts.unary(e, op, operand);
        }
        ExprKind::Unary
    }

    fn access_index(&mut self, e: Expr, base: &Value, index: u32) -> ExprKind {
        let name =
            base.stored_type(self.module)
                .and_then(|ty| match ty.inner_with(&self.module.types) {
                    TypeInner::Vector { .. } => {
                        Some(self.facts.symbol(COMPONENTS.get(index as usize)?))
                    }
                    _ => self
                        .types
                        .member_names
                        .get(&(ty.handle()?, index as i32))
                        .copied(),
                });
        if let Some(name) = name {
            self.facts.member_access(e, base.node, name);
            return ExprKind::Member;
        }
        let subscript = self.implied_literal(e, index);
        self.facts.index(e, base.node, subscript);
        ExprKind::Index
    }

    /// The first argument of a `textureGather`, unless its texture holds depth.
    fn gathered_component(&mut self, e: Expr, expression: &E, values: &Values) -> Option<Node> {
        let E::ImageSample {
            image,
            gather: Some(component),
            ..
        } = *expression
        else {
            return None;
        };
        let image = values
            .get(image)?
            .ty
            .as_ref()?
            .inner_with(&self.module.types);
        let is_depth = matches!(
            image,
            TypeInner::Image {
                class: ImageClass::Depth { .. },
                ..
            }
        );
        (!is_depth).then(|| self.implied_literal(e, component as u32).0)
    }

    /// An expression for a number that naga keeps in a field of `e`.
    fn implied_literal(&mut self, e: Expr, number: u32) -> Expr {
        let literal = Expr(self.facts.node_at(e));
        self.facts.expression(literal, ExprKind::Literal);
        self.facts.const_expression(literal);
        self.facts.int_value(literal, number as i32);
        self.facts.parent(literal, e);
        literal
    }

    /// States the type of an expression, what it points into, and its value if that is known.
    fn properties(&mut self, value: &Value, expression: &E) {
        let e = value.node;
        if let Some(ty) = value
            .stored_type(self.module)
            .and_then(|ty| self.resolved_id(&ty))
        {
            self.facts.type_of(e, ty);
        }
        if let Some(view) = value.view {
            self.facts.view_of(e, view.root);
        }
        if value.is_const {
            self.facts.const_expression(e);
        }
        match *expression {
            E::Literal(literal) => self.literal(e, literal),
            E::Constant(constant) => {
                let init = self
                    .module
                    .constants
                    .try_get(constant)
                    .and_then(|c| self.module.global_expressions.try_get(c.init));
                if let Ok(&E::Literal(literal)) = init {
                    self.literal(e, literal);
                }
            }
            _ => {}
        }
    }

    fn literal(&mut self, e: Expr, literal: Literal) {
        let integer: i128 = match literal {
            Literal::Bool(value) => return self.facts.bool_value(e, value.into()),
            Literal::F16(value) => return self.float(e, value),
            Literal::F32(value) => return self.float(e, value),
            Literal::F64(value) | Literal::AbstractFloat(value) => return self.float(e, value),
            Literal::U16(value) => value.into(),
            Literal::I16(value) => value.into(),
            Literal::U32(value) => value.into(),
            Literal::I32(value) => value.into(),
            Literal::U64(value) => value.into(),
            Literal::I64(value) | Literal::AbstractInt(value) => value.into(),
        };
        self.facts.integer(e, integer);
    }

    fn float(&mut self, e: Expr, value: impl ToString) {
        if self.facts.wants(Relation::FloatValue) {
            let value = self.facts.symbol(&value.to_string());
            self.facts.float_value(e, value);
        }
    }

    /// States that the expression `item`, whose node is `e`, reads through `pointer`.
    fn reads(&mut self, item: Node, e: Expr, expression: &E, pointer: &Value) {
        if let E::Load { .. } = expression {
            self.facts.loads(
                item,
                pointer.view.map_or(pointer.node.0, |view| view.root.0),
            );
        }
        if let Some(View {
            root,
            memory: Memory::Untracked(space, access),
            ..
        }) = pointer.view
        {
            self.facts.memory_input(e, root, space, access);
        }
        self.access(pointer, Access::Read);
    }

    /// States that memory is read or written through `pointer`.
    pub(super) fn access(&mut self, pointer: &Value, access: Access) {
        let Some(view) = pointer.view else { return };
        if access != Access::Write && self.accesses.insert((pointer.node, Access::Read)) {
            self.facts.read(pointer.node, view.root);
        }
        if access != Access::Read && self.accesses.insert((pointer.node, Access::Write)) {
            self.facts.write(pointer.node, view.root);
        }
    }

    pub(super) fn builtin_call(&mut self, at: Node, name: &str, body: Option<&Body>) {
        let name = self.facts.symbol(name);
        self.facts.builtin_call(at, name);
        let leaf = body
            .and_then(|body| body.function.diagnostic_filter_leaf)
            .or(self.module.diagnostic_filter_leaf);
        if let Some(filter) = leaf.and_then(|leaf| self.index.filters.get(leaf.index())) {
            self.facts.innermost_filter(at, Attribute(filter));
        }
    }

    /// States the arguments of a call, but for those whose handles dangle.
    pub(super) fn arguments(&mut self, at: Node, arguments: impl Iterator<Item = Option<Node>>) {
        for (position, argument) in (0..).zip(arguments) {
            if let Some(argument) = argument {
                self.facts.argument(at, position, argument);
            }
        }
    }
}

/// The pointer through which `expression` reads memory.
pub(super) fn pointer_read(expression: &E) -> Option<Handle<E>> {
    match *expression {
        E::Load { pointer }
        | E::CooperativeLoad {
            data: naga::CooperativeData { pointer, .. },
            ..
        }
        | E::RayQueryGetIntersection { query: pointer, .. }
        | E::RayQueryVertexPositions { query: pointer, .. }
        | E::HitObjectQuery {
            hit_object: pointer,
            ..
        } => Some(pointer),
        _ => None,
    }
}
