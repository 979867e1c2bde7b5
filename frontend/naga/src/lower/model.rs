//! The model: declarations here, and what functions do in the modules below.

mod expressions;
mod statements;

use naga::proc::TypeResolution;
use naga::{ArraySize, Binding, Expression, Handle, Scalar, TypeInner};
use rustc_hash::FxHashMap;
use shadelog_facts::{Facts, Node, Operator, ScalarKind, TooLarge, Type, Variable};
use shadelog_model::{Builder, Literal, Of, Val};

use super::values::Values;
use crate::index::{Body, Index, members};
use crate::spelling;

/// What lowering found out about a module, kept for its model.
pub(crate) struct Typing {
    pub(super) globals: Values,
    pub(super) bodies: Vec<Values>,
    /// The id of each type but structs.
    pub(super) ids: FxHashMap<TypeInner, Type>,
}

struct Walk<'a> {
    index: &'a Index<'a>,
    module: &'a naga::Module,
    ids: &'a FxHashMap<TypeInner, Type>,
    model: Builder<'a>,
    /// The function under way, and its expressions; outside any, the global ones.
    body: Option<&'a Body<'a>>,
    values: &'a Values,
    /// What each of those has given so far.
    results: Vec<Option<Given>>,
    global_results: Vec<Option<Given>>,
    overrides: Vec<Option<Val>>,
    globals: Vec<Val>,
    arguments: Vec<Val>,
    locals: Vec<Val>,
}

#[derive(Clone, Copy)]
enum Given {
    Value(Val),
    /// The pointer to a texture or a sampler, which each user loads.
    Handle(Val),
}

impl Typing {
    pub(crate) fn model(&self, index: &Index, facts: &mut Facts) -> Result<(), TooLarge> {
        let mut walk = Walk {
            index,
            module: index.module,
            ids: &self.ids,
            model: Builder::new(facts),
            body: None,
            values: &self.globals,
            results: Vec::new(),
            global_results: Vec::new(),
            overrides: vec![None; index.overrides.len()],
            globals: Vec::new(),
            arguments: Vec::new(),
            locals: Vec::new(),
        };
        walk.module_scope();
        for (body, values) in index.bodies.iter().zip(&self.bodies) {
            if !walk.model.is_exhausted() {
                (walk.body, walk.values) = (Some(body), values);
                walk.function(body);
            }
        }
        walk.model.finish()
    }
}

impl<'a> Walk<'a> {
    fn module_scope(&mut self) {
        let (index, module) = (self.index, self.module);
        self.results = vec![None; module.global_expressions.len()];
        for (handle, expression) in module.global_expressions.iter() {
            self.evaluate(handle, expression);
        }
        for (handle, _) in module.overrides.iter() {
            self.overriding(handle);
        }
        let variables = module.global_variables.iter();
        for (node, (_, variable)) in index.global_variables.iter().zip(variables) {
            let of = self.of_type(node, variable.ty);
            self.globals.push(self.model.global(Variable(node), of));
            if let Some(init) = variable.init {
                let first = self.operand(init.index(), node);
                self.model.initial_value(Variable(node), first);
            }
        }
        for (node, (_, ty)) in index.types.iter().zip(module.types.iter()) {
            if let TypeInner::Array { size, .. } = ty.inner
                && let ArraySize::Pending(length) = size
                && let Some(length) = self.overriding(length)
            {
                self.model.element_count(Type(node), length);
            }
        }
        index.bodies.iter().for_each(|it| self.workgroup_size(it));
        self.global_results = std::mem::take(&mut self.results);
    }

    /// The value of an override. It is made when first named, which must be after its default.
    fn overriding(&mut self, handle: Handle<naga::Override>) -> Option<Val> {
        let declared = self.module.overrides.try_get(handle).ok()?;
        if self.overrides[handle.index()].is_none() {
            let node = self.index.overrides.at(handle.index());
            let default = declared.init.map(|init| self.operand(init.index(), node));
            let of = self.of_type(node, declared.ty);
            let v = (self.model).constant(Operator::Override, default.as_slice(), of);
            self.model.declared_as(v, node);
            self.overrides[handle.index()] = Some(v);
        }
        self.overrides[handle.index()]
    }

    fn workgroup_size(&mut self, body: &Body) {
        let Some(entry) = body.entry.filter(|entry| entry.stage.compute_like()) else {
            return;
        };
        let overrides = entry.workgroup_size_overrides.unwrap_or_default();
        for (axis, (size, set)) in (0..).zip(entry.workgroup_size.into_iter().zip(overrides)) {
            let size = match set {
                Some(expression) => self.operand(expression.index(), body.id.0),
                None => self.number(Literal::Int(size.into()), Scalar::U32, body.id.0),
            };
            self.model.workgroup_size(body.id, axis, size);
        }
    }

    fn function(&mut self, body: &'a Body<'a>) {
        let function = body.function;
        self.arguments.clear();
        self.locals.clear();
        self.results = vec![None; function.expressions.len()];
        self.constants(function);
        self.model.begin(body.id);
        for (node, argument) in body.arguments.iter().zip(&function.arguments) {
            let of = self.of_type(node, argument.ty);
            let inner = self
                .module
                .types
                .get_handle(argument.ty)
                .map(|it| &it.inner);
            let v = match inner {
                Ok(inner) if inner.pointer_space().is_some() => {
                    self.model.pointer_parameter(Variable(node), of)
                }
                _ if body.entry.is_some() => self.inputs(argument, of),
                _ => self.model.parameter(Variable(node), of),
            };
            self.arguments.push(v);
        }
        for (node, (_, local)) in body.locals.iter().zip(function.local_variables.iter()) {
            let of = self.of_type(node, local.ty);
            let pointer = self.model.local(Variable(node), of);
            self.locals.push(pointer);
            if let Some(init) = local.init {
                let first = self.operand(init.index(), node);
                self.model.store(pointer, first, node);
            } else {
                let zero = self.zero(local.ty, node);
                self.model.declare(pointer, zero, node);
            }
        }
        for (handle, expression) in function.expressions.iter() {
            if let Expression::FunctionArgument(_) | Expression::LocalVariable(_) = expression {
                self.evaluate(handle, expression);
            }
        }
        self.step(body, 0, statements::Targets::default());
        self.model.leave(None, body.id.0);
        self.model.end();
    }

    /// Evaluates what is in no block: constants, globals, and what locals start with.
    fn constants(&mut self, function: &naga::Function) {
        let mut starts_local = vec![false; function.expressions.len()];
        let inits = function.local_variables.iter().flat_map(|(_, it)| it.init);
        let mut pending = Vec::from_iter(inits.map(Handle::index));
        while let Some(at) = pending.pop() {
            if let Some(is_marked @ false) = starts_local.get_mut(at) {
                *is_marked = true;
                let expression = expressions::at(&function.expressions, at);
                pending.extend(expression.into_iter().flat_map(expressions::operands));
            }
        }
        for (handle, expression) in function.expressions.iter() {
            let is_fixed = match expression {
                Expression::Override(_) | Expression::GlobalVariable(_) => true,
                _ if starts_local[handle.index()] => super::values::is_pure(expression),
                _ => self.values.at(handle.index()).is_const,
            };
            if is_fixed {
                self.evaluate(handle, expression);
            }
        }
    }

    /// The value of an entry point's argument.
    fn inputs(&mut self, argument: &naga::FunctionArgument, of: Of) -> Val {
        let ty = self.module.types.get_handle(argument.ty);
        let parts = ty.map_or(&[][..], |ty| members(&ty.inner));
        if parts.is_empty() || self.model.is_exhausted() {
            return self.input(&argument.binding, of);
        }
        let nodes = self.index.members[argument.ty.index()].iter();
        let input = |(node, it): (_, &naga::StructMember)| {
            self.input(&it.binding, self.of_type(node, it.ty))
        };
        let parts = Vec::from_iter(nodes.zip(parts).map(input));
        self.model.push(Operator::Construct, &parts, of)
    }

    fn input(&mut self, binding: &Option<Binding>, of: Of) -> Val {
        let builtin = match *binding {
            Some(Binding::BuiltIn(builtin)) => Some(spelling::builtin_value(builtin)),
            Some(Binding::Location { .. }) | None => None,
        };
        self.model.input(of.source, builtin, of)
    }

    fn zero(&mut self, ty: Handle<naga::Type>, source: Node) -> Val {
        let of = self.of_type(source, ty);
        let inner = self.module.types.get_handle(ty).map(|it| &it.inner);
        let literal = match (inner, of.kind) {
            (Ok(TypeInner::Scalar(_)), ScalarKind::Bool) => Literal::Bool(false),
            (Ok(TypeInner::Scalar(_)), ScalarKind::Float) => Literal::Float(0.0),
            (Ok(TypeInner::Scalar(_)), _) => Literal::Int(0),
            _ => return self.model.constant(Operator::Zero, &[], of),
        };
        self.model.literal(literal, of)
    }

    /// A literal that naga keeps in a field.
    fn number(&mut self, literal: Literal, scalar: Scalar, source: Node) -> Val {
        (self.model).literal(literal, self.of_scalar(source, scalar))
    }

    fn of_scalar(&self, source: Node, scalar: Scalar) -> Of {
        self.of(source, &TypeResolution::Value(TypeInner::Scalar(scalar)))
    }

    fn of_type(&self, source: Node, ty: Handle<naga::Type>) -> Of {
        self.of(source, &TypeResolution::Handle(ty))
    }

    /// For a value of the type `ty`, or a pointer of that type.
    fn of(&self, source: Node, ty: &TypeResolution) -> Of {
        let pointee = self.inner(ty).and_then(TypeInner::pointer_base_type);
        let ty = pointee.as_ref().unwrap_or(ty);
        let scalar = self.inner(ty).and_then(|inner| match *inner {
            TypeInner::Scalar(scalar)
            | TypeInner::Vector { scalar, .. }
            | TypeInner::Matrix { scalar, .. }
            | TypeInner::Atomic(scalar) => Some(scalar.kind),
            _ => None,
        });
        use naga::ScalarKind as Kind;
        Of {
            source,
            ty: match ty {
                TypeResolution::Handle(ty) => self.index.types.get(ty.index()).map(Type),
                TypeResolution::Value(inner) => self.ids.get(inner).copied(),
            },
            kind: match scalar {
                Some(Kind::Bool) => ScalarKind::Bool,
                Some(Kind::Sint | Kind::AbstractInt) => ScalarKind::Int,
                Some(Kind::Uint) => ScalarKind::Uint,
                Some(Kind::Float | Kind::AbstractFloat) => ScalarKind::Float,
                None => ScalarKind::None,
            },
        }
    }

    fn inner<'t>(&self, ty: &'t TypeResolution) -> Option<&'t TypeInner>
    where
        'a: 't,
    {
        match ty {
            TypeResolution::Handle(ty) => Some(&self.module.types.get_handle(*ty).ok()?.inner),
            TypeResolution::Value(inner) => Some(inner),
        }
    }
}
