//! Functions, variables and diagnostic filters.

use naga::diagnostic_filter::{
    FilterableTriggeringRule as Rule, Severity, StandardFilterableTriggeringRule as Standard,
};
use naga::{Binding, Expression, Handle, ShaderStage};
use shadelog_facts::{Access, Attribute, Keyword, Node, Space, Stage, Symbol, Variable};

use super::Lowering;
use super::values::Values;
use crate::index::{Body, members};
use crate::spelling;

/// An input struct with more members than this has locations among them, and counts as one.
const MAX_INPUT_MEMBERS: usize = 64;

impl Lowering<'_> {
    pub(super) fn globals(&mut self, values: &Values) {
        let (index, module) = (self.index, self.module);
        for (node, (_, constant)) in index.constants.iter().zip(module.constants.iter()) {
            let v = self.declare(node, Keyword::Const, &constant.name, constant.ty);
            self.initialize(v, Some(constant.init), values);
            self.facts.global(v);
            if constant.name.is_some() && !self.types.is_abstract(constant.ty) {
                self.keep(node, "a named constant of concrete type");
            }
        }
        for (node, (_, value)) in index.overrides.iter().zip(module.overrides.iter()) {
            let v = self.declare(node, Keyword::Override, &value.name, value.ty);
            self.initialize(v, value.init, values);
            self.facts.global(v);
        }
        for (node, (_, variable)) in index
            .global_variables
            .iter()
            .zip(module.global_variables.iter())
        {
            let v = self.declare(node, Keyword::Var, &variable.name, variable.ty);
            self.initialize(v, variable.init, values);
            self.facts.global(v);
            let (space, access) = spelling::space(variable.space);
            self.facts.variable(v, space, access);
            if let Some(slot) = variable.binding {
                self.facts
                    .binding(v, slot.group as i32, slot.binding as i32);
            }
        }
        self.filters();
    }

    pub(super) fn function(&mut self, body: &Body, values: &Values) {
        let function = body.function;
        let name = self.name(body.id.0, body.name());
        self.facts.function(body.id, name);
        for (position, (node, argument)) in
            (0..).zip(body.arguments.iter().zip(&function.arguments))
        {
            let v = self.declare(node, Keyword::Parameter, &argument.name, argument.ty);
            self.facts.parameter(body.id, position, v);
            self.facts.in_function(v, body.id);
            self.interface(node, argument.binding.as_ref());
        }
        for (node, (_, local)) in body.locals.iter().zip(function.local_variables.iter()) {
            let v = self.declare(node, Keyword::Var, &local.name, local.ty);
            self.initialize(v, local.init, values);
            self.facts.variable(v, Space::Function, Access::ReadWrite);
            self.facts.in_function(v, body.id);
            self.facts.parent(v, body.id);
        }
        if let Some(result) = &function.result {
            self.type_id(result.ty)
                .into_iter()
                .for_each(|ty| self.facts.result_type(body.id, ty));
            self.interface(body.id.0, result.binding.as_ref());
        }
        if let Some(entry) = body.entry {
            self.entry_point(body, entry);
        }
    }

    fn entry_point(&mut self, body: &Body, entry: &naga::EntryPoint) {
        let stage = match entry.stage {
            ShaderStage::Vertex => Stage::Vertex,
            ShaderStage::Fragment => Stage::Fragment,
            ShaderStage::Compute => Stage::Compute,
            ShaderStage::Task => Stage::Task,
            ShaderStage::Mesh => Stage::Mesh,
            ShaderStage::RayGeneration
            | ShaderStage::Miss
            | ShaderStage::AnyHit
            | ShaderStage::ClosestHit => Stage::Other,
        };
        self.facts.entry_point(body.id, stage);
        let overrides = entry.workgroup_size_overrides.unwrap_or_default();
        for (axis, (size, by_override)) in
            (0..).zip(entry.workgroup_size.into_iter().zip(overrides))
        {
            if entry.stage.compute_like() && by_override.is_none() {
                self.facts.workgroup_size(body.id, axis, size as i32);
            }
        }
        for (node, argument) in body.arguments.iter().zip(&entry.function.arguments) {
            let mut input = |part, binding: &Option<Binding>| {
                let builtin = self.facts.symbol(match *binding {
                    Some(Binding::BuiltIn(builtin)) => spelling::builtin_value(builtin),
                    Some(Binding::Location { .. }) | None => "location",
                });
                self.facts.stage_input(node, part, builtin, stage);
            };
            let parts = self
                .module
                .types
                .get_handle(argument.ty)
                .map_or(&[][..], |ty| members(&ty.inner));
            if parts.is_empty() || parts.len() > MAX_INPUT_MEMBERS {
                input(node, &argument.binding);
            } else {
                let nodes = self.index.members[argument.ty.index()].iter();
                nodes
                    .zip(parts)
                    .for_each(|(part, member)| input(part, &member.binding));
            }
        }
    }

    fn filters(&mut self) {
        for (node, (_, filter)) in self
            .index
            .filters
            .iter()
            .zip(self.module.diagnostic_filters.iter())
        {
            let rule = match &filter.inner.triggering_rule {
                Rule::Standard(Standard::DerivativeUniformity) => {
                    self.facts.symbol("derivative_uniformity")
                }
                Rule::Unknown(name) => self.facts.symbol(name),
                Rule::User(names) => self.facts.symbol(&names.join(".")),
            };
            let severity = self.facts.symbol(match filter.inner.new_severity {
                Severity::Off => "off",
                Severity::Info => "info",
                Severity::Warning => "warning",
                Severity::Error => "error",
            });
            self.facts
                .diagnostic_filter(Attribute(node), rule, severity);
            if let Some(outer) = filter
                .parent
                .and_then(|parent| self.index.filters.get(parent.index()))
            {
                self.facts.outer_filter(Attribute(node), Attribute(outer));
            }
        }
    }

    fn declare(
        &mut self,
        node: Node,
        keyword: Keyword,
        name: &Option<String>,
        ty: Handle<naga::Type>,
    ) -> Variable {
        let name = self.name(node, name.as_deref());
        self.facts.declaration(Variable(node), keyword, name);
        self.typed(node, ty);
        Variable(node)
    }

    fn initialize(&mut self, v: Variable, init: Option<Handle<Expression>>, values: &Values) {
        if let Some(init) = init.and_then(|init| values.get(init)) {
            self.facts.initializer(v, init.node);
            self.facts.parent(init.node, v);
        }
    }

    /// States the name of `node` if it has one, and returns it or the empty name.
    pub(super) fn name(&mut self, node: Node, name: Option<&str>) -> Symbol {
        let symbol = self.facts.symbol(name.unwrap_or_default());
        if name.is_some() {
            self.facts.name(node, symbol);
        }
        symbol
    }

    pub(super) fn typed(&mut self, node: Node, ty: Handle<naga::Type>) {
        if let Some(ty) = self.type_id(ty) {
            self.facts.type_of(node, ty);
        }
    }

    pub(super) fn interface(&mut self, node: Node, binding: Option<&Binding>) {
        match binding {
            Some(&Binding::BuiltIn(builtin)) => {
                let name = self.facts.symbol(spelling::builtin_value(builtin));
                self.facts.builtin_value(node, name);
            }
            Some(&Binding::Location {
                location,
                interpolation,
                sampling,
                ..
            }) => {
                self.facts.location(node, location as i32);
                let words = spelling::interpolation(interpolation, sampling);
                let [kind, sampling] = words.map(|word| self.facts.symbol(word));
                self.facts.interpolated(node, kind, sampling);
            }
            None => {}
        }
    }
}
