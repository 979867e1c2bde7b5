//! What a module has only one of: its version, its requirements and its memory model.

use rspirv::spirv::{AddressingModel, Capability, Decoration, LinkageType, Op};
use rustc_hash::FxHashSet;

use super::writer::Writer;
use super::{Place, Product, Refusal};
use crate::code::string;
use crate::grammar::{Kind, enumerant};

const VERSION_1_3: u32 = 0x0001_0300;
pub const VERSION_1_4: u32 = 0x0001_0400;
const VERSION_1_6: u32 = 0x0001_0600;

impl Writer<'_> {
    /// The highest version. Text that states none has the highest that it can.
    pub(super) fn version(&self) -> Result<u32, Refusal> {
        let is_old = |word| word == Decoration::BufferBlock as u32;
        let old = self.all(Op::Decorate).find(|(_, i)| is_old(i.operand(1)));
        let versions = self
            .modules
            .iter()
            .map(|spirv| match spirv.code.words()[1] {
                0 if old.is_some() => VERSION_1_3,
                0 => VERSION_1_6,
                stated => stated,
            });
        let version = versions.max().unwrap_or(VERSION_1_6);
        match old {
            Some((place, _)) if version >= VERSION_1_4 => {
                let message = "`BufferBlock` cannot be linked into a module of SPIR-V 1.4 or later";
                Err(Refusal(place, message.into()))
            }
            _ => Ok(version),
        }
    }

    /// Refuses an executable that a pipeline could not run. The pipeline supplies built-in variables.
    pub(super) fn check_complete(&self) -> Result<(), Refusal> {
        for (place, name, linkage) in self.symbols() {
            let id = self.at(place).result();
            let builtin = self.modules[place.module].decorated(id, None, Decoration::BuiltIn);
            if linkage == LinkageType::Import && builtin.is_none() {
                let message = format!("an executable cannot keep the import of `{name}`");
                return Err(Refusal(place, message));
            }
        }
        if self.all(Op::EntryPoint).next().is_none() {
            let message = "an executable needs an entry point, and no module has one";
            return Err(Refusal(
                Place {
                    module: 0,
                    index: 0,
                },
                message.into(),
            ));
        }
        Ok(())
    }

    /// Each capability and extension once. Vulkan refuses `Linkage`, so it stays only if needed.
    pub(super) fn requirements(&mut self) {
        let is_library = self.product == Product::Library
            && (self.symbols().next().is_some() || self.all(Op::EntryPoint).next().is_none());
        let mut seen = FxHashSet::default();
        for (place, it) in self.all(Op::Capability).chain(self.all(Op::Extension)) {
            let is_linkage = match it.op() {
                Op::Capability => it.operand(0) == Capability::Linkage as u32,
                _ => string(it.operands()) == "SPV_KHR_linkonce_odr",
            };
            if seen.insert(it.words()) && (is_library || !is_linkage) {
                self.copy(place);
            }
        }
    }

    pub(super) fn memory_model(&mut self) -> Result<(), Refusal> {
        const LOGICAL: u32 = AddressingModel::Logical as u32;
        const BUFFERS: u32 = AddressingModel::PhysicalStorageBuffer64 as u32;
        let mut model: Option<[u32; 2]> = None;
        for (place, it) in self.all(Op::MemoryModel) {
            let own = [it.operand(0), it.operand(1)];
            let agreed = model.get_or_insert(own);
            match (agreed[0], own[0]) {
                _ if *agreed == own => {}
                // Buffer addresses only add to logical addressing.
                (LOGICAL, BUFFERS) | (BUFFERS, LOGICAL) if agreed[1] == own[1] => {
                    agreed[0] = BUFFERS
                }
                _ => {
                    let [own, agreed] = [own, *agreed].map(|[addressing, memory]| {
                        let addressing = enumerant::spell(Kind::AddressingModel, addressing);
                        format!(
                            "{addressing} {}",
                            enumerant::spell(Kind::MemoryModel, memory)
                        )
                    });
                    let message = format!(
                        "the memory model is `{own}` here, but `{agreed}` in an earlier module"
                    );
                    return Err(Refusal(place, message));
                }
            }
        }
        if let Some(model) = model {
            self.emit(Op::MemoryModel, model);
        }
        Ok(())
    }
}
