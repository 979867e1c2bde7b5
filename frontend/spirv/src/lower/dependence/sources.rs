//! Where values enter the graph: inputs, memory that is not tracked, and other invocations.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{Access, Node, Space, Stage};

use super::Graph;
use crate::code::Instruction;
use crate::read::Spirv;
use crate::vocabulary;

pub struct Sources {
    /// The stages that list each variable in their interface, by its index.
    stages: FxHashMap<usize, Vec<Stage>>,
    /// The reads that have been stated, each with its root.
    reads: FxHashSet<(Node, Node)>,
    /// The rows of `shared_result` that have been stated.
    shared: FxHashSet<(String, &'static str)>,
}

impl Sources {
    pub fn new(spirv: &Spirv) -> Self {
        let mut stages = FxHashMap::<_, Vec<_>>::default();
        for entry in spirv.all(Op::EntryPoint) {
            let stage = vocabulary::stage(entry.operand(0));
            for variable in entry.inputs() {
                let known = stages.entry(variable.index).or_default();
                if !known.contains(&stage) {
                    known.push(stage);
                }
            }
        }
        Self {
            stages,
            reads: FxHashSet::default(),
            shared: FxHashSet::default(),
        }
    }
}

impl Graph<'_, '_> {
    /// States that `node` holds what `reader` finds behind `pointer`, which is not tracked.
    pub(super) fn read_memory(&mut self, node: Node, reader: Instruction, pointer: Instruction) {
        let view = self.memory.view(pointer);
        let root = self.root(pointer);
        let part = self.lowering.node_of(root);
        let Some(class) = view
            .class
            .filter(|_| self.sources.reads.insert((node, part)))
        else {
            return;
        };
        if class == StorageClass::Input {
            let kind = match view.marks.builtin {
                Some(builtin) => &vocabulary::builtin_value(builtin),
                None if view.marks.flat => "flat",
                None => "location",
            };
            let kind = self.lowering.facts.symbol(kind);
            let stages = self.sources.stages.get(&root);
            for &stage in stages.map_or(&[Stage::Other][..], Vec::as_slice) {
                self.lowering.facts.stage_input(node, part, kind, stage);
            }
        } else {
            let settled = class == StorageClass::Workgroup && self.is_between_barriers(reader);
            let access = if settled {
                Access::Read
            } else {
                self.memory.access(pointer)
            };
            self.lowering
                .facts
                .memory_input(node, part, vocabulary::space(class), access);
        }
    }

    /// States where the texels come from, if `it` reads a storage image or an attachment.
    pub(super) fn read_image(&mut self, it: Instruction) {
        if matches!(it.op(), Op::ImageRead | Op::ImageSparseRead)
            && let Some(image) = it.input(0)
        {
            let steady = self.memory.is_steady_image(image);
            let access = if steady {
                Access::Read
            } else {
                Access::ReadWrite
            };
            let (node, root) = (self.node(it), self.lowering.node_of(self.root(image)));
            if self.sources.reads.insert((node, root)) {
                self.lowering
                    .facts
                    .memory_input(node, root, Space::Handle, access);
            }
        }
    }

    /// Whether `it` gives a whole group one result, which then does not follow its operands.
    pub(super) fn shares_result(&mut self, it: Instruction) -> bool {
        let Some(scope) = vocabulary::sharing_scope(it) else {
            return false;
        };
        let name = vocabulary::builtin_name(it);
        if self.sources.shared.insert((name.clone(), scope)) {
            let facts = &mut *self.lowering.facts;
            let (name, scope) = (facts.symbol(&name), facts.symbol(scope));
            facts.shared_result(name, scope);
        }
        true
    }

    /// The index of the variable that `pointer` starts from; else its own.
    fn root(&self, pointer: Instruction) -> usize {
        let root = self.memory.view(pointer).root;
        root.map_or(pointer.index, |index| index as usize)
    }

    /// Whether nothing can write while `load` reads: the idiom behind `workgroupUniformLoad`.
    fn is_between_barriers(&self, load: Instruction) -> bool {
        const REACH: usize = 16;
        let code = &self.lowering.spirv.code;
        let matters = |i: &Instruction| {
            !i.is_inert() && !matches!(i.op(), Op::AccessChain | Op::MemoryBarrier)
        };
        let before = code.range(0..load.index).rev().take(REACH).find(matters);
        let after = code
            .range(load.index + 1..code.len())
            .take(REACH)
            .find(matters);
        let is_barrier = |i: Instruction| vocabulary::builtin_name(i) == "OpControlBarrier";
        load.op() == Op::Load && before.is_some_and(is_barrier) && after.is_some_and(is_barrier)
    }
}
