//! Where values enter the graph: inputs, memory that is not tracked, and other invocations.

use rspirv::spirv::{Dim, Op, StorageClass};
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
    /// States that `node` holds what is behind `pointer`, which is not tracked.
    pub(super) fn read_memory(&mut self, node: Node, pointer: Instruction) {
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
            let access = self.memory.access(pointer);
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
            let (node, root) = (self.node(it), self.lowering.node_of(self.root(image)));
            let facts = &mut *self.lowering.facts;
            match image.ty().and_then(|ty| Dim::from_u32(ty.operand(1))) {
                _ if !self.sources.reads.insert((node, root)) => {}
                Some(Dim::DimSubpassData) => {
                    let kind = facts.symbol("attachment");
                    facts.stage_input(node, root, kind, Stage::Fragment);
                }
                _ if self.memory.is_read_only(image) => {
                    facts.memory_input(node, root, Space::Handle, Access::Read)
                }
                _ => facts.memory_input(node, root, Space::Handle, Access::ReadWrite),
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
}
