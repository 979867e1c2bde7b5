//! Facts about declarations, their attributes, and what each needs.

use rustc_hash::FxHashMap;
use shadelog_facts::{ItemKind, Keyword, Node, Symbol};

use super::Writer;
use crate::arena::{Id, List};
use crate::check::program::VarInfo;
use crate::check::types::UNKNOWN;
use crate::syntax::ast::{Attribute, Decl, Function, VarId, Visibility};

impl Writer<'_> {
    pub(super) fn declarations(&mut self) {
        self.items();
        self.attributes();
        self.directives();
        self.filters();
        for &name in &self.program.mentioned {
            self.facts.turned_off_name(name);
        }
        for (id, info) in self.program.vars.iter().filter(|(_, info)| info.is_checked) {
            self.var(id, info);
        }
    }

    fn items(&mut self) {
        let program = self.program;
        let mut nodes = FxHashMap::default();
        for &declared in &program.decls {
            let (node, name) = (
                self.nodes.declared(declared),
                declared.decl.ident(&program.ast).name,
            );
            nodes.insert(declared.decl, node);
            let kind = match declared.decl {
                Decl::Struct(_) | Decl::Alias(_) => ItemKind::Type,
                Decl::Function(id) => self.function(id),
                Decl::Var(id) => {
                    self.facts.global(self.nodes.var(id));
                    match program.ast.vars[id].keyword {
                        Keyword::Const => ItemKind::Constant,
                        Keyword::Override => ItemKind::Override,
                        _ => ItemKind::Variable,
                    }
                }
            };
            self.facts.item(node, kind);
            if program.damaged_heads.contains(&declared.decl) {
                self.facts.damaged_head(node);
            }
            if declared.is_imported {
                self.facts.imported(node);
            }
            if program.ast.visibility(declared.decl) == Visibility::Public {
                let reason = self.facts.symbol("`public`");
                self.facts.kept(node, reason);
            }
            if !matches!(declared.decl, Decl::Var(_)) {
                self.name(node, name);
            }
        }
        let mut kept: Vec<_> = program.asserted.iter().map(|decl| nodes[decl]).collect();
        kept.sort_unstable();
        kept.dedup();
        let reason = self.facts.symbol("named in a `const_assert`");
        kept.into_iter()
            .for_each(|node| self.facts.kept(node, reason));

        let mut references: Vec<_> = program
            .references
            .iter()
            .map(|(a, b)| (nodes[a], nodes[b]))
            .collect();
        references.sort_unstable();
        references.dedup();
        for of_one in references.chunk_by(|a, b| a.0 == b.0) {
            (0..)
                .zip(of_one)
                .for_each(|(position, &(from, to))| self.facts.reference(from, position, to));
        }
    }

    fn name(&mut self, node: Node, name: Symbol) {
        self.facts.name(node, name);
        if self.program.mentioned.contains(&name) {
            let reason = self.facts.symbol("named in code that a flag turns off");
            self.facts.kept(node, reason);
        }
    }

    fn function(&mut self, id: Id<Function>) -> ItemKind {
        let (program, node) = (self.program, self.nodes.function(id));
        let (function, info) = (program.ast.functions[id], program.functions[id]);
        self.facts.function(node, function.ident.name);
        self.facts.parent(self.nodes.stmt(function.body), node);
        self.facts
            .function_body(node, self.nodes.stmt(function.body), self.nodes.end(id));
        self.written_type(node, function.result);
        self.interface(node.into(), function.result_attributes);
        for (position, parameter) in (0..).zip(program.ast.items(function.parameters)) {
            self.facts
                .parameter(node, position, self.nodes.var(parameter));
        }
        if let Some(ty) = info.result.filter(|&ty| ty != UNKNOWN) {
            self.facts.result_type(node, self.nodes.ty(ty));
        }
        if let Some(stage) = info.stage {
            self.facts.entry_point(node, stage);
        }
        if let Some(size) =
            program.attribute(self.facts.symbols(), function.attributes, "workgroup_size")
        {
            for axis in 0..3 {
                let size = program
                    .ast
                    .nth(size.arguments, axis)
                    .map_or(Some(1), |size| program.int(size));
                if let Some(size) = size.and_then(|size| size.try_into().ok()) {
                    self.facts.workgroup_size(node, axis as i32, size);
                }
            }
        }
        ItemKind::Function
    }

    fn var(&mut self, id: VarId, info: &VarInfo) {
        let (program, node) = (self.program, self.nodes.var(id));
        let var = program.ast.vars[id];
        self.facts.declaration(node, var.keyword, var.ident.name);
        self.name(node.into(), var.ident.name);
        self.type_of(node, info.ty);
        if let Some((space, access)) = info.memory.filter(|_| var.keyword == Keyword::Var) {
            self.facts.variable(node, space, access);
        }
        if let Some(init) = var.init {
            self.facts.initializer(node, self.nodes.expr(init));
            self.facts.parent(self.nodes.expr(init), node);
        }
        if let Some(function) = info.function {
            self.facts.in_function(node, self.nodes.function(function));
        }
        if let Some(hidden) = info.hides.filter(|&hidden| program.vars[hidden].is_checked) {
            self.facts.shadows(node, self.nodes.var(hidden));
        }
        self.interface(node.into(), var.attributes);
        if let [Some(group), Some(binding)] =
            ["group", "binding"].map(|name| self.slot(var.attributes, name))
        {
            self.facts.binding(node, group, binding);
        }
    }

    fn slot(&self, attributes: List<Attribute>, name: &str) -> Option<i32> {
        self.program
            .attribute_int(self.facts.symbols(), attributes, name)
            .and_then(|number| u32::try_from(number).ok())
            .map(u32::cast_signed)
    }

    /// The name in a `@builtin` among `attributes`.
    pub(super) fn builtin_value(&mut self, attributes: List<Attribute>) -> Option<Symbol> {
        let name = self
            .program
            .attribute_argument(self.facts.symbols(), attributes, "builtin")?;
        Some(self.facts.symbol(self.program.text(name)))
    }

    pub(super) fn interface(&mut self, node: Node, attributes: List<Attribute>) {
        if let Some(name) = self.builtin_value(attributes) {
            self.facts.builtin_value(node, name);
        }
        if let Some(location) = self.slot(attributes, "location") {
            self.facts.location(node, location);
        }
    }
}
