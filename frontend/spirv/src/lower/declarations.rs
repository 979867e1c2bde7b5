//! Functions, entry points, variables and constants.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{Direction, Expr, Function, Keyword, Node, Stage, Symbol, Type, Variable};

use super::{Lowering, Memory};
use crate::code::{Id, Instruction, string};
use crate::read::Spirv;
use crate::vocabulary;

impl Lowering<'_> {
    pub(super) fn declarations(&mut self, memory: &Memory) {
        let (spirv, code) = (self.spirv, &self.spirv.code);
        let entry_names = self.entry_points();
        for function in &spirv.functions {
            let head = function.head(code);
            let f = Function(self.node(head));
            let name = self.name(head).or_else(|| {
                let name = self.facts.symbol(entry_names.get(&head.result())?);
                self.facts.name(f, name);
                Some(name)
            });
            let name = name.unwrap_or_else(|| self.facts.symbol(""));
            self.facts.function(f, name);
            if let Some(ty) = head.ty().filter(|ty| ty.op() != Op::TypeVoid) {
                self.facts.result_type(f, Type(self.node(ty)));
            }
            for (position, parameter) in (0..).zip(function.parameters(code)) {
                let v = self.declare(parameter, Keyword::Parameter, parameter.ty());
                self.facts.parameter(f, position, v);
                self.facts.in_function(v, f);
            }
            for local in code
                .range(function.instructions.clone())
                .filter(|i| i.is_variable())
            {
                let v = self.variable(local, memory);
                self.facts.in_function(v, f);
            }
        }
        for global in spirv.module_scope() {
            let v = match global.op() {
                _ if global.is_variable() => self.variable(global, memory),
                _ if global.is_specialisable() => {
                    self.declare(global, Keyword::Override, global.ty())
                }
                // Constants without a name are the literals of the source.
                _ if global.is_constant() && spirv.name(global.result(), None).is_some() => {
                    self.declare(global, Keyword::Const, None)
                }
                _ => continue,
            };
            self.facts.global(v);
            if let Some(id) = spirv.decorated(global.result(), None, Decoration::SpecId) {
                self.facts.specialisation_id(v, id as i32);
            }
            if spirv.linkage(global.result()).is_some() {
                self.facts.linkable(v);
            }
        }
    }

    /// States the entry points, and returns their names by function.
    fn entry_points(&mut self) -> FxHashMap<Id, String> {
        let (mut names, mut stated) = (FxHashMap::default(), FxHashSet::default());
        let mut listed = FxHashSet::default();
        for entry in self.spirv.all(Op::EntryPoint) {
            let Some(head) = entry.input(1) else { continue };
            let (f, stage) = (
                Function(self.node(head)),
                vocabulary::stage(entry.operand(0)),
            );
            if stated.insert((f, stage)) {
                self.facts.entry_point(f, stage);
            }
            for variable in entry.inputs().filter(|it| it.is_variable()) {
                let direction = match variable.points_into() {
                    Some(StorageClass::Input) => Direction::Input,
                    Some(StorageClass::Output) => Direction::Output,
                    _ => continue,
                };
                let v = Variable(self.node(variable));
                if listed.insert((f, v)) {
                    self.facts.stage_variable(f, direction, v);
                }
            }
            names.insert(head.result(), string(&entry.operands()[2..]));
        }
        for (head, extents) in workgroup_sizes(self.spirv) {
            for (axis, extent) in (0..).zip(extents) {
                if let Some(size) = extent.and_then(Extent::fixed) {
                    self.facts
                        .workgroup_size(Function(self.node(head)), axis, size);
                }
            }
        }
        names
    }

    fn variable(&mut self, variable: Instruction, memory: &Memory) -> Variable {
        let v = self.declare(variable, Keyword::Var, variable.pointee());
        if let Some(class) = memory.view(variable).class {
            self.facts
                .variable(v, vocabulary::space(class), memory.access(variable));
        }
        if let Some(first) = variable.initializer() {
            self.facts.initializer(v, Expr(self.node(first)));
        }
        let decorated = |which| self.spirv.decorated(variable.result(), None, which);
        if let Some(binding) = decorated(Decoration::Binding) {
            let group = decorated(Decoration::DescriptorSet).unwrap_or(0);
            self.facts.binding(v, group as i32, binding as i32);
        }
        self.interface(v.0, variable.result(), None);
        v
    }

    fn declare(
        &mut self,
        value: Instruction,
        keyword: Keyword,
        ty: Option<Instruction>,
    ) -> Variable {
        let v = Variable(self.node(value));
        let name = self.name(value).unwrap_or_else(|| self.facts.symbol(""));
        self.facts.declaration(v, keyword, name);
        if let Some(ty) = ty {
            self.facts.type_of(v, Type(self.node(ty)));
        }
        v
    }

    /// States the name of a declaration, if it has one.
    pub(super) fn name(&mut self, declared: Instruction) -> Option<Symbol> {
        let name = self
            .facts
            .symbol(&self.spirv.name(declared.result(), None)?);
        self.facts.name(self.node(declared), name);
        Some(name)
    }

    /// States how a variable or a member meets the pipeline.
    pub(super) fn interface(&mut self, node: Node, id: Id, member: Option<u32>) {
        if let Some(builtin) = self.spirv.decorated(id, member, Decoration::BuiltIn) {
            let name = self.facts.symbol(&vocabulary::builtin_value(builtin));
            self.facts.builtin_value(node, name);
        }
        if let Some(location) = self.spirv.decorated(id, member, Decoration::Location) {
            self.facts.location(node, location as i32);
            let has = |which| self.spirv.decoration(id, member, which).is_some();
            let sampling = match (has(Decoration::Sample), has(Decoration::Centroid)) {
                (true, _) => "sample",
                (_, true) => "centroid",
                _ => "center",
            };
            let words = match (has(Decoration::Flat), has(Decoration::NoPerspective)) {
                _ if has(Decoration::PerVertexKHR) => ["per_vertex", sampling],
                (true, _) => ["flat", "first"],
                (_, true) => ["linear", sampling],
                _ => ["perspective", sampling],
            };
            let [kind, sampling] = words.map(|word| self.facts.symbol(word));
            self.facts.interpolated(node, kind, sampling);
        }
    }
}

/// A workgroup's size along one axis.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Literal(u32),
    Constant(Instruction<'a>),
}

impl Extent<'_> {
    /// Its value, unless a pipeline can change that.
    fn fixed(self) -> Option<i32> {
        match self {
            Self::Literal(size) => size.try_into().ok(),
            Self::Constant(size) if size.is_specialisable() => None,
            Self::Constant(size) => size.integer()?.try_into().ok(),
        }
    }
}

/// The `OpFunction` of each entry point that has workgroups, with their size.
pub fn workgroup_sizes<'a>(spirv: &'a Spirv) -> Vec<(Instruction<'a>, [Option<Extent<'a>>; 3])> {
    let constants = |it: Instruction<'a>, from: usize| {
        [0, 1, 2].map(|axis| it.input(from + axis).map(Extent::Constant))
    };
    let modes = spirv
        .all(Op::ExecutionMode)
        .chain(spirv.all(Op::ExecutionModeId));
    let size = |mode: Instruction<'a>| match ExecutionMode::from_u32(mode.operand(1))? {
        ExecutionMode::LocalSize => {
            Some([2, 3, 4].map(|at| Some(Extent::Literal(mode.operand(at)))))
        }
        ExecutionMode::LocalSizeId => Some(constants(mode, 2)),
        _ => None,
    };
    let stated: FxHashMap<_, _> = modes
        .filter_map(|mode| Some((mode.operand(0), size(mode)?)))
        .collect();
    // The `WorkgroupSize` constant overrules every execution mode.
    let builtin = spirv
        .module_scope()
        .filter(|it| it.is_constant())
        .find(|constant| {
            spirv.decorated(constant.result(), None, Decoration::BuiltIn)
                == Some(BuiltIn::WorkgroupSize as u32)
        });
    let (builtin, mut seen) = (builtin.map(|it| constants(it, 0)), FxHashSet::default());
    let sizes = spirv.all(Op::EntryPoint).filter_map(|entry| {
        let (head, own) = (entry.input(1)?, stated.get(&entry.operand(1)).copied());
        let has_workgroups = own.is_some() || vocabulary::stage(entry.operand(0)) == Stage::Compute;
        let size = builtin.filter(|_| has_workgroups).or(own)?;
        seen.insert(head.index).then_some((head, size))
    });
    sizes.collect()
}
