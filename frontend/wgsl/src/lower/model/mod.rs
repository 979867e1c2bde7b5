//! The model: walks declarations, statements and expressions in the order in which they run.

mod calls;
mod constants;
mod expressions;
mod statements;

use rustc_hash::FxHashMap;
use shadelog_facts::{Facts, Keyword, Node, Operator, ScalarKind, Symbols, TooLarge};
use shadelog_model::{Builder, Literal, Of, Val};

use super::nodes::Nodes;
use crate::arena::{Arena, Id, List};
use crate::check::constants::ValueId;
use crate::check::program::Program;
use crate::check::types::{Extent, Length, Scalar, Type, TypeId, UNKNOWN};
use crate::limits;
use crate::syntax::ast::{Attribute, Decl, Function, Var, VarId};

struct Walk<'a> {
    program: &'a Program,
    nodes: &'a Nodes,
    model: Builder<'a>,
    /// What each name stands for. That of a `var` is its pointer.
    names: Arena<Var, Option<Val>>,
    /// The constant arrays and structs so far, as they share their parts.
    composites: FxHashMap<(ValueId, TypeId), Val>,
    /// The loops and switches around the statement under way.
    targets: Vec<statements::Target>,
    is_in_function: bool,
    depth: u32,
}

pub(super) fn lower(program: &Program, nodes: &Nodes, facts: &mut Facts) -> Result<(), TooLarge> {
    let mut walk = Walk {
        program,
        nodes,
        model: Builder::new(facts),
        names: Arena::default(),
        composites: FxHashMap::default(),
        targets: Vec::new(),
        is_in_function: false,
        depth: 0,
    };
    walk.names.cover(&program.ast.vars);
    walk.model.expect_values(program.ast.exprs.len());
    for declared in &program.decls {
        match declared.decl {
            Decl::Var(id) => _ = walk.global(id),
            Decl::Function(id) => walk.workgroup_size(id),
            Decl::Struct(_) | Decl::Alias(_) => {}
        }
    }
    walk.lengths();
    walk.is_in_function = true;
    for declared in &program.decls {
        if let Decl::Function(id) = declared.decl
            && !walk.model.is_exhausted()
        {
            walk.function(id);
        }
    }
    walk.model.finish()
}

impl Walk<'_> {
    /// What the `var` or `override` at module scope stands for. Overrides may name later ones.
    fn global(&mut self, id: VarId) -> Option<Val> {
        let (var, node) = (self.program.ast.vars[id], self.nodes.var(id));
        if self.names[id].is_some() || !matches!(var.keyword, Keyword::Var | Keyword::Override) {
            return self.names[id];
        }
        let of = self.of(node, self.program.vars[id].ty);
        self.names[id] = Some(match var.keyword {
            Keyword::Var => self.model.global(node, of),
            // This is what its own initializer sees.
            _ => self.model.constant(Operator::Unknown, &[], of),
        });
        let first = var.init.map(|init| self.nested(|this| this.value(init)));
        if var.keyword == Keyword::Override {
            let v = (self.model).constant(Operator::Override, first.as_slice(), of);
            self.model.declared_as(v, node.into());
            self.names[id] = Some(v);
        } else if let Some(first) = first {
            self.model.initial_value(node, first);
        }
        self.names[id]
    }

    fn workgroup_size(&mut self, id: Id<Function>) {
        let (program, function) = (self.program, self.nodes.function(id));
        let attributes = program.ast.functions[id].attributes;
        let Some(size) = program.attribute(self.symbols(), attributes, "workgroup_size") else {
            return;
        };
        for axis in 0..3 {
            let size = match program.ast.nth(size.arguments, axis) {
                Some(size) => self.value(size),
                None => {
                    let of = self.of(function, Scalar::U32.ty());
                    self.model.literal(Literal::Int(1), of)
                }
            };
            self.model.workgroup_size(function, axis as i32, size);
        }
    }

    /// The lengths of arrays that overrides set.
    fn lengths(&mut self) {
        for (id, ty) in self.program.types.all.iter() {
            let length = match *ty {
                Type::Array(_, Length::Override(_, Extent::Named(var))) => self.global(var),
                Type::Array(_, Length::Override(_, Extent::Computed(e))) => Some(self.value(e)),
                _ => None,
            };
            if let Some(length) = length {
                self.model.element_count(self.nodes.ty(id), length);
            }
        }
    }

    fn function(&mut self, id: Id<Function>) {
        let (program, function) = (self.program, self.program.ast.functions[id]);
        self.model.begin(self.nodes.function(id));
        for parameter in program.ast.items(function.parameters) {
            let (node, ty) = (self.nodes.var(parameter), program.vars[parameter].ty);
            let of = self.of(node, ty);
            self.names[parameter] = Some(match program.types.all[ty] {
                Type::Pointer(..) => self.model.pointer_parameter(node, of),
                _ if program.functions[id].stage.is_some() => self.inputs(parameter, of),
                _ => self.model.parameter(node, of),
            });
        }
        self.statement(function.body);
        self.model.leave(None, self.nodes.end(id));
        self.model.end();
    }

    /// The value of an entry point's parameter.
    fn inputs(&mut self, parameter: VarId, of: Of) -> Val {
        let Program { ast, types, .. } = self.program;
        let Type::Struct(record) = types.all[self.program.vars[parameter].ty] else {
            return self.input(ast.vars[parameter].attributes, of);
        };
        if self.model.is_exhausted() {
            return self.model.push(Operator::Unknown, &[], of);
        }
        let members = Vec::from_iter(types.records[record].fields().map(|id| {
            let field = types.fields[id];
            let attributes = (field.decl).map_or(List::EMPTY, |it| ast.members[it].attributes);
            self.input(attributes, self.of(self.nodes.field(id), field.ty))
        }));
        self.model.push(Operator::Construct, &members, of)
    }

    fn input(&mut self, attributes: List<Attribute>, of: Of) -> Val {
        let name = (self.program).attribute_argument(self.model.symbols(), attributes, "builtin");
        let builtin = name.map(|name| self.program.text(name));
        self.model.input(of.source, builtin, of)
    }

    fn symbols(&self) -> &Symbols {
        self.model.symbols()
    }

    /// For a value of the type `ty` that is made from `source`.
    fn of(&self, source: impl Into<Node>, ty: TypeId) -> Of {
        let ty = self.pointee(ty);
        Of {
            source: source.into(),
            ty: (ty != UNKNOWN).then(|| self.nodes.ty(ty)),
            kind: self.kind(ty),
        }
    }

    /// What `ty` points to, if it is a pointer; else itself.
    fn pointee(&self, ty: TypeId) -> TypeId {
        match self.program.types.all[ty] {
            Type::Pointer(_, pointee, _) => pointee,
            _ => ty,
        }
    }

    fn kind(&self, ty: TypeId) -> ScalarKind {
        let types = &self.program.types;
        let shape = match types.all[ty] {
            Type::Atomic(inner) => types.shape(inner),
            _ => types.shape(ty),
        };
        match shape.map(|shape| shape.scalar) {
            None => ScalarKind::None,
            Some(Scalar::Bool) => ScalarKind::Bool,
            Some(scalar) if scalar.is_float() => ScalarKind::Float,
            Some(scalar) if scalar.is_unsigned() => ScalarKind::Uint,
            Some(_) => ScalarKind::Int,
        }
    }

    #[inline]
    fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = limits::descend(self.depth, || level(self));
        self.depth -= 1;
        result
    }
}
