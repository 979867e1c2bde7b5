//! Who refers to what: every id for the check of handles, and real uses for liveness.

use rspirv::spirv::{Decoration, LinkageType, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{ItemKind, Node, Relation};

use super::Lowering;
use crate::code::Instruction;
use crate::read::layout::only_mentions;
use crate::show::Extra;

impl Lowering<'_> {
    pub(super) fn handles(&mut self) {
        if !self.facts.wants(Relation::Handle) {
            return;
        }
        let code = &self.spirv.code;
        let (mut undefined, mut ids) = (FxHashMap::default(), Vec::new());
        for holder in code.iter() {
            if holder.result() != 0 {
                self.facts.defined(self.node(holder));
            }
            ids.extend(holder.all_uses());
            ids.sort_unstable();
            ids.dedup();
            for id in ids.drain(..) {
                let target = match code.definition(id) {
                    Some(target) => self.node(target),
                    None => *undefined
                        .entry(id)
                        .or_insert_with(|| self.places.add_extra(self.facts, Extra::Undefined(id))),
                };
                self.facts.handle(self.node(holder), target);
            }
        }
    }

    pub(super) fn references(&mut self) {
        let spirv = self.spirv;
        let mut kinds = vec![None; spirv.code.len()];
        let heads = spirv.functions.iter().map(|f| f.head(&spirv.code));
        for item in spirv.module_scope().chain(heads) {
            kinds[item.index] = item_kind(item);
            if let Some(kind) = kinds[item.index] {
                self.facts.item(self.node(item), kind);
            }
        }

        let mut references: Vec<(Node, Node)> = Vec::new();
        let is_compiled = spirv.all(Op::Source).next().is_some();
        if is_compiled || spirv.has_generator() {
            self.facts.compiler_made(self.first);
        }
        let mut kept = FxHashSet::default();
        for instruction in spirv.code.iter() {
            let used = instruction.ty().into_iter().chain(instruction.inputs());
            let used = used.filter(|used| kinds[used.index].is_some());
            if let Some(user) = self.user(instruction) {
                let others = used.filter(|used| used.index != user.index);
                references.extend(others.map(|used| (self.node(user), self.node(used))));
            } else {
                kept.extend(
                    used.filter_map(|used| Some((used.index, mention(instruction, used)?))),
                );
            }
            if kinds[instruction.index].is_some() {
                kept.extend(
                    self.own_reason(instruction, is_compiled)
                        .map(|why| (instruction.index, why)),
                );
            }
        }

        references.sort_unstable();
        references.dedup();
        for own in references.chunk_by(|a, b| a.0 == b.0) {
            for (position, &(from, to)) in (0..).zip(own) {
                self.facts.reference(from, position, to);
            }
        }
        let mut kept = Vec::from_iter(kept);
        kept.sort_unstable();
        for (index, why) in kept {
            let why = self.facts.symbol(why);
            self.facts.kept(self.node(spirv.code.at(index)), why);
        }
    }

    /// The item on whose behalf `instruction` uses its ids, unless it only mentions them.
    fn user<'a>(&'a self, instruction: Instruction<'a>) -> Option<Instruction<'a>> {
        let function = self.spirv.function_at(instruction.index);
        let function = function.map(|f| f.head(&self.spirv.code));
        match instruction.op() {
            Op::ExecutionModeId | Op::DecorateId | Op::MemberDecorateIdEXT => instruction.input(0),
            _ if instruction.set().0.is_debug_info() => None,
            _ if only_mentions(instruction) => function,
            _ => function.or(Some(instruction)),
        }
    }

    /// Why an item stays whatever refers to it.
    fn own_reason(&self, item: Instruction, is_compiled: bool) -> Option<&'static str> {
        let (spirv, id) = (self.spirv, item.result());
        match spirv.linkage(id) {
            Some((_, LinkageType::Export | LinkageType::LinkOnceODR)) => Some("exported"),
            _ if !item.is_constant() => None,
            _ if spirv.decoration(id, None, Decoration::BuiltIn).is_some() => {
                Some("a built-in value")
            }
            // No change to the source would remove it.
            _ if is_compiled && !item.is_specialisable() && spirv.name(id, None).is_none() => {
                Some("a compiler's literal")
            }
            _ => None,
        }
    }
}

fn item_kind(item: Instruction) -> Option<ItemKind> {
    Some(match item.op() {
        Op::Function => ItemKind::Function,
        Op::Undef => ItemKind::Constant,
        _ if item.is_type() => ItemKind::Type,
        _ if item.is_specialisable() => ItemKind::Override,
        _ if item.is_constant() => ItemKind::Constant,
        _ if item.is_variable() => ItemKind::Variable,
        _ => return None,
    })
}

/// Why `item` stays if `instruction` mentions it without using it.
fn mention(instruction: Instruction, item: Instruction) -> Option<&'static str> {
    match instruction.op() {
        // Inputs and outputs are matched with the stages before and after. That resources are
        // listed too, from SPIR-V 1.4 on, says nothing about them.
        Op::EntryPoint => {
            let class = item.points_into().filter(|_| item.is_variable())?;
            matches!(class, StorageClass::Input | StorageClass::Output)
                .then_some("part of a stage's interface")
        }
        // Debug information spells its own numbers as constants.
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
            let is_literal = item.is_constant() && !item.is_specialisable();
            (item.is_type() || is_literal).then_some("part of the debug information")
        }
        _ => None,
    }
}
